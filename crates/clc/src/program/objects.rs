//! Declares objects, and defines the variables and aggregate constants that the output mentions.

use module::Id;
use rustc_hash::FxHashSet;

use super::{Home, Linkage, Program, Variable};
use crate::constants::{Constant, Data};
use crate::syntax::declarator;
use crate::types::{Num, Space, Twin, Ty};
use crate::{Result, inexpressible, limits};

/// The objects that the output defines at program scope.
#[derive(Default)]
pub(super) struct Mentioned {
    all: FxHashSet<Id>,
    unwritten: Vec<Id>,
}

impl Program<'_> {
    /// The least alignment of the object `id`, beside that of its type.
    ///
    /// A compiler takes an access that is wider than an object to miss it, unless the object's alignment
    /// leaves room. So the word around a narrow atomic must fit every object that is defined here.
    pub fn object_alignment(&self, id: Id) -> Result<Option<u64>> {
        let is_exempt =
            |variable: &Variable| variable.linkage == Linkage::Import || variable.space == Space::Constant;
        let may_hold_atomic = self.has_narrow_atomics && !self.variables.get(&id).is_some_and(is_exempt);
        Ok(self.alignment(id)?.max(may_hold_atomic.then(|| Num::UINT.size())))
    }

    /// Declares `name` as the object `id`, which holds a `ty`.
    pub fn object_declaration(&self, id: Id, ty: Ty, space: Space, name: &str) -> Result<String> {
        let natural = self.types.layout(ty)?.alignment;
        let qualifier = if space == Space::Private { String::new() } else { format!("{} ", space.keyword()) };
        let mut text = match ty {
            // The qualifier of a pointer follows its star.
            Ty::Pointer(_) => format!("{}{qualifier}{name}", self.types.spell(ty)?),
            Ty::Number(_) => format!("{qualifier}{} {name}", self.types.alias(ty, natural)?),
            _ => qualifier + &declarator(&self.types.spell(ty)?, name),
        };
        if let Some(alignment) = self.object_alignment(id)?.filter(|&alignment| alignment > natural) {
            text += &format!(" __attribute__((aligned({alignment})))");
        }
        Ok(text)
    }

    /// Notes that the output must define the variable or constant `id` at program scope.
    pub fn mention_object(&self, id: Id) {
        let mut mentioned = self.mentioned_objects.borrow_mut();
        if mentioned.all.insert(id) {
            mentioned.unwritten.push(id);
        }
    }

    /// The address space and the name of a variable whose address an initializer takes.
    pub fn program_scope_variable(&self, id: Id) -> Result<(Space, &str)> {
        let variable = self.variables.get(&id).filter(|variable| variable.home == Home::ProgramScope);
        let variable = variable.ok_or_else(|| {
            inexpressible("an initializer with the address of work-group or private memory")
        })?;
        self.mention_object(id);
        Ok((variable.space, &variable.name))
    }

    /// The type with which an object that starts as `initializer` is declared at program scope.
    pub fn object_type(&self, ty: Ty, initializer: Option<Id>) -> Result<Ty> {
        match initializer.and_then(|id| self.constants.get(id)) {
            Some(constant) if constant.has_nan => self.types.twin(ty, Twin::Bits),
            _ => Ok(ty),
        }
    }

    /// Defines every object that was mentioned, and those that they point to.
    pub fn object_definitions(&self) -> Result<String> {
        let (mut definitions, mut bytes) = (Vec::new(), 0);
        loop {
            let Some(id) = self.mentioned_objects.borrow_mut().unwritten.pop() else { break };
            let text = self.object_definition(id).map_err(|fault| self.at_definition(id, fault))?;
            bytes += text.len();
            limits::check_output(bytes).map_err(|fault| self.at_definition(id, fault))?;
            definitions.push((self.module.definition(id).map(|instruction| instruction.offset), text));
        }
        definitions.sort_unstable();
        Ok(definitions.into_iter().map(|(_, text)| text).collect())
    }

    fn object_definition(&self, id: Id) -> Result<String> {
        let (name, ty, space, initializer, linkage) = match self.variables.get(&id) {
            Some(found) => (found.name.clone(), found.ty, found.space, found.initializer, found.linkage),
            None => (
                self.name(id, "c"),
                self.constants.expect(id)?.ty,
                Space::Constant,
                Some(id),
                Linkage::Internal,
            ),
        };
        if ty == Ty::Sampler {
            return Ok(format!(
                "static constant sampler_t {name} = {};\n",
                self.literal(self.constants.expect(id)?, ty)?
            ));
        }
        if space == Space::Global {
            self.dialect.need_2_0("a global variable at program scope")?;
        }
        let ty = self.object_type(ty, initializer)?;
        let declaration = self.object_declaration(id, ty, space, &name)?;
        let zero = Constant::new(ty, Data::Zero);
        let value = initializer.map_or(Ok(&zero), |id| self.constants.expect(id))?;
        Ok(match linkage {
            Linkage::Import => format!("extern {declaration};\n"),
            _ => format!("{}{declaration} = {};\n", linkage.keyword(), self.initializer(value, ty)?),
        })
    }
}

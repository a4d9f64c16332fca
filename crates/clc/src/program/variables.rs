//! The variables outside functions, and where each lives in C.

use builtins::variables::Variable as BuiltIn;
use module::spirv::{LinkageType, Op, StorageClass};
use module::{Diagnostic, Id, Instruction};

use super::{Linkage, Program};
use crate::Result;
use crate::constants::{Constant, Data, retyped};
use crate::instructions::is_undefined;
use crate::types::{Num, Space, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    ProgramScope,
    /// Each kernel that needs it declares it, and passes its address down.
    Kernel,
    /// Each function that needs it has a copy.
    Function,
}

pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub space: Space,
    pub home: Home,
    pub initializer: Option<Id>,
    pub built_in: Option<&'static BuiltIn>,
    pub linkage: Linkage,
}

impl Program<'_> {
    /// The type that an OpVariable or OpUntypedVariableKHR holds, and its initializer.
    pub fn variable_contents(&self, instruction: Instruction<'_>) -> Result<(Ty, Option<Id>)> {
        let ty = self.types.get(instruction.result_type)?;
        match (ty, instruction.opcode() == Op::Variable, &instruction.operands[1..]) {
            (Ty::Inexpressible(_), ..) => Ok((ty, None)),
            (Ty::Pointer(pointer), true, rest) => Ok((self.types.pointee(pointer), rest.first().copied())),
            (Ty::Pointer(_), false, [ty, rest @ ..]) => Ok((self.types.get(*ty)?, rest.first().copied())),
            _ => Err(Diagnostic::invalid("the variable has no type to hold")),
        }
    }

    pub(super) fn declare_variable(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (id, class) = (instruction.result, instruction.operands[0]);
        let (ty, initializer) = self.variable_contents(instruction)?;
        let decorations = self.annotations.of(id);
        let name = decorations.linkage.as_ref().filter(|(_, kind)| *kind == LinkageType::Import);
        let built_in = match decorations.built_in {
            Some(built_in) => BuiltIn::of(built_in),
            None => name.and_then(|(name, _)| BuiltIn::from_friendly_name(name)),
        };
        let (space, home) = match Space::of(class) {
            // Some producers put built-ins in global or constant memory.
            _ if built_in.is_some() => (Space::Private, Home::Function),
            _ if decorations.built_in.is_some() || class == StorageClass::Input as u32 => return Ok(()),
            Some(space @ (Space::Global | Space::Constant)) => (space, Home::ProgramScope),
            Some(space @ (Space::Local | Space::Private)) => (space, Home::Kernel),
            // A use of it is the fault.
            Some(Space::Generic) | None => return Ok(()),
        };
        if let Some(initializer) = initializer {
            retyped(self.constants.expect(initializer)?, ty)?;
        }
        let name = match built_in {
            Some(built_in) => self.names.numbered_text(built_in.opencl.bytes().skip("get_".len()), "g", id),
            None => self.name(id, "g"),
        };
        let address = Constant::new(
            self.types.get(instruction.result_type)?,
            Data::Address { variable: id, offset: 0 },
        );
        self.constants.insert(id, address);
        self.variables.insert(
            id,
            Variable { name, ty, space, home, initializer, built_in, linkage: Linkage::Internal },
        );
        Ok(())
    }

    /// The id, which no instruction has, of the variable that says that the work-item has aborted.
    pub fn abort_flag(&self) -> Id {
        self.module.id_bound() as Id
    }

    pub(super) fn declare_abort_flag(&mut self) {
        let (id, ty, space, home) = (self.abort_flag(), Num::UINT.into(), Space::Private, Home::Kernel);
        let name = self.name(id, "aborted");
        let flag =
            Variable { name, ty, space, home, initializer: None, built_in: None, linkage: Linkage::Internal };
        self.variables.insert(id, flag);
    }

    pub fn has_defined_start(&self, variable: &Variable) -> bool {
        variable
            .initializer
            .and_then(|id| self.module.definition(id))
            .is_some_and(|start| !is_undefined(start))
    }
}

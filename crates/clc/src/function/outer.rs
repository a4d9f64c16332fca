//! What a function takes from outside: the addresses of variables, and the constants that depend on them.

use module::Id;
use module::spirv::Op;

use super::{Body, Value, no_equivalent};
use crate::Result;
use crate::instructions::operation;
use crate::program::Home;
use crate::types::{Space, Ty};

impl Body<'_, '_> {
    /// Gives values to the variables from outside, and computes the constants that depend on their addresses.
    pub(super) fn declare_used_addresses(&mut self) -> Result<()> {
        for &id in &self.function.uses {
            let Some(definition) = self.program.module.definition(id) else { continue };
            let declared = match definition.op() {
                Some(Op::Variable | Op::UntypedVariableKHR) => self.outer_variable(id),
                Some(Op::SpecConstantOp) => self.instruction(operation(definition)?),
                Some(
                    Op::ConstantComposite
                    | Op::SpecConstantComposite
                    | Op::ConstantCompositeReplicateEXT
                    | Op::SpecConstantCompositeReplicateEXT,
                ) => self.construct(definition),
                _ => Err(no_equivalent(definition)),
            };
            declared.map_err(|fault| self.program.at_definition(id, fault))?;
        }
        Ok(())
    }

    fn outer_variable(&mut self, id: Id) -> Result<()> {
        let (program, variable) = (self.program, &self.program.variables[&id]);
        let (name, ty) = (&variable.name, variable.ty);
        if ty == Ty::Sampler {
            return Ok(());
        }
        let text = match (variable.home, variable.built_in) {
            (Home::Function, Some(built_in)) => {
                let declaration = program.object_declaration(id, ty, Space::Private, name)?;
                self.line(format_args!("{declaration} = {};", program.built_in_value(built_in, ty)?));
                format!("&{name}")
            }
            (Home::ProgramScope, _) => {
                self.object_address(id, name, ty, variable.space, variable.initializer)?
            }
            _ => name.clone(),
        };
        let mut value = Value::new(program.types.pointer_to(variable.space, ty), text);
        value.origin.target = Some((id, 0));
        self.bind(id, value);
        Ok(())
    }

    /// The address of a variable or constant at program scope, which may be declared with a twin of `ty`.
    pub(super) fn object_address(
        &self,
        id: Id,
        name: &str,
        ty: Ty,
        space: Space,
        initializer: Option<Id>,
    ) -> Result<String> {
        self.program.mention_object(id);
        Ok(match self.program.object_type(ty, initializer)? == ty {
            true => format!("&{name}"),
            false => format!("({})&{name}", self.program.types.spell_pointer(space, ty)?),
        })
    }
}

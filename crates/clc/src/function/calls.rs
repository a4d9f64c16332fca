//! Function calls.

use module::Instruction;

use super::memory::access::Access;
use super::{Body, matched};
use crate::Result;
use crate::types::Ty;

impl Body<'_, '_> {
    pub(super) fn call(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let program = self.program;
        let (callee, given) = (program.function(instruction.operands[0])?, &instruction.operands[1..]);
        matched(given.len() == callee.parameters.len(), "the call has the wrong number of arguments")?;
        matched(self.result_type(instruction)? == callee.result, "the callee returns another type")?;
        // `None` stands for the next handle.
        let (mut arguments, mut handles) = (Vec::new(), Vec::new());
        for (&id, parameter) in given.iter().zip(&callee.parameters) {
            arguments.push(match parameter.by_value {
                _ if parameter.ty.is_handle() => {
                    matched(
                        program.types.of_value(id) == Some(parameter.ty),
                        "an argument has the wrong type",
                    )?;
                    handles.push(id);
                    None
                }
                Some(ty) => {
                    let is_unsure = program.annotations.accesses.may_be_unaligned(id);
                    let stated = program.alignment(parameter.id)?.filter(|_| !is_unsure);
                    let access = Access { alignment: stated.or(Some(1)), is_volatile: false };
                    Some(self.read(id, ty, access)?)
                }
                None => Some(self.typed(id, parameter.ty)?.to_string()),
            });
        }
        arguments.extend(callee.passed.iter().map(|id| Some(program.variables[id].name.clone())));
        let has_result = callee.result != Ty::Void;
        self.with_handles(has_result.then_some(instruction), &handles, |handles| {
            let mut handles = handles.iter().copied();
            let texts =
                arguments.iter().filter_map(|argument| argument.as_deref().or_else(|| handles.next()));
            format!("{}({})", callee.name, texts.collect::<Vec<_>>().join(", "))
        })?;
        if callee.passed.contains(&program.abort_flag()) {
            self.line(format_args!("if ({}) {}", self.abort_flag(), self.early_return()?));
        }
        Ok(())
    }
}

//! Calls of the module's own functions, and hints that are intrinsics.

use builtins::space;
use ir::Value;
use module::spirv::{FunctionParameterAttribute, Op};
use module::{Diagnostic, Instruction};

use crate::Result;
use crate::checks::{expect_type, require};
use crate::lifter::Lifter;

impl<'a> Lifter<'a> {
    pub(super) fn function_call(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (id, callee) = (instruction.operands[0], self.function(instruction.operands[0])?);
        let mut arguments = self.values_of(&instruction.operands[1..])?;
        let parameters = callee.signature().parameters();
        if arguments.len() != parameters.len() {
            let cause = format!("the function takes {} arguments, not {}", parameters.len(), arguments.len());
            return Err(Diagnostic::invalid(cause));
        }
        for (&argument, ty) in arguments.iter().zip(parameters) {
            expect_type("an argument", argument, ty)?;
        }
        if let Some(intrinsic) = self.functions.emulated_intrinsic(id, callee, &arguments) {
            return self
                .build
                .copy_members(*self.build.llvm().call(intrinsic, &arguments), callee.signature().result());
        }
        let declared = self.survey.outline(id).map_or(&[][..], |outline| &outline.parameters);
        for ((argument, &id), parameter) in arguments.iter_mut().zip(&instruction.operands[1..]).zip(declared)
        {
            let is_copied = self.survey.has_attribute(parameter.result, FunctionParameterAttribute::ByVal);
            if is_copied && argument.ty() == self.context.pointer(space::PRIVATE) {
                *argument = self.by_value(id, parameter.result)?;
            }
        }
        let call = self.build.llvm().call(callee, &arguments);
        call.repeat_callee_attributes();
        Ok(*call)
    }

    pub(super) fn hint(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        if op == Op::AssumeTrueKHR {
            let [condition] = self.operands(instruction)?;
            expect_type("the condition", condition, self.context.int(1))?;
            return Ok(self.build.llvm().intrinsic("assume", &[], &[condition]));
        }
        let [value, expected] = self.operands(instruction)?;
        let ty = value.ty();
        require(ty.is_int() && expected.ty() == ty, &[ty, expected.ty()])?;
        // Only scalars steer branches, and LLVM's code generators know the intrinsic for no others.
        Ok(if ty.is_vector() {
            value
        } else {
            self.build.llvm().intrinsic("expect", &[ty], &[value, expected])
        })
    }
}

//! What stands outside functions: types, constants, variables, and the functions' signatures.

mod built_in_variables;
mod constants;
mod functions;
mod symbols;
mod types;
mod variables;

use module::Instruction;
use module::spirv::Op;

pub(crate) use constants::{Extent, limb};
pub(crate) use types::TypeFacts;
pub(crate) use variables::alignment;

use crate::survey::is_continuation;
use crate::{Lifter, Result, unsupported};

impl<'a> Lifter<'a> {
    pub(crate) fn declare_all(&mut self) -> Result<()> {
        let survey = self.survey;
        // Constants are folded by lifting them into a function that is then thrown away.
        let scratch = self.output.add_function("", self.context.void().function(&[], false));
        self.builder.position_at_end(scratch.add_block(""));
        for &declaration in &survey.declarations {
            self.at(declaration, |lifter| lifter.declare(declaration))?;
        }
        self.output.erase_global(*scratch);
        for outline in &survey.functions {
            self.at(outline.header, |lifter| lifter.function(outline.header.result))?;
        }
        for &variable in
            survey.declarations.iter().filter(|&&declaration| variables::is_variable(declaration))
        {
            self.at(variable, |lifter| lifter.initialize_global(variable))?;
        }
        Ok(())
    }

    fn declare(&mut self, instruction: Instruction<'a>) -> Result<()> {
        use Op::*;
        let op = instruction.op().ok_or_else(|| unsupported(instruction))?;
        match op {
            _ if is_continuation(instruction) || self.survey.is_non_semantic(instruction) => Ok(()),
            // These only allow optimizations.
            AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => Ok(()),
            Variable | UntypedVariableKHR => self.declare_global(instruction),
            _ if instruction.form.name.starts_with("Type") => self.declare_type(instruction, op),
            _ => self.declare_constant(instruction, op),
        }
    }
}

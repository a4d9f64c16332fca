//! What stands outside functions, in an order in which each finds what it needs.

mod built_in_variables;
mod constants;
mod variables;

use module::spirv::Op;
use module::{Id, Instruction, grammar};
use rustc_hash::FxHashSet;

pub(super) use built_in_variables::BuiltInCopies;
pub(super) use constants::Constants;

use crate::Result;
use crate::lifter::Lifter;

impl<'a> Lifter<'a> {
    pub(crate) fn declare_all(&mut self) -> Result<()> {
        let survey = self.survey;
        // Constants are folded by lifting them into a function that is then thrown away.
        let scratch = self.output.add_function("", self.context.void().function(&[], false));
        self.build.llvm().position_at_end(scratch.add_block(""));
        let mut early = FxHashSet::default();
        for &declaration in &survey.declarations {
            if !early.contains(&declaration.result) {
                self.declare_after_needs(declaration, &mut early)?;
            }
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

    /// Producers use constants and variables that stand later, so those are declared first, and noted in `early`.
    /// A cycle is cut anywhere, and is then an error at the use.
    fn declare_after_needs(&mut self, first: Instruction<'a>, early: &mut FxHashSet<Id>) -> Result<()> {
        let mut pending = vec![(first, self.later_needs(first, first.offset))];
        while let Some((declaration, needs)) = pending.last_mut() {
            match needs.pop() {
                Some(need) if early.insert(need.result) => {
                    pending.push((need, self.later_needs(need, first.offset)))
                }
                Some(_) => {}
                None => {
                    let declaration = *declaration;
                    pending.pop();
                    self.at(declaration, |lifter| lifter.declare(declaration))?;
                }
            }
        }
        Ok(())
    }

    /// The declarations after the offset `reached` that `declaration` cannot do without.
    fn later_needs(&self, declaration: Instruction<'a>, reached: usize) -> Vec<Instruction<'a>> {
        let (survey, mut needs) = (self.survey, Vec::new());
        if declaration.opcode() == Op::TypeForwardPointer || survey.is_non_semantic(declaration) {
            return needs;
        }
        let initializer =
            variables::is_variable(declaration).then(|| variables::initializer(declaration)).flatten();
        let mut note = |id: Id| {
            let later =
                survey.input.definition(id).filter(|later| later.offset > reached && Some(id) != initializer);
            let is_declaration = |later: &Instruction<'_>| {
                survey.declarations.binary_search_by_key(&later.offset, |other| other.offset).is_ok()
            };
            needs.extend(later.filter(|later| is_declaration(later) && !self.types.has(id)));
        };
        note(declaration.result_type);
        // The decoder has walked these operands already.
        let _ = survey.input.visit_operands(declaration, |kind, words| {
            if grammar::is_id(kind) {
                note(words[0]);
            }
        });
        needs
    }

    fn declare(&mut self, instruction: Instruction<'a>) -> Result<()> {
        use Op::*;
        let op = instruction.op().unwrap_or(super::PREVIEW);
        match op {
            _ if instruction.is_continuation() || self.survey.is_non_semantic(instruction) => Ok(()),
            // These only allow optimizations.
            AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => Ok(()),
            // Each call builds its own.
            AsmTargetINTEL | AsmINTEL => Ok(()),
            Variable | UntypedVariableKHR => self.declare_global(instruction),
            _ if instruction.form.row.class == module::table::Class::Type => {
                self.types.declare(instruction, op, &self.values)
            }
            _ => self.declare_constant(instruction, op),
        }
    }
}

//! The instructions of a function's body, one file for each family.

mod addresses;
mod arithmetic;
mod calls;
mod composites;
mod control;
mod conversions;
mod decorations;
mod fast_math;
mod gather;
mod indirect;
mod lifetimes;
mod loops;
mod matrices;
mod memory;
mod undefined;

use ir::Value;
use module::Instruction;
use module::grammar::preview::opcode;
use module::spirv::Op;
use module::table::Class;

pub(super) use control::Flow;
pub(super) use conversions::numeric_conversion;
pub(super) use fast_math::FastMathDefaults;
pub(super) use lifetimes::Lifetimes;
pub(super) use loops::Indexed;

use super::{Body, Lifter, PREVIEW};
use crate::Result;
use crate::checks::unsupported;
use crate::survey::Outline;

impl<'a> Lifter<'a> {
    pub(crate) fn lift_body(&mut self, outline: &'a Outline<'a>) -> Result<()> {
        if outline.labels.is_empty() || self.survey.is_merged_away(outline) {
            return Ok(());
        }
        let id = outline.header.result;
        let function = self.function(id)?;
        let fast_math_defaults = self.fast_math_defaults(id)?;
        let flow = control::Flow::new(self.survey, function, outline);
        self.build.begin_function(function);
        self.values.enter(id);
        self.body = Body { function: Some(function), fast_math_defaults, flow, ..Body::default() };
        for (value, &parameter) in function.parameters().zip(&outline.parameters) {
            self.at(parameter, |lifter| lifter.define(parameter, value))?;
        }
        self.debug.begin_function(outline.header, function, &self.values);
        self.lift_up_to_label(outline.header.end())?;
        while let Some(label) = self.begin_next_block(outline) {
            self.lift_up_to_label(self.survey.definition(label).end())?;
            self.debug.end_block();
        }
        self.complete_phis()?;
        self.settle_index_groups(function)?;
        self.settle_lifetimes();
        self.check_built_in_copies()?;
        self.build.end_function();
        self.values.enter(0);
        self.body = Body::default();
        Ok(())
    }

    fn lift_up_to_label(&mut self, offset: usize) -> Result<()> {
        for instruction in self.survey.input.instructions_from(offset) {
            if instruction.opcode() == Op::Label || instruction.opcode() == Op::FunctionEnd {
                return self.at(instruction, |lifter| lifter.body.flow.expect_no_open_block());
            }
            self.at(instruction, |lifter| lifter.lift_instruction(instruction))?;
        }
        Ok(())
    }

    #[inline]
    fn lift_instruction(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let op = instruction.op().unwrap_or(PREVIEW);
        match op {
            PREVIEW if instruction.opcode() != Op::Nop => self.body.flow.admit(op)?,
            Op::Nop => return Ok(()),
            Op::Line | Op::NoLine => {
                self.debug.follow(instruction, &self.values);
                return Ok(());
            }
            Op::FunctionParameter if !self.body.flow.has_begun() => return Ok(()),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR if self.survey.is_non_semantic(instruction) => {
                self.debug.follow(instruction, &self.values);
                return Ok(());
            }
            _ => self.body.flow.admit(op)?,
        }
        self.debug.before(op, self.build.llvm());
        let id = instruction.result;
        let is_decorated = !self.survey.decorations(id).is_empty();
        let last_before = is_decorated.then(|| self.build.llvm().block().last_instruction());
        let Some(mut value) = self.build_instruction(instruction, op)? else { return Ok(()) };
        if !instruction.form.has_type {
            return Ok(());
        }
        if let Some(name) = self.survey.name(id).filter(|_| is_nameless_instruction(value)) {
            value.set_name(&name);
        }
        if let Some(last_before) = last_before {
            let last = self.build.llvm().block().last_instruction();
            let is_new = last != last_before && last.is_some_and(|last| *last == value);
            value = self.decorate_local(instruction, op, value, is_new)?;
        }
        self.define(instruction, value)
    }

    /// `None` if there is no value, or none yet.
    #[inline]
    fn build_instruction(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        use Op::*;
        if op == CopyObject
            && let Some(pair) = self.sampled_image_of(instruction.operands[0])
        {
            return self.note_sampled_image(instruction, pair);
        }
        Ok(Some(match op {
            Load => return self.load(instruction),
            Store => self.store(instruction)?,
            CopyMemory | CopyMemorySized => self.copy_memory(instruction, op)?,
            LifetimeStart | LifetimeStop => return self.lifetime_marker(instruction, op),
            Variable | UntypedVariableKHR => self.local_variable(instruction)?,
            VariableLengthArrayINTEL
            | UntypedVariableLengthArrayINTEL
            | SaveMemoryINTEL
            | RestoreMemoryINTEL => self.dynamic_stack(instruction, op)?,
            CopyLogical => self.copy_logical(instruction)?,
            Phi => self.phi(instruction)?,
            Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable => {
                self.terminator(instruction, op)?
            }
            LoopMerge | LoopControlINTEL => return self.loop_control(instruction, op).map(|()| None),
            SelectionMerge | CompositeConstructContinuedINTEL => return Ok(None),
            FunctionCall => self.function_call(instruction)?,
            FunctionPointerCallINTEL => self.indirect_call(instruction)?,
            AsmCallINTEL => self.assembly_call(instruction)?,
            MaskedGatherINTEL | MaskedScatterINTEL => self.gather_or_scatter(instruction, op)?,
            AssumeTrueKHR | ExpectKHR => self.hint(instruction, op)?,
            FPGARegALTERA => self.fpga_register(instruction)?,
            FDiv if self.is_rounded_for_opencl(instruction) => self.friendly_call(instruction)?,
            Undef => self.types.sized(instruction.result_type)?.undef(),
            _ if instruction.opcode() == opcode::POISON => {
                self.types.sized(instruction.result_type)?.poison()
            }
            _ if instruction.opcode() == opcode::FREEZE => self.freeze(instruction)?,
            _ if instruction.opcode() == opcode::ABORT => self.abort(instruction)?,
            SizeOf => self.size_of(instruction)?,
            _ => {
                return match self.compute_op(instruction, op)? {
                    Some(value) => self.annotate_member(instruction, value).map(Some),
                    None if is_misplaced(instruction, op) => Err(unsupported(instruction)),
                    None => self.library_call(instruction, op),
                };
            }
        }))
    }

    /// Lifts an instruction that only computes a value from others. `None` if it is not one of those.
    pub(crate) fn compute(&mut self, instruction: Instruction<'a>) -> Result<Option<Value<'a>>> {
        instruction.op().map_or(Ok(None), |op| self.compute_op(instruction, op))
    }

    #[inline]
    fn compute_op(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        if self.types.has_cooperative_matrices() && self.needs_cooperation(instruction, op) {
            return Ok(None);
        }
        for family in
            [Self::arithmetic, Self::address, Self::conversion, Self::composite_operation, Self::matrix]
        {
            if let Some(value) = family(self, instruction, op)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}

fn is_nameless_instruction(value: Value<'_>) -> bool {
    value.as_instruction().is_some() && value.name_bytes().is_empty()
}

/// Whether no call can stand for this, since it declares something or ends a block.
fn is_misplaced(instruction: Instruction<'_>, op: Op) -> bool {
    matches!(instruction.form.row.class, Class::Preamble | Class::Type | Class::Constant)
        || op.is_annotation()
        || op.is_control_flow()
        || matches!(
            op,
            Op::Function | Op::FunctionParameter | Op::AsmCallINTEL | Op::ConditionalCopyObjectINTEL
        )
}

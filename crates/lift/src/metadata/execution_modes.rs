//! Execution modes. One that has no metadata of its own goes into `!spirv.ExecutionMode`.

use builtins::hints::float_controls::Control;
use builtins::hints::spellings;
use ir::{Function, Metadata, Slot, Type};
use module::grammar::preview::mode::{ARITHMETIC_POISON, NAMED_SUBGROUP_SIZE};
use module::grammar::{self, Enumerant, OperandKind};
use module::spirv::ExecutionMode as Mode;
use module::{Diagnostic, Instruction};

use super::attributes::add_float_control;
use super::lists::append_structors;
use super::{Describer, Nodes};
use crate::Result;

/// What the modes of all kernels say together.
#[derive(Default)]
pub(super) struct Gathered<'a> {
    forbids_contraction: bool,
    initializers: Vec<Function<'a>>,
    finalizers: Vec<Function<'a>>,
}

impl<'a> Describer<'_, 'a> {
    pub(super) fn describe_mode(
        &self,
        instruction: Instruction<'a>,
        kernel: Function<'a>,
        all: &mut Gathered<'a>,
    ) -> Result<()> {
        self.survey.budget.spend(1)?;
        let (number, words) = (instruction.operands[1], &instruction.operands[2..]);
        let mut operands = self.mode_operands(number, words)?;
        let mode = Mode::from_u32(number);
        let literal = spellings::LITERAL_MODES
            .iter()
            .find(|row| Some(row.0) == mode)
            .map_or(number, |row| row.1 as u32);
        if let Some(row) = spellings::MODES.iter().find(|row| row.0 == literal) {
            let values: Vec<_> = operands.iter().filter_map(|operand| Some(operand.uint()? as u32)).collect();
            self.spell(*kernel, Slot::Function, row.1, &values);
            return Ok(());
        }
        // The attribute cannot leave a width unsaid, so these modes are listed as well.
        Control::of_mode(number).inspect(|control| add_float_control(kernel, control, words[0]));
        match mode {
            Some(Mode::ContractionOff) => all.forbids_contraction = true,
            Some(Mode::Initializer) => all.initializers.push(kernel),
            Some(Mode::Finalizer) => all.finalizers.push(kernel),
            // The instructions have this meaning in LLVM anyway.
            _ if number == ARITHMETIC_POISON => {}
            _ if number == NAMED_SUBGROUP_SIZE => kernel.set_metadata(
                spellings::SUB_GROUP_SIZE,
                self.context.numbers(&[spellings::PRIMARY_SUB_GROUP_SIZE]),
            ),
            Some(Mode::VecTypeHint) => {
                let hint = [Metadata::of(self.hinted_type(words[0])?.poison()), self.context.number_node(1)];
                kernel.set_metadata("vec_type_hint", self.context.tuple(hint));
            }
            _ => {
                match mode {
                    Some(Mode::MaximumRegistersIdINTEL) => operands = vec![self.context.tuple(operands)],
                    Some(Mode::NamedMaximumRegistersINTEL) => {
                        operands = vec![self.context.metadata_string(spellings::AUTOMATIC_REGISTERS)]
                    }
                    _ => {}
                }
                let head = [Metadata::of(kernel.value()), self.context.number_node(number)];
                self.output.add_named_metadata(
                    "spirv.ExecutionMode",
                    &[self.context.tuple(head.into_iter().chain(operands))],
                );
            }
        }
        Ok(())
    }

    /// A constant stands as its value, and a type as its poison.
    fn mode_operands(&self, mode: u32, words: &[u32]) -> Result<Vec<Metadata<'a>>> {
        let parameters =
            Enumerant::find(OperandKind::ExecutionMode, mode).map_or(&[][..], |mode| mode.parameters);
        let operands =
            parameters.iter().zip(words).map(|(parameter, &word)| match grammar::is_id(parameter.kind) {
                true if mode == Mode::FPFastMathDefault as u32 && self.types.has(word) => {
                    Ok(Metadata::of(self.types.sized(word)?.poison()))
                }
                true => self.values.small_literal(word).map(|value| self.context.number_node(value)),
                false => Ok(self.context.number_node(word)),
            });
        operands.collect()
    }

    /// The low half names the scalar, and the high half has the lanes.
    fn hinted_type(&self, hint: u32) -> Result<Type<'a>> {
        let scalar = match (hint & 0xffff, hint >> 16) {
            (code @ 0..=3, 0..=16) => self.context.int(8 << code),
            (code @ 4..=6, 0..=16) => self.context.float(16 << (code - 4)),
            _ => return Err(Diagnostic::invalid(format!("{hint:#x} is no vector type hint"))),
        };
        Ok(scalar.vector_or_scalar((hint >> 16).max(1)))
    }

    pub(super) fn finish_modes(&self, all: Gathered<'a>) -> Result<()> {
        if !all.forbids_contraction {
            self.output.add_named_metadata("opencl.enable.FP_CONTRACT", &[]);
        }
        append_structors(self.output, &self.survey.budget, "llvm.global_ctors", &all.initializers)?;
        append_structors(self.output, &self.survey.budget, "llvm.global_dtors", &all.finalizers)
    }
}

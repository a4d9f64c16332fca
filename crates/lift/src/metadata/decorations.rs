//! Decorations as metadata, for consumers that read SPIR-V's own words.

use builtins::hints::spellings::FOR_THE_HOST;
use builtins::hints::{DECORATIONS, MAX_ERROR, PARAMETER_DECORATIONS, annotations};
use ir::{Function, Metadata, Slot, Value};
use module::grammar::{self, Enumerant, OperandKind};
use module::spirv::{Decoration, Op, OpenclStd100Op};
use module::{Diagnostic, Id, Instruction};

use crate::instructions::numeric_conversion;
use crate::survey::{Applied, Outline};
use crate::{Lifter, Result, split_text};

/// OpenCL C has no other way to say these, so they are kept for every target.
fn is_always_kept(applied: &Applied<'_>) -> bool {
    let interfaces =
        Decoration::ConduitKernelArgumentALTERA as u32..=Decoration::StableKernelArgumentALTERA as u32;
    applied.is(Decoration::CacheControlLoadINTEL)
        || applied.is(Decoration::CacheControlStoreINTEL)
        || FOR_THE_HOST.contains(&applied.kind)
        || interfaces.contains(&applied.kind)
}

impl<'a> Lifter<'a> {
    /// Returns what the uses of `value` take in its place. `is_new` is whether it is the instruction just built.
    pub(crate) fn decorate_local(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
        mut value: Value<'a>,
        is_new: bool,
    ) -> Result<Value<'a>> {
        let (id, decorations) = (instruction.result, self.survey.decorations(instruction.result));
        let is_rounded = self.targets_opencl() && self.survey.has(id, Decoration::FPRoundingMode);
        if is_rounded && numeric_conversion(op).is_none() {
            if !self.is_rounded_for_opencl(instruction) {
                return Err(Diagnostic::unsupported("OpenCL C can only round a conversion")
                    .with_help("--spirv-target-env=SPV-IR keeps the rounding mode as metadata"));
            }
            value.set_metadata(
                DECORATIONS,
                self.decoration_list(id, |applied| applied.is(Decoration::FPRoundingMode))?,
            );
        }
        if is_new || matches!(op, Op::Variable | Op::UntypedVariableKHR) {
            self.keep_decorations(id, value)?;
        } else if matches!(op, Op::Bitcast | Op::CopyObject) && value.ty().is_pointer() {
            // This changes nothing, so it has no instruction unless it says more than its operand.
            let inherited = self.survey.decorations(instruction.operands[0]);
            self.survey.budget.spend((decorations.len() * inherited.len()) as u64 / 16)?;
            if decorations.iter().all(|applied| inherited.contains(applied)) {
                return Ok(value);
            }
            if decorations.iter().any(is_always_kept) {
                value = *self.builder.same_address(value);
                self.keep_decorations(id, value)?;
            }
        }
        self.annotate_local(id, op, value)
    }

    /// Whether this is a division or a square root with a rounding mode, for a target that would ignore metadata. It
    /// stays a `__spirv_` call there, so that a consumer which cannot round it fails to link.
    pub(crate) fn is_rounded_for_opencl(&self, instruction: Instruction<'a>) -> bool {
        let is_root =
            instruction.opcode() == Op::ExtInst && instruction.operands[1] == OpenclStd100Op::sqrt as u32;
        (is_root || instruction.opcode() == Op::FDiv)
            && self.targets_opencl()
            && self.survey.has(instruction.result, Decoration::FPRoundingMode)
    }

    /// Attaches `!spirv.Decorations` to a global variable or a new instruction.
    pub(crate) fn keep_decorations(&mut self, id: Id, owner: Value<'a>) -> Result<()> {
        if let Some(bits) = self.survey.literal(id, Decoration::FPMaxErrorDecorationINTEL) {
            self.keep_accuracy(owner, f32::from_bits(bits));
        }
        self.scopes_from_decorations(id, owner);
        let keeps_all = !self.targets_opencl();
        let is_kept = |applied: &Applied<'_>| keeps_all || is_always_kept(applied);
        if self.survey.decorations(id).iter().any(is_kept) {
            owner.set_metadata(DECORATIONS, self.decoration_list(id, is_kept)?);
        }
        Ok(())
    }

    fn keep_accuracy(&self, owner: Value<'a>, ulps: f32) {
        let text = format!("{ulps:.6}");
        match owner.operation() {
            Some(ir::Opcode::Call) => owner.set_string_attribute(Slot::Function, MAX_ERROR, &text),
            _ => owner.set_metadata(MAX_ERROR, self.tuple([self.string_node(&text)])),
        }
    }

    /// A kernel has `!spirv.ParameterDecorations` for every target, and also when the lists are empty.
    pub(crate) fn keep_parameter_decorations(
        &mut self,
        outline: &Outline<'a>,
        function: Function<'a>,
        is_kernel: bool,
    ) -> Result<()> {
        let mut ids = outline.parameters.iter().map(|parameter| parameter.result);
        let is_kept = |applied: &Applied<'_>| {
            let is_annotation = applied.is(Decoration::UserSemantic) || annotations::is_named(applied.kind);
            !self.targets_opencl() || is_annotation || is_always_kept(applied)
        };
        if is_kernel || ids.clone().any(|id| self.survey.decorations(id).iter().any(is_kept)) {
            let lists =
                ids.by_ref().map(|id| self.decoration_list(id, |_| true)).collect::<Result<Vec<_>>>()?;
            function.set_metadata(PARAMETER_DECORATIONS, self.tuple(lists));
        }
        Ok(())
    }

    fn decoration_list(&self, id: Id, is_kept: impl Fn(&Applied<'a>) -> bool) -> Result<Metadata<'a>> {
        let mut nodes = Vec::new();
        for applied in self.survey.decorations(id).iter().filter(|applied| is_kept(applied)) {
            self.survey.budget.spend(applied.parameters.len() as u64)?;
            nodes.extend(self.decoration_node(*applied));
        }
        Ok(self.tuple(nodes))
    }

    /// An id stands as its value; `None` if it is no integer constant.
    fn decoration_node(&self, applied: Applied<'a>) -> Option<Metadata<'a>> {
        let (mut operands, mut words) = (vec![self.number_node(applied.kind)], applied.parameters);
        let mut kinds = Enumerant::find(OperandKind::Decoration, applied.kind)?
            .parameters
            .iter()
            .map(|parameter| parameter.kind);
        while let Some((&word, rest)) = words.split_first() {
            let (operand, rest) = match kinds.next() {
                Some(OperandKind::LiteralString) => {
                    let (text, rest) = split_text(words);
                    (self.string_node(&text), rest)
                }
                Some(kind) if grammar::is_id(kind) => (
                    Metadata::of(self.slots[word as usize].value.filter(|value| value.as_uint().is_some())?),
                    rest,
                ),
                _ => (self.number_node(word), rest),
            };
            operands.push(operand);
            words = rest;
        }
        Some(self.tuple(operands))
    }
}

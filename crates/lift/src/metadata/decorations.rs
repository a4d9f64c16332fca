//! Decorations as metadata, for consumers that read SPIR-V's own words.

use builtins::hints::spellings::FOR_THE_HOST;
use builtins::hints::{DECORATIONS, MAX_ERROR, PARAMETER_DECORATIONS, annotations};
use ir::{Function, Metadata, Slot, Value};
use module::Id;
use module::grammar::{self, Enumerant, OperandKind};
use module::spirv::Decoration;

use super::{Describer, Nodes};
use crate::Result;
use crate::survey::{Applied, Outline};
use crate::words::split_text;

/// OpenCL C has no other way to say these, so they are kept for every target.
pub(crate) fn is_always_kept(applied: &Applied<'_>) -> bool {
    let interfaces =
        Decoration::ConduitKernelArgumentALTERA as u32..=Decoration::StableKernelArgumentALTERA as u32;
    applied.is(Decoration::CacheControlLoadINTEL)
        || applied.is(Decoration::CacheControlStoreINTEL)
        || FOR_THE_HOST.contains(&applied.kind)
        || interfaces.contains(&applied.kind)
}

impl<'a> Describer<'_, 'a> {
    /// Attaches `!spirv.Decorations` to a global variable or a new instruction.
    pub(crate) fn keep_decorations(&self, id: Id, owner: Value<'a>) -> Result<()> {
        if let Some(bits) = self.survey.literal(id, Decoration::FPMaxErrorDecorationINTEL) {
            self.keep_accuracy(owner, f32::from_bits(bits));
        }
        let keeps_all = !self.settings.targets_opencl();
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
            _ => owner.set_metadata(MAX_ERROR, self.context.tuple([self.context.metadata_string(&text)])),
        }
    }

    /// A kernel has `!spirv.ParameterDecorations` for every target, and also when the lists are empty.
    pub(crate) fn keep_parameter_decorations(
        &self,
        outline: &Outline<'a>,
        function: Function<'a>,
        is_kernel: bool,
    ) -> Result<()> {
        let mut ids = outline.parameters.iter().map(|parameter| parameter.result);
        let is_kept = |applied: &Applied<'_>| {
            let is_annotation = applied.is(Decoration::UserSemantic) || annotations::is_named(applied.kind);
            !self.settings.targets_opencl() || is_annotation || is_always_kept(applied)
        };
        if is_kernel || ids.clone().any(|id| self.survey.decorations(id).iter().any(is_kept)) {
            let lists =
                ids.by_ref().map(|id| self.decoration_list(id, |_| true)).collect::<Result<Vec<_>>>()?;
            function.set_metadata(PARAMETER_DECORATIONS, self.context.tuple(lists));
        }
        Ok(())
    }

    pub(crate) fn decoration_list(
        &self,
        id: Id,
        is_kept: impl Fn(&Applied<'a>) -> bool,
    ) -> Result<Metadata<'a>> {
        let mut nodes = Vec::new();
        for applied in self.survey.decorations(id).iter().filter(|applied| is_kept(applied)) {
            self.survey.budget.spend(applied.parameters.len() as u64)?;
            nodes.extend(self.decoration_node(*applied));
        }
        Ok(self.context.tuple(nodes))
    }

    /// An id stands as its value; `None` if it is no integer constant.
    fn decoration_node(&self, applied: Applied<'a>) -> Option<Metadata<'a>> {
        let (mut operands, mut words) = (vec![self.context.number_node(applied.kind)], applied.parameters);
        let mut kinds = Enumerant::find(OperandKind::Decoration, applied.kind)?
            .parameters
            .iter()
            .map(|parameter| parameter.kind);
        while let Some((&word, rest)) = words.split_first() {
            let (operand, rest) = match kinds.next() {
                Some(OperandKind::LiteralString) => {
                    let (text, rest) = split_text(words);
                    (self.context.metadata_string(&text), rest)
                }
                Some(kind) if grammar::is_id(kind) => (
                    Metadata::of(self.values.anywhere(word).filter(|value| value.as_uint().is_some())?),
                    rest,
                ),
                _ => (self.context.number_node(word), rest),
            };
            operands.push(operand);
            words = rest;
        }
        Some(self.context.tuple(operands))
    }
}

//! Decorations as metadata, for consumers that read SPIR-V's own words.

use ir::{Function, Metadata, Slot, Value};
use module::Id;
use module::grammar::{self, Enumerant, OperandKind};
use module::spirv::Decoration;

use crate::survey::{Applied, Outline};
use crate::{Lifter, Result, split_text};

/// OpenCL C has no other way to say these, so they are kept for every target.
const ALWAYS_KEPT: [Decoration; 3] =
    [Decoration::CacheControlLoadINTEL, Decoration::CacheControlStoreINTEL, Decoration::HostAccessINTEL];

impl<'a> Lifter<'a> {
    /// Attaches `!spirv.Decorations` to a global variable or a new instruction.
    pub(crate) fn keep_decorations(&mut self, id: Id, owner: Value<'a>) -> Result<()> {
        if let Some(bits) = self.survey.literal(id, Decoration::FPMaxErrorDecorationINTEL) {
            self.keep_accuracy(owner, f32::from_bits(bits));
        }
        let keeps_all = !self.targets_opencl();
        let is_kept = |applied: &Applied<'_>| keeps_all || ALWAYS_KEPT.iter().any(|&kept| applied.is(kept));
        if self.survey.decorations(id).iter().any(is_kept) {
            owner.set_metadata("spirv.Decorations", self.decoration_list(id, is_kept)?);
        }
        Ok(())
    }

    fn keep_accuracy(&self, owner: Value<'a>, ulps: f32) {
        const NAME: &str = "fpbuiltin-max-error";
        let text = format!("{ulps:.6}");
        match owner.operation() {
            Some(ir::Opcode::Call) => owner.set_string_attribute(Slot::Function, NAME, &text),
            _ => owner.set_metadata(NAME, self.tuple([self.string_node(&text)])),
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
        if is_kernel
            || (!self.targets_opencl() && ids.clone().any(|id| !self.survey.decorations(id).is_empty()))
        {
            let lists =
                ids.by_ref().map(|id| self.decoration_list(id, |_| true)).collect::<Result<Vec<_>>>()?;
            function.set_metadata("spirv.ParameterDecorations", self.tuple(lists));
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

//! Decorations that a front end states in metadata, as `!{i32 number, operands…}`.

use ir::{Function, Metadata, Opcode, Value};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::{self, Enumerant, LogicalOperand, OperandKind, OperandQuantifier};
use module::requirements::Requirements;
use module::spirv::{Capability, Decoration, Op};
use module::{Id, Operand, Section};

use crate::{Emitter, symbols};

pub(crate) const KIND: &str = "spirv.Decorations";

/// These follow from the IR itself, so a copy in metadata would repeat or contradict them.
const DERIVED: [Decoration; 10] = [
    Decoration::Alignment,
    Decoration::BuiltIn,
    Decoration::Constant,
    Decoration::CPacked,
    Decoration::FPFastMathMode,
    Decoration::FuncParamAttr,
    Decoration::LinkageAttributes,
    Decoration::NoSignedWrap,
    Decoration::NoUnsignedWrap,
    Decoration::SpecId,
];

impl<'c> Emitter<'c> {
    pub(crate) fn stated_decorations(&mut self, id: Id, holder: Value<'c>) {
        if let Some(list) = self.has_stated_decorations.then(|| holder.metadata(KIND)).flatten() {
            self.decorate_from(id, holder, list);
        }
    }

    pub(crate) fn stated_parameter_decorations(&mut self, id: Id, function: Function<'c>, position: u32) {
        if let Some(list) =
            function.metadata("spirv.ParameterDecorations").and_then(|lists| lists.operand(position))
        {
            self.decorate_from(id, function.value(), list);
        }
    }

    fn decorate_from(&mut self, id: Id, holder: Value<'c>, list: Metadata<'c>) {
        let mut written = Vec::new();
        for operands in list.operands().filter_map(|node| self.decoration(holder, node)).collect::<Vec<_>>() {
            if !written.contains(&operands) {
                self.out.push(Section::Annotations, Op::Decorate, &[&[IdRef(id)], &operands[..]].concat());
                written.push(operands);
            }
        }
    }

    /// The decoration and its parameters. `None` if it is left out: all that the target can lack are hints.
    fn decoration(&self, holder: Value<'c>, node: Metadata<'c>) -> Option<Vec<Operand>> {
        let mut given = node.operands();
        let row = Enumerant::find(OperandKind::Decoration, given.next()?.uint()? as u32)?;
        let is = |decoration: Decoration| row.value == decoration as u32;
        // A conversion that is a call has these in its name.
        let is_misplaced = (is(Decoration::FPRoundingMode) || is(Decoration::SaturatedConversion))
            && !holder.operation().is_some_and(Opcode::is_cast);
        if DERIVED.into_iter().any(is) || is_misplaced || !self.allows(row) {
            return None;
        }
        let mut operands = vec![LiteralBit32(row.value)];
        for parameter in row.parameters {
            let count = if parameter.quantifier == OperandQuantifier::ZeroOrMore { usize::MAX } else { 1 };
            let values: Vec<_> = given.by_ref().take(count).collect();
            if values.is_empty() && parameter.quantifier == OperandQuantifier::One {
                return None;
            }
            for value in values {
                operands.push(self.parameter(parameter, value)?);
            }
        }
        Some(operands)
    }

    fn parameter(&self, parameter: &LogicalOperand, value: Metadata<'c>) -> Option<Operand> {
        if parameter.kind == OperandKind::LiteralString {
            return value.string().map(|text| symbols::literal(&text));
        }
        let word = value.value()?.words()?[0] as u32;
        let is_known = |number| Enumerant::find(parameter.kind, number).is_some_and(|row| self.allows(row));
        let is_fit = match parameter.kind {
            kind if grammar::is_enumerant(kind) => grammar::enumerant_values(kind, word).all(is_known),
            kind => !grammar::is_id(kind),
        };
        is_fit.then_some(LiteralBit32(word))
    }

    fn allows(&self, row: &Enumerant) -> bool {
        let is_for_shaders = row.gate.capabilities.first() == Some(&(Capability::Shader as u32));
        let without_rise = module::Target { max_version: self.target.version, ..self.target.clone() };
        !is_for_shaders && Requirements::check(&row.gate, &without_rise, "").is_ok()
    }
}

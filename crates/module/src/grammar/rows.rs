//! Shorthand for writing grammar tables one row a line.

use std::borrow::Cow;

use rspirv::grammar::OperandQuantifier;

use super::{Enumerant, Gate, LogicalOperand, OperandKind, Versions};
use crate::{Extension, Version};

pub(super) const EXTENSION_ONLY: Versions = None;

/// In core SPIR-V from 1.`first` to 1.`last`.
pub(super) const fn minor(first: u8, last: u8) -> Versions {
    Some((Version { minor: first }, Version { minor: last }))
}

pub(super) const fn one(kind: OperandKind) -> LogicalOperand {
    LogicalOperand { kind, quantifier: OperandQuantifier::One }
}

pub(super) const fn many(kind: OperandKind) -> LogicalOperand {
    LogicalOperand { kind, quantifier: OperandQuantifier::ZeroOrMore }
}

pub(super) const fn gate(
    capabilities: &'static [u32],
    extensions: &'static [Extension],
    versions: Versions,
) -> Gate {
    Gate { capabilities: Cow::Borrowed(capabilities), extensions, versions }
}

pub(super) const fn enumerant(
    kind: OperandKind,
    value: u32,
    names: &'static [&'static str],
    parameters: &'static [LogicalOperand],
    gate: Gate,
) -> Enumerant {
    Enumerant { kind, value, names, parameters, gate }
}

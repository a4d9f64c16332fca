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

/// A capability that `extensions` add, and that implies `implied`.
pub(super) const fn new_capability(
    value: u32,
    names: &'static [&'static str],
    implied: &'static [u32],
    extensions: &'static [Extension],
) -> Enumerant {
    enumerant(OperandKind::Capability, value, names, &[], gate(implied, extensions, EXTENSION_ONLY))
}

/// An enumerant that comes with any one of `capabilities`.
pub(super) const fn gated(
    kind: OperandKind,
    value: u32,
    names: &'static [&'static str],
    parameters: &'static [LogicalOperand],
    capabilities: &'static [u32],
) -> Enumerant {
    enumerant(kind, value, names, parameters, gate(capabilities, &[], EXTENSION_ONLY))
}

/// An enumerant that an extension adds without a capability.
pub(super) const fn bare(
    kind: OperandKind,
    value: u32,
    names: &'static [&'static str],
    extensions: &'static [Extension],
) -> Enumerant {
    enumerant(kind, value, names, &[], gate(&[], extensions, EXTENSION_ONLY))
}

/// Reads the letters of `preview::INSTRUCTIONS`.
pub(super) fn operands(letters: &str) -> Vec<LogicalOperand> {
    let (needed, optional) = letters.split_once('?').unwrap_or((letters, ""));
    let kind = |letter| match letter {
        'T' => OperandKind::IdResultType,
        'R' => OperandKind::IdResult,
        'a' => OperandKind::AccessQualifier,
        'l' => OperandKind::LiteralInteger,
        'm' => OperandKind::MemoryAccess,
        'x' => OperandKind::MatrixMultiplyAccumulateOperands,
        _ => OperandKind::IdRef,
    };
    let maybe = |kind| LogicalOperand { kind, quantifier: OperandQuantifier::ZeroOrOne };
    needed.chars().map(kind).map(one).chain(optional.chars().map(kind).map(maybe)).collect()
}

//! The shape and the gate of every instruction and enumerant, found quickly.
//!
//! Instruction shapes come from rspirv. It has no versions, and offers enumerants only through closed
//! enums, so those come from `generated`. `preview` adds to both and corrects them.

#[rustfmt::skip]
mod generated;
pub mod preview;
mod rows;

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

pub use rspirv::grammar::{ExtendedInstruction, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::grammar::{INSTRUCTION_TABLE, ext_inst_table};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::table::Row;
use crate::{Extension, Version};

/// Every opcode is below this.
pub(crate) const OPCODES: usize = 1 << 13;

/// An opcode by number, so that it can be one that [`Op`] lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(pub u16);

impl From<Op> for Opcode {
    fn from(op: Op) -> Self {
        Self(op as u16)
    }
}

impl PartialEq<Op> for Opcode {
    fn eq(&self, op: &Op) -> bool {
        *self == Self::from(*op)
    }
}

impl Opcode {
    pub fn op(self) -> Option<Op> {
        Op::from_u32(self.0.into())
    }

    /// Each form is made on its first use, since making all would take longer than a small kernel's emitting.
    #[inline]
    pub fn form(self) -> Option<&'static Form> {
        static FORMS: [OnceLock<Option<Box<Form>>>; OPCODES] = [const { OnceLock::new() }; OPCODES];
        FORMS.get(usize::from(self.0))?.get_or_init(|| Form::of(self).map(Box::new)).as_deref()
    }
}

/// The first and last version whose core has something; `None` if only an extension has it.
pub type Versions = Option<(Version, Version)>;

/// What a module needs in order to use an instruction or enumerant.
#[derive(Debug)]
pub struct Gate {
    /// Any one of these. For a capability, the ones that it implies.
    pub capabilities: Cow<'static, [u32]>,
    /// Any one of these, outside `versions`.
    pub extensions: &'static [Extension],
    pub versions: Versions,
}

/// The grammar of one opcode.
#[derive(Debug)]
pub struct Form {
    /// Without the `Op` prefix.
    pub name: &'static str,
    pub opcode: Opcode,
    /// `None` for an instruction that rspirv does not know.
    pub op: Option<Op>,
    pub has_type: bool,
    pub has_result: bool,
    /// What follows the result type and the result.
    pub operands: &'static [LogicalOperand],
    /// Whether an operand may be an enumerant, which has a gate of its own.
    pub has_enumerants: bool,
    /// How many operands are neither optional nor repeated.
    pub least_operands: usize,
    pub gate: Gate,
    /// Its class, its effect and the rules for its types.
    pub row: &'static Row,
}

impl Form {
    fn new(name: &'static str, opcode: Opcode, all: &'static [LogicalOperand], gate: Gate) -> Self {
        let has = |kind| all.iter().any(|operand| operand.kind == kind);
        let (has_type, has_result) = (has(OperandKind::IdResultType), has(OperandKind::IdResult));
        let operands = &all[usize::from(has_type) + usize::from(has_result)..];
        let has_enumerants = operands.iter().any(|operand| is_enumerant(operand.kind));
        let least_operands =
            operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One).count();
        let (op, row) = (opcode.op(), Row::of(opcode));
        Self { name, opcode, op, has_type, has_result, operands, has_enumerants, least_operands, gate, row }
    }

    fn of(opcode: Opcode) -> Option<Self> {
        if let Some(&(_, name, letters, capability)) =
            preview::INSTRUCTIONS.iter().find(|row| row.0 == opcode.0)
        {
            let gate = Gate { capabilities: vec![capability].into(), extensions: &[], versions: None };
            return Some(Self::new(name, opcode, rows::operands(letters).leak(), gate));
        }
        let row = INSTRUCTION_TABLE.get(opcode.op()?);
        let gate = Gate {
            capabilities: row.capabilities.iter().map(|&capability| capability as u32).collect(),
            extensions: row.extensions,
            versions: generated::CORE_INSTRUCTIONS
                .iter()
                .find(|core| core.0 == opcode.0)
                .and_then(|core| core.1),
        };
        Some(Self::new(row.opname, opcode, row.operands, gate))
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        let previewed = preview::INSTRUCTIONS.iter().map(|row| Opcode(row.0));
        let known = uncorrected().map(|row| Opcode::from(row.opcode));
        known.chain(previewed).map(|opcode| opcode.form().expect("an opcode below OPCODES"))
    }

    /// Finds an instruction by its name or an alias, without the `Op` prefix.
    pub fn named(name: &str) -> Option<&'static Self> {
        let previewed = preview::INSTRUCTIONS.iter().map(|row| (row.1, row.0));
        let known = INSTRUCTION_TABLE.iter().map(|row| (row.opname, row.opcode as u16));
        let mut names = previewed.chain(known).chain(generated::INSTRUCTION_ALIASES.iter().copied());
        Opcode(names.find(|row| row.0 == name)?.1).form()
    }
}

/// The rows of rspirv's table that `preview` does not replace.
fn uncorrected() -> impl Iterator<Item = &'static rspirv::grammar::Instruction<'static>> {
    INSTRUCTION_TABLE
        .iter()
        .filter(|row| preview::INSTRUCTIONS.iter().all(|other| other.0 != row.opcode as u16))
}

/// One value of an enumeration, or one bit of a mask.
#[derive(Debug)]
pub struct Enumerant {
    pub kind: OperandKind,
    pub value: u32,
    /// The name, then its aliases.
    pub names: &'static [&'static str],
    /// The operands that follow it.
    pub parameters: &'static [LogicalOperand],
    pub gate: Gate,
}

impl Enumerant {
    pub fn find(kind: OperandKind, value: u32) -> Option<&'static Self> {
        let rows = OfKind::get(kind)?;
        let known = || rows.known.get(rows.known.binary_search_by_key(&value, |row| row.value).ok()?);
        rows.previewed.iter().copied().find(|row| row.value == value).or_else(known)
    }

    pub fn named(kind: OperandKind, name: &str) -> Option<&'static Self> {
        Self::find(kind, Self::all(kind).find(|row| row.names.contains(&name))?.value)
    }

    pub fn all(kind: OperandKind) -> impl Iterator<Item = &'static Self> {
        OfKind::get(kind).into_iter().flat_map(|rows| rows.known.iter().chain(rows.previewed.iter().copied()))
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }
}

/// The enumerants of one kind.
#[derive(Default)]
struct OfKind {
    /// In the order of their values.
    known: &'static [Enumerant],
    previewed: Vec<&'static Enumerant>,
}

impl OfKind {
    fn get(kind: OperandKind) -> Option<&'static Self> {
        static KINDS: LazyLock<FxHashMap<OperandKind, OfKind>> = LazyLock::new(|| {
            let runs = generated::ENUMERANTS.chunk_by(|one, next| one.kind == next.kind);
            let mut kinds: FxHashMap<_, _> =
                runs.map(|known| (known[0].kind, OfKind { known, previewed: Vec::new() })).collect();
            preview::ENUMERANTS.iter().for_each(|row| kinds.entry(row.kind).or_default().previewed.push(row));
            kinds
        });
        KINDS.get(&kind)
    }
}

fn enumerants() -> impl Iterator<Item = &'static Enumerant> {
    generated::ENUMERANTS.iter().chain(preview::ENUMERANTS)
}

/// The enumerant values in one operand word: the word itself, or each set bit of a mask, lowest first.
pub fn enumerant_values(kind: OperandKind, word: u32) -> impl Iterator<Item = u32> {
    let is_mask = generated::MASKS.contains(&kind);
    let mut rest = Some(word);
    std::iter::from_fn(move || {
        let word = rest?;
        let value = if is_mask { word & word.wrapping_neg() } else { word };
        rest = Some(word ^ value).filter(|&bits| bits != 0);
        Some(value)
    })
}

pub fn is_id(kind: OperandKind) -> bool {
    use OperandKind::*;
    matches!(kind, IdRef | IdScope | IdMemorySemantics | IdResultType | IdResult)
}

/// Whether [`Enumerant::find`] knows the values of `kind`.
pub fn is_enumerant(kind: OperandKind) -> bool {
    use OperandKind::*;
    !is_id(kind)
        && !matches!(
            kind,
            LiteralInteger
                | LiteralString
                | LiteralFloat
                | LiteralContextDependentNumber
                | LiteralExtInstInteger
                | LiteralSpecConstantOpInteger
                | PairLiteralIntegerIdRef
                | PairIdRefLiteralInteger
                | PairIdRefIdRef
                | Debuginfo(_)
                | NonsemanticClspvreflection(_)
                | NonsemanticShaderDebuginfo100(_)
                | OpenclDebuginfo100(_)
        )
}

/// The name under which a module imports OpenCL's built-in library.
pub const OPENCL_STD: &str = "OpenCL.std";

/// Instruction `number` of the extended set called `set`.
pub fn extended(set: &str, number: u32) -> Option<&'static ExtendedInstruction<'static>> {
    ext_inst_table(set)?.lookup_opcode(number)
}

pub(crate) fn extension_names() -> impl Iterator<Item = Extension> {
    let lists = enumerants().map(|row| row.gate.extensions).chain(uncorrected().map(|row| row.extensions));
    lists.flatten().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_enumerant_is_found_by_its_value_and_its_names() {
        for row in enumerants() {
            let found = |found: Option<&Enumerant>| found.map(|found| (found.kind, found.value));
            assert_eq!(found(Enumerant::find(row.kind, row.value)), Some((row.kind, row.value)));
            for name in row.names {
                assert!(Enumerant::named(row.kind, name).is_some(), "{name}");
            }
        }
    }

    #[test]
    fn every_instruction_is_found_by_its_opcode_and_its_name() {
        for form in Form::all() {
            assert_eq!(Form::named(form.name).map(|found| found.opcode), Some(form.opcode), "{}", form.name);
        }
    }
}

//! The shape and the gate of every instruction and enumerant, found in constant time.
//!
//! Instruction shapes come from rspirv. It has no versions, and offers enumerants only through closed
//! enums, so those come from `generated`. `preview` adds to both and corrects them.

#[rustfmt::skip]
mod generated;
pub mod preview;
mod rows;

use std::borrow::Cow;
use std::sync::LazyLock;

pub use rspirv::grammar::{ExtendedInstruction, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::grammar::{INSTRUCTION_TABLE, ext_inst_table};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::table::Row;
use crate::{Extension, Version};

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

    pub fn form(self) -> Option<&'static Form> {
        let position = *FORMS.position.get(usize::from(self.0))?;
        FORMS.rows.get(usize::from(position))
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

    pub fn all() -> &'static [Self] {
        &FORMS.rows
    }

    /// Finds an instruction by its name or an alias, without the `Op` prefix.
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMS.rows.iter().find(|form| form.name == name).or_else(|| {
            let &(_, opcode) = generated::INSTRUCTION_ALIASES.iter().find(|(alias, _)| *alias == name)?;
            Opcode(opcode).form()
        })
    }
}

struct Forms {
    rows: Vec<Form>,
    /// By opcode; past the end of `rows` where there is no such instruction.
    position: Vec<u16>,
}

static PREVIEW_OPERANDS: LazyLock<Vec<Vec<LogicalOperand>>> =
    LazyLock::new(|| preview::INSTRUCTIONS.iter().map(|row| rows::operands(row.2)).collect());

static FORMS: LazyLock<Forms> = LazyLock::new(|| {
    let core: FxHashMap<u16, Versions> = generated::CORE_INSTRUCTIONS.iter().copied().collect();
    let is_corrected = |opcode: u16| preview::INSTRUCTIONS.iter().any(|row| row.0 == opcode);
    let mut rows: Vec<Form> = INSTRUCTION_TABLE
        .iter()
        .filter(|row| !is_corrected(row.opcode as u16))
        .map(|row| {
            let opcode = Opcode::from(row.opcode);
            let gate = Gate {
                capabilities: row.capabilities.iter().map(|&capability| capability as u32).collect(),
                extensions: row.extensions,
                versions: core.get(&opcode.0).copied().flatten(),
            };
            Form::new(row.opname, opcode, row.operands, gate)
        })
        .collect();
    rows.extend(preview::INSTRUCTIONS.iter().zip(&*PREVIEW_OPERANDS).map(|(row, operands)| {
        let gate = Gate { capabilities: vec![row.3].into(), extensions: &[], versions: None };
        Form::new(row.1, Opcode(row.0), operands, gate)
    }));
    let last = rows.iter().map(|form| form.opcode.0).max().unwrap_or(0);
    let mut position = vec![u16::MAX; usize::from(last) + 1];
    for (index, form) in rows.iter().enumerate() {
        position[usize::from(form.opcode.0)] = index as u16;
    }
    Forms { rows, position }
});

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
        static INDEX: LazyLock<FxHashMap<(OperandKind, u32), &Enumerant>> =
            LazyLock::new(|| enumerants().map(|row| ((row.kind, row.value), row)).collect());
        INDEX.get(&(kind, value)).copied()
    }

    pub fn named(kind: OperandKind, name: &str) -> Option<&'static Self> {
        Self::find(kind, enumerants().find(|row| row.kind == kind && row.names.contains(&name))?.value)
    }

    pub fn all(kind: OperandKind) -> impl Iterator<Item = &'static Self> {
        enumerants().filter(move |row| row.kind == kind)
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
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
    let gates = enumerants().map(|row| &row.gate).chain(FORMS.rows.iter().map(|form| &form.gate));
    gates.flat_map(|gate| gate.extensions.iter().copied())
}

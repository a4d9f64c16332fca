//! What each instruction is, what it takes and gives, and what it does besides.
//!
//! A [`Row`] holds what the grammar does not say. The verifier checks finished modules against the rows, the passes
//! check and convert the arguments of `__spirv_` calls by them, and the emitter takes its pointee types from them.

mod core;
mod opencl_std;
mod orders;
mod rule;
mod types;
mod vendor;

pub use self::core::pipe_access;
pub use opencl_std::{extended, is_lanewise, pointer_operand};
pub(crate) use orders::ORDERS;
pub use orders::raised_for_failure;
pub use rule::{Pointee, RESULT, Role, Rule, Slot};
pub use types::{Kind, Lanes, Shape, Type};

use crate::Opcode;
use crate::spirv::Op;

/// The family of an instruction, much as section 3.3 of the specification groups them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// What stands before the types: modes, names and annotations. Also OpLine.
    Preamble,
    Type,
    Constant,
    /// Functions, variables and calls.
    Structure,
    /// Labels, phis, merges and what ends a block.
    Control,
    Memory,
    Composite,
    Conversion,
    Arithmetic,
    /// Relational and logical instructions.
    Logic,
    Bits,
    Image,
    Atomic,
    Barrier,
    /// For all work-items of a group together.
    Group,
    /// For the active work-items of a group.
    NonUniform,
    /// A vendor's instruction that has no scope, since it is always for the sub-group.
    Subgroup,
    Pipe,
    /// Queues, their events and their ranges.
    Enqueue,
    /// Takes a function as an operand, to run it or to ask about it.
    Invocation,
    /// Cooperative matrices.
    Matrix,
    /// Fixed-point and floating-point arithmetic of arbitrary precision.
    Arbitrary,
    /// Tells an optimizer something, or keeps something from it.
    Hint,
    /// OpenCL.std.
    Library,
    Other,
    /// An instruction that the table does not have, such as those of graphics stages. It is never written.
    Foreign,
}

/// What an instruction does besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    Reads,
    /// It may read too, or have an effect that is not on memory.
    Writes,
    /// It depends on which work-items run it together.
    Converges,
    /// All work-items of the scope in its first operand must reach it.
    Meets,
}

/// How a group instruction treats the values that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exchange {
    /// It hands them to other work-items unchanged.
    Moves,
    /// It tells whether all are equal.
    Compares,
    /// It combines them, as floats or as integers whose sign does not matter or is absent.
    Combines,
    CombinesSigned,
}

/// All about one instruction.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub class: Class,
    pub effect: Effect,
    pub result: Rule,
    /// In the grammar's order, as far as each operand is one word. The last may be optional.
    pub operands: &'static [Rule],
    pub exchange: Option<Exchange>,
}

/// The rule of a slot that a type breaks.
#[derive(Clone, Copy, Debug)]
pub struct Breach {
    pub slot: Slot,
    rule: &'static Rule,
}

impl std::fmt::Display for Breach {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} must be {}", rule::slot_name(self.slot), self.rule)
    }
}

impl Row {
    const fn new(class: Class, effect: Effect, result: Rule, operands: &'static [Rule]) -> Self {
        Self { class, effect, result, operands, exchange: None }
    }

    const fn that(self, exchange: Exchange) -> Self {
        Self { exchange: Some(exchange), ..self }
    }

    pub(crate) fn of(opcode: Opcode) -> &'static Self {
        const FOREIGN: Row = Row::new(Class::Foreign, Effect::Writes, rule::ANY, &[]);
        opcode.op().and_then(core::row).or_else(|| vendor::row(opcode)).unwrap_or(&FOREIGN)
    }

    /// `types` are by slot: that of the result, which is void if there is none, and then those of the operands.
    #[inline]
    pub fn check(&'static self, types: &[&Type], pointer_bits: u32) -> Result<(), Breach> {
        let rules = std::iter::once(&self.result).chain(self.operands);
        for (slot, (rule, ty)) in rules.zip(types).enumerate() {
            if !rule.admits(ty, types, pointer_bits) {
                return Err(Breach { slot, rule });
            }
        }
        Ok(())
    }

    /// Whether a call can stand for it: it belongs in a block, and neither ends that nor declares anything.
    pub fn is_operation(&self) -> bool {
        !matches!(
            self.class,
            Class::Preamble | Class::Type | Class::Constant | Class::Structure | Class::Control
        )
    }

    pub fn is_convergent(&self) -> bool {
        matches!(self.effect, Effect::Converges | Effect::Meets)
    }
}

/// The row of an instruction that rspirv names.
pub fn of(op: Op) -> &'static Row {
    Row::of(op.into())
}

/// A row in static memory: the class, the effect, the operands, the result, and what it does with a group's values.
macro_rules! row {
    ($class:ident, $effect:ident, [$($operand:expr),*] => $result:expr $(, $exchange:ident)?) => {
        const {
            &$crate::table::Row::new(
                $crate::table::Class::$class,
                $crate::table::Effect::$effect,
                $result,
                const { &[$($operand),*] },
            )$(.that($crate::table::Exchange::$exchange))?
        }
    };
}
use row;

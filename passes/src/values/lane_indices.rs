//! Makes the index of `extractelement` and `insertelement` one that SPIR-V accepts.
//!
//! ```text
//! extractelement <4 x i8> %v, i32 9     →  poison
//! extractelement <4 x i8> %v, i3 %i     →  extractelement <4 x i8> %v, i32 (zext %i)
//! ```

use ir::{Instruction, Value, ValueKind};

use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use ir::Opcode;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Lane indices that are out of range or of an odd type",
    triggers: &[Trigger::Opcode(&[Opcode::ExtractElement, Opcode::InsertElement], |site| {
        applies(site.instruction)
    })],
    ..Pass::new("spirv-lane-indices", Phase::Values, Body::Each(rewrite))
};

fn index_of(instruction: Instruction<'_>) -> Value<'_> {
    instruction.operand(instruction.operand_count() - 1)
}

fn is_out_of_range(instruction: Instruction<'_>) -> bool {
    let (index, lanes) = (index_of(instruction), instruction.operand(0).ty().lanes());
    matches!(index.kind(), ValueKind::Number | ValueKind::Undefined)
        && index.as_uint().is_none_or(|lane| lane >= lanes.into())
}

fn applies(instruction: Instruction<'_>) -> bool {
    is_out_of_range(instruction) || !matches!(index_of(instruction).ty().bits(), 32 | 64)
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    if is_out_of_range(old) {
        return Ok(old.ty().poison().into());
    }
    let mut operands: Vec<_> = old.operands().collect();
    operands[old.operand_count() as usize - 1] = session.zext_or_trunc(index_of(old), session.int(32));
    Ok(Rewrite::Replace(*session.copy_with(old, &operands, old.ty())))
}

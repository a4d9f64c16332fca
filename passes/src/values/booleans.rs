//! Rewrites the operations that treat `i1` as a number. SPIR-V's bool has only logic, equality and select.
//!
//! ```text
//! add i1 %a, %b           →  xor %a, %b
//! icmp slt i1 %a, %b      →  icmp slt (sext %a to i32), (sext %b to i32)
//! sitofp i1 %a to float   →  select %a, -1.0, 0.0
//! trunc i32 %n to i1      →  icmp ne (and %n, 1), 0
//! ```

use ir::{Instruction, Opcode, Value};

use crate::analysis::Facts;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Arithmetic, ordering and conversion of `i1`",
    triggers: &[Trigger::Typed(&[], Facts::BOOL, |site| applies(site.instruction))],
    ..Pass::new("spirv-booleans", Phase::Values, Body::Each(rewrite))
};

fn applies(instruction: Instruction<'_>) -> bool {
    let takes_bool = || instruction.operand(0).ty().is_bool();
    match instruction.opcode() {
        Opcode::And | Opcode::Or | Opcode::Xor | Opcode::BitCast => false,
        Opcode::ICmp => takes_bool() && !instruction.int_predicate().is_equality(),
        Opcode::Switch => takes_bool(),
        opcode if opcode.is_int_binary() || opcode.is_cast() => takes_bool() || instruction.ty().is_bool(),
        _ => false,
    }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let (first, ty) = (old.operand(0), old.ty());
    let widen = |value: Value<'c>, is_signed| session.resize(value, value.ty().with_int(32), is_signed);
    let lowest_bit = |value: Value<'c>| session.is_not_zero(session.and(value, value.ty().uint(1)));
    Ok(Rewrite::Replace(match old.opcode() {
        Opcode::Add | Opcode::Sub => session.xor(first, old.operand(1)),
        Opcode::Mul => session.and(first, old.operand(1)),
        // The only defined divisor is true, and the only defined shift is by nothing.
        Opcode::UDiv | Opcode::SDiv | Opcode::Shl | Opcode::LShr | Opcode::AShr => first,
        Opcode::URem | Opcode::SRem => ty.zero(),
        Opcode::ICmp => {
            let predicate = old.int_predicate();
            session.icmp(
                predicate,
                widen(first, predicate.is_signed()),
                widen(old.operand(1), predicate.is_signed()),
            )
        }
        Opcode::Switch => {
            let cases: Vec<_> =
                old.cases().into_iter().map(|(value, target)| (widen(value, false), target)).collect();
            *session.switch(widen(first, false), old.successors().next().expect("a default"), &cases)
        }
        Opcode::ZExt => session.select(first, ty.uint(1), ty.zero()),
        Opcode::SExt => session.select(first, ty.int(-1), ty.zero()),
        Opcode::UIToFP => session.select(first, ty.real(1.0), ty.zero()),
        Opcode::SIToFP => session.select(first, ty.real(-1.0), ty.zero()),
        Opcode::IntToPtr => session.bits_as(widen(first, false), ty),
        Opcode::Trunc => lowest_bit(first),
        opcode => lowest_bit(session.cast(opcode, first, ty.with_int(32))),
    }))
}

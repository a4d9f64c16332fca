//! Rewrites the operations on integers of more than 64 bits that cannot be done word by word, in terms of
//! those that can: division, conversion to and from floats, and very wide multiplication.
//!
//! ```text
//! udiv i128 %a, %b          →  a call of the function that `long_division` builds
//! uitofp i128 %a to float   →  ldexp (uitofp (the top 64 bits of %a, with a sticky bit)), the bits dropped
//! ```

use ir::{Instruction, Opcode, Type, Value};

use super::long_division::divider;
use crate::analysis::Facts;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};
use crate::support::floats::Format;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Division, float conversion and very wide multiplication past 64 bits",
    triggers: &[Trigger::Typed(&[], Facts::WIDE_INT, |site| applies(site.instruction))],
    emulates: Emulates::All("division and conversion past 64 bits, by loops and shifts"),
    ..Pass::new("spirv-wide-arithmetic", Phase::Values, Body::Each(rewrite))
};

/// Multiplying word by word takes code that grows with the square of the width, so wider ones take a loop.
const MAX_UNROLLED_BITS: u32 = 1024;

fn applies(instruction: Instruction<'_>) -> bool {
    use Opcode::*;
    let is_costly = match instruction.opcode() {
        Mul => instruction.ty().bits() > MAX_UNROLLED_BITS,
        opcode => matches!(opcode, UDiv | SDiv | URem | SRem | UIToFP | SIToFP | FPToUI | FPToSI),
    };
    // A vector of them is first split by `vectors`.
    is_costly && !instruction.ty().is_vector()
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    use Opcode::*;
    let (first, opcode) = (old.operand(0), old.opcode());
    let is_negative = |value| {
        if matches!(opcode, SDiv | SRem | SIToFP) {
            session.is_negative(value)
        } else {
            session.int(1).zero()
        }
    };
    let magnitude = |value| negate_if(session, is_negative(value), value);
    Ok(match opcode {
        Mul => multiply(session, old),
        UIToFP | SIToFP => {
            let unsigned = to_float(session, magnitude(first), old.ty());
            session.select(is_negative(first), session.fneg(unsigned), unsigned)
        }
        FPToUI | FPToSI => from_float(session, first, old.ty()),
        _ => {
            let (second, whole_words) = (old.operand(1), session.int(old.ty().bits().next_multiple_of(64)));
            let divide = divider(session, whole_words);
            session.position_before(old);
            let operands = [first, second].map(|value| session.zext_or_trunc(magnitude(value), whole_words));
            let both = *session.call(divide, &operands);
            let result = |member| session.zext_or_trunc(session.member(both, member), old.ty());
            match opcode {
                UDiv | SDiv => {
                    negate_if(session, session.xor(is_negative(first), is_negative(second)), result(0))
                }
                _ => negate_if(session, is_negative(first), result(1)),
            }
        }
    }
    .into())
}

fn negate_if<'c>(session: &Session<'c>, condition: Value<'c>, value: Value<'c>) -> Value<'c> {
    session.select(condition, session.neg(value), value)
}

fn multiply<'c>(session: &Session<'c>, old: Instruction<'c>) -> Value<'c> {
    let [product, ..] =
        session.repeat_while(old, [old.ty().zero(), old.operand(0), old.operand(1)], |[sum, left, right]| {
            let term = session.select(session.zext_or_trunc(right, session.int(1)), left, old.ty().zero());
            let rest = session.lshr_by(right, 1);
            ([session.add(sum, term), session.shl_by(left, 1), rest], session.is_not_zero(rest))
        });
    product
}

fn to_float<'c>(session: &Session<'c>, value: Value<'c>, to: Type<'c>) -> Value<'c> {
    let (top, shift) = session.shorten_with_sticky_bit(value, 63);
    let rounded = session.cast(Opcode::SIToFP, session.zext_or_trunc(top, session.int(64)), to);
    session.intrinsic(
        "ldexp",
        &[to, session.int(32)],
        &[rounded, session.zext_or_trunc(shift, session.int(32))],
    )
}

/// Shifts the significand by the exponent. What is out of range is poison anyway.
fn from_float<'c>(session: &Session<'c>, value: Value<'c>, to: Type<'c>) -> Value<'c> {
    let (format, word) = (Format::of(value.ty()), session.int(64));
    let bits = session.zext_or_trunc(session.to_bits(value), word);
    let significand = session
        .or(session.and(bits, word.mask(0..format.fraction_bits)), word.uint(1 << format.fraction_bits));
    let exponent = session.lshr_by(session.and(bits, word.mask(0..format.bits - 1)), format.fraction_bits);
    let whole = word.uint((format.bias() + format.fraction_bits).into());
    let bounded = |from, less, most: u32| {
        session.llvm("umin", &[session.llvm("usub.sat", &[from, less]), word.uint(most.into())])
    };
    let cut = session.lshr(significand, bounded(whole, exponent, 63));
    let magnitude = session.shl(
        session.zext_or_trunc(cut, to),
        session.zext_or_trunc(bounded(exponent, whole, to.bits() - 1), to),
    );
    negate_if(session, session.is_negative(session.to_bits(value)), magnitude)
}

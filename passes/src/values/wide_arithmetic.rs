//! Rewrites the operations on integers of more than 64 bits that cannot be done word by word, in terms of
//! those that can: division, conversion to and from floats, and very wide multiplication.
//!
//! ```text
//! udiv i128 %a, %b          →  a call of a function that shifts and subtracts, one bit of the quotient a step
//! uitofp i128 %a to float   →  ldexp (uitofp (the top 64 bits of %a, with a sticky bit)), the bits dropped
//! ```

use ir::{Function, Instruction, IntPredicate, Linkage, Opcode, Type, Value};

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
            let (second, divide) = (old.operand(1), divider(session, old.ty()));
            session.position_before(old);
            let both = *session.call(divide, &[magnitude(first), magnitude(second)]);
            match opcode {
                UDiv | SDiv => negate_if(
                    session,
                    session.xor(is_negative(first), is_negative(second)),
                    session.member(both, 0),
                ),
                _ => negate_if(session, is_negative(first), session.member(both, 1)),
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

/// The function that returns the unsigned quotient and remainder for `ty`.
fn divider<'c>(session: &Session<'c>, ty: Type<'c>) -> Function<'c> {
    let pair = session.context.structure(&[ty, ty], false);
    let function = session.declare(format!("spirv.divide.{ty}"), pair.function(&[ty, ty], false));
    if !function.is_declaration() {
        return function;
    }
    function.set_linkage(Linkage::Internal);
    let parameters: Vec<_> = function.parameters().collect();
    let (dividend, divisor) = (parameters[0], parameters[1]);
    session.position_at_end(function.add_block("entry"));
    let exit = session.ret(Some(pair.poison()));
    session.position_before(exit);
    // Lines the divisor up with the dividend's top bit, so that the loop runs once for each bit of the quotient.
    let [dividend_zeros, divisor_zeros] =
        [dividend, divisor].map(|value| session.zext_or_trunc(session.leading_zeros(value), session.int(32)));
    let steps = session.llvm("usub.sat", &[divisor_zeros, dividend_zeros]);
    let start = [ty.zero(), dividend, session.shl(divisor, session.zext_or_trunc(steps, ty)), steps];
    let [quotient, remainder, ..] =
        session.repeat_while(exit, start, |[quotient, remainder, subtrahend, left]| {
            let fits = session.icmp(IntPredicate::Uge, remainder, subtrahend);
            let quotient = session.or(session.shl_by(quotient, 1), session.zext_or_trunc(fits, ty));
            let remainder = session.select(fits, session.sub(remainder, subtrahend), remainder);
            (
                [quotient, remainder, session.lshr_by(subtrahend, 1), session.sub(left, session.i32(1))],
                session.is_not_zero(left),
            )
        });
    exit.set_operand(0, session.compose(pair, &[quotient, remainder]));
    function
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

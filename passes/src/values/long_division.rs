//! Builds the function that divides integers past 64 bits.
//!
//! It is long division with 64-bit digits (Knuth, TAOCP 4.3.1). Each digit is guessed by multiplying with a reciprocal
//! (Möller and Granlund, "Improved division by invariant integers"), because GPUs have no 64-bit divider. The
//! reciprocal depends on the divisor alone, so a driver can fold it or take it out of a loop.

use ir::{Function, IntPredicate, Linkage, Type, Value};
use module::spirv::OpenclStd100Op as Std;

use crate::session::Session;

/// The function that returns the unsigned quotient and remainder for `ty`, whose width is a multiple of 64.
pub(super) fn divider<'c>(session: &Session<'c>, ty: Type<'c>) -> Function<'c> {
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

    let (word, longer) = (session.int(64), session.int(ty.bits() + 64));
    let resize = |value, to| session.zext_or_trunc(value, to);
    let word_at = |value, bit| resize(session.lshr_by(value, bit), word);
    // The bits that are forced on keep the loop short, and the reciprocal defined, for a divisor of zero.
    let zeros = resize(session.leading_zeros(session.or(divisor, ty.uint(1))), session.int(32));
    let divisor = resize(session.shl(divisor, resize(zeros, ty)), longer);
    let top = session.or(word_at(divisor, ty.bits() - 64), word.uint(1 << 63));
    let inverse = reciprocal(session, top);

    // The dividend moves up as far as the divisor did: by the odd bits here, and by a word after each digit.
    let first = session.shl(resize(dividend, longer), resize(session.and(zeros, session.i32(63)), longer));
    let start = [ty.zero(), first, session.lshr_by(zeros, 6)];
    let [quotient, rest, _] = session.repeat_while(exit, start, |[quotient, rest, digits_left]| {
        let mut digit =
            guess(session, [word_at(rest, ty.bits()), word_at(rest, ty.bits() - 64)], top, inverse);
        let mut rest = session.sub(rest, session.mul(divisor, resize(digit, longer)));
        // The guess is at most two too large.
        for _ in 0..2 {
            let is_negative = session.is_not_zero(word_at(rest, ty.bits()));
            rest = session.add(rest, session.select(is_negative, divisor, longer.zero()));
            digit = session.sub(digit, resize(is_negative, word));
        }
        let quotient = session.or(session.shl_by(quotient, 64), resize(digit, ty));
        let next = [quotient, session.shl_by(rest, 64), session.sub(digits_left, session.i32(1))];
        (next, session.is_not_zero(digits_left))
    });
    let remainder = session.lshr(resize(session.lshr_by(rest, 64), ty), resize(zeros, ty));
    exit.set_operand(0, session.compose(pair, &[quotient, remainder]));
    function
}

/// (2^128 - 1) / `divisor` - 2^64, for a word whose top bit is set. Each of Newton's steps doubles the digits.
fn reciprocal<'c>(session: &Session<'c>, divisor: Value<'c>) -> Value<'c> {
    let word = divisor.ty();
    let one = word.uint(1);
    let top_nine = session.zext_or_trunc(session.lshr_by(divisor, 55), session.int(32));
    let coarse = session.binary(ir::Opcode::UDiv, session.i32((1 << 19) - (3 << 8)), top_nine);
    let coarse = session.zext_or_trunc(coarse, word);

    let top_forty = session.add(session.lshr_by(divisor, 24), one);
    let excess = session.lshr_by(session.mul(session.mul(coarse, coarse), top_forty), 40);
    let better = session.sub(session.sub(session.shl_by(coarse, 11), excess), one);

    let miss = session.sub(word.uint(1 << 60), session.mul(better, top_forty));
    let fine = session.add(session.shl_by(better, 13), session.lshr_by(session.mul(better, miss), 47));

    let odd = session.and(divisor, one);
    let half = session.add(session.lshr_by(divisor, 1), odd);
    let miss = session.sub(session.and(session.lshr_by(fine, 1), session.neg(odd)), session.mul(fine, half));
    let step = session.lshr_by(session.extended(Std::u_mul_hi, &[fine, miss]), 1);
    let near = session.add(session.shl_by(fine, 31), step);

    let [high, _] = multiply_add(session, near, divisor, [divisor, divisor]);
    session.sub(near, high)
}

/// The two words of `dividend`, high one first, divided by `divisor`; or the largest word if that does not fit one.
fn guess<'c>(
    session: &Session<'c>,
    dividend: [Value<'c>; 2],
    divisor: Value<'c>,
    inverse: Value<'c>,
) -> Value<'c> {
    let word = divisor.ty();
    let [high, fraction] = multiply_add(session, inverse, dividend[0], dividend);
    let candidate = session.add(high, word.uint(1));
    let left = session.sub(dividend[1], session.mul(candidate, divisor));
    let is_over = session.icmp(IntPredicate::Ugt, left, fraction);
    let left = session.add(left, session.select(is_over, divisor, word.zero()));
    let is_under = session.icmp(IntPredicate::Uge, left, divisor);
    let exact = session.add(session.select(is_over, high, candidate), session.zext_or_trunc(is_under, word));
    session.select(session.icmp(IntPredicate::Ult, dividend[0], divisor), exact, word.uint(u64::MAX))
}

/// `left` times `right` plus `addend`. The addend and the result have two words, the high one first.
fn multiply_add<'c>(
    session: &Session<'c>,
    left: Value<'c>,
    right: Value<'c>,
    addend: [Value<'c>; 2],
) -> [Value<'c>; 2] {
    let low = session.add(session.mul(left, right), addend[1]);
    let carry = session.zext_or_trunc(session.icmp(IntPredicate::Ult, low, addend[1]), left.ty());
    let high = session.add(session.extended(Std::u_mul_hi, &[left, right]), addend[0]);
    [session.add(high, carry), low]
}

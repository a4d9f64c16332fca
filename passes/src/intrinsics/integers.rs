//! Extremes, comparisons, and arithmetic that watches for overflow.

use ir::{IntPredicate, Opcode, Type, Value};
use module::spirv::OpenclStd100Op as Std;

use super::{Call, Expansion};
use crate::analysis::types::is_standard_width;

/// The intrinsics that OpenCL.std has for the standard widths.
const NATIVE: [(&str, Std); 9] = [
    ("abs", Std::s_abs),
    ("smin", Std::s_min),
    ("smax", Std::s_max),
    ("umin", Std::u_min),
    ("umax", Std::u_max),
    ("sadd.sat", Std::s_add_sat),
    ("uadd.sat", Std::u_add_sat),
    ("ssub.sat", Std::s_sub_sat),
    ("usub.sat", Std::u_sub_sat),
];

fn native<'c>(call: &Call<'_, 'c>, operands: &[Value<'c>]) -> Option<Value<'c>> {
    let row = NATIVE.iter().find(|row| row.0 == call.name && is_standard_width(call.ty.bits()))?;
    Some(call.extended(row.1, operands))
}

/// The least and the greatest integer of `bits` bits, in a type that is at least as wide.
pub(super) fn limits(ty: Type<'_>, bits: u32, is_signed: bool) -> (Value<'_>, Value<'_>) {
    if is_signed {
        (ty.mask(bits - 1..ty.bits()), ty.mask(0..bits - 1))
    } else {
        (ty.zero(), ty.mask(0..bits))
    }
}

fn less<'c>(call: &Call<'_, 'c>, left: Value<'c>, right: Value<'c>) -> Value<'c> {
    call.icmp(if call.is_signed() { IntPredicate::Slt } else { IntPredicate::Ult }, left, right)
}

pub(super) fn abs<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [value] = call.take();
    Ok(native(call, &[value]).unwrap_or_else(|| call.select(call.is_negative(value), call.neg(value), value)))
}

pub(super) fn extremum<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [left, right] = call.take();
    let (if_less, otherwise) = if call.name.ends_with("min") { (left, right) } else { (right, left) };
    Ok(native(call, &[left, right])
        .unwrap_or_else(|| call.select(less(call, left, right), if_less, otherwise)))
}

pub(super) fn compare<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [left, right] = call.take();
    Ok(call.select(
        less(call, left, right),
        call.ty.int(-1),
        call.zext_or_trunc(less(call, right, left), call.ty),
    ))
}

/// The wrapped result of the operation in the call's name, and whether it overflowed.
fn checked<'c>(call: &Call<'_, 'c>) -> (Value<'c>, Value<'c>) {
    let ([left, right], is_signed) = (call.take(), call.is_signed());
    let differs = |a, b| call.icmp(IntPredicate::Ne, a, b);
    let (ty, operation) = (left.ty(), &call.name[1..4]);
    match operation {
        "add" => {
            let sum = call.add(left, right);
            match is_signed {
                true => (sum, call.is_negative(call.and(call.xor(sum, left), call.xor(sum, right)))),
                false => (sum, less(call, sum, left)),
            }
        }
        "sub" => {
            let rest = call.sub(left, right);
            match is_signed {
                true => (rest, call.is_negative(call.and(call.xor(left, right), call.xor(left, rest)))),
                false => (rest, less(call, left, right)),
            }
        }
        "shl" => {
            let shifted = call.shl(left, right);
            let back = call.binary(if is_signed { Opcode::AShr } else { Opcode::LShr }, shifted, right);
            (shifted, differs(back, left))
        }
        _ if matches!(ty.bits(), 32 | 64) => {
            let low = call.mul(left, right);
            let high = call.extended(if is_signed { Std::s_mul_hi } else { Std::u_mul_hi }, &[left, right]);
            let extension = if is_signed { call.ashr_by(low, ty.bits() - 1) } else { ty.zero() };
            (low, differs(high, extension))
        }
        _ => {
            let widen = |value| call.resize(value, ty.with_int(2 * ty.bits()), is_signed);
            let product = call.mul(widen(left), widen(right));
            let low = call.zext_or_trunc(product, ty);
            (low, differs(widen(low), product))
        }
    }
}

pub(super) fn with_overflow<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let (result, overflowed) = checked(call);
    Ok(call.compose(call.ty, &[result, overflowed]))
}

pub(super) fn saturating<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    Ok(native(call, &call.arguments).unwrap_or_else(|| {
        let ((result, overflowed), (least, greatest)) =
            (checked(call), limits(call.ty, call.ty.bits(), call.is_signed()));
        // A signed result can leave the range only on the side that its first operand is on.
        let limit = match call.name {
            "usub.sat" => least,
            _ if call.is_signed() => call.select(call.is_negative(call.arguments[0]), least, greatest),
            _ => greatest,
        };
        call.select(overflowed, limit, result)
    }))
}

/// Works at twice the width, and rounds toward minus infinity as LLVM's own code generators do.
pub(super) fn fixed_point<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let (bits, scale, is_signed) = (call.ty.bits(), call.immediate(2), call.is_signed());
    let wide = call.ty.with_int(2 * bits);
    let [left, right] = call.take().map(|value| call.resize(value, wide, is_signed));
    let mut exact = match (call.name.contains("mul"), is_signed) {
        (true, true) => call.ashr_by(call.mul(left, right), scale),
        (true, false) => call.lshr_by(call.mul(left, right), scale),
        (false, false) => call.binary(Opcode::UDiv, call.shl_by(left, scale), right),
        (false, true) => {
            let dividend = call.shl_by(left, scale);
            let quotient = call.binary(Opcode::SDiv, dividend, right);
            let is_inexact = call.icmp(IntPredicate::Ne, call.mul(quotient, right), dividend);
            call.sub(
                quotient,
                call.zext_or_trunc(call.and(is_inexact, call.is_negative(call.xor(left, right))), wide),
            )
        }
    };
    if call.name.ends_with(".sat") {
        let (least, greatest) = limits(wide, bits, is_signed);
        exact = call.select(
            less(call, exact, least),
            least,
            call.select(less(call, greatest, exact), greatest, exact),
        );
    }
    Ok(call.zext_or_trunc(exact, call.ty))
}

//! Casts between numbers.

use crate::types::{FLOATS, Scalar, Shape, int};
use crate::writer::{Value, Writer};

pub(super) fn resize(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let from = w.int_like(ty);
    Some(w.cast(if from.bits() > ty.bits() { "trunc" } else { w.name("zext sext") }, &w.operand(from), ty))
}

/// A float that truncates to a number of type `to`.
fn in_range(w: &Writer<'_>, from: Shape, to: Shape, is_signed: bool) -> Value {
    let value = w.operand(from);
    w.select(&is_in_range(w, &value, to, is_signed), &value, &Value::zero(from))
}

fn is_in_range(w: &Writer<'_>, value: &Value, to: Shape, is_signed: bool) -> Value {
    let from = value.shape();
    let largest_exponent = (1 << (from.bits() - from.fraction_bits() - 2)) - 1;
    let exponent = (to.bits() - u32::from(is_signed)) as i32;
    let limit = if exponent > largest_exponent { f64::INFINITY } else { 2f64.powi(exponent) };
    let constant = |number: f64| Value::splat(from, format!("0x{:016X}", number.to_bits()));
    let is_above = match is_signed && limit.is_finite() {
        true => w.compare("oge", value, &constant(-limit)),
        false => w.compare("ogt", value, &constant(if is_signed { -limit } else { -1.0 })),
    };
    w.binary("and", &is_above, &w.compare("olt", value, &constant(limit)))
}

/// LLVM's x86 back end has no such conversion past 128 bits.
fn saturating(w: &Writer<'_>, opcode: &str, value: &Value, to: Shape) -> Value {
    let (tested, is_signed) = (|| w.call(to, &format!("{opcode}.sat"), &[value]), opcode == "fptosi");
    if to.bits() <= 128 {
        return tested();
    }
    w.with_equivalent(tested, || {
        let greatest = w.binary_by("lshr", &Value::splat(to, -1), u32::from(is_signed));
        let on_side = |side| w.compare(side, value, &Value::zero(&value.ty));
        let otherwise = w.select(&on_side("olt"), &w.binary_by("xor", &greatest, -1), &Value::zero(to));
        let limit = w.select(&on_side("ogt"), &greatest, &otherwise);
        w.select(&is_in_range(w, value, to, is_signed), &w.cast(opcode, value, to), &limit)
    })
}

pub(super) fn float_to_int(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let (from, opcode) = (w.float_like(ty), w.name("fptosi fptoui"));
    Some(match w.below(5) {
        0 if ty.bits() == 64 && from.bits() >= 32 => {
            w.call(ty, w.name("lrint llrint lround llround"), &[&in_range(w, from, ty, true)])
        }
        0..3 => saturating(w, opcode, &w.operand(from), ty),
        _ => w.cast(opcode, &in_range(w, from, ty, opcode == "fptosi"), ty),
    })
}

pub(super) fn int_to_float(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let from = w.int_like(ty);
    if ty.scalar == Scalar::BFloat && from.bits() > 64 {
        return None;
    }
    let (opcode, value) = (w.name("sitofp uitofp"), w.operand(from));
    let tested = || w.cast(opcode, &value, ty);
    if from.bits() > 128 && ty.bits() < 64 {
        // LLVM's x86 back end misses the overflow to infinity, which the largest number of 128 bits has too.
        return Some(w.with_equivalent(tested, || {
            let is_negative =
                w.compare(if opcode == "sitofp" { "slt" } else { "ult" }, &value, &Value::zero(from));
            let magnitude = w.select(&is_negative, &w.binary("sub", &Value::zero(from), &value), &value);
            let capped = w.call(from, "umin", &[&magnitude, &Value::splat(from, u128::MAX)]);
            let float = w.cast("uitofp", &w.cast("trunc", &capped, from.with_int(128)), ty);
            w.select(&is_negative, &w.emit(ty, format!("fneg {float}")), &float)
        }));
    }
    if ty.scalar != Scalar::BFloat {
        return Some(tested());
    }
    // LLVM's x86 back end goes through float and so rounds twice; the language reference says once. Double
    // holds the number exactly once its lowest 12 bits, which can only break a tie, are gathered in one.
    Some(w.with_equivalent(tested, || {
        let mut exact = value.clone();
        if from.bits() > 53 {
            let is_small = w.compare(
                "ult",
                &w.binary_by("add", &value, if opcode == "sitofp" { 1 << 30 } else { 0 }),
                &Value::splat(from, 1u32 << 31),
            );
            let sticky = w.binary_by("add", &w.binary_by("and", &value, 0xFFF), 0xFFF);
            exact =
                w.select(&is_small, &value, &w.binary_by("and", &w.binary("or", &value, &sticky), !0xFFF));
        }
        w.cast("fptrunc", &w.cast(opcode, &exact, ty.with(Scalar::Double)), ty)
    }))
}

pub(super) fn float_to_float(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let from = w.float_like(ty);
    let opcode = if from.bits() > ty.bits() { "fptrunc" } else { "fpext" };
    (from.bits() != ty.bits()).then(|| w.settle(w.cast(opcode, &w.operand(from), ty)))
}

/// From any other way to divide the same bits.
pub(super) fn bitcast(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let total = ty.bits() * ty.lanes();
    let lengths: Vec<_> = (1..=64).filter(|&length| total.is_multiple_of(length)).collect();
    let length = w.pick(&lengths);
    let (integer, float) = (int(total / length), int(1).with(w.pick(&FLOATS)));
    let lane = if float.bits() == integer.bits() { float } else { integer };
    let from = if length > 1 || w.one_in(4) { lane.vector(length) } else { lane };
    let value = w.operand(from);
    let tested = || w.emit(ty, format!("bitcast {value} to {ty}"));
    let is_plain = [from, ty].iter().all(|shape| shape.bits() >= 8 && shape.bits().is_power_of_two());
    Some(w.settle(if is_plain {
        tested()
    } else {
        w.with_equivalent(tested, || bitcast_by_lanes(w, &value, ty))
    }))
}

/// LLVM's x86 back end misplaces lanes of odd widths; the language reference packs them, lowest first.
fn bitcast_by_lanes(w: &Writer<'_>, value: &Value, to: Shape) -> Value {
    let (from, whole) = (value.shape(), int(to.bits() * to.lanes()));
    let bits = (0..from.lanes()).fold(Value::zero(whole), |bits, index| {
        let lane = w.cast("zext", &w.cast("bitcast", &w.lane(value, index), int(from.bits())), whole);
        w.binary("or", &bits, &w.binary_by("shl", &lane, index * from.bits()))
    });
    w.join_lanes(to, |index| {
        let lane = w.cast("trunc", &w.binary_by("lshr", &bits, index * to.bits()), int(to.bits()));
        w.cast("bitcast", &lane, to.lane())
    })
}

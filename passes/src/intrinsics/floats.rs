//! The float intrinsics that no single OpenCL.std instruction computes.

use builtins::friendly::extended_name;
use ir::{FastMath, FloatPredicate, IntPredicate, Opcode, Type, TypeKind, Value};
use module::spirv::OpenclStd100Op as Std;

use super::integers::limits;
use super::{Call, Expansion};
use crate::analysis::types::is_standard_length;
use crate::support::floats::Format;

/// All six of `minnum`, `minimum`, `minimumnum` and their opposites. They differ in what a NaN does.
pub(super) fn extremum<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([first, second], is_least) = (call.take(), call.name.starts_with("min"));
    let (mut left, mut right) = (first, second);
    if call.name.ends_with("mumnum") {
        // These skip even a signalling NaN, which `fmin` may not.
        left = call.select(call.is_nan(first), second, first);
        right = call.select(call.is_nan(second), left, second);
    }
    let name = if is_least { "minnum" } else { "maxnum" };
    let either_zero = call.intrinsic_with_flags(name, call.ty, &[left, right], FastMath::NO_SIGNED_ZEROS);
    // Of two equal numbers only zeros differ, and only in the sign bit.
    let signed_zero =
        call.binary(if is_least { Opcode::Or } else { Opcode::And }, call.to_bits(left), call.to_bits(right));
    let result = call.select(
        call.fcmp(FloatPredicate::Oeq, left, right),
        call.bitcast(signed_zero, call.ty),
        either_zero,
    );
    Ok(match call.name.ends_with("mum") {
        true => call.select(call.fcmp(FloatPredicate::Uno, left, right), call.fadd(left, right), result),
        false => result,
    })
}

pub(super) fn round_to_integer<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let rounded = call.llvm(call.name.trim_start_matches('l'), &call.arguments);
    // Out of range the result is some number, whereas that of `fptosi` is poison.
    Ok(call.intrinsic("fptosi.sat", &[call.ty, rounded.ty()], &[rounded]))
}

/// Compares with powers of two, which are exact in any float or else become infinity.
pub(super) fn saturating_conversion<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([value], is_signed) = (call.take(), call.name == "fptosi.sat");
    let (least, greatest) = limits(call.ty, call.ty.bits(), is_signed);
    let bound = 2f64.powi(call.ty.bits() as i32 - i32::from(is_signed));
    let compare = |predicate, limit| call.fcmp(predicate, value, value.ty().real(limit));
    let inside = call.cast(if is_signed { Opcode::FPToSI } else { Opcode::FPToUI }, value, call.ty);
    let capped = call.select(compare(FloatPredicate::Oge, bound), greatest, inside);
    let floored =
        call.select(compare(FloatPredicate::Ole, if is_signed { -bound } else { 0.0 }), least, capped);
    Ok(call.select(call.is_nan(value), call.ty.zero(), floored))
}

/// Rounds toward zero, then takes the next float away from zero where the mode asks for it.
pub(super) fn rounded_truncation<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([value], mode) = (call.take(), call.keyword(1));
    let nearest = call.cast(Opcode::FPTrunc, value, call.ty);
    let (inner, is_inexact) = call.truncate_toward_zero(value, call.ty);
    let outer = call.add(inner, inner.ty().uint(1));
    let as_float = |bits| call.bitcast(bits, call.ty);
    let on_side = |predicate| call.and(is_inexact, call.fcmp(predicate, value, value.ty().zero()));
    let (goes_outward, otherwise) = match mode.as_str() {
        "round.towardzero" => return Ok(as_float(inner)),
        "round.upward" => (on_side(FloatPredicate::Ogt), as_float(inner)),
        "round.downward" => (on_side(FloatPredicate::Olt), as_float(inner)),
        "round.tonearestaway" => {
            let [inner, outer] =
                [inner, outer].map(|bits| call.cast(Opcode::FPExt, as_float(bits), value.ty()));
            (
                call.and(
                    is_inexact,
                    call.fcmp(FloatPredicate::Oeq, call.fsub(value, inner), call.fsub(outer, value)),
                ),
                nearest,
            )
        }
        _ => return Ok(nearest),
    };
    Ok(call.select(goes_outward, as_float(outer), otherwise))
}

pub(super) fn half_bits<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([value], half) = (call.take(), call.context.float(16));
    Ok(match call.ty.is_float() {
        true => call.cast(Opcode::FPExt, call.bitcast(value, half), call.ty),
        false => call.to_bits(call.cast(Opcode::FPTrunc, value, half)),
    })
}

/// The type that OpenCL.std computes `ty` in.
fn computed_as<'c>(call: &Call<'_, 'c>, ty: Type<'c>) -> Type<'c> {
    if ty.scalar().kind() == TypeKind::BFloat { ty.with_scalar(call.context.float(32)) } else { ty }
}

pub(super) fn frexp<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [given] = call.take();
    let value = call.cast(Opcode::FPExt, given, computed_as(call, given.ty()));
    let split = |value: Value<'c>| {
        let ints = value.ty().with_int(32);
        let (exponent, alignment) = call.temporary(ints);
        (
            call.builtin(extended_name(Std::frexp), ints, value.ty(), &[value, exponent]),
            *call.load(ints, exponent, alignment),
        )
    };
    let (fraction, exponent) = if is_standard_length(value.ty().lanes()) {
        split(value)
    } else {
        let (fractions, exponents): (Vec<_>, Vec<_>) = call.lanes(value).into_iter().map(split).unzip();
        (call.join_lanes(value.ty(), &fractions), call.join_lanes(value.ty().with_int(32), &exponents))
    };
    Ok(call.compose(
        call.ty,
        &[call.cast(Opcode::FPTrunc, fraction, given.ty()), call.sext_or_trunc(exponent, call.ty.member(1))],
    ))
}

pub(super) fn modf<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [value] = call.take();
    let whole = call.llvm("trunc", &[value]);
    // Subtracting would turn an infinity into a NaN.
    let rest =
        call.select(call.fcmp(FloatPredicate::Oeq, value, whole), value.ty().zero(), call.fsub(value, whole));
    Ok(call.compose(call.ty, &[call.llvm("copysign", &[rest, value]), whole]))
}

pub(super) fn sine_and_cosine<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [given] = call.take();
    let value = call.cast(Opcode::FPExt, given, computed_as(call, given.ty()));
    let functions = if call.name == "sincos" { [Std::sin, Std::cos] } else { [Std::sinpi, Std::cospi] };
    Ok(call.compose(
        call.ty,
        &functions.map(|function| call.cast(Opcode::FPTrunc, call.extended(function, &[value]), given.ty())),
    ))
}

/// Each class is a range of the magnitude's bits. Integers keep subnormals safe from a device that flushes them.
pub(super) fn class_test<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let (bits, wanted, format) =
        (call.to_bits(call.arguments[0]), call.immediate(1), Format::of(call.arguments[0].ty()));
    let (ty, infinity, least_normal) = (bits.ty(), format.infinity(), 1u64 << format.fraction_bits);
    let (quiet, end) = (infinity + least_normal / 2, 1u64 << (format.bits - 1));
    // The test's bit for a negative and for a positive value, and the range.
    let classes = [
        (0, 0, infinity + 1..quiet),
        (1, 1, quiet..end),
        (2, 9, infinity..infinity + 1),
        (3, 8, least_normal..infinity),
        (4, 7, 1..least_normal),
        (5, 6, 0..1),
    ];
    let magnitude = call.and(bits, ty.uint(end - 1));
    Ok(classes.into_iter().fold(call.ty.zero(), |found, (negative, positive, range)| {
        let (tested, start) = match (wanted >> negative & 1, wanted >> positive & 1) {
            (0, 0) => return found,
            (1, 1) => (magnitude, range.start),
            (1, _) => (bits, range.start + end),
            _ => (bits, range.start),
        };
        call.or(
            found,
            call.icmp(IntPredicate::Ult, call.sub(tested, ty.uint(start)), ty.uint(range.end - range.start)),
        )
    }))
}

/// Quiets a signalling NaN. A driver would fold the usual multiplication by one away.
pub(super) fn canonicalize<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [value] = call.take();
    let quiet =
        call.or(call.to_bits(value), call.ty.as_int().uint(1 << (Format::of(call.ty).fraction_bits - 1)));
    Ok(call.select(call.is_nan(value), call.bitcast(quiet, call.ty), value))
}

pub(super) fn fence<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    Ok(call.hide_origin(call.arguments[0]))
}

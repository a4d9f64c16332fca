//! Conversions that saturate or have a rounding mode. In a shader neither can be asked for.

use builtins::friendly::Conversion;
use ir::{FloatPredicate, IntPredicate, Opcode, Type, Value};
use module::spirv::{FPRoundingMode as Mode, Op, OpenclStd100Op as Std};

use crate::session::Session;
use crate::support::floats::Format;
use crate::values::half_arithmetic::Halves;

pub(super) fn convert<'c>(
    session: &Session<'c>,
    op: Op,
    asked: Conversion,
    value: Value<'c>,
    to: Type<'c>,
) -> Option<Value<'c>> {
    let (from, is_signed) = (value.ty(), matches!(op, Op::ConvertFToS | Op::ConvertSToF | Op::SConvert));
    Some(match (op, from.is_float(), to.is_float()) {
        _ if from.lanes() != to.lanes() => return None,
        (Op::ConvertFToS | Op::ConvertFToU, true, false) => to_integer(session, asked, value, to, is_signed),
        (Op::ConvertSToF | Op::ConvertUToF, false, true) => {
            to_float(session, asked.rounding, value, to, is_signed)
        }
        (Op::FConvert, true, true) if from.bits() <= to.bits() => session.cast(Opcode::FPExt, value, to),
        (Op::FConvert, true, true) => Halves { session, ty: to }.round(value, asked.rounding),
        (Op::SConvert | Op::UConvert, false, false) if asked.saturated => {
            clamped(session, value, to, [is_signed; 2])
        }
        (Op::SConvert | Op::UConvert, false, false) => session.resize(value, to, is_signed),
        (Op::SatConvertSToU, false, false) => clamped(session, value, to, [true, false]),
        (Op::SatConvertUToS, false, false) => clamped(session, value, to, [false, true]),
        _ => return None,
    })
}

/// The integer of type `to` that is nearest to `value`. The flags say which of the two are signed.
pub(super) fn clamped<'c>(
    session: &Session<'c>,
    mut value: Value<'c>,
    to: Type<'c>,
    [is_signed, gets_sign]: [bool; 2],
) -> Value<'c> {
    let (from, digits) = (value.ty(), to.bits() - u32::from(gets_sign));
    let mut bound =
        |is_past, limit| value = session.select(session.icmp(is_past, value, limit), limit, value);
    if is_signed && !gets_sign {
        bound(IntPredicate::Slt, from.zero());
    } else if is_signed && to.bits() < from.bits() {
        bound(IntPredicate::Slt, from.mask(digits..from.bits()));
    }
    if digits < from.bits() - u32::from(is_signed) {
        bound(if is_signed { IntPredicate::Sgt } else { IntPredicate::Ugt }, from.mask(0..digits));
    }
    session.resize(value, to, is_signed)
}

fn to_integer<'c>(
    session: &Session<'c>,
    asked: Conversion,
    value: Value<'c>,
    to: Type<'c>,
    is_signed: bool,
) -> Value<'c> {
    let whole = match asked.rounding {
        Some(Mode::RTE) => session.extended(Std::rint, &[value]),
        Some(Mode::RTP) => session.extended(Std::ceil, &[value]),
        Some(Mode::RTN) => session.extended(Std::floor, &[value]),
        _ => value,
    };
    match (asked.saturated, is_signed) {
        (true, true) => session.intrinsic("fptosi.sat", &[to, value.ty()], &[whole]),
        (true, false) => session.intrinsic("fptoui.sat", &[to, value.ty()], &[whole]),
        (false, true) => session.cast(Opcode::FPToSI, whole, to),
        (false, false) => session.cast(Opcode::FPToUI, whole, to),
    }
}

/// Converts the digits that fit, which is exact, and then steps to the next float if the mode says so.
fn to_float<'c>(
    session: &Session<'c>,
    mode: Option<Mode>,
    value: Value<'c>,
    to: Type<'c>,
    is_signed: bool,
) -> Value<'c> {
    let (from, format, bits) = (value.ty(), Format::of(to), to.as_int());
    if matches!(mode, None | Some(Mode::RTE)) || from.bits() <= format.fraction_bits + 1 {
        return session.cast(if is_signed { Opcode::SIToFP } else { Opcode::UIToFP }, value, to);
    }
    let is_negative = if is_signed { session.is_negative(value) } else { to.with_int(1).zero() };
    let magnitude = session.select(is_negative, session.neg(value), value);
    let spare = from.uint((from.bits() - format.fraction_bits - 1).into());
    let dropped = session.llvm("usub.sat", &[spare, session.leading_zeros(magnitude)]);
    let kept = session.shl(session.lshr(magnitude, dropped), dropped);
    let near = session.cast(Opcode::UIToFP, kept, to);
    let is_too_large = session.fcmp(FloatPredicate::Oeq, near, to.real(f64::INFINITY));
    let inner = session.sub(session.to_bits(near), session.zext_or_trunc(is_too_large, bits));
    let is_inexact = session.or(is_too_large, session.icmp(IntPredicate::Ne, kept, magnitude));
    let goes_outward = match mode {
        Some(Mode::RTP) => session.and(is_inexact, session.not(is_negative)),
        Some(Mode::RTN) => session.and(is_inexact, is_negative),
        _ => is_inexact.ty().zero(),
    };
    let sign = session.shl_by(session.zext_or_trunc(is_negative, bits), format.bits - 1);
    session.bitcast(session.or(session.add(inner, session.zext_or_trunc(goes_outward, bits)), sign), to)
}

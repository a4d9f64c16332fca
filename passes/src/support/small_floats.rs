//! Converts between `float` and the bits of a float of 8 bits or fewer.

use builtins::small_floats::Encoding;
use ir::{FloatPredicate, IntPredicate, Opcode, Type, Value};

use crate::session::Session;

const FLOAT_FRACTION_BITS: u32 = 23;
const FLOAT_BIAS: u32 = 127;

/// The value of the lowest bit of a subnormal number.
fn least(encoding: Encoding) -> f64 {
    0.5_f64.powi((encoding.bias + encoding.fraction_bits - 1) as i32)
}

/// The float that the bits of `value` stand for.
pub(crate) fn decode<'c>(session: &Session<'c>, value: Value<'c>, encoding: Encoding) -> Value<'c> {
    let (sign_bit, word) = (value.ty().bits() - 1, value.ty().with_int(32));
    let (bits, float) = (session.zext_or_trunc(value, word), word.with_scalar(session.context.float(32)));
    let number = |value: u32| word.uint(value.into());
    let magnitude = session.and(bits, word.mask(0..sign_bit));
    let normal = session.add(
        session.shl_by(magnitude, FLOAT_FRACTION_BITS - encoding.fraction_bits),
        number((FLOAT_BIAS - encoding.bias) << FLOAT_FRACTION_BITS),
    );
    let subnormal = session.fmul(session.cast(Opcode::UIToFP, magnitude, float), float.real(least(encoding)));
    let is = |predicate, bound: u32| session.icmp(predicate, magnitude, number(bound));
    let mut result = session.select(
        is(IntPredicate::Ult, 1 << encoding.fraction_bits),
        session.to_bits(subnormal),
        normal,
    );
    if encoding.nan.is_some() {
        result = session.select(is(IntPredicate::Ugt, encoding.largest), number(f32::NAN.to_bits()), result);
    }
    if let Some(infinity) = encoding.infinity {
        result = session.select(is(IntPredicate::Eq, infinity), number(f32::INFINITY.to_bits()), result);
    }
    session.bitcast(session.or(result, session.shl_by(session.lshr_by(bits, sign_bit), 31)), float)
}

/// Rounds to nearest, and ties to even.
pub(crate) fn encode<'c>(
    session: &Session<'c>,
    value: Value<'c>,
    to: Type<'c>,
    encoding: Encoding,
    is_clamped: bool,
) -> Value<'c> {
    let (bits, dropped) = (session.to_bits(value), FLOAT_FRACTION_BITS - encoding.fraction_bits);
    let (word, number) = (bits.ty(), |value: u32| bits.ty().uint(value.into()));
    let magnitude = session.and(bits, word.mask(0..31));
    let least_normal = (FLOAT_BIAS - encoding.bias + 1) << FLOAT_FRACTION_BITS;
    let is_subnormal = session.icmp(IntPredicate::Ult, magnitude, number(least_normal));
    let small = session.bitcast(session.select(is_subnormal, magnitude, number(0)), value.ty());
    let steps = session.llvm("roundeven", &[session.fmul(small, value.ty().real(1.0 / least(encoding)))]);
    let rebased = session.sub(magnitude, number((FLOAT_BIAS - encoding.bias) << FLOAT_FRACTION_BITS));
    let nearly_half =
        session.add(word.mask(0..dropped - 1), session.and(session.lshr_by(rebased, dropped), number(1)));
    let normal = session.lshr_by(session.add(rebased, nearly_half), dropped);
    let rounded = session.select(is_subnormal, session.cast(Opcode::FPToUI, steps, word), normal);
    let overflow = encoding.infinity.or(encoding.nan).filter(|_| !is_clamped).unwrap_or(encoding.largest);
    let mut result = session.select(
        session.icmp(IntPredicate::Ugt, rounded, number(encoding.largest)),
        number(overflow),
        rounded,
    );
    if let Some(nan) = encoding.nan {
        result = session.select(session.fcmp(FloatPredicate::Uno, value, value), number(nan), result);
    }
    session.zext_or_trunc(session.or(result, session.shl_by(session.lshr_by(bits, 31), to.bits() - 1)), to)
}

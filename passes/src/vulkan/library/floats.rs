//! The functions on floats that need no table.

use std::f64::consts::{LOG2_10, LOG10_2, PI};

use builtins::friendly::extended_named;
use ir::FloatPredicate::{Oeq, Oge, Ogt, Olt, One, Ord, Uno};
use ir::{FastMath, Instruction, IntPredicate, Opcode, Type, Value};
use module::spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as Std};
use module::{Quirk, extension};

use crate::session::Session;
use crate::support::floats::Format;
use crate::values::half_arithmetic::Halves;
use crate::values::signed_zeros::round;

/// Exact in GLSL.std.450, or as loose in OpenCL.
const EQUIVALENTS: [(Std, Glsl); 11] = [
    (Std::fabs, Glsl::FAbs),
    (Std::floor, Glsl::Floor),
    (Std::ceil, Glsl::Ceil),
    (Std::trunc, Glsl::Trunc),
    (Std::rint, Glsl::RoundEven),
    (Std::fmin, Glsl::NMin),
    (Std::fmax, Glsl::NMax),
    (Std::fmin_common, Glsl::FMin),
    (Std::fmax_common, Glsl::FMax),
    (Std::mad, Glsl::Fma),
    (Std::fclamp, Glsl::NClamp),
];

/// For `native_` and `afn`, on 16 and 32 bits.
const APPROXIMATIONS: [(Std, Glsl); 10] = [
    (Std::sin, Glsl::Sin),
    (Std::cos, Glsl::Cos),
    (Std::tan, Glsl::Tan),
    (Std::exp, Glsl::Exp),
    (Std::exp2, Glsl::Exp2),
    (Std::exp10, Glsl::Exp2),
    (Std::log, Glsl::Log),
    (Std::log2, Glsl::Log2),
    (Std::log10, Glsl::Log2),
    (Std::powr, Glsl::Pow),
];

pub(in crate::vulkan) fn is_approximated(function: Std, call: Instruction<'_>) -> bool {
    call.fast_math().contains(FastMath::APPROXIMATE)
        && call.ty().bits() <= 32
        && APPROXIMATIONS.iter().any(|row| row.0 == function)
}

pub(super) fn core<'c>(session: &Session<'c>, op: Op, given: &[Value<'c>]) -> Option<Value<'c>> {
    let value = *given.first().filter(|first| first.ty().is_float())?;
    let (floats, format) = (Floats { session, ty: value.ty() }, Format::of(value.ty()));
    let number = |bits| value.ty().as_int().uint(bits);
    let compared = |predicate| session.try_fcmp(predicate, value, *given.get(1)?);
    Some(match op {
        Op::IsNan => session.is_nan(value),
        Op::IsInf => session.icmp(IntPredicate::Eq, floats.magnitude(value), number(format.infinity())),
        Op::IsFinite => session.icmp(IntPredicate::Ult, floats.magnitude(value), number(format.infinity())),
        Op::IsNormal => {
            let least = 1 << format.fraction_bits;
            session.icmp(
                IntPredicate::Ult,
                session.sub(floats.magnitude(value), number(least)),
                number(format.infinity() - least),
            )
        }
        Op::SignBitSet => session.is_negative(session.to_bits(value)),
        Op::LessOrGreater => compared(One)?,
        Op::Ordered => compared(Ord)?,
        Op::Unordered => compared(Uno)?,
        Op::FRem => session.try_binary(Opcode::FRem, value, *given.get(1)?)?,
        _ => return None,
    })
}

/// In Mesa, GLSL's minimum and maximum make 0.0 of an operand that turns out to be a constant -0.0.
fn extremum<'c>(session: &Session<'c>, function: Std, given: &[Value<'c>]) -> Option<Value<'c>> {
    use ir::FloatPredicate::{Ogt, Olt};
    let of_numbers = |better, x, y| session.select(session.fcmp(better, y, x), y, x);
    let of_any =
        |better, x, y| session.select(session.or(session.fcmp(better, y, x), session.is_nan(x)), y, x);
    Some(match (function, given) {
        (Std::fmin, &[x, y]) => of_any(Olt, x, y),
        (Std::fmax, &[x, y]) => of_any(Ogt, x, y),
        (Std::fmin_common, &[x, y]) => of_numbers(Olt, x, y),
        (Std::fmax_common, &[x, y]) => of_numbers(Ogt, x, y),
        (Std::fclamp, &[x, least, most]) => of_any(Olt, of_any(Ogt, x, least), most),
        _ => return None,
    })
}

pub(super) fn extended<'c>(session: &Session<'c>, function: Std, call: Instruction<'c>) -> Option<Value<'c>> {
    let (ty, given) = (Some(call.ty()).filter(|ty| ty.is_float())?, call.arguments());
    let (floats, name) = (Floats { session, ty }, format!("{function:?}"));
    if matches!(function, Std::trunc | Std::rint | Std::round) && ty.bits() == 64 {
        // Those of lavapipe take every number from 2^24 on for whole.
        return Some(round(session, function, given[0]));
    }
    // With `nsz` alone, the call may be part of a `minimum`, which looks after only the zeros that are equal.
    if ![FastMath::NO_SIGNED_ZEROS, FastMath::NO_NANS].iter().all(|&flag| call.fast_math().contains(flag))
        && let Some(chosen) = extremum(session, function, &given)
    {
        return Some(chosen);
    }
    if let Some(row) = EQUIVALENTS.iter().find(|row| row.0 == function) {
        return Some(session.glsl(row.1, &given));
    }
    if let Some((prefix @ ("native" | "half"), rest)) = name.split_once('_') {
        return floats.loose(rest, prefix == "native", &given);
    }
    let is_loose = ty.bits() <= 32 || call.fast_math().contains(FastMath::APPROXIMATE);
    let choose =
        |predicate, left, right, yes, no| session.select(session.fcmp(predicate, left, right), yes, no);
    let (zero, one, abs) = (ty.zero(), ty.real(1.0), |value| session.glsl(Glsl::FAbs, &[value]));
    Some(match (function, &given[..]) {
        (Std::sqrt | Std::rsqrt, _) if is_loose => floats.loose(&name, true, &given)?,
        (Std::sqrt, _) if !session.config.target.has_quirk(Quirk::InexactDoubleDivision) => {
            session.glsl(Glsl::Sqrt, &given)
        }
        (Std::sqrt, _) => session.llvm("sqrt", &given),
        (Std::rsqrt, _) => session.fdiv(one, session.llvm("sqrt", &given)),
        (Std::fma, &[_, _, _]) => floats.fused(call, &given),
        (Std::fmod | Std::remainder, &[_, _]) | (Std::remquo, &[_, _, _]) => {
            super::remainders::of(session, function, call)
        }
        (Std::tgamma, &[value]) => super::gamma::of(session, value),
        (Std::copysign, &[value, sign]) => floats.with_sign(value, sign),
        (Std::nan, _) => ty.real(f64::NAN),
        (Std::round, &[value]) => {
            let whole = session.glsl(Glsl::Trunc, &[value]);
            let step = choose(Oge, abs(session.fsub(value, whole)), ty.real(0.5), one, zero);
            floats.with_sign(session.fadd(abs(whole), step), value)
        }
        (Std::fdim, &[left, right]) => {
            choose(ir::FloatPredicate::Ole, left, right, zero, session.fsub(left, right))
        }
        (Std::maxmag | Std::minmag, &[left, right]) => {
            let (wins, tie) = if function == Std::maxmag { (Ogt, Glsl::NMax) } else { (Olt, Glsl::NMin) };
            let otherwise = choose(wins, abs(right), abs(left), right, session.glsl(tie, &given));
            choose(wins, abs(left), abs(right), left, otherwise)
        }
        (Std::nextafter, &[from, to]) => floats.next_after(from, to),
        (Std::sign, &[value]) => {
            choose(One, value, zero, floats.with_sign(one, value), choose(Uno, value, value, zero, value))
        }
        (Std::step, &[edge, value]) => choose(Olt, value, edge, zero, one),
        (Std::degrees, &[angle]) => session.fmul(angle, ty.real(180.0 / PI)),
        (Std::radians, &[angle]) => session.fmul(angle, ty.real(PI / 180.0)),
        (Std::mix, &[from, to, weight]) => session.glsl(Glsl::Fma, &[session.fsub(to, from), weight, from]),
        (Std::smoothstep, &[from, to, value]) => {
            let ratio = floats.quotient(session.fsub(value, from), session.fsub(to, from));
            let part = session.glsl(Glsl::NClamp, &[ratio, zero, one]);
            session
                .fmul(session.fmul(part, part), session.glsl(Glsl::Fma, &[part, ty.real(-2.0), ty.real(3.0)]))
        }
        (Std::fract | Std::modf, &[value, pointer]) => {
            let whole =
                session.extended(if function == Std::fract { Std::floor } else { Std::trunc }, &[value]);
            session.store(whole, pointer, session.layout.alignment(ty));
            // Subtracting would turn an infinity into a NaN.
            let rest = choose(Oeq, value, whole, zero, session.fsub(value, whole));
            let below_one = ty.real(1.0 - 0.5f64.powi(Format::of(ty).fraction_bits as i32 + 1));
            let rest = choose(Ogt, rest, below_one, below_one, rest);
            match function {
                Std::modf => floats.with_sign(rest, value),
                _ => choose(One, session.fadd(value, value), value, rest, floats.with_sign(rest, value)),
            }
        }
        _ if is_approximated(function, call) => floats.loose(&name, true, &given)?,
        _ => return None,
    })
}

struct Floats<'a, 'c> {
    session: &'a Session<'c>,
    ty: Type<'c>,
}

impl<'c> Floats<'_, 'c> {
    fn magnitude(&self, value: Value<'c>) -> Value<'c> {
        self.session.and(self.session.to_bits(value), self.ty.as_int().mask(0..self.ty.bits() - 1))
    }

    fn with_sign(&self, value: Value<'c>, sign: Value<'c>) -> Value<'c> {
        let (session, bits) = (self.session, self.ty.bits());
        let sign = session.and(session.to_bits(sign), self.ty.as_int().mask(bits - 1..bits));
        session.bitcast(session.or(self.magnitude(value), sign), self.ty)
    }

    fn quotient(&self, dividend: Value<'c>, divisor: Value<'c>) -> Value<'c> {
        let quotient = self.session.fdiv(dividend, divisor);
        quotient.as_instruction().inspect(|division| division.add_fast_math(FastMath::RECIPROCAL));
        quotient
    }

    /// A `half_` function must still have 10 bits right, which GLSL does not promise near the zeros of a function.
    fn loose(&self, name: &str, is_native: bool, given: &[Value<'c>]) -> Option<Value<'c>> {
        let (session, ty) = (self.session, self.ty);
        Some(match (name, given) {
            ("divide", &[dividend, divisor]) => self.quotient(dividend, divisor),
            ("recip", &[divisor]) => self.quotient(ty.real(1.0), divisor),
            ("sqrt", _) => session.glsl(Glsl::Sqrt, given),
            ("rsqrt", _) => session.glsl(Glsl::InverseSqrt, given),
            _ if !is_native || ty.bits() == 64 => session.extended(extended_named(name)?, given),
            ("exp10", &[power]) => session.glsl(Glsl::Exp2, &[session.fmul(power, ty.real(LOG2_10))]),
            ("log10", _) => session.fmul(session.glsl(Glsl::Log2, given), ty.real(LOG10_2)),
            _ => {
                session.glsl(APPROXIMATIONS.iter().find(|row| Some(row.0) == extended_named(name))?.1, given)
            }
        })
    }

    fn fused(&self, call: Instruction<'c>, given: &[Value<'c>]) -> Value<'c> {
        let (session, ty, target) = (self.session, self.ty, &self.session.config.target);
        match ty.bits() {
            16 if target.has_quirk(Quirk::UnfusedFma) => Halves { session, ty }.fused(given),
            32 if target.has(extension::FMA) => session.spirv(Op::FmaKHR, ty, given),
            bits if bits == 32
                && target.has_quirk(Quirk::UnfusedFloatFma)
                && !call.fast_math().contains(FastMath::APPROXIMATE)
                || bits == 64 && target.has_quirk(Quirk::UnfusedDoubleFma) =>
            {
                let helper = super::fused::helper(session, ty.scalar());
                session.position_before(call);
                session.by_lanes(ty, given, |lanes| *session.call(helper, lanes))
            }
            _ => session.glsl(Glsl::Fma, given),
        }
    }

    /// By integers, since a device that flushes subnormals takes them all for equal.
    fn next_after(&self, from: Value<'c>, to: Value<'c>) -> Value<'c> {
        let (session, int) = (self.session, self.ty.as_int());
        let rank = |value| {
            let magnitude = self.magnitude(value);
            session.select(session.is_negative(session.to_bits(value)), session.neg(magnitude), magnitude)
        };
        let (bits, is_rising) =
            (session.to_bits(from), session.icmp(IntPredicate::Slt, rank(from), rank(to)));
        let step =
            session.select(session.xor(is_rising, session.is_negative(bits)), int.uint(1), int.int(-1));
        let least = session.or(session.xor(session.to_bits(to), self.magnitude(to)), int.uint(1));
        let moved = session.select(session.is_zero(self.magnitude(from)), least, session.add(bits, step));
        let ordered =
            session.select(session.icmp(IntPredicate::Eq, rank(from), rank(to)), session.to_bits(to), moved);
        let nan = session.to_bits(self.ty.real(f64::NAN));
        session.bitcast(session.select(session.fcmp(Uno, from, to), nan, ordered), self.ty)
    }
}

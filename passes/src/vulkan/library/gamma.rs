//! `tgamma`. That of libclc 22 is `exp(lgamma(x))`, which is off by hundreds of ulp for large operands.

use std::f64::consts::PI;

use ir::FloatPredicate::{Oeq, Ogt, Olt};
use ir::{Opcode, Value};
use module::spirv::OpenclStd100Op as Std;

use crate::session::Session;

/// Stirling's series for the logarithm: the factors of 1/y, 1/y^3 and so on. They are B(2k) / (2k (2k - 1)).
const SERIES: [f64; 8] = [
    1.0 / 12.0,
    -1.0 / 360.0,
    1.0 / 1260.0,
    -1.0 / 1680.0,
    1.0 / 1188.0,
    -691.0 / 360_360.0,
    1.0 / 156.0,
    -3617.0 / 122_400.0,
];

/// From here on the series is as exact as a double. A smaller operand is raised by this much.
const LEAST: u8 = 10;

pub(super) fn of<'c>(session: &Session<'c>, value: Value<'c>) -> Value<'c> {
    let ty = value.ty();
    if ty.bits() == 16 {
        let wide = session.cast(Opcode::FPExt, value, ty.with_scalar(session.context.float(32)));
        return session.cast(Opcode::FPTrunc, of(session, wide), ty);
    }
    let choose =
        |predicate, left, right, yes, no| session.select(session.fcmp(predicate, left, right), yes, no);
    let (zero, one, least) = (ty.zero(), ty.real(1.0), ty.real(LEAST.into()));
    // Past this the result overflows, or underflows for a negative operand, but `power` does not yet.
    let (size, most) =
        (session.extended(Std::fabs, &[value]), ty.real(if ty.bits() == 32 { 45.0 } else { 200.0 }));
    let size = choose(Ogt, size, most, most, size);
    let shift = choose(Olt, size, least, least, zero);
    let raised = session.fadd(size, shift);
    let rising = (1..LEAST)
        .fold(size, |product, step| session.fmul(product, session.fadd(size, ty.real(step.into()))));

    let inverse = session.fdiv(one, raised);
    let square = session.fmul(inverse, inverse);
    let series = SERIES
        .iter()
        .rev()
        .fold(zero, |sum, &factor| session.fadd(session.fmul(sum, square), ty.real(factor)));
    // The logarithm grows by about log(y) for what rounding took from `raised`.
    let lost = session.fmul(session.fsub(size, session.fsub(raised, shift)), ty.real(2.6));
    let correction = session.extended(Std::exp, &[session.fadd(session.fmul(series, inverse), lost)]);
    // The result has this factor twice. Their product alone would overflow too early.
    let exponent = session.fsub(session.fmul(raised, ty.real(0.5)), ty.real(0.25));
    let power = session.extended(Std::powr, &[raised, exponent]);
    let rest = [session.extended(Std::exp, &[session.fneg(raised)]), correction, ty.real((2.0 * PI).sqrt())];
    let rest = rest.into_iter().fold(power, |product, factor| session.fmul(product, factor));
    let rest = session.fdiv(rest, choose(Olt, size, least, rising, one));

    // Euler's reflection formula.
    let sine = session.extended(Std::sinpi, &[value]);
    let reflected =
        session.fdiv(session.fdiv(session.fdiv(ty.real(PI), sine), power), session.fmul(size, rest));
    let reflected = choose(Oeq, sine, zero, ty.real(f64::NAN), reflected);
    let result = choose(Olt, value, zero, reflected, session.fmul(rest, power));
    choose(Oeq, value, zero, session.extended(Std::copysign, &[ty.real(f64::INFINITY), value]), result)
}

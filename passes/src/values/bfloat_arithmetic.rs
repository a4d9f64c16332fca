//! Computes on bfloat through float. Afterwards bfloat is only moved, and converted to and from float.
//!
//! ```text
//! fmul bfloat %a, %b   →  fptrunc (fmul float (fpext %a), (fpext %b))
//! ```
//!
//! Float has more than twice the digits, so the second rounding changes no result of `+`, `-`, `*`, `/` or
//! `sqrt`. Where it could, in `fma` and in conversions, the float is rounded to odd, which keeps the side of
//! a tie that the exact value was on. `bfloat_library` does the built-ins. With SPV_INTEL_bfloat16_arithmetic, only
//! conversions are rewritten.

use ir::{Instruction, Opcode, Type, TypeKind, Value};
use module::extension;

use crate::analysis::Facts;
use crate::analysis::Lowering;
use crate::analysis::{Analyses, Callee};
use crate::config::Config;
use crate::intrinsics::native;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Operations on bfloat, through float",
    triggers: &[Trigger::Typed(&[], Facts::BFLOAT, |site| {
        applies(site.analyses, site.config, site.instruction)
    })],
    emulates: Emulates::All("arithmetic on bfloat, through float"),
    ..Pass::new("spirv-bfloat-arithmetic", Phase::Values, Body::Each(rewrite))
};

pub(super) fn is_bfloat(ty: Type<'_>) -> bool {
    ty.scalar().kind() == TypeKind::BFloat
}

fn applies<'c>(analyses: &Analyses<'c>, config: &Config, instruction: Instruction<'c>) -> bool {
    use Opcode::*;
    let is_native =
        config.target.prefers(extension::BFLOAT16_ARITHMETIC) && config.target.has(extension::BFLOAT16);
    let callee = analyses.callees.called_by(instruction);
    if let Some(Callee::Friendly(meaning, _)) = callee {
        return super::bfloat_library::applies(meaning, is_native);
    }
    match instruction.opcode() {
        opcode if is_native && !opcode.is_cast() => false,
        FPExt => instruction.ty().bits() != 32,
        FPTrunc => instruction.operand(0).ty().bits() != 32,
        FNeg | FCmp | FPToUI | FPToSI | UIToFP | SIToFP => true,
        Call => match callee {
            Some(Callee::Intrinsic(_, Lowering::Native(function))) => native::is_ready(function, instruction),
            _ => false,
        },
        opcode => opcode.is_float_binary(),
    }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    if let Some(Callee::Friendly(meaning, signature)) = session.analyses.callees.called_by(old) {
        return super::bfloat_library::rewrite(session, old, meaning, &signature.name);
    }
    let (ty, float) = (old.ty(), old.ty().with_scalar(session.context.float(32)));
    let given = if old.opcode() == Opcode::Call { old.arguments() } else { old.operands().collect() };
    let widen = |&value: &Value<'c>| {
        if is_bfloat(value.ty()) { session.cast(Opcode::FPExt, value, float) } else { value }
    };
    let name = old.callee().and_then(ir::Function::intrinsic_name);
    // Sign operations keep every other bit, even of a NaN.
    let sign_from = |source: Value<'c>| {
        let (sign, rest) = (ty.as_int().mask(15..16), ty.as_int().mask(0..15));
        session
            .bitcast(session.or(session.and(session.to_bits(given[0]), rest), session.and(source, sign)), ty)
    };
    let operands: Vec<_> = given.iter().map(widen).collect();
    let wide = match (old.opcode(), name) {
        (Opcode::FNeg, _) => return Ok(sign_from(session.not(session.to_bits(given[0]))).into()),
        (_, Some("fabs")) => return Ok(sign_from(ty.as_int().zero()).into()),
        (_, Some("copysign")) => return Ok(sign_from(session.to_bits(given[1])).into()),
        (_, Some("fma" | "fmuladd")) => session.fused_to_odd(operands[0], operands[1], operands[2]),
        (_, Some(name)) => session.intrinsic_with_flags(name, float, &operands, old.fast_math()),
        (Opcode::FPTrunc, _) => session.truncate_to_odd(operands[0], float),
        (Opcode::UIToFP | Opcode::SIToFP, _) => integer_to_odd(session, old.opcode(), operands[0], float),
        _ => session.repeat(old, &operands, ty).unwrap_or(*old),
    };
    Ok(if is_bfloat(ty) { session.cast(Opcode::FPTrunc, wide, ty) } else { wide }.into())
}

fn integer_to_odd<'c>(session: &Session<'c>, opcode: Opcode, value: Value<'c>, float: Type<'c>) -> Value<'c> {
    const FLOAT_DIGITS: u32 = 24;
    if value.ty().bits() <= FLOAT_DIGITS {
        return session.cast(opcode, value, float);
    }
    let is_negative =
        if opcode == Opcode::SIToFP { session.is_negative(value) } else { session.int(1).zero() };
    let (top, shift) =
        session.shorten_with_sticky_bit(session.select(is_negative, session.neg(value), value), FLOAT_DIGITS);
    let exact = session.cast(Opcode::UIToFP, session.shl(top, shift), float);
    session.select(is_negative, session.fneg(exact), exact)
}

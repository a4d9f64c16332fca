//! Keeps divisions within the operands for which Vulkan defines them.
//!
//! ```text
//! srem %a, %b                      →   %a - sdiv(%a, %b) * %b
//! fdiv float %a, %b, !fpmath 2.5   →   %s = |%b| > 2^96 ? 2^-32 : 1;   %a / (%b * %s) * %s
//! ```
//!
//! "Precision and Operation of SPIR-V Instructions" leaves OpSRem undefined for negative operands, and bounds the
//! error of OpFDiv only for divisors up to 2^126.

use ir::{FastMath, FloatPredicate, Instruction, Opcode, TypeKind};
use module::Quirk;

use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::{Outcome, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: `srem`, to a division; divisions of float, to ones whose divisor is in range",
    triggers: &[
        Trigger::Opcode(&[Opcode::SRem], |_| true),
        Trigger::Opcode(&[Opcode::FDiv], may_be_out_of_range),
    ],
    ..super::pass("spirv-vulkan-division", Phase::Vulkan, Body::Each(rewrite))
};

const LARGE: f32 = (1u128 << 96) as f32;
const SCALE: f64 = 1.0 / (1u64 << 32) as f64;

fn may_be_out_of_range(site: &Site<'_, '_>) -> bool {
    let (division, flags) = (site.instruction, site.instruction.fast_math());
    let is_small = |bits: ir::List<u64>| f32::from_bits(bits[0] as u32).abs() <= LARGE;
    division.ty().scalar().kind() == TypeKind::Float
        && site.config.target.has_quirk(Quirk::InexactDivision)
        && !flags.contains(FastMath::RECIPROCAL)
        && !flags.contains(FastMath::APPROXIMATE)
        && !division.operand(1).words().is_some_and(is_small)
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let (ty, dividend, divisor) = (old.ty(), old.operand(0), old.operand(1));
    if old.opcode() == Opcode::SRem {
        return Ok(session
            .sub(dividend, session.mul(session.binary(Opcode::SDiv, dividend, divisor), divisor))
            .into());
    }
    let magnitude = session.glsl(module::spirv::GlslStd450Op::FAbs, &[divisor]);
    let is_large = session.fcmp(FloatPredicate::Ogt, magnitude, ty.real(LARGE.into()));
    let scale = session.select(is_large, ty.real(SCALE), ty.real(1.0));
    let quotient = session.fdiv(dividend, session.fmul(divisor, scale));
    quotient.as_instruction().inspect(|division| division.add_fast_math(FastMath::RECIPROCAL));
    Ok(session.fmul(quotient, scale).into())
}

//! Rounds once, and in the mode that is asked for, where a driver does not.
//!
//! Under [`Quirk::InexactNarrowing`] only the plain conversion from double to float is trusted: Mesa makes a NaN of a
//! double that is too large for half, and ignores a rounding mode. Under [`Quirk::UnfusedFma`] half goes through float.
//!
//! ```text
//! fptrunc double %x to half            →  fptrunc (%x as a float that is rounded to odd)
//! __spirv_FConvert_Rfloat_rtp(double)  →  the nearest float, moved by one step if it is on the wrong side
//! __spirv_ocl_fma(half %a, %b, %c)     →  fptrunc (their fma as a float that is rounded to odd)
//! ```

use builtins::friendly::Friendly;
use ir::Instruction;
use module::Quirk;
use module::spirv::{Op, OpenclStd100Op as Std};

use super::half_arithmetic::{Halves, is_half};
use crate::analysis::Callee;
use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};
use ir::Opcode;

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `inexact-narrowing` or `unfused-fma`: conversions from double and `fma` on half, \
        through a float that is rounded to odd",
    triggers: &[
        Trigger::Opcode(&[Opcode::FPTrunc], |site| applies_to_truncation(site.config, site.instruction)),
        Trigger::Friendly(|site, meaning| applies_to_call(site.config, meaning, site.instruction)),
    ],
    ..Pass::new("spirv-single-rounding", Phase::Values, Body::Each(rewrite))
};

fn applies_to_truncation(config: &Config, cast: Instruction<'_>) -> bool {
    is_inexact(config, cast) && is_half(cast.ty())
}

fn applies_to_call(config: &Config, meaning: Friendly, call: Instruction<'_>) -> bool {
    match meaning {
        Friendly::Extended(Std::fma) => config.target.has_quirk(Quirk::UnfusedFma) && is_half(call.ty()),
        Friendly::Core { form, .. } => form.opcode == Op::FConvert && is_inexact(config, call),
        _ => false,
    }
}

fn is_inexact(config: &Config, conversion: Instruction<'_>) -> bool {
    config.target.has_quirk(Quirk::InexactNarrowing) && conversion.operand(0).ty().bits() == 64
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let halves = Halves { session, ty: old.ty() };
    Ok(match session.analyses.callees.called_by(old) {
        Some(Callee::Friendly(Friendly::Core { conversion, .. }, _)) => {
            halves.round(old.operand(0), conversion.rounding)
        }
        Some(_) => halves.fused(&old.arguments()),
        None => halves.narrow(old.operand(0)),
    }
    .into())
}

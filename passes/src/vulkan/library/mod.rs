//! Rewrites OpenCL.std, and the core instructions that only kernels have, as GLSL.std.450 or plain arithmetic.
//!
//! ```text
//! __spirv_ocl_floor(%x)             →   GLSL's Floor
//! __spirv_ocl_u_hadd(%a, %b)        →   (%a & %b) + ((%a ^ %b) >> 1)
//! __spirv_ConvertFToS_Rint_rtp(%x)  →   fptosi (ceil %x)
//! ```
//!
//! GLSL.std.450 serves where it is exact, and for `native_` and `afn`. What needs tables or long polynomials is left
//! to `math`. Each file has one family.

mod conversions;
mod floats;
mod fused;
mod gamma;
mod integers;
mod memory;
mod remainders;
mod vectors;

use builtins::friendly::Friendly;
use builtins::opencl::math::{Pointee, pointer_operand};
use ir::Instruction;
use module::Diagnostic;
use module::spirv::Op;
use module::table::{self, Class};

pub(super) use self::floats::is_approximated;
use crate::analysis::{Callee, Facts};
use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: the other functions of OpenCL.std, and instructions that only kernels have, to GLSL.std.450 or arithmetic",
    triggers: &[Trigger::Friendly(applies)],
    ..super::pass("spirv-vulkan-library", Phase::Values, Body::Each(rewrite))
};

fn applies(site: &Site<'_, '_>, meaning: Friendly) -> bool {
    let call = site.instruction;
    match meaning {
        // Long vectors are split first, since that pass knows no GLSL.
        Friendly::Extended(function)
            if table::is_lanewise(function) && site.held.contains(Facts::ODD_VECTOR) =>
        {
            false
        }
        Friendly::Extended(function) => {
            !super::math::applies(function, call)
                && !matches!(pointer_operand(function), Some((_, Pointee::Half | Pointee::Char)))
        }
        Friendly::Core { form, conversion, .. } => form.op.is_some_and(|op| match op {
            Op::SatConvertSToU | Op::SatConvertUToS | Op::Dot | Op::SRem | Op::FRem => true,
            Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal | Op::SignBitSet => true,
            Op::LessOrGreater | Op::Ordered | Op::Unordered => true,
            Op::Any | Op::All => site.held.contains(Facts::ODD_VECTOR),
            // VUID-StandaloneSpirv-Base-04781.
            Op::BitCount => call.ty().bits() != 32 || call.operand(0).ty() != call.ty(),
            _ if form.row.class == Class::Conversion => conversion != Default::default(),
            _ => memory::applies(op, call),
        }),
        Friendly::Variable(_) => false,
    }
}

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Friendly(meaning, signature)) = session.analyses.callees.called_by(call) else {
        return Ok(Rewrite::Keep);
    };
    let given = call.arguments();
    let result = match meaning {
        Friendly::Extended(function) => memory::extended(session, function, call)
            .or_else(|| vectors::extended(session, function, call.ty(), &given).map(Rewrite::from))
            .or_else(|| integers::extended(session, function, call.ty(), &given).map(Rewrite::from))
            .or_else(|| floats::extended(session, function, call).map(Rewrite::from)),
        Friendly::Core { form, conversion, .. } => form.op.and_then(|op| match form.row.class {
            Class::Conversion => {
                conversions::convert(session, op, conversion, *given.first()?, call.ty()).map(Rewrite::from)
            }
            Class::Atomic | Class::Hint | Class::Memory => memory::core(session, op, call),
            _ => (vectors::core(session, op, &given))
                .or_else(|| integers::core(session, op, call.ty(), &given))
                .or_else(|| floats::core(session, op, &given))
                .map(Rewrite::from),
        }),
        Friendly::Variable(_) => None,
    };
    result.filter(|new| !matches!(new, Rewrite::Replace(value) if value.ty() != call.ty())).ok_or_else(|| {
        Diagnostic::invalid(format!("{} is not defined for these types", signature.name))
            .with_help("make the declaration match the instruction")
    })
}

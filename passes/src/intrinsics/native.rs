//! Maps float intrinsics to the OpenCL.std instructions that compute them.
//!
//! ```text
//! llvm.sqrt.f32(%x)          →  __spirv_ocl_sqrt(%x)
//! llvm.powi.v2f32(%x, %n)    →  __spirv_ocl_pown(%x, splat(%n))
//! ```

use ir::{FastMath, Instruction, Value};
use module::spirv::OpenclStd100Op as Std;

use crate::analysis::Callee;
use crate::analysis::Lowering;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Float intrinsics, to OpenCL.std",
    triggers: &[Trigger::Intrinsic(|_, _, lowering| matches!(lowering, Lowering::Native(_)))],
    ..Pass::new("spirv-native-intrinsics", Phase::Values, Body::Each(rewrite))
};

/// OpenCL's `fmin` and `fmax` may give either of two zeros, whereas LLVM's order them unless `nsz` is set.
pub(crate) fn is_ready(function: Std, call: Instruction<'_>) -> bool {
    let is_never_zero = |value: Value<'_>| {
        (0..value.ty().lanes()).all(|lane| {
            let bits = value.member(lane.into()).unwrap_or(value).words();
            // The shift drops the sign.
            bits.is_some_and(|bits| bits[0] << (65 - value.ty().bits()) != 0)
        })
    };
    !matches!(function, Std::fmin | Std::fmax)
        || call.fast_math().contains(FastMath::NO_SIGNED_ZEROS)
        || call.arguments().into_iter().any(is_never_zero)
}

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Intrinsic(_, Lowering::Native(function))) = session.analyses.callees.called_by(call)
    else {
        return Ok(Rewrite::Keep);
    };
    let mut operands = call.arguments();
    if matches!(function, Std::ldexp | Std::pown) {
        operands[1] = session.splat(exponent_as_int(session, operands[1]), call.ty());
    }
    Ok(session.extended(function, &operands).into())
}

/// An exponent that is out of range is as good as any other that far out with the same parity.
fn exponent_as_int<'c>(session: &Session<'c>, mut exponent: Value<'c>) -> Value<'c> {
    let ty = exponent.ty();
    if ty.bits() > 32 {
        let bounded = session.llvm(
            "smax",
            &[session.llvm("smin", &[exponent, ty.int(i32::MAX.into())]), ty.int(i32::MIN.into())],
        );
        exponent = session.or(session.and(bounded, ty.int(-2)), session.and(exponent, ty.int(1)));
    }
    session.sext_or_trunc(exponent, ty.with_int(32))
}

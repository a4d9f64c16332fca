//! Splits OpenCL.std instructions on the vectors that only an extension has, since that set knows none of them.
//!
//! ```text
//! __spirv_ocl_sqrt(<5 x float> %v)   →   __spirv_ocl_sqrt on lanes 0 to 3, and on lane 4
//! ```

use builtins::friendly::Friendly;
use builtins::opencl::math;
use ir::{Instruction, Value};

use super::vectors::cut;
use crate::analysis::types::is_standard_length;
use crate::analysis::{Callee, Facts, TypeFacts};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "OpenCL.std instructions on the vectors of an extension, to pieces",
    triggers: &[Trigger::Friendly(|site, meaning| applies(&site.analyses.types, meaning, site.instruction))],
    ..Pass::new("spirv-long-vectors", Phase::Values, Body::Each(rewrite))
};

fn applies<'c>(types: &TypeFacts<'c>, meaning: Friendly, call: Instruction<'c>) -> bool {
    let ty = call.ty();
    ty.is_vector()
        && !is_standard_length(ty.lanes())
        && !types.of(ty).contains(Facts::ODD_VECTOR)
        && matches!(meaning, Friendly::Extended(instruction) if math::is_lanewise(instruction))
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Friendly(_, signature)) = session.analyses.callees.called_by(old) else {
        return Ok(Rewrite::Keep);
    };
    let (ty, mut result) = (old.ty(), old.ty().poison());
    for (start, length) in cut(ty.lanes(), session.analyses.types.most_lanes) {
        let slice = |whole: Value<'c>| match length {
            _ if !whole.ty().is_vector() => whole,
            1 => session.member(whole, start),
            _ => session.swizzle(whole, start..start + length),
        };
        let (operands, to): (Vec<_>, _) =
            (old.arguments().into_iter().map(slice).collect(), ty.scalar().vector_or_scalar(length));
        result =
            session.with_lanes(result, start, session.builtin(signature.name.clone(), to, to, &operands));
    }
    Ok(result.into())
}

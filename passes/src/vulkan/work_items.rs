//! Computes OpenCL's built-in variables from Vulkan's, which have 32 bits, no offset and no global size.
//!
//! ```text
//! __spirv_BuiltInGlobalInvocationId(0)   →   zext (GlobalInvocationId.x) + zext (the offset that the host pushed)
//! __spirv_BuiltInGlobalSize(1)           →   zext (NumWorkgroups.y) * zext (WorkgroupSize.y)
//! ```

use builtins::friendly::Friendly;
use builtins::variables::{Shape, Variable};
use ir::{Instruction, IntPredicate, Value};
use module::Diagnostic;
use module::spirv::BuiltIn::{self, *};

use crate::analysis::Callee;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: OpenCL's built-in variables, to Vulkan's and to what the host passes",
    triggers: &[Trigger::Friendly(|_, meaning| matches!(meaning, Friendly::Variable(_)))],
    ..super::pass("spirv-vulkan-work-items", Phase::Vulkan, Body::Each(rewrite))
};

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Friendly(Friendly::Variable(variable), _)) = session.analyses.callees.called_by(call)
    else {
        return Ok(Rewrite::Keep);
    };
    let lane = |lane| Ok(session.zext_or_trunc(read(session, variable, lane)?, call.ty().scalar()));
    let all = || (0..variable.shape.lanes()).map(lane).collect::<Result<Vec<_>, Diagnostic>>();
    Ok(match call.arguments().first().map(|&index| (index, index.as_uint())) {
        None => session.join_lanes(call.ty(), &all()?),
        Some((_, Some(fixed))) => lane(fixed.min(u64::from(variable.shape.lanes()) - 1) as u32)?,
        Some((index, None)) => {
            let pick = |others, (at, own)| {
                session.select(session.icmp(IntPredicate::Eq, index, index.ty().uint(at)), own, others)
            };
            let lanes = all()?;
            (1..).zip(lanes[1..].iter().copied()).fold(lanes[0], pick)
        }
    }
    .into())
}

fn read<'c>(session: &Session<'c>, variable: &Variable, lane: u32) -> Result<Value<'c>, Diagnostic> {
    let built_in = BuiltIn::from_u32(variable.number).ok_or_else(|| {
        Diagnostic::unsupported(format!("Vulkan has no {}", variable.friendly_name()))
            .with_help("compile it for OpenCL")
    })?;
    let wide =
        |built_in, lane| session.zext_or_trunc(session.input(built_in, lane), session.layout.size_type());
    let global_size = |lane| session.mul(wide(NumWorkgroups, lane), wide(WorkgroupSize, lane));
    Ok(match built_in {
        GlobalInvocationId => session.add(wide(GlobalInvocationId, lane), wide(GlobalOffset, lane)),
        GlobalSize => global_size(lane),
        GlobalLinearId => (0..2).rev().fold(wide(GlobalInvocationId, 2), |outer, lane| {
            session.add(session.mul(outer, global_size(lane)), wide(GlobalInvocationId, lane))
        }),
        // Every group is whole.
        EnqueuedWorkgroupSize => wide(WorkgroupSize, lane),
        NumEnqueuedSubgroups => session.input(NumSubgroups, 0),
        SubgroupMaxSize => session.input(SubgroupSize, 0),
        // In OpenCL the last sub-group counts only the work-items that it has.
        SubgroupSize => {
            let most = session.input(SubgroupSize, 0);
            let left = session.sub(session.group_items(), session.mul(session.input(SubgroupId, 0), most));
            session.llvm("umin", &[most, left])
        }
        _ if matches!(variable.shape, Shape::Uint | Shape::Mask) => session.input(built_in, lane),
        _ => wide(built_in, lane),
    })
}

//! Replaces `vload_half`, `vstore_half` and their kin where Float16Buffer is avoided.
//!
//! ```text
//! __spirv_ocl_vload_half(%i, %p)         →  fpext (load half at %p + %i)
//! __spirv_ocl_vstore_half(%f, %i, %p)    →  store (fptrunc %f to half) at %p + %i
//! ```
//!
//! The result needs Float16, or nothing if that is avoided too.

use builtins::friendly::Friendly;
use builtins::opencl::math::{Pointee, pointer_operand};
use ir::{Instruction, Opcode};
use module::Diagnostic;
use module::spirv::{Capability, FPRoundingMode, OpenclStd100Op as Std};

use super::half_arithmetic::Halves;
use crate::analysis::Callee;
use crate::config::Config;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "`vload_half` and `vstore_half`, to loads and stores, if Float16Buffer is avoided",
    triggers: &[Trigger::Friendly(|site, meaning| applies(site.config, meaning))],
    emulates: Emulates::All("vload_half and vstore_half, by loads, stores and conversions"),
    ..Pass::new("spirv-half-accesses", Phase::Memory, Body::Each(rewrite))
};

fn applies(config: &Config, meaning: Friendly) -> bool {
    !config.target.can(Capability::Float16Buffer)
        && matches!(meaning, Friendly::Extended(function) if matches!(pointer_operand(function), Some((_, Pointee::Half))))
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Friendly(Friendly::Extended(function), signature)) =
        session.analyses.callees.called_by(old)
    else {
        return Ok(Rewrite::Keep);
    };
    let (stored, index, base, mode) = match (old.ty().is_void(), &old.arguments()[..]) {
        (false, &[index, base, ..]) => (None, index, base, None),
        (true, &[value, index, base, ref rest @ ..]) => (Some(value), index, base, rest.first().copied()),
        _ => return Err(Diagnostic::invalid(format!("{}: an argument is missing", signature.name))),
    };
    let floats = stored.map_or(old.ty(), ir::Value::ty);
    let rounding = mode.and_then(|mode| FPRoundingMode::from_u32(mode.as_uint()? as u32));
    if !floats.is_float()
        || floats.bits() < 32
        || !index.ty().is_int()
        || !base.ty().is_pointer()
        || mode.is_some() != rounding.is_some()
    {
        return Err(Diagnostic::invalid(format!("{} is not defined for these operands", signature.name)));
    }
    let (half, lanes) = (session.context.float(16), floats.lanes());
    let is_aligned = matches!(function, Std::vloada_halfn | Std::vstorea_halfn | Std::vstorea_halfn_r);
    let stride = if is_aligned { lanes.next_power_of_two() } else { lanes };
    let first = session.mul(index, index.ty().uint(stride.into()));
    let (address, ty) = (session.gep(half, base, &[first], false), floats.with_scalar(half));
    let Some(value) = stored else {
        let lane = |at: u64| *session.load(half, session.offset_by(address, 2 * at), 2);
        let loaded = session.join_lanes(ty, &(0..lanes.into()).map(lane).collect::<Vec<_>>());
        return Ok(session.cast(Opcode::FPExt, loaded, floats).into());
    };
    // Lane by lane, since a driver may write four for a vector of three.
    for (at, lane) in (0..).zip(session.lanes(Halves { session, ty }.round(value, rounding))) {
        session.store(lane, session.offset_by(address, 2 * at), 2);
    }
    Ok(Rewrite::Erase)
}

//! Rewrites `frem` as OpenCL's `fmod`, which computes the same. Intel's CPU driver cannot build an OpFRem.
//!
//! ```text
//! frem float %a, %b   →   __spirv_ocl_fmod(%a, %b)
//! ```

use ir::Instruction;
use module::spirv::OpenclStd100Op as Std;

use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};
use ir::Opcode;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`frem`, to `fmod`",
    triggers: &[Trigger::Opcode(&[Opcode::FRem], |_| true)],
    ..Pass::new("spirv-remainders", Phase::Values, Body::Each(rewrite))
};

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    Ok(session.extended(Std::fmod, &[old.operand(0), old.operand(1)]).into())
}

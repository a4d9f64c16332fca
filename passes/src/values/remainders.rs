//! Rewrites `frem` as OpenCL's `fmod`, which computes the same. Intel's CPU driver cannot build an OpFRem.
//!
//! ```text
//! frem float %a, %b   →   __spirv_ocl_fmod(%a, %b)
//! ```

use ir::Instruction;
use module::spirv::OpenclStd100Op as Std;

use crate::session::{Outcome, Session};

pub(crate) fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    Ok(session.extended(Std::fmod, &[old.operand(0), old.operand(1)]).into())
}

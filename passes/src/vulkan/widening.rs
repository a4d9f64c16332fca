//! Converts half to double by way of float, which is as exact. In one step, lavapipe can make -0.0 of a half that was
//! selected to be 0.0.
//!
//! ```text
//! fpext half %x to double   →   fpext (fpext half %x to float) to double
//! ```

use ir::{Instruction, Opcode};

use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: conversions from half to double, to two by way of float",
    triggers: &[Trigger::Opcode(&[Opcode::FPExt], |site| {
        site.instruction.ty().bits() == 64 && site.instruction.operand(0).ty().bits() == 16
    })],
    ..super::pass("spirv-vulkan-widening", Phase::Vulkan, Body::Each(rewrite))
};

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let float = session.cast(Opcode::FPExt, old.operand(0), old.ty().with_scalar(session.context.float(32)));
    Ok(session.cast(Opcode::FPExt, float, old.ty()).into())
}

//! Ends a block at each trap, so that the two are written as one OpAbortKHR, of which the host can learn.
//!
//! ```text
//! call void @llvm.trap()    →   call void @llvm.trap()
//! br label %next                unreachable
//! ```
//!
//! Without SPV_KHR_abort, `traps` makes the work-item return.

use ir::{Instruction, Opcode};
use module::{Error, extension};

use crate::analysis::{Lowering, call_graph};
use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "What follows a trap, to `unreachable`, if SPV_KHR_abort is asked for",
    only_if: is_wanted,
    triggers: &[Trigger::Intrinsic(|site, _, lowering| {
        matches!(lowering, Lowering::Trap)
            && site.instruction.next().is_some_and(|next| next.opcode() != Opcode::Unreachable)
    })],
    splits_values: false,
    ..Pass::new("spirv-aborts", Phase::Calls, Body::All(run))
};

pub(super) fn is_wanted(config: &Config) -> bool {
    config.target.prefers(extension::ABORT) && !config.is_portable
}

fn run<'c>(session: &Session<'c>, traps: &[Instruction<'c>]) -> Result<(), Error> {
    for next in traps.iter().rev().filter_map(|trap| trap.next()) {
        session.split_before(next);
        session.unreachable();
    }
    for function in call_graph::functions_of(session.module, traps) {
        session.remove_unreachable_blocks(function);
    }
    Ok(())
}

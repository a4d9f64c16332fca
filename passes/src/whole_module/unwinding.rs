//! Makes plain calls of `invoke` in a program where nothing can throw.
//!
//! ```text
//! invoke void @f() to label %next unwind label %pad   →   call void @f()
//!                                                         br label %next
//! ```
//!
//! An exception starts in a runtime library, so a program that imports none has no exceptions. Rust's `core` holds
//! `invoke` even under `panic=abort`.

use ir::{Function, Instruction, Opcode, Slot};
use module::Error;

use crate::analysis::Callee;
use crate::analysis::call_graph::{functions_of, has_kernel};
use crate::pass::{Body, Pass, Phase};
use crate::session::Session;
use crate::support::reach::drop_unreached;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`invoke` where nothing can throw, to a call",
    has_work: Some(|session, _| !idle_invokes(session).is_empty()),
    ..Pass::new("spirv-unwinding", Phase::Cleanup, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let invokes = idle_invokes(session);
    if invokes.is_empty() {
        return Ok(());
    }
    let functions = functions_of(session.module, &invokes);
    for invoke in invokes {
        invoke.stop_unwinding();
        session.module.erase(invoke);
    }
    functions.into_iter().for_each(|function| session.remove_unreachable_blocks(function));
    drop_unreached(session, &[]);
    Ok(())
}

fn idle_invokes<'c>(session: &Session<'c>) -> Vec<Instruction<'c>> {
    let functions = session.module.functions();
    let ends = functions.iter().flat_map(|function| function.blocks()).map(|block| block.terminator());
    let invokes: Vec<_> = ends.filter(|end| end.opcode() == Opcode::Invoke).collect();
    // In a whole program an import is an error anyway, unless only a handler calls it.
    let is_idle = || {
        session.config.program.is_whole()
            || has_kernel(session.module) && !functions.iter().any(|&function| may_throw(session, function))
    };
    if !invokes.is_empty() && is_idle() { invokes } else { Vec::new() }
}

fn may_throw<'c>(session: &Session<'c>, function: Function<'c>) -> bool {
    // A function uses another only as its personality, which runs once something is thrown.
    let is_reached = || function.users().into_iter().any(|user| user.as_function().is_none());
    function.is_declaration()
        && !function.has_attribute(Slot::Function, "nounwind")
        && matches!(session.analyses.callees.of(function), Callee::Ordinary)
        && is_reached()
}

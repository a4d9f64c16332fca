//! Makes plain calls of `invoke` in a program where nothing can throw.
//!
//! ```text
//! invoke void @f() to label %next unwind label %pad   →   call void @f()
//!                                                         br label %next
//! ```
//!
//! An exception starts in a runtime library, so a program that imports none has no exceptions. Rust's `core` holds
//! `invoke` even under `panic=abort`.

use ir::{Function, Opcode, Slot};

use crate::analysis::Callee;
use crate::analysis::call_graph::is_entry_point;
use crate::session::Session;

pub(super) fn remove(session: &Session<'_>) {
    let functions = session.module.functions();
    let mut invokes: Vec<_> =
        functions.iter().flat_map(|function| function.blocks()).map(|block| block.terminator()).collect();
    invokes.retain(|end| end.opcode() == Opcode::Invoke);
    let is_program = || functions.iter().any(|&function| is_entry_point(function));
    if !invokes.is_empty() && is_program() && !functions.iter().any(|&function| may_throw(session, function))
    {
        for invoke in invokes {
            invoke.stop_unwinding();
            session.module.erase(invoke);
        }
    }
}

fn may_throw<'c>(session: &Session<'c>, function: Function<'c>) -> bool {
    // A function uses another only as its personality, which runs once something is thrown.
    let is_reached = || function.users().into_iter().any(|user| user.as_function().is_none());
    function.is_declaration()
        && !function.has_attribute(Slot::Function, "nounwind")
        && matches!(session.analyses.callees.of(function), Callee::Ordinary)
        && is_reached()
}

//! Has a work-item wait for a static object only where the one that makes it has come too.
//!
//! ```text
//! br (__cxa_guard_acquire(%guard)), label %make, label %ready
//! ready:                                                        →   ready: wait until %guard is released
//! ```
//!
//! The ABI waits inside `__cxa_guard_acquire`. Work-items in lockstep would wait there for ever, since the one that
//! won leaves that function only together with them.

use ir::{Block, Function, Instruction, IntPredicate, Opcode, Value};
use module::Error;

use super::library::{self, Wish};
use crate::analysis::call_graph::ordered_calls_of;
use crate::session::Session;

pub(super) const ACQUIRE: &str = "__cxa_guard_acquire";

pub(super) fn add_waits<'c>(session: &Session<'c>, acquire: Function<'c>) -> Result<(), Error> {
    let spaces = super::own_parameters(acquire).into_iter().filter(|ty| ty.is_pointer()).map(|ty| ty.space());
    let wait = library::load(session, &[Wish::new("spirv.guard_wait", spaces)])?[0];
    for call in ordered_calls_of(session.module, acquire) {
        let (arguments, Some(next)) = (call.arguments(), call.next()) else { continue };
        match block_of_losers(call).filter(|_| arguments.iter().all(|guard| guard.is_constant())) {
            Some(ready) => {
                let first = ready.instructions().find(|first| first.opcode() != Opcode::Phi);
                session.position_before(first.expect("a terminator"));
                session.call_converting(wait, &arguments);
            }
            None if call.ty().is_int() => {
                session.position_before(next);
                let wait_now = |_| Some(*session.call_converting(wait, &arguments));
                session.choose(next, session.is_zero(*call), wait_now, |_| None);
            }
            None => {}
        }
    }
    Ok(())
}

/// Where those go to whom `call` gives zero, if a branch tells.
fn block_of_losers(call: Instruction<'_>) -> Option<Block<'_>> {
    let branch = call.block().terminator();
    let is_test = |test: &Instruction<'_>| {
        test.opcode() == Opcode::ICmp && test.operand(0) == *call && test.operand(1).is_zero()
    };
    let is_conditional = branch.opcode() == Opcode::Br && branch.successors().len() == 2;
    let test =
        branch.operands().filter_map(Value::as_instruction).find(is_test).filter(|_| is_conditional)?;
    match test.int_predicate() {
        IntPredicate::Eq => branch.successors().next(),
        IntPredicate::Ne => branch.successors().nth(1),
        _ => None,
    }
}

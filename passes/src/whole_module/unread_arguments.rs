//! Drops the `...` of a function that never reads it, as C++ templates write to pick an overload.
//!
//! ```text
//! define ptr @first(ptr %a, ...)              →   define ptr @first(ptr %a)
//! call ptr (ptr, ...) @first(ptr %a, i32 1)   →   call ptr @first(ptr %a)
//! ```

use ir::{Function, Instruction, Opcode, Value};

use crate::analysis::call_graph::calls_of;
use crate::session::Session;

pub(super) fn drop_all(session: &Session<'_>) {
    let mut functions = session.module.functions();
    functions.retain(|&function| applies(function));
    functions.into_iter().for_each(|function| drop_from(session, function));
}

fn applies<'c>(function: Function<'c>) -> bool {
    // A `musttail` call of another variadic function hands the arguments on.
    let may_read = |call: Instruction<'c>| {
        call.opcode() == Opcode::Call
            && (call.called_type().is_variadic()
                || call.callee().and_then(Function::intrinsic_name) == Some("va_start"))
    };
    let is_plain_call = |user: Value<'c>| {
        user.as_instruction().is_some_and(|call| {
            call.opcode() == Opcode::Call
                && call.called_type() == function.signature()
                && !call.arguments().contains(&function.value())
        })
    };
    function.signature().is_variadic()
        && !function.is_declaration()
        && !function.instructions().any(may_read)
        && function.users().into_iter().all(is_plain_call)
}

fn drop_from<'c>(session: &Session<'c>, old: Function<'c>) {
    let parameters = old.signature().parameters();
    let new = old.sibling(old.signature().result().function(&parameters, false));
    new.take_over(old);
    for (before, after) in old.parameters().zip(new.parameters()) {
        after.take_name(before);
        before.replace_uses(after);
    }
    for call in calls_of(new) {
        session.position_before(call);
        session.replace(call, *session.call_like(call, new, &call.arguments()[..parameters.len()]));
    }
    session.module.erase_global(*old);
}

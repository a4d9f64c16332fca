//! Takes the allocas of one function that are no plain variables from the stack.

use ir::{Function, Instruction, IntPredicate, Opcode, Value};
use rustc_hash::FxHashSet;

use super::Stack;
use crate::support::threading::{Holder, replace_variable};

/// Whether it has its place for the whole call.
pub(super) fn is_fixed(alloca: Instruction<'_>) -> bool {
    alloca.operand(0).as_uint().is_some() && alloca.block() == alloca.function().entry()
}

/// `takers` are the functions whose last parameter is the top of the stack.
pub(super) fn lower<'c>(stack: &Stack<'_, 'c>, holder: &Holder<'c>, takers: &FxHashSet<Function<'c>>) {
    let (session, function, base) = (stack.session, holder.function, holder.state[0]);
    let is_allocation = |own: Instruction<'c>| {
        own.opcode() == Opcode::Alloca && !is_fixed(own) && own.ty().space() == builtins::space::PRIVATE
    };
    let instructions: Vec<_> = function.instructions().map(|own| (own, is_allocation(own))).collect();
    if !instructions.iter().any(|entry| entry.1) {
        return;
    }
    let top = session.variable(function, session.int(32), 4);
    session.position_after(top.as_instruction().expect("an alloca"));
    session.store(holder.state[1], top, 4);
    // A kernel's stack must come before all that is taken from it.
    base.as_instruction().inspect(|&memory| session.move_to_start(memory));
    let read_top = || *session.load(session.int(32), top, 4);
    for (old, is_allocation) in instructions.into_iter().filter(|entry| !entry.0.is_erased()) {
        session.position_before(old);
        match old.callee() {
            _ if is_allocation => {
                let (start, end) = take(stack, old, read_top());
                session.store(end, top, 4);
                replace_variable(session, old, session.offset(base, start));
            }
            Some(callee) if takers.contains(&callee) => old.set_operand(old.operand_count() - 2, read_top()),
            Some(callee) if callee.intrinsic_name() == Some("stacksave") => {
                session.replace(old, session.reinterpret(session.offset(base, read_top()), old.ty()))
            }
            Some(callee) if callee.intrinsic_name() == Some("stackrestore") => {
                let saved = session.reinterpret(old.operand(0), base.ty());
                let offset = session.sub(session.to_bits(saved), session.to_bits(base));
                session.store(session.zext_or_trunc(offset, session.int(32)), top, 4);
                session.module.erase(old);
            }
            _ => {}
        }
    }
}

/// The offsets at which the memory of `alloca` starts and ends. It traps if that is past the stack's end.
fn take<'c>(stack: &Stack<'_, 'c>, alloca: Instruction<'c>, top: Value<'c>) -> (Value<'c>, Value<'c>) {
    let (session, given) = (stack.session, alloca.operand(0));
    let each = session.layout.size(alloca.allocated_type());
    let most = u64::from(stack.bytes).checked_div(each).unwrap_or(u64::MAX);
    let wide = session.zext_or_trunc(given, session.int(given.ty().bits().max(32)));
    let is_small = session.icmp(IntPredicate::Ule, wide, wide.ty().uint(most));
    let start = stack.aligned(top, alloca.alignment());
    let bytes = session.mul(session.zext_or_trunc(wide, session.int(32)), session.int(32).uint(each));
    let end = session.add(start, bytes);
    session.trap_unless(
        alloca,
        session.and(is_small, session.icmp(IntPredicate::Ule, end, session.i32(stack.bytes))),
    );
    (start, end)
}

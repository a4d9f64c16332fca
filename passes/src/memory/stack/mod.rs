//! Gives a work-item a stack in private memory, for recursion and for allocas that have no bound.
//!
//! ```text
//! define spir_kernel void @k()   →   %stack = alloca [16384 x i8];  call void @f(i32 %n, ptr %stack, i32 0)
//! define void @f(i32 %n)         →   define void @f(i32 %n, ptr %stack, i32 %top)
//!   %p = alloca i8, i32 %n       →     trap if %top + %n > 16384;  %p = %stack + %top
//! ```
//!
//! `%top` is the offset of the first free byte. It is passed by value, so a return frees what the callee took. Only the
//! functions that need the stack, and their callers, get it. `allocations` lowers the allocas, and `recursion` the cycles.

mod allocations;
mod frames;
mod invariants;
mod recursion;

use std::cell::Cell;

use builtins::space::PRIVATE;
use ir::{Function, Instruction, Opcode, Value};
use module::Error;
use rustc_hash::FxHashSet;

use super::allocas;
use crate::analysis::call_graph::{calls_of, cycles, functions_reaching};
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::threading::hand_down;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Recursion and allocas of any length, to a stack in private memory",
    triggers: &[Trigger::Opcode(&[Opcode::Alloca], |site| {
        allocas::applies(site.analyses, site.config, site.instruction)
    })],
    has_work: Some(|session, _| !cycles(session.module).is_empty()),
    emulates: Emulates::Some(|session, alloca| {
        (!allocas::unbounded(session, &[alloca]).is_empty())
            .then_some("an alloca, on a stack in private memory")
    }),
    prepared_by: Some("spirv-constant-expressions"),
    ..Pass::new("spirv-stack", Phase::FrontEnds, Body::Module(run))
};

/// What the stack must be like, which is known once all is lowered.
struct Stack<'a, 'c> {
    session: &'a Session<'c>,
    bytes: u32,
    alignment: Cell<u32>,
    /// How far past its end a caller may write arguments before the callee finds that it is full.
    slack: Cell<u64>,
}

impl<'c> Stack<'_, 'c> {
    /// The next offset that has `alignment`.
    fn aligned(&self, offset: Value<'c>, alignment: u32) -> Value<'c> {
        let (session, alignment) = (self.session, alignment.min(1 << 30));
        self.alignment.update(|strictest| strictest.max(alignment));
        session.and(session.add(offset, session.i32(alignment - 1)), session.i32(!(alignment - 1)))
    }
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let (cycles, mut needs) = (cycles(session.module), allocas::unbounded(session, work));
    if cycles.is_empty() && needs.is_empty() {
        return Ok(());
    }
    let mut allocating: FxHashSet<_> = needs.iter().map(|alloca| alloca.function()).collect();
    allocating.extend(cycles.iter().flatten());
    needs.retain(|alloca| !cycles.iter().flatten().any(|&member| member == alloca.function()));
    cycles.iter().flatten().for_each(|&member| keep_in_registers(session, member));
    needs.extend(cycles.iter().flatten().flat_map(|&member| calls_of(member)));

    let (functions, mut roots) = (functions_reaching(session.module, &needs), Vec::new());
    let holders =
        hand_down(session, &functions, &[session.context.pointer(PRIVATE), session.int(32)], |root| {
            roots.push(session.variable(root, session.int(8), 1));
            vec![roots[roots.len() - 1], session.i32(0)]
        });
    let stack = Stack {
        session,
        bytes: session.config.program.stack_bytes,
        alignment: Cell::new(16),
        slack: Cell::new(0),
    };
    let takers: FxHashSet<_> = holders.values().map(|holder| holder.function).collect();
    for holder in functions.iter().filter(|old| allocating.contains(old)).map(|old| &holders[old]) {
        allocations::lower(&stack, holder, &takers);
    }
    for cycle in cycles {
        recursion::lower(&stack, &cycle.iter().map(|old| holders[old].function).collect::<Vec<_>>())?;
    }
    let word = session.layout.size_type();
    let memory = word.array((u64::from(stack.bytes) + stack.slack.get()).div_ceil(session.layout.size(word)));
    for root in roots.into_iter().filter_map(Value::as_instruction) {
        session.replace(root, session.variable(root.function(), memory, stack.alignment.get()));
    }
    Ok(())
}

/// Unoptimized code keeps every value in a variable, which would take room in each frame.
fn keep_in_registers<'c>(session: &Session<'c>, function: Function<'c>) {
    let copy = session.duplicate_in_registers(function);
    session.module.erase_blocks(&function.blocks().collect::<Vec<_>>());
    function.take_body(copy);
    copy.parameters().zip(function.parameters()).for_each(|(copied, own)| copied.replace_uses(own));
    session.module.erase_global(*copy);
}

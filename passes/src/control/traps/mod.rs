//! Makes `llvm.trap` end its work-item.
//!
//! SPIR-V has no trap for kernels, and OpUnreachable would let the driver delete the check that led there. So
//! a trap returns, and each caller returns in turn, until the kernel does. A function that may trap tells its
//! caller through a flag:
//!
//! ```text
//! call void @check(i32 %i)   →   call void @check(i32 %i, ptr %trapped)
//!                                br (load %trapped), label %return, label %go.on
//! ```
//!
//! A function that is exported, or whose address is taken, keeps its signature as a wrapper. To a caller in another
//! module, or through a pointer, it just returns.
//!
//! Where the others of its group may wait for the work-item, `groups` stops them too. `meetings` says where they wait.

mod flags;
mod groups;
mod meetings;
mod shortcuts;
mod uniform;

use ir::{Block, Function, Instruction, Linkage, Slot, Value};
use module::Error;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Callee;
use crate::analysis::Lowering;
use crate::analysis::call_graph::{calls_of, functions_reaching};
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`llvm.trap`, to returns; and the barriers that may follow one, to barriers that check a flag",
    only_if: |config| !super::aborts::is_wanted(config),
    triggers: &[Trigger::Intrinsic(|_, _, lowering| matches!(lowering, Lowering::Trap))],
    emulates: Emulates::All("traps, as returns from the kernel"),
    ..Pass::new("spirv-traps", Phase::Calls, Body::All(run))
};

/// Promises that stop holding once a function returns early and writes a flag.
const BROKEN_PROMISES: [&str; 3] = ["noreturn", "memory", "speculatable"];

fn run<'c>(session: &Session<'c>, traps: &[Instruction<'c>]) -> Result<(), Error> {
    let waiting = groups::gather_meetings(session, &functions_reaching(session.module, traps))?;
    // Inlining has copied some.
    let is_trap = |&call: &Instruction<'c>| {
        matches!(session.analyses.callees.called_by(call), Some(Callee::Intrinsic(_, Lowering::Trap)))
    };
    let declared = session.module.functions().into_iter().filter(|function| function.is_declaration());
    let traps: Vec<_> = declared.flat_map(calls_of).filter(is_trap).collect();
    let (trapping, waiting) = (functions_reaching(session.module, &traps), FxHashSet::from_iter(waiting));
    for (&function, promise) in
        trapping.iter().flat_map(|function| BROKEN_PROMISES.map(|name| (function, name)))
    {
        function.remove_attribute(Slot::Function, promise);
    }
    let called = trapping.iter().filter(|&&function| !function.is_kernel() && !calls_of(function).is_empty());
    let flagged: FxHashMap<_, _> = called.map(|&function| (function, with_flag(session, function))).collect();
    let traps = traps.iter().copied().collect();
    for function in &trapping {
        let (body, flag) = match flagged.get(function) {
            Some(&body) => (body, body.parameters().last()),
            None => (*function, None),
        };
        let exit =
            return_early(session, body, flag.unwrap_or_else(|| new_flag(session, body)), &traps, &flagged);
        // Inlining may have left no trap that can be reached.
        if waiting.contains(&body) && body.blocks().any(|block| block == exit) {
            groups::stop_together(session, body, exit);
        }
    }
    for (&old, &new) in trapping.iter().filter_map(|old| flagged.get_key_value(old)) {
        if old.linkage() == Linkage::Internal && !old.is_referenced() {
            new.take_name(old.value());
            session.module.erase_global(*old);
        } else {
            wrap(session, old, new);
        }
    }
    Ok(())
}

/// Moves the body to a function that also takes the flag.
fn with_flag<'c>(session: &Session<'c>, old: Function<'c>) -> Function<'c> {
    let new = session.with_more_parameters(old, &[session.context.pointer(builtins::space::PRIVATE)]);
    new.set_name(&format!("{}.flagged", old.name()));
    new.set_linkage(Linkage::Internal);
    new
}

fn new_flag<'c>(session: &Session<'c>, function: Function<'c>) -> Value<'c> {
    let flag = session.variable(function, session.int(32), 4);
    match flag.as_instruction().and_then(Instruction::next) {
        Some(next) => session.position_before(next),
        None => session.position_at_end(function.entry()),
    }
    session.store(session.i32(0), flag, 4);
    flag
}

/// Returns the block that a trap leads to.
fn return_early<'c>(
    session: &Session<'c>,
    function: Function<'c>,
    flag: Value<'c>,
    traps: &FxHashSet<Instruction<'c>>,
    flagged: &FxHashMap<Function<'c>, Function<'c>>,
) -> Block<'c> {
    let instructions: Vec<_> = function.instructions().collect();
    let (exit, result) = (function.add_block("trapped"), function.signature().result());
    session.position_at_end(exit);
    session.store(session.i32(1), flag, 4);
    session.ret((!result.is_void()).then(|| result.zero()));
    // From the last one backward, so that a split moves each instruction once.
    for old in instructions.into_iter().rev() {
        if traps.contains(&old) {
            session.split_before(old);
            session.branch(exit);
        } else if let Some(&callee) = old.callee().and_then(|callee| flagged.get(&callee)) {
            let rest = session.split_before(old);
            let new = session.call_like(old, callee, &[&old.arguments()[..], &[flag]].concat());
            BROKEN_PROMISES.iter().for_each(|promise| new.remove_attribute(Slot::Function, promise));
            session.branch_if(session.is_not_zero(*session.load(session.int(32), flag, 4)), exit, rest);
            session.replace(old, *new);
        }
    }
    session.remove_unreachable_blocks(function);
    exit
}

fn wrap<'c>(session: &Session<'c>, wrapper: Function<'c>, flagged: Function<'c>) {
    wrapper.add_block("entry");
    let flag = new_flag(session, wrapper);
    session.return_call(flagged, &wrapper.parameters().chain([flag]).collect::<Vec<_>>());
}

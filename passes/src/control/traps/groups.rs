//! Stops a whole group at its next barrier when one of its work-items has trapped.
//!
//! All work-items of a group must reach the same barrier or none, so one of them cannot just return: a driver may
//! hang, or let it run on. `shortcuts` sends it to the barrier that the others reach next. Where that is not known,
//! they all meet in one place:
//!
//! ```text
//! trapped: store 1, @flags[round]          site: %next = phi …
//!          br label %site                        barrier
//! barrier   →   br label %site                   br (load @flags[round]), label %stopped, label %resume
//! ret       →   br label %site           resume: switch %next, to what followed each barrier
//! ```
//!
//! A sub-group needs no flag, because it can vote.

use ir::{Block, Function, Instruction, Linkage};
use module::spirv::{Op, Scope};
use module::{Diagnostic, Error};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flags::Flags;
use super::meetings::scope_of;
use super::shortcuts::{self, Rounds};
use crate::analysis::call_graph::is_entry_point;
use crate::analysis::call_graph::returns_of;
use crate::analysis::call_graph::{calls_of, functions_reaching};
use crate::analysis::dependencies::post_order;
use crate::session::{Session, place_of_global};

/// Why a work-item comes to the site. Higher numbers stand for the places where it goes on.
const FINISHED: u32 = 0;
const TRAPPED: u32 = 1;

/// Moves every meeting that one of the `trapping` kernels reaches into that kernel, and returns those kernels.
pub(super) fn gather_meetings<'c>(
    session: &Session<'c>,
    trapping: &[Function<'c>],
) -> Result<Vec<Function<'c>>, Error> {
    let declared = session.module.functions().into_iter().filter(|function| function.is_declaration());
    let mut meetings: Vec<_> = declared.flat_map(calls_of).collect();
    meetings.retain(|&call| scope_of(session, call).is_some());
    let meeting: FxHashSet<_> = functions_reaching(session.module, &meetings).into_iter().collect();
    let mut kernels = trapping.to_vec();
    kernels.retain(|&function| is_entry_point(function) && meeting.contains(&function));

    let calls_in = |function: Function<'c>| -> Vec<_> {
        let calls = function.instructions().filter_map(|call| Some((call, call.callee()?)));
        calls.filter(|(_, callee)| meeting.contains(callee)).collect()
    };
    let callees_first =
        post_order(&kernels, |caller| calls_in(caller).into_iter().map(|call| call.1).collect());
    for &function in &callees_first {
        // From the last one backward, so that a split moves each instruction once.
        for (call, callee) in calls_in(function).into_iter().rev() {
            if !session.inline(call) {
                let cause = format!("{} has a barrier after a trap, and cannot be inlined", callee.name());
                return Err(Diagnostic::unsupported(cause).at(place_of_global(*function)).into());
            }
        }
    }
    for function in callees_first {
        match function.linkage() == Linkage::Internal && !function.is_kernel() && !function.is_referenced() {
            true => session.module.erase_global(*function),
            false => function.instructions().for_each(|instruction| session.record(instruction)),
        }
    }
    Ok(kernels)
}

/// `trapped` is the block through which a work-item that has trapped leaves `kernel`.
pub(super) fn stop_together<'c>(session: &Session<'c>, kernel: Function<'c>, mut trapped: Block<'c>) {
    for scope in [Scope::Subgroup, Scope::Workgroup] {
        // A sub-group also waits wherever its work-group does.
        let is_meeting = |call: &Instruction<'c>| {
            scope_of(session, *call).is_some_and(|own| own == scope || own == Scope::Workgroup)
        };
        let meetings: Vec<_> = kernel.instructions().filter(is_meeting).collect();
        let has_own = |meetings: &[_]| meetings.iter().any(|&call| scope_of(session, call) == Some(scope));
        if !has_own(&meetings) {
            continue;
        }
        let rounds = split_into_rounds(session, kernel, trapped, &meetings);
        let meetings = at_risk(&rounds, meetings);
        if has_own(&meetings) {
            if scope == Scope::Subgroup || !shortcuts::take(session, kernel, trapped, &rounds) {
                trapped = share_site(session, kernel, trapped, &meetings, scope);
            }
            session.repair_dominance(kernel);
        }
    }
}

/// Leaves each meeting at the start of a block.
fn split_into_rounds<'c>(
    session: &Session<'c>,
    kernel: Function<'c>,
    trapped: Block<'c>,
    meetings: &[Instruction<'c>],
) -> Rounds<'c> {
    for &meeting in meetings.iter().rev() {
        let rest = session.split_before(meeting);
        session.branch(rest);
    }
    let starts: FxHashMap<_, _> = meetings.iter().map(|&meeting| (meeting.block(), meeting)).collect();
    let mut predecessors: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for block in kernel.blocks() {
        let within_round = block.terminator().successors().filter(|next| !starts.contains_key(next));
        within_round.for_each(|next| predecessors.entry(next).or_default().push(block));
    }
    let may_trap = post_order(&[trapped], |block| predecessors.get(&block).cloned().unwrap_or_default());
    Rounds { starts, may_trap, predecessors }
}

/// The meetings that some work-items may come to while another traps.
fn at_risk<'c>(rounds: &Rounds<'c>, mut meetings: Vec<Instruction<'c>>) -> Vec<Instruction<'c>> {
    let mut reached = FxHashSet::default();
    post_order(&rounds.may_trap, |block| {
        let (ends, others): (Vec<_>, _) =
            block.terminator().successors().partition(|next| rounds.starts.contains_key(next));
        reached.extend(ends);
        others
    });
    meetings.retain(|meeting| reached.contains(&meeting.block()));
    meetings
}

/// Returns the block through which the whole group leaves after a trap.
fn share_site<'c>(
    session: &Session<'c>,
    kernel: Function<'c>,
    trapped: Block<'c>,
    meetings: &[Instruction<'c>],
    scope: Scope,
) -> Block<'c> {
    // Coming from the entry too, the site is the head of one loop.
    let first = session.position_after_variables(kernel);
    let returns: Vec<_> = returns_of(kernel).collect();
    let [site, resume, finished, stopped] =
        ["site", "resume", "finished", "stopped"].map(|name| kernel.add_block(name));
    session.position_at_end(site);
    let next = session.phi(session.int(32));
    let arrive = |number| {
        next.add_incoming(session.i32(number), session.block());
        session.branch(site)
    };
    let (mut cases, mut arrivals) = (Vec::new(), Vec::new());
    for (number, &meeting) in (TRAPPED + 1..).zip([first].iter().chain(meetings)) {
        cases.push((session.i32(number), session.split_before(meeting)));
        arrivals.push(arrive(number));
    }
    let leave = |old: Instruction<'c>, number| {
        session.position_before(old);
        let branch = arrive(number);
        session.module.erase(old);
        branch
    };
    returns.into_iter().filter(|old| old.block() != trapped).for_each(|old| _ = leave(old, FINISHED));
    let trap = leave(trapped.terminator(), TRAPPED);

    session.position_at_end(next.block());
    let must_stop = match scope {
        Scope::Subgroup => {
            let has_trapped = session.icmp(ir::IntPredicate::Eq, *next, session.i32(TRAPPED));
            session.spirv(Op::GroupAny, session.int(1), &[session.i32(scope as u32), has_trapped])
        }
        _ => {
            let flags = Flags::new(session, kernel, arrivals[0]);
            session.position_before(trap);
            flags.raise();
            session.position_at_end(site);
            flags.end_round(meetings)
        }
    };
    session.branch_if(must_stop, stopped, resume);
    session.position_at_end(resume);
    session.switch(*next, finished, &cases);
    for exit in [finished, stopped] {
        session.position_at_end(exit);
        session.ret(None);
    }
    stopped
}

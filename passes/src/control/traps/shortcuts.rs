//! Sends a work-item that traps straight to the meeting that the others reach next, where that is known.
//!
//! ```text
//! br %is_bad, label %trapped, label %work     →   br %is_bad, label %raise, label %work
//!                                                 raise: store 1, @flags[round]; br label %meet
//! meet: barrier                               →   meet: barrier; br (load @flags[round]), label %stopped, label %rest
//! ```
//!
//! The kernel keeps its loops, so a driver optimizes it as it would without the checks. The meeting is known if every
//! choice between meetings on the way to a trap is made alike by the whole work-group.

use ir::{Block, Function, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flags::Flags;
use super::uniform::are_uniform;
use crate::session::Session;

/// Where work-items next wait for each other.
#[derive(Clone, Copy, PartialEq)]
enum Next<'c> {
    Meeting(Block<'c>),
    Return,
    Several,
}

/// The parts of a kernel between its meetings.
pub(super) struct Rounds<'c> {
    /// Each block that starts with a meeting.
    pub(super) starts: FxHashMap<Block<'c>, Instruction<'c>>,
    /// The blocks from which a trap can be reached before any meeting.
    pub(super) may_trap: Vec<Block<'c>>,
    /// Without the edges that lead to a meeting.
    pub(super) predecessors: FxHashMap<Block<'c>, Vec<Block<'c>>>,
}

/// Gives each block all that `seeds` give to the blocks from which `onward` leads to it.
fn spread<'c>(
    mut seeds: Vec<(Block<'c>, Next<'c>)>,
    onward: impl Fn(Block<'c>) -> Vec<Block<'c>>,
) -> FxHashMap<Block<'c>, Next<'c>> {
    let mut known = FxHashMap::default();
    while let Some((block, next)) = seeds.pop() {
        let joined = if known.get(&block).is_some_and(|&old| old != next) { Next::Several } else { next };
        if known.insert(block, joined) != Some(joined) {
            seeds.extend(onward(block).into_iter().map(|other| (other, joined)));
        }
    }
    known
}

/// Returns false, and changes nothing, if the next meeting is not known for some trap.
pub(super) fn take<'c>(
    session: &Session<'c>,
    kernel: Function<'c>,
    trapped: Block<'c>,
    rounds: &Rounds<'c>,
) -> bool {
    let Some(edges) = edges_to_meetings(session, kernel, trapped, rounds) else { return false };
    let first = session.position_after_variables(kernel);
    let flags = Flags::new(session, kernel, first);
    flags.wait(&[]);
    let mut raising = FxHashMap::default();
    let mut joined = Vec::new();
    for (branch, position, start) in edges {
        let raise = *raising.entry(start).or_insert_with(|| {
            let raise = kernel.add_block("raise");
            session.position_at_end(raise);
            flags.raise();
            session.branch(start);
            joined.push(start);
            raise
        });
        branch.set_successor(position, raise);
    }
    let stopped = kernel.add_block("stopped");
    session.position_at_end(stopped);
    session.ret(None);
    for start in joined {
        let meeting = rounds.starts[&start];
        let rest = session.split_before(meeting);
        session.branch_if(flags.end_round(&[meeting]), stopped, rest);
    }
    session.remove_unreachable_blocks(kernel);
    true
}

/// The branches that lead to `trapped` while others go to a meeting: each with the successor's position, and the meeting.
fn edges_to_meetings<'c>(
    session: &Session<'c>,
    kernel: Function<'c>,
    trapped: Block<'c>,
    rounds: &Rounds<'c>,
) -> Option<Vec<(Instruction<'c>, u32, Block<'c>)>> {
    let successors = |block: Block<'c>| block.terminator().successors();
    let mut ends = Vec::new();
    for block in kernel.blocks().filter(|&block| block != trapped) {
        let meetings = successors(block).filter(|next| rounds.starts.contains_key(next));
        ends.extend(meetings.map(|start| (block, Next::Meeting(start))));
        ends.extend((block.terminator().opcode() == ir::Opcode::Ret).then_some((block, Next::Return)));
    }
    let ahead = spread(ends, |block| rounds.predecessors.get(&block).cloned().unwrap_or_default());
    let choices = rounds.may_trap.iter().filter(|block| ahead.get(block) == Some(&Next::Several));
    if !are_uniform(session, kernel, choices.map(|block| block.terminator()), &rounds.starts) {
        return None;
    }

    // Optimizers merge the blocks that only trap, so an edge to one of those counts as the trap itself.
    let is_trap = |block: Block<'c>| {
        let only = block.instructions().next().filter(|first| first.is_terminator());
        block == trapped || only.is_some_and(|branch| branch.successors().eq([trapped]))
    };
    // In the other blocks with no way on, a work-item is due where it was before it came there.
    let may_trap: FxHashSet<_> = rounds.may_trap.iter().copied().collect();
    let doomed_after = |block| {
        let is_doomed = |next: &Block<'c>| {
            may_trap.contains(next)
                && !ahead.contains_key(next)
                && !rounds.starts.contains_key(next)
                && !is_trap(*next)
        };
        successors(block).filter(is_doomed).collect::<Vec<_>>()
    };
    // After a choice that all make alike, or a meeting with no way on, all trap and none waits.
    let due_from =
        |block| ahead.get(block).copied().filter(|&next| next != Next::Several).unwrap_or(Next::Return);
    let is_source = |block: &&Block<'c>| {
        ahead.contains_key(block) || rounds.starts.contains_key(block) || **block == kernel.entry()
    };
    let seeds = rounds.may_trap.iter().filter(is_source).map(|block| (*block, due_from(block)));
    let due = spread(seeds.collect(), doomed_after);

    let mut edges = Vec::new();
    for &block in &rounds.may_trap {
        for (position, _) in (0..).zip(successors(block)).filter(|&(_, next)| is_trap(next)) {
            match due.get(&block) {
                Some(&Next::Meeting(start)) => edges.push((block.terminator(), position, start)),
                Some(Next::Several) => return None,
                Some(Next::Return) | None => {}
            }
        }
    }
    Some(edges)
}

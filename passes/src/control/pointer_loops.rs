//! Keeps a driver from unrolling the loops that a pointer comes out of, under [`Quirk::UnrollingLosesPointers`].
//!
//! When Mesa 25.0 unrolls a loop, a phi after it gets an undefined value for a pointer that the loop computed. It makes
//! such phis of private variables and of results too. It ignores loop controls in kernels, so this hides the number of
//! rounds instead, behind a condition that never holds:
//!
//! ```text
//! br i1 %done, label %exit, label %head   →   br i1 (xor %done, %never), label %exit, label %head
//! ```

use builtins::space::PRIVATE;
use ir::{Block, Dominators, Function, Instruction, Opcode, Value};
use module::{Error, Quirk};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `unrolling-loses-pointers`: loops that a pointer comes out of, so that their length is hidden",
    only_if: |config| config.target.has_quirk(Quirk::UnrollingLosesPointers),
    looks_at: &[Trigger::Opcode(&[Opcode::Br, Opcode::Switch], |site| {
        site.instruction.successors().len() > 1
    })],
    has_work: Some(|session, branches| !exits(session, branches).into_iter().all(is_hidden)),
    ..Pass::new("spirv-pointer-loops", Phase::Finish, Body::All(run))
};

fn run<'c>(session: &Session<'c>, branches: &[Instruction<'c>]) -> Result<(), Error> {
    for branch in exits(session, branches) {
        session.position_before(branch);
        let condition = branch.operand(0);
        branch.set_operand(0, session.xor(condition, session.zext_or_trunc(session.never(), condition.ty())));
    }
    Ok(())
}

/// A constant condition has been folded into the test of the number of groups.
fn is_hidden(branch: Instruction<'_>) -> bool {
    let is_never = |test: Value<'_>| {
        test.operation() == Some(Opcode::ICmp) && test.operand(0).operation() == Some(Opcode::Call)
    };
    matches!(branch.operand(0).operation(), Some(Opcode::Xor | Opcode::ZExt)) || is_never(branch.operand(0))
}

/// Those of `branches` that may leave such a loop.
fn exits<'c>(session: &Session<'c>, branches: &[Instruction<'c>]) -> Vec<Instruction<'c>> {
    let (functions, mut exiting): (FxHashSet<_>, FxHashSet<_>) =
        (branches.iter().map(|branch| branch.function()).collect(), FxHashSet::default());
    for body in functions.into_iter().flat_map(|function| loops(session, function)).filter(lets_pointer_out) {
        let leaves = |block: &&Block<'c>| block.terminator().successors().any(|next| !body.contains(&next));
        exiting.extend(body.iter().filter(leaves).copied());
    }
    branches.iter().copied().filter(|branch| exiting.contains(&branch.block())).collect()
}

/// The blocks of each natural loop.
fn loops<'c>(session: &Session<'c>, function: Function<'c>) -> Vec<FxHashSet<Block<'c>>> {
    let (dominators, mut predecessors) = (Dominators::of(function), FxHashMap::<_, Vec<_>>::default());
    for block in function.reverse_post_order() {
        block.terminator().successors().for_each(|next| predecessors.entry(next).or_default().push(block));
    }
    let body_of = |(&head, sources): (&Block<'c>, &Vec<Block<'c>>)| {
        let mut pending: Vec<_> =
            sources.iter().copied().filter(|&from| dominators.dominates(head, from)).collect();
        let mut body = (!pending.is_empty()).then(|| FxHashSet::from_iter([head]))?;
        while let Some(block) = pending.pop() {
            if body.insert(block) {
                pending.extend(&predecessors[&block]);
            }
        }
        session.spend(body.len() as u64 / 16);
        Some(body)
    };
    predecessors.iter().filter_map(body_of).collect()
}

fn lets_pointer_out<'c>(body: &FxHashSet<Block<'c>>) -> bool {
    let is_outside =
        |user: Value<'c>| user.as_instruction().is_some_and(|user| !body.contains(&user.block()));
    body.iter().flat_map(|block| block.instructions()).any(|instruction| match instruction.opcode() {
        Opcode::Store => {
            instruction.operand(0).ty().is_pointer() && instruction.address().ty().space() == PRIVATE
        }
        _ => instruction.ty().is_pointer() && instruction.users().into_iter().any(is_outside),
    })
}

//! Finds the parameters that a recursion only hands on, which need no place in its frames.
//!
//! They stay in registers, so a pointer keeps what is known of it, and an image can be passed at all.

use ir::{Function, Instruction};
use rustc_hash::FxHashMap;

use crate::analysis::pointer_flow::is_copied;

/// By function, the position of a parameter that has one value throughout the recursion.
pub(super) type Invariant<'c> = FxHashMap<Function<'c>, u32>;

/// `calls` are those within the cycle, by their callees. Each function's last parameter is the top of the stack.
pub(super) fn find<'c>(
    cycle: &[Function<'c>],
    calls: &FxHashMap<Function<'c>, Vec<Instruction<'c>>>,
) -> Vec<Invariant<'c>> {
    let mut found: Vec<Invariant<'c>> = Vec::new();
    for position in 0..cycle[0].parameters().count() as u32 - 1 {
        let is_new =
            |new: &Invariant<'c>| found.iter().all(|old| new.iter().all(|(own, at)| old[own] != *at));
        if let Some(invariant) = follow(cycle[0], position, calls).filter(is_new) {
            found.push(invariant);
        }
    }
    found
}

/// Goes from each callee to its callers, which in a cycle are all the functions.
fn follow<'c>(
    first: Function<'c>,
    position: u32,
    calls: &FxHashMap<Function<'c>, Vec<Instruction<'c>>>,
) -> Option<Invariant<'c>> {
    let (mut positions, mut pending) = (Invariant::default(), vec![(first, position)]);
    while let Some((function, position)) = pending.pop() {
        match positions.insert(function, position) {
            Some(known) if known == position => {}
            Some(_) => return None,
            None if is_copied(function, position) => return None,
            None => {
                for call in &calls[&function] {
                    pending.push(call.operand(position).as_parameter()?);
                }
            }
        }
    }
    Some(positions)
}

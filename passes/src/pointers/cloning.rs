//! Copies a function for each set of address spaces that its callers pass, so that `inference` can name them.
//!
//! ```text
//! call void @clear(%to.private)        call void @clear.1(%to.private)
//! call void @clear(%to.local)      →   call void @clear.2(%to.local)
//! ```
//!
//! Each round settles one more level of calls. What is left at the limits stays generic, which is slower and as right.

use ir::{Function, Instruction, Linkage};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::call_graph::functions_called_from;
use crate::analysis::pointer_flow::{Node, defined_callee};
use crate::analysis::spaces::{Spaces, is_generic};
use crate::session::Session;

const MOST_ROUNDS: usize = 24;
/// The copies may have this many instructions, and this many times those of the functions with generic pointers.
const FREE_GROWTH: usize = 10_000;
const GROWTH_FACTOR: usize = 4;

pub(super) fn specialize<'c>(session: &Session<'c>) -> Spaces<'c> {
    let size = |function: &Function<'c>| function.instructions().count();
    let mut spaces = Spaces::solve(session.module, session.analyses);
    let mut room = FREE_GROWTH + GROWTH_FACTOR * spaces.functions.iter().map(size).sum::<usize>();
    let (mut copies, mut originals) = (FxHashMap::default(), FxHashMap::default());
    for _ in 0..MOST_ROUNDS {
        let calls: Vec<_> = spaces.functions.iter().flat_map(|function| function.instructions()).collect();
        let unsettled: Vec<_> = calls.into_iter().filter_map(|call| unsettled(&spaces, call)).collect();
        let mut has_changed = false;
        for (call, callee, passed) in unsettled {
            let original = originals.get(&callee).copied().unwrap_or(callee);
            let key = (original, passed);
            if !copies.contains_key(&key) {
                let Some(left) = room.checked_sub(size(&original)) else { continue };
                let copy = session.duplicate(original);
                room = left;
                originals.insert(copy, original);
                copies.insert(key.clone(), copy);
            }
            has_changed |= copies[&key] != callee;
            call.set_operand(call.operand_count() - 1, copies[&key].value());
        }
        if !has_changed {
            break;
        }
        spaces = Spaces::solve(session.module, session.analyses);
    }
    if originals.is_empty() {
        return spaces;
    }
    erase_unused(session, &originals.into_iter().flat_map(|(copy, original)| [copy, original]).collect());
    Spaces::solve(session.module, session.analyses)
}

/// A call that knows more about an argument than its callee does, with the space of each argument that has one.
fn unsettled<'c>(
    spaces: &Spaces<'c>,
    call: Instruction<'c>,
) -> Option<(Instruction<'c>, Function<'c>, Vec<Option<u32>>)> {
    let callee = defined_callee(call)?;
    let space =
        |value: ir::Value<'c>| is_generic(value.ty()).then(|| spaces.of(Node::Value(value)).only())?;
    let passed: Vec<_> = call.arguments().into_iter().map(space).collect();
    let mut pairs = passed.iter().zip(callee.parameters());
    pairs
        .any(|(&given, parameter)| given.is_some() && given != space(parameter))
        .then_some((call, callee, passed))
}

/// Erases those of `candidates` that no other function leads to.
fn erase_unused<'c>(session: &Session<'c>, candidates: &FxHashSet<Function<'c>>) {
    let is_root = |function: &Function<'c>| {
        let is_only_called = || {
            function.users().into_iter().all(|user| {
                user.as_instruction().is_some_and(|call| {
                    call.callee() == Some(*function) && !call.arguments().contains(&function.value())
                })
            })
        };
        !candidates.contains(function) || function.linkage() != Linkage::Internal || !is_only_called()
    };
    let (roots, others): (Vec<_>, Vec<_>) = session.module.functions().into_iter().partition(is_root);
    let used: FxHashSet<_> = functions_called_from(&roots).into_iter().collect();
    for function in others.into_iter().filter(|function| !used.contains(function)) {
        session.module.erase_global(*function);
    }
}

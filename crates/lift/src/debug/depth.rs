//! Bounds how deep LLVM's verifier and printer can recurse through debug info.
//!
//! They go depth first, and see each node once. Nodes form cycles only through the lists of their owners, and within
//! a set of nodes that all lead to each other, one way can pass every owner. So each such set weighs as much as the
//! spans of its owners together, and the bound is the heaviest path through the sets. Tarjan's algorithm finds them.

use ir::debug::Node;
use rustc_hash::FxHashMap;

/// In nodes. That much recursion fits a thread's stack of 2 MiB several times.
const DEEPEST: u64 = 3000;

#[derive(Clone, Copy)]
enum Visit {
    /// Its position among the nodes whose set is not complete.
    Open(usize),
    /// The heaviest path from it.
    Closed(u64),
}

struct Frame<'a> {
    position: usize,
    /// The earliest open node that it leads to.
    earliest: usize,
    /// The heaviest path among the complete sets that it leads to.
    below: u64,
    operands: Vec<Node<'a>>,
}

/// `spans` has, for each of `owners`, the most nodes between it and another.
pub(super) fn is_too_deep<'a>(owners: &[Node<'a>], spans: &FxHashMap<Node<'a>, u32>) -> bool {
    let (mut visits, mut open) = (FxHashMap::default(), Vec::new());
    let mut frames = vec![Frame { position: usize::MAX, earliest: 0, below: 0, operands: owners.to_vec() }];
    while let Some(frame) = frames.last_mut() {
        if let Some(node) = frame.operands.pop() {
            match visits.get(&node) {
                Some(&Visit::Open(position)) => frame.earliest = frame.earliest.min(position),
                Some(&Visit::Closed(weight)) => frame.below = frame.below.max(weight),
                None => {
                    let position = open.len();
                    visits.insert(node, Visit::Open(position));
                    open.push(node);
                    frames.push(Frame {
                        position,
                        earliest: position,
                        below: 0,
                        operands: node.items().flatten().collect(),
                    });
                }
            }
            continue;
        }
        let Some(Frame { position, earliest, mut below, .. }) = frames.pop() else { break };
        let Some(caller) = frames.last_mut() else { return below > DEEPEST };
        if earliest == position {
            let set = open.split_off(position);
            let spans: Vec<_> =
                set.iter().filter_map(|node| spans.get(node)).map(|&span| u64::from(span)).collect();
            let by_owners = 1 + spans.iter().sum::<u64>() + spans.iter().max().unwrap_or(&0);
            below += by_owners.min(set.len() as u64);
            visits.extend(set.into_iter().map(|node| (node, Visit::Closed(below))));
        }
        (caller.earliest, caller.below) = (caller.earliest.min(earliest), caller.below.max(below));
    }
    false
}

//! Gives each loop a single entry. Mesa never leaves a loop that has two.
//!
//! ```text
//! br i1 %c, label %a, label %b          br i1 %c, label %to.a, label %to.b
//! a: br label %b                   →    head: %next = phi i32 …
//! b: br i1 %d, label %a, label %end           switch i32 %next, label %a [ i32 1, label %b ]
//! ```
//!
//! Every edge to one of the entries goes through a new head instead. No block is copied, so the code grows by a
//! few instructions for each entry. Each entry could be reached from outside before, so dominance stays as it was.

use ir::{Block, Dominators, Function, Instruction};
use module::{Error, Quirk};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::dependencies::post_order;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Loops with several entries, to loops with one",
    only_if: |config| config.target.has_quirk(Quirk::NoIrreducibleLoops),
    triggers: &[Trigger::Function(|_, function| applies(function))],
    ..Pass::new("spirv-irreducible-loops", Phase::Finish, Body::Module(run))
};

type Predecessors<'c> = FxHashMap<Block<'c>, Vec<Block<'c>>>;

/// A graph is reducible if each edge that leads backward ends at a dominator.
pub(crate) fn applies(function: Function<'_>) -> bool {
    // The smallest such loop has two blocks, besides the function's entry.
    if function.blocks().nth(2).is_none() {
        return false;
    }
    let (mut earlier, mut dominators) = (FxHashSet::default(), None);
    function.reverse_post_order().into_iter().any(|block| {
        let mut backward = block.terminator().successors().filter(|next| earlier.contains(next));
        let is_irreducible = backward
            .any(|next| !dominators.get_or_insert_with(|| Dominators::of(function)).dominates(next, block));
        earlier.insert(block);
        is_irreducible
    })
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    for function in session.module.functions().into_iter().filter(|&body| applies(body)) {
        let mut predecessors = Predecessors::default();
        for block in function.blocks() {
            block
                .terminator()
                .successors()
                .for_each(|next| predecessors.entry(next).or_default().push(block));
        }
        // The loops inside a loop are those that are left without its head.
        let mut regions = vec![function.reverse_post_order()];
        while let Some(region) = regions.pop() {
            session.spend(region.len() as u64 / 16);
            for mut body in cycles(&region, &predecessors) {
                let inside: FxHashSet<_> = body.iter().copied().collect();
                let is_entry =
                    |block: &Block<'c>| predecessors[block].iter().any(|from| !inside.contains(from));
                match body.iter().copied().filter(is_entry).collect::<Vec<_>>()[..] {
                    [head] => body.retain(|&block| block != head),
                    ref entries => add_head(session, entries, &inside, &mut predecessors),
                }
                regions.push(body);
            }
        }
    }
    Ok(())
}

/// The strongly connected parts of `region` that have several blocks, by Kosaraju's algorithm.
fn cycles<'c>(region: &[Block<'c>], predecessors: &Predecessors<'c>) -> Vec<Vec<Block<'c>>> {
    let mut left: FxHashSet<_> = region.iter().copied().collect();
    let successors =
        |block: Block<'c>| block.terminator().successors().filter(|next| left.contains(next)).collect();
    let mut parts = Vec::new();
    for root in post_order(region, successors).into_iter().rev() {
        let mut part = Vec::from_iter(left.remove(&root).then_some(root));
        let mut done = 0;
        while let Some(block) = part.get(done) {
            let sources = predecessors.get(block).into_iter().flatten();
            part.extend(sources.filter(|&from| left.remove(from)));
            done += 1;
        }
        parts.extend((part.len() > 1).then_some(part));
    }
    parts
}

fn add_head<'c>(
    session: &Session<'c>,
    entries: &[Block<'c>],
    inside: &FxHashSet<Block<'c>>,
    predecessors: &mut Predecessors<'c>,
) {
    let head = session.block_before(entries[0], "head");
    session.position_at_end(head);
    let next = session.phi(session.int(32));
    let cases: Vec<_> = (0..).map(|number| session.i32(number)).zip(entries.iter().copied()).collect();
    session.switch(*next, entries[0], &cases[1..]);

    // An entry has one relay for the edges from inside and one for the others, or the relay would be an entry.
    let (mut relays, mut sources) = (FxHashMap::default(), Vec::new());
    for &(number, entry) in &cases {
        for phi in entry.phis().collect::<Vec<_>>() {
            session.replace(phi, session.phi_through_variable(phi));
        }
        for from in predecessors.insert(entry, vec![head]).unwrap_or_default() {
            sources.push(from);
            relays.entry((entry, inside.contains(&from))).or_insert_with(|| {
                let relay = session.block_before(head, "");
                session.position_at_end(relay);
                session.branch(head);
                next.add_incoming(number, relay);
                relay
            });
        }
    }
    for from in FxHashSet::from_iter(sources) {
        for (index, target) in (0..).zip(from.terminator().successors()) {
            if let Some(&relay) = relays.get(&(target, inside.contains(&from))) {
                from.terminator().set_successor(index, relay);
            }
        }
    }
}

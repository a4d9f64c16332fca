//! Splits a switch that has more cases than one OpSwitch may.
//!
//! ```text
//! switch %x, %default [20,000 cases]  →  switch %x, %more [16,383 cases]
//!                                        more: switch %x, %default [the rest]
//! ```

use ir::Instruction;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use ir::Opcode;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Switches with more than 16,383 cases",
    triggers: &[Trigger::Opcode(&[Opcode::Switch], |site| applies(site.instruction))],
    emulates: Emulates::All("very long switches, as several"),
    ..Pass::new("spirv-switches", Phase::Finish, Body::Each(rewrite))
};

/// The specification's universal limit.
const MAX_CASES: usize = 16_383;

fn applies(switch: Instruction<'_>) -> bool {
    switch.successors().len() > MAX_CASES + 1
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let (start, cases) = (old.block(), old.cases());
    let default = old.successors().next().expect("a default");
    let mut seen = FxHashSet::default();
    let mut carried = FxHashMap::default();
    for phi in old.successors().filter(|&target| seen.insert(target)).flat_map(|target| target.phis()) {
        carried.extend(phi.incoming().find(|entry| entry.1 == start).map(|entry| (phi, entry.0)));
        phi.remove_incoming(|from| from == start);
    }
    let mut chunks = cases.chunks(MAX_CASES).peekable();
    while let Some(chunk) = chunks.next() {
        let otherwise =
            if chunks.peek().is_some() { old.function().add_block("switch.more") } else { default };
        let switch = session.switch(old.operand(0), otherwise, chunk);
        switch
            .successors()
            .flat_map(|target| target.phis())
            .for_each(|phi| phi.add_incoming(carried[&phi], switch.block()));
        session.position_at_end(otherwise);
    }
    Ok(Rewrite::Erase)
}

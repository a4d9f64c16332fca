//! Replaces the addresses of blocks by numbers, and a computed goto by a switch over them.
//!
//! ```text
//! blockaddress(@f, %one)                       →   inttoptr (i64 1)
//! indirectbr ptr %to, [label %one, label %two]  →   switch (ptrtoint %to), label %one [ i64 2, label %two ]
//! ```

use ir::{Function, Instruction, Opcode};
use module::Error;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Addresses of blocks, to numbers, and `indirectbr`, to a switch",
    triggers: &[Trigger::Opcode(&[Opcode::IndirectBr], |_| true)],
    ..Pass::new("spirv-gotos", Phase::Cleanup, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let (mut numbers, mut jumps, mut last) = (FxHashMap::default(), Vec::new(), 0);
    let mut fresh = || {
        last += 1;
        session.size(last)
    };
    for block in session.module.functions().into_iter().flat_map(Function::blocks) {
        if let Some(address) = block.address() {
            let number = *numbers.entry(block).or_insert_with(&mut fresh);
            address.replace_uses(number.constant_cast(address.ty()));
            block.forget_address();
        }
        jumps.extend(Some(block.terminator()).filter(|end| end.opcode() == Opcode::IndirectBr));
    }
    for jump in jumps {
        session.position_before(jump);
        // Each entry of the list stays an edge, since phis count those. One that repeats gets a number that no block has.
        let mut seen = FxHashSet::default();
        let case =
            |to| (numbers.get(&to).copied().filter(|_| seen.insert(to)).unwrap_or_else(&mut fresh), to);
        let cases: Vec<_> = jump.successors().map(case).collect();
        match cases.split_first() {
            Some((first, rest)) => session.switch(session.to_bits(jump.operand(0)), first.1, rest),
            None => session.unreachable(),
        };
        session.module.erase(jump);
    }
    Ok(())
}

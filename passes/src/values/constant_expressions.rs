//! Turns constant expressions in functions into instructions, so that no other pass needs to look inside them.
//!
//! ```text
//! load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @g, i64 4)
//! →
//! %p = getelementptr i8, ptr addrspace(1) @g, i64 4
//! load i32, ptr addrspace(1) %p
//! ```

use ir::{Instruction, Opcode};
use rustc_hash::FxHashMap;

use crate::session::{Outcome, Rewrite, Session};

pub(crate) fn rewrite<'c>(session: &Session<'c>, user: Instruction<'c>) -> Outcome<'c> {
    if user.opcode() == Opcode::Phi {
        // A predecessor with several edges must give each the same value.
        let mut computed = FxHashMap::default();
        for (index, (value, from)) in (0..).zip(user.incoming()) {
            session.position_before(from.terminator());
            user.set_operand(index, *computed.entry(from).or_insert_with(|| session.materialize(value)));
        }
    } else {
        (0..)
            .zip(user.operands())
            .for_each(|(index, operand)| user.set_operand(index, session.materialize(operand)));
    }
    Ok(Rewrite::Keep)
}

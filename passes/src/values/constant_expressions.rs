//! Turns constant expressions in functions into instructions, so that no other pass needs to look inside them.
//!
//! ```text
//! load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @g, i64 4)
//! →
//! %p = getelementptr i8, ptr addrspace(1) @g, i64 4
//! load i32, ptr addrspace(1) %p
//! ```
//!
//! A constant that is too long for one instruction is loaded from a variable, which `globals` can split.

use ir::{Instruction, Opcode, Value};
use rustc_hash::FxHashMap;

use crate::memory::globals::is_too_long;
use crate::session::{Outcome, Rewrite, Session};

pub(crate) fn rewrite<'c>(session: &Session<'c>, user: Instruction<'c>) -> Outcome<'c> {
    if user.opcode() == Opcode::Phi {
        // A predecessor with several edges must give each the same value.
        let mut computed = FxHashMap::default();
        for (index, (value, from)) in (0..).zip(user.incoming()) {
            session.position_before(from.terminator());
            user.set_operand(
                index,
                *computed.entry(from).or_insert_with(|| computed_in_place(session, value)),
            );
        }
    } else {
        (0..)
            .zip(user.operands())
            .for_each(|(index, operand)| user.set_operand(index, computed_in_place(session, operand)));
    }
    Ok(Rewrite::Keep)
}

fn computed_in_place<'c>(session: &Session<'c>, value: Value<'c>) -> Value<'c> {
    if !is_too_long(&session.analyses.types, value) {
        return session.materialize(value);
    }
    *session.load(
        value.ty(),
        *session.constant_variable("constant", value),
        session.layout.alignment(value.ty()),
    )
}

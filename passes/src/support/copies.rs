//! Copies of memory, and writes to constant memory.

use builtins::space::{CONSTANT, GLOBAL};
use ir::{Instruction, Opcode, Value};

use super::calls::argument_alignment;
use crate::session::Session;

/// A `llvm.memcpy` with the alignments and the volatility of `model`.
pub(crate) fn copy<'c>(
    session: &Session<'c>,
    model: Instruction<'c>,
    [to, from]: [Value<'c>; 2],
    length: Value<'c>,
) -> Instruction<'c> {
    let to = writable(session, to);
    let new =
        session.memcpy((to, argument_alignment(model, 0)), (from, argument_alignment(model, 1)), length);
    new.set_operand(3, model.operand(3));
    new
}

/// `address` in an address space that SPIR-V allows a write to.
pub(crate) fn writable<'c>(session: &Session<'c>, address: Value<'c>) -> Value<'c> {
    match address.ty().space() {
        CONSTANT => session.cast(Opcode::AddrSpaceCast, address, session.context.pointer(GLOBAL)),
        _ => address,
    }
}

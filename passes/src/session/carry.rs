//! Hands the hints of an instruction on to what replaces it.

use builtins::hints::loops::INDEX_GROUP;
use builtins::hints::spellings::is_about_accesses;
use builtins::hints::{DECORATIONS, MAX_ERROR};
use ir::{Instruction, Opcode, Slot, Value};

use super::Session;
use crate::decorations;

/// What holds for each piece of a load or a store.
const OF_ACCESSES: &[&str] = &["nontemporal", "alias.scope", "noalias"];
/// What holds for each lane of a float operation.
const OF_LANES: &[&str] = &["fpmath", MAX_ERROR, DECORATIONS];

/// Call it before the uses of `old` have moved. Returns what they should take: `new`, or a copy of that address.
pub(crate) fn over<'c>(session: &Session<'c>, old: Instruction<'c>, new: Value<'c>) -> Value<'c> {
    // Anything that is in use stands for more than `old`.
    let made = new.as_instruction().filter(|made| !made.is_used() && !made.is_erased());
    let Some(made) = made else { return same_address_with_hints(session, old, new).unwrap_or(new) };
    let first = |instruction: Instruction<'c>| instruction.operands().next();
    // A built-in in another spelling, as opposed to the last step of an expansion.
    let is_renamed = made.opcode() == Opcode::Call && first(made) == first(old);
    if is_renamed {
        to_lanes(old, new);
        made.take_attachments(old, OF_ACCESSES);
    } else if old.ty().is_pointer() {
        made.take_attachments(old, &[DECORATIONS, INDEX_GROUP]);
    }
    new
}

/// `part` is a new operation that computes some lanes of `whole`, or all.
pub(crate) fn to_lanes<'c>(whole: Instruction<'c>, part: Value<'c>) {
    let Some(part) = part.as_instruction().filter(|part| !part.is_used()) else { return };
    part.take_attachments(whole, OF_LANES);
    if part.opcode() == Opcode::Call && part.ty().is_float() {
        part.add_fast_math(part.fast_math() | whole.fast_math());
        if let Some(ulps) = whole.callee().and_then(|_| whole.string_attribute(Slot::Function, MAX_ERROR)) {
            part.set_string_attribute(Slot::Function, MAX_ERROR, &ulps);
        }
    }
}

/// `piece` is a new load or store of some bytes of `whole`.
pub(crate) fn to_piece<'c>(session: &Session<'c>, whole: Instruction<'c>, piece: Instruction<'c>) {
    piece.take_attachments(whole, OF_ACCESSES);
    let (address, own) = (whole.address(), piece.address());
    if own != address && own.operation() == Some(Opcode::GetElementPtr) && !own.is_constant() {
        let hints: Vec<_> = decorations::of(address).filter(|hint| is_about_accesses(hint.kind)).collect();
        decorations::add(session.context, own, &hints);
    }
}

fn same_address_with_hints<'c>(
    session: &Session<'c>,
    old: Instruction<'c>,
    new: Value<'c>,
) -> Option<Value<'c>> {
    let has_hints = old.opcode() == Opcode::GetElementPtr
        && new.ty().is_pointer()
        && old.has_attachments()
        && decorations::of(*old)
            .any(|hint| is_about_accesses(hint.kind) && hint.is_allowed(&session.config.target));
    has_hints.then(|| {
        session.position_before(old);
        let address = session.same_address(new);
        address.take_attachments(old, &[DECORATIONS]);
        *address
    })
}

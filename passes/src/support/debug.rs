//! Keeps the variables of debug info with a value whose type changes.
//!
//! A debugger reads a variable's bits from the value that holds it. So a variable follows only where the bits stay
//! in their places, and otherwise becomes unknown when the old value is erased.

use ir::debug::Piece;
use ir::{Opcode, Type, Value};

/// The width of a number, or of a vector whose lanes are whole bytes.
fn width(ty: Type<'_>) -> Option<u32> {
    let lane = ty.scalar();
    let is_number = lane.is_int() || lane.is_float();
    (is_number && (!ty.is_vector() || lane.bits().is_multiple_of(8))).then(|| lane.bits() * ty.lanes())
}

/// Moves the variables that `old` holds to `new`, which stands for it.
pub(crate) fn follow<'c>(old: Value<'c>, new: Value<'c>) {
    let (from, to) = (old.ty(), new.ty());
    let is_widened = from.is_int() && to.is_int() && !from.is_vector() && !to.is_vector();
    if is_widened
        || from.is_pointer() && to.is_pointer()
        || width(from).is_some_and(|bits| width(to) == Some(bits))
    {
        return old.move_debug_records(&[Piece { value: new, offset: 0, size: 0 }]);
    }
    if let Some(pieces) = to.is_aggregate().then(|| pieces(new)).flatten()
        && pieces.len() > 1
        && width(from) == Some(pieces.iter().map(|piece| piece.size).sum())
    {
        old.move_debug_records(&pieces);
    }
}

/// The members of an aggregate that was just put together. Nothing is built, since debug info must not change code.
fn pieces<'c>(whole: Value<'c>) -> Option<Vec<Piece<'c>>> {
    const MOST_PIECES: u64 = 16;
    let count = Some(whole.ty().length()).filter(|&count| count <= MOST_PIECES)?;
    let (mut members, mut rest) = (vec![None; count as usize], whole);
    while let Some(insert) = rest.as_instruction().filter(|insert| insert.opcode() == Opcode::InsertValue) {
        let &[index] = &insert.indices()[..] else { return None };
        members[index as usize].get_or_insert(insert.operand(1));
        rest = insert.operand(0);
    }
    let mut end = 0;
    let piece = |(index, member): (u64, Option<Value<'c>>)| {
        let value = member.or_else(|| rest.is_constant().then(|| rest.member(index))?)?;
        let size = width(value.ty())?;
        end += size;
        Some(Piece { value, offset: end - size, size })
    };
    (0..).zip(members).map(piece).collect()
}

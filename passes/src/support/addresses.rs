//! Addresses as byte offsets.

use ir::{Instruction, Layout, Opcode, Type, TypeKind, Value};

use crate::session::Session;

/// The alignment of an address `offset` bytes after one with `alignment`.
pub(crate) fn alignment_at(alignment: u32, offset: u64) -> u32 {
    1 << (u64::from(alignment) | offset).trailing_zeros()
}

/// Each index of a `getelementptr` with the bytes that one step of it covers, or a struct member's offset alone.
fn steps<'c>(layout: Layout<'c>, gep: Value<'c>) -> Vec<(Option<Value<'c>>, u64)> {
    let mut current: Option<Type<'c>> = None;
    let step = |index: Value<'c>| {
        let (inner, step) = match current {
            None => (gep.source_type(), (Some(index), layout.size(gep.source_type()))),
            Some(outer) if outer.kind() == TypeKind::Struct => {
                let member = index.member(0).unwrap_or(index).as_uint().unwrap_or(0);
                (outer.member(member), (None, layout.offset(outer, member)))
            }
            Some(outer) if outer.is_vector() => {
                (outer.element(), (Some(index), layout.store_size(outer.element())))
            }
            Some(outer) => (outer.element(), (Some(index), layout.size(outer.element()))),
        };
        current = Some(inner);
        step
    };
    gep.operands().skip(1).map(step).collect()
}

/// The bytes that a `getelementptr` adds to its base, if its indices are plain constants.
pub fn constant_offset<'c>(layout: Layout<'c>, gep: Value<'c>) -> Option<u64> {
    steps(layout, gep).into_iter().try_fold(0u64, |sum, (index, bytes)| {
        let count =
            index.map_or(Some(1), |index| index.as_int().or_else(|| Some(index.words()?[0] as i64)))?;
        Some(sum.wrapping_add(bytes.wrapping_mul(count as u64)))
    })
}

/// What a pointer is made from by casts alone.
pub(crate) fn uncast(mut pointer: Value<'_>) -> Value<'_> {
    while matches!(pointer.operation(), Some(Opcode::AddrSpaceCast | Opcode::BitCast)) {
        pointer = pointer.operand(0);
    }
    pointer
}

/// What an address is made from by `getelementptr` and casts.
pub(crate) fn base_of(mut address: Value<'_>) -> Value<'_> {
    while matches!(address.operation(), Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast))
    {
        address = address.operand(0);
    }
    address
}

impl<'c> Session<'c> {
    /// The bytes that a scalar `getelementptr` adds to its base.
    pub(crate) fn byte_offset(&self, gep: Instruction<'c>) -> Value<'c> {
        let (mut fixed, mut varying) = (self.size(0), self.size(0));
        for (index, bytes) in steps(self.layout, *gep) {
            let count =
                index.map_or(self.size(1), |index| self.sext_or_trunc(index, self.layout.size_type()));
            let term = if bytes == 1 { count } else { self.mul(count, self.size(bytes)) };
            let sum = if term.is_constant() { &mut fixed } else { &mut varying };
            *sum = self.add(*sum, term);
        }
        self.add(varying, fixed)
    }
}

//! Addresses as byte offsets.

use ir::{Global, Instruction, Layout, Opcode, Type, TypeKind, Value, ValueKind};

use crate::session::Session;

/// The alignment of an address `offset` bytes after one with `alignment`.
pub(crate) fn alignment_at(alignment: u32, offset: u64) -> u32 {
    1 << (u64::from(alignment) | offset).trailing_zeros()
}

/// Each index of a `getelementptr` with the bytes that one step of it covers, or a struct member's offset alone.
pub fn steps<'c>(layout: Layout<'c>, gep: Value<'c>) -> Vec<(Option<Value<'c>>, u64)> {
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

/// What an address is made from by casts and constant offsets, and the sum of those.
pub(crate) fn split_offset<'c>(layout: Layout<'c>, mut address: Value<'c>) -> (Value<'c>, u64) {
    let mut sum = 0u64;
    loop {
        address = uncast(address);
        let is_step = address.operation() == Some(Opcode::GetElementPtr) && address.ty().is_pointer();
        let Some(offset) = is_step.then(|| constant_offset(layout, address)).flatten() else {
            return (address, sum);
        };
        (address, sum) = (address.operand(0), sum.wrapping_add(offset));
    }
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

/// A constant as a sum of the addresses of variables, each with a factor, and a number.
pub(crate) struct Sum<'c> {
    pub(crate) variables: Vec<(Global<'c>, i64)>,
    pub(crate) offset: u64,
}

impl<'c> Sum<'c> {
    /// `None` for a constant that is computed otherwise. The bits past its width mean nothing.
    pub(crate) fn of(layout: Layout<'c>, constant: Value<'c>) -> Option<Self> {
        let (mut sum, mut pending) = (Self { variables: Vec::new(), offset: 0 }, vec![(constant, 1i64)]);
        let width = |ty: Type<'c>| layout.store_size(ty);
        while let Some((term, factor)) = pending.pop() {
            let number = match (term.kind(), term.operation()) {
                _ if term.ty().is_vector() || width(term.ty()) > 8 => return None,
                (ValueKind::Null | ValueKind::Undefined, _) => 0,
                (ValueKind::Number, _) => term.as_uint()?,
                // A narrow term would have to wrap before it is widened.
                _ if width(term.ty()) < width(constant.ty()) => return None,
                (ValueKind::Variable, _) => {
                    sum.variables.push((term.as_global()?, factor));
                    0
                }
                (_, Some(Opcode::GetElementPtr)) => {
                    pending.push((term.operand(0), factor));
                    constant_offset(layout, term)?
                }
                (_, Some(opcode @ (Opcode::Add | Opcode::Sub))) => {
                    let sign = if opcode == Opcode::Sub { -1 } else { 1 };
                    pending.extend([(term.operand(0), factor), (term.operand(1), sign * factor)]);
                    0
                }
                (_, Some(opcode)) if opcode.is_cast() && opcode != Opcode::BitCast => {
                    pending.push((term.operand(0), factor));
                    0
                }
                _ => return None,
            };
            sum.offset = sum.offset.wrapping_add(number.wrapping_mul(factor as u64));
        }
        Some(sum)
    }
}

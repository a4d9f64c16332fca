//! Accesses and the addresses that lead to them.

use super::{Checked, Typed, ensure};
use crate::spirv::{MemoryAccess, Op, StorageClass};
use crate::table::{Kind, Lanes, RESULT};

#[inline]
pub(super) fn check(typed: Typed<'_, '_>) -> Checked {
    let Some(op) = typed.op else { return Ok(()) };
    match op {
        Op::Load => access(typed.after(1)),
        Op::Store | Op::CopyMemory => is_writable(typed).and_then(|()| access(typed.after(2))),
        Op::CopyMemorySized => {
            ensure(
                typed.values.number(typed.operands[2]) != Some(0),
                "the size must not be the constant zero",
            )?;
            is_writable(typed).and_then(|()| access(typed.after(3)))
        }
        Op::AccessChain | Op::InBoundsAccessChain => chain(typed, 1, 1),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => chain(typed, 1, 2),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => chain(typed, 2, 2),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => chain(typed, 2, 3),
        _ => Ok(()),
    }
}

#[inline]
fn is_writable(typed: Typed<'_, '_>) -> Checked {
    let is_read_only =
        matches!(typed.ty(1).storage, Some(StorageClass::UniformConstant | StorageClass::Input));
    ensure(!is_read_only, "it writes to memory that is read-only")
}

/// Section 3.2.25, Memory Operands. An alignment is the first word after its mask.
#[inline]
fn access(operands: &[u32]) -> Checked {
    match *operands {
        [mask, ref rest @ ..] if mask & MemoryAccess::ALIGNED.bits() != 0 => ensure(
            rest.first().is_some_and(|bytes| bytes.is_power_of_two()),
            "an alignment must be a power of two",
        ),
        _ => Ok(()),
    }
}

/// The pointer is in the slot `base`, and the indices of members follow the first `skipped` operands.
fn chain(typed: Typed<'_, '_>, base: usize, skipped: usize) -> Checked {
    let (values, result, is_untyped) = (typed.values, typed.ty(RESULT), base > 1);
    ensure(result.storage == typed.ty(base).storage, "the result must be in the storage class of the base")?;
    let start = if is_untyped {
        Some(&values.declared(typed.operands[0])?.shape)
    } else {
        typed.ty(base).pointee.as_ref()
    };
    let Some(mut reached) = start else { return ensure(false, "the base must be a typed pointer") };
    // SPV_KHR_untyped_pointers, OpUntypedAccessChainKHR.
    ensure(!is_untyped || reached.kind != Kind::Pointer, "the base type must not be a pointer")?;
    for &index in typed.after(skipped) {
        let shape = &values.type_of(index)?.shape;
        ensure(shape.kind == Kind::Int && shape.lanes == Lanes::Scalar, "an index must be an integer")?;
        let number = (reached.kind == Kind::Struct).then(|| values.number(index)).flatten();
        reached = &values.member(reached, number)?.shape;
    }
    ensure(
        result.pointee.as_ref() == (!is_untyped).then_some(reached),
        "the result must point to what the indices choose",
    )
}

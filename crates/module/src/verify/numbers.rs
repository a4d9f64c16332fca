//! What the rows leave unsaid about conversions, arithmetic and OpenCL.std.

use super::{Checked, Typed, ensure};
use crate::Version;
use crate::grammar::preview::opcode::BITCAST_EXTRACT;
use crate::spirv::{FPRoundingMode, Op, StorageClass};
use crate::table::{Kind, Lanes, RESULT, Role, Type};

const ADDRESS: &str =
    "a pointer converts to and from an integer, or from SPIR-V 1.5 on a vector of 32-bit ones";

#[inline]
pub(super) fn check(typed: Typed<'_, '_>) -> Checked {
    use Op::*;
    let (result, first) = (typed.ty(RESULT), typed.ty(1));
    let Some(op) = typed.op else {
        let extracts = typed.opcode == BITCAST_EXTRACT;
        return ensure(
            !extracts || first.shape.bits > result.shape.bits,
            "operand 1 must be wider than the result",
        );
    };
    match op {
        UConvert | SConvert => ensure(result.shape.bits != first.shape.bits, "the widths must differ"),
        FConvert => ensure(result.shape != first.shape, "the types must differ"),
        Bitcast => bitcast(result, first, typed.version),
        GenericCastToPtrExplicit => {
            let is_asked = result.storage == StorageClass::from_u32(typed.operands[1]);
            ensure(is_asked, "the result must be in the storage class that operand 2 names")?;
            ensure(result.pointee == first.pointee, "both pointers must point to one type")
        }
        Select => {
            let fits = first.shape.lanes == Lanes::Scalar || first.shape.lanes == result.shape.lanes;
            ensure(fits, "the condition must be a scalar, or have the result's lanes")
        }
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => {
            let members = typed.values.parameters(&result.shape);
            ensure(
                members == [first.shape.identity; 2],
                "the result must be a struct of two like the operands",
            )
        }
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => {
            let has_format = typed.operands.len() > typed.row.operands.len();
            let is_packed = first.shape.lanes == Lanes::Scalar;
            ensure(has_format == is_packed, "scalars, and no vectors, come with a packed format")?;
            ensure(!is_packed || first.shape.bits == 32, "a packed vector has 32 bits")?;
            ensure(is_packed || result.shape.bits >= first.shape.bits, "the result must be as wide as a lane")
        }
        // The one literal that a row of OpenCL.std lists is the `n` of a load.
        ExtInst if typed.row.operands.last().is_some_and(|last| last.role == Role::NoValue) => ensure(
            typed.after(2) == [result.shape.lanes.count()],
            "operand 3 must be the number of the result's lanes",
        ),
        // The one operand that follows those of a store's row is its rounding mode.
        ExtInst if let (Kind::Void, &[mode]) = (result.shape.kind, typed.after(3)) => {
            ensure(FPRoundingMode::from_u32(mode).is_some(), "operand 4 must be a rounding mode")
        }
        _ => Ok(()),
    }
}

fn bitcast(to: &Type, from: &Type, version: Version) -> Checked {
    let size = |ty: &Type| u64::from(ty.shape.bits) * u64::from(ty.shape.lanes.count());
    let is_address = |ty: &Type| match ty.shape.lanes {
        _ if ty.shape.kind != Kind::Int => false,
        Lanes::Vector(_) => ty.shape.bits == 32 && version >= Version::V1_5,
        lanes => lanes == Lanes::Scalar,
    };
    match (to.shape.kind == Kind::Pointer, from.shape.kind == Kind::Pointer) {
        (true, true) => ensure(to.storage == from.storage, "both pointers must be in one storage class"),
        (true, false) => ensure(is_address(from), ADDRESS),
        (false, true) => ensure(is_address(to), ADDRESS),
        (false, false) => {
            let are_alike = (to.shape.lanes == Lanes::Matrix) == (from.shape.lanes == Lanes::Matrix);
            ensure(are_alike && size(to) == size(from), "both types must have as many bits")
        }
    }
}

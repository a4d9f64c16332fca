//! Instructions that build composites and take them apart.

use super::{Checked, Typed, Values, ensure};
use crate::Instruction;
use crate::spirv::Op;
use crate::table::{Kind, Lanes, RESULT, Shape};

/// The lane of OpVectorShuffle that has no source.
const UNDEFINED_LANE: u32 = u32::MAX;

pub(super) fn check<'m>(instruction: Instruction<'m>, typed: Typed<'_, 'm>) -> Checked {
    let (values, result) = (typed.values, &typed.ty(RESULT).shape);
    match typed.op {
        Some(Op::CompositeExtract) => has_member(values, &typed.ty(1).shape, typed.after(1), result),
        Some(Op::CompositeInsert) => has_member(values, result, typed.after(2), &typed.ty(1).shape),
        Some(Op::VectorShuffle) => {
            let (lanes, given) =
                (typed.after(2), typed.ty(1).shape.lanes.count() + typed.ty(2).shape.lanes.count());
            ensure(
                lanes.len() == result.lanes.count() as usize,
                "it needs an index for each lane of the result",
            )?;
            ensure(
                lanes.iter().all(|&lane| lane < given || lane == UNDEFINED_LANE),
                "an index is out of range",
            )
        }
        Some(Op::CompositeConstruct) if let Lanes::Vector(count) = result.lanes => {
            let mut given = 0;
            for &part in typed.operands {
                let part = &values.type_of(part)?.shape;
                let fits = part.has_components_of(result) && part.lanes != Lanes::Matrix;
                ensure(fits, "each operand must have the result's components")?;
                given += part.lanes.count();
            }
            ensure(
                given == count && typed.operands.len() >= 2.min(count as usize),
                "the parts must fill the vector",
            )
        }
        Some(Op::CompositeConstruct) => members(instruction, typed, Op::CompositeConstructContinuedINTEL),
        Some(Op::CompositeConstructReplicateEXT) => {
            let count = if result.kind == Kind::Struct { values.length(result).unwrap_or(0) } else { 1 };
            (0..count).try_for_each(|index| {
                ensure(
                    values.member(result, Some(index))?.shape == typed.ty(1).shape,
                    "each member must have the operand's type",
                )
            })
        }
        Some(Op::CopyLogical) => {
            let source = &typed.ty(1).shape;
            ensure(
                source != result && is_alike(values, source, result),
                "the types must differ, but match logically",
            )
        }
        _ => Ok(()),
    }
}

fn has_member(values: &Values<'_>, whole: &Shape, path: &[u32], member: &Shape) -> Checked {
    let mut reached = whole;
    for &index in path {
        ensure(
            values.length(reached).is_none_or(|length| u64::from(index) < length),
            "an index is out of range",
        )?;
        reached = &values.member(reached, Some(index.into()))?.shape;
    }
    ensure(!path.is_empty() && reached == member, "the indices must lead to a member of the value's type")
}

/// The operands are the members of the result, one each.
pub(super) fn members<'m>(instruction: Instruction<'m>, typed: Typed<'_, 'm>, continuation: Op) -> Checked {
    let (values, whole) = (typed.values, &typed.ty(RESULT).shape);
    let mut listed = (whole.kind == Kind::Struct).then(|| values.member_lists(whole).flatten());
    let mut given = 0;
    for &part in values.continued(instruction, continuation).flatten() {
        let wanted = match &mut listed {
            Some(members) => members.next().copied(),
            None => Some(values.member(whole, None)?.shape.identity),
        };
        ensure(
            wanted == Some(values.type_of(part)?.shape.identity),
            "each operand must have its member's type",
        )?;
        given += 1;
    }
    let length = if whole.lanes == Lanes::Matrix { Some(1) } else { values.length(whole) };
    let is_composite = whole.lanes != Lanes::Scalar || matches!(whole.kind, Kind::Struct | Kind::Array);
    ensure(is_composite && length.is_none_or(|length| length == given), "it needs an operand for each member")
}

/// "Logically match", as OpCopyLogical defines it.
fn is_alike(values: &Values<'_>, first: &Shape, second: &Shape) -> bool {
    let members_are_alike =
        |index| match (values.member(first, Some(index)), values.member(second, Some(index))) {
            (Ok(first), Ok(second)) => is_alike(values, &first.shape, &second.shape),
            _ => false,
        };
    first == second
        || first.kind == second.kind
            && values.length(first) == values.length(second)
            && match first.kind {
                Kind::Array => members_are_alike(0),
                Kind::Struct => (0..values.length(first).unwrap_or(0)).all(members_are_alike),
                _ => false,
            }
}

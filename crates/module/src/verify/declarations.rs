//! Annotations, types and constants.

use super::{Checked, Typed, Values, composites, ensure, ensure_of_input};
use crate::Instruction;
use crate::spirv::{Decoration, Op, Scope};
use crate::table::{Kind, Lanes, RESULT};

pub(super) fn annotation(instruction: Instruction<'_>) -> Checked {
    match (instruction.op(), instruction.operands) {
        (Some(Op::Decorate), &[_, decoration, bytes]) if decoration == Decoration::Alignment as u32 => {
            ensure_of_input(bytes.is_power_of_two(), "an alignment must be a power of two")
        }
        _ => Ok(()),
    }
}

pub(super) fn ty(values: &Values<'_>, declaration: Instruction<'_>) -> Checked {
    let is_data = |id| Ok(!matches!(values.declared(id)?.shape.kind, Kind::Void | Kind::Function));
    let all_are_data = |ids: &[u32]| {
        ids.iter().try_for_each(|&id| is_data(id).and_then(|holds| ensure(holds, "a part has no values")))
    };
    let is_scalar = |id, kinds: &[Kind]| {
        values.get(id).is_some_and(|ty| ty.shape.lanes == Lanes::Scalar && kinds.contains(&ty.shape.kind))
    };
    let Some(op) = declaration.op() else { return Ok(()) };
    match (op, declaration.operands) {
        // Section 2.16.3, the validation rules for kernels.
        (Op::TypeInt, &[bits, sign]) => {
            ensure_of_input(bits > 0 && sign == 0, "an integer has bits and no sign")
        }
        (Op::TypeFloat, &[bits]) => {
            ensure_of_input(matches!(bits, 16 | 32 | 64), "a float has 16, 32 or 64 bits")
        }
        (Op::TypeVector, &[lane, count]) => ensure(
            count > 0 && is_scalar(lane, &[Kind::Bool, Kind::Int, Kind::Float, Kind::Encoded, Kind::Pointer]),
            "a vector holds scalars",
        ),
        (Op::TypeArray, &[element, length]) => {
            all_are_data(&[element])?;
            let is_count = values.type_of(length)?.shape.kind == Kind::Int && values.is_constant(length);
            ensure(is_count && values.number(length) != Some(0), "an array's length is a positive constant")
        }
        (Op::TypeStruct | Op::TypeStructContinuedINTEL, members) => all_are_data(members),
        (Op::TypePointer, &[_, pointee]) => values.declared(pointee).map(drop),
        (Op::TypeFunction, &[result, ref parameters @ ..]) => {
            values.declared(result).and(all_are_data(parameters))
        }
        (Op::TypeImage, &[texel, _, depth, arrayed, multisampled, sampled, ..]) => ensure_of_input(
            is_scalar(texel, &[Kind::Void, Kind::Int, Kind::Float])
                && depth.max(sampled) <= 2
                && arrayed.max(multisampled) <= 1,
            "a parameter of an image type is out of range",
        ),
        (Op::TypeSampledImage, &[image]) => {
            ensure(is_scalar(image, &[Kind::Image]), "it needs an image type")
        }
        (Op::TypeCooperativeMatrixKHR, &[component, scope, ..]) => ensure_of_input(
            is_scalar(component, &[Kind::Int, Kind::Float, Kind::Encoded])
                && values
                    .number(scope)
                    .is_none_or(|given| [Scope::Subgroup as u64, Scope::Workgroup as u64].contains(&given)),
            "a cooperative matrix must hold numbers, and have the scope Subgroup (3) or Workgroup (2)",
        ),
        _ => Ok(()),
    }
}

pub(super) fn constant<'m>(instruction: Instruction<'m>, typed: Typed<'_, 'm>) -> Checked {
    let shape = &typed.ty(RESULT).shape;
    match typed.op {
        Some(Op::Constant | Op::SpecConstant) => {
            ensure(typed.operands.len() == shape.bits.div_ceil(32) as usize, "the literal has another width")
        }
        Some(Op::ConstantComposite) => {
            composites::members(instruction, typed, Op::ConstantCompositeContinuedINTEL)
        }
        Some(Op::SpecConstantComposite) => {
            composites::members(instruction, typed, Op::SpecConstantCompositeContinuedINTEL)
        }
        Some(Op::ConstantNull) => {
            ensure_of_input(has_null(typed.values, shape), "images and samplers have no null")
        }
        _ => Ok(()),
    }
}

fn has_null(values: &Values<'_>, shape: &crate::table::Shape) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut left = smallvec::SmallVec::<[_; 8]>::from_elem(*shape, 1);
    while let Some(shape) = left.pop() {
        let members = match shape.kind {
            Kind::Image | Kind::Sampler | Kind::SampledImage => return false,
            Kind::Array => values.parameters(&shape).get(..1).unwrap_or_default(),
            Kind::Struct => values.parameters(&shape),
            _ => &[],
        };
        left.extend(
            members.iter().filter(|&&id| seen.insert(id)).filter_map(|&id| Some(values.get(id)?.shape)),
        );
    }
    true
}

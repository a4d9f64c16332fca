//! The type rules of the common instructions, so that a `__spirv_` call which breaks one is an error here and
//! not an invalid module later.

use builtins::friendly::Friendly;
use builtins::opencl::math;
use builtins::opencl::memory::VECTOR_ACCESSES;
use ir::{Instruction, Type, TypeKind, Value};
use module::spirv::{Op, OpenclStd100Op as Std};

/// The rule that `call` breaks, if any. The number of operands is the emitter's to check.
pub(crate) fn fault(meaning: Friendly, call: Instruction<'_>) -> Option<&'static str> {
    let (result, arguments) = (call.ty(), call.arguments());
    let first = arguments.first()?.ty();
    let (is_right, rule) = match meaning {
        Friendly::Extended(instruction) => {
            let has_pointer = |(position, _)| {
                arguments.get(position).is_none_or(|given: &Value<'_>| given.ty().is_pointer())
            };
            let is_uniform = !is_of_one_type(instruction)
                || arguments.iter().all(|value| value.ty().scalar() == result.scalar());
            let is_right = suits(instruction, first, result)
                && is_uniform
                && size_position(instruction)
                    .and_then(|at| arguments.get(at))
                    .is_none_or(|size| size.ty().kind() == TypeKind::Int)
                && math::pointer_operand(instruction).is_none_or(has_pointer);
            (is_right, "the instruction is not defined for these types")
        }
        Friendly::Core { form, .. } => core_rule(form.opcode.op()?, result, &arguments)?,
        Friendly::Variable(_) => return None,
    };
    (!is_right).then_some(rule)
}

fn core_rule<'c>(op: Op, result: Type<'c>, arguments: &[Value<'c>]) -> Option<(bool, &'static str)> {
    use Op::*;
    let first = arguments[0].ty();
    // Cooperative matrices have rules of their own.
    if first.kind() == TypeKind::TargetExtension {
        return None;
    }
    let all_like_result = |values: &[Value<'c>]| values.iter().all(|value| value.ty() == result);
    let converts = |from: bool, to: bool| {
        (from && to && first.lanes() == result.lanes(), "it does not convert between these types")
    };
    Some(match op {
        IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod | SNegate | Not | BitwiseAnd | BitwiseOr
        | BitwiseXor | BitReverse => (
            result.is_int() && !result.is_bool() && all_like_result(arguments),
            "the operands must have the result's integer type",
        ),
        FAdd | FSub | FMul | FDiv | FRem | FMod | FNegate => (
            result.is_float() && all_like_result(arguments),
            "the operands must have the result's float type",
        ),
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract => {
            let (values, field) = arguments.split_at(arguments.len().saturating_sub(2));
            let has_scalar_field = field.iter().all(|bound| bound.ty().is_int() && !bound.ty().is_vector());
            (
                result.is_int() && all_like_result(values) && has_scalar_field,
                "it takes integers like its result, then a scalar offset and count",
            )
        }
        ConvertFToS | ConvertFToU => converts(first.is_float(), result.is_int()),
        ConvertSToF | ConvertUToF => converts(first.is_int(), result.is_float()),
        SatConvertSToU | SatConvertUToS | SConvert | UConvert => converts(first.is_int(), result.is_int()),
        FConvert => converts(first.is_float(), result.is_float()),
        IsNan | IsInf | IsFinite | IsNormal | SignBitSet => {
            (first.is_float() && first.lanes() == result.lanes(), "it tests floats, lane by lane")
        }
        LessOrGreater => (
            first.is_float()
                && result.is_int()
                && first.lanes() == result.lanes()
                && arguments.iter().all(|value| value.ty() == first),
            "it compares floats, lane by lane",
        ),
        GroupNonUniformBroadcast => {
            (arguments.get(1)?.ty() == result, "the value must have the result's type")
        }
        Dot => {
            (first.is_float() && first.is_vector() && first.scalar() == result, "it takes two float vectors")
        }
        AtomicLoad | AtomicStore | AtomicFlagClear | AtomicFlagTestAndSet => {
            (first.is_pointer(), "the first operand must be a pointer")
        }
        _ if (AtomicExchange..=AtomicXor).contains(&op) => {
            let first_value =
                if matches!(op, AtomicCompareExchange | AtomicCompareExchangeWeak) { 4 } else { 3 };
            let is_number =
                !result.is_vector() && (result.is_int() || op == AtomicExchange && result.is_float());
            (
                first.is_pointer() && is_number && all_like_result(arguments.get(first_value..)?),
                "it takes a pointer, and scalars like its result",
            )
        }
        _ if op == GroupNonUniformRotateKHR
            || (GroupNonUniformIAdd..=GroupNonUniformLogicalXor).contains(&op) =>
        {
            // A partitioned operation has a ballot in that place.
            let size = arguments.get(3).filter(|size| !size.ty().is_vector())?;
            (
                size.as_uint().is_some_and(u64::is_power_of_two),
                "the cluster size must be a constant power of two",
            )
        }
        _ => return None,
    })
}

fn is_vector_access(instruction: Std) -> bool {
    VECTOR_ACCESSES.iter().any(|row| row.3 == instruction)
}

/// The position of the `size_t` that stands beside the pointer of a vector load or store, or of `prefetch`.
pub(super) fn size_position(instruction: Std) -> Option<usize> {
    let (pointer, _) = math::pointer_operand(instruction)?;
    match instruction {
        Std::prefetch => Some(pointer + 1),
        _ => is_vector_access(instruction).then(|| pointer - 1),
    }
}

/// Whether every operand has the result's scalar type.
fn is_of_one_type(instruction: Std) -> bool {
    use Std::*;
    math::pointer_operand(instruction).is_none()
        && !matches!(
            instruction,
            ldexp | pown | rootn | ilogb | nan | select | shuffle | shuffle2 | s_upsample | u_upsample
        )
}

/// Whether an OpenCL.std instruction takes this kind of first operand, and gives this kind of result.
pub(super) fn suits(instruction: Std, first: Type<'_>, result: Type<'_>) -> bool {
    let number = instruction as u32;
    let takes_integers =
        (Std::s_abs as u32..=Std::u_mul24 as u32).contains(&number) || number >= Std::u_abs as u32;
    match instruction {
        Std::printf | Std::prefetch => first.is_pointer(),
        Std::shuffle | Std::shuffle2 | Std::bitselect | Std::select => first.scalar() == result.scalar(),
        _ if is_vector_access(instruction) => true,
        Std::nan => first.is_int() && result.is_float(),
        _ if takes_integers => first.is_int() && !first.is_bool() && result.is_int(),
        _ => first.is_float() && !result.is_void(),
    }
}

//! Tells a built-in from a user's function of the same name, such as C++'s `max(Pair, Pair)` or `abs(float)`.

use std::ops::RangeInclusive;

use builtins::opencl::atomics::Atomic;
use builtins::opencl::{Builtin, images, intel, memory};
use builtins::variables::Shape;
use builtins::{Number, Signature};
use ir::{Type, TypeKind};
use module::grammar::{self, OPENCL_STD};
use module::spirv::{Op, OpenclStd100Op as Std};

use crate::builtin_calls::operand_types::suits;

/// Whether a declaration with this mangled signature and this LLVM type is an overload of `builtin`.
pub(crate) fn fits(builtin: Builtin, signature: &Signature, ty: Type<'_>) -> bool {
    let (parameters, result) = (ty.parameters(), ty.result());
    let is_builtin_type = |parameter: &builtins::Type| match parameter.pointee().unwrap_or(parameter) {
        builtins::Type::Named(name) => {
            name.starts_with("ocl_")
                || name.starts_with("memory_")
                || name.starts_with("__spirv_")
                || name.starts_with("clk_")
        }
        _ => true,
    };
    let Some(&first) = parameters.first() else { return arity(builtin).contains(&0) };
    let number = signature.parameters.first().and_then(builtins::Type::number);
    let all_like_result = || parameters.iter().all(|parameter| parameter.scalar() == result.scalar());
    let has_right_types = match builtin {
        Builtin::WorkItem(_) => first.is_int() && result.is_int(),
        Builtin::Extended(instructions) => {
            suits(instructions.pick(number.unwrap_or(Number::Signed(32))), first, result)
        }
        Builtin::Relational(_) => {
            first.is_float() && result.is_int() && parameters.iter().all(|&other| other == first)
        }
        Builtin::TopBits(_) => first.is_int() && result.is_int(),
        Builtin::Dot if first.is_float() => all_like_result(),
        Builtin::Dot | Builtin::IntegerDot { .. } => {
            first.is_int()
                && first.bits() * first.lanes() == 32
                && parameters.get(1) == Some(&first)
                && result == first.scalar().with_int(32)
        }
        Builtin::Range(_) => first.is_pointer(),
        Builtin::BitField(_) => first.is_int() && first == result,
        Builtin::Convert { .. } => number.is_some() && !first.is_pointer() && first.lanes() == result.lanes(),
        Builtin::VectorAccess(_) => parameters.last().is_some_and(|last| last.is_pointer()),
        Builtin::Atomic(_) => first.is_pointer(),
        Builtin::Image(_) => {
            first.kind() == TypeKind::TargetExtension && first.integer_parameters().len() >= 6
        }
        Builtin::Intel(intel::Function::Block { .. } | intel::Function::MediaBlock(_)) => {
            result.is_void() || result.is_int()
        }
        Builtin::Memory(_) | Builtin::Group(_) | Builtin::Direct { .. } | Builtin::Intel(_) => true,
    };
    has_right_types
        && arity(builtin).contains(&parameters.len())
        && signature.parameters.iter().all(is_builtin_type)
}

fn arity(builtin: Builtin) -> RangeInclusive<usize> {
    use memory::Function::*;
    let exactly = |count: usize| count..=count;
    match builtin {
        Builtin::WorkItem(variable) => exactly(matches!(variable.shape, Shape::PerDimension { .. }).into()),
        Builtin::Extended(instructions) if instructions.signed == Std::printf => 1..=usize::MAX,
        Builtin::Extended(instructions) => exactly(
            grammar::extended(OPENCL_STD, instructions.signed as u32).map_or(0, |row| row.operands.len()),
        ),
        Builtin::Relational(op) | Builtin::TopBits(op) | Builtin::BitField(op) => exactly(operand_count(op)),
        Builtin::Dot => exactly(2),
        Builtin::IntegerDot { accumulates, .. } => exactly(2 + usize::from(accumulates)),
        Builtin::Direct { op, scope } => exactly(operand_count(op) - usize::from(scope.is_some())),
        Builtin::Range(_) => 2..=4,
        Builtin::Convert { .. } | Builtin::Memory(Fence(_) | ToSpace(_) | GetFence) => exactly(1),
        Builtin::VectorAccess(access) => {
            exactly(if format!("{:?}", access.instruction).starts_with("vload") { 2 } else { 3 })
        }
        Builtin::Memory(Barrier(_)) => 1..=2,
        Builtin::Memory(WorkItemFence) => exactly(3),
        Builtin::Memory(AsyncCopy) => exactly(4),
        Builtin::Memory(AsyncStridedCopy) => exactly(5),
        Builtin::Memory(WaitGroupEvents) | Builtin::Atomic(Atomic::Init) => exactly(2),
        Builtin::Atomic(Atomic::Legacy(ops)) => exactly(1 + super::atomics::value_count(ops.signed)),
        Builtin::Atomic(Atomic::C11(ops)) => 1 + super::atomics::value_count(ops.signed)..=6,
        Builtin::Image(images::Function::Read(_)) => 2..=5,
        Builtin::Image(images::Function::Write(_)) => 3..=4,
        Builtin::Image(_) | Builtin::Intel(intel::Function::Prefetch(_)) => exactly(1),
        Builtin::Intel(intel::Function::Block { .. }) => 1..=3,
        Builtin::Intel(intel::Function::MediaBlock(op)) => exactly(operand_count(op)),
        Builtin::Intel(intel::Function::SplitBarrier(..)) => 1..=2,
        Builtin::Intel(intel::Function::Motion) => 0..=usize::MAX,
        Builtin::Group(group) => usize::from(group.ops.signed != Op::GroupNonUniformElect)..=4,
    }
}

fn operand_count(op: Op) -> usize {
    module::Opcode::from(op).form().map_or(0, |form| form.operands.len())
}

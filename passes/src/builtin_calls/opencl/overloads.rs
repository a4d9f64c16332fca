//! Tells a built-in from a user's function of the same name, such as C++'s `max(Pair, Pair)` or `abs(float)`.

use std::ops::RangeInclusive;

use builtins::opencl::atomics::Atomic;
use builtins::opencl::memory::Function::*;
use builtins::opencl::{Builtin, groups, images, intel};
use builtins::variables::Shape;
use builtins::{Number, Signature};
use ir::{Type, TypeKind};
use module::grammar::{self, OPENCL_STD};
use module::spirv::{Op, OpenclStd100Op as Std};
use module::table::{self, Effect, Exchange, Kind};

use super::atomics::value_count;
use crate::builtin_calls::signatures::{breach, extended_breach};
use crate::support::calls::mangled_type;

/// Whether a declaration with this mangled signature and this LLVM type is an overload of `builtin`.
pub(crate) fn fits(builtin: Builtin, signature: &Signature, ty: Type<'_>) -> bool {
    let (parameters, result) = (ty.parameters(), ty.result());
    let number = signature.parameters.first().and_then(builtins::Type::number);
    arity(builtin).contains(&parameters.len())
        && has_types(builtin, number, &parameters, result)
        && signature.parameters.iter().all(is_builtin_type)
}

/// The built-in that a plain name such as `get_global_id` or `fmax` stands for. LLVM's types tell neither an integer's
/// sign nor what a pointer points to, so only those that depend on neither are taken.
pub(crate) fn without_mangling(name: &str, ty: Type<'_>) -> Option<(Option<Builtin>, Signature)> {
    let (builtin, types) = (Builtin::named(name).filter(|_| !ty.is_variadic())?, ty.parameters());
    let is_float = types.first().is_some_and(|first| first.is_float());
    let is_plain = match builtin {
        Builtin::WorkItem(_) | Builtin::Relational(_) | Builtin::TopBits(_) | Builtin::BitField(_) => true,
        Builtin::Memory(function) => matches!(function, Barrier(_) | Fence(_) | WorkItemFence),
        Builtin::Extended(ops) => {
            is_float || ops.signed == ops.unsigned && types.iter().all(|&ty| holds_numbers(ty))
        }
        Builtin::Dot | Builtin::Convert { .. } => is_float,
        Builtin::Group(group) => is_float || group.ops.signed == group.ops.unsigned,
        Builtin::Atomic(Atomic::Legacy(ops)) => ops.signed == ops.unsigned && ty.result().is_int(),
        _ => false,
    };
    let pointee = Some(ty.result()).filter(|&result| is_plain && holds_numbers(result));
    let parameters = types.iter().map(|&parameter| mangled_type(parameter, pointee.unwrap_or(parameter)));
    is_plain.then(|| (Some(builtin), Signature { name: name.into(), parameters: parameters.collect() }))
}

fn is_builtin_type(parameter: &builtins::Type) -> bool {
    match parameter.pointee().unwrap_or(parameter) {
        builtins::Type::Named(name) => {
            ["ocl_", "memory_", "__spirv_", "clk_"].iter().any(|start| name.starts_with(start))
        }
        _ => true,
    }
}

fn are_scalar_ints(types: &[Type<'_>]) -> bool {
    types.iter().all(|ty| ty.kind() == TypeKind::Int)
}

fn holds_numbers(ty: Type<'_>) -> bool {
    ty.is_int() || ty.is_float()
}

/// There are as many `parameters` as `arity` allows. `number` is what the mangled name says the first holds.
fn has_types<'c>(
    builtin: Builtin,
    number: Option<Number>,
    parameters: &[Type<'c>],
    result: Type<'c>,
) -> bool {
    let first = parameters.first().copied().unwrap_or(result);
    match builtin {
        Builtin::WorkItem(variable) => {
            are_scalar_ints(parameters)
                && result.is_int()
                && result.lanes() == if variable.shape == Shape::Mask { variable.shape.lanes() } else { 1 }
        }
        Builtin::Extended(instructions) if instructions.signed == Std::printf => first.is_pointer(),
        Builtin::Extended(instructions) => {
            extended_breach(instructions.pick(number.unwrap_or(Number::Signed(32))), result, parameters)
                .is_none()
        }
        Builtin::Relational(op) => {
            result.is_int() && breach(table::of(op), result.with_int(1), parameters).is_none()
        }
        Builtin::TopBits(_) => first.is_int() && are_scalar_ints(&[result]),
        Builtin::Dot if first.is_float() => {
            parameters.iter().all(|parameter| parameter.scalar() == result.scalar())
        }
        Builtin::Dot | Builtin::IntegerDot { .. } => {
            first.is_int()
                && first.bits() * first.lanes() == 32
                && parameters[1] == first
                && result == first.scalar().with_int(32)
                && parameters.get(2).is_none_or(|&total| total == result)
        }
        Builtin::Range(_) => first.is_pointer(),
        Builtin::BitField(op) => breach(table::of(op), result, parameters).is_none(),
        Builtin::Convert { to, .. } => {
            let holds = |ty: Type<'c>, number| match number {
                Number::Float(bits) => ty.is_float() && ty.bits() == bits,
                Number::BFloat => false,
                _ => ty.is_int(),
            };
            number.is_some_and(|from| holds(first, from))
                && holds(result, to)
                && first.lanes() == result.lanes()
        }
        Builtin::VectorAccess(_) => match *parameters {
            [offset, address] => holds_numbers(result) && are_scalar_ints(&[offset]) && address.is_pointer(),
            [value, offset, address] => {
                result.is_void() && holds_numbers(value) && are_scalar_ints(&[offset]) && address.is_pointer()
            }
            _ => false,
        },
        Builtin::Atomic(atomic) => first.is_pointer() && atomic_has_types(atomic, &parameters[1..], result),
        Builtin::Image(_) => {
            first.kind() == TypeKind::TargetExtension && first.integer_parameters().len() >= 6
        }
        Builtin::Memory(function) => match function {
            Barrier(_) | Fence(_) | WorkItemFence => are_scalar_ints(parameters),
            AsyncCopy | AsyncStridedCopy => {
                first.is_pointer()
                    && parameters[1].is_pointer()
                    && are_scalar_ints(&parameters[2..parameters.len() - 1])
            }
            WaitGroupEvents => are_scalar_ints(&[first]) && parameters[1].is_pointer(),
            ToSpace(_) => first.is_pointer() && result.is_pointer(),
            GetFence => first.is_pointer() && are_scalar_ints(&[result]),
        },
        Builtin::Group(group) => {
            let (takes_bool, gives_bool) = groups::booleans(group.ops.signed);
            let row = table::of(group.ops.pick(number.unwrap_or(Number::Signed(32))));
            let is_for_floats = row.exchange == Some(Exchange::Combines) && first.is_float();
            (!is_for_floats || !row.result.takes_only(Kind::Int))
                && (!takes_bool || are_scalar_ints(&[first]))
                && (!gives_bool || are_scalar_ints(&[result]))
                && parameters
                    .get(1..)
                    .is_none_or(|ids| are_scalar_ints(ids) && ids.iter().all(|&id| id == ids[0]))
        }
        Builtin::Intel(intel::Function::Block { .. } | intel::Function::MediaBlock(_)) => {
            result.is_void() || result.is_int()
        }
        Builtin::Intel(intel::Function::SplitBarrier(..)) => are_scalar_ints(parameters),
        Builtin::Direct { .. } | Builtin::Intel(_) => true,
    }
}

/// `rest` follows the pointer: the values, then the orders and the scope.
fn atomic_has_types<'c>(atomic: Atomic, rest: &[Type<'c>], result: Type<'c>) -> bool {
    let (Atomic::Legacy(ops) | Atomic::C11(ops)) = atomic else { return result.is_void() };
    let (values, ordering) = rest.split_at(value_count(ops.signed));
    let has_bits = |ty: Type<'c>| holds_numbers(ty) || ty.is_pointer();
    are_scalar_ints(ordering)
        && match (atomic, values) {
            (Atomic::Legacy(_), &[expected, wanted]) => {
                has_bits(wanted) && expected == wanted && result == wanted
            }
            (_, &[expected_at, wanted]) => {
                has_bits(wanted) && expected_at.is_pointer() && are_scalar_ints(&[result])
            }
            _ => result.is_void() == matches!(ops.signed, Op::AtomicStore | Op::AtomicFlagClear),
        }
}

fn arity(builtin: Builtin) -> RangeInclusive<usize> {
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
            exactly(if table::extended(access.instruction).effect == Effect::Reads { 2 } else { 3 })
        }
        Builtin::Memory(Barrier(_)) => 1..=2,
        Builtin::Memory(WorkItemFence) => exactly(3),
        Builtin::Memory(AsyncCopy) => exactly(4),
        Builtin::Memory(AsyncStridedCopy) => exactly(5),
        Builtin::Memory(WaitGroupEvents) | Builtin::Atomic(Atomic::Init) => exactly(2),
        Builtin::Atomic(Atomic::Legacy(ops)) => exactly(1 + value_count(ops.signed)),
        Builtin::Atomic(Atomic::C11(ops)) => 1 + value_count(ops.signed)..=6,
        Builtin::Image(images::Function::Read(_)) => 2..=5,
        Builtin::Image(images::Function::Write(_)) => 3..=4,
        Builtin::Image(_) | Builtin::Intel(intel::Function::Prefetch(_)) => exactly(1),
        Builtin::Intel(intel::Function::Block { .. }) => 1..=3,
        Builtin::Intel(intel::Function::MediaBlock(op)) => exactly(operand_count(op)),
        Builtin::Intel(intel::Function::SplitBarrier(..)) => 1..=2,
        Builtin::Intel(intel::Function::Motion) => 0..=usize::MAX,
        // Its id has an argument for each dimension.
        Builtin::Group(group) if group.ops.signed == Op::GroupBroadcast => 2..=4,
        Builtin::Group(group) => {
            let implied = 1 + usize::from(group.operation.is_some());
            let least = module::Opcode::from(group.ops.signed).form().map_or(0, |form| form.least_operands);
            least.saturating_sub(implied)..=operand_count(group.ops.signed).saturating_sub(implied)
        }
    }
}

fn operand_count(op: Op) -> usize {
    module::Opcode::from(op).form().map_or(0, |form| form.operands.len())
}

//! The atomics of OpenCL C 1.2 and 2.0.

use builtins::opencl::atomics::Atomic;
use builtins::opencl::memory::{DEFAULT_ORDER, SHARED_MEMORY};
use ir::{IntPredicate, Opcode, Value};
use module::spirv::{Op, Scope};

use super::{Call, memory};
use crate::support::addresses::base_of;

/// The number of arguments between the pointer and the memory order.
pub(super) fn value_count(op: Op) -> usize {
    match op {
        Op::AtomicLoad
        | Op::AtomicIIncrement
        | Op::AtomicIDecrement
        | Op::AtomicFlagTestAndSet
        | Op::AtomicFlagClear => 0,
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => 2,
        _ => 1,
    }
}

pub(super) fn rewrite<'c>(call: &Call<'_, 'c>, atomic: Atomic) -> Value<'c> {
    let (pointer, pointee) = (call.arguments[0], call.pointee(0));
    let (Atomic::Legacy(ops) | Atomic::C11(ops)) = atomic else {
        return *call.store(call.arguments[1], pointer, call.layout.alignment(call.arguments[1].ty()));
    };
    let (op, is_legacy) = (ops.pick(call.number(0)), matches!(atomic, Atomic::Legacy(_)));
    let (values, rest) = call.arguments[1..].split_at(value_count(op));
    let order = |position: usize| match is_legacy {
        true => call.i32(0),
        false => {
            memory::order(call, rest.get(position).copied().unwrap_or(call.i32(DEFAULT_ORDER)), SHARED_MEMORY)
        }
    };
    // A compare-exchange has two orders before its scope, and the others have one.
    let scope = rest
        .get(values.len().max(1))
        .map_or(call.i32(Scope::Device as u32), |&given| memory::scope(call, given));
    let apply = |op, result, rest: &[Value<'c>]| {
        call.spirv_on(op, pointee, result, &[&[pointer, scope, order(0)], rest].concat())
    };
    let compare_exchange = |expected: Value<'c>, wanted: Value<'c>| {
        let (expected, wanted) = (call.to_bits(expected), call.to_bits(wanted));
        let operands = [pointer, scope, order(0), order(1), wanted, expected];
        (call.spirv_on(Op::AtomicCompareExchange, wanted.ty(), wanted.ty(), &operands), expected)
    };
    match *values {
        [expected, wanted] if is_legacy => call.bits_as(compare_exchange(expected, wanted).0, call.ty),
        [expected_at, wanted] => {
            let alignment = call.layout.alignment(wanted.ty());
            let (found, expected) = compare_exchange(*call.load(wanted.ty(), expected_at, alignment), wanted);
            let report = |_| Some(*call.store(found, expected_at, alignment));
            let is_exchanged = || call.icmp(IntPredicate::Eq, found, expected);
            // A success may have handed that memory to another work-item, as pushing a node onto a list does.
            if base_of(expected_at).operation() == Some(Opcode::Alloca) {
                report(call.instruction);
            } else {
                call.choose(call.instruction, is_exchanged(), |_| None, report);
            }
            call.zext_or_trunc(is_exchanged(), call.ty)
        }
        [value] if op == Op::AtomicISub && value.ty().is_float() => {
            apply(Op::AtomicFAddEXT, call.ty, &[call.fneg(value)])
        }
        // llc 22 knows no name for these two.
        [] if op == Op::AtomicIIncrement && call.config.is_portable => {
            apply(Op::AtomicIAdd, call.ty, &[call.ty.uint(1)])
        }
        [] if op == Op::AtomicIDecrement && call.config.is_portable => {
            apply(Op::AtomicISub, call.ty, &[call.ty.uint(1)])
        }
        _ => apply(op, call.ty, values),
    }
}

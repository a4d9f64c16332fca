//! The atomics of OpenCL C 1.2 and those that 2.0 took from C11.

use module::spirv::Op;

use super::{ByType, find};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    /// `atomic_add` or `atom_add`: relaxed, with no order or scope among its arguments.
    Legacy(ByType<Op>),
    /// `atomic_fetch_add`, whose `_explicit` form takes an order and perhaps a scope.
    C11(ByType<Op>),
    /// `atomic_init`, a plain store.
    Init,
}

const MIN: ByType<Op> = ByType::new(Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT);
const MAX: ByType<Op> = ByType::new(Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT);
const ADD: ByType<Op> = ByType::new(Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT);

/// After `atomic_` or `atom_`.
pub const LEGACY: [(&str, ByType<Op>); 11] = [
    ("add", ADD),
    ("sub", ByType::all(Op::AtomicISub)),
    ("xchg", ByType::all(Op::AtomicExchange)),
    ("inc", ByType::all(Op::AtomicIIncrement)),
    ("dec", ByType::all(Op::AtomicIDecrement)),
    ("cmpxchg", ByType::all(Op::AtomicCompareExchange)),
    ("min", MIN),
    ("max", MAX),
    ("and", ByType::all(Op::AtomicAnd)),
    ("or", ByType::all(Op::AtomicOr)),
    ("xor", ByType::all(Op::AtomicXor)),
];

/// After `atomic_`. SPIR-V has no subtraction of floats: its caller adds the negation.
pub const C11: [(&str, ByType<Op>); 14] = [
    ("load", ByType::all(Op::AtomicLoad)),
    ("store", ByType::all(Op::AtomicStore)),
    ("exchange", ByType::all(Op::AtomicExchange)),
    ("compare_exchange_strong", ByType::all(Op::AtomicCompareExchange)),
    ("compare_exchange_weak", ByType::all(Op::AtomicCompareExchangeWeak)),
    ("fetch_add", ADD),
    ("fetch_sub", ByType::all(Op::AtomicISub)),
    ("fetch_min", MIN),
    ("fetch_max", MAX),
    ("fetch_and", ByType::all(Op::AtomicAnd)),
    ("fetch_or", ByType::all(Op::AtomicOr)),
    ("fetch_xor", ByType::all(Op::AtomicXor)),
    ("flag_test_and_set", ByType::all(Op::AtomicFlagTestAndSet)),
    ("flag_clear", ByType::all(Op::AtomicFlagClear)),
];

pub(super) fn named(name: &str) -> Option<Atomic> {
    if let Some(operation) = name.strip_prefix("atom_") {
        return find(&LEGACY, operation).map(Atomic::Legacy);
    }
    let operation = name.strip_prefix("atomic_")?;
    (find(&LEGACY, operation).map(Atomic::Legacy))
        .or_else(|| find(&C11, operation.strip_suffix("_explicit").unwrap_or(operation)).map(Atomic::C11))
        .or((operation == "init").then_some(Atomic::Init))
}

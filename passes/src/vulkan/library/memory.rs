//! Vector loads and stores, and the atomics that Vulkan lacks.

use ir::{Instruction, IntPredicate, Type, Value};
use module::spirv::{Op, OpenclStd100Op as Std};

use crate::memory::atomics::called_type;
use crate::session::{Rewrite, Session};

pub(super) fn applies(op: Op, call: Instruction<'_>) -> bool {
    match op {
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear | Op::AtomicCompareExchangeWeak => true,
        Op::LifetimeStart | Op::LifetimeStop | Op::PtrEqual | Op::PtrNotEqual => true,
        Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => called_type(call).is_float(),
        _ => false,
    }
}

pub(super) fn core<'c>(session: &Session<'c>, op: Op, call: Instruction<'c>) -> Option<Rewrite<'c>> {
    let (given, word, void) = (call.arguments(), session.int(32), session.context.void());
    let with = |op, cell, result, more: &[Value<'c>]| {
        Some(session.spirv_on(op, cell, result, &[given.get(..3)?, more].concat()))
    };
    Some(match (op, &given[..]) {
        (Op::LifetimeStart | Op::LifetimeStop, _) => Rewrite::Erase,
        (Op::PtrEqual, &[left, right]) => session.try_icmp(IntPredicate::Eq, left, right)?.into(),
        (Op::PtrNotEqual, &[left, right]) => session.try_icmp(IntPredicate::Ne, left, right)?.into(),
        (Op::AtomicFlagTestAndSet, _) => {
            session.is_not_zero(with(Op::AtomicExchange, word, word, &[word.uint(1)])?).into()
        }
        (Op::AtomicFlagClear, _) => with(Op::AtomicStore, word, void, &[word.zero()])?.into(),
        (Op::AtomicCompareExchangeWeak, _) => {
            with(Op::AtomicCompareExchange, call.ty(), call.ty(), given.get(3..)?)?.into()
        }
        // Atomics on floats need a feature, and those on their bits do the same.
        _ => {
            let (bits, stored) =
                (called_type(call).as_int(), given.get(3).map(|&value| session.to_bits(value)));
            match call.ty().is_void() {
                true => with(op, bits, void, stored.as_slice())?.into(),
                false => session.bitcast(with(op, bits, bits, stored.as_slice())?, call.ty()).into(),
            }
        }
    })
}

pub(super) fn extended<'c>(
    session: &Session<'c>,
    function: Std,
    call: Instruction<'c>,
) -> Option<Rewrite<'c>> {
    let place = |ty: Type<'c>, index: Value<'c>, base| {
        let first = session.mul(index, index.ty().uint(ty.lanes().into()));
        (session.gep(ty.scalar(), base, &[first], false), session.layout.alignment(ty.scalar()))
    };
    match (function, &call.arguments()[..]) {
        (Std::prefetch, _) => Some(Rewrite::Erase),
        (Std::vloadn, &[index, base, _]) => {
            let (address, alignment) = place(call.ty(), index, base);
            Some((*session.load(call.ty(), address, alignment)).into())
        }
        (Std::vstoren, &[value, index, base]) => {
            let (address, alignment) = place(value.ty(), index, base);
            session.store(value, address, alignment);
            Some(Rewrite::Erase)
        }
        _ => None,
    }
}

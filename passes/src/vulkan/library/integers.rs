//! OpenCL's integer functions.

use ir::{IntPredicate, Opcode, Type, Value};
use module::spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as Std};

use crate::session::Session;

pub(super) fn core<'c>(
    session: &Session<'c>,
    op: Op,
    ty: Type<'c>,
    given: &[Value<'c>],
) -> Option<Value<'c>> {
    match (op, given) {
        (Op::SRem, &[left, right]) => session.try_binary(Opcode::SRem, left, right),
        (Op::BitCount, &[value]) if value.ty().is_int() && ty.is_int() => {
            Some(session.zext_or_trunc(session.extended(Std::popcount, &[value]), ty))
        }
        _ => None,
    }
}

pub(super) fn extended<'c>(
    session: &Session<'c>,
    function: Std,
    ty: Type<'c>,
    given: &[Value<'c>],
) -> Option<Value<'c>> {
    let name = format!("{function:?}");
    let (is_signed, name) =
        name.strip_prefix("s_").map_or((false, name.trim_start_matches("u_")), |rest| (true, rest));
    let integers = Integers { session, ty: Some(ty).filter(|ty| ty.is_int())?, is_signed };
    Some(match (name, given) {
        ("abs", &[value]) if is_signed => session.glsl(Glsl::SAbs, &[value]),
        ("abs", &[value]) => value,
        ("min", &[left, right]) => integers.min(left, right),
        ("max", &[left, right]) => integers.max(left, right),
        ("clamp", &[value, least, most]) => integers.min(integers.max(value, least), most),
        ("abs_diff", &[left, right]) => session.sub(integers.max(left, right), integers.min(left, right)),
        ("hadd", &[left, right]) => {
            session.add(session.and(left, right), integers.shifted(session.xor(left, right), 1))
        }
        ("rhadd", &[left, right]) => {
            session.sub(session.or(left, right), integers.shifted(session.xor(left, right), 1))
        }
        ("add_sat", &[left, right]) if !is_signed => {
            session.add(integers.min(left, session.not(right)), right)
        }
        ("sub_sat", &[left, right]) if !is_signed => session.sub(integers.max(left, right), right),
        ("add_sat", &[left, right]) => integers.saturated(left, session.not(right), session.add(left, right)),
        ("sub_sat", &[left, right]) => integers.saturated(left, right, session.sub(left, right)),
        ("mul24", &[left, right]) => session.mul(left, right),
        ("mad24", &[left, right, addend]) => session.add(session.mul(left, right), addend),
        ("mul_hi", &[left, right]) => integers.high_product(left, right),
        ("mad_hi", &[left, right, addend]) => session.add(integers.high_product(left, right), addend),
        ("mad_sat", &[left, right, addend]) => {
            let [left, right, addend] = [left, right, addend].map(|value| integers.doubled(value));
            super::conversions::clamped(
                session,
                session.add(session.mul(left, right), addend),
                ty,
                [is_signed; 2],
            )
        }
        ("upsample", &[high, low]) => session.or(
            session.shl_by(session.zext_or_trunc(high, ty), ty.bits() / 2),
            session.zext_or_trunc(low, ty),
        ),
        ("rotate", &[value, amount]) => {
            let within = |amount| session.and(amount, ty.uint((ty.bits() - 1).into()));
            session.or(session.shl(value, within(amount)), session.lshr(value, within(session.neg(amount))))
        }
        ("clz" | "ctz" | "popcount", &[value]) => session.zext_or_trunc(count(session, function, value), ty),
        _ => return None,
    })
}

/// In 32 bits, the only width for which Vulkan counts bits.
fn count<'c>(session: &Session<'c>, function: Std, value: Value<'c>) -> Value<'c> {
    let (bits, word) = (value.ty().bits(), value.ty().with_int(32));
    if bits == 64 {
        let [low, high] = [0, 32].map(|shift| {
            count(session, function, session.zext_or_trunc(session.lshr_by(value, shift), word))
        });
        let first = if function == Std::clz { high } else { low };
        let goes_on = session.icmp(IntPredicate::Eq, first, word.uint(32));
        let sum = session.add(low, high);
        return if function == Std::popcount { sum } else { session.select(goes_on, sum, first) };
    }
    // Both instructions give -1 if no bit is set.
    let wide = session.zext_or_trunc(value, word);
    match function {
        Std::clz => session.sub(word.uint((bits - 1).into()), session.glsl(Glsl::FindUMsb, &[wide])),
        Std::ctz => {
            session.glsl(Glsl::UMin, &[session.glsl(Glsl::FindILsb, &[wide]), word.uint(bits.into())])
        }
        _ => session.spirv(Op::BitCount, word, &[wide]),
    }
}

struct Integers<'a, 'c> {
    session: &'a Session<'c>,
    ty: Type<'c>,
    is_signed: bool,
}

impl<'c> Integers<'_, 'c> {
    fn min(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.session.glsl(if self.is_signed { Glsl::SMin } else { Glsl::UMin }, &[left, right])
    }

    fn max(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.session.glsl(if self.is_signed { Glsl::SMax } else { Glsl::UMax }, &[left, right])
    }

    fn shifted(&self, value: Value<'c>, bits: u32) -> Value<'c> {
        if self.is_signed { self.session.ashr_by(value, bits) } else { self.session.lshr_by(value, bits) }
    }

    fn doubled(&self, value: Value<'c>) -> Value<'c> {
        self.session.resize(value, self.ty.with_int(2 * self.ty.bits()), self.is_signed)
    }

    /// A difference has overflowed if the sign of `left` is neither that of `taken` nor that of the result.
    fn saturated(&self, left: Value<'c>, taken: Value<'c>, wrapped: Value<'c>) -> Value<'c> {
        let (session, top) = (self.session, self.ty.bits() - 1);
        let has_overflowed =
            session.is_negative(session.and(session.xor(left, taken), session.xor(left, wrapped)));
        session.select(has_overflowed, session.xor(session.ashr_by(left, top), self.ty.mask(0..top)), wrapped)
    }

    fn high_product(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let (session, ty) = (self.session, self.ty);
        if ty.bits() < 32 {
            return session.zext_or_trunc(
                session.lshr_by(session.mul(self.doubled(left), self.doubled(right)), ty.bits()),
                ty,
            );
        }
        let op = if self.is_signed { Op::SMulExtended } else { Op::UMulExtended };
        session.member(session.spirv(op, session.context.structure(&[ty, ty], false), &[left, right]), 1)
    }
}

//! `fmod`, `remainder` and `remquo`, by long division of integers.
//!
//! They must be exact, and those of libclc are not on a device that flushes subnormal numbers.

use ir::IntPredicate::{Eq, Uge, Ugt};
use ir::{Function, Instruction, Linkage, Opcode, Type, Value};
use module::spirv::OpenclStd100Op as Std;

use crate::session::Session;
use crate::support::floats::Format;

/// `remquo` gives this much of the quotient.
const QUOTIENT_MASK: u64 = 0x7F;

pub(super) fn of<'c>(session: &Session<'c>, function: Std, call: Instruction<'c>) -> Value<'c> {
    let (given, helper) = (call.arguments(), helper(session, call.ty().scalar()));
    session.position_before(call);
    let (is_nearest, mut offsets) = (session.int(1).uint((function != Std::fmod).into()), (0..).step_by(4));
    session.by_lanes(call.ty(), &given[..2], |lanes| {
        let both = *session.call(helper, &[lanes[0], lanes[1], is_nearest]);
        if let Some((&pointer, offset)) = given.get(2).zip(offsets.next()) {
            session.store(session.extract_value(both, &[1]), session.offset_by(pointer, offset), 4);
        }
        session.extract_value(both, &[0])
    })
}

/// It returns the remainder and the quotient. This leaves the builder elsewhere.
fn helper<'c>(session: &Session<'c>, ty: Type<'c>) -> Function<'c> {
    let both = session.context.structure(&[ty, session.int(32)], false);
    let function =
        session.declare(format!("spirv.remainder.{ty}"), both.function(&[ty, ty, session.int(1)], false));
    if function.is_declaration() {
        function.set_linkage(Linkage::Internal);
        define(session, function, ty);
    }
    function
}

fn define<'c>(session: &Session<'c>, function: Function<'c>, ty: Type<'c>) {
    let [entry, step, end] = ["entry", "step", "end"].map(|name| function.add_block(name));
    let (given, format) = (Vec::from_iter(function.parameters()), Format::of(ty));
    let (int, fraction) = (session.int(ty.bits().max(32)), format.fraction_bits);
    let (one, infinity, sign) =
        (int.uint(1), int.uint(format.infinity()), int.mask(format.bits - 1..format.bits));
    // The zeros above the digits of a normal number.
    let room = int.uint((int.bits() - fraction - 1).into());
    let least = |left, right| session.llvm("umin", &[left, right]);

    session.position_at_end(entry);
    let [x, y] = [0, 1].map(|at| session.zext_or_trunc(session.to_bits(given[at]), int));
    let sizes = [x, y].map(|bits| session.and(bits, int.mask(0..format.bits - 1)));
    // Each operand is its digits times two to the power of this, in units of the least subnormal number.
    let powers =
        sizes.map(|size| session.sub(session.llvm("umax", &[session.lshr_by(size, fraction), one]), one));
    let [dividend, divisor] = [0, 1].map(|at| session.sub(sizes[at], session.shl_by(powers[at], fraction)));
    let power = least(powers[0], powers[1]);
    // A divisor that is two places higher is already more than twice the dividend.
    let divisor =
        session.shl(session.llvm("umax", &[divisor, one]), least(session.sub(powers[1], power), int.uint(2)));
    let starts = [dividend, int.zero(), session.sub(powers[0], power)];
    session.branch(step);

    session.position_at_end(step);
    let phis = starts.map(|_| session.phi(int));
    let places = least(*phis[2], room);
    let raised = session.shl(*phis[0], places);
    let digit = session.binary(Opcode::UDiv, raised, divisor);
    let rest = session.sub(raised, session.mul(digit, divisor));
    let (quotient, left) = (session.add(session.shl(*phis[1], places), digit), session.sub(*phis[2], places));
    for ((phi, start), next) in phis.into_iter().zip(starts).zip([rest, quotient, left]) {
        phi.add_incoming(start, entry);
        phi.add_incoming(next, step);
    }
    session.branch_if(session.is_zero(left), end, step);

    session.position_at_end(end);
    // A tie goes to the even quotient.
    let twice = session.add(session.add(rest, rest), session.and(quotient, one));
    let is_finite = session.icmp(Ugt, infinity, sizes[1]);
    let goes_up = session.and(session.and(given[2], is_finite), session.icmp(Ugt, twice, divisor));
    let rest = session.select(goes_up, session.sub(divisor, rest), rest);
    let shift = least(session.sub(session.leading_zeros(rest), room), power);
    let size = session.add(session.shl_by(session.sub(power, shift), fraction), session.shl(rest, shift));
    let size = session.select(session.icmp(Eq, rest, int.zero()), rest, size);
    let bits = session.or(size, session.xor(session.and(x, sign), session.select(goes_up, sign, int.zero())));
    let is_undefined = session
        .or(session.icmp(Uge, sizes[0], infinity), session.icmp(Uge, session.sub(sizes[1], one), infinity));
    let bits = session.select(is_undefined, int.mask(fraction - 1..format.bits - 1), bits);
    let quotient =
        session.and(session.add(quotient, session.zext_or_trunc(goes_up, int)), int.uint(QUOTIENT_MASK));
    let is_negative = session.is_not_zero(session.and(session.xor(x, y), sign));
    let quotient = session.select(
        is_undefined,
        int.zero(),
        session.select(is_negative, session.neg(quotient), quotient),
    );
    let value = session.bitcast(session.zext_or_trunc(bits, ty.as_int()), ty);
    let both = session.insert_value(function.signature().result().poison(), &[0], value);
    session.ret(Some(session.insert_value(both, &[1], session.zext_or_trunc(quotient, session.int(32)))));
}

//! Loads and stores under a mask, lane by lane, and the intrinsics that compute an address.

use ir::{Instruction, Type, Value};
use module::Diagnostic;

use super::vectors::combine;
use super::{Call, Expansion};
use crate::support::addresses::alignment_at;
use crate::support::calls::argument_alignment;

/// Where the lanes of a vector are in memory.
pub(super) struct Places<'c> {
    pub(super) addresses: Vec<Value<'c>>,
    pub(super) alignment: u32,
    /// Whether the lanes follow each other bit by bit, so that one may begin inside the byte at its address.
    pub(super) shares_bytes: bool,
}

impl<'c> Places<'c> {
    /// For argument `position`: a vector of addresses, or the address of the first lane. With a `packed` mask,
    /// only its set lanes take up room.
    pub(super) fn of(
        call: &Call<'_, 'c>,
        position: u32,
        ty: Type<'c>,
        packed: Option<Value<'c>>,
    ) -> Result<Self, Diagnostic> {
        let (pointer, alignment) =
            (call.arguments[position as usize], argument_alignment(call.instruction, position));
        if pointer.ty().is_vector() {
            return Ok(Self { addresses: call.lanes(pointer), alignment, shares_bytes: false });
        }
        let Some(mask) = packed else {
            let bits =
                if ty.scalar().is_pointer() { call.layout.pointer_bits(ty.space()) } else { ty.bits() };
            let shares_bytes = !bits.is_multiple_of(8);
            if shares_bytes && call.ty.is_void() {
                return Err(Diagnostic::unsupported(
                    "a kernel cannot express a masked store to lanes that share a byte",
                )
                .with_help("widen the lanes to whole bytes"));
            }
            let address = |lane: u32| call.offset_by(pointer, (lane * bits / 8).into());
            let alignment = if shares_bytes { 1 } else { alignment_at(alignment, (bits / 8).into()) };
            return Ok(Self { addresses: (0..ty.lanes()).map(address).collect(), alignment, shares_bytes });
        };
        // These lie in memory as an array does, not as a vector.
        let (bytes, mut offset) = (call.layout.size(ty.scalar()), call.size(0));
        let address = |lane| {
            let here = call.offset(pointer, offset);
            offset = call.add(offset, call.select(call.member(mask, lane), call.size(bytes), call.size(0)));
            here
        };
        let addresses = (0..ty.lanes()).map(address).collect();
        Ok(Self { addresses, alignment: alignment_at(alignment, bytes), shares_bytes: false })
    }

    fn load_lane(&self, call: &Call<'_, 'c>, lane: u32, ty: Type<'c>) -> Value<'c> {
        let address = self.addresses[lane as usize];
        if !self.shares_bytes {
            return *call.load(ty, address, self.alignment);
        }
        let start = lane * ty.bits() % 8;
        let bytes = call.load(call.int((start + ty.bits()).next_multiple_of(8)), address, self.alignment);
        call.zext_or_trunc(call.lshr_by(*bytes, start), ty)
    }

    pub(super) fn load(&self, call: &Call<'_, 'c>, mask: Value<'c>, otherwise: Value<'c>) -> Value<'c> {
        let lane = |lane: u32| {
            let kept = call.member(otherwise, lane);
            when(call, call.member(mask, lane), Some(kept), || Some(self.load_lane(call, lane, kept.ty())))
                .unwrap_or(kept)
        };
        call.compose(otherwise.ty(), &(0..otherwise.ty().lanes()).map(lane).collect::<Vec<_>>())
    }

    pub(super) fn store(&self, call: &Call<'_, 'c>, mask: Value<'c>, vector: Value<'c>) -> Value<'c> {
        for (lane, &address) in (0..).zip(&self.addresses) {
            when(call, call.member(mask, lane), None, || {
                Some(*call.store(call.member(vector, lane), address, self.alignment))
            });
        }
        vector
    }
}

/// Builds `access` under a branch, unless the condition is constant.
fn when<'c>(
    call: &Call<'_, 'c>,
    is_set: Value<'c>,
    otherwise: Option<Value<'c>>,
    access: impl FnOnce() -> Option<Value<'c>>,
) -> Option<Value<'c>> {
    match is_set.as_uint() {
        Some(1) => access(),
        _ if is_set.is_constant() => otherwise,
        _ => call.choose(call.instruction, is_set, |_: Instruction<'c>| access(), |_| otherwise),
    }
}

pub(super) fn load<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [_, mask, otherwise] = call.take();
    Ok(Places::of(call, 0, call.ty, call.name.ends_with("expandload").then_some(mask))?
        .load(call, mask, otherwise))
}

pub(super) fn store<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [vector, _, mask] = call.take();
    Ok(Places::of(call, 1, vector.ty(), call.name.ends_with("compressstore").then_some(mask))?
        .store(call, mask, vector))
}

pub(super) fn histogram<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [buckets, operand, mask] = call.take();
    let (name, alignment) =
        (call.name.trim_start_matches("experimental.vector.histogram."), call.layout.alignment(operand.ty()));
    for (bucket, is_set) in call.lanes(buckets).into_iter().zip(call.lanes(mask)) {
        when(call, is_set, None, || {
            let count = *call.load(operand.ty(), bucket, alignment);
            Some(*call.store(combine(call, name, count, operand), bucket, alignment))
        });
    }
    Ok(operand)
}

/// Steps back by the bits that go, so that the driver still knows what the pointer points into.
pub(super) fn mask_pointer<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [pointer, mask] = call.take();
    Ok(call.offset(
        pointer,
        call.neg(call.and(call.zext_or_trunc(call.to_bits(pointer), mask.ty()), call.not(mask))),
    ))
}

pub(super) fn load_relative<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [table, offset] = call.take();
    Ok(call.offset(table, *call.load(call.int(32), call.offset(table, offset), 4)))
}

/// `llvm.cond.loop` spins for ever in the place of a trap. On a device that would hang the driver.
pub(super) fn trap_if<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [condition] = call.take();
    call.choose(call.instruction, condition, |_| Some(call.intrinsic("trap", &[], &[])), |_| None);
    Ok(condition)
}

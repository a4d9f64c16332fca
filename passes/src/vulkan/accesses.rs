//! Splits loads and stores until each is one that a device address can be used for.
//!
//! ```text
//! load { i32, float }, ptr addrspace(1) %p      →   a load for each member
//! load i32, ptr addrspace(1) %p, align 2        →   two loads of i16
//! store i8 %b, ptr addrspace(1) %p              →   two atomics on its word, if the device cannot store bytes
//! ```
//!
//! An aggregate would need a second type with offsets. And Vulkan wants each access aligned to its largest scalar:
//! VUID-StandaloneSpirv-PhysicalStorageBuffer64-06314.

use builtins::space::{LOCAL, PRIVATE};
use ir::{Instruction, Opcode, Type, Value};
use module::Target;
use module::spirv::{Capability, MemorySemantics, Op, Scope};

use crate::analysis::accessing::accessed_type;
use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::pieces::Access;

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: loads and stores of aggregates, and misaligned ones in global memory, to their pieces",
    triggers: &[Trigger::Opcode(&[Opcode::Load, Opcode::Store], applies)],
    ..super::pass("spirv-vulkan-accesses", Phase::Vulkan, Body::Each(rewrite))
};

fn lane_bytes(ty: Type<'_>) -> u32 {
    if ty.scalar().is_pointer() { 8 } else { ty.bits() / 8 }
}

fn applies(site: &Site<'_, '_>) -> bool {
    let (access, ty) = (site.instruction, accessed_type(site.instruction));
    let is_number = ty.is_int() || ty.is_float() || ty.is_pointer();
    ty.is_aggregate()
        || is_number
            && !matches!(access.address().ty().space(), PRIVATE | LOCAL)
            && (access.alignment() < lane_bytes(ty) || !can_store(&site.config.target, lane_bytes(ty)))
}

fn can_store(target: &Target, bytes: u32) -> bool {
    match bytes {
        1 => target.can(Capability::StorageBuffer8BitAccess),
        2 => target.can(Capability::StorageBuffer16BitAccess),
        _ => true,
    }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let (ty, access) = (accessed_type(old), Access::of(session, old));
    let stored = (old.opcode() == Opcode::Store).then(|| old.operand(0));
    if ty.is_aggregate() {
        return crate::memory::accesses::rewrite(session, old);
    }
    let (bytes, unit) = (lane_bytes(ty), old.alignment().min(lane_bytes(ty)));
    if ty.is_vector() {
        let offsets = (0..ty.lanes()).map(|lane| u64::from(lane * bytes));
        let Some(value) = stored else {
            return Ok(session
                .join_lanes(ty, &offsets.map(|at| access.load(ty.scalar(), at)).collect::<Vec<_>>())
                .into());
        };
        offsets.zip(session.lanes(value)).for_each(|(at, lane)| _ = access.store(lane, at));
        return Ok(Rewrite::Erase);
    }
    if unit == bytes {
        return Ok(within_word(session, old, stored));
    }
    let (whole, piece, offsets) =
        (session.int(8 * bytes), session.int(8 * unit), (0..bytes).step_by(unit as usize));
    let Some(bits) = stored.map(|value| session.to_bits(value)) else {
        let pieces = offsets
            .map(|at| session.shl_by(session.zext_or_trunc(access.load(piece, at.into()), whole), 8 * at));
        return Ok(session.bits_as(pieces.fold(whole.zero(), |all, next| session.or(all, next)), ty).into());
    };
    offsets.for_each(|at| {
        _ = access.store(session.zext_or_trunc(session.lshr_by(bits, 8 * at), piece), at.into())
    });
    Ok(Rewrite::Erase)
}

fn within_word<'c>(session: &Session<'c>, old: Instruction<'c>, stored: Option<Value<'c>>) -> Rewrite<'c> {
    let (word, byte) = (session.int(32), session.and(session.to_bits(old.address()), session.size(3)));
    let address = session.offset(old.address(), session.neg(byte));
    let shift = session.shl_by(session.zext_or_trunc(byte, word), 3);
    let Some(value) = stored else {
        let loaded = session.load(word, address, 4);
        loaded.set_volatile(old.is_volatile());
        return session
            .bits_as(session.zext_or_trunc(session.lshr(*loaded, shift), old.ty().as_int()), old.ty())
            .into();
    };
    store_among_neighbours(session, address, shift, session.to_bits(value));
    Rewrite::Erase
}

/// Changes some bits of a word whose others may belong to other work-items. `shift` has the word's type.
pub(super) fn store_among_neighbours<'c>(
    session: &Session<'c>,
    address: Value<'c>,
    shift: Value<'c>,
    bits: Value<'c>,
) {
    let (word, scope) =
        (shift.ty(), if address.ty().space() == LOCAL { Scope::Workgroup } else { Scope::Device });
    let order = [session.i32(scope as u32), session.i32(MemorySemantics::RELAXED.bits())];
    let new = session.shl(session.zext_or_trunc(bits, word), shift);
    // Only bits that differ are changed, so work-items that store the same value do not disturb a reader.
    let kept = session.or(session.not(session.shl(word.mask(0..bits.ty().bits()), shift)), new);
    for (op, operand) in [(Op::AtomicAnd, kept), (Op::AtomicOr, new)] {
        session.spirv_on(op, word, word, &[address, order[0], order[1], operand]);
    }
}

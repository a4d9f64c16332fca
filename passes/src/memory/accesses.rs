//! Splits loads and stores of types that SPIR-V cannot keep in memory, touching only the bytes that LLVM would.
//!
//! ```text
//! load i1            →  trunc (load i8)
//! load i24           →  (load i16) | (load i8 at 2) << 16
//! load <12 x i1>     →  bitcast (load i12)
//! load { i1, i24 }   →  a load for each member
//! ```
//!
//! Vectors of whole bytes and integers of whole words are left to the passes that split those values.

use ir::{Instruction, Opcode};
use module::{Diagnostic, ErrorKind};

use crate::analysis::accessing::accessed_type;
use crate::analysis::sizes::{MAX_LEAVES, leaf_count};
use crate::analysis::types::{MAX_INT_BITS, is_standard_width};
use crate::analysis::{Facts, TypeFacts};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::pieces::Access;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Loads and stores of such types, to their pieces",
    triggers: &[Trigger::Typed(&[Opcode::Load, Opcode::Store], Facts::MISLAID, |site| {
        !site.is_atomic() && applies(&site.analyses.types, site.instruction)
    })],
    ..Pass::new("spirv-accesses", Phase::Memory, Body::Each(rewrite))
};

fn applies<'c>(types: &TypeFacts<'c>, access: Instruction<'c>) -> bool {
    let ty = accessed_type(access);
    match ty.is_aggregate() {
        true => types.of(ty).contains(Facts::MISLAID),
        false => ty.is_int() && !is_standard_width(ty.bits()) && !ty.bits().is_multiple_of(64),
    }
}

pub(crate) fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let (access, ty) = (Access::of(session, old), accessed_type(old));
    let stored = (old.opcode() == Opcode::Store).then(|| old.operand(0));
    if leaf_count(ty) > MAX_LEAVES || !ty.is_aggregate() && ty.bits() * ty.lanes() > MAX_INT_BITS {
        let cause = format!(
            "a value that must be split for memory is past the limit of {MAX_LEAVES} members or bits"
        );
        return Err(Diagnostic::error(ErrorKind::Limit, cause).with_help("copy it with llvm.memcpy"));
    }
    if ty.is_aggregate() {
        let places = (0..ty.length()).map(|index| (ty.member(index), session.layout.offset(ty, index)));
        let Some(value) = stored else {
            return Ok(session
                .compose(ty, &places.map(|(member, at)| access.load(member, at)).collect::<Vec<_>>())
                .into());
        };
        places.zip(session.members(value)).for_each(|((_, at), member)| _ = access.store(member, at));
        return Ok(Rewrite::Erase);
    }
    // A vector's lanes lie in memory as the bits of one integer do.
    let exact = session.int(ty.bits() * ty.lanes());
    let whole_bytes = session.int(exact.bits().next_multiple_of(8));
    let pieces = pieces(whole_bytes.bits());
    let Some(value) = stored else {
        let loaded = pieces.map(|(start, bits)| {
            session.shl_by(
                session.zext_or_trunc(access.load(session.int(bits), (start / 8).into()), whole_bytes),
                start,
            )
        });
        let whole = loaded.fold(whole_bytes.zero(), |whole, piece| session.or(whole, piece));
        return Ok(session.bitcast(session.zext_or_trunc(whole, exact), ty).into());
    };
    // A poison lane would spoil that whole integer, whereas a store keeps the other lanes.
    let value = if ty.is_vector() && !value.is_constant() { session.freeze(value) } else { value };
    let whole = session.zext_or_trunc(session.bitcast(value, exact), whole_bytes);
    for (start, bits) in pieces {
        access.store(
            session.zext_or_trunc(session.lshr_by(whole, start), session.int(bits)),
            (start / 8).into(),
        );
    }
    Ok(Rewrite::Erase)
}

/// The start and width of each piece of an integer of whole bytes: all its words, then 32, 16 and 8 bits.
fn pieces(bits: u32) -> impl Iterator<Item = (u32, u32)> {
    let widths = [bits & !63, bits & 32, bits & 16, bits & 8].into_iter().filter(|&width| width != 0);
    widths.scan(0, |start, width| Some((std::mem::replace(start, *start + width), width)))
}

//! Rewrites bitcasts that change the number of lanes, unless SPIR-V has both types.
//!
//! ```text
//! bitcast <4 x i1> %m to i4           →  zext(%m[0]) | zext(%m[1]) << 1 | …
//! bitcast <24 x i8> %v to <3 x i64>   →  a bitcast of lanes 0 to 15, and one of lanes 16 to 23
//! ```
//!
//! Afterwards the passes that change types see only bitcasts that work lane by lane.

use ir::{Instruction, Opcode, Type, Value};

use crate::analysis::Facts;
use crate::analysis::types::is_standard_width;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Bitcasts that regroup the lanes of a type that SPIR-V lacks",
    triggers: &[Trigger::Opcode(&[Opcode::BitCast], |site| applies(site.instruction, site.held))],
    ..Pass::new("spirv-bitcasts", Phase::Values, Body::Each(rewrite))
};

/// `held` are the facts of both types.
fn applies(bitcast: Instruction<'_>, held: Facts) -> bool {
    let (from, to) = (bitcast.operand(0).ty(), bitcast.ty());
    let changes_shape = from.lanes() != to.lanes() || from.is_vector() != to.is_vector();
    let (fewer, more) = (from.lanes().min(to.lanes()), from.lanes().max(to.lanes()));
    let lacks_type = held.intersects(Facts::BOOL | Facts::ODD_INT | Facts::WIDE_INT | Facts::ODD_VECTOR);
    from == to || changes_shape && (lacks_type || fewer == more || !more.is_multiple_of(fewer))
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let (value, to) = (old.operand(0), old.ty());
    if value.ty() == to {
        return Ok(value.into());
    }
    let lanes = if to.lanes() == value.ty().lanes() {
        vec![session.bitcast(session.lanes(value)[0], to.scalar())]
    } else if is_standard_width(value.ty().bits()) && is_standard_width(to.bits()) {
        return Ok(by_chunks(session, value, to).into());
    } else {
        by_bits(session, value, to)
    };
    Ok(session.join_lanes(to, &lanes).into())
}

/// Casts runs of lanes that both sides can hold as legal vectors.
fn by_chunks<'c>(session: &Session<'c>, value: Value<'c>, to: Type<'c>) -> Value<'c> {
    let (from_bits, total) = (value.ty().bits(), to.bits() * to.lanes());
    let most_bits = session.analyses.types.most_lanes * from_bits.min(to.bits());
    if most_bits < from_bits.max(to.bits()) {
        return session.bitcast(session.bitcast(value, session.int(32).vector(total / 32)), to);
    }
    let (mut result, mut start) = (to.poison(), 0);
    while start < total {
        let size = (1 << (total - start).ilog2()).min(most_bits);
        let chunk = match size / from_bits {
            1 if !value.ty().is_vector() => value,
            1 => session.member(value, start / from_bits),
            count => session.swizzle(value, (start / from_bits..).take(count as usize)),
        };
        let (first, count) = (start / to.bits(), size / to.bits());
        let chunk = session.bitcast(chunk, to.scalar().vector_or_scalar(count));
        result = if to.is_vector() { session.with_lanes(result, first, chunk) } else { chunk };
        start += size;
    }
    result
}

/// Assembles each lane of the result from the lanes that overlap it.
fn by_bits<'c>(session: &Session<'c>, value: Value<'c>, to: Type<'c>) -> Vec<Value<'c>> {
    let sources: Vec<_> =
        padded_lanes(session, value).into_iter().map(|lane| session.to_bits(lane)).collect();
    let (from_bits, to_bits, int) = (value.ty().bits(), to.bits(), to.scalar().as_int());
    let lane = |start: u32| {
        let overlapping = start / from_bits..(start + to_bits).div_ceil(from_bits);
        let bits = overlapping.fold(int.zero(), |bits, index| {
            let part = session.lshr_by(sources[index as usize], start.saturating_sub(index * from_bits));
            session.or(
                bits,
                session.shl_by(session.zext_or_trunc(part, int), (index * from_bits).saturating_sub(start)),
            )
        });
        session.bitcast(bits, to.scalar())
    };
    (0..to.lanes()).map(|index| lane(index * to_bits)).collect()
}

/// The lanes, with zeros where a shuffle leaves them undefined. Clang pads a vector of `bool` to whole bytes that
/// way, and a driver would let the padding spoil the bits beside it.
fn padded_lanes<'c>(session: &Session<'c>, value: Value<'c>) -> Vec<Value<'c>> {
    match value.as_instruction().filter(|source| source.opcode() == Opcode::ShuffleVector) {
        Some(shuffle) => (0..)
            .zip(shuffle.shuffle_mask())
            .map(|(lane, source)| source.map_or(value.ty().scalar().zero(), |_| session.member(value, lane)))
            .collect(),
        None => session.lanes(value),
    }
}

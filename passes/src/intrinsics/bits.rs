//! Counting, reordering and shifting bits.

use builtins::opencl::math::BIT_INSTRUCTIONS;
use ir::{IntPredicate, Opcode, Value};
use module::spirv::{Op, OpenclStd100Op as Std};

use super::{Call, Expansion};
use crate::analysis::types::is_standard_width;

/// Counts in each word of an integer of another width, and combines the counts.
pub(super) fn count<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let native = |word: Value<'c>| match call.name {
        "ctlz" => call.extended(Std::clz, &[word]),
        "cttz" => call.extended(Std::ctz, &[word]),
        _ => call.spirv(Op::BitCount, word.ty(), &[word]),
    };
    let ([value], bits) = (call.take(), call.ty.bits());
    if is_standard_width(bits) {
        return Ok(native(value));
    }
    let ty = call.ty.with_int(if bits < 32 { 32 } else { 64 });
    let words =
        (0..bits).step_by(64).map(|start| (start, call.zext_or_trunc(call.lshr_by(value, start), ty)));
    let unless_zero = |otherwise, word, beyond: i64| {
        call.select(call.is_zero(word), otherwise, call.add(native(word), ty.int(beyond)))
    };
    let total = match call.name {
        "ctlz" => words.fold(ty.uint(bits.into()), |lower, (start, word)| {
            unless_zero(lower, word, i64::from(bits) - i64::from(start + ty.bits()))
        }),
        "cttz" => words
            .rev()
            .fold(ty.uint(bits.into()), |higher, (start, word)| unless_zero(higher, word, start.into())),
        _ => words.fold(ty.zero(), |sum, (_, word)| call.add(sum, native(word))),
    };
    Ok(call.zext_or_trunc(total, call.ty))
}

pub(super) fn swap_bytes<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let (width, lanes) = (call.ty.bits() / 8, call.ty.lanes());
    let bytes = call.bitcast(call.arguments[0], call.int(8).vector(width * lanes));
    Ok(call.bitcast(
        call.swizzle(bytes, (0..lanes).flat_map(|lane| (lane * width..(lane + 1) * width).rev())),
        call.ty,
    ))
}

/// Swaps the bytes, then the halves of each byte, of each nibble and of each pair.
pub(super) fn reverse<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let bits = call.ty.bits();
    let ty =
        call.ty.with_int(if bits > 64 { bits.next_multiple_of(64) } else { bits.next_power_of_two().max(8) });
    let mut value = call.zext_or_trunc(call.arguments[0], ty);
    if call.config.target.has(BIT_INSTRUCTIONS) && bits <= 64 {
        value = call.spirv(Op::BitReverse, ty, &[value]);
    } else {
        if bits > 8 {
            value = call.llvm("bswap", &[value]);
        }
        for (distance, byte) in [(4, 0x0F), (2, 0x33), (1, 0x55)] {
            let lower = ty.with_words(&vec![u64::from_le_bytes([byte; 8]); bits.div_ceil(64) as usize]);
            value = call.or(
                call.shl_by(call.and(value, lower), distance),
                call.and(call.lshr_by(value, distance), lower),
            );
        }
    }
    Ok(call.zext_or_trunc(call.lshr_by(value, ty.bits() - bits), call.ty))
}

pub(super) fn funnel_shift<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([high, low, amount], ty, bits) = (call.take(), call.ty, call.ty.bits());
    let is_left = call.name == "fshl";
    if high == low && is_standard_width(bits) {
        return Ok(call.extended(Std::rotate, &[high, if is_left { amount } else { call.neg(amount) }]));
    }
    let (kept, toward, other, away) =
        if is_left { (high, Opcode::Shl, low, Opcode::LShr) } else { (low, Opcode::LShr, high, Opcode::Shl) };
    let last = ty.uint((bits - 1).into());
    let amount = if bits.is_power_of_two() {
        call.and(amount, last)
    } else {
        call.binary(Opcode::URem, amount, ty.uint(bits.into()))
    };
    let entering = match amount.as_uint() {
        _ if amount.is_zero() => ty.zero(),
        Some(amount) => call.binary(away, other, ty.uint(u64::from(bits) - amount)),
        // In two steps, since a shift by the whole width would be poison.
        None => call.binary(away, call.binary(away, other, ty.uint(1)), call.sub(last, amount)),
    };
    Ok(call.or(call.binary(toward, kept, amount), entering))
}

pub(super) fn carryless_multiply<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([left, right], ty) = (call.take(), call.ty);
    if ty.bits() == 1 {
        return Ok(call.and(left, right));
    }
    let [product, ..] = call.repeat_while(
        call.instruction,
        [ty.zero(), left, right, call.i32(1)],
        |[sum, left, right, done]| {
            let term = call.and(left, call.neg(call.and(right, ty.uint(1))));
            let next = [
                call.xor(sum, term),
                call.shl_by(left, 1),
                call.lshr_by(right, 1),
                call.add(done, call.i32(1)),
            ];
            (next, call.icmp(IntPredicate::Ult, done, call.i32(ty.bits())))
        },
    );
    Ok(product)
}

/// `pext` gathers the bits that a mask picks, and `pdep` scatters the lowest ones there. Each round serves one bit of
/// the mask.
pub(super) fn move_by_mask<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([value, mask], ty) = (call.take(), call.ty);
    let [moved, ..] =
        call.repeat_while(call.instruction, [ty.zero(), mask, ty.uint(1)], |[moved, mask, packed]| {
            let lowest = call.and(mask, call.neg(mask));
            let (from, to) = if call.name == "pext" { (lowest, packed) } else { (packed, lowest) };
            let bit = call.select(call.is_zero(call.and(value, from)), ty.zero(), to);
            let rest = call.xor(mask, lowest);
            let unfinished =
                call.lanes(call.is_not_zero(rest)).into_iter().reduce(|one, other| call.or(one, other));
            ([call.or(moved, bit), rest, call.add(packed, packed)], unfinished.expect("a lane"))
        });
    Ok(moved)
}

//! Reductions, rearrangements and lane masks.

use ir::{IntPredicate, Opcode, Type, Value};
use module::Diagnostic;

use super::{Call, Expansion};

/// One step of the reduction called `name`.
pub(super) fn combine<'c>(call: &Call<'_, 'c>, name: &str, left: Value<'c>, right: Value<'c>) -> Value<'c> {
    let opcode = match name {
        "add" => Opcode::Add,
        "mul" => Opcode::Mul,
        "and" => Opcode::And,
        "or" => Opcode::Or,
        "xor" => Opcode::Xor,
        "fadd" => Opcode::FAdd,
        "fmul" => Opcode::FMul,
        "fmin" => return call.llvm("minnum", &[left, right]),
        "fmax" => return call.llvm("maxnum", &[left, right]),
        _ => return call.llvm(name.trim_start_matches('f'), &[left, right]),
    };
    call.binary(opcode, left, right)
}

/// The part of a name after its last dot.
pub(super) fn operator<'a>(call: &Call<'a, '_>) -> &'a str {
    call.name.rsplit('.').next().unwrap_or_default()
}

/// 0, 1, 2 and so on, in a vector of integers.
pub(super) fn lane_numbers(ty: Type<'_>) -> Value<'_> {
    ty.composite(&(0..ty.length()).map(|lane| ty.scalar().uint(lane)).collect::<Vec<_>>())
}

pub(super) fn reduce<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let step = |left, right| combine(call, operator(call), left, right);
    // The float sums and products that have a start value are defined lane by lane, in order.
    if let [start, vector] = call.arguments[..] {
        return Ok(call.lanes(vector).into_iter().fold(start, step));
    }
    let [mut vector] = call.take();
    while vector.ty().lanes().is_multiple_of(4) {
        let half = vector.ty().lanes() / 2;
        vector = step(call.swizzle(vector, 0..half), call.swizzle(vector, half..2 * half));
    }
    Ok(call.lanes(vector).into_iter().reduce(step).unwrap_or(vector))
}

pub(super) fn reduce_partly<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([sums, input], lanes) = (call.take(), call.ty.lanes());
    let parts = (0..input.ty().lanes())
        .step_by(lanes as usize)
        .map(|start| call.swizzle(input, start..start + lanes));
    Ok(parts.fold(sums, |sums, part| combine(call, operator(call), sums, part)))
}

pub(super) fn rearrange<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([vector], lanes) = (call.take(), call.ty.lanes());
    Ok(match operator(call) {
        "reverse" => call.swizzle(vector, (0..lanes).rev()),
        "extract" => call.swizzle(vector, call.immediate(1)..call.immediate(1) + lanes),
        _ => call.with_lanes(vector, call.immediate(2), call.arguments[1]),
    })
}

pub(super) fn splice<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([first, second, offset], lanes) = (call.take(), call.ty.lanes());
    let start = match offset.as_int() {
        _ if call.name.ends_with("right") => call.sub(call.i32(lanes), offset),
        Some(..0) => call.add(call.i32(lanes), offset),
        _ => offset,
    };
    let both = call.shuffle(first, second, &(0..2 * lanes).map(Some).collect::<Vec<_>>());
    Ok(match start.as_uint().filter(|&start| start <= lanes.into()) {
        Some(start) => call.swizzle(both, start as u32..start as u32 + lanes),
        None => pick(call, both, |lane| call.add(start, call.i32(lane))),
    })
}

/// A result whose lanes are taken from `source` at positions that are known only at run time.
pub(super) fn pick<'c>(
    call: &Call<'_, 'c>,
    source: Value<'c>,
    position: impl Fn(u32) -> Value<'c>,
) -> Value<'c> {
    call.compose(
        call.ty,
        &(0..call.ty.lanes()).map(|lane| call.extract_element(source, position(lane))).collect::<Vec<_>>(),
    )
}

pub(super) fn interleave<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let (factor, length) = (call.arguments.len() as u32, call.arguments[0].ty().lanes());
    let joined = (0..)
        .zip(&call.arguments)
        .fold(call.ty.poison(), |whole, (index, &part)| call.with_lanes(whole, index * length, part));
    Ok(call.swizzle(joined, (0..factor * length).map(|lane| lane % factor * length + lane / factor)))
}

pub(super) fn deinterleave<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([vector], factor) = (call.take(), call.ty.length() as u32);
    let parts =
        (0..factor).map(|first| call.swizzle(vector, (first..vector.ty().lanes()).step_by(factor as usize)));
    Ok(call.compose(call.ty, &parts.collect::<Vec<_>>()))
}

pub(super) fn steps<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    Ok(lane_numbers(call.ty))
}

/// A mask shaped like `ty` with the lanes below `count` set.
pub(super) fn lanes_below<'c>(call: &Call<'_, 'c>, ty: Type<'c>, count: Value<'c>) -> Value<'c> {
    let count = call.splat(call.zext_or_trunc(count, call.int(count.ty().bits().max(32))), ty);
    call.icmp(IntPredicate::Ult, lane_numbers(count.ty()), count)
}

pub(super) fn active_lanes<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [base, end] = call.take();
    Ok(lanes_below(call, call.ty, call.llvm("usub.sat", &[end, base])))
}

/// The lanes that can run together although two pointers, this far apart, are read and written.
pub(super) fn independent_lanes<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [first, second, element_bytes] = call.take();
    let mut distance = call.sub(call.to_bits(second), call.to_bits(first));
    if call.name.contains(".raw.") {
        distance = call.select(call.is_negative(distance), call.neg(distance), distance);
    }
    let lanes = call.binary(Opcode::SDiv, distance, call.zext_or_trunc(element_bytes, distance.ty()));
    let is_free = call.icmp(IntPredicate::Sle, lanes, lanes.ty().zero());
    Ok(call.select(is_free, call.ty.uint(1), lanes_below(call, call.ty, lanes)))
}

pub(super) fn length<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [count, factor, is_scalable] = call.take();
    if !is_scalable.is_zero() {
        return Err(Diagnostic::unsupported("a kernel cannot express scalable vectors")
            .with_help("use a fixed length"));
    }
    let ty = call.int(count.ty().bits().max(32));
    Ok(call.zext_or_trunc(
        call.llvm("umin", &[count, factor].map(|value| call.zext_or_trunc(value, ty))),
        call.ty,
    ))
}

pub(super) fn first_set_lane<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [vector] = call.take();
    Ok(first_true(call, call.is_not_zero(vector), call.ty.uint(vector.ty().length())))
}

/// The number of the lowest set lane of a mask, or `otherwise`.
pub(super) fn first_true<'c>(call: &Call<'_, 'c>, mask: Value<'c>, otherwise: Value<'c>) -> Value<'c> {
    let lanes = call.lanes(mask).into_iter().enumerate().rev();
    lanes.fold(otherwise, |later, (lane, is_set)| call.select(is_set, call.ty.uint(lane as u64), later))
}

pub(super) fn last_active<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [vector, mask, otherwise] = call.take();
    Ok(call
        .lanes(vector)
        .into_iter()
        .zip(call.lanes(mask))
        .fold(otherwise, |earlier, (lane, is_set)| call.select(is_set, lane, earlier)))
}

pub(super) fn compress<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([vector, mask, mut result], mut next) = (call.take(), call.i32(0));
    for (lane, is_set) in call.lanes(vector).into_iter().zip(call.lanes(mask)) {
        result = call.select(is_set, call.insert_element(result, lane, next), result);
        next = call.add(next, call.zext_or_trunc(is_set, next.ty()));
    }
    Ok(result)
}

pub(super) fn matches<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [vector, needles, mask] = call.take();
    let hits = call
        .lanes(needles)
        .into_iter()
        .map(|needle| call.icmp(IntPredicate::Eq, vector, call.splat(needle, call.ty)));
    Ok(call.and(hits.fold(call.ty.zero(), |any, hit| call.or(any, hit)), mask))
}

//! The `llvm.vp` family: operations with a mask and a length.
//!
//! The lanes that those turn off are poison, so most of the operations just run on all lanes. Division,
//! reductions and memory must leave them out.

use ir::Value;

use super::constrained::operation_named;
use super::masked::Places;
use super::vectors::{combine, first_true, lanes_below, operator, pick};
use super::{Call, Expansion};
use crate::support::calls::argument_alignment;

/// `llvm.masked.udiv` and its kind, which have a mask but no length.
pub(super) fn divide<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let [left, right, mask] = call.take();
    Ok(operation_named(call, operator(call), &[left, call.select(mask, right, call.ty.uint(1))]))
}

pub(super) fn expand<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let name = call.name.split_once("vp.").map_or(call.name, |parts| parts.1);
    match (name, &call.arguments[..]) {
        ("select", &[condition, yes, no, _]) => return Ok(call.select(condition, yes, no)),
        ("merge", &[condition, yes, no, pivot]) => {
            return Ok(call.select(enabled(call, condition, pivot), yes, no));
        }
        ("splice", &[first, second, offset, _, first_length, _]) => {
            return Ok(splice(call, first, second, offset, first_length));
        }
        _ => {}
    }
    let (operands, &[mask, length]) = call.arguments.split_last_chunk().expect("a mask and a length");
    let on = || enabled(call, mask, length);
    Ok(match name {
        "load" | "gather" => Places::of(call, 0, call.ty, None)?.load(call, on(), call.ty.poison()),
        "store" | "scatter" => Places::of(call, 1, operands[0].ty(), None)?.store(call, on(), operands[0]),
        "strided.load" => strided(call, 0, mask).load(call, on(), call.ty.poison()),
        "strided.store" => strided(call, 1, mask).store(call, on(), operands[0]),
        // Only the first lane is sure not to fault, and reading fewer lanes than asked for is allowed.
        "load.ff" => {
            let (ty, read) = (call.ty.member(0), call.llvm("umin", &[length, call.i32(1)]));
            call.compose(
                call.ty,
                &[Places::of(call, 0, ty, None)?.load(call, enabled(call, mask, read), ty.poison()), read],
            )
        }
        "splat" => call.compose(call.ty, &vec![operands[0]; call.ty.lanes() as usize]),
        "reverse" => pick(call, operands[0], |lane| call.sub(length, call.i32(lane + 1))),
        "cttz.elts" => first_true(
            call,
            call.select(on(), call.is_not_zero(operands[0]), mask.ty().zero()),
            call.zext_or_trunc(length, call.ty),
        ),
        "udiv" | "sdiv" | "urem" | "srem" => {
            operation_named(call, name, &[operands[0], call.select(on(), operands[1], call.ty.uint(1))])
        }
        _ if name.starts_with("reduce.") => {
            let lanes = call.lanes(operands[1]).into_iter().zip(call.lanes(on()));
            lanes.fold(operands[0], |total, (lane, is_on)| {
                call.select(is_on, combine(call, operator(call), total, lane), total)
            })
        }
        _ => operation_named(call, name, operands),
    })
}

fn enabled<'c>(call: &Call<'_, 'c>, mask: Value<'c>, length: Value<'c>) -> Value<'c> {
    call.select(lanes_below(call, mask.ty(), length), mask, mask.ty().zero())
}

fn strided<'c>(call: &Call<'_, 'c>, position: u32, mask: Value<'c>) -> Places<'c> {
    let base = call.arguments[position as usize];
    let stride = call.sext_or_trunc(call.arguments[position as usize + 1], call.layout.size_type());
    let addresses =
        (0..mask.ty().length()).map(|lane| call.offset(base, call.mul(stride, call.size(lane)))).collect();
    Places { addresses, alignment: argument_alignment(call.instruction, position), shares_bytes: false }
}

/// The first `length` lanes of `first`, then `second`, from `offset` on; a negative one counts from `length`.
fn splice<'c>(
    call: &Call<'_, 'c>,
    first: Value<'c>,
    second: Value<'c>,
    offset: Value<'c>,
    length: Value<'c>,
) -> Value<'c> {
    let lanes = call.ty.lanes();
    let both = call.shuffle(first, second, &(0..2 * lanes).map(Some).collect::<Vec<_>>());
    let start = call.select(call.is_negative(offset), call.add(length, offset), offset);
    pick(call, both, |lane| {
        let position = call.add(start, call.i32(lane));
        let in_second = call.add(call.sub(position, length), call.i32(lanes));
        call.select(call.icmp(ir::IntPredicate::Ult, position, length), position, in_second)
    })
}

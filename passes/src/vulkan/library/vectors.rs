//! Functions that choose among lanes or combine them.

use ir::{FloatPredicate, IntPredicate, Type, Value};
use module::spirv::{Op, OpenclStd100Op as Std};

use crate::session::Session;

pub(super) fn core<'c>(session: &Session<'c>, op: Op, given: &[Value<'c>]) -> Option<Value<'c>> {
    match (op, given) {
        (Op::Any, &[holds]) => session.lanes(holds).into_iter().reduce(|any, next| session.or(any, next)),
        (Op::All, &[holds]) => session.lanes(holds).into_iter().reduce(|all, next| session.and(all, next)),
        (Op::Dot, &[left, right]) if left.ty().is_float() && left.ty() == right.ty() => {
            Some(dot(session, left, right))
        }
        _ => None,
    }
}

fn dot<'c>(session: &Session<'c>, left: Value<'c>, right: Value<'c>) -> Value<'c> {
    let (left, right) = (session.lanes(left), session.lanes(right));
    let add = |sum, (&left, &right)| session.extended(Std::mad, &[left, right, sum]);
    left.iter().zip(&right).skip(1).fold(session.fmul(left[0], right[0]), add)
}

pub(super) fn extended<'c>(
    session: &Session<'c>,
    function: Std,
    ty: Type<'c>,
    given: &[Value<'c>],
) -> Option<Value<'c>> {
    let pick = |from: Value<'c>, index: Value<'c>| {
        let index = session.zext_or_trunc(index, session.int(32));
        session.extract_element(from, session.and(index, session.i32(from.ty().lanes() - 1)))
    };
    Some(match (function, given) {
        (Std::select, &[no, yes, mask]) => session.select(
            if ty.is_vector() { session.is_negative(mask) } else { session.is_not_zero(mask) },
            yes,
            no,
        ),
        (Std::bitselect, &[no, yes, mask]) => {
            let [no, yes, mask] = [no, yes, mask].map(|value| session.to_bits(value));
            session.bitcast(session.xor(no, session.and(session.xor(no, yes), mask)), ty)
        }
        (Std::shuffle, &[from, mask]) => session.by_lanes(ty, &[mask], |index| pick(from, index[0])),
        (Std::shuffle2, &[first, second, mask]) => session.by_lanes(ty, &[mask], |index| {
            let side = session.and(index[0], index[0].ty().uint(first.ty().lanes().into()));
            session.select(
                session.icmp(IntPredicate::Eq, side, side.ty().zero()),
                pick(first, index[0]),
                pick(second, index[0]),
            )
        }),
        (Std::cross, &[left, right]) => {
            let (left, right) = (session.lanes(left), session.lanes(right));
            let lane = |at: usize| {
                let (next, last) = ((at + 1) % 3, (at + 2) % 3);
                session.fsub(session.fmul(left[next], right[last]), session.fmul(left[last], right[next]))
            };
            let lanes = (0..left.len()).map(|at| if at < 3 { lane(at) } else { ty.scalar().zero() });
            session.join_lanes(ty, &lanes.collect::<Vec<_>>())
        }
        (Std::distance | Std::fast_distance, &[from, to]) => {
            let measure = if function == Std::distance { Std::length } else { Std::fast_length };
            session.builtin(builtins::friendly::extended_name(measure), ty, ty, &[session.fsub(from, to)])
        }
        (Std::fast_length, &[point]) => session.extended(Std::native_sqrt, &[dot(session, point, point)]),
        (Std::fast_normalize, &[point]) => {
            let square = dot(session, point, point);
            let scaled =
                session.fmul(point, session.splat(session.extended(Std::native_rsqrt, &[square]), ty));
            session.select(session.fcmp(FloatPredicate::Oeq, square, square.ty().zero()), point, scaled)
        }
        _ => return None,
    })
}

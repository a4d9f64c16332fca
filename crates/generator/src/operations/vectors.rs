//! Operations that move or number lanes.

use crate::types::{Shape, Type, int, list};
use crate::writer::{Value, Writer};

fn lane_index(w: &Writer<'_>, vector: Shape) -> Value {
    let least_bits = vector.lanes().ilog2() + 1;
    w.bounded(int(w.pick(&[32, 32, 64, 8, least_bits, 70])), vector.lanes())
}

/// Now and then adds an access past the end, whose poison is never chosen.
fn beside_poison(w: &Writer<'_>, value: Value, out_of_range: String) -> Value {
    if !w.one_in(6) {
        return value;
    }
    let is_never = w.compare("ugt", &w.input(&int(8).into()), &Value::new(int(8), 255));
    w.select(&is_never, &w.emit(&value.ty, out_of_range), &value)
}

pub(super) fn extract(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let vector = w.operand(w.vector_of(ty));
    let lane = w.emit(ty, format!("extractelement {vector}, {}", lane_index(w, vector.shape())));
    Some(beside_poison(w, lane, format!("extractelement {vector}, i32 {}", vector.shape().lanes())))
}

pub(super) fn insert(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let operands = format!("insertelement {}, {}", w.operand(ty), w.operand(ty.lane()));
    let vector = w.emit(ty, format!("{operands}, {}", lane_index(w, ty)));
    Some(beside_poison(w, vector, format!("{operands}, i64 -1")))
}

pub(super) fn shuffle(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let from = if w.one_in(3) { ty } else { w.vector_of(ty) };
    let (second, end) = if w.one_in(3) {
        (Value::new(from, "poison"), from.lanes())
    } else {
        (w.operand(from), 2 * from.lanes())
    };
    let (start, is_run, hole) = (w.below(end), w.one_in(3), w.below(4 * ty.lanes()));
    let picks = (0..ty.lanes()).map(|lane| match is_run {
        _ if lane == hole => "i32 poison".into(),
        true => format!("i32 {}", (start + lane) % end),
        false => format!("i32 {}", w.below(end)),
    });
    let mask = format!("{} <{}>", ty.with_int(32), list(picks));
    let shuffled = w.emit(ty, format!("shufflevector {}, {second}, {mask}", w.operand(from)));
    Some(match hole < ty.lanes() {
        true => w.emit(ty, format!("insertelement {shuffled}, {}, i32 {hole}", w.operand(ty.lane()))),
        false => shuffled,
    })
}

pub(super) fn rearrange(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let (lanes, factor) = (ty.lanes(), w.between(2, 4));
    let multiple = (lanes * factor <= 24).then(|| ty.vector(lanes * factor));
    let part = lanes.is_multiple_of(factor).then(|| ty.vector(lanes / factor));
    Some(match w.below(7) {
        0 => w.call(ty, "vector.reverse", &[&w.operand(ty)]),
        1 => {
            let (side, offset) =
                if w.one_in(2) { ("left", w.below(lanes)) } else { ("right", w.between(1, lanes)) };
            let name = format!("vector.splice.{side}");
            w.call(ty, &name, &[&w.operand(ty), &w.operand(ty), &Value::new(int(32), offset)])
        }
        2 => w.call(
            ty,
            "vector.extract",
            &[&w.operand(multiple?), &Value::new(int(64), lanes * w.below(factor))],
        ),
        // LLVM's x86 back end inserts such a part by way of memory, where it packs the lanes wrongly.
        3 if !ty.bits().is_multiple_of(8) && !part?.lanes().is_power_of_two() => return None,
        3 => {
            let start = Value::new(int(64), part?.lanes() * w.below(factor));
            w.call(ty, "vector.insert", &[&w.operand(ty), &w.operand(part?), &start])
        }
        4 => interleave(w, part?, factor),
        5 => deinterleave(w, multiple?, factor),
        // LLVM's x86 back end cannot compress these.
        _ if ![8, 16, 32, 64].contains(&ty.bits()) || !(2..=9).contains(&lanes) => return None,
        _ => w.call(
            ty,
            "experimental.vector.compress",
            &[&w.operand(ty), &w.operand(ty.mask()), &w.input(&ty.into())],
        ),
    })
}

/// LLVM's x86 back end needs shuffles for this, and for [`deinterleave`].
fn interleave(w: &Writer<'_>, part: Shape, factor: u32) -> Value {
    let lanes = part.lanes() * factor;
    let ty = part.vector(lanes);
    let parts: Vec<_> = (0..factor).map(|_| w.operand(part)).collect();
    let merge = |whole: Value, (index, part): (u32, &Value)| {
        let spread = w.shuffle(part, part, (0..lanes).map(|lane| lane / factor));
        w.shuffle(&whole, &spread, (0..lanes).map(|lane| lane + lanes * u32::from(lane % factor == index)))
    };
    w.with_equivalent(
        || w.call(ty, &format!("vector.interleave{factor}"), &[&list(&parts)]),
        || (0..).zip(&parts).fold(Value::zero(ty), merge),
    )
}

/// One of the `factor` parts of a vector of type `from`.
fn deinterleave(w: &Writer<'_>, from: Shape, factor: u32) -> Value {
    let lanes = from.lanes() / factor;
    let (parts, whole) = (Type::structure(vec![from.vector(lanes); factor as usize]), w.operand(from));
    let add_part = |all: Value, index: u32| {
        let part = w.shuffle(&whole, &whole, (0..lanes).map(|lane| lane * factor + index));
        w.emit(&parts, format!("insertvalue {all}, {part}, {index}"))
    };
    let all = w.with_equivalent(
        || w.call(&parts, &format!("vector.deinterleave{factor}"), &[&whole]),
        || (0..factor).fold(Value::zero(&parts), add_part),
    );
    w.member(&all, w.below(factor))
}

pub(super) fn select(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    Some(w.select(&w.operand(ty.mask()), &w.operand(ty), &w.operand(ty)))
}

pub(super) fn lane_numbers(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    Some(match w.one_in(2) {
        true if ty == ty.mask() => {
            let base = w.operand(int(w.pick(&[8, 32, 64])));
            let end = w.binary("add", &base, &w.bounded(base.shape(), ty.lanes() + 2));
            w.call(ty, "get.active.lane.mask", &[&base, &end])
        }
        false if ty == ty.mask() && ty.lanes() > 1 => {
            let (values, needles) = (ty.with_int(w.pick(&[8, 16])), w.between(1, 4));
            let few = |shape| w.binary_by("and", &w.operand(shape), 3);
            w.call(
                ty,
                "experimental.vector.match",
                &[&few(values), &few(values.vector(needles)), &w.operand(ty)],
            )
        }
        true if ty.is_int() && ty.bits() >= 8 => {
            w.binary("xor", &w.call(ty, "stepvector", &[]), &w.operand(ty))
        }
        _ => return None,
    })
}

/// Products are of integers, since the order of a sum of floats is open. LLVM's own lowering would also split
/// nearby loads and stores into columns, as if every lane were padded.
pub(super) fn matrix(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let rows = w.between(1, 4);
    if ty.is_pointer() || !ty.lanes().is_multiple_of(rows) || ty.lanes() > 12 {
        return None;
    }
    let (columns, inner) = (ty.lanes() / rows, w.between(1, 3));
    if !ty.is_int() || w.one_in(2) {
        let given = w.operand(ty);
        return Some(w.with_equivalent(
            || w.call(ty, "matrix.transpose", &[&given, &format!("i32 {rows}, i32 {columns}")]),
            || {
                w.shuffle(
                    &given,
                    &given,
                    (0..rows).flat_map(|row| (0..columns).map(move |column| column * rows + row)),
                )
            },
        ));
    }
    let (left, right) = (w.operand(ty.vector(rows * inner)), w.operand(ty.vector(inner * columns)));
    let entry = |row: u32, column: u32| {
        let term =
            |step| w.binary("mul", &w.lane(&left, step * rows + row), &w.lane(&right, column * inner + step));
        (0..inner).fold(Value::zero(ty.lane()), |sum, step| w.binary("add", &sum, &term(step)))
    };
    Some(w.with_equivalent(
        || {
            w.call(
                ty,
                "matrix.multiply",
                &[&left, &right, &format!("i32 {rows}, i32 {inner}, i32 {columns}")],
            )
        },
        || w.join_lanes(ty, |index| entry(index % rows, index / rows)),
    ))
}

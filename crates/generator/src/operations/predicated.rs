//! The `llvm.vp` family. The lanes that are turned off are poison, so they are replaced.

use super::floats::settle_sum;
use super::integers::divisor_for;
use super::reductions::ON_INTEGERS;
use crate::types::{Shape, int, list};
use crate::writer::{Value, Writer};

/// The last two arguments of a call, and the lanes that they leave on.
pub(super) fn predicate(w: &Writer<'_>, ty: Shape) -> (String, Value) {
    let (mask, length) = (w.operand(ty.mask()), w.bounded(int(32), ty.lanes() + 1));
    let numbers = ty.with_int(32);
    let first = w.emit(numbers, format!("insertelement {numbers} poison, {length}, i32 0"));
    let lengths =
        w.emit(numbers, format!("shufflevector {first}, {numbers} poison, {numbers} zeroinitializer"));
    let steps = Value::new(numbers, format!("<{}>", list((0..ty.lanes()).map(|lane| format!("i32 {lane}")))));
    (format!("{mask}, {length}"), w.binary("and", &mask, &w.compare("ult", &steps, &lengths)))
}

pub(super) fn lanewise(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    if ty.is_pointer() || ty.bits() == 1 {
        return None;
    }
    let on_integers = "add sub mul and xor shl ashr udiv srem smin umax sadd.sat usub.sat ctpop bitreverse";
    let name = w.name(if ty.is_int() { on_integers } else { "fadd fsub fmul fdiv fneg fabs" });
    let (first, (last, is_on)) = (w.operand(ty), predicate(w, ty));
    let operands = match name {
        "ctpop" | "bitreverse" | "fneg" | "fabs" => vec![first],
        "shl" | "ashr" => vec![first, w.bounded(ty, ty.bits())],
        "udiv" | "srem" => {
            let divisor = divisor_for(w, &first, name == "srem");
            vec![first, divisor]
        }
        _ => vec![first, w.operand(ty)],
    };
    let result = w.call(ty, &format!("vp.{name}"), &[&list(operands), &last]);
    Some(settle_sum(w, w.select(&is_on, &result, &Value::zero(ty))))
}

pub(super) fn reduce(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    if ty.is_pointer() {
        return None;
    }
    let name = format!("vp.reduce.{}", w.name(if ty.is_int() { ON_INTEGERS } else { "fadd fmul" }));
    let vector = w.vector_of(ty);
    Some(settle_sum(w, w.call(ty, &name, &[&w.operand(ty), &w.operand(vector), &predicate(w, vector).0])))
}

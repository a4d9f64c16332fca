//! From a vector to a scalar.

use super::floats::settle_sum;
use super::floats::without_negative_zero;
use crate::types::{Shape, int};
use crate::writer::{Value, Writer};

pub(super) const ON_INTEGERS: &str = "add mul and or xor smin smax umin umax";

pub(super) fn reduce(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    if ty.is_pointer() {
        return None;
    }
    let operator = w.name(if ty.is_int() { ON_INTEGERS } else { "fadd fmul fmin fmax fminimum fmaximum" });
    let (name, vector) = (format!("vector.reduce.{operator}"), w.operand(w.vector_of(ty)));
    Some(settle_sum(
        w,
        match operator {
            "fadd" | "fmul" => w.call(ty, &name, &[&w.operand(ty), &vector]),
            "fmin" | "fmax" => without_negative_zero(w, &w.call(ty, &name, &[&vector])),
            _ => w.call(ty, &name, &[&vector]),
        },
    ))
}

pub(super) fn search(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let vector = w.vector_of(ty);
    Some(match w.one_in(2) {
        true if ty == int(32) || ty == int(64) => {
            w.call(ty, "experimental.cttz.elts", &[&w.operand(vector.mask()), &"i1 false"])
        }
        true => return None,
        false => {
            let (lanes, mask, otherwise) = (w.operand(vector), w.operand(vector.mask()), w.operand(ty));
            w.with_equivalent(
                || w.call(ty, "experimental.vector.extract.last.active", &[&lanes, &mask, &otherwise]),
                || {
                    (0..vector.lanes()).fold(otherwise.clone(), |last, at| {
                        w.select(&w.lane(&mask, at), &w.lane(&lanes, at), &last)
                    })
                },
            )
        }
    })
}

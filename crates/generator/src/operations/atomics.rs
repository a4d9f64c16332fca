//! What atomic operations compute. Each cell belongs to one work-item; `groups` has the contention.

use super::floats::without_negative_zero;
use super::memory::variable;
use crate::features::Feature;
use crate::types::{Shape, Type, int};
use crate::writer::{Value, Writer};

const ON_INTEGERS: &str =
    "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
const ON_FLOATS: &str = "xchg fadd fsub fmax fmin fmaximum fminimum";
const ORDERINGS: &str = "monotonic acquire release acq_rel seq_cst";

pub(super) fn access(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    w.needs(Feature::Atomics).filter(|()| ty.bytes() < 8 || w.has(Feature::LongAtomics))?;
    if ![8, 16, 32, 64].contains(&(ty.bits() * ty.lanes()))
        || ty.is_vector() && !(ty.is_float() && ty.lanes() > 1)
    {
        return None;
    }
    let (bytes, is_scratch) = (ty.bytes(), w.one_in(2));
    let cell = match is_scratch {
        true => w.address(w.reserve(bytes, bytes)),
        false if w.one_in(2) => variable(w, &ty.into(), bytes),
        false => {
            let base = variable(w, &Type::Array(2, Box::new(int(64).into())), 8);
            w.line(format!("store [2 x i64] [i64 -1, i64 0], {base}"));
            w.offset(&base, &Value::new(int(32), bytes * w.below(16 / bytes)))
        }
    };
    let scope = w.pick(&[
        "",
        "",
        "syncscope(\"device\") ",
        "syncscope(\"workgroup\") ",
        "syncscope(\"singlethread\") ",
    ]);
    let ordered = |orderings| format!("{scope}{}, align {bytes}", w.name(orderings));
    let (first, is_plain) = (w.operand(ty), ty.is_vector() || w.one_in(2));
    // It follows the operands, which may have a barrier: a group must not stop there with an address in the cell.
    let fill = match is_plain {
        true => format!("store {first}, {cell}, align {bytes}"),
        false => format!("store atomic {first}, {cell} {}", ordered("unordered monotonic release seq_cst")),
    };
    let old = if !ty.is_float() && w.one_in(4) {
        let expected = w.select(&w.operand(int(1)), &first, &w.operand(ty));
        let orderings = format!("{scope}{} {}", w.name(ORDERINGS), w.name("monotonic acquire seq_cst"));
        let text = format!("cmpxchg {cell}, {expected}, {} {orderings}, align {bytes}", w.operand(ty));
        w.line(fill);
        let both = w.emit(Type::structure([ty, int(1)]), text);
        w.observe(&w.member(&both, 1));
        w.member(&both, 0)
    } else {
        let operation = w.name(match ty {
            _ if ty.is_int() => ON_INTEGERS,
            _ if ty.is_pointer() => "xchg",
            _ if ty.is_vector() => ON_FLOATS.trim_start_matches("xchg"),
            _ => ON_FLOATS,
        });
        let text = format!("atomicrmw {operation} {cell}, {} {}", w.operand(ty), ordered(ORDERINGS));
        w.line(fill);
        w.emit(ty, text)
    };
    w.observe(&old);
    if w.one_in(4) {
        w.line(format!("fence {scope}{}", w.name("acquire release acq_rel seq_cst")));
    }
    let new = match is_plain {
        true => w.emit(ty, format!("load {ty}, {cell}, align {bytes}")),
        false => {
            w.emit(ty, format!("load atomic {ty}, {cell} {}", ordered("unordered monotonic acquire seq_cst")))
        }
    };
    // Addresses and NaNs differ between the routes.
    if is_scratch && !ty.is_int() {
        w.line(format!("store {}, {cell}, align {bytes}", Value::zero(ty)));
    }
    Some(if ty.is_float() { w.settle(without_negative_zero(w, &new)) } else { new })
}

//! Loads and stores under a mask, in scratch memory whose other bytes must stay.

use super::predicated::predicate;
use crate::types::{Shape, pointer};
use crate::writer::{Value, Writer};

pub(super) fn access(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    // Where padded lanes lie differs between LLVM's own lowerings, and addresses differ between the routes.
    if ty.bits() < 8 || !ty.bits().is_power_of_two() || ty.is_pointer() || ty.lanes() > 17 {
        return None;
    }
    let (lane_bytes, alignment) = (ty.bits() / 8, w.alignment());
    let base = w.address(w.reserve(ty.bytes(), alignment));
    let first = format!("{} align {alignment} {}", base.ty, base.name);
    let each = || {
        let lanes = w.bounded(ty.with_int(32), ty.lanes());
        let addresses = w.offset(&base, &w.binary_by("mul", &lanes, lane_bytes));
        format!("{} align {} {}", addresses.ty, alignment.min(lane_bytes), addresses.name)
    };
    // The packed forms take only address space 0, to which no portable cast leads from global memory.
    match w.below(4) {
        0 => w.call_void("masked.store", &[&w.operand(ty), &first, &w.operand(ty.mask())]),
        1 => w.call_void("masked.scatter", &[&w.operand(ty), &each(), &w.operand(ty.mask())]),
        2 => w.call_void("vp.store", &[&w.operand(ty), &first, &predicate(w, ty).0]),
        _ => return Some(packed(w, ty)),
    }
    Some(w.settle(match w.below(3) {
        0 => w.call(ty, "masked.load", &[&first, &w.operand(ty.mask()), &w.operand(ty)]),
        1 => w.call(ty, "masked.gather", &[&each(), &w.operand(ty.mask()), &w.operand(ty)]),
        _ => {
            let (last, is_on) = predicate(w, ty);
            w.select(&is_on, &w.call(ty, "vp.load", &[&first, &last]), &Value::zero(ty))
        }
    }))
}

fn packed(w: &Writer<'_>, ty: Shape) -> Value {
    let variable = w.emit(pointer(0), format!("alloca {ty}"));
    w.line(format!("store {}, {variable}", w.operand(ty)));
    w.call_void("masked.compressstore", &[&w.operand(ty), &variable, &w.operand(ty.mask())]);
    w.call(ty, "masked.expandload", &[&variable, &w.operand(ty.mask()), &w.operand(ty)])
}

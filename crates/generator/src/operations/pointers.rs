//! Pointers and vectors of them, which stay inside the table.

use super::integers::PREDICATES;
use crate::random::MAX_OFFSET;
use crate::types::{Scalar, Shape, int};
use crate::writer::{Value, Writer};

pub(super) fn address(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let global = ty.with(Scalar::Pointer(1));
    let address = match w.below(4) {
        0 => w.call(ty, "ptrmask", &[&w.operand(ty), &Value::splat(ty.as_int(), -1 << w.below(6))]),
        1 => {
            let bits = ty.with_int(w.pick(&[64, 64, 65, 128]));
            w.cast("inttoptr", &w.cast("ptrtoint", &w.operand(ty), bits), ty)
        }
        2 => w.operand(ty.with(Scalar::Pointer(w.pick(&[1, w.generic_space()])))),
        _ => {
            // Five bits and a sign, from the middle of the range.
            let (element, bits) =
                w.pick(&[("i8", 6), ("i16", 5), ("i24", 4), ("{ i1, i16 }", 4), ("[0 x i8]", 6)]);
            let narrow = w.operand(ty.with_int(w.between(1, bits)));
            let index =
                w.cast("sext", &narrow, ty.with_int(w.pick(&[narrow.shape().bits(), 8, 13, 32, 64, 70])));
            let middle = w.address(MAX_OFFSET.div_ceil(2));
            w.emit(
                global,
                format!("getelementptr {} {element}, {middle}, {index}", w.pick(&["", "inbounds"])),
            )
        }
    };
    if !ty.is_vector() {
        let loaded = int(w.pick(&[8, 24, 32]));
        w.observe(&w.emit(loaded, format!("load {loaded}, {address}, align 1")));
    }
    Some(w.cast("addrspacecast", &address, ty))
}

pub(super) fn comparison(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let from = ty.with(Scalar::Pointer(w.pick(&[1, w.generic_space()])));
    (ty.lanes() <= 9).then(|| w.compare(w.name(PREDICATES), &w.operand(from), &w.operand(from)))
}

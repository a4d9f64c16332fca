//! `memcpy`, `memmove` and `memset` of any length, within and between address spaces.

use super::memory::variable;
use crate::types::{Shape, Type, int};
use crate::writer::{Value, Writer};

/// They work on scratch memory that is compared, so the result only places them in a program.
pub(super) fn transfer(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let (most, alignment) = (w.pick(&[4, 12, 24, 64, 100]), w.pick(&[1, 1, 2, 4, 8, 16]));
    let (size, volatile) = (most + 4 * alignment, Value::new(int(1), w.one_in(5)));
    let scratch = w.address(w.reserve(size, alignment));
    let base = if w.one_in(2) {
        scratch.clone()
    } else {
        variable(w, &Type::Array(size, Box::new(int(8).into())), alignment)
    };
    let copy_all = |to: &Value, from: &Value| {
        if to.name != from.name {
            w.call_void("memcpy", &[to, from, &Value::new(int(64), size), &"i1 false"]);
        }
    };
    let inside = |base: &Value| {
        let address = w.offset(base, &w.binary_by("mul", &w.bounded(int(32), 5), alignment));
        format!("{} align {alignment} {}", address.ty, address.name)
    };
    copy_all(&base, &scratch);
    let length_type = int(w.pick(&[8, 32, 64]));
    let length = if w.one_in(3) { Value::new(length_type, most) } else { w.bounded(length_type, most + 1) };
    match w.below(4) {
        0 => w.call_void(
            w.name("memset memset.inline"),
            &[&inside(&base), &w.operand(int(8)), &length, &volatile],
        ),
        1 => {
            let source = inside(&w.address(w.reserve(size, alignment)));
            w.call_void(
                w.name("memcpy memcpy.inline memmove"),
                &[&inside(&base), &source, &length, &volatile],
            );
        }
        _ => w.call_void("memmove", &[&inside(&base), &inside(&base), &length, &volatile]),
    }
    copy_all(&scratch, &base);
    Some(w.operand(ty))
}

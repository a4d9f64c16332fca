//! Pointers that lead to private, local or global memory by turns.

use super::journeys::{choose, travel};
use super::memory::variable_in;
use crate::features::Feature;
use crate::types::{Type, int, pointer};
use crate::writer::{Value, Writer};

/// All the variables are compared afterwards, so the result only places the accesses in a program.
pub(super) fn access(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::Generic).and(w.needs(Feature::Mixed))?;
    let (lane, flat) = (int(w.pick(&[8, 16, 32, 32, 64, 128])), pointer(w.flat_space()));
    let pair = Type::Array(2, Box::new(lane.into()));
    let variables = [(); 3].map(|()| {
        let variable = match w.pick(&[0, 1, 3]) {
            1 => w.address(w.reserve(2 * lane.bytes(), 16)),
            space => variable_in(w, space, &pair, 16),
        };
        w.line(format!("store {}, {variable}", w.input(&pair)));
        variable
    });
    let [first, second, third] = variables.each_ref().map(|variable| w.cast("addrspacecast", variable, flat));
    let [is_first, is_second] = [(); 2].map(|()| w.input(&int(1).into()));
    let other = choose(w, &is_second, &second, &third);
    let chosen = travel(w, &choose(w, &is_first, &first, &other));
    let element = |base: &Value| {
        w.emit(&base.ty, format!("getelementptr inbounds {lane}, {base}, {}", w.bounded(int(32), 2)))
    };
    let exchange = |address: &Value, new: &Value| {
        let old = w.emit(lane, format!("load {lane}, {address}"));
        w.line(format!("store {new}, {address}"));
        old
    };
    match w.below(7) {
        0 if lane.bits() <= 32 && w.has(Feature::Atomics) => {
            let (operation, cell) = (w.name("add xchg umax nand"), element(&chosen));
            w.observe(&w.emit(lane, format!("atomicrmw {operation} {cell}, {} monotonic", w.operand(lane))));
        }
        1 => w.call_void(
            "memmove",
            &[&element(&chosen), &other, &Value::new(int(64), lane.bytes()), &"i1 false"],
        ),
        2 => w.call_void(
            "memset",
            &[&chosen, &w.operand(int(8)), &w.bounded(int(32), 2 * lane.bytes()), &"i1 false"],
        ),
        3 => w.only_if(&is_first, || {
            let named = w.cast("addrspacecast", &chosen, variables[0].shape());
            w.observe(&exchange(&element(&named), &w.input(&lane.into())));
        }),
        4 => {
            let arguments = [&element(&chosen), &w.operand(lane)];
            w.observe(&w.through_call(&lane.into(), &arguments, |given| exchange(&given[0], &given[1])));
        }
        _ => w.observe(&exchange(&element(&chosen), &w.operand(lane))),
    }
    w.observe(&w.compare(w.name("eq ne"), &chosen, &w.pick(&[first, second, other])));
    w.observe(&w.distance(&element(&chosen), &chosen, int(8)));
    variables.iter().for_each(|variable| w.observe(&w.emit(&pair, format!("load {pair}, {variable}"))));
    Some(w.operand(ty))
}

//! Ways for a pointer to get from one place to another, which hide where it came from.

use crate::types::{Type, int, pointer};
use crate::writer::{Value, Writer};

/// One of two pointers, by a select, a phi, a call or a table.
pub(super) fn choose(w: &Writer<'_>, condition: &Value, yes: &Value, no: &Value) -> Value {
    let ty = &yes.ty;
    match w.below(4) {
        0 => w.select(condition, yes, no),
        1 => {
            let (before, [taken, join]) = (w.block(), ["taken", "join"].map(|stem| w.fresh(stem)));
            w.line(format!("br {condition}, label %{taken}, label %{join}"));
            w.start_block(&taken);
            w.line(format!("br label %{join}"));
            w.start_block(&join);
            w.emit(ty, format!("phi {ty} [ {}, %{taken} ], [ {}, %{before} ]", yes.name, no.name))
        }
        2 => w.through_call(ty, &[condition, yes, no], |given| w.select(&given[0], &given[1], &given[2])),
        _ => {
            let table = w.entry_variable(&Type::Array(2, ty.clone().into()));
            let slot = |index: &Value| w.emit(pointer(0), format!("getelementptr {ty}, {table}, {index}"));
            for (index, value) in [no, yes].into_iter().enumerate() {
                w.line(format!("store {value}, {}", slot(&Value::new(int(32), index))));
            }
            w.emit(ty, format!("load {ty}, {}", slot(&w.cast("zext", condition, int(32)))))
        }
    }
}

/// The same pointer, after up to two detours.
pub(super) fn travel(w: &Writer<'_>, address: &Value) -> Value {
    (0..w.below(3)).fold(address.clone(), |address, _| detour(w, &address))
}

fn detour(w: &Writer<'_>, address: &Value) -> Value {
    let (ty, shape) = (&address.ty, address.shape());
    let record = Type::structure([int(w.pick(&[8, 32, 64])), shape]);
    let wrapped = || w.emit(&record, format!("insertvalue {}, {address}, 1", Value::zero(&record)));
    match w.below(7) {
        0 => w.through_call(ty, &[address], |given| given[0].clone()),
        1 => w.member(&w.through_call(&record, &[&wrapped()], |given| given[0].clone()), 1),
        2 => w.cast("inttoptr", &w.cast("ptrtoint", address, int(64)), shape),
        3 => {
            let pair = shape.vector(2);
            let lanes = w.emit(pair, format!("insertelement {}, {address}, i32 1", Value::zero(pair)));
            w.lane(&lanes, 1)
        }
        4 => {
            let [from, to] = [(); 2].map(|()| w.entry_variable(&record));
            w.line(format!("store {}, {from}", wrapped()));
            w.call_void("memcpy", &[&to, &from, &"i64 16", &"i1 false"]);
            w.member(&w.emit(&record, format!("load {record}, {to}")), 1)
        }
        _ => {
            let (slot, volatile) = (super::memory::variable(w, ty, 8), w.pick(&["", "volatile "]));
            w.line(format!("store {volatile}{address}, {slot}"));
            w.emit(ty, format!("load {volatile}{ty}, {slot}"))
        }
    }
}

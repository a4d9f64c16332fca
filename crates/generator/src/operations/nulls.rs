//! Null pointers in each address space. In LLVM their bits are zero, and no variable lies there.

use super::journeys::{choose, travel};
use super::memory::variable_in;
use crate::features::Feature;
use crate::types::{Shape, Type, int, pointer};
use crate::writer::{Value, Writer};

/// What is found out about a pointer that may be null is compared, so the result only places it in a program.
pub(super) fn test(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::Nulls)?;
    let space = w.pick(&[0, 0, 1, 2, 3, 3]);
    let (mut target, can_be_generic) = (number_in(w, space), space != 2 && w.has(Feature::Generic));
    if can_be_generic && w.one_in(4) {
        target = w.cast("addrspacecast", &target, pointer(4));
    }
    let mut address = travel(w, &choose(w, &w.input(&int(1).into()), &target, &null(w, target.shape())));
    if can_be_generic && w.one_in(2) {
        let other = pointer(if address.shape() == pointer(4) { space } else { 4 });
        address = travel(w, &w.cast("addrspacecast", &address, other));
    }
    let is_valid = is_valid(w, &address);
    w.observe(&is_valid);
    w.only_if(&is_valid, || w.observe(&w.emit(int(32), format!("load i32, {address}"))));
    Some(w.operand(ty))
}

/// The address of an `i32`.
fn number_in(w: &Writer<'_>, space: u32) -> Value {
    if space == 2 {
        let name = w.symbol("number");
        w.define(format!("{name} = internal addrspace(2) constant i32 {}", w.below(1000)));
        return Value::new(pointer(2), name);
    }
    let address =
        if space == 1 { w.address(w.reserve(4, 4)) } else { variable_in(w, space, &int(32).into(), 4) };
    w.line(format!("store {}, {address}", w.input(&int(32).into())));
    address
}

fn null(w: &Writer<'_>, shape: Shape) -> Value {
    let record = Type::structure([int(32), shape]);
    let load = |base: &Value| {
        let member = w.emit(&base.ty, format!("getelementptr {record}, {base}, i32 0, i32 1"));
        w.emit(shape, format!("load {shape}, {member}"))
    };
    match w.below(8) {
        0 => w.cast("inttoptr", &w.opaque(int(64), 0), shape),
        1 => {
            let variable = w.entry_variable(&record);
            w.line(format!("store {}, {variable}", Value::zero(&record)));
            load(&variable)
        }
        2 => {
            let variable = w.entry_variable(&record);
            w.call_void("memset", &[&variable, &"i8 0", &"i64 16", &"i1 false"]);
            load(&variable)
        }
        3 => {
            let (name, contents) = (w.symbol("nothing"), format!("{{ i32 1, {shape} null }}"));
            let contents = w.pick(&["zeroinitializer", &contents]);
            w.define(format!("{name} = internal addrspace(2) constant {record} {contents}"));
            load(&Value::new(pointer(2), name))
        }
        _ => Value::new(shape, "null"),
    }
}

fn is_valid(w: &Writer<'_>, address: &Value) -> Value {
    let (shape, zero) = (address.shape(), Value::zero(int(64)));
    match w.below(7) {
        0 => w.compare("ne", &w.cast("ptrtoint", address, int(64)), &zero),
        1 => {
            let variable = w.entry_variable(&address.ty);
            w.line(format!("store {address}, {variable}"));
            w.compare("ne", &w.emit(int(64), format!("load i64, {variable}")), &zero)
        }
        2 => w.compare("ne", address, &travel(w, &null(w, shape))),
        3 => w.compare("ugt", address, &Value::zero(shape)),
        4 => w.binary_by("xor", &w.compare("eq", &Value::zero(shape), address), true),
        _ => w.compare("ne", address, &Value::zero(shape)),
    }
}

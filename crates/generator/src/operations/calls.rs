//! Calls that a kernel cannot make as they are: recursive, variadic and indirect ones.

use crate::features::Feature;
use crate::types::{Type, int, list, pointer};
use crate::writer::{Value, Writer};

/// One or two functions that call each other a few levels deep, with values that must outlast those calls.
pub(super) fn recursion(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::Recursion).filter(|()| ty.suits_host_memory())?;
    let names: Vec<_> = (0..w.between(1, 2)).map(|_| w.symbol("recursive")).collect();
    let call = |name: &str, value: &Value, depth: &Value| {
        w.emit(ty, format!("call spir_func {ty} {name}({}, {value}, {depth})", Value::data()))
    };
    let (first, depth) = (w.operand(ty), w.bounded(int(32), 3));
    for (position, name) in names.iter().enumerate() {
        let (linkage, next) = (w.pick(&["", "internal "]), &names[(position + 1) % names.len()]);
        let header = format!("{linkage}spir_func {ty} {name}({}, {ty} %given, i32 %depth)", Value::data());
        w.function(&header, || {
            let (given, depth) = (Value::new(ty, "%given"), Value::new(int(32), "%depth"));
            let [deeper, last] = ["deeper", "last"].map(|stem| w.fresh(stem));
            w.offer(&given);
            let before = w.apart(|| w.operand(ty));
            w.line(format!(
                "br {}, label %{last}, label %{deeper}",
                w.compare("eq", &depth, &Value::zero(int(32)))
            ));
            w.start_block(&last);
            w.line(format!("ret {before}"));
            w.start_block(&deeper);
            let less = w.binary_by("sub", &depth, 1);
            let mut result = call(next, &before, &less);
            if w.one_in(3) {
                w.observe(&result);
                result = call(next, &given, &less);
            }
            w.offer(&result);
            w.observe(&before);
            let after = w.apart(|| w.operand(ty));
            w.line(format!("ret {}", w.select(&w.input(&int(1).into()), &result, &after)));
        });
    }
    Some(call(&w.pick(&names), &first, &depth))
}

/// The host's back end reads only the types that C promotes to with `va_arg`, so those are the `...`.
pub(super) fn variadic(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::Variadics).filter(|()| ty.suits_host_memory())?;
    let (name, first) = (w.symbol("variadic"), w.operand(ty));
    let rest: Vec<_> = (0..w.between(1, 9)).map(|_| w.operand(int(w.pick(&[32, 64])))).collect();
    w.function(&format!("internal {ty} {name}({}, {ty} %given, ...)", Value::data()), || {
        // As large as the host's `va_list`.
        let [mut own, copy] = [0, 1].map(|_| w.emit(pointer(0), "alloca [3 x i64], align 16".into()));
        w.call_void("va_start", &[&own]);
        let copied_at = w.below(2 * rest.len() as u32);
        for (position, argument) in (0..).zip(&rest) {
            if position == copied_at {
                w.call_void("va_copy", &[&copy, &own]);
                w.call_void("va_end", &[&own]);
                own = copy.clone();
            }
            w.observe(&w.emit(&argument.ty, format!("va_arg {own}, {}", argument.ty)));
        }
        w.call_void("va_end", &[&own]);
        w.line(format!("ret {ty} %given"));
    });
    let data = Value::data();
    Some(w.emit(ty, format!("call {ty} ({}, {ty}, ...) {name}({data}, {first}, {})", data.ty, list(&rest))))
}

/// A call of one of two functions, whose address comes from a select, a variable or a table.
pub(super) fn indirect(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::FunctionPointers).filter(|()| ty.suits_host_memory())?;
    let (argument, is_first) = (w.operand(ty), w.operand(int(1)));
    let [first, second] = [0, 1].map(|_| {
        let name = w.symbol("target");
        w.function(&format!("internal spir_func {ty} {name}({}, {ty} %given)", Value::data()), || {
            w.offer(&Value::new(ty, "%given"));
            w.line(format!("ret {}", w.apart(|| w.operand(ty))));
        });
        Value::new(pointer(0), name)
    });
    let mut callee = w.select(&is_first, &first, &second);
    match w.below(3) {
        0 if w.has(Feature::Tables) => {
            let table = w.symbol("functions");
            w.define(format!("{table} = internal addrspace(2) constant [2 x ptr] [{second}, {first}]"));
            let index = w.cast("zext", &is_first, int(32));
            let entry = w.emit(pointer(2), format!("getelementptr ptr, ptr addrspace(2) {table}, {index}"));
            callee = w.emit(pointer(0), format!("load ptr, {entry}"));
        }
        1 => {
            let variable = w.entry_variable(&Type::structure([int(64), pointer(0)]));
            let member = w.offset(&variable, &Value::splat(int(64), 8));
            w.line(format!("store volatile {callee}, {member}"));
            callee = w.emit(pointer(0), format!("load volatile ptr, {member}"));
        }
        _ => {}
    }
    Some(w.emit(ty, format!("call spir_func {ty} {}({}, {argument})", callee.name, Value::data())))
}

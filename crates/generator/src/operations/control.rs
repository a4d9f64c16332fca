//! Selects, branches, switches, loops and calls, with values of any type.

use crate::features::Feature;
use crate::types::{Type, int, list, pointer};
use crate::writer::{Value, Writer};

pub(super) fn select(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    let chosen = w.select(&w.operand(int(1)), &w.operand(ty), &w.operand(ty));
    Some(if w.one_in(3) { w.emit(ty, format!("freeze {chosen}")) } else { chosen })
}

/// A block that computes a value and goes to `join`. Returns its entry in the phi there.
fn arm(w: &Writer<'_>, label: &str, ty: &Type, join: &str) -> String {
    w.start_block(label);
    let value = w.apart(|| w.scoped(|| w.operand(ty)));
    w.line(format!("br label %{join}"));
    format!("[ {}, %{} ]", value.name, w.block())
}

pub(super) fn branch(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    let [yes, no, join] = ["yes", "no", "join"].map(|stem| w.fresh(stem));
    w.line(format!("br {}, label %{yes}, label %{no}", w.operand(int(1))));
    let entries = [yes, no].map(|label| arm(w, &label, ty, &join));
    w.start_block(&join);
    Some(w.emit(ty, format!("phi {ty} {}", list(entries))))
}

/// Several cases may share a block, or lead straight to the phi.
pub(super) fn switch(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    let selector_type = w.int_like(int(1));
    let (bits, join, direct) = (selector_type.bits(), w.fresh("join"), w.operand(ty));
    // The cases differ in the lowest bit and the highest, which lie in different words of a wide integer.
    let value = |number: u32| {
        let top = (number >> 1) << ((bits - 1) % 4);
        match (bits - 1) as usize / 4 {
            0 => format!("{}", top | number & 1),
            digits => format!("u0x{top:X}{:0digits$}", number & 1),
        }
    };
    let count = if bits == 1 { 2 } else { 4 };
    let selector = w.binary_by("and", &w.operand(selector_type), value(count - 1));
    let targets = [w.fresh("case"), w.fresh("case"), join.clone()];
    let cases: Vec<_> =
        (0..count).filter(|_| !w.one_in(4)).map(|number| (number, w.pick(&targets))).collect();
    let default = w.pick(&targets);
    let edges = cases.iter().map(|case| &case.1).chain([&default]).filter(|&target| *target == join);
    let mut entries: Vec<_> = edges.map(|_| format!("[ {}, %{} ]", direct.name, w.block())).collect();
    let table: String = cases
        .iter()
        .map(|(number, target)| format!("{selector_type} {}, label %{target} ", value(*number)))
        .collect();
    w.line(format!("switch {selector}, label %{default} [ {table}]"));
    entries.extend(targets[..2].iter().map(|label| arm(w, label, ty, &join)));
    w.start_block(&join);
    Some(w.emit(ty, format!("phi {ty} {}", list(entries))))
}

/// Two values that change places each time round.
pub(super) fn repeat(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    let counter = int(w.pick(&[2, 5, 32, 65]));
    let (first, second, last) = (w.operand(ty), w.operand(ty), w.bounded(counter, 4));
    let [head, latch, exit, next, step] =
        ["head", "latch", "exit", "%next", "%step"].map(|stem| w.fresh(stem));
    let before = w.block();
    w.line(format!("br label %{head}"));
    w.start_block(&head);
    let phi = |start: &Value, again: &str| {
        w.emit(&start.ty, format!("phi {} [ {}, %{before} ], [ {again}, %{latch} ]", start.ty, start.name))
    };
    let (index, newer) = (phi(&Value::zero(counter), &step), phi(&first, &next));
    let older = phi(&second, &newer.name);
    w.offer(&newer);
    w.offer(&older);
    let computed = w.apart(|| w.each_round(|| w.operand(ty)));
    w.line(format!("br label %{latch}"));
    w.start_block(&latch);
    w.line(format!("{next} = select {}, {computed}, {older}", w.input(&int(1).into())));
    w.line(format!("{step} = add {index}, 1"));
    w.line(format!("br {}, label %{exit}, label %{head}", w.compare("eq", &index, &last)));
    w.start_block(&exit);
    Some(Value::new(ty, next))
}

/// An irreducible loop: a ring of blocks, each of which can be the first and the last.
pub(super) fn tangle(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::Irreducible)?;
    let (count, first, steps) = (w.between(2, 3), w.operand(ty), w.bounded(int(32), 6));
    let ring: Vec<_> =
        (0..count).map(|_| ["ring", "onward", "%next", "%left"].map(|stem| w.fresh(stem))).collect();
    let (start, before, exit) = (w.bounded(int(8), count), w.block(), w.fresh("exit"));
    let cases: String =
        (1..ring.len()).map(|index| format!("i8 {index}, label %{} ", ring[index][0])).collect();
    w.line(format!("switch {start}, label %{} [ {cases}]", ring[0][0]));
    for (index, [head, onward, next, left]) in ring.iter().enumerate() {
        let [_, from, given, remaining] = &ring[(index + ring.len() - 1) % ring.len()];
        let phi = |start: &Value, again: &str| {
            w.emit(&start.ty, format!("phi {} [ {}, %{before} ], [ {again}, %{from} ]", start.ty, start.name))
        };
        w.start_block(head);
        let (value, steps) = (phi(&first, given), phi(&steps, remaining));
        w.observe(&steps);
        let computed = w.scoped(|| {
            w.offer(&value);
            w.apart(|| w.each_round(|| w.operand(ty)))
        });
        w.line(format!("br label %{onward}"));
        w.start_block(onward);
        w.line(format!("{next} = select {}, {computed}, {value}", w.input(&int(1).into())));
        w.line(format!("{left} = sub {steps}, 1"));
        let (is_done, following) =
            (w.compare("eq", &steps, &Value::zero(int(32))), &ring[(index + 1) % ring.len()][0]);
        w.line(format!("br {is_done}, label %{exit}, label %{following}"));
    }
    w.start_block(&exit);
    let entries = ring.iter().map(|[_, onward, next, _]| format!("[ {next}, %{onward} ]"));
    Some(w.emit(ty, format!("phi {ty} {}", list(entries))))
}

/// An attribute that holds for every value, but fits only the type as it is written.
fn true_promise(w: &Writer<'_>, ty: &Type) -> &'static str {
    match ty.shape() {
        Some(shape) if shape.is_float() => w.pick(&["", "nofpclass(snan)"]),
        Some(shape) if shape.is_pointer() => w.pick(&["", "align 1"]),
        Some(shape) if !shape.is_vector() => w.pick(&["", "signext", "zeroext", "noundef"]),
        _ => "",
    }
}

/// A function with any types in its signature, one of them perhaps `byval`.
pub(super) fn call(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    // The host returns a long vector through memory.
    if !ty.suits_host_memory() {
        return None;
    }
    let (name, other) = (w.symbol("callee"), w.ty(1));
    let is_copied = w.one_in(3) && other.suits_host_memory();
    let (first, mut second) = (w.operand(ty), w.operand(&other));
    let passed = if is_copied { format!("ptr byval({other}) align 16") } else { other.to_string() };
    if is_copied {
        let variable = w.emit(pointer(0), format!("alloca {other}, align 16"));
        w.line(format!("store {second}, {variable}, align 16"));
        second = variable;
    }
    let (linkage, inlining) = (w.pick(&["", "internal "]), w.pick(&["", "noinline"]));
    let promise = true_promise(w, ty);
    let header = format!(
        "{linkage}spir_func {promise} {ty} {name}({}, {ty} {promise} %first, {passed} %second) {inlining}",
        Value::data()
    );
    w.function(&header, || {
        let given = Value::new(ty, "%first");
        w.offer(&given);
        if is_copied {
            w.observe(&w.emit(&other, format!("load {other}, ptr %second, align 16")));
            w.line(format!("store {}, ptr %second, align 16", w.input(&other)));
        } else {
            w.observe(&Value::new(&other, "%second"));
        }
        w.line(format!("ret {}", w.select(&w.input(&int(1).into()), &given, &w.operand(ty))));
    });
    let result = w.emit(
        ty,
        format!(
            "call spir_func {promise} {ty} {name}({}, {ty} {promise} {}, {passed} {})",
            Value::data(),
            first.name,
            second.name
        ),
    );
    if is_copied {
        w.observe(&w.emit(&other, format!("load {other}, {second}, align 16")));
    }
    Some(result)
}

//! What the work-items of a group do together, and the traps that end one of them. Each has its own row.

use crate::batch::ROWS;
use crate::features::Feature;
use crate::types::{Type, int, pointer};
use crate::writer::{HOST_ONLY, NOT_ON_HOST, Value, Writer};

const ITEMS: u32 = ROWS as u32;

fn barrier(w: &Writer<'_>) {
    w.line(format!("call spir_func void @_Z7barrierj(i32 {})", w.pick(&[1, 3])));
}

/// Local memory with a `ty` for each work-item, which clears its own before it can trap. Gives one's address.
fn slots<'w>(w: &'w Writer<'_>, ty: &Type) -> impl Fn(&Value) -> Value + 'w {
    let (name, ty) = (w.symbol("slots"), ty.clone());
    w.define(format!("{name} = internal addrspace(3) global [{ROWS} x {ty}] undef"));
    let zero = Value::zero(&ty);
    let slot = move |item: &Value| {
        w.emit(pointer(3), format!("getelementptr {ty}, ptr addrspace(3) {name}, {item}"))
    };
    w.at_kernel_start(|| w.line(format!("store {zero}, {}", slot(&w.item()))));
    slot
}

/// The value that another work-item computed.
pub(super) fn exchange(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    if !w.is_together() || ty.has_pointers() || !ty.suits_host_memory() {
        return None;
    }
    let slot = slots(w, ty);
    w.line(format!("store {}, {}", w.operand(ty), slot(&w.item())));
    barrier(w);
    let other = w.binary_by("urem", &w.binary_by("add", &w.item(), w.between(1, ITEMS - 1)), ITEMS);
    let value = w.emit(ty, format!("load {ty}, {}", slot(&other)));
    barrier(w);
    Some(value)
}

/// All add to two cells, which shows a lost update. The sums are compared.
pub(super) fn count(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::Atomics).filter(|()| w.is_together())?;
    let number = int(w.pick(&[8, 16, 32, 32]));
    let mut cell = slots(w, &number.into())(&w.binary_by("and", &w.item(), 1));
    if w.has(Feature::Generic) && w.one_in(2) {
        cell = super::journeys::travel(w, &w.cast("addrspacecast", &cell, pointer(w.flat_space())));
    }
    barrier(w);
    w.emit(number, format!("atomicrmw {} {cell}, {} monotonic", w.name("add xor umax"), w.operand(number)));
    barrier(w);
    w.observe(&w.emit(number, format!("load {number}, {cell}")));
    Some(w.operand(ty))
}

/// A loop of up to three rounds, as many for each work-item, so that it can hold barriers.
pub(super) fn rounds(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    if !w.is_together() {
        return None;
    }
    let (first, count) = (w.operand(ty), w.opaque(int(32), w.below(4) as u8));
    let [head, body, latch, exit, next, step] =
        ["head", "body", "latch", "exit", "%next", "%step"].map(|stem| w.fresh(stem));
    let before = w.block();
    w.line(format!("br label %{head}"));
    w.start_block(&head);
    let index = w.emit(int(32), format!("phi i32 [ 0, %{before} ], [ {step}, %{latch} ]"));
    let value = w.emit(ty, format!("phi {ty} [ {}, %{before} ], [ {next}, %{latch} ]", first.name));
    w.line(format!("br {}, label %{exit}, label %{body}", w.compare("eq", &index, &count)));
    w.start_block(&body);
    w.offer(&value);
    let computed = w.scoped(|| w.each_round(|| w.operand(ty)));
    barrier(w);
    w.line(format!("br label %{latch}"));
    w.start_block(&latch);
    w.line(format!("{next} = select {}, {computed}, {value}", w.input(&int(1).into())));
    w.line(format!("{step} = add {index}, 1"));
    w.line(format!("br label %{head}"));
    w.start_block(&exit);
    Some(value)
}

/// A check that no work-item, a few or all of them fail. What follows shows whether one runs on.
pub(super) fn trap(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::Traps).filter(|()| w.is_group())?;
    let (value, [failed, passed]) = (w.operand(ty), ["failed", "passed"].map(|stem| w.fresh(stem)));
    let chance = w.emit(int(8), format!("load i8, {}", w.address(w.reserve(1, 1))));
    let fails = w.compare("ule", &chance, &Value::new(int(8), w.pick(&[0, 20, 20, 60, 60, 255])));
    w.line(format!("br {fails}, label %{failed}, label %{passed}"));
    w.start_block(&failed);
    w.line(format!("call void {} {NOT_ON_HOST}", w.pick(&["@llvm.trap()", "@llvm.ubsantrap(i8 3)"])));
    w.line(format!("{HOST_ONLY} call void @host_trap()"));
    w.line(if w.one_in(4) { format!("br label %{passed}") } else { "unreachable".into() });
    w.start_block(&passed);
    w.observe(&chance);
    if w.is_together() && w.one_in(2) {
        barrier(w);
    }
    Some(value)
}

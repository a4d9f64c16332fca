//! Variables in each address space, and where their members lie.

use super::aggregates::small_around;
use crate::batch::ROWS;
use crate::features::Feature;
use crate::types::{Type, int, list, pointer};
use crate::writer::{NOT_ON_HOST, Value, Writer};

/// An uninitialized variable in private, global or local memory, sometimes behind a generic pointer.
pub(super) fn variable(w: &Writer<'_>, ty: &Type, alignment: u32) -> Value {
    let space = w.pick(&[0, 0, if w.has(Feature::Globals) { 1 } else { 3 }, 3]);
    let address = variable_in(w, space, ty, alignment);
    if w.one_in(4) && w.has(Feature::Generic) {
        w.cast("addrspacecast", &address, pointer(4))
    } else {
        address
    }
}

/// Each work-item of a group gets its own.
pub(super) fn variable_in(w: &Writer<'_>, space: u32, ty: &Type, alignment: u32) -> Value {
    if space == 0 {
        return w.emit(pointer(0), format!("alloca {ty}, i32 {}, align {alignment}", w.pick(&[1, 1, 2])));
    }
    let variable = Value::new(pointer(space), w.symbol("variable"));
    let padded = format!("{{ {ty}, [0 x <{alignment} x i8>] }}");
    let whole = if w.is_group() { format!("[{ROWS} x {padded}]") } else { ty.to_string() };
    w.define(format!(
        "{} = internal addrspace({space}) global {whole} undef, align {alignment}",
        variable.name
    ));
    match w.is_group() {
        true => w.emit(&variable.ty, format!("getelementptr {padded}, {variable}, {}", w.item())),
        false => variable,
    }
}

/// The address of a member. Its offset is observed, which holds the driver to the data layout.
fn member_address(w: &Writer<'_>, outer: &Type, base: &Value, path: &[u32]) -> Value {
    let (mut ty, mut indices) = (outer.clone(), vec![Value::new(int(64), 0)]);
    for &index in path {
        let is_struct = matches!(ty, Type::Struct { .. });
        indices.push(Value::new(int(if is_struct { 32 } else { w.pick(&[3, 32, 64]) }), index));
        ty = ty.members().swap_remove(index as usize);
    }
    let address = w.emit(&base.ty, format!("getelementptr inbounds {outer}, {base}, {}", list(indices)));
    w.observe(&w.distance(&address, base, int(16)));
    address
}

pub(super) fn round_trip(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    let (alignment, volatile) = (w.alignment(), w.pick(&["", "volatile "]));
    if let Some(shape) =
        ty.shape().filter(|shape| !shape.is_pointer() && ty.suits_host_memory() && w.one_in(2))
    {
        let start = w.reserve(shape.bytes(), alignment);
        let address = w.address(start);
        w.line(format!("store {volatile}{}, {address}, align {alignment}", w.operand(ty)));
        let loaded = w.emit(ty, format!("load {volatile}{ty}, {address}, align {alignment}"));
        // What a store writes to the spare bits of its last byte is unspecified.
        if !(shape.bits() * shape.lanes()).is_multiple_of(8) {
            w.line(format!("store i8 0, {}", w.address(start + shape.bytes() - 1)));
        }
        return Some(loaded);
    }
    let (outer, path) = small_around(w, ty)?;
    let base = variable(w, &outer, alignment);
    // On Intel's driver, a volatile load of a local array can miss a store to one of its members.
    let volatile = if base.shape() == pointer(0) || base.shape() == pointer(1) { volatile } else { "" };
    w.line(format!("store {volatile}{}, {base}, align {alignment}", w.operand(&outer)));
    let member = member_address(w, &outer, &base, &path);
    if w.one_in(2) {
        return Some(w.emit(ty, format!("load {volatile}{ty}, {member}, align 1")));
    }
    w.line(format!("store {}, {member}, align 1", w.operand(ty)));
    let whole = w.emit(&outer, format!("load {volatile}{outer}, {base}, align {alignment}"));
    w.observe(&whole);
    Some(w.emit(ty, format!("extractvalue {whole}, {}", list(path))))
}

/// Reads a global with an initializer: directly, through an alias, or through an address in another global.
pub(super) fn initialized(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    w.needs(Feature::Tables)?;
    let (outer, path) = small_around(w, ty).filter(|(outer, _)| !outer.has_pointers())?;
    let (space, length) = (w.pick(&[0, 1, 2]), w.between(1, 3));
    let is_mutable = space != 2 && w.one_in(2) && w.has(Feature::Globals) && !w.is_group();
    let array = Type::Array(length, outer.clone().into());
    let (name, kind) = (w.symbol("table"), if is_mutable { "global" } else { "constant" });
    w.define(format!("{name} = internal addrspace({space}) {kind} {array} {}", w.constant(&array)));
    let table = Value::new(pointer(space), name);
    let element = format!("getelementptr ({outer}, {table}, i32 {})", w.below(length));
    let base = match w.below(5) {
        0 => Value::new(&table.ty, element),
        1 => {
            let alias = w.symbol("alias");
            // The linker in lli refuses an alias with an offset.
            w.define(format!("{alias} = internal alias {outer}, {element} {NOT_ON_HOST}"));
            w.with_equivalent(
                || w.offset(&Value::new(&table.ty, &alias), &Value::zero(int(64))),
                || Value::new(&table.ty, &element),
            )
        }
        2 if space != 0 => {
            let (holder, tag) = (w.symbol("holder"), Type::from(w.int_like(int(1))));
            // A device without global variables gets offsets for these addresses, which must be aligned.
            let is_packed = w.one_in(3) && w.has(Feature::Globals);
            let pair = Type::Struct { members: vec![tag.clone(), table.ty.clone()], is_packed };
            let members = format!("{{ {tag} {}, {} {element} }}", w.constant(&tag), table.ty);
            let contents = if is_packed { format!("<{members}>") } else { members };
            let kind = if w.has(Feature::Globals) { "global" } else { "constant" };
            w.define(format!("{holder} = internal addrspace(1) {kind} {pair} {contents}"));
            let slot = member_address(w, &pair, &Value::new(pointer(1), holder), &[1]);
            w.emit(&table.ty, format!("load volatile {}, {slot}, align 1", table.ty))
        }
        _ => w.emit(&table.ty, format!("getelementptr {outer}, {table}, {}", w.bounded(int(32), length))),
    };
    let member = member_address(w, &outer, &base, &path);
    let loaded = w.emit(ty, format!("load {ty}, {member}, align 1"));
    if is_mutable {
        w.line(format!("store {}, {member}, align 1", w.operand(ty)));
    }
    Some(loaded)
}

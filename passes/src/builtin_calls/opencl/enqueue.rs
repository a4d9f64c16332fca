//! Ranges for device-side enqueue. The functions that take a block are in `blocks`.

use builtins::friendly;
use ir::{Attribute, Slot, Value};
use module::Diagnostic;
use module::spirv::Op;

use super::Call;

/// The arguments after the result are the global size, those and the local size, or the offset and both.
pub(super) fn range<'c>(call: &Call<'_, 'c>, dimensions: u32) -> Result<Value<'c>, Diagnostic> {
    let ty = call.instruction.called_value().attribute(Slot::Parameter(0), "sret").and_then(Attribute::ty);
    let ty = ty.ok_or_else(|| {
        Diagnostic::invalid(format!("{} must return its range through sret", call.signature.name))
    })?;
    let size = call.layout.size_type();
    let read = |&given: &Value<'c>| match given.ty().is_pointer() {
        true => *call.load(size.array(dimensions.into()), given, call.layout.alignment(size)),
        false => call.zext_or_trunc(given, size),
    };
    let given: Vec<_> = call.arguments[1..].iter().map(read).collect();
    let unset = given[0].ty().zero();
    let operands = match given[..] {
        [offset, global, local] => [global, local, offset],
        _ => [given[0], given.get(1).copied().unwrap_or(unset), unset],
    };
    let range = call.builtin(
        format!("{}{:?}_{dimensions}D", friendly::PREFIX, Op::BuildNDRange),
        size,
        ty,
        &operands,
    );
    Ok(*call.store(range, call.arguments[0], call.layout.alignment(ty)))
}

//! What a load may give, where all accesses to its variable are in sight.

use ir::{Linkage, Opcode, Value, ValueKind};

/// The pointers that are ever stored anywhere in a global variable or an `alloca`. `None` for any other value, and if
/// something out of sight may write there. Unlike `pointer_flow` it sees through casts, which HIP's -O0 has everywhere.
pub(crate) fn stored_in(variable: Value<'_>) -> Option<Vec<Value<'_>>> {
    match variable.as_global().filter(|global| global.kind() == ValueKind::Variable) {
        Some(global) if global.is_read_only() && !global.is_declaration() => return Some(Vec::new()),
        Some(global) if global.linkage() == Linkage::Internal && !global.is_filled_by_host() => {}
        _ if variable.operation() == Some(Opcode::Alloca) => {}
        _ => return None,
    }
    let (mut stored, mut pending) = (Vec::new(), vec![variable]);
    while let Some(pointer) = pending.pop() {
        for (user, position) in pointer.uses() {
            let intrinsic = || user.as_instruction()?.callee()?.intrinsic_name();
            match user.operation()? {
                Opcode::GetElementPtr | Opcode::AddrSpaceCast => pending.push(user),
                Opcode::Load => {}
                Opcode::Store if position == 1 => stored.push(user.operand(0)),
                _ if intrinsic()?.starts_with("lifetime.") => {}
                _ => return None,
            }
        }
    }
    // A number cannot be an address, but any other value may hold one.
    stored.retain(|value| value.kind() != ValueKind::Number);
    stored.iter().all(|value| value.ty().is_pointer()).then_some(stored)
}

/// Likewise for a load of a variable that holds one pointer, and so for all that it may give.
pub(crate) fn sources_of_load(load: Value<'_>) -> Option<Vec<Value<'_>>> {
    let mut address = (load.operation() == Some(Opcode::Load)).then(|| load.operand(0))?;
    while address.operation() == Some(Opcode::AddrSpaceCast) {
        address = address.operand(0);
    }
    let alloca = address.as_instruction().filter(|own| own.opcode() == Opcode::Alloca)?;
    (alloca.allocated_type().is_pointer() && alloca.operand(0).as_uint() == Some(1))
        .then(|| stored_in(address))?
}

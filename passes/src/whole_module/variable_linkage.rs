//! The part of `cleanup` that keeps a variable one object across modules.
//!
//! ```text
//! @count = available_externally global i32 0   →  @count = external global i32
//! @own = internal global i32 0
//! @shown = alias i32, ptr @own                 →  @shown = global i32 0
//! ```

use ir::{Global, Linkage, Opcode, Value, ValueKind};
use module::Diagnostic;
use module::spirv::Capability;

use crate::session::{Session, place_of_global};

/// The definition is another module's. A copy of it serves only for reading a constant.
pub(super) fn import_if_shared(variable: Global<'_>) {
    if variable.linkage() != Linkage::AvailableExternally {
        return;
    }
    if variable.is_read_only() && variable.is_referenced() && is_only_read(*variable) {
        variable.set_linkage(Linkage::Internal);
    } else {
        variable.remove_initializer();
        variable.set_linkage(Linkage::External);
    }
}

/// Whether nothing can tell the address of `variable` from that of a copy.
fn is_only_read(variable: Value<'_>) -> bool {
    let (mut pending, mut seen) = (vec![variable], rustc_hash::FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        for user in pointer.users().into_iter().filter(|&user| seen.insert(user)) {
            let intrinsic = || user.as_instruction()?.callee()?.intrinsic_name();
            match user.operation() {
                Some(Opcode::Load) => {}
                Some(Opcode::Call) if matches!(intrinsic(), Some("memcpy" | "memmove")) => {}
                Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::Select | Opcode::Phi) => {
                    pending.push(user)
                }
                _ => return false,
            }
        }
    }
    true
}

/// Exports what `alias` stands for under its name. SPIR-V exports only a whole variable, and under one name.
pub(super) fn export<'c>(
    session: &Session<'c>,
    alias: Global<'c>,
    mut target: Value<'c>,
) -> Result<(), Diagnostic> {
    let mut is_whole = true;
    while let Some(operation) = target.operation() {
        is_whole &= operation == Opcode::AddrSpaceCast
            || operation == Opcode::GetElementPtr && target.operands().skip(1).all(Value::is_zero);
        target = target.operand(0);
    }
    let Some(variable) = target.as_global().filter(|_| target.kind() == ValueKind::Variable) else {
        return Ok(());
    };
    if is_whole && variable.linkage() == Linkage::Internal {
        variable.take_name(*alias);
        variable.set_linkage(alias.linkage());
        return Ok(());
    }
    if !session.config.target.can(Capability::Linkage) {
        return Ok(());
    }
    let reason = if is_whole { "a variable under only one name" } else { "no part of a variable" };
    let cause = format!("the alias @{} cannot be exported, since SPIR-V exports {reason}", alias.name());
    let help = format!("make the alias internal, and have other modules use @{}", variable.name());
    // A program runs without it, and a module that imports it then fails to link. A library is only there to be linked.
    if !session.module.functions().into_iter().any(|function| function.is_kernel()) {
        return Err(Diagnostic::unsupported(cause).with_help(help).at(place_of_global(alias)));
    }
    session.warn(Diagnostic::warning(cause).with_help(help).at(place_of_global(alias)));
    Ok(())
}

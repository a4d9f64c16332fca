//! Removes what has no meaning in SPIR-V: aliases, lists for the linker, and unreachable blocks.
//!
//! ```text
//! @short = alias void (), ptr @long     define void @short() { call void @long() ret void }
//! call void @short()                 →  call void @long()
//! ```
//!
//! SPIR-V gives a symbol one name, so an exported alias of a function becomes a function that calls it.
//! Unreachable code must go because it may use a value before, or inside, its own definition.
//! `c_library`, `unwinding`, `unread_arguments` and `variable_linkage` run here too, since they change what the
//! survey finds.

use ir::{Function, Global, Instruction, Linkage};
use module::{Diagnostic, Error};
use rustc_hash::FxHashSet;

use super::variable_linkage;
use crate::analysis::Callee;
use crate::session::Session;

const TOOL_LISTS: [&str; 4] = ["llvm.used", "llvm.compiler.used", "llvm.embedded.module", "llvm.cmdline"];

pub(crate) fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let module = session.module;
    for variable in module.variables() {
        let is_empty_list = variable.linkage() == Linkage::Appending && variable.value_type().length() == 0;
        if is_empty_list || TOOL_LISTS.contains(&variable.name().as_str()) {
            module.erase_global(variable);
        }
    }
    module.aliases().into_iter().try_for_each(|alias| resolve(session, alias))?;
    module.variables().into_iter().for_each(variable_linkage::import_if_shared);
    crate::metadata::annotations::take_global_list(session);
    module.functions().into_iter().for_each(|function| super::c_library::define(session, function));
    super::unwinding::remove(session);
    for function in module.functions() {
        // Another module has an equal body, so this one is free to keep its own.
        if function.linkage() == Linkage::AvailableExternally {
            function.set_linkage(Linkage::Internal);
        }
        remove_unreachable_blocks(session, function);
    }
    super::unread_arguments::drop_all(session);
    Ok(())
}

fn resolve<'c>(session: &Session<'c>, alias: Global<'c>) -> Result<(), Diagnostic> {
    let Some(mut target) = alias.initializer() else { return Ok(()) };
    while let Some(next) = target.as_global().filter(|next| next.kind() == ir::ValueKind::Alias) {
        target = next.initializer().unwrap_or(next.ty().poison());
    }
    let function = target.as_function().filter(|function| !function.signature().is_variadic());
    if let Some(function) = function.filter(|_| alias.linkage() != Linkage::Internal) {
        let wrapper = function.sibling(function.signature());
        wrapper.take_name(*alias);
        wrapper.set_linkage(alias.linkage());
        session.forward(wrapper, function);
    } else if alias.linkage() != Linkage::Internal {
        variable_linkage::export(session, alias, target)?;
    }
    session.replace_global(alias, target);
    Ok(())
}

/// Passes leave behind the declarations of what they lowered, some with types that no other tool accepts.
pub(crate) fn remove_unused_builtins(session: &Session<'_>) {
    for function in session.module.functions().into_iter().filter(|function| !function.is_used()) {
        if !matches!(session.analyses.callees.of(function), Callee::Ordinary) {
            session.module.erase_global(*function);
        }
    }
}

pub(crate) fn remove_unreachable_blocks<'c>(session: &Session<'c>, function: Function<'c>) {
    let count = function.blocks().count();
    let reachable = if count > 1 { function.reverse_post_order() } else { return };
    if reachable.len() < count {
        let live: FxHashSet<_> = reachable.iter().copied().collect();
        reachable
            .iter()
            .flat_map(|block| block.phis())
            .for_each(|phi| phi.remove_incoming(|from| !live.contains(&from)));
        session
            .module
            .erase_blocks(&function.blocks().filter(|block| !live.contains(block)).collect::<Vec<_>>());
    }
}

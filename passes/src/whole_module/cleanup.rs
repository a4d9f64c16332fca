//! Removes what has no meaning in SPIR-V: aliases, lists for the linker, and unreachable blocks.
//!
//! ```text
//! @short = alias void (), ptr @long     define void @short() { call void @long() ret void }
//! call void @short()                 →  call void @long()
//! ```
//!
//! SPIR-V gives a symbol one name, so an exported alias of a function becomes a function that calls it.
//! Unreachable code must go because it may use a value before, or inside, its own definition.
//! `variable_linkage` is a part of it.

use ir::{Function, Global, Instruction, Linkage};
use module::{Diagnostic, Error};

use super::variable_linkage;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Aliases and `available_externally`, as linkage has them; `llvm.used` and its kind; unreachable blocks",
    triggers: &[Trigger::Alias],
    has_work: Some(has_work),
    ..Pass::new("spirv-cleanup", Phase::Cleanup, Body::Module(run))
};

const TOOL_LISTS: [&str; 4] = ["llvm.used", "llvm.compiler.used", "llvm.embedded.module", "llvm.cmdline"];

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let module = session.module;
    module.replace_byte_types();
    module
        .variables()
        .into_iter()
        .filter(|&variable| is_tool_list(variable))
        .for_each(|list| module.erase_global(list));
    module.aliases().into_iter().try_for_each(|alias| resolve(session, alias))?;
    module.variables().into_iter().for_each(variable_linkage::import_if_shared);
    crate::metadata::annotations::take_global_list(session);
    for function in module.functions() {
        // Another module has an equal body, so this one is free to keep its own.
        if function.linkage() == Linkage::AvailableExternally {
            function.set_linkage(Linkage::Internal);
        }
        session.remove_unreachable_blocks(function);
    }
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

fn has_work<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> bool {
    let module = session.module;
    let is_borrowed = |global: Global<'c>| global.linkage() == Linkage::AvailableExternally;
    let has_dead_code =
        |function: Function<'c>| function.reverse_post_order().len() < function.blocks().count();
    module.variables().into_iter().any(|variable| is_tool_list(variable) || is_borrowed(variable))
        || module.functions().into_iter().any(|function| is_borrowed(*function) || has_dead_code(function))
}

pub(super) fn is_tool_list(variable: Global<'_>) -> bool {
    let is_empty_list = variable.linkage() == Linkage::Appending && variable.value_type().length() == 0;
    is_empty_list || TOOL_LISTS.contains(&variable.name().as_str())
}

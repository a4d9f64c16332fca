//! The names and linkage of functions and variables.

use ir::{Global, Linkage};
use module::Diagnostic;
use module::spirv::LinkageType;

use crate::Result;

/// The prefix that LLVM keeps for intrinsics and special variables.
pub(crate) const RESERVED_PREFIX: &str = "llvm.";

/// Gives `global` exactly this name, since other modules or the host look for it.
pub(crate) fn name_external(global: Global<'_>, name: &str) -> Result<()> {
    if !name.is_empty() && global.claim_name(name) {
        return Ok(());
    }
    Err(Diagnostic::invalid(format!("the linkage name '{name}' is empty or is used twice")))
}

/// Makes `global` internal, with its debug name as far as that is free.
pub(crate) fn name_internal(global: Global<'_>, debug_name: Option<String>) {
    global.set_linkage(Linkage::Internal);
    match debug_name {
        Some(name) if name.starts_with(RESERVED_PREFIX) => global.set_name(&format!("_{name}")),
        Some(name) => global.set_name(&name),
        None => {}
    }
}

pub(crate) fn llvm_linkage(linkage: LinkageType, is_defined: bool) -> Linkage {
    match linkage {
        LinkageType::Import if is_defined => Linkage::AvailableExternally,
        LinkageType::LinkOnceODR if is_defined => Linkage::LinkOnceOdr,
        LinkageType::WeakAMD if is_defined => Linkage::Weak,
        _ => Linkage::External,
    }
}

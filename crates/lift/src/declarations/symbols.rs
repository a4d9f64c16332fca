//! The names and linkage of functions and variables.

use ir::{Global, Linkage};
use module::spirv::LinkageType;
use module::{Diagnostic, Id};

use crate::{Lifter, Result};

/// The prefix that LLVM keeps for intrinsics and special variables.
pub(super) const RESERVED_PREFIX: &str = "llvm.";

impl<'a> Lifter<'a> {
    /// Gives `global` exactly this name, since other modules or the host look for it.
    pub(super) fn name_external(&self, global: Global<'a>, name: &str) -> Result<()> {
        if !name.is_empty() && global.claim_name(name) {
            return Ok(());
        }
        Err(Diagnostic::invalid(format!("the linkage name '{name}' is empty or is used twice")))
    }

    /// Makes `global` internal, with the debug name of `id` as far as that is free.
    pub(super) fn name_internal(&self, global: Global<'a>, id: Id) {
        global.set_linkage(Linkage::Internal);
        match self.survey.name(id) {
            Some(name) if name.starts_with(RESERVED_PREFIX) => global.set_name(&format!("_{name}")),
            Some(name) => global.set_name(&name),
            None => {}
        }
    }
}

pub(super) fn llvm_linkage(linkage: LinkageType, is_defined: bool) -> Linkage {
    match linkage {
        LinkageType::Import if is_defined => Linkage::AvailableExternally,
        LinkageType::LinkOnceODR if is_defined => Linkage::LinkOnceOdr,
        _ => Linkage::External,
    }
}

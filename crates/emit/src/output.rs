//! What the emitter gives.

use module::{Diagnostic, Error, Explanation, Version};

/// A module's words, and the warnings about it.
#[derive(Clone, Debug)]
pub struct Output {
    pub words: Vec<u32>,
    /// Only a module for Vulkan has one.
    pub interface: Option<interface::Interface>,
    pub warnings: Vec<Diagnostic>,
    /// Empty unless it was asked for.
    pub explanation: Explanation,
}

impl Output {
    pub fn binary(&self) -> Vec<u8> {
        self.words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
    }

    /// Assembly in llc's form. That does not say its version, but before 1.4 an entry point lists fewer variables,
    /// so then it opens with the comment from which `spirv-as` takes one.
    pub fn assembly(&self) -> Result<String, Error> {
        let module = module::Module::decode(&self.binary())?;
        Ok(if module.version() < Version::V1_4 { module.print_with_version() } else { module.print() })
    }
}

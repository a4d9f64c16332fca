//! What the passes legalize for.

use module::{Extensions, Target};

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub target: Target,
    pub program: options::Program,
    /// Extensions whose built-ins are expanded, instead of refused, when they are not enabled.
    pub emulated: Extensions,
    /// Also avoids what llc and llvm-spirv get wrong, for output that goes to them.
    pub is_portable: bool,
}

impl Config {
    /// Whether the passes of the family `vulkan` run.
    pub(crate) fn is_for_vulkan(&self) -> bool {
        self.target.environment == module::Environment::Vulkan
    }

    pub(crate) fn heap_bytes(&self) -> u32 {
        // A Vulkan host allocates only what the module can spell out.
        self.program.heap_bytes.unwrap_or(if self.is_for_vulkan() { 120 << 10 } else { 8 << 20 })
    }
}

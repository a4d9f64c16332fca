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

//! What a user chooses about writing SPIR-V.

use module::debug::DebugInfo;
use module::{Avoided, Device, Extensions, Version};

use crate::program::Program;

/// What the user asked for. What is missing comes from the module.
#[derive(Clone, Debug, Default)]
pub struct Writing {
    pub triple: Option<String>,
    pub version: Option<Version>,
    /// Asks for the lowest version that suffices, up to this one.
    pub max_version: Option<Version>,
    pub extensions: Extensions,
    pub emulated: Extensions,
    pub avoided: Avoided,
    pub device: Option<Device>,
    /// See [`module::Target::foreign_intrinsics`].
    pub foreign_intrinsics: Vec<String>,
    pub is_portable: bool,
    pub explains: bool,
    pub program: Program,
    pub hints: HintChoices,
    pub debug: DebugOptions,
}

/// When a driver may fuse a multiplication and an addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contraction {
    /// In a kernel all of whose operations allow it.
    #[default]
    AsStated,
    /// In no kernel.
    Never,
    /// In every kernel.
    Always,
}

/// What the user chooses about hints.
#[derive(Clone, Copy, Debug, Default)]
pub struct HintChoices {
    pub contraction: Contraction,
    /// Whether the source's types of a kernel's arguments go into an OpString.
    pub writes_argument_types: bool,
}

/// What a compile keeps beside the code.
#[derive(Clone, Copy, Debug, Default)]
pub struct DebugOptions {
    pub form: DebugInfo,
    /// Writes the operations of NonSemantic.Shader.DebugInfo.200 in the other sets too.
    pub allows_extra_operations: bool,
    pub keeps_auxiliary_data: bool,
}

//! What the caller chooses.

use std::collections::BTreeMap;

use module::{Extensions, Version};

/// The library that the IR calls for built-in functions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Environment {
    /// OpenCL C 1.2: `barrier`, `mem_fence`, `atomic_add`. What 1.2 lacks has its later name.
    #[default]
    OpenCl12,
    /// OpenCL C 2.0: `work_group_barrier`, `atomic_work_item_fence`, `atomic_fetch_add_explicit`.
    OpenCl20,
    /// One `__spirv_` function for each instruction, and decorations as metadata.
    SpirvFriendly,
}

/// How the IR reads built-in variables such as the global id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuiltinFormat {
    /// By a call.
    #[default]
    Function,
    /// From an external variable such as `__spirv_BuiltInGlobalInvocationId`.
    Global,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub environment: Environment,
    pub builtin_format: BuiltinFormat,
    pub max_version: Version,
    /// `None` allows any.
    pub extensions: Option<Extensions>,
    /// By SpecId, the value's bytes, lowest first.
    pub specializations: BTreeMap<u32, Vec<u8>>,
    /// Whether functions are in address space 9, and not in 0.
    pub has_code_space: bool,
    pub writes_argument_names: bool,
    pub reads_argument_type_strings: bool,
    pub restores_auxiliary_data: bool,
}

impl Settings {
    pub(crate) fn targets_opencl(&self) -> bool {
        self.environment != Environment::SpirvFriendly
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            environment: Environment::default(),
            builtin_format: BuiltinFormat::default(),
            max_version: Version::LATEST,
            extensions: None,
            specializations: BTreeMap::new(),
            has_code_space: false,
            writes_argument_names: false,
            reads_argument_type_strings: false,
            restores_auxiliary_data: false,
        }
    }
}

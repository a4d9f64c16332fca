//! What a user chooses about reading SPIR-V.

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
pub struct Reading {
    pub environment: Environment,
    pub builtin_format: BuiltinFormat,
    pub max_version: Version,
    /// `None` allows any.
    pub extensions: Option<Extensions>,
    /// By SpecId, the value's bytes, lowest first.
    pub specializations: BTreeMap<u32, Vec<u8>>,
    /// The only kernels or exported functions to read, if there are any.
    pub kernels: Vec<String>,
    /// Whether functions are in address space 9, and not in 0.
    pub has_code_space: bool,
    pub writes_argument_names: bool,
    pub reads_argument_type_strings: bool,
    pub restores_auxiliary_data: bool,
}

impl Reading {
    pub fn targets_opencl(&self) -> bool {
        self.environment != Environment::SpirvFriendly
    }
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            environment: Environment::default(),
            builtin_format: BuiltinFormat::default(),
            max_version: Version::LATEST,
            extensions: None,
            specializations: BTreeMap::new(),
            kernels: Vec::new(),
            has_code_space: false,
            writes_argument_names: false,
            reads_argument_type_strings: false,
            restores_auxiliary_data: false,
        }
    }
}

/// The device for which variants are chosen, by the numbers of Intel's registry of targets. What is `None` matches
/// whatever a module asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariantDevice {
    /// The architecture's category.
    pub category: Option<u32>,
    /// The architecture's family.
    pub family: Option<u32>,
    /// The architecture within its family.
    pub architecture: Option<u32>,
    /// The instruction set.
    pub target: Option<u32>,
    /// The features of that instruction set which the device has.
    pub features: Option<Vec<u32>>,
    /// The SPIR-V capabilities that the device has.
    pub capabilities: Option<Vec<u32>>,
}

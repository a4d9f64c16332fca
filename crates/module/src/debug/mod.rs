//! The extended instruction sets for debug info, for writer and reader alike.
//!
//! The sets share their numbers and most of their operands, so one table says which operand stands where.

pub mod dwarf;
mod layout;
pub(crate) mod names;

use std::borrow::Cow;
use std::str::FromStr;

pub use layout::{Field, Kind};

use crate::grammar::Gate;
use crate::spirv::{Capability, Op};
use crate::{Diagnostic, Error, ErrorKind, Extension, Instruction, Module, Version};

/// Lets a module import sets that a consumer may ignore. It is part of SPIR-V 1.6.
pub const NON_SEMANTIC_INFO: Extension = "SPV_KHR_non_semantic_info";
/// Adds [`Kind::ModuleIntel`] to OpenCL.DebugInfo.100.
pub const DEBUG_MODULE: Extension = "SPV_INTEL_debug_module";
/// How the name of the producer starts in an OpModuleProcessed.
pub const PRODUCER_PREFIX: &str = "Debug info producer: ";

/// The form in which debug info is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugInfo {
    /// OpenCL.DebugInfo.100 and OpLine, which OpenCL drivers read, and which need no extension.
    #[default]
    OpenCl100,
    /// SPIRV.debug, for consumers that are older than OpenCL.DebugInfo.100. `spirv-val` does not know it.
    Legacy,
    /// NonSemantic.Shader.DebugInfo.100.
    NonSemantic100,
    /// NonSemantic.Shader.DebugInfo.200, which adds Fortran's types, more languages and more operations.
    NonSemantic200,
    /// OpLine alone.
    Lines,
    /// Nothing.
    None,
}

#[doc(hidden)]
impl DebugInfo {
    /// The values of `--spirv-debug-info-version`.
    pub const NAMES: [(&str, Self); 6] = [
        ("ocl-100", Self::OpenCl100),
        ("legacy", Self::Legacy),
        ("nonsemantic-shader-100", Self::NonSemantic100),
        ("nonsemantic-shader-200", Self::NonSemantic200),
        ("lines", Self::Lines),
        ("none", Self::None),
    ];

    pub fn set(self) -> Option<Set> {
        match self {
            Self::OpenCl100 => Some(Set::OpenCl),
            Self::Legacy => Some(Set::Legacy),
            Self::NonSemantic100 => Some(Set::Shader100),
            Self::NonSemantic200 => Some(Set::Shader200),
            Self::Lines | Self::None => None,
        }
    }
}

impl FromStr for DebugInfo {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::NAMES.iter().find(|row| row.0 == text).map(|row| row.1).ok_or_else(|| {
            Diagnostic::error(ErrorKind::InvalidOption, format!("unknown form of debug info '{text}'"))
                .with_help(format!("the forms are {}", Self::NAMES.map(|row| row.0).join(", ")))
                .into()
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    Legacy,
    OpenCl,
    Shader100,
    Shader200,
}

impl Set {
    pub fn name(self) -> &'static str {
        match self {
            Self::Legacy => "SPIRV.debug",
            Self::OpenCl => "OpenCL.DebugInfo.100",
            Self::Shader100 => "NonSemantic.Shader.DebugInfo.100",
            Self::Shader200 => "NonSemantic.Shader.DebugInfo.200",
        }
    }

    /// Versions 101 to 199 only add to 100.
    pub fn named(name: &str) -> Option<Self> {
        match name.strip_prefix("NonSemantic.Shader.DebugInfo.").map(str::parse) {
            Some(Ok(100..200)) => Some(Self::Shader100),
            Some(Ok(200_u32)) => Some(Self::Shader200),
            _ => [Self::Legacy, Self::OpenCl].into_iter().find(|set| set.name() == name),
        }
    }

    /// Such a set has no literals, only ids of constants, and no references to what comes later.
    pub fn is_non_semantic(self) -> bool {
        matches!(self, Self::Shader100 | Self::Shader200)
    }
}

/// What an import or an extended instruction needs beyond its opcode.
#[inline]
pub(crate) fn gate(module: &Module, instruction: Instruction<'_>) -> Option<&'static Gate> {
    const MODULE_INTEL: u32 = Kind::ModuleIntel as u32;
    static NON_SEMANTIC: Gate = Gate {
        capabilities: Cow::Borrowed(&[]),
        extensions: &[NON_SEMANTIC_INFO],
        versions: Some((Version::V1_6, Version::LATEST)),
    };
    static MODULE: Gate = Gate {
        capabilities: Cow::Borrowed(&[Capability::DebugInfoModuleINTEL as u32]),
        extensions: &[],
        versions: None,
    };
    match instruction.operands {
        [_, MODULE_INTEL, ..] if module.is_debug_info(instruction) => Some(&MODULE),
        _ if instruction.opcode() == Op::ExtInstImport => {
            module.extended_set(instruction.result)?.starts_with("NonSemantic.").then_some(&NON_SEMANTIC)
        }
        _ => None,
    }
}

/// NonSemantic.AuxData, which carries LLVM's attributes and metadata.
pub mod auxiliary {
    pub const SET: &str = "NonSemantic.AuxData";
    pub const FUNCTION_METADATA: u32 = 0;
    pub const FUNCTION_ATTRIBUTE: u32 = 1;
    pub const VARIABLE_METADATA: u32 = 2;
    pub const VARIABLE_ATTRIBUTE: u32 = 3;
    pub const FUNCTION_LINKAGE: u32 = 4;
    pub const VARIABLE_LINKAGE: u32 = 5;
    /// The one linkage that has a number.
    pub const AVAILABLE_EXTERNALLY: u64 = 0;
    /// Metadata that has instructions of its own.
    pub const EXCLUDED_KINDS: [&str; 3] = ["dbg", "spirv.Decorations", "spirv.ParameterDecorations"];
}

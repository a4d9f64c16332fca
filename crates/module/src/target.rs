//! What the consumer of a module accepts: version, extensions and pointer width.

use std::fmt;
use std::str::FromStr;

use crate::{Avoided, Diagnostic, Error, ErrorKind, Extensions};

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub(crate) minor: u8,
}

#[allow(missing_docs)]
impl Version {
    pub const V1_0: Self = Self { minor: 0 };
    pub const V1_1: Self = Self { minor: 1 };
    pub const V1_2: Self = Self { minor: 2 };
    pub const V1_3: Self = Self { minor: 3 };
    pub const V1_4: Self = Self { minor: 4 };
    pub const V1_5: Self = Self { minor: 5 };
    pub const V1_6: Self = Self { minor: 6 };
}

#[doc(hidden)]
impl Version {
    pub const LATEST: Self = Self::V1_6;

    /// The version as a module's header holds it.
    pub fn word(self) -> u32 {
        0x1_0000 | u32::from(self.minor) << 8
    }

    pub fn from_word(word: u32) -> Option<Self> {
        (0..=Self::LATEST.minor).map(|minor| Self { minor }).find(|version| version.word() == word)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "1.{}", self.minor)
    }
}

impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut known = (0..=Self::LATEST.minor).map(|minor| Self { minor });
        known.find(|version| version.to_string() == text).ok_or_else(|| {
            Diagnostic::error(ErrorKind::InvalidOption, format!("unknown SPIR-V version '{text}'"))
                .with_help(format!("the versions are 1.0 to {}", Self::LATEST))
                .into()
        })
    }
}

/// What a module may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The version that is written. What it lacks is lowered or dropped.
    pub version: Version,
    /// How far the version may rise for an instruction that has no lowering.
    pub max_version: Version,
    pub extensions: Extensions,
    pub avoided: Avoided,
    pub pointer_bits: u32,
    /// Prefixes of the intrinsics that the consumer knows and LLVM's core does not. They become imports.
    pub foreign_intrinsics: Vec<String>,
}

impl Default for Target {
    fn default() -> Self {
        let version = Version::V1_4;
        Self {
            version,
            max_version: version,
            extensions: Extensions::default(),
            avoided: Avoided::default(),
            pointer_bits: 64,
            foreign_intrinsics: Vec::new(),
        }
    }
}

impl Target {
    /// Whether the extension called `name` is enabled, and brings no capability that is to be avoided.
    pub fn has(&self, name: &str) -> bool {
        self.extensions.contains(name) && !self.avoided.withholds(name)
    }

    /// Whether to use an extension even where core SPIR-V can do the same. `all` only allows extensions, so that
    /// it does not cost a module the drivers that lack one.
    pub fn prefers(&self, name: &str) -> bool {
        self.extensions.is_named(name) && self.has(name)
    }
}

/// What an LLVM target triple says about the module to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triple {
    pub pointer_bits: u32,
    pub version: Option<Version>,
}

impl Triple {
    /// Whether `triple` names some SPIR or SPIR-V target.
    pub fn is_spirv(triple: &str) -> bool {
        triple.starts_with("spir")
    }

    /// A missing triple means `spirv64`.
    pub fn parse(triple: &str) -> Result<Self, Error> {
        let refuse = |message: String| -> Error {
            Diagnostic::error(ErrorKind::InvalidOption, message)
                .with_help("use a compute triple, such as -mtriple=spirv64-unknown-unknown")
                .into()
        };
        if triple.contains("vulkan") {
            return Err(refuse(format!(
                "'{triple}' is a Vulkan triple, and only OpenCL kernels are supported"
            )));
        }
        let architecture = triple.split('-').next().unwrap_or_default();
        const SPELLINGS: [(&str, u32); 7] = [
            ("spirv64", 64),
            ("spirv32", 32),
            ("spirv", 64),
            ("spir64", 64),
            ("spir", 32),
            ("unknown", 64),
            ("", 64),
        ];
        let (rest, pointer_bits) = SPELLINGS
            .iter()
            .find_map(|&(name, bits)| Some((architecture.strip_prefix(name)?, bits)))
            .unwrap_or((architecture, 64));
        let version = match rest {
            "" => triple.ends_with("amdhsa").then_some(Version::V1_6),
            _ if Self::is_spirv(triple) => Some(rest.strip_prefix('v').unwrap_or(rest).parse()?),
            _ => return Err(refuse(format!("'{triple}' is not a SPIR-V triple"))),
        };
        Ok(Self { pointer_bits, version })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triples_give_width_and_version() {
        for (text, pointer_bits, version) in [
            ("", 64, None),
            ("spir64-unknown-unknown", 64, None),
            ("spir", 32, None),
            ("spirv32v1.0", 32, Some(Version::V1_0)),
            ("spirv64v1.2-unknown-unknown", 64, Some(Version::V1_2)),
            ("spirv1.5", 64, Some(Version::V1_5)),
            ("spirv64-amd-amdhsa", 64, Some(Version::V1_6)),
        ] {
            assert_eq!(Triple::parse(text), Ok(Triple { pointer_bits, version }), "{text}");
        }
    }

    #[test]
    fn other_triples_are_refused() {
        for text in ["x86_64-linux-gnu", "spirv64v1.7", "spirv-unknown-vulkan1.3", "spirit"] {
            assert_eq!(Triple::parse(text).unwrap_err().kind(), ErrorKind::InvalidOption, "{text}");
        }
    }
}

//! LLVM's target triples.

use crate::{Diagnostic, Error, ErrorKind, Version};

/// What an LLVM target triple says about the module to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triple {
    pub pointer_bits: u32,
    pub version: Option<Version>,
    /// The minor version of Vulkan, if the triple is for that.
    pub vulkan: Option<u8>,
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
        if let Some(system) = triple.split('-').find_map(|part| part.strip_prefix("vulkan")) {
            return Self::for_vulkan(triple, system);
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
            // SYCL's compilers name the device that the module is then compiled for ahead of time.
            "_x86_64" | "_gen" | "_fpga" if Self::is_spirv(triple) => None,
            _ if Self::is_spirv(triple) => Some(rest.strip_prefix('v').unwrap_or(rest).parse()?),
            _ => return Err(refuse(format!("'{triple}' is not a SPIR-V triple"))),
        };
        Ok(Self { pointer_bits, version, vulkan: None })
    }

    fn for_vulkan(triple: &str, release: &str) -> Result<Self, Error> {
        let refuse = |cause: &str| -> Error {
            Diagnostic::error(ErrorKind::InvalidOption, format!("'{triple}' {cause}"))
                .with_help("use -mtriple=spirv64-unknown-vulkan1.3, or 1.2 or 1.4, on the IR of a kernel")
                .into()
        };
        let (minor, version) = match release {
            "1.2" => (2, Version::V1_5),
            "1.3" | "" => (3, Version::V1_6),
            "1.4" => (4, Version::V1_6),
            _ => return Err(refuse("names no version of Vulkan that has buffer addresses")),
        };
        let version = match triple.split('-').next().and_then(|first| first.strip_prefix("spirv64")) {
            None => return Err(refuse("is for shaders without 64-bit pointers")),
            Some("") => version,
            Some(rest) => rest.strip_prefix('v').unwrap_or(rest).parse()?,
        };
        Ok(Self { pointer_bits: 64, version: Some(version), vulkan: Some(minor) })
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
            assert_eq!(Triple::parse(text), Ok(Triple { pointer_bits, version, vulkan: None }), "{text}");
        }
        let vulkan = Triple { pointer_bits: 64, version: Some(Version::V1_5), vulkan: Some(2) };
        assert_eq!(Triple::parse("spirv64-unknown-vulkan1.2"), Ok(vulkan));
    }

    #[test]
    fn other_triples_are_refused() {
        for text in [
            "x86_64-linux-gnu",
            "spirv64v1.7",
            "spirv-unknown-vulkan1.3",
            "spirv64-unknown-vulkan1.1",
            "spirit",
        ] {
            assert_eq!(Triple::parse(text).unwrap_err().kind(), ErrorKind::InvalidOption, "{text}");
        }
    }
}

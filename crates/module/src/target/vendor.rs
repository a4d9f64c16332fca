//! What a triple's vendor adds to the defaults, since its front end passes no flags for that. These are llc's.

use crate::{Extensions, extension};

/// The run time that a triple is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    /// OpenMP offloading, whose run time takes pointers to functions.
    Intel,
    /// HIP's `amdgcnspirv`, which ROCm turns back into IR for its own back end.
    Amd,
    Other,
}

impl Vendor {
    pub fn of(triple: &str) -> Self {
        match triple.split('-').nth(1) {
            Some("intel") => Self::Intel,
            Some("amd") => Self::Amd,
            _ => Self::Other,
        }
    }

    /// They are allowed as by `all`, so one is used only where core SPIR-V will not do.
    pub fn extensions(self, is_whole_program: bool) -> Extensions {
        let mut extensions = Extensions::default();
        match self {
            // No run time is linked to a whole program.
            Self::Intel if is_whole_program => {}
            Self::Intel => extensions.allow(extension::FUNCTION_POINTERS),
            Self::Amd => {
                // llc leaves this one out too.
                let usable = |name: &&str| *name != "SPV_KHR_float_controls2";
                Extensions::all().iter().filter(usable).for_each(|name| extensions.allow(name));
            }
            Self::Other => {}
        }
        extensions
    }

    /// The prefix of the intrinsics that its run time knows.
    pub fn intrinsics(self) -> Option<&'static str> {
        (self == Self::Amd).then_some("llvm.")
    }

    /// The header's generator word, by which AMD's modules are told from others.
    pub fn generator(self) -> Option<u32> {
        (self == Self::Amd).then_some(0xffff)
    }
}

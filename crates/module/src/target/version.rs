//! Versions of SPIR-V.

use std::fmt;
use std::str::FromStr;

use crate::{Diagnostic, Error, ErrorKind};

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
    /// What the passes legalize for unless another is asked for.
    pub const DEFAULT: Self = Self::V1_4;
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

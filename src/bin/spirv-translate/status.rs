//! An error, with the exit status that llvm-spirv has for its kind.

use module::{Error, ErrorKind};

pub mod status {
    /// An unknown flag, unreadable IR, a wrong triple, or a file that cannot be read or written.
    pub const GENERAL: u8 = 1;
    pub const INVALID_MODULE: u8 = 10;
    pub const INVALID_INSTRUCTION: u8 = 14;
    pub const NEEDS_VERSION: u8 = 17;
    pub const NEEDS_EXTENSION: u8 = 18;
    /// An empty input, or options that conflict with each other or with the input.
    pub const USAGE: u8 = 255;
}

pub struct Failure {
    pub status: u8,
    pub error: Error,
}

impl Failure {
    pub fn new(status: u8, error: impl Into<Error>) -> Self {
        Self { status, error: error.into() }
    }

    pub fn with<Cause: Into<Error>>(status: u8) -> impl Fn(Cause) -> Self {
        move |cause| Self::new(status, cause)
    }

    /// For an error about SPIR-V input.
    pub fn reading(error: Error) -> Self {
        match error.kind() {
            ErrorKind::InvalidInput => Self::new(status::INVALID_MODULE, error),
            ErrorKind::InvalidOption => Self::new(status::USAGE, error),
            _ => Self::writing(error),
        }
    }

    /// For an error about LLVM IR input.
    pub fn writing(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Unsupported => status::INVALID_INSTRUCTION,
            ErrorKind::Limit => status::INVALID_MODULE,
            ErrorKind::NeedsVersion => status::NEEDS_VERSION,
            ErrorKind::NeedsExtension => status::NEEDS_EXTENSION,
            _ => status::GENERAL,
        };
        Self { status, error }
    }
}

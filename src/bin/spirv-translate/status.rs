//! The exit status that llvm-spirv has for each kind of error.

use cli::Failure;
use module::{Error, ErrorKind};

/// An unknown flag, unreadable IR, a wrong triple, or a file that cannot be read or written.
pub const GENERAL: u8 = 1;
const INVALID_MODULE: u8 = 10;
const INVALID_INSTRUCTION: u8 = 14;
const NEEDS_VERSION: u8 = 17;
const NEEDS_EXTENSION: u8 = 18;
/// An empty input, or options that conflict with each other or with the input.
pub const USAGE: u8 = 255;

/// For an error about SPIR-V input.
pub fn of_reading(error: Error) -> Failure {
    match error.kind() {
        ErrorKind::InvalidInput => Failure::new(INVALID_MODULE, error),
        ErrorKind::InvalidOption => Failure::new(USAGE, error),
        _ => of_writing(error),
    }
}

/// For an error about LLVM IR input.
pub fn of_writing(error: Error) -> Failure {
    let status = match error.kind() {
        ErrorKind::Unsupported => INVALID_INSTRUCTION,
        ErrorKind::Limit => INVALID_MODULE,
        ErrorKind::NeedsVersion => NEEDS_VERSION,
        ErrorKind::NeedsExtension => NEEDS_EXTENSION,
        _ => GENERAL,
    };
    Failure { status, error }
}

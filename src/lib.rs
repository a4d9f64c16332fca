//! A back end from LLVM IR to SPIR-V for compute kernels.
//!
//! Everything works from memory to memory and returns its errors; nothing prints, exits or panics.

#![warn(missing_docs)]

pub use module::{Diagnostic, Error, ErrorKind, Place, Severity, Version};

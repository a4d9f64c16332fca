//! `libspirvpasses_c.so`: the C interface, which `include/spirvpasses.h` documents.
//!
//! A `cdylib` exports only what Rust defines, so the LLVM inside is hidden from any other in the process.

#[allow(unsafe_code)]
mod exports;
mod options;
mod outcome;
mod translations;

//! OpenCL's math functions as LLVM bitcode, for targets whose own are not accurate enough.
//!
//! They are libclc's, which is part of the LLVM project. `build.rs` cuts them from the copy that is installed.

mod functions;

pub use functions::{GEOMETRIC, SCALAR};

/// The functions for float and double, under their mangled names. Their pointers are private, and their tables are
/// in constant memory. It is empty if the build found no libclc that its LLVM can read.
pub const BITCODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/math.bc"));

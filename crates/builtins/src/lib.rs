//! Built-in functions and variables: their OpenCL C names, their `__spirv_` names, and their mangling.
//!
//! The tables here serve every direction. They say what a name means; building the code is up to the caller.

mod address_space;
pub mod arbitrary;
mod demangle;
pub mod friendly;
pub mod handles;
pub mod hints;
mod mangle;
pub mod opencl;
mod signature;
pub mod small_floats;
pub mod variables;
pub mod vulkan;

pub use address_space::{space, storage_class};
pub use demangle::{demangle, template_result};
pub use signature::{Number, Signature, Type};

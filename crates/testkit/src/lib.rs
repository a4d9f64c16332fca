//! What the tests share: outside tools, and an OpenCL device to run kernels on.

mod arguments;
mod assembly;
mod device;
mod listing;
mod random;
mod tools;

pub use arguments::{Argument, Scalar, from_bytes, to_bytes};
pub use assembly::Assembly;
pub use device::{Device, Launch, Program};
pub use listing::Listing;
pub use random::Random;
pub use tempfile::{TempDir, tempdir};
pub use tools::{Finished, assemble, clang, leave_out, run, succeed, validate};

//! What the tests share: outside tools, and the drivers to run kernels on.

mod arguments;
mod assembly;
mod device;
mod drivers;
mod everywhere;
mod listing;
mod random;
mod tools;
mod vulkan_host;
mod wire;
mod worker;

pub use arguments::{Argument, Scalar, from_bytes, to_bytes};
pub use assembly::Assembly;
pub use device::{Device, Launch, Program};
pub use drivers::{Built, Driver};
pub use everywhere::build_everywhere;
pub use listing::Listing;
pub use random::Random;
pub use tempfile::{TempDir, tempdir};
pub use tools::{Finished, assemble, clang, leave_out, run, succeed, validate};
pub use worker::serve;

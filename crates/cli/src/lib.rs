//! What the tools share: flags in LLVM's style, reading and writing files, and printing diagnostics.

mod arguments;
mod files;
mod report;

pub use arguments::{Argument, Arguments, Flag};
pub use files::{STANDARD_STREAM, input_name, read_input, write_output};
pub use report::Reporter;

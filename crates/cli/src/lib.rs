//! What the tools share: flags in LLVM's style, reading and writing files, and printing diagnostics.

mod arguments;
mod files;
mod report;
mod spec_constants;
mod spirv_tools;
pub mod tools;

pub use arguments::{Answer, CommandLine, Flag};
pub use files::{STANDARD_STREAM, input_name, print, read_input, write_output};
pub use report::Reporter;
pub use spec_constants::spec_constant;
pub use spirv_tools::{assemble, validate, validate_output};

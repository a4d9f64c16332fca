//! What the tools share: flags in LLVM's style, reading and writing files, and printing diagnostics.

mod arguments;
mod assembler;
mod files;
mod report;
mod spec_constants;

pub use arguments::{Argument, Arguments, Flag};
pub use assembler::assemble;
pub use files::{STANDARD_STREAM, input_name, read_input, write_output};
pub use report::Reporter;
pub use spec_constants::spec_constant;

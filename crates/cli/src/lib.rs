//! What the tools share: flags in LLVM's style, reading and writing files, and printing diagnostics.

mod arguments;
#[allow(unsafe_code)]
mod closed_output;
mod files;
#[allow(unsafe_code)]
mod heap;
mod report;
mod run;
mod spec_constants;
mod spirv_tools;
pub mod tools;

pub use arguments::{Answer, CommandLine, Flag};
pub use files::{STANDARD_STREAM, write_output};
pub use report::Reporter;
pub use run::{Compiler, Failure, run};
pub use spec_constants::spec_constant;
pub use spirv_tools::{assemble, validate, validate_output};

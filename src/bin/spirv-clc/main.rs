//! `spirv-clc`: translates SPIR-V to OpenCL C.

mod command;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use cli::{CommandLine, Failure, Reporter, STANDARD_STREAM};
use command::Command;
use module::FileKind;
use spirvpasses::{Diagnostic, Version, clc};

fn main() -> ExitCode {
    start(std::env::args_os().skip(1).collect()).into()
}

/// The Python package starts here too.
pub(crate) fn start(arguments: Vec<OsString>) -> u8 {
    cli::run(&cli::tools::CLC, None, arguments, translate)
}

fn translate(line: &CommandLine, reporter: &mut Reporter) -> Result<(), Failure> {
    let command = Command::new(line)?;
    let spirv = as_binary(line.read_input(reporter)?, command.is_assembly)?;
    if line.validates {
        cli::validate(&spirv)?;
    }
    let program = clc::translate(&spirv, &command.options)?;
    reporter.report(&program.warnings);
    let output = line.output.as_deref().unwrap_or(Path::new(STANDARD_STREAM));
    Ok(cli::write_output(output, program.source.as_bytes())?)
}

fn as_binary(input: Vec<u8>, is_assembly: bool) -> Result<Vec<u8>, Diagnostic> {
    use FileKind::*;
    match (FileKind::guess(&input), is_assembly) {
        (None | Some(SpirvBinary), false) => Ok(input),
        (None | Some(SpirvAssembly), true) => cli::assemble(&input, Version::LATEST),
        (Some(SpirvBinary), true) => Err(SpirvBinary.instead_of("assembly").with_help("leave out --asm")),
        (Some(SpirvAssembly), false) => Err(SpirvAssembly.instead_of("a binary").with_help("pass --asm")),
        (Some(OpenClC), _) => Err(OpenClC.instead_of("SPIR-V").with_help("give it to the driver as it is")),
        (Some(other), _) => Err(other.instead_of("SPIR-V")),
    }
}

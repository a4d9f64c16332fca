//! `spirv-clc`: translates SPIR-V to OpenCL C.

mod command;

use std::path::Path;
use std::process::ExitCode;

use cli::{Answer, CommandLine, Reporter, STANDARD_STREAM};
use command::Command;
use module::FileKind;
use spirvpasses::{Diagnostic, Error, Version, clc};

fn main() -> ExitCode {
    let line = CommandLine::parse(&cli::tools::CLC, std::env::args_os().skip(1));
    let mut reporter = Reporter::start(&line);
    let outcome = run(&line, &mut reporter).inspect_err(|error| reporter.report(error.diagnostics()));
    reporter.finish();
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(line: &CommandLine, reporter: &mut Reporter) -> Result<(), Error> {
    match (&line.answer, &line.fault) {
        (Some(Answer::Help(text)), _) => return Ok(cli::print(text)?),
        (Some(_), _) => return Ok(cli::print(&version())?),
        (None, Some(fault)) => return Err(fault.clone().into()),
        (None, None) => {}
    }
    let command = Command::new(line)?;
    reporter.set_file(cli::input_name(&line.input));
    let spirv = as_binary(cli::read_input(&line.input)?, command.is_assembly)?;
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

fn version() -> String {
    format!("spirv-clc {}\n", env!("CARGO_PKG_VERSION"))
}

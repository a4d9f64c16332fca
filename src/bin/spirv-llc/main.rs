//! `spirv-llc`: compiles LLVM IR to SPIR-V, with llc's command line.

mod command;
#[path = "../shared/compiling.rs"]
mod compiling;
#[path = "../shared/crashes.rs"]
mod crashes;

use std::ffi::OsString;
use std::process::ExitCode;

use cli::{CommandLine, Failure, Reporter};
use command::{Command, FileType};
use module::FileKind;
use spirvpasses::Input;

fn main() -> ExitCode {
    start(std::env::args_os().skip(1).collect()).into()
}

/// The Python package starts here too.
pub(crate) fn start(arguments: Vec<OsString>) -> u8 {
    cli::run(&cli::tools::LLC, Some(compiling::compiler()), arguments, compile)
}

fn compile(line: &CommandLine, reporter: &mut Reporter) -> Result<(), Failure> {
    let command = Command::new(line)?;
    let files = line.read_inputs(reporter)?;
    crashes::report_through(reporter);
    compiling::print_through(reporter);
    let compiled = match &files[..] {
        [(_, only)] if FileKind::by_start(only) != Some(FileKind::Archive) => {
            spirvpasses::compile(only, &command.options)?
        }
        _ => {
            let inputs: Vec<_> = files.iter().map(|(name, bytes)| Input::new(name, bytes)).collect();
            spirvpasses::link(&inputs, &command.options)?
        }
    };
    reporter.report(compiled.warnings());
    reporter.explain(compiled.explanation());
    if line.validates {
        cli::validate_output(&compiled.binary())?;
    }
    compiling::write_interface(line, &compiled)?;
    let bytes = match command.file_type {
        FileType::Assembly => compiled.assembly()?.into_bytes(),
        FileType::Object => compiled.binary(),
        FileType::Null => return Ok(()),
    };
    Ok(cli::write_output(&command.output(line), &bytes)?)
}

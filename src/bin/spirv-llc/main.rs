//! `spirv-llc`: compiles LLVM IR to SPIR-V, with llc's command line.

mod command;
#[path = "../shared/compiling.rs"]
mod compiling;
#[path = "../shared/crashes.rs"]
mod crashes;

use std::process::ExitCode;

use cli::{Answer, CommandLine, Reporter};
use command::{Command, FileType};
use spirvpasses::Error;

fn main() -> ExitCode {
    let line = CommandLine::parse(&cli::tools::LLC, std::env::args_os().skip(1));
    let mut reporter = Reporter::start(&line);
    let outcome = run(&line, &mut reporter).inspect_err(|error| reporter.report(error.diagnostics()));
    reporter.finish();
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(line: &CommandLine, reporter: &mut Reporter) -> Result<(), Error> {
    match (&line.answer, &line.fault) {
        (Some(Answer::Help(text)), _) => return Ok(cli::print(text)?),
        (Some(Answer::Version), _) => return Ok(cli::print(&version())?),
        (Some(Answer::Passes), _) => return Ok(cli::print(&compiling::list_of_passes())?),
        (None, Some(fault)) => return Err(fault.clone().into()),
        (None, None) => {}
    }
    let command = Command::new(line)?;
    reporter.set_file(cli::input_name(&line.input));
    crashes::report_through(reporter);
    compiling::print_through(reporter);
    let compiled = spirvpasses::compile(&cli::read_input(&line.input)?, &command.options)?;
    reporter.report(compiled.warnings());
    reporter.explain(compiled.explanation());
    if line.validates {
        cli::validate_output(&compiled.binary())?;
    }
    let bytes = match command.file_type {
        FileType::Assembly => compiled.assembly()?.into_bytes(),
        FileType::Object => compiled.binary(),
        FileType::Null => return Ok(()),
    };
    Ok(cli::write_output(&command.output(line), &bytes)?)
}

fn version() -> String {
    format!("spirv-llc {}\n", env!("CARGO_PKG_VERSION"))
}

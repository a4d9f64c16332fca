//! `spirv-llc`: compiles LLVM IR to SPIR-V, with llc's command line.

mod command;

use std::path::Path;
use std::process::ExitCode;

use cli::Reporter;
use command::{Command, FileType, Job};
use spirvpasses::{Diagnostic, Error};

const TOOL: &str = "spirv-llc";

fn main() -> ExitCode {
    let mut reporter = Reporter::new(TOOL);
    ir::on_fatal_error(give_up);
    let outcome = Command::parse(std::env::args_os().skip(1)).and_then(|command| match command {
        Command::Print(text) => Ok(cli::write_output(Path::new(cli::STANDARD_STREAM), text.as_bytes())?),
        Command::Compile(job) => {
            reporter.set_file(cli::input_name(&job.input));
            compile(&job, &reporter)
        }
    });
    outcome
        .inspect_err(|error| reporter.report(error.diagnostics()))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn compile(job: &Job, reporter: &Reporter) -> Result<(), Error> {
    let compiled = spirvpasses::compile(&cli::read_input(&job.input)?, &job.options)?;
    reporter.report(compiled.warnings());
    let bytes = match job.file_type {
        FileType::Assembly => compiled.assembly()?.into_bytes(),
        FileType::Object => compiled.binary(),
        FileType::Null => return Ok(()),
    };
    Ok(cli::write_output(&job.output(), &bytes)?)
}

#[expect(clippy::exit, reason = "LLVM aborts if its handler returns")]
fn give_up(reason: &str) -> ! {
    Reporter::new(TOOL).report(&[Diagnostic::invalid(format!("LLVM cannot read the input: {reason}"))]);
    std::process::exit(1)
}

//! Translates between LLVM IR and SPIR-V, with llvm-spirv's flags, output names and exit statuses.

mod assembly;
mod command;
#[path = "../shared/compiling.rs"]
mod compiling;
#[path = "../shared/crashes.rs"]
mod crashes;
mod failure;
mod specialization;
mod variants;

use std::path::Path;
use std::process::ExitCode;

use cli::{Answer, CommandLine, Reporter, STANDARD_STREAM};
use module::{Diagnostic, Error};
use spirvpasses::lift;

use command::{Command, Mode};
use failure::{Failure, status};

fn main() -> ExitCode {
    let line = CommandLine::parse(&cli::tools::TRANSLATE, std::env::args_os().skip(1));
    let mut reporter = Reporter::start(&line);
    let outcome =
        run(line, &mut reporter).inspect_err(|failure| reporter.report(failure.error.diagnostics()));
    reporter.finish();
    outcome.map_or_else(|failure| failure.status.into(), |()| ExitCode::SUCCESS)
}

fn run(line: CommandLine, reporter: &mut Reporter) -> Result<(), Failure> {
    let general = Failure::with::<Diagnostic>(status::GENERAL);
    match (&line.answer, &line.fault) {
        (Some(Answer::Help(text)), _) => return cli::print(text).map_err(general),
        (Some(Answer::Version), _) => return cli::print(&version()).map_err(general),
        (Some(Answer::Passes), _) => return cli::print(&compiling::list_of_passes()).map_err(general),
        (None, Some(fault)) => return Err(general(fault.clone())),
        (None, None) => {}
    }
    let command = Command::new(&line)?;
    reporter.report(&command.warnings());
    reporter.set_file(cli::input_name(&command.input));
    crashes::report_through(reporter);
    compiling::print_through(reporter);
    let input = cli::read_input(&command.input).map_err(&general)?;
    if input.is_empty() {
        return Err(Failure::new(status::USAGE, Diagnostic::invalid("the input is empty")));
    }
    let output = match command.mode {
        Mode::Compile | Mode::Regularize => {
            from_llvm(&command, &input, reporter).map_err(Failure::writing)?
        }
        _ => from_spirv(&command, input).map_err(Failure::reading)?,
    };
    let path = command.output_path();
    cli::write_output(path.as_deref().unwrap_or(Path::new(STANDARD_STREAM)), &output).map_err(general)
}

fn from_llvm(command: &Command, input: &[u8], reporter: &Reporter) -> Result<Vec<u8>, Error> {
    if command.mode == Mode::Regularize {
        let legalized = spirvpasses::legalize(input, &command.compiling, command.ir_format)?;
        reporter.report(&legalized.warnings);
        return Ok(legalized.bytes);
    }
    let compiled = spirvpasses::compile(input, &command.compiling)?;
    reporter.report(compiled.warnings());
    reporter.explain(compiled.explanation());
    let spirv = compiled.binary();
    if command.validates {
        cli::validate_output(&spirv)?;
    }
    if command.writes_assembly { assembly::disassemble(&spirv) } else { Ok(spirv) }
}

fn from_spirv(command: &Command, input: Vec<u8>) -> Result<Vec<u8>, Error> {
    let spirv = assembly::as_binary(input, command.max_version)?;
    if command.validates {
        cli::validate(&spirv)?;
    }
    match command.mode {
        Mode::Lift => {
            let selected = command.variants.select(spirv, &command.lifting)?;
            lift::lift(&selected, &command.lifting).map(|lifted| lifted.bytes)
        }
        Mode::ListConstants => {
            lift::specialization_constants(&spirv).map(|all| specialization::list(&all).into_bytes())
        }
        Mode::Report => lift::report(&spirv).map(|report| report.to_string().into_bytes()),
        Mode::ToText => assembly::disassemble(&spirv),
        _ => module::Module::decode(&spirv).map(|_| spirv).map_err(Into::into),
    }
}

/// Build systems look for LLVM's version in this form.
fn version() -> String {
    format!("spirv-translate {}\nLLVM version 22\n", env!("CARGO_PKG_VERSION"))
}

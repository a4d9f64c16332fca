//! Translates between LLVM IR and SPIR-V, with llvm-spirv's flags, output names and exit statuses.

mod assembly;
mod command;
mod contraction;
mod failure;
mod specialization;

use std::path::Path;
use std::process::ExitCode;

use cli::{Reporter, STANDARD_STREAM};
use module::{Diagnostic, Error};
use spirvpasses::lift;

use command::{Command, Mode};
use failure::{Failure, status};

const TOOL: &str = "spirv-translate";

fn main() -> ExitCode {
    let mut reporter = Reporter::new(TOOL);
    ir::on_fatal_error(give_up);
    match run(&mut reporter) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            reporter.report(failure.error.diagnostics());
            failure.status.into()
        }
    }
}

fn run(reporter: &mut Reporter) -> Result<(), Failure> {
    let command = Command::parse(std::env::args_os().skip(1))?;
    reporter.report(&command.warnings());
    let output = match command.mode {
        Mode::Help => include_str!("help.txt").into(),
        Mode::Version => version().into_bytes(),
        _ => {
            reporter.set_file(cli::input_name(&command.input));
            let input = cli::read_input(&command.input).map_err(Failure::with(status::GENERAL))?;
            if input.is_empty() {
                return Err(Failure::new(status::USAGE, Diagnostic::invalid("the input is empty")));
            }
            match command.mode {
                Mode::Compile | Mode::Regularize => {
                    from_llvm(&command, &input, reporter).map_err(Failure::writing)?
                }
                _ => from_spirv(&command, input).map_err(Failure::reading)?,
            }
        }
    };
    let path = command.output_path();
    cli::write_output(path.as_deref().unwrap_or(Path::new(STANDARD_STREAM)), &output)
        .map_err(Failure::with(status::GENERAL))
}

fn from_llvm(command: &Command, input: &[u8], reporter: &Reporter) -> Result<Vec<u8>, Error> {
    if command.mode == Mode::Regularize {
        let legalized = spirvpasses::legalize(input, &command.compiling, command.ir_format)?;
        reporter.report(&legalized.warnings);
        return Ok(legalized.bytes);
    }
    assembly::refuse_private_text(input)?;
    let compiled = spirvpasses::compile(input, &command.compiling)?;
    reporter.report(compiled.warnings());
    let spirv = if command.forbids_contraction {
        contraction::forbid(&compiled.binary())?
    } else {
        compiled.binary()
    };
    if command.writes_assembly { assembly::disassemble(&spirv) } else { Ok(spirv) }
}

fn from_spirv(command: &Command, input: Vec<u8>) -> Result<Vec<u8>, Error> {
    let spirv = assembly::as_binary(input, command.max_version)?;
    match command.mode {
        Mode::Lift => lift::lift(&spirv, &command.lifting).map(|lifted| lifted.bytes),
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
    format!("{TOOL} {}\nLLVM version 22\n", env!("CARGO_PKG_VERSION"))
}

#[expect(clippy::exit, reason = "LLVM aborts if its handler returns")]
fn give_up(reason: &str) -> ! {
    Reporter::new(TOOL).report(&[Diagnostic::invalid(format!("LLVM gave up on the input: {reason}"))]);
    std::process::exit(status::GENERAL.into())
}

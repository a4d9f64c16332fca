//! Translates between LLVM IR and SPIR-V, with llvm-spirv's flags, output names and exit statuses.

mod assembly;
mod command;
#[path = "../shared/compiling.rs"]
mod compiling;
#[path = "../shared/crashes.rs"]
mod crashes;
mod specialization;
mod status;
mod variants;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use cli::{CommandLine, Failure, Reporter, STANDARD_STREAM};
use module::{Diagnostic, Error};
use spirvpasses::lift;

use command::{Command, Mode};

fn main() -> ExitCode {
    start(std::env::args_os().skip(1).collect()).into()
}

/// The Python package starts here too.
pub(crate) fn start(arguments: Vec<OsString>) -> u8 {
    cli::run(&cli::tools::TRANSLATE, Some(compiling::compiler()), arguments, translate)
}

fn translate(line: &CommandLine, reporter: &mut Reporter) -> Result<(), Failure> {
    let command = Command::new(line)?;
    reporter.report(&command.warnings());
    let input = line.read_input(reporter)?;
    crashes::report_through(reporter);
    compiling::print_through(reporter);
    if input.is_empty() {
        return Err(Failure::new(status::USAGE, Diagnostic::invalid("the input is empty")));
    }
    let output = match command.mode {
        Mode::Compile | Mode::Regularize => {
            from_llvm(line, &command, &input, reporter).map_err(status::of_writing)?
        }
        _ => from_spirv(&command, input).map_err(status::of_reading)?,
    };
    let path = command.output_path();
    if line.output.is_none() && command.mode == Mode::Compile && path.as_ref() == Some(&line.input) {
        let fault =
            Diagnostic::invalid("the output would replace the input").with_help("name another file with -o");
        return Err(Failure::new(status::USAGE, fault));
    }
    Ok(cli::write_output(path.as_deref().unwrap_or(Path::new(STANDARD_STREAM)), &output)?)
}

fn from_llvm(
    line: &CommandLine,
    command: &Command,
    input: &[u8],
    reporter: &Reporter,
) -> Result<Vec<u8>, Error> {
    if command.mode == Mode::Regularize {
        let legalized = spirvpasses::legalize(input, &command.compiling, command.ir_format)?;
        reporter.report(&legalized.warnings);
        return Ok(legalized.bytes);
    }
    let is_spirv = matches!(
        module::FileKind::guess(input),
        Some(module::FileKind::SpirvBinary | module::FileKind::SpirvAssembly)
    );
    let compiled = if command.compiling.is_for_vulkan() && is_spirv {
        let reading = command
            .lifting
            .clone()
            .environment(lift::Environment::SpirvFriendly)
            .format(lift::Format::Bitcode);
        spirvpasses::compile(
            &lift::lift(&assembly::as_binary(input.into(), command.max_version)?, &reading)?.bytes,
            &command.compiling,
        )?
    } else {
        spirvpasses::compile(input, &command.compiling)?
    };
    reporter.report(compiled.warnings());
    reporter.explain(compiled.explanation());
    let spirv = compiled.binary();
    if command.validates {
        cli::validate_output(&spirv)?;
    }
    compiling::write_interface(line, &compiled)?;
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

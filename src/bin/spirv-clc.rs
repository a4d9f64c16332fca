//! Translates SPIR-V to OpenCL C.

use std::path::PathBuf;
use std::process::ExitCode;

use cli::{Argument, Arguments, Reporter, STANDARD_STREAM};
use spirvpasses::clc::{self, Options};
use spirvpasses::{Diagnostic, Error, ErrorKind, Version};

const HELP: &str = "\
Translates a SPIR-V kernel module to OpenCL C.

Usage: spirv-clc [OPTIONS] [FILE]

Without FILE, or with -, it reads standard input. The output's first line says how to build it.

  -o OUT               write to OUT instead of standard output
  --asm                the input is SPIR-V assembly; spirv-as must be on the PATH
  --cl-std=VERSION     refuse what needs more than CL1.2, CL2.0 or CL3.0
  --spec-const=LIST    set specialization constants, as in \"7:i32:-5 8:f32:0.5\";
                       the types are i1, i8 to i64 and f16 to f64, and 0x gives bits
  --help, --version
";

#[derive(Default)]
struct Command {
    input: Option<PathBuf>,
    output: Option<PathBuf>,
    is_assembly: bool,
    options: Options,
    /// What to print instead of translating.
    answer: Option<String>,
}

fn main() -> ExitCode {
    let mut reporter = Reporter::new("spirv-clc");
    let result =
        parse(Arguments::new(std::env::args_os().skip(1))).and_then(|command| run(command, &mut reporter));
    result.map_or_else(
        |error| {
            reporter.report(error.diagnostics());
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn parse(mut arguments: Arguments) -> Result<Command, Error> {
    let mut command = Command::default();
    while let Some(argument) = arguments.next() {
        let flag = match argument {
            Argument::Flag(flag) => flag,
            Argument::Path(path) if command.input.is_none() => {
                command.input = Some(path);
                continue;
            }
            Argument::Path(path) => {
                let cause = format!("there can be only one input, but {} is a second", path.display());
                return Err(Diagnostic::error(ErrorKind::InvalidOption, cause).into());
            }
        };
        match flag.name.as_str() {
            "o" => command.output = Some(arguments.path(&flag)?),
            "asm" => command.is_assembly = flag.switch()?,
            "cl-std" => command.options = command.options.max_cl_std(arguments.text(&flag)?.parse()?),
            "spec-const" => {
                for item in arguments.text(&flag)?.split_whitespace() {
                    let (id, value) = cli::spec_constant(item)?;
                    command.options = command.options.specialize(id, &value);
                }
            }
            "h" | "help" => command.answer = Some(HELP.into()),
            "version" => command.answer = Some(format!("spirv-clc {}\n", env!("CARGO_PKG_VERSION"))),
            _ => return Err(flag.unknown().into()),
        }
    }
    Ok(command)
}

fn run(command: Command, reporter: &mut Reporter) -> Result<(), Error> {
    let standard = || PathBuf::from(STANDARD_STREAM);
    if let Some(answer) = command.answer {
        return Ok(cli::write_output(&standard(), answer.as_bytes())?);
    }
    let path = command.input.unwrap_or_else(standard);
    reporter.set_file(cli::input_name(&path));
    let mut input = cli::read_input(&path)?;
    if let Some(mistake) = wrong_kind(&input, command.is_assembly) {
        return Err(mistake.into());
    }
    if command.is_assembly {
        input = cli::assemble(&input, Version::V1_6)?;
    }
    let program = clc::translate(&input, &command.options)?;
    reporter.report(&program.warnings);
    Ok(cli::write_output(&command.output.unwrap_or_else(standard), program.source.as_bytes())?)
}

/// Names the kinds of file that people give by mistake.
fn wrong_kind(input: &[u8], is_assembly: bool) -> Option<Diagnostic> {
    let is_text = !input.contains(&0);
    let has = |word: &str| is_text && input.windows(word.len()).any(|window| window == word.as_bytes());
    let from_llvm = "translate it with spirv-llc -filetype=obj first";
    let (kind, help) = match input {
        [3, 2, 0x23, 7, ..] | [7, 0x23, 2, 3, ..] if is_assembly => ("a SPIR-V binary", "leave out --asm"),
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => ("LLVM bitcode", from_llvm),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => ("UTF-16 text", "save it as UTF-8"),
        _ if is_assembly => return None,
        _ if has("OpMemoryModel") => ("SPIR-V assembly", "pass --asm"),
        _ if has("target triple") || has("spir_kernel") => ("LLVM IR", from_llvm),
        _ if has("kernel void") => ("OpenCL C already", "give it to the driver as it is"),
        _ => return None,
    };
    Some(Diagnostic::invalid(format!("the input is {kind}")).with_help(help))
}

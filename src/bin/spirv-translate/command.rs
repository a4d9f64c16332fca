//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cli::{Argument, Arguments, Flag, STANDARD_STREAM};
use module::{Diagnostic, ErrorKind, Version};
use spirvpasses::lift::{self, BuiltinFormat, Environment, Format};

use crate::failure::{Failure, status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Compile,
    Regularize,
    Lift,
    ToText,
    ToBinary,
    ListConstants,
    Report,
    Help,
    Version,
}

const MODES: [(&str, Mode); 6] = [
    ("r", Mode::Lift),
    ("s", Mode::Regularize),
    ("to-text", Mode::ToText),
    ("to-binary", Mode::ToBinary),
    ("spec-const-info", Mode::ListConstants),
    ("spirv-print-report", Mode::Report),
];

const ENVIRONMENTS: [(&str, Environment); 3] = [
    ("CL1.2", Environment::OpenCl12),
    ("CL2.0", Environment::OpenCl20),
    ("SPV-IR", Environment::SpirvFriendly),
];

const BUILTIN_FORMATS: [(&str, BuiltinFormat); 2] =
    [("function", BuiltinFormat::Function), ("global", BuiltinFormat::Global)];

/// Switches that choose between translations with the same results, or ask for what may be dropped.
const IDLE_SWITCHES: [&str; 6] = [
    "spirv-allow-extra-diexpressions",
    "spirv-lower-const-expr",
    "spirv-mem2reg",
    "spirv-preserve-auxdata",
    "spirv-replace-fmuladd-with-ocl-mad",
    "spirv-use-llvm-backend-target",
];

/// Likewise, flags with a value.
const IDLE_CHOICES: [(&str, &[&str]); 2] = [
    ("spirv-debug-info-version", &["ocl-100", "legacy", "nonsemantic-shader-100", "nonsemantic-shader-200"]),
    ("spirv-ext-inst", &["none", "OpenCL.std"]),
];

/// Whether each value of `--spirv-fp-contract` forbids contraction. Leave to contract need not be taken.
const CONTRACTIONS: [(&str, bool); 3] = [("on", false), ("off", true), ("fast", false)];

/// How the flags start that would change the output, but are not implemented.
const UNSUPPORTED: [&str; 2] = ["fnvar-", "spirv-emit-function-ptr-addr-space"];

/// Flags that only `-r` has a use for.
const READING_ONLY: [&str; 4] =
    ["spirv-target-env", "spirv-builtin-format", "spirv-gen-kernel-arg-name-md", "spec-const"];

pub struct Command {
    pub mode: Mode,
    pub input: PathBuf,
    output: Option<PathBuf>,
    pub ir_format: Format,
    pub writes_assembly: bool,
    /// Whether assembly gets the ending `.spt` by default.
    names_assembly: bool,
    pub forbids_contraction: bool,
    pub max_version: Version,
    pub compiling: spirvpasses::Options,
    pub lifting: lift::Options,
    reading_flags: Vec<String>,
}

impl Command {
    pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Self, Failure> {
        let mut command = Self {
            mode: Mode::Compile,
            input: STANDARD_STREAM.into(),
            output: None,
            ir_format: Format::Bitcode,
            writes_assembly: false,
            names_assembly: false,
            forbids_contraction: false,
            max_version: Version::LATEST,
            compiling: spirvpasses::Options::new().leak_ir(),
            lifting: lift::Options::default().leak_ir(),
            reading_flags: Vec::new(),
        };
        let (mut arguments, mut has_input) = (Arguments::new(words), false);
        while let Some(argument) = arguments.next() {
            match argument {
                Argument::Path(path) if has_input => {
                    return Err(Failure::new(
                        status::GENERAL,
                        refusal(format!("'{}' is a second input", path.display())),
                    ));
                }
                Argument::Path(path) => (command.input, has_input) = (path, true),
                Argument::Flag(flag) if ["h", "help"].contains(&&*flag.name) => {
                    return Ok(Self { mode: Mode::Help, ..command });
                }
                Argument::Flag(flag) if flag.name == "version" => {
                    return Ok(Self { mode: Mode::Version, ..command });
                }
                Argument::Flag(flag) => command = command.with_flag(&flag, &mut arguments)?,
            }
        }
        command.lifting = command.lifting.max_version(command.max_version).format(command.ir_format);
        command.compiling = command.compiling.max_version(command.max_version);
        Ok(command)
    }

    fn with_flag(mut self, flag: &Flag, arguments: &mut Arguments) -> Result<Self, Failure> {
        let (general, usage) =
            (Failure::with::<Diagnostic>(status::GENERAL), Failure::with::<Diagnostic>(status::USAGE));
        let name = flag.name.as_str();
        let switch = || flag.switch().map_err(&general);
        let mut value = || arguments.text(flag).map_err(&general);
        self.reading_flags.extend(READING_ONLY.contains(&name).then(|| name.into()));
        match name {
            "o" => self.output = Some(arguments.path(flag).map_err(general)?),
            "S" => self.ir_format = if switch()? { Format::Text } else { Format::Bitcode },
            "spirv-text" => (self.writes_assembly, self.names_assembly) = (switch()?, switch()?),
            "spirv-tools-dis" => self.writes_assembly = switch()?,
            "spirv-fp-contract" => self.forbids_contraction = choose(flag, &value()?, &CONTRACTIONS)?,
            "spirv-max-version" => {
                self.max_version = value()?.parse().map_err(Failure::with(status::GENERAL))?
            }
            "spirv-ext" => {
                let list = value()?;
                if let Some(bare) =
                    list.split(',').find(|item| !item.is_empty() && !item.starts_with(['+', '-']))
                {
                    return Err(usage(flag.bad_value(bare, "names that start with + or -, such as +all")));
                }
                self.lifting = self.lifting.extensions(&list).map_err(Failure::with(status::USAGE))?;
                self.compiling = self.compiling.extensions(&list).map_err(Failure::with(status::USAGE))?;
            }
            "spirv-target-env" => {
                self.lifting = self.lifting.environment(choose(flag, &value()?, &ENVIRONMENTS)?)
            }
            "spirv-builtin-format" => {
                self.lifting = self.lifting.builtin_format(choose(flag, &value()?, &BUILTIN_FORMATS)?)
            }
            "spirv-gen-kernel-arg-name-md" => self.lifting = self.lifting.argument_names(switch()?),
            "preserve-ocl-kernel-arg-type-metadata-through-string" => {
                self.lifting = self.lifting.argument_type_strings(switch()?)
            }
            "spec-const" => {
                for item in value()?.split_whitespace() {
                    let (id, bytes) = cli::spec_constant(item).map_err(&usage)?;
                    self.lifting = self.lifting.specialize(id, &bytes);
                }
            }
            "spirv-allow-unknown-intrinsics" => {}
            _ if UNSUPPORTED.iter().any(|start| name.starts_with(start)) => {
                return Err(usage(refusal(format!("--{name} is not supported"))));
            }
            _ if IDLE_SWITCHES.contains(&name) => _ = switch()?,
            _ => {
                match (MODES.iter().find(|row| row.0 == name), IDLE_CHOICES.iter().find(|row| row.0 == name))
                {
                    (Some(_), _) if !switch()? => {}
                    (Some(&(_, mode)), _) if [Mode::Compile, mode].contains(&self.mode) => self.mode = mode,
                    (Some(_), _) => {
                        let earlier = MODES.iter().find(|row| row.1 == self.mode).map_or("", |row| row.0);
                        return Err(usage(refusal(format!("-{name} cannot be used with -{earlier}"))));
                    }
                    (_, Some((_, choices))) => choose(
                        flag,
                        &value()?,
                        &choices.iter().map(|&choice| (choice, ())).collect::<Vec<_>>(),
                    )?,
                    _ => return Err(general(flag.unknown())),
                }
            }
        }
        Ok(self)
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let idle =
            self.reading_flags.iter().filter(|_| matches!(self.mode, Mode::Compile | Mode::Regularize));
        idle.map(|name| Diagnostic::warning(format!("--{name} has no effect without -r"))).collect()
    }

    /// `None` for standard output.
    pub fn output_path(&self) -> Option<PathBuf> {
        let extension = match (self.mode, self.ir_format) {
            (Mode::Help | Mode::Version | Mode::ListConstants | Mode::Report, _) => return None,
            (Mode::Compile, _) if self.names_assembly => "spt",
            (Mode::Compile | Mode::ToBinary, _) => "spv",
            (Mode::ToText, _) => "spt",
            (Mode::Lift, Format::Text) => "ll",
            (Mode::Lift, _) => "bc",
            (Mode::Regularize, Format::Text) => "regularized.ll",
            (Mode::Regularize, _) => "regularized.bc",
        };
        let beside_input =
            || (self.input != Path::new(STANDARD_STREAM)).then(|| self.input.with_extension(extension));
        self.output.clone().or_else(beside_input)
    }
}

fn refusal(cause: String) -> Diagnostic {
    Diagnostic::error(ErrorKind::InvalidOption, cause).with_help("--help lists the flags")
}

fn choose<T: Copy>(flag: &Flag, value: &str, choices: &[(&str, T)]) -> Result<T, Failure> {
    choices.iter().find(|row| row.0 == value).map(|row| row.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|row| row.0).collect();
        Failure::new(status::GENERAL, flag.bad_value(value, &names.join(", ")))
    })
}

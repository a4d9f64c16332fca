//! The command line.

use std::path::{Path, PathBuf};

use cli::{CommandLine, Failure, Flag, STANDARD_STREAM};
use module::{Diagnostic, ErrorKind, Version};
use options::Settings;
use spirvpasses::lift::{self, Format};

use super::variants::Variants;
use super::{compiling, status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Compile,
    Regularize,
    Lift,
    ToText,
    ToBinary,
    ListConstants,
    Report,
}

const MODES: [(&str, Mode); 6] = [
    ("r", Mode::Lift),
    ("s", Mode::Regularize),
    ("to-text", Mode::ToText),
    ("to-binary", Mode::ToBinary),
    ("spec-const-info", Mode::ListConstants),
    ("spirv-print-report", Mode::Report),
];

/// Flags that only `-r` has a use for.
const READING_ONLY: [&str; 4] =
    ["spirv-target-env", "spirv-builtin-format", "spirv-gen-kernel-arg-name-md", "spec-const"];

const WRITING_ONLY: [&str; 5] =
    ["spirv-device", "spirv-emulate", "avoid-spirv-capabilities", "print-after", "print-after-all"];

pub struct Command {
    pub mode: Mode,
    input: PathBuf,
    output: Option<PathBuf>,
    pub validates: bool,
    pub ir_format: Format,
    pub writes_assembly: bool,
    /// Whether assembly gets the ending `.spt` by default.
    names_assembly: bool,
    pub variants: Variants,
    pub max_version: Version,
    pub compiling: spirvpasses::Options,
    pub lifting: lift::Options,
    settings: Settings,
    given: Vec<&'static str>,
}

impl Command {
    pub fn new(line: &CommandLine) -> Result<Self, Failure> {
        let command = Self {
            mode: Mode::Compile,
            input: line.input.clone(),
            output: line.output.clone(),
            validates: line.validates,
            ir_format: Format::Bitcode,
            writes_assembly: false,
            names_assembly: false,
            variants: Variants::default(),
            max_version: Version::LATEST,
            compiling: spirvpasses::Options::new().leak_ir(),
            lifting: lift::Options::default().leak_ir(),
            settings: Settings::default(),
            given: Vec::new(),
        };
        let mut command = line.flags.iter().try_fold(command, Self::with_flag)?;
        command.max_version = command.settings.reading.max_version;
        command.lifting = command.lifting.with_settings(&command.settings).format(command.ir_format);
        command.compiling =
            command.compiling.with_settings(&command.settings).max_version(command.max_version);
        command.variants.is_enabled = command.settings.selects_variants;
        command.variants.device = command.settings.variants.clone();
        command.variants.check().map_err(Failure::with(status::USAGE))?;
        Ok(command)
    }

    /// `cli::tools::TRANSLATE` lists the flags, and has checked their choices.
    fn with_flag(mut self, flag: &Flag) -> Result<Self, Failure> {
        let usage = Failure::with::<Diagnostic>(status::USAGE);
        let (name, value, is_on) = (flag.name(), flag.text(), flag.is_on());
        self.given.push(name);
        match name {
            "S" => self.ir_format = if is_on { Format::Text } else { Format::Bitcode },
            "spirv-text" => (self.writes_assembly, self.names_assembly) = (is_on, is_on),
            "spirv-tools-dis" => self.writes_assembly = is_on,
            "fnvar-spv-out" => self.variants.output = Some(flag.path()),
            "spirv-max-version" => flag.apply(&mut self.settings).map_err(Failure::with(status::GENERAL))?,
            "spirv-ext"
                if let Some(bare) =
                    value.split(',').find(|item| !item.is_empty() && !item.starts_with(['+', '-'])) =>
            {
                return Err(usage(flag.bad_value(bare, "names that start with + or -, such as +all")));
            }
            "spec-const" => {
                for item in value.split_whitespace() {
                    let (id, bytes) = cli::spec_constant(item).map_err(&usage)?;
                    self.settings.reading.specializations.insert(id, bytes);
                }
            }
            _ => match MODES.iter().find(|row| row.0 == name) {
                Some(_) if !is_on => {}
                Some(&(_, mode)) if [Mode::Compile, mode].contains(&self.mode) => self.mode = mode,
                Some(_) => {
                    let earlier = MODES.iter().find(|row| row.1 == self.mode).map_or("", |row| row.0);
                    let cause = format!("-{name} cannot be used with -{earlier}");
                    return Err(usage(
                        Diagnostic::error(ErrorKind::InvalidOption, cause).with_help("choose one"),
                    ));
                }
                None => {
                    self.compiling = compiling::with_flag(self.compiling, &mut self.settings, flag)
                        .map_err(Failure::with(status::USAGE))?
                }
            },
        }
        Ok(self)
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let is_writing = matches!(self.mode, Mode::Compile | Mode::Regularize);
        let why_idle = |name: &&str| match *name {
            "spec-const" if self.compiling.is_for_vulkan() => None,
            _ if is_writing && (READING_ONLY.contains(name) || name.starts_with("fnvar-")) => {
                Some("without -r")
            }
            "explain" | "interface" if self.mode != Mode::Compile => Some("unless LLVM IR becomes SPIR-V"),
            _ if !is_writing && WRITING_ONLY.contains(name) => Some("on SPIR-V input"),
            _ => None,
        };
        let warning = |name| Some(Diagnostic::warning(format!("--{name} has no effect {}", why_idle(name)?)));
        self.given.iter().filter_map(warning).collect()
    }

    /// `None` for standard output.
    pub fn output_path(&self) -> Option<PathBuf> {
        let extension = match (self.mode, self.ir_format) {
            (Mode::ListConstants | Mode::Report, _) => return None,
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

//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cli::{Argument, Arguments, Flag, STANDARD_STREAM};
use spirvpasses::{Diagnostic, Error, ErrorKind, Options};

const HELP: &str = "\
Compiles LLVM IR (text or bitcode) to SPIR-V for OpenCL.

Usage: spirv-llc [flags] [FILE]      Without FILE, or with -, reads standard input.

  -o FILE                  the output; - for standard output (default: FILE's name with .s or .o)
  -filetype=asm|obj|null   assembly (default), a binary module, or nothing
  -mtriple=TRIPLE          spirv64, spirv64v1.0 to spirv64v1.6, spir64 (default: the module's; SPIR-V 1.4)
  --spirv-ext=LIST         the extensions to use: +NAME, -NAME, all, khr, +all, -all (default: none)
  --spirv-emulate=LIST     the extensions whose built-ins are expanded when they are not enabled
  -O0 to -O3               accepted; the output is the same, since the driver optimizes
  --help, --version

Examples:
  clang --target=spirv64 -O2 -c -emit-llvm kernel.cl -o - | spirv-llc -filetype=obj -o kernel.spv
  spirv-llc -mtriple=spirv64v1.2 --spirv-ext=+SPV_KHR_bit_instructions kernel.ll -o -
";

/// Flags of llc that steer parts of LLVM which are not used here.
const IGNORED_SWITCHES: &str = "O0 O1 O2 O3 verify-machineinstrs verify-each verify-dom-info verify-loop-info \
    verify-regalloc disable-verify global-isel fast-isel asm-verbose enable-new-pm opaque-pointers \
    experimental-debuginfo-iterators spirv-emit-op-names translator-compatibility-mode \
    spv-emit-nonsemantic-debug-info spv-dump-deps disable-lsr disable-cgp";
/// The same, for flags that take a value.
const IGNORED_OPTIONS: &str =
    "O mcpu mattr relocation-model code-model frame-pointer global-isel-abort x spv-allow-unknown-intrinsics";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileType {
    Assembly,
    Object,
    Null,
}

pub(crate) struct Job {
    pub(crate) input: PathBuf,
    output: Option<PathBuf>,
    pub(crate) file_type: FileType,
    pub(crate) options: Options,
}

pub(crate) enum Command {
    Print(String),
    Compile(Job),
}

impl Command {
    pub(crate) fn parse(words: impl Iterator<Item = OsString>) -> Result<Self, Error> {
        let mut arguments = Arguments::new(words);
        let mut job = Job {
            input: STANDARD_STREAM.into(),
            output: None,
            file_type: FileType::Assembly,
            options: Options::new().leak_ir(),
        };
        let mut has_input = false;
        while let Some(argument) = arguments.next() {
            match argument {
                Argument::Path(path) if has_input => {
                    let cause =
                        format!("there are two inputs, {} and {}", job.input.display(), path.display());
                    return Err(Diagnostic::error(ErrorKind::InvalidOption, cause)
                        .with_help("join them with llvm-link")
                        .into());
                }
                Argument::Path(path) => (job.input, has_input) = (path, true),
                Argument::Flag(flag) => match flag.name.as_str() {
                    "help" | "h" => return Ok(Self::Print(HELP.into())),
                    "version" => {
                        return Ok(Self::Print(format!("spirv-llc {}\n", env!("CARGO_PKG_VERSION"))));
                    }
                    _ => job = job.with_flag(&flag, &mut arguments)?,
                },
            }
        }
        Ok(Self::Compile(job))
    }
}

impl Job {
    fn with_flag(mut self, flag: &Flag, arguments: &mut Arguments) -> Result<Self, Error> {
        let is_among = |names: &str| names.split_whitespace().any(|name| name == flag.name);
        match flag.name.as_str() {
            "o" => self.output = Some(arguments.path(flag)?),
            "filetype" => {
                self.file_type = match arguments.text(flag)?.as_str() {
                    "asm" => FileType::Assembly,
                    "obj" => FileType::Object,
                    "null" => FileType::Null,
                    other => return Err(flag.bad_value(other, "asm, obj or null").into()),
                }
            }
            "mtriple" | "march" => self.options = self.options.triple(&arguments.text(flag)?),
            "spirv-ext" => self.options = self.options.extensions(&arguments.text(flag)?)?,
            "spirv-emulate" => self.options = self.options.emulate(&arguments.text(flag)?)?,
            // Shader is needed only by the bit instructions, and their expansion avoids it.
            "avoid-spirv-capabilities" => match arguments.text(flag)?.as_str() {
                "Shader" => self.options = self.options.emulate("SPV_KHR_bit_instructions")?,
                other => return Err(flag.bad_value(other, "Shader").into()),
            },
            _ if is_among(IGNORED_SWITCHES) => _ = flag.switch()?,
            _ if is_among(IGNORED_OPTIONS) => _ = arguments.text(flag)?,
            _ => return Err(flag.unknown().into()),
        }
        Ok(self)
    }

    /// Where llc would write.
    pub(crate) fn output(&self) -> PathBuf {
        if let Some(path) =
            self.output.as_ref().or((self.input == Path::new(STANDARD_STREAM)).then_some(&self.input))
        {
            return path.clone();
        }
        let is_ir = self.input.extension().is_some_and(|ending| ending == "ll" || ending == "bc");
        let stem = if is_ir { self.input.with_extension("") } else { self.input.clone() };
        stem.with_added_extension(if self.file_type == FileType::Object { "o" } else { "s" })
    }
}

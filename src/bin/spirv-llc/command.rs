//! What the command line asks for.

use std::path::{Path, PathBuf};

use cli::{CommandLine, Flag, STANDARD_STREAM};
use spirvpasses::{Error, Options};

use super::compiling;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileType {
    Assembly,
    Object,
    Null,
}

pub(crate) struct Command {
    pub(crate) file_type: FileType,
    pub(crate) options: Options,
}

impl Command {
    pub(crate) fn new(line: &CommandLine) -> Result<Self, Error> {
        let command = Self { file_type: FileType::Assembly, options: Options::new().leak_ir() };
        line.flags.iter().try_fold(command, Self::with_flag)
    }

    /// `cli::tools::LLC` lists the flags, and has checked their choices.
    fn with_flag(mut self, flag: &Flag) -> Result<Self, Error> {
        match flag.name() {
            "filetype" => {
                self.file_type = flag.choose(&[FileType::Assembly, FileType::Object, FileType::Null])
            }
            "mtriple" | "march" => self.options = self.options.triple(&flag.text()),
            "spv-allow-unknown-intrinsics" => {
                self.options = flag.text().split(',').fold(self.options, Options::allow_unknown_intrinsics)
            }
            "spirv-ext" => self.options = self.options.extensions(&flag.text())?,
            _ => self.options = compiling::with_flag(self.options, flag)?,
        }
        Ok(self)
    }

    /// Where llc would write.
    pub(crate) fn output(&self, line: &CommandLine) -> PathBuf {
        let input = &line.input;
        if let Some(path) = line.output.as_ref().or((input == Path::new(STANDARD_STREAM)).then_some(input)) {
            return path.clone();
        }
        let is_ir = input.extension().is_some_and(|ending| ending == "ll" || ending == "bc");
        let stem = if is_ir { input.with_extension("") } else { input.clone() };
        stem.with_added_extension(if self.file_type == FileType::Object { "o" } else { "s" })
    }
}

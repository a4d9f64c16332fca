//! What the command line asks for.

use std::path::{Path, PathBuf};

use cli::{CommandLine, STANDARD_STREAM};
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
    /// `cli::tools::LLC` lists the flags, and has checked their choices.
    pub(crate) fn new(line: &CommandLine) -> Result<Self, Error> {
        let (mut file_type, mut options, mut settings) =
            (FileType::Assembly, Options::new(), Default::default());
        for flag in &line.flags {
            match flag.name() {
                "filetype" => {
                    file_type = flag.choose(&[FileType::Assembly, FileType::Object, FileType::Null])
                }
                _ => options = compiling::with_flag(options, &mut settings, flag)?,
            }
        }
        Ok(Self { file_type, options: options.with_settings(&settings).leak_ir() })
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

//! Command lines as LLVM's tools take them: one dash or two, and `-flag=value` or `-flag value`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use module::{Diagnostic, ErrorKind};

#[derive(Debug, PartialEq, Eq)]
pub enum Argument {
    /// A file name, or `-` for a standard stream.
    Path(PathBuf),
    Flag(Flag),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Flag {
    /// Without dashes and value.
    pub name: String,
    /// What follows the `=`.
    pub attached: Option<OsString>,
}

impl Flag {
    /// The state of a switch: `-flag`, `-flag=true` or `-flag=0`.
    pub fn switch(&self) -> Result<bool, Diagnostic> {
        match self.attached.as_deref().map(|value| value.to_string_lossy().to_lowercase()).as_deref() {
            None | Some("true" | "1") => Ok(true),
            Some("false" | "0") => Ok(false),
            Some(other) => Err(self.bad_value(other, "true or false")),
        }
    }

    pub fn unknown(&self) -> Diagnostic {
        Diagnostic::error(ErrorKind::InvalidOption, format!("unknown flag '-{}'", self.name))
            .with_help("--help lists the flags")
    }

    pub fn bad_value(&self, value: &str, expected: &str) -> Diagnostic {
        Diagnostic::error(ErrorKind::InvalidOption, format!("'{value}' is no value for -{}", self.name))
            .with_help(format!("it takes {expected}"))
    }
}

pub struct Arguments {
    rest: std::vec::IntoIter<OsString>,
    /// After `--`.
    only_paths: bool,
}

impl Arguments {
    /// `words` are without the program's name.
    pub fn new(words: impl IntoIterator<Item = OsString>) -> Self {
        Self { rest: words.into_iter().collect::<Vec<_>>().into_iter(), only_paths: false }
    }

    /// The value of a flag that must have one.
    pub fn path(&mut self, flag: &Flag) -> Result<PathBuf, Diagnostic> {
        let missing = || Diagnostic::error(ErrorKind::InvalidOption, format!("-{} needs a value", flag.name));
        flag.attached.clone().or_else(|| self.rest.next()).map(PathBuf::from).ok_or_else(missing)
    }

    pub fn text(&mut self, flag: &Flag) -> Result<String, Diagnostic> {
        Ok(self.path(flag)?.to_string_lossy().into_owned())
    }
}

impl Iterator for Arguments {
    type Item = Argument;

    fn next(&mut self) -> Option<Argument> {
        let mut word = self.rest.next()?;
        if word == "--" && !self.only_paths {
            self.only_paths = true;
            word = self.rest.next()?;
        }
        let bytes = word.as_bytes();
        let flag = bytes.strip_prefix(b"--").or(bytes.strip_prefix(b"-"));
        let Some(flag) = flag.filter(|flag| !flag.is_empty() && !self.only_paths) else {
            return Some(Argument::Path(word.into()));
        };
        let mut parts = flag.splitn(2, |&byte| byte == b'=');
        let name = String::from_utf8_lossy(parts.next()?).into_owned();
        Some(Argument::Flag(Flag {
            name,
            attached: parts.next().map(|value| OsStr::from_bytes(value).into()),
        }))
    }
}

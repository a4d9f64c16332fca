//! What the command line asks for.

use cli::{CommandLine, Flag};
use spirvpasses::Error;
use spirvpasses::clc::Options;

#[derive(Default)]
pub(crate) struct Command {
    pub(crate) is_assembly: bool,
    pub(crate) options: Options,
}

impl Command {
    pub(crate) fn new(line: &CommandLine) -> Result<Self, Error> {
        line.flags.iter().try_fold(Self::default(), Self::with_flag)
    }

    /// `cli::tools::CLC` lists the flags.
    fn with_flag(mut self, flag: &Flag) -> Result<Self, Error> {
        match flag.name() {
            "asm" => self.is_assembly = flag.is_on(),
            "cl-std" => self.options = self.options.max_cl_std(flag.text().parse()?),
            "kernel" => self.options = flag.text().split(',').fold(self.options, Options::kernel),
            "spec-const" => {
                for item in flag.text().split_whitespace() {
                    let (id, value) = cli::spec_constant(item)?;
                    self.options = self.options.specialize(id, &value);
                }
            }
            _ => return Err(flag.unhandled().into()),
        }
        Ok(self)
    }
}

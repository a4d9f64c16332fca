//! The `--fnvar-` flags.

use std::path::PathBuf;

use module::{Diagnostic, Error, ErrorKind};
use spirvpasses::lift::{self, VariantDevice};

#[derive(Default)]
pub struct Variants {
    pub is_enabled: bool,
    pub device: VariantDevice,
    pub output: Option<PathBuf>,
}

impl Variants {
    pub fn check(&self) -> Result<(), Diagnostic> {
        if self.is_enabled || self.device == VariantDevice::default() && self.output.is_none() {
            return Ok(());
        }
        Err(Diagnostic::error(ErrorKind::InvalidOption, "the --fnvar flags have no effect by themselves")
            .with_help("add --fnvar-spec-enable"))
    }

    /// The module to lift, which is also saved if that was asked for.
    pub fn select(&self, spirv: Vec<u8>, options: &lift::Options) -> Result<Vec<u8>, Error> {
        if !self.is_enabled {
            return Ok(spirv);
        }
        let selected = lift::select_variants(&spirv, &self.device, options)?;
        if let Some(path) = &self.output {
            cli::write_output(path, &selected)?;
        }
        Ok(selected)
    }
}

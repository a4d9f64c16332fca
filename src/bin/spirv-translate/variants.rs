//! The `--fnvar-` flags.

use std::path::PathBuf;

use cli::Flag;
use module::{Diagnostic, Error, ErrorKind};
use spirvpasses::lift::{self, VariantDevice};

#[derive(Default)]
pub struct Variants {
    is_enabled: bool,
    device: VariantDevice,
    output: Option<PathBuf>,
}

impl Variants {
    pub fn take(&mut self, flag: &Flag) -> Result<(), Diagnostic> {
        let (text, device) = (flag.text(), &mut self.device);
        let number = |word: &str| word.trim().parse().map_err(|_| flag.bad_value(word, "a number"));
        let extend = |list: &mut Option<Vec<u32>>| {
            let mut words = text.split(',').filter(|word| !word.is_empty());
            let list = list.get_or_insert_default();
            words.try_for_each(|word| number(word).map(|item| list.push(item)))
        };
        match flag.name() {
            "fnvar-spec-enable" => self.is_enabled = flag.is_on(),
            "fnvar-category" => device.category = Some(number(&text)?),
            "fnvar-family" => device.family = Some(number(&text)?),
            "fnvar-arch" => device.architecture = Some(number(&text)?),
            "fnvar-target" => device.target = Some(number(&text)?),
            "fnvar-features" => extend(&mut device.features)?,
            "fnvar-capabilities" => extend(&mut device.capabilities)?,
            "fnvar-spv-out" => self.output = Some(flag.path()),
            _ => return Err(flag.unhandled()),
        }
        Ok(())
    }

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

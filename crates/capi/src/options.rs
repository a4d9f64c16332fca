//! A `spirvpasses_options`: the table of options, and the two that the tools have as flags of their own.

use ::options::{Setting, Settings};
use spirvpasses::lift::{self, Format};
use spirvpasses::{Diagnostic, Error, ErrorKind, clc};

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) settings: Settings,
    clc: clc::Options,
    pub(crate) is_text: bool,
    /// The first wrong setting. It fails every translation, so that none can go unnoticed.
    fault: Option<Error>,
}

const OUTPUT: &str = "output";
const CL_STD: &str = "cl-std";

pub(crate) fn exists(name: &str) -> bool {
    [OUTPUT, CL_STD].contains(&name) || Setting::named(name).is_some()
}

impl Options {
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        if self.fault.is_none() {
            self.fault = Error::catch(|| self.try_set(name, value)).err().map(|error| {
                let mut fault = error.diagnostics()[0].clone();
                fault.message = format!("option {name}: {}", fault.message);
                fault.into()
            });
        }
    }

    fn try_set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        match (name, value) {
            (OUTPUT, "binary" | "text") => self.is_text = value == "text",
            (OUTPUT, _) => {
                let fault = Diagnostic::error(ErrorKind::InvalidOption, format!("'{value}' is unknown"));
                return Err(fault.with_help("use one of binary, text").into());
            }
            (CL_STD, _) => self.clc = std::mem::take(&mut self.clc).max_cl_std(value.parse()?),
            _ => self.settings.set(name, value)?,
        }
        Ok(())
    }

    pub(crate) fn specialize(&mut self, id: u32, value: &[u8]) {
        self.settings.reading.specializations.insert(id, value.into());
        self.clc = std::mem::take(&mut self.clc).specialize(id, value);
    }

    pub(crate) fn checked(&self) -> Result<&Self, Error> {
        self.fault.clone().map_or(Ok(self), Err)
    }

    pub(crate) fn compiling(&self) -> spirvpasses::Options {
        spirvpasses::Options::new().with_settings(&self.settings)
    }

    pub(crate) fn translating(&self) -> clc::Options {
        self.settings.reading.kernels.iter().fold(self.clc.clone(), |options, name| options.kernel(name))
    }

    pub(crate) fn lifting(&self) -> lift::Options {
        let format = if self.is_text { Format::Text } else { Format::Bitcode };
        lift::Options::new().with_settings(&self.settings).format(format)
    }
}

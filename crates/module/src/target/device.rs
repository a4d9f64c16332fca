//! What one device, or every device of a driver, has.

use std::collections::BTreeSet;

use super::{Environment, Quirks, Version, capability_name, extensions_of};
use crate::grammar::{Enumerant, OperandKind};
use crate::{Diagnostic, ErrorKind, Extensions, Severity};

/// The description of a device: what it has, its limits, and the quirks of its driver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) environment: Environment,
    /// The latest version that it reads.
    pub(crate) version: Version,
    /// With all that they imply.
    pub(crate) capabilities: BTreeSet<u32>,
    pub(crate) extensions: Extensions,
    pub(crate) limits: Limits,
    pub(crate) quirks: Quirks,
}

/// What a kernel must stay within. `None` is not known, or differs between a driver's devices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub local_memory_bytes: Option<u64>,
    /// Of one buffer or variable.
    pub constant_memory_bytes: Option<u64>,
    /// Of all of a kernel's parameters.
    pub parameter_bytes: Option<u64>,
    pub work_group_size: Option<u64>,
}

impl Device {
    /// What messages call the device.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The latest version of SPIR-V that the device reads.
    pub fn version(&self) -> Version {
        self.version
    }
}

#[doc(hidden)]
impl Device {
    /// One that has nothing yet.
    pub fn new(name: &str, version: Version, limits: Limits, quirks: Quirks) -> Self {
        let (capabilities, extensions) = Default::default();
        let environment = Environment::OpenCl;
        Self { name: name.into(), environment, version, capabilities, extensions, limits, quirks }
    }

    /// Adds those that it implies too.
    pub fn add_capability(&mut self, capability: u32) {
        if self.capabilities.insert(capability)
            && let Some(row) = Enumerant::find(OperandKind::Capability, capability)
        {
            row.gate.capabilities.iter().for_each(|&implied| self.add_capability(implied));
        }
    }

    /// Returns whether the name is that of a known extension.
    pub fn add_extension(&mut self, name: &str) -> bool {
        self.extensions.allow(name)
    }

    pub fn has_capability(&self, capability: u32) -> bool {
        self.capabilities.contains(&capability)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    pub fn environment(&self) -> Environment {
        self.environment
    }

    pub fn extensions(&self) -> &Extensions {
        &self.extensions
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn quirks(&self) -> Quirks {
        self.quirks
    }

    /// `what` cannot be written without `capability`.
    pub(super) fn fault(&self, what: &str, capability: u32) -> Diagnostic {
        let (name, device) = (capability_name(capability), &self.name);
        let help = match extensions_of(capability).first().filter(|name| !self.has_extension(name)) {
            Some(extension) => {
                format!("change the code, or pass --spirv-ext=+{extension} if the driver has it")
            }
            None => "change the code, or describe the device that will run it with spirv-device".into(),
        };
        Diagnostic::unsupported(format!(
            "{what} needs the capability {name}, which the device '{device}' lacks"
        ))
        .with_help(help)
    }

    /// Names the device in the help of a fault that is about an extension or a version that it lacks.
    pub fn advise(&self, fault: &mut Diagnostic) {
        let name = &self.name;
        let is_lacking = |word: &str| word.starts_with("SPV_") && !self.has_extension(word);
        match fault.severity {
            Severity::Error(ErrorKind::NeedsExtension) if fault.message.split(' ').any(is_lacking) => {
                let rest = fault.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
                fault.help = Some(format!("the device '{name}' lacks it{rest}"));
            }
            Severity::Error(ErrorKind::NeedsVersion) => {
                let rest =
                    fault.help.as_ref().map_or(String::new(), |help| format!("; if that is enough, {help}"));
                fault.help = Some(format!("the device '{name}' reads SPIR-V up to {}{rest}", self.version));
            }
            _ => {}
        }
    }
}

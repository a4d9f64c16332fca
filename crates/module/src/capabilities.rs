//! The capabilities that a module must do without.

use crate::grammar::{Enumerant, OperandKind};
use crate::spirv::Capability;
use crate::{Diagnostic, Error, ErrorKind, Extension, Extensions};

/// What `--avoid-spirv-capabilities` names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Avoided {
    capabilities: Vec<u32>,
    /// The extensions that bring one of them.
    extensions: Extensions,
}

impl Avoided {
    /// Adds a list such as `Float16,Int64Atomics`.
    pub fn apply(&mut self, list: &str) -> Result<(), Error> {
        for name in list.split([',', ';']).map(str::trim).filter(|name| !name.is_empty()) {
            let wrong = |cause| Diagnostic::error(ErrorKind::InvalidOption, cause);
            let row = Enumerant::named(OperandKind::Capability, name).ok_or_else(|| {
                let known = Enumerant::all(OperandKind::Capability).flat_map(|row| row.names).copied();
                wrong(format!("unknown SPIR-V capability '{name}'"))
                    .with_help("write a list such as Float16,Int64Atomics")
                    .suggesting(name, known)
            })?;
            if [Capability::Kernel as u32, Capability::Addresses as u32].contains(&row.value) {
                let cause = format!("every module for OpenCL needs the capability {name}");
                return Err(wrong(cause).with_help("take it out of the list").into());
            }
            self.capabilities.push(row.value);
            self.extensions.apply(&row.gate.extensions.join(","))?;
        }
        Ok(())
    }

    pub fn contains(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    pub fn numbers(&self) -> &[u32] {
        &self.capabilities
    }

    /// Whether what has another lowering should do without `extension`.
    pub fn withholds(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }

    pub fn extensions(&self) -> impl Iterator<Item = Extension> + '_ {
        self.extensions.iter()
    }

    /// `what` cannot be written without `capability`.
    pub fn fault(what: &str, capability: u32) -> Diagnostic {
        let name = capability_name(capability);
        Diagnostic::unsupported(format!("{what} needs the capability {name}, which is to be avoided"))
            .with_help(format!("change the code, or take {name} out of --avoid-spirv-capabilities"))
    }
}

pub(crate) fn capability_name(capability: u32) -> String {
    Enumerant::find(OperandKind::Capability, capability)
        .map_or_else(|| capability.to_string(), |row| row.name().into())
}

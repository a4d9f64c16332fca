//! The capabilities that a module must do without.

use crate::grammar::{Enumerant, OperandKind};
use crate::{Diagnostic, Error, ErrorKind, Extension, Extensions, Severity};

const FLAG: &str = "--avoid-spirv-capabilities";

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
            if super::Environment::OpenCl.essential().iter().any(|&essential| essential as u32 == row.value) {
                let cause = format!("every module for OpenCL needs the capability {name}");
                return Err(wrong(cause).with_help("take it out of the list").into());
            }
            self.capabilities.push(row.value);
            self.extensions.apply(&row.gate.extensions.join(","))?;
        }
        Ok(())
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

    /// Mends the help of a fault whose cause may be that an `enabled` extension or a type was withheld.
    pub fn advise(&self, fault: &mut Diagnostic, enabled: &Extensions) {
        let is_offered = |name: &Extension| fault.extension.as_deref() == Some(name);
        let brings = |&&capability: &&u32| {
            let extensions =
                Enumerant::find(OperandKind::Capability, capability).map(|row| row.gate.extensions);
            extensions.into_iter().flatten().any(|name| enabled.contains(name) && is_offered(name))
        };
        let names = |capabilities: Vec<&u32>| {
            capabilities.into_iter().map(|&number| capability_name(number)).collect::<Vec<_>>().join(", ")
        };
        let (causes, all) = (
            names(self.capabilities.iter().filter(brings).collect()),
            names(self.capabilities.iter().collect()),
        );
        if !causes.is_empty() {
            fault.help = Some(format!("its extension is enabled, but not used; take {causes} out of {FLAG}"));
        } else if fault.help.is_none()
            && !all.is_empty()
            && fault.severity == Severity::Error(ErrorKind::Unsupported)
        {
            fault.help = Some(format!("it may need what {FLAG} rules out: {all}"));
        }
    }

    /// `what` cannot be written without `capability`.
    pub(super) fn fault(what: &str, capability: u32) -> Diagnostic {
        let name = capability_name(capability);
        Diagnostic::unsupported(format!("{what} needs the capability {name}, which is to be avoided"))
            .with_help(format!("change the code, or take {name} out of {FLAG}"))
    }
}

pub(crate) fn capability_name(capability: u32) -> String {
    Enumerant::find(OperandKind::Capability, capability)
        .map_or_else(|| capability.to_string(), |row| row.name().into())
}

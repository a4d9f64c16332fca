//! What the consumer of a module accepts, and how it behaves.
//!
//! Passes and the emitter ask a [`Target`]. It joins what the user chose with what a [`Device`] has, if one is named.

mod avoided;
mod device;
mod named;
mod quirks;
mod triple;
mod vendor;
mod version;

pub use avoided::Avoided;
pub(crate) use avoided::capability_name;
pub use device::{Device, Limits};
pub use quirks::{Quirk, Quirks};
pub use triple::Triple;
pub use vendor::Vendor;
pub use version::Version;

use crate::grammar::{Enumerant, OperandKind};
use crate::spirv::Capability;
use crate::{Diagnostic, Extension, Extensions};

/// The API that runs a module, whose specification adds rules to SPIR-V's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Environment {
    #[default]
    OpenCl,
}

/// What a module may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub environment: Environment,
    /// The version that is written. What it lacks is lowered or dropped.
    pub version: Version,
    /// How far the version may rise for an instruction that has no lowering.
    pub max_version: Version,
    /// Whether a program, once written, goes down to the lowest version that has its instructions.
    pub seeks_lowest_version: bool,
    /// The device's, with the user's additions and removals.
    pub extensions: Extensions,
    pub avoided: Avoided,
    /// Without one, every capability is allowed and the assumed quirks hold.
    pub device: Option<Device>,
    pub pointer_bits: u32,
    /// Prefixes of the intrinsics that the consumer knows and LLVM's core does not. They become imports.
    pub foreign_intrinsics: Vec<String>,
}

impl Default for Target {
    fn default() -> Self {
        let version = Version::DEFAULT;
        Self {
            environment: Environment::default(),
            version,
            max_version: version,
            seeks_lowest_version: false,
            extensions: Extensions::default(),
            avoided: Avoided::default(),
            device: None,
            pointer_bits: 64,
            foreign_intrinsics: Vec::new(),
        }
    }
}

impl Target {
    /// Whether the user does not avoid `capability` and the device, if one is named, has it.
    pub fn can(&self, capability: Capability) -> bool {
        self.allows(capability as u32)
    }

    /// Whether the extension called `name` is enabled, and brings no capability that is to be avoided.
    pub fn has(&self, name: &str) -> bool {
        self.extensions.contains(name) && !self.avoided.withholds(name)
    }

    /// Whether to use an extension even where core SPIR-V can do the same. `all` and a device only allow
    /// extensions, so that they do not cost a module the drivers that lack one.
    pub fn prefers(&self, name: &str) -> bool {
        self.extensions.is_named(name) && self.has(name)
    }

    #[inline]
    pub fn has_quirk(&self, quirk: Quirk) -> bool {
        self.device.as_ref().map_or(Quirks::ASSUMED, |device| device.quirks).contains(quirk)
    }

    /// The error for `what`, which cannot be written without a capability that [`Self::can`] denies.
    pub fn lacks(&self, what: &str, capability: u32) -> Diagnostic {
        match &self.device {
            Some(device) if !self.avoided.numbers().contains(&capability) => device.fault(what, capability),
            _ => Avoided::fault(what, capability),
        }
    }

    /// [`Self::can`] for a capability by its number.
    pub fn allows(&self, capability: u32) -> bool {
        // Whoever adds an extension to a device vouches for its capabilities.
        let has = |device: &Device| {
            let is_added = |name: &Extension| self.extensions.contains(name) && !device.has_extension(name);
            device.has_capability(capability) || extensions_of(capability).iter().any(is_added)
        };
        !self.avoided.numbers().contains(&capability) && self.device.as_ref().is_none_or(has)
    }
}

/// The extensions that bring a capability.
fn extensions_of(capability: u32) -> &'static [Extension] {
    Enumerant::find(OperandKind::Capability, capability).map_or(&[], |row| row.gate.extensions)
}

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
pub mod vulkan;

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
    Vulkan,
}

impl Environment {
    /// The capabilities without which there is no module.
    pub fn essential(self) -> &'static [Capability] {
        match self {
            Self::OpenCl => &[Capability::Kernel, Capability::Addresses],
            Self::Vulkan => vulkan::ESSENTIAL,
        }
    }

    /// The quirks that hold when no device is named.
    pub fn assumed_quirks(self) -> Quirks {
        match self {
            Self::OpenCl => Quirks::ASSUMED,
            Self::Vulkan => vulkan::ASSUMED,
        }
    }

    /// Whether a host can join modules.
    pub fn has_linker(self) -> bool {
        self == Self::OpenCl
    }

    fn has_capability(self, capability: u32) -> bool {
        self == Self::OpenCl || vulkan::condition(capability).is_some()
    }

    pub fn has_extension(self, name: &str) -> bool {
        self == Self::OpenCl || vulkan::EXTENSIONS.iter().any(|row| row.0 == name)
    }
}

impl std::fmt::Display for Environment {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::OpenCl => "OpenCL",
            Self::Vulkan => "Vulkan",
        })
    }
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
    /// The room for arguments that go to a Vulkan kernel without a buffer.
    pub push_constant_bytes: u64,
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
            push_constant_bytes: 0,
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
        self.device.as_ref().map_or(self.environment.assumed_quirks(), |device| device.quirks).contains(quirk)
            || self.environment == Environment::Vulkan && vulkan::RULES.contains(quirk)
    }

    /// The error for `what`, which cannot be written without a capability that [`Self::can`] denies.
    pub fn lacks(&self, what: &str, capability: u32) -> Diagnostic {
        match &self.device {
            _ if !self.environment.has_capability(capability) => Diagnostic::unsupported(format!(
                "{what} needs the capability {}, which {} lacks",
                capability_name(capability),
                self.environment
            ))
            .with_help("change the code, or compile it for OpenCL"),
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
        self.environment.has_capability(capability)
            && !self.avoided.numbers().contains(&capability)
            && self.device.as_ref().is_none_or(has)
    }
}

/// The extensions that bring a capability.
fn extensions_of(capability: u32) -> &'static [Extension] {
    Enumerant::find(OperandKind::Capability, capability).map_or(&[], |row| row.gate.extensions)
}

//! The whole back end, for the tools and the plugin alike: settle the target, legalize, check, emit.

use builtins::opencl::math::BIT_INSTRUCTIONS;
use emit::Output;
use ir::Module;
use module::spirv::Capability;
use module::{
    Diagnostic, Environment, Error, ErrorKind, Extensions, Place, Reason, Target, Topic, Triple, Version,
    vulkan,
};
use options::Writing;
use passes::{Config, Watch};

/// What the user asked for, and asked to see.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub options: Writing,
    pub watch: Watch,
}

impl From<Writing> for Request {
    fn from(options: Writing) -> Self {
        Self { options, watch: Watch::default() }
    }
}

impl Request {
    /// The width of pointers for a module that states `triple`. [`Self::configure`] reports a wrong triple.
    pub fn pointer_bits(&self, triple: &str) -> u32 {
        Triple::parse(self.options.triple.as_deref().unwrap_or(triple))
            .map_or(64, |triple| triple.pointer_bits)
    }

    /// Settles the target, and gives the module a data layout that suits it.
    pub fn configure(&self, module: Module<'_>) -> Result<Config, Error> {
        let triple = Triple::parse(&self.options.triple.clone().unwrap_or_else(|| module.triple()))?;
        self.options.device.iter().try_for_each(|device| device.check_pointer_bits(triple.pointer_bits))?;
        let latest = self.options.device.as_ref().map(|device| device.version);
        let environment = self.environment(triple)?;
        let asked = match environment {
            Environment::OpenCl => self.options.version.or(triple.version),
            Environment::Vulkan => Some(self.vulkan_version(triple)?),
        };
        let (version, max_version) = match (asked, self.options.max_version) {
            (Some(version), Some(max)) if version > max => {
                let cause =
                    format!("SPIR-V {version} is asked for, but the highest version allowed is {max}");
                return Err(Diagnostic::error(ErrorKind::NeedsVersion, cause).into());
            }
            (Some(version), _) => (version, version),
            (None, Some(max)) => (Version::V1_0, max),
            (None, None) => (Version::DEFAULT, latest.unwrap_or(Version::DEFAULT)),
        };
        passes::data_layout::settle(module, &module.layout_string(), triple.pointer_bits)?;
        let mut extensions = self.options.extensions.clone();
        let vendor = self.vendor(module);
        self.options.device.iter().for_each(|device| extensions.start_from(&device.extensions));
        extensions.start_from(&vendor.extensions(self.options.program.is_whole()));
        let mut foreign_intrinsics = self.options.foreign_intrinsics.clone();
        foreign_intrinsics.extend(vendor.intrinsics().map(String::from));
        extensions.retain(|name| environment.has_extension(name));
        passes::analysis::insist_on_needed_types(module, &mut extensions);
        let target = Target {
            environment,
            version: version.min(latest.unwrap_or(version)),
            max_version: max_version.min(latest.unwrap_or(max_version)),
            // A device is known to read its version, so it may as well have that version's hints.
            seeks_lowest_version: asked.or(self.options.max_version).or(latest).is_none(),
            extensions,
            avoided: self.options.avoided.clone(),
            device: self.options.device.clone(),
            foreign_intrinsics,
            pointer_bits: triple.pointer_bits,
            push_constant_bytes: (self
                .options
                .device
                .as_ref()
                .and_then(|device| device.limits.push_constant_bytes))
            .unwrap_or(vulkan::PUSH_CONSTANT_BYTES[usize::from(triple.vulkan >= Some(4))]),
        };
        let (emulated, mut program) = (self.emulated_for(&target)?, self.options.program.clone());
        program.stands_alone |= !environment.has_linker();
        Ok(Config { target, program, emulated, is_portable: self.options.is_portable })
    }

    /// Whether that is known without the module.
    pub fn is_for_vulkan(&self) -> bool {
        let triple = Triple::parse(self.options.triple.as_deref().unwrap_or_default());
        triple.and_then(|triple| self.environment(triple)) == Ok(Environment::Vulkan)
    }

    /// Either the triple or the device can ask for Vulkan.
    fn environment(&self, triple: Triple) -> Result<Environment, Error> {
        match (&self.options.device, triple.vulkan) {
            (Some(device), Some(_)) if device.environment != Environment::Vulkan => {
                let cause = format!("the triple is for Vulkan, and the device '{}' for OpenCL", device.name);
                let help = "describe the Vulkan device with spirv-device --vulkan, or name no device";
                Err(Diagnostic::error(ErrorKind::InvalidOption, cause).with_help(help).into())
            }
            (Some(device), _) => Ok(device.environment),
            (None, minor) => Ok(minor.map_or(Environment::OpenCl, |_| Environment::Vulkan)),
        }
    }

    /// Buffer addresses came with SPIR-V 1.5.
    fn vulkan_version(&self, triple: Triple) -> Result<Version, Error> {
        let usual = triple.vulkan.and(triple.version).unwrap_or(Version::LATEST);
        let version = self.options.version.unwrap_or(usual.min(self.options.max_version.unwrap_or(usual)));
        let latest = if triple.vulkan == Some(2) { Version::V1_5 } else { Version::LATEST };
        if triple.pointer_bits != 64 || !(Version::V1_5..=latest).contains(&version) {
            let cause = format!("this Vulkan takes 64-bit pointers and SPIR-V 1.5 to {latest}");
            return Err(Diagnostic::error(ErrorKind::InvalidOption, cause)
                .with_help("leave the version to the triple")
                .into());
        }
        Ok(version)
    }

    fn emulated_for(&self, target: &Target) -> Result<Extensions, Error> {
        let mut emulated = self.options.emulated.clone();
        self.options.avoided.extensions().try_for_each(|name| emulated.apply(name))?;
        // Without their extension, the bit instructions need Shader.
        if target.device.is_some() || !target.can(Capability::Shader) || !target.can(Capability::Kernel) {
            emulated.apply(BIT_INSTRUCTIONS)?;
        }
        Ok(emulated)
    }

    /// A device that is named says what the driver has, whatever the triple's vendor.
    fn vendor(&self, module: Module<'_>) -> module::Vendor {
        let triple = self.options.triple.clone().unwrap_or_else(|| module.triple());
        if self.options.device.is_some() { module::Vendor::Other } else { module::Vendor::of(&triple) }
    }

    /// Compiles a verified module, which is left legalized.
    pub fn compile(&self, module: Module<'_>) -> Result<Output, Error> {
        let (config, vendor) = (self.configure(module)?, self.vendor(module));
        let (mut warnings, emulations) =
            passes::legalize(module, &config, &self.watch, self.options.explains)
                .map_err(|error| self.completed(module, error))?;
        let mut output = emit::emit(module, &config.target, &self.options)
            .map_err(|error| self.completed(module, error))?;
        output.words[2] = vendor.generator().unwrap_or(output.words[2]);
        let reasons = &mut output.explanation.reasons;
        if self.options.explains && reasons.first().is_none_or(|first| first.topic != Topic::Version) {
            let version = Version::from_word(output.words[1]).unwrap_or(config.target.version);
            reasons.insert(0, self.version_reason(module, version));
        }
        reasons.extend(emulations);
        let places = reasons.iter_mut().map(|reason| &mut reason.place);
        passes::name_kernels(
            module,
            places.chain(output.warnings.iter_mut().map(|warning| &mut *warning.place)),
        );
        warnings.append(&mut output.warnings);
        let idle = self.options.extensions.without_effect();
        warnings.extend(idle.map(|name| Diagnostic::warning(format!("{name} has no effect on kernels"))));
        Ok(Output { warnings, ..output })
    }

    /// For a version that no instruction raised.
    fn version_reason(&self, module: Module<'_>, version: Version) -> Reason {
        let triple = self.options.triple.clone().unwrap_or_else(|| module.triple());
        let stated = Triple::parse(&triple).ok().and_then(|parsed| parsed.version);
        let cause = match (self.options.version, stated, &self.options.device) {
            (Some(asked), _, _) if asked == version => "it was asked for".into(),
            (None, Some(asked), _) if asked == version => format!("the triple {triple} asks for it"),
            (.., Some(device)) if device.version == version => {
                format!("the device '{}' reads no later one", device.name)
            }
            _ if self.options.max_version.is_some() || version < Version::DEFAULT => {
                "nothing needs a later one".into()
            }
            _ => "the default; a triple such as spirv64v1.2 chooses another".into(),
        };
        Reason::new(Topic::Version, version.to_string(), cause, Place::default())
    }

    /// Adds what is known only here: the kernels, and why an enabled extension was not used.
    fn completed(&self, module: Module<'_>, mut error: Error) -> Error {
        for fault in error.diagnostics_mut() {
            self.options.avoided.advise(fault, &self.options.extensions);
            self.options.device.iter().for_each(|device| device.advise(fault));
        }
        passes::name_kernels(module, error.diagnostics_mut().iter_mut().map(|fault| &mut *fault.place));
        error
    }
}

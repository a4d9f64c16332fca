//! The whole back end, for the tools and the plugin alike: settle the target, legalize, check, emit.

use builtins::opencl::math::BIT_INSTRUCTIONS;
use emit::{DebugOptions, HintChoices, Output};
use ir::Module;
use module::spirv::Capability;
use module::{
    Avoided, Device, Diagnostic, Error, ErrorKind, Extensions, Place, Reason, Target, Topic, Triple, Version,
};
use passes::{Config, Watch};

/// What the user asked for. What is missing comes from the module.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub triple: Option<String>,
    pub version: Option<Version>,
    /// Asks for the lowest version that suffices, up to this one.
    pub max_version: Option<Version>,
    pub extensions: Extensions,
    pub emulated: Extensions,
    pub avoided: Avoided,
    pub device: Option<Device>,
    /// See [`Target::foreign_intrinsics`].
    pub foreign_intrinsics: Vec<String>,
    pub is_portable: bool,
    pub watch: Watch,
    pub hints: HintChoices,
    pub debug: DebugOptions,
}

impl Request {
    /// The width of pointers for a module that states `triple`. [`Self::configure`] reports a wrong triple.
    pub fn pointer_bits(&self, triple: &str) -> u32 {
        Triple::parse(self.triple.as_deref().unwrap_or(triple)).map_or(64, |triple| triple.pointer_bits)
    }

    /// Settles the target, and gives the module a data layout that suits it.
    pub fn configure(&self, module: Module<'_>) -> Result<Config, Error> {
        let triple = Triple::parse(&self.triple.clone().unwrap_or_else(|| module.triple()))?;
        self.device.iter().try_for_each(|device| device.check_pointer_bits(triple.pointer_bits))?;
        let latest = self.device.as_ref().map(|device| device.version);
        let asked = self.version.or(triple.version);
        let (version, max_version) = match (asked, self.max_version) {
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
        let mut extensions = self.extensions.clone();
        self.device.iter().for_each(|device| extensions.start_from(&device.extensions));
        passes::analysis::insist_on_needed_types(module, &mut extensions);
        let target = Target {
            environment: self.device.as_ref().map(|device| device.environment).unwrap_or_default(),
            version: version.min(latest.unwrap_or(version)),
            max_version: max_version.min(latest.unwrap_or(max_version)),
            // A device is known to read its version, so it may as well have that version's hints.
            seeks_lowest_version: asked.or(self.max_version).or(latest).is_none(),
            extensions,
            avoided: self.avoided.clone(),
            device: self.device.clone(),
            foreign_intrinsics: self.foreign_intrinsics.clone(),
            pointer_bits: triple.pointer_bits,
        };
        Ok(Config { emulated: self.emulated_for(&target)?, target, is_portable: self.is_portable })
    }

    fn emulated_for(&self, target: &Target) -> Result<Extensions, Error> {
        let mut emulated = self.emulated.clone();
        self.avoided.extensions().try_for_each(|name| emulated.apply(name))?;
        // Without their extension, the bit instructions need Shader.
        if target.device.is_some() || !target.can(Capability::Shader) {
            emulated.apply(BIT_INSTRUCTIONS)?;
        }
        Ok(emulated)
    }

    /// Compiles a verified module, which is left legalized.
    pub fn compile(&self, module: Module<'_>) -> Result<Output, Error> {
        let config = self.configure(module)?;
        let (mut warnings, emulations) =
            passes::legalize(module, &config, &self.watch).map_err(|error| self.completed(module, error))?;
        let mut output = passes::check_legalized(module, &config)
            .and_then(|()| self.debug.emit(module, &config.target, self.hints, self.watch.explains))
            .map_err(|error| self.completed(module, error))?;
        let reasons = &mut output.explanation.reasons;
        if self.watch.explains && reasons.first().is_none_or(|first| first.topic != Topic::Version) {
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
        Ok(Output { warnings, ..output })
    }

    /// For a version that no instruction raised.
    fn version_reason(&self, module: Module<'_>, version: Version) -> Reason {
        let triple = self.triple.clone().unwrap_or_else(|| module.triple());
        let stated = Triple::parse(&triple).ok().and_then(|parsed| parsed.version);
        let cause = match (self.version, stated, &self.device) {
            (Some(asked), _, _) if asked == version => "it was asked for".into(),
            (None, Some(asked), _) if asked == version => format!("the triple {triple} asks for it"),
            (.., Some(device)) if device.version == version => {
                format!("the device '{}' reads no later one", device.name)
            }
            _ if self.max_version.is_some() || version < Version::DEFAULT => {
                "nothing needs a later one".into()
            }
            _ => "the default; a triple such as spirv64v1.2 chooses another".into(),
        };
        Reason::new(Topic::Version, version.to_string(), cause, Place::default())
    }

    /// Adds what is known only here: the kernels, and why an enabled extension was not used.
    fn completed(&self, module: Module<'_>, mut error: Error) -> Error {
        for fault in error.diagnostics_mut() {
            self.avoided.advise(fault, &self.extensions);
            self.device.iter().for_each(|device| device.advise(fault));
        }
        passes::name_kernels(module, error.diagnostics_mut().iter_mut().map(|fault| &mut *fault.place));
        error
    }
}

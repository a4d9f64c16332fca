//! The whole back end, for the tools and the plugin alike: settle the target, legalize, check, emit.

use ir::Module;
use module::{Diagnostic, Error, Extensions, Target, Triple, Version};
use passes::Config;

/// What the user asked for. What is missing comes from the module.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub triple: Option<String>,
    pub version: Option<Version>,
    /// Asks for the lowest version that suffices, up to this one.
    pub max_version: Option<Version>,
    pub extensions: Extensions,
    pub emulated: Extensions,
    pub is_portable: bool,
}

/// A module's words, and the warnings about it.
#[derive(Clone, Debug)]
pub struct Output {
    pub words: Vec<u32>,
    pub warnings: Vec<Diagnostic>,
}

impl Output {
    pub fn binary(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Assembly in llc's form.
    pub fn assembly(&self) -> Result<String, Error> {
        Ok(module::Module::decode(&self.binary())?.print())
    }
}

impl Request {
    /// The data layout for a module that states `triple` and `layout`.
    pub fn data_layout(&self, triple: &str, layout: &str) -> String {
        let pointer_bits =
            Triple::parse(self.triple.as_deref().unwrap_or(triple)).map_or(64, |triple| triple.pointer_bits);
        passes::data_layout(layout, pointer_bits).unwrap_or(layout).into()
    }

    /// Settles the target, and gives the module a data layout that suits it.
    pub fn configure(&self, module: Module<'_>) -> Result<Config, Error> {
        let triple = Triple::parse(&self.triple.clone().unwrap_or_else(|| module.triple()))?;
        let (version, max_version) = match (self.version.or(triple.version), self.max_version) {
            (Some(version), Some(max)) if version > max => {
                let cause =
                    format!("SPIR-V {version} is asked for, but the highest version allowed is {max}");
                return Err(Diagnostic::error(module::ErrorKind::NeedsVersion, cause).into());
            }
            (Some(version), _) => (version, version),
            (None, Some(max)) => (Version::V1_0, max),
            (None, None) => (Target::default().version, Target::default().max_version),
        };
        if let Some(layout) = passes::data_layout(&module.layout_string(), triple.pointer_bits) {
            module.set_layout_string(layout);
        }
        let target = Target {
            version,
            max_version,
            extensions: self.extensions.clone(),
            pointer_bits: triple.pointer_bits,
        };
        Ok(Config { target, emulated: self.emulated.clone(), is_portable: self.is_portable })
    }

    /// Compiles a verified module, which is left legalized.
    pub fn compile(&self, module: Module<'_>) -> Result<Output, Error> {
        let config = self.configure(module)?;
        let mut warnings = passes::legalize(module, &config)?;
        passes::check(module, &config)?;
        let (words, late_warnings) = crate::emit(module, &config.target)?;
        warnings.extend(late_warnings);
        Ok(Output { words, warnings })
    }
}

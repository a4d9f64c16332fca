//! Reads SPIR-V into LLVM IR.
//!
//! The input is never trusted: whatever the bytes are, the answer is IR that passes LLVM's verifier, or an error
//! with the word offset and the instruction.
//!
//! ```
//! use spirvpasses::lift::{self, Environment, Format, Options};
//!
//! // An empty kernel called `k`.
//! let words: [u32; 30] = [
//!     0x0723_0203, 0x1_0000, 0, 5, 0, // header
//!     0x2_0011, 4, 0x2_0011, 6, // OpCapability Addresses, Kernel
//!     0x3_000e, 2, 2, // OpMemoryModel Physical64 OpenCL
//!     0x4_000f, 6, 3, 0x6b, // OpEntryPoint Kernel %3 "k"
//!     0x2_0013, 1, 0x3_0021, 2, 1, // %1 = OpTypeVoid, %2 = OpTypeFunction %1
//!     0x5_0036, 1, 3, 0, 2, // %3 = OpFunction %1 None %2
//!     0x2_00f8, 4, 0x1_00fd, 0x1_0038, // OpLabel, OpReturn, OpFunctionEnd
//! ];
//! let spirv: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
//!
//! assert_eq!(lift::report(&spirv)?.addressing_model, "Physical64");
//! assert!(lift::specialization_constants(&spirv)?.is_empty());
//!
//! let options = Options::default().environment(Environment::OpenCl20).format(Format::Text);
//! let lifted = lift::lift(&spirv, &options)?;
//! assert!(String::from_utf8_lossy(&lifted.bytes).contains("define spir_kernel void @k()"));
//! # Ok::<(), spirvpasses::Error>(())
//! ```

pub use ::lift::{BuiltinFormat, Environment, Report, ScalarType, SpecializationConstant, VariantDevice};
use module::{Extensions, Module};
use options::Settings;

use crate::{Error, Version};

/// The form in which IR is handed out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// As in a `.bc` file.
    #[default]
    Bitcode,
    /// As in a `.ll` file.
    Text,
}

impl Format {
    pub(crate) fn write(self, module: ir::Module<'_>) -> Vec<u8> {
        match self {
            Self::Bitcode => module.bitcode(),
            Self::Text => module.to_string().into_bytes(),
        }
    }
}

/// How to lift. The default is bitcode for OpenCL C 1.2, from any version and with any extension.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    settings: options::Reading,
    format: Format,
    leaks: bool,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses bitcode or text.
    pub fn format(mut self, format: Format) -> Self {
        self.format = format;
        self
    }

    /// Puts functions, and pointers to them, in address space 9 instead of 0.
    pub fn code_address_space(mut self, is_on: bool) -> Self {
        self.settings.has_code_space = is_on;
        self
    }

    /// Chooses the library that the IR calls.
    pub fn environment(mut self, environment: Environment) -> Self {
        self.settings.environment = environment;
        self
    }

    /// Chooses how the IR reads built-in variables.
    pub fn builtin_format(mut self, format: BuiltinFormat) -> Self {
        self.settings.builtin_format = format;
        self
    }

    /// Refuses modules of a later version.
    pub fn max_version(mut self, version: Version) -> Self {
        self.settings.max_version = version;
        self
    }

    /// Changes which extensions a module may declare, by a list such as `-all,+SPV_KHR_fma`.
    pub fn extensions(mut self, list: &str) -> Result<Self, Error> {
        self.settings.extensions.get_or_insert_with(Extensions::all).apply(list)?;
        Ok(self)
    }

    /// Sets the specialization constant `id` to these bytes, lowest first, like
    /// `clSetProgramSpecializationConstant`. Lifting fails if there is no such constant, or it has another size.
    pub fn specialize(mut self, id: u32, value: &[u8]) -> Self {
        self.settings.specializations.insert(id, value.into());
        self
    }

    /// Reads only the kernels or exported functions that are named this way, and what they reach.
    pub fn kernel(mut self, name: &str) -> Self {
        self.settings.kernels.push(name.into());
        self
    }

    /// Gives kernels `!kernel_arg_name`.
    pub fn argument_names(mut self, is_on: bool) -> Self {
        self.settings.writes_argument_names = is_on;
        self
    }

    /// Takes `!kernel_arg_type` and `!kernel_arg_type_qual` from the module's strings, where it has them.
    pub fn argument_type_strings(mut self, is_on: bool) -> Self {
        self.settings.reads_argument_type_strings = is_on;
        self
    }

    /// Restores the attributes and metadata that the module has as NonSemantic.AuxData.
    pub fn auxiliary_data(mut self, is_on: bool) -> Self {
        self.settings.restores_auxiliary_data = is_on;
        self
    }

    /// Sets an option by the name of its flag in the tools, such as `spirv-target-env`. A switch takes `true` or
    /// `false`.
    pub fn set(self, name: &str, value: &str) -> Result<Self, Error> {
        let mut settings = Settings { reading: self.settings, ..Settings::default() };
        settings.set(name, value)?;
        Ok(Self { settings: settings.reading, ..self })
    }

    #[doc(hidden)]
    pub fn with_settings(self, settings: &Settings) -> Self {
        Self { settings: settings.reading.clone(), ..self }
    }

    /// Never frees the IR, which saves time in a process that is about to end.
    #[doc(hidden)]
    pub fn leak_ir(mut self) -> Self {
        self.leaks = true;
        self
    }
}

/// A module as LLVM IR.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lifted {
    /// Bitcode or text, by [`Options::format`].
    pub bytes: Vec<u8>,
}

/// A decoded module, to look at before it is lifted, or to lift several times.
#[derive(Debug)]
pub struct Parsed(Module);

impl Parsed {
    /// Decodes a binary of either byte order, and checks its instructions against SPIR-V's grammar.
    pub fn new(spirv: &[u8]) -> Result<Self, Error> {
        Error::catch(|| Ok(Self(Module::decode(spirv)?)))
    }

    /// The constants that [`Options::specialize`] can set, in the module's order.
    pub fn specialization_constants(&self) -> Result<Vec<SpecializationConstant>, Error> {
        Error::catch(|| Ok(::lift::specialization_constants(&self.0)?))
    }

    /// Translates the module. Any number of threads may call it at once.
    pub fn lift(&self, options: &Options) -> Result<Lifted, Error> {
        Error::catch(|| {
            if options.settings.kernels.is_empty() {
                return translate(&self.0, options);
            }
            let mut part = self.0.clone();
            part.cut_to(&options.settings.kernels)?;
            part.check_operands()?;
            translate(&part, options)
        })
    }
}

fn translate(module: &Module, options: &Options) -> Result<Lifted, Error> {
    let context = ir::Context::default();
    let output = context.module("");
    ::lift::lift(module, &options.settings, output)?;
    let bytes = options.format.write(output);
    if options.leaks {
        context.leak();
    }
    Ok(Lifted { bytes })
}

/// Decodes and translates a binary module.
pub fn lift(spirv: &[u8], options: &Options) -> Result<Lifted, Error> {
    Error::catch(|| translate(&Module::decode_kernels(spirv, &options.settings.kernels)?, options))
}

/// Decodes a binary module, and lists the constants that [`Options::specialize`] can set.
pub fn specialization_constants(spirv: &[u8]) -> Result<Vec<SpecializationConstant>, Error> {
    Parsed::new(spirv)?.specialization_constants()
}

/// Cuts a module that uses SPV_INTEL_function_variants down to the binary for one device, which can then be lifted.
/// Of `options`, only the specialization constants count.
pub fn select_variants(spirv: &[u8], device: &VariantDevice, options: &Options) -> Result<Vec<u8>, Error> {
    Error::catch(|| {
        let words = ::lift::select_variants(&Module::decode(spirv)?, device, &options.settings)?;
        let selected: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        // What is left may use what was removed.
        Module::decode(&selected)?;
        Ok(selected)
    })
}

/// Says what a module asks of its consumer. Nothing after OpMemoryModel is read.
pub fn report(spirv: &[u8]) -> Result<Report, Error> {
    Error::catch(|| Ok(::lift::report(spirv)?))
}

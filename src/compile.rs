//! LLVM IR to SPIR-V.

use backend::Request;
use emit::Output;
use module::{Diagnostic, Error, Explanation, Version};
use options::Settings;

/// How to compile. The default is no device, no extension, and the version in the module's triple. Without one, a
/// program gets the lowest version that has its instructions, and a module that is to be linked gets 1.4.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) request: Request,
    leaks_ir: bool,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles for this triple, such as `spirv64v1.2-unknown-unknown`, instead of the module's.
    pub fn triple(mut self, triple: &str) -> Self {
        self.request.options.triple = Some(triple.into());
        self
    }

    /// Writes this version, whatever the triple says.
    pub fn version(mut self, version: Version) -> Self {
        self.request.options.version = Some(version);
        self
    }

    /// Writes the lowest version that suffices, and fails if that is past this one.
    pub fn max_version(mut self, version: Version) -> Self {
        self.request.options.max_version = Some(version);
        self
    }

    /// Compiles for a device. Its extensions are enabled, its version is the highest, and what it lacks is emulated
    /// or refused.
    ///
    /// ```
    /// use spirvpasses::{Device, Options, compile};
    ///
    /// let ir = "define spir_kernel void @k(ptr addrspace(1) %out) {
    ///               store double 1.0, ptr addrspace(1) %out
    ///               ret void
    ///           }";
    /// let options = Options::new().device(Device::named("opencl1.2")?);
    /// let error = compile(ir.as_bytes(), &options).unwrap_err();
    /// assert!(error.to_string().contains("Float64, which the device 'opencl1.2' lacks"));
    /// # Ok::<(), spirvpasses::Error>(())
    /// ```
    pub fn device(mut self, device: crate::Device) -> Self {
        self.request.options.device = Some(device.0);
        self
    }

    /// Says that nothing will be linked to the module. What no kernel reaches is dropped, and an import is an error.
    pub fn whole_program(mut self, is_on: bool) -> Self {
        self.request.options.program.stands_alone = is_on;
        self
    }

    /// Makes this function a kernel of a [whole program](Self::whole_program). Only those that are named so remain.
    ///
    /// ```
    /// let ir = "define i32 @plain(ptr %out) {
    ///               store i32 7, ptr %out
    ///               ret i32 0
    ///           }";
    /// let compiled = spirvpasses::compile(ir.as_bytes(), &spirvpasses::Options::new().kernel("plain"))?;
    /// assert!(compiled.assembly()?.contains("OpEntryPoint Kernel"));
    /// # Ok::<(), spirvpasses::Error>(())
    /// ```
    pub fn kernel(mut self, name: &str) -> Self {
        self.request.options.program.kernels.push(name.into());
        self
    }

    /// Sets the bytes of each work-item's stack, for recursion and allocas of any length. The default is 16 KiB.
    pub fn stack_size(self, bytes: u32) -> Result<Self, Error> {
        self.set("stack-size", &bytes.to_string())
    }

    /// Sets the bytes that `malloc` and `new` share out. The default is 8 MiB.
    pub fn heap_size(self, bytes: u32) -> Result<Self, Error> {
        self.set("heap-size", &bytes.to_string())
    }

    /// Chooses whether imports such as `sinf` and `malloc` are defined from the run-time library, as by default.
    pub fn runtime(mut self, is_on: bool) -> Self {
        self.request.options.program.links_runtime = is_on;
        self
    }

    /// Enables or disables extensions, by a list such as `+SPV_KHR_bit_instructions` or `all,-SPV_KHR_fma`.
    pub fn extensions(mut self, list: &str) -> Result<Self, Error> {
        self.request.options.extensions.apply(list)?;
        Ok(self)
    }

    /// Expands the built-ins of these extensions, where they are not enabled, instead of refusing them.
    pub fn emulate(mut self, list: &str) -> Result<Self, Error> {
        self.request.options.emulated.apply(list)?;
        Ok(self)
    }

    /// Chooses when a driver may fuse a multiplication and an addition.
    pub fn contraction(mut self, contraction: crate::Contraction) -> Self {
        self.request.options.hints.contraction = contraction;
        self
    }

    /// Keeps `!kernel_arg_type` and `!kernel_arg_type_qual` as strings, from which a driver can answer
    /// `clGetKernelArgInfo`.
    pub fn argument_type_strings(mut self, is_on: bool) -> Self {
        self.request.options.hints.writes_argument_types = is_on;
        self
    }

    /// Does without these capabilities, by a list such as `Float16,Int64Atomics`. What needs one is lowered where
    /// that is possible, and is an error otherwise.
    pub fn avoid_capabilities(mut self, list: &str) -> Result<Self, Error> {
        self.request.options.avoided.apply(list)?;
        Ok(self)
    }

    /// Has [`Compiled::explanation`] say why the module needs what it needs.
    pub fn explain(mut self, is_on: bool) -> Self {
        self.request.options.explains = is_on;
        self
    }

    /// Hands `printer` the module after each pass in a list of names or, for `None`, after all.
    #[doc(hidden)]
    pub fn print_after(mut self, list: Option<&str>, printer: fn(&str, Option<&str>)) -> Result<Self, Error> {
        self.request.watch.print_after(list, printer)?;
        Ok(self)
    }

    /// Imports the intrinsics that start with `prefix`, such as `llvm.genx.`, instead of refusing them. The driver
    /// must know them. Those that have a lowering keep it.
    pub fn allow_unknown_intrinsics(mut self, prefix: &str) -> Self {
        self.request.options.foreign_intrinsics.push(prefix.into());
        self
    }

    /// Chooses the form in which the module's debug info is written. The default is OpenCL.DebugInfo.100.
    pub fn debug_info(mut self, form: crate::DebugInfo) -> Self {
        self.request.options.debug.form = form;
        self
    }

    /// Keeps the variables whose values need operations that the form of debug info lacks. `spirv-val` refuses
    /// those in OpenCL.DebugInfo.100.
    pub fn extra_debug_operations(mut self, is_on: bool) -> Self {
        self.request.options.debug.allows_extra_operations = is_on;
        self
    }

    /// Writes the attributes and metadata of functions and variables as NonSemantic.AuxData.
    pub fn auxiliary_data(mut self, is_on: bool) -> Self {
        self.request.options.debug.keeps_auxiliary_data = is_on;
        self
    }

    /// Sets an option by the name of its flag in the tools, such as `spirv-ext`. A switch takes `true` or `false`.
    ///
    /// ```
    /// let options = spirvpasses::Options::new().set("spirv-fp-contract", "off")?.set("explain", "true")?;
    /// # Ok::<(), spirvpasses::Error>(())
    /// ```
    pub fn set(mut self, name: &str, value: &str) -> Result<Self, Error> {
        let mut settings = Settings { writing: self.request.options, ..Settings::default() };
        settings.set(name, value)?;
        self.request.options = settings.writing;
        Ok(self)
    }

    #[doc(hidden)]
    pub fn with_settings(mut self, settings: &Settings) -> Self {
        self.request.options = settings.writing.clone();
        self
    }

    /// Whether the options alone ask for Vulkan.
    #[doc(hidden)]
    pub fn is_for_vulkan(&self) -> bool {
        self.request.is_for_vulkan()
    }

    /// Never frees the IR, which saves time in a process that is about to end.
    #[doc(hidden)]
    pub fn leak_ir(mut self) -> Self {
        self.leaks_ir = true;
        self
    }
}

/// A SPIR-V module, and the warnings about it.
#[derive(Clone, Debug)]
pub struct Compiled(pub(crate) Output);

impl Compiled {
    /// The module's words.
    pub fn words(&self) -> &[u32] {
        &self.0.words
    }

    /// The module as a little-endian `.spv` file, for `clCreateProgramWithIL`.
    pub fn binary(&self) -> Vec<u8> {
        self.0.binary()
    }

    /// The module as assembly, in the form that llc writes.
    pub fn assembly(&self) -> Result<String, Error> {
        Error::catch(|| self.0.assembly())
    }

    /// For a module for Vulkan: how to launch its kernels, and what the device must have.
    ///
    /// ```
    /// use spirvpasses::{Options, compile, vulkan::Passing};
    ///
    /// let ir = "define spir_kernel void @fill(ptr addrspace(1) %out, i32 %value) {
    ///               store i32 %value, ptr addrspace(1) %out
    ///               ret void
    ///           }";
    /// let compiled = compile(ir.as_bytes(), &Options::new().triple("spirv64-unknown-vulkan1.3"))?;
    /// let interface = compiled.interface().unwrap();
    /// assert_eq!(interface.features, ["bufferDeviceAddress", "shaderInt64"]);
    /// assert_eq!(interface.kernels[0].arguments[1].passing, Passing::Value { offset: 8, bytes: 4 });
    /// # Ok::<(), spirvpasses::Error>(())
    /// ```
    pub fn interface(&self) -> Option<&crate::vulkan::Interface> {
        self.0.interface.as_ref()
    }

    /// What was done otherwise than might be expected.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Why the module has its version, capabilities and extensions, and what it emulates. It is empty without
    /// [`Options::explain`].
    ///
    /// ```
    /// use spirvpasses::{Options, Topic, compile};
    ///
    /// let ir = "define spir_kernel void @k(ptr addrspace(1) %out) {
    ///               store double 1.0, ptr addrspace(1) %out
    ///               ret void
    ///           }";
    /// let compiled = compile(ir.as_bytes(), &Options::new().explain(true))?;
    /// let reason = compiled.explanation().reasons.iter().find(|reason| reason.name == "Float64").unwrap();
    /// assert_eq!((reason.topic, reason.place.function.as_deref()), (Topic::Capability, Some("k")));
    /// # Ok::<(), spirvpasses::Error>(())
    /// ```
    pub fn explanation(&self) -> &Explanation {
        &self.0.explanation
    }
}

/// Compiles LLVM IR, as text or bitcode, to SPIR-V. Any number of threads may call it at once.
///
/// LLVM's own readers parse the input, and they can crash on damaged bitcode, or on chains of named types or
/// metadata that are many thousands deep: it is trusted that far. All else past a limit is an error.
///
/// ```
/// use spirvpasses::{Options, Version, compile};
///
/// let ir = "define spir_kernel void @fill(ptr addrspace(1) %out) {
///               store i32 7, ptr addrspace(1) %out
///               ret void
///           }";
/// let compiled = compile(ir.as_bytes(), &Options::new().version(Version::V1_2))?;
/// assert!(compiled.assembly()?.contains("OpEntryPoint Kernel"));
/// # Ok::<(), spirvpasses::Error>(())
/// ```
pub fn compile(ir: &[u8], options: &Options) -> Result<Compiled, Error> {
    compile_with(options, |context| {
        crate::input::read_ir(context, ir, &options.request, crate::input::Purpose::Spirv)
    })
}

pub(crate) fn compile_with(
    options: &Options,
    read: impl FnOnce(&ir::Context) -> Result<ir::Module<'_>, Error>,
) -> Result<Compiled, Error> {
    Error::catch(|| {
        let context = ir::Context::default();
        let output = read(&context).and_then(|module| options.request.compile(module));
        if options.leaks_ir {
            context.leak();
        }
        output.map(Compiled)
    })
}

//! Writes SPIR-V as OpenCL C, for drivers that take only source. This needs no LLVM.
//!
//! The input is never trusted: whatever the bytes are, the answer is the whole source or an error with the
//! word offset and the instruction.
//!
//! ```
//! use spirvpasses::clc::{self, ClStd, Options};
//!
//! let words: &[&[u32]] = &[
//!     &[0x0723_0203, 0x1_0000, 0, 5, 0],
//!     &[0x2_0011, 4, 0x2_0011, 6, 0x3_000e, 2, 2], // Addresses, Kernel; Physical64 OpenCL
//!     &[0x4_000f, 6, 3, u32::from_le_bytes(*b"run\0")], // OpEntryPoint Kernel %3 "run"
//!     &[0x2_0013, 1, 0x3_0021, 2, 1], // void, and a function that returns it
//!     &[0x5_0036, 1, 3, 0, 2, 0x2_00f8, 4, 0x1_00fd, 0x1_0038], // %3, which only returns
//! ];
//! let spirv: Vec<u8> = words.concat().into_iter().flat_map(u32::to_le_bytes).collect();
//!
//! let program = clc::translate(&spirv, &Options::default().max_cl_std(ClStd::V1_2))?;
//! assert!(program.source.contains("kernel void run(void)"));
//! assert_eq!(program.build_options(), "-cl-std=CL1.2");
//! assert_eq!(program.kernel_name("run"), Some("run"));
//! # Ok::<(), spirvpasses::Error>(())
//! ```

pub use ::clc::ClStd;

use crate::{Diagnostic, Error};

/// How to translate. By default any version of OpenCL C is allowed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    ceiling: ClStd,
    spec_values: ::clc::SpecValues,
    kernels: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { ceiling: ClStd::V3_0, spec_values: ::clc::SpecValues::new(), kernels: Vec::new() }
    }
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses a module that needs a later version than `ceiling`.
    pub fn max_cl_std(mut self, ceiling: ClStd) -> Self {
        self.ceiling = ceiling;
        self
    }

    /// Translates only the kernels that are named this way, and what they reach.
    pub fn kernel(mut self, name: &str) -> Self {
        self.kernels.push(name.into());
        self
    }

    /// Gives the constant with the SpecId `id` the bytes of `value`, lowest first. A `bool` takes one byte.
    /// An id that the module lacks, or a wrong size, is an error of the translation.
    pub fn specialize(mut self, id: u32, value: &[u8]) -> Self {
        self.spec_values.insert(id, value.to_vec());
        self
    }
}

/// A module as OpenCL C.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// The text to give to `clCreateProgramWithSource`.
    pub source: String,
    /// The oldest version that can express the module.
    pub cl_std: ClStd,
    /// What was renamed or left out.
    pub warnings: Vec<Diagnostic>,
    kernels: Vec<(String, String)>,
}

impl Program {
    /// The options to give to `clBuildProgram`.
    pub fn build_options(&self) -> String {
        format!("-cl-std={}", self.cl_std)
    }

    /// The name to give to `clCreateKernel` for an entry point. It differs only if C cannot spell the original.
    pub fn kernel_name(&self, entry_point: &str) -> Option<&str> {
        self.kernels.iter().find(|(original, _)| original == entry_point).map(|(_, name)| name.as_str())
    }

    /// The module's entry points, in its order.
    pub fn entry_points(&self) -> impl Iterator<Item = &str> {
        self.kernels.iter().map(|(original, _)| original.as_str())
    }
}

/// Translates a binary kernel module of either byte order.
pub fn translate(spirv: &[u8], options: &Options) -> Result<Program, Error> {
    Error::catch(|| {
        let module = module::Module::decode_kernels(spirv, &options.kernels)?;
        let ::clc::Translation { source, cl_std, kernels, warnings } =
            ::clc::translate(&module, options.ceiling, &options.spec_values)?;
        Ok(Program { source, cl_std, warnings, kernels })
    })
}

//! A back end from LLVM IR to SPIR-V for compute kernels.
//!
//! Everything works from memory to memory and returns its errors; nothing prints, exits or panics.
//!
//! What these pages show stays in later versions, which may add options, fields and variants. The wording of messages
//! may change, and so may hidden items, which serve the tools.
//!
//! | Feature | Meaning |
//! |---|---|
//! | `llvm`, the default | Everything but [`clc`] needs it. It links LLVM 22. |
//! | `llvm18` to `llvm23` | Links that version instead. Only one may be on, so leave the choice to the final program. |
//!
#![cfg_attr(feature = "llvm", doc = include_str!("tour.md"))]
#![warn(missing_docs)]

pub mod clc;
#[cfg(feature = "llvm")]
pub mod lift;
#[doc(hidden)]
pub mod opencl;

/// What a Vulkan host must do to launch the kernels of a module.
pub mod vulkan {
    pub use interface::{
        Argument, ArgumentBuffer, DataBuffer, Descriptor, Interface, Kernel, LiteralSampler, Passing,
        PrintedText, Printing, Relocation,
    };
}

pub use module::{Diagnostic, Error, ErrorKind, Explanation, Place, Reason, Severity, Topic, Version};

#[cfg(feature = "llvm")]
pub use module::debug::DebugInfo;
#[cfg(feature = "llvm")]
mod compile;
#[cfg(feature = "llvm")]
mod device;
#[cfg(feature = "llvm")]
mod input;
#[cfg(feature = "llvm")]
mod text_limits;
#[cfg(feature = "llvm")]
pub use compile::{Compiled, Options, compile};
#[cfg(feature = "llvm")]
pub use device::Device;
#[cfg(feature = "llvm")]
pub use options::Contraction;
#[cfg(feature = "llvm")]
mod link;
#[cfg(feature = "llvm")]
pub use link::{Input, link};
#[cfg(feature = "llvm")]
mod legalize;
#[cfg(feature = "llvm")]
pub use legalize::{Legalized, legalize};

/// The major version of the LLVM inside. Bitcode is read up to that version, and IR is written in it.
#[cfg(feature = "llvm")]
pub fn llvm_version() -> u32 {
    ir::llvm_version()
}

#[cfg(all(doctest, feature = "llvm"))]
#[doc = include_str!("../README.md")]
struct Readme;

//! SPIR-V as data: the grammar, a decoder, a builder, a printer, and what a module requires of its target.
//!
//! Opcodes and enumerants travel as numbers, with rspirv's enums as their names, so that extensions
//! which rspirv does not know pass through like any other.

mod accesses;
mod builder;
pub mod debug;
mod decode;
mod diagnostic;
mod explanation;
pub mod extension;
mod extensions;
mod file_kind;
pub mod grammar;
pub mod limits;
mod operands;
mod place;
mod print;
mod reached;
pub mod requirements;
mod spelling;
pub mod spirv;
pub mod table;
mod target;
pub mod verify;

pub use accesses::Accesses;
pub use builder::{Builder, Code, Section};
pub use decode::{Instruction, MAX_ID, Module};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Severity};
pub use explanation::{Explanation, Reason, Topic};
pub use extensions::{Extension, Extensions};
pub use file_kind::FileKind;
pub use grammar::Opcode;
pub use operands::literal_string;
pub use place::{Place, demangle};
pub use rspirv::dr::Operand;
pub use spelling::closest;
pub use target::{
    Avoided, Device, Environment, Limits, Quirk, Quirks, Target, Triple, Vendor, Version, vulkan,
};

/// The number that names a result within one module.
pub type Id = u32;

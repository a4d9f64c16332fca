//! A safe, thin view of LLVM IR.
//!
//! Types, values and modules are `Copy` handles that borrow their [`Context`]. Two rules keep them valid:
//!
//! - Erasing only unlinks. Memory is freed with the context, so a stale handle can be asked
//!   [`Instruction::is_erased`], and an address is never reused for another value.
//! - LLVM's C API does not check what it is given, so each method asserts the kind that it needs.
//!
//! Two cases are left to callers. Replacing or erasing a global rebuilds the constants that mention it, so
//! handles to those constants must be fetched again. And [`Module::link`] frees what it replaces.
//!
//! Nothing here links LLVM: the plugin uses its host's.

#![allow(unsafe_code)]

/// Calls into LLVM with handles.
macro_rules! llvm {
    ($call:expr) => {{
        // SAFETY: handles outlive the call by the rules at the top of this crate, slices are passed with
        // their lengths, and the calling method has checked the kind of each handle.
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        unsafe {
            $call
        }
    }};
}

/// A `match` on a number that LLVM gave, by the names in one of its enumerations.
macro_rules! match_number {
    ($number:expr, $c:ident { $($($name:ident)|+ $(if $guard:expr)? => $result:expr,)* } else $other:expr) => {
        match $number {
            $(number if ($(number == $c::$name as u32)||+) $(&& $guard)? => $result,)*
            _ => $other,
        }
    };
}

mod assembly;
mod attributes;
mod bitcode;
mod block;
mod builder;
mod checked;
mod constant;
mod context;
mod control;
mod crash;
pub mod debug;
mod function;
mod global;
mod instruction;
mod layout;
mod link;
mod metadata;
mod module;
mod operations;
mod shim;
mod source;
mod types;
mod value;
mod value_map;
mod versions;

pub use assembly::Assembly;
pub use attributes::{Attribute, Slot};
pub use bitcode::trim_bitcode;
pub use block::Block;
pub use builder::Builder;
pub use context::{Context, Parsed};
pub use control::Dominators;
pub use crash::{LastWords, on_crash, on_fatal_error};
pub use function::{Function, intrinsic_names};
pub use global::{Global, Linkage};
pub use instruction::Instruction;
pub use layout::Layout;
pub use link::archive_members;
pub use metadata::Metadata;
pub use module::Module;
pub use operations::{AtomicOp, FastMath, FloatPredicate, IntPredicate, Opcode, Ordering};
pub use source::Source;
pub use types::{Type, TypeKind};
pub use value::{Value, ValueKind};
pub use value_map::ValueMap;
pub use versions::llvm_version;

/// A short list that needs no allocation.
pub type List<T> = smallvec::SmallVec<[T; 4]>;

//! Passes over the module as a whole.

pub(crate) mod array_signatures;
pub(crate) mod byte_structs;
pub(crate) mod call_signatures;
pub(crate) mod cleanup;
pub(crate) mod constructors;
pub(crate) mod imports;
pub(crate) mod kernels;
pub(crate) mod long_signatures;
pub(crate) mod refuse;
pub(crate) mod roots;
pub(crate) mod unwinding;
mod variable_linkage;
pub(crate) mod variadics;
pub(crate) mod weak_imports;

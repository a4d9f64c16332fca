//! Passes over the module as a whole.

pub(crate) mod array_signatures;
mod c_library;
pub(crate) mod cleanup;
pub(crate) mod constructors;
pub(crate) mod kernels;
pub(crate) mod long_signatures;
pub(crate) mod refuse;
mod unread_arguments;
mod unwinding;
mod variable_linkage;

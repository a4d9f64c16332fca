//! Passes over the module as a whole.

pub(crate) mod cleanup;
pub(crate) mod constructors;
pub(crate) mod kernels;
pub(crate) mod long_signatures;
pub(crate) mod refuse;

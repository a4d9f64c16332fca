//! Passes over the module as a whole, which run before the others.

pub(crate) mod cleanup;
pub(crate) mod constructors;
pub(crate) mod kernels;
pub(crate) mod refuse;

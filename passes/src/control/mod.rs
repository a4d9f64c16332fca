//! Passes over control flow.

pub(crate) mod aborts;
pub(crate) mod empty_assembly;
pub(crate) mod function_pointers;
pub(crate) mod gotos;
pub(crate) mod irreducible;
pub(crate) mod pointer_loops;
pub(crate) mod returns;
pub(crate) mod selects;
pub(crate) mod switches;
pub(crate) mod traps;

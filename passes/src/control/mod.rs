//! Passes over control flow.

pub(crate) mod selects;
pub(crate) mod switches;
pub(crate) mod traps;

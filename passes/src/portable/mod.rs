//! Passes that only `spirv-legalize<portable>` runs. They avoid legal IR that llc 22 gets wrong.

pub(crate) mod aggregates;
pub(crate) mod variables;

//! Passes over variables and memory accesses.

pub(crate) mod accesses;
pub(crate) mod allocas;
pub(crate) mod atomics;
pub(crate) mod cyclic_initializers;
pub(crate) mod dynamic_locals;
pub(crate) mod globals;
pub(crate) mod guarded_loads;
pub(crate) mod layout;
pub(crate) mod local_alignment;
pub(crate) mod local_initializers;
pub(crate) mod relocations;
pub(crate) mod stack;
pub(crate) mod thread_locals;
pub(crate) mod transfers;

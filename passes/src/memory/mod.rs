//! Passes over variables, addresses and memory accesses.

pub(crate) mod accesses;
pub(crate) mod address_spaces;
pub(crate) mod allocas;
pub(crate) mod atomics;
pub(crate) mod cyclic_initializers;
mod flat_pointers;
pub(crate) mod globals;
pub(crate) mod layout;
pub(crate) mod local_initializers;
pub(crate) mod pointer_casts;
pub(crate) mod private_space;
pub(crate) mod transfers;

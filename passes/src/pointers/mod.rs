//! Passes that settle which address space each pointer is in, and what its bits mean.

pub(crate) mod address_spaces;
mod cloning;
pub(crate) mod constant_tables;
mod flat_pointers;
pub(crate) mod foreign_spaces;
pub(crate) mod generic_accesses;
pub(crate) mod host_pointers;
pub(crate) mod inference;
pub(crate) mod integer_addresses;
mod narrowing;
pub(crate) mod nulls;
pub(crate) mod pointer_casts;
pub(crate) mod private_space;
pub(crate) mod tagged;

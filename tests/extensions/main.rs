//! Extensions, written, read and emulated. Each has a module in `samples`, which `table` holds against the docs.

#![cfg(feature = "llvm")]

mod indirect_calls;
mod on_driver;
mod sample;
mod table;

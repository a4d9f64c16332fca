//! Debug info and auxiliary data: written, read, and carried through the passes.

#![cfg(feature = "llvm")]

mod auxiliary;
mod bad_input;
mod code;
mod other_producers;
mod round_trip;
mod support;

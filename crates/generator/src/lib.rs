//! Differential testing with generated programs. docs/testing.md describes the method.
//!
//! A [`Recipe`] grows into a [`Program`], many of which make a [`Batch`]. Each [`Route`] runs the batch, and
//! must leave the memory that the host leaves. A [`Campaign`] finds the programs that differ and shrinks them.

mod batch;
mod campaign;
mod operations;
mod program;
mod random;
mod routes;
mod types;
mod writer;

pub use batch::{Batch, KERNEL, ROWS};
pub use campaign::{Campaign, Failure, Summary};
pub use program::{Program, Recipe};
pub use routes::{Route, Tools};

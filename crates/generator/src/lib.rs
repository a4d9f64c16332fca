//! Differential testing with generated programs. docs/internals/generated-programs.md describes the method.
//!
//! A [`Recipe`] grows into a [`Program`], many of which make a [`Batch`]. Each [`Route`] runs the batch, and
//! must leave the memory that the host leaves. A [`Campaign`] finds the programs that differ and shrinks them.

mod batch;
mod campaign;
mod features;
mod operations;
mod program;
mod random;
mod routes;
mod types;
mod writer;

pub use batch::Batch;
pub use campaign::{Campaign, Failure, Summary};
pub use features::Feature;
pub use program::{Program, Recipe};
pub use routes::{Route, Tools};

/// A variant's name as the command line has it: `LongAtomics` gives `long-atomics`.
fn hyphenated(variant: impl std::fmt::Debug) -> String {
    let name = format!("{variant:?}");
    let letters =
        name.chars().flat_map(|letter| letter.is_uppercase().then_some('-').into_iter().chain([letter]));
    letters.skip(1).collect::<String>().to_lowercase()
}

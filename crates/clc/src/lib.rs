//! Writes a SPIR-V kernel module as OpenCL C.
//!
//! `program` reads what lies outside the functions and orders them. `function` writes each one, a statement
//! for an instruction. Types, constants and variables are noted as they are mentioned, and `source` puts
//! those that were in front of the functions, with the kernels last.
//!
//! Imports run one way: from `source` through `kernel`, `function` and `program` down to `folding`, `chains`,
//! `constants`, `types` and `annotations`, and from there to the small modules that know nothing of the others.

mod annotations;
mod chains;
mod constants;
mod dialect;
mod folding;
mod function;
mod instructions;
mod interface;
mod kernel;
mod limits;
mod names;
mod program;
mod sets;
mod source;
mod syntax;
mod types;

use module::{Diagnostic, Module};

pub use dialect::ClStd;
pub use interface::Interface;

use dialect::Dialect;
use program::Program;

type Result<T> = std::result::Result<T, Diagnostic>;

/// The bytes of specialization constants, lowest first, by SpecId.
pub type SpecValues = std::collections::BTreeMap<u32, Vec<u8>>;

/// A translated module.
pub struct Translation {
    pub source: String,
    pub cl_std: ClStd,
    /// Each entry point's name in the module and in the source.
    pub kernels: Vec<(String, String)>,
    pub warnings: Vec<Diagnostic>,
}

/// Translates `module` into the oldest OpenCL C, up to `ceiling`, that can express it.
pub fn translate(module: &Module, ceiling: ClStd, spec_values: &SpecValues) -> Result<Translation> {
    let mut floor = ClStd::V1_2;
    loop {
        let program = Program::read(module, Dialect::new(floor, ceiling), spec_values)?;
        let translation = source::write(&program)?;
        // The atomics and fences of 1.2 have no defined order against those of 2.0, so never mix them.
        if !program.dialect.is_mixed() {
            return Ok(translation);
        }
        floor = translation.cl_std;
    }
}

/// An error for input that breaks SPIR-V's rules, unless `holds`.
fn ensure(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Diagnostic::invalid(cause)) }
}

fn inexpressible(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::unsupported(format!("OpenCL C cannot express {what}"))
}

/// The literal string at the start of `words`.
fn string(words: &[u32]) -> String {
    String::from_utf8_lossy(&module::literal_string(words).unwrap_or_default().0).into_owned()
}

//! Bounds on inputs that are small but would expand without end.

use std::cell::Cell;

use module::{Diagnostic, ErrorKind};

use crate::Result;

/// Aggregates within aggregates, or pointers to pointers. It is SPIR-V's own limit for structs.
pub const TYPE_DEPTH: u32 = 255;
pub const TYPE_BYTES: u64 = 1 << 48;
pub const OUTPUT_BYTES: usize = 256 << 20;
/// The combinations of images, samplers and pipes that can reach one instruction.
pub const HANDLE_CHOICES: usize = 1024;
/// Beyond one for each word of the module.
const REPEATED_STEPS: usize = 1 << 22;

pub fn exceeded(what: &str, limit: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(ErrorKind::Limit, format!("{what} is past the limit of {limit}"))
}

pub fn check_output(bytes: usize) -> Result<()> {
    if bytes > OUTPUT_BYTES { Err(exceeded("the output's size in bytes", OUTPUT_BYTES)) } else { Ok(()) }
}

/// Counts the work that is not bounded by the size of the input: copying the parts of constants, and
/// handing variables down the call graph.
pub struct Budget {
    limit: usize,
    spent: Cell<usize>,
}

impl Budget {
    pub fn for_module(words: usize) -> Self {
        Self { limit: REPEATED_STEPS + words, spent: Cell::new(0) }
    }

    pub fn spend(&self, steps: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() > self.limit {
            return Err(exceeded("the number of copied constants and passed variables", self.limit));
        }
        Ok(())
    }
}

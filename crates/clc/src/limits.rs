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
const REPEATED_STEPS: usize = 1 << 23;

pub fn exceeded(what: &str, limit: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(ErrorKind::Limit, format!("{what} is past the limit of {limit}"))
}

pub fn check_output(bytes: usize) -> Result<()> {
    if bytes > OUTPUT_BYTES { Err(exceeded("the output's size in bytes", OUTPUT_BYTES)) } else { Ok(()) }
}

/// Counts the work that is not bounded by the size of the input: copying the parts of constants, and
/// handing variables down the call graph.
#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() > REPEATED_STEPS {
            return Err(exceeded("the number of copied constants and passed variables", REPEATED_STEPS));
        }
        Ok(())
    }
}

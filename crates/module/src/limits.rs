//! Bounds on input, past which it is refused. docs/reference/limits.md lists those of every direction.

use crate::{Diagnostic, ErrorKind};

pub struct Limit {
    pub what: &'static str,
    pub most: u64,
}

pub const INPUT_BYTES: Limit = Limit { what: "the input's size in bytes", most: 1 << 29 };
pub const VECTOR_LANES: Limit = Limit { what: "a vector's length", most: 1 << 12 };

// Of the specification's universal limits.
pub const MAX_MEMBERS: u64 = 16_383;
pub const MAX_VARIABLES: usize = 65_535;

impl Limit {
    pub fn check(&self, value: u64) -> Result<(), Diagnostic> {
        if value <= self.most { Ok(()) } else { Err(self.exceeded()) }
    }

    #[cold]
    pub fn exceeded(&self) -> Diagnostic {
        Diagnostic::error(ErrorKind::Limit, format!("{} is past the limit of {}", self.what, self.most))
    }
}

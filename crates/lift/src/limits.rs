//! Bounds that keep time, memory and LLVM's own recursion in proportion to the input.

use std::cell::Cell;

use module::{Diagnostic, ErrorKind};

use crate::Result;

pub(crate) struct Limit {
    what: &'static str,
    most: u64,
}

pub(crate) const INTEGER_BITS: Limit = Limit { what: "an integer's width in bits", most: 1 << 14 };
pub(crate) const VECTOR_LANES: Limit = Limit { what: "a vector's length", most: 1 << 12 };
pub(crate) const TYPE_BYTES: Limit = Limit { what: "a type's size in bytes", most: 1 << 48 };
pub(crate) const TYPE_DEPTH: Limit = Limit { what: "the nesting of types", most: 255 };
pub(crate) const CONSTANT_DEPTH: Limit = Limit { what: "the nesting of constants", most: 512 };
pub(crate) const CONSTANT_PARTS: Limit = Limit { what: "the number of parts in a constant", most: 1 << 26 };
pub(crate) const DECORATIONS: Limit = Limit { what: "the number of decorations on one id", most: 1 << 10 };
/// Functions compute these by recursion, so the limit is lower.
pub(crate) const COMPUTED_DEPTH: Limit =
    Limit { what: "the nesting of constants that do not fold", most: 64 };

impl Limit {
    pub(crate) fn check(&self, value: u64) -> Result<()> {
        if value <= self.most {
            return Ok(());
        }
        let cause = format!("{} is {value}, which is past the limit of {}", self.what, self.most);
        Err(Diagnostic::error(ErrorKind::Limit, cause))
    }
}

/// What instructions that stand for many, such as a matrix product or a group decoration, may expand to in all.
pub(crate) struct Budget(Cell<u64>);

impl Budget {
    const FREE: u64 = 1 << 20;
    const PER_WORD: u64 = 16;

    pub(crate) fn for_words(words: usize) -> Self {
        Self(Cell::new(Self::FREE + Self::PER_WORD * words as u64))
    }

    pub(crate) fn spend(&self, parts: u64) -> Result<()> {
        self.0.get().checked_sub(parts).map(|left| self.0.set(left)).ok_or_else(|| {
            let cause = format!(
                "the module expands past the limit of {} parts, and {} more for each of its words",
                Self::FREE,
                Self::PER_WORD
            );
            Diagnostic::error(ErrorKind::Limit, cause)
        })
    }
}

//! A bound on how much a builder builds, since a few instructions can stand for any number.
//!
//! Expansions call the builder in their innermost loops and have no error to return, so running out unwinds to
//! [`Builder::within`]. That is no panic: it calls no hook and prints nothing.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::Builder;

struct UsedUp;

impl Builder<'_> {
    /// Runs `work`, which may build or fold `allowance` instructions. `None` if it was stopped for more, and
    /// then the IR is left broken.
    pub fn within<T>(&self, allowance: u64, work: impl FnOnce() -> T) -> Option<T> {
        self.allowance.set(allowance);
        let outcome = catch_unwind(AssertUnwindSafe(work));
        self.allowance.set(u64::MAX);
        match outcome {
            Ok(result) => Some(result),
            Err(payload) if payload.is::<UsedUp>() => None,
            Err(payload) => resume_unwind(payload),
        }
    }

    /// Counts other work as that many instructions.
    #[inline]
    pub fn spend(&self, instructions: u64) {
        self.expect_to_spend(instructions);
        self.allowance.update(|left| left - instructions);
    }

    /// Stops before room is made for more than can be built.
    #[inline]
    pub(super) fn expect_to_spend(&self, instructions: u64) {
        if instructions > self.allowance.get() {
            resume_unwind(Box::new(UsedUp));
        }
    }
}

//! Runs any list of passes. It knows a pass only by the description that the pass gives of itself.

pub(crate) mod check;
pub(crate) mod driver;
mod emulations;
mod limits;
mod queues;
mod survey;
pub(crate) mod watch;

use crate::analysis::{Analyses, Identify};
use crate::pass::Pass;

/// What the manager runs.
pub(crate) struct Pipeline {
    /// In order. Elsewhere in the manager a pass is its position here.
    pub(crate) passes: &'static [&'static Pass],
    pub(crate) identify: Identify,
}

impl Pipeline {
    pub(crate) fn analyses<'c>(&self, module: ir::Module<'c>, target: &module::Target) -> Analyses<'c> {
        Analyses::new(module, target, self.identify)
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.passes.iter().position(|pass| pass.name == name)
    }
}

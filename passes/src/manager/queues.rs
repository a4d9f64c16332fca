//! The work that each pass has left.

use ir::Instruction;
use rustc_hash::FxHashSet;

use super::Pipeline;
use super::survey::Want;
use crate::config::Config;
use crate::pass::{Body, Phase};

pub(super) struct Queues<'c> {
    /// By pass; `None` if it need not run.
    work: Vec<Option<Vec<Instruction<'c>>>>,
    /// The passes before this one have had their first turn.
    unreached: usize,
    /// The pass that runs alone, and the one that it is prepared by.
    only: Option<(usize, Option<usize>)>,
}

impl<'c> Queues<'c> {
    pub(super) fn new(pipeline: &Pipeline, config: &Config, only: Option<usize>) -> Self {
        let work = pipeline.passes.iter().enumerate().map(|(position, pass)| {
            let is_chosen = only.is_none_or(|only| only == position) && (pass.only_if)(config);
            (is_chosen && matches!(pass.body, Body::Module(_)) && pass.phase != Phase::Cleanup).then(Vec::new)
        });
        let preparer = |only: usize| pipeline.position(pipeline.passes[only].prepared_by?);
        Self { work: work.collect(), unreached: 0, only: only.map(|only| (only, preparer(only))) }
    }

    /// For a pass that runs alone, an instruction also goes to the earlier passes that it needs.
    pub(super) fn add(&mut self, instruction: Instruction<'c>, wants: &[Want]) {
        let last = match self.only {
            None => usize::MAX,
            Some((only, preparer))
                if wants.iter().any(|want| want.pass == only || Some(want.pass) == preparer) =>
            {
                only
            }
            Some(_) => return,
        };
        for want in wants.iter().filter(|want| want.pass <= last) {
            let is_chosen = self.only.is_none() || want.pass == last;
            if !want.only_looks || is_chosen && want.pass >= self.unreached {
                self.work[want.pass].get_or_insert_default().push(instruction);
            }
        }
    }

    /// Has a pass run again for the sake of a global.
    pub(super) fn wake(&mut self, pass: usize) {
        self.work[pass].get_or_insert_default();
    }

    /// The earliest pass that has work. So a pass can leave what it builds to any other, even an earlier one.
    pub(super) fn next(&mut self) -> Option<(usize, Vec<Instruction<'c>>)> {
        let (pass, mut work) =
            self.work.iter_mut().enumerate().find_map(|(pass, work)| Some((pass, work.take()?)))?;
        let mut seen = FxHashSet::default();
        work.retain(|&instruction| !instruction.is_erased() && seen.insert(instruction));
        self.unreached = self.unreached.max(pass + 1);
        Some((pass, work))
    }
}

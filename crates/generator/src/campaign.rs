//! Runs a range of seeds, finds the programs that a route gets wrong, and shrinks them.

use std::fmt::{self, Display};
use std::ops::Range;

use crate::batch::{Batch, ROWS};
use crate::features::Feature;
use crate::program::{Program, Recipe};
use crate::routes::{Route, Tools};

pub struct Campaign {
    pub tools: Tools,
    /// Those that are compared with [`Route::Host`].
    pub routes: Vec<Route>,
    /// Beside what the routes' devices lack.
    pub without: Vec<Feature>,
    pub seeds: Range<u64>,
    pub batch_size: u64,
    /// Decides the version and the data layout of the first batch; each later one takes the next.
    pub first_variant: u64,
    /// The run ends after this many.
    pub max_failures: usize,
}

/// Programs that a route cannot run, or runs differently from the host. There is one, unless none fails alone.
pub struct Failure {
    pub route: Route,
    pub programs: Vec<Program>,
    pub variant: u64,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub programs: u64,
    pub failures: usize,
}

impl Campaign {
    pub fn run(&self, mut report: impl FnMut(Failure)) -> Summary {
        let mut summary = Summary::default();
        let lacking = self.routes.iter().flat_map(|route| route.lacks());
        let without: Vec<_> = lacking.chain(&self.without).copied().collect();
        for (variant, first) in
            (self.first_variant..).zip(self.seeds.clone().step_by(self.batch_size as usize))
        {
            let seeds = first..self.seeds.end.min(first + self.batch_size);
            let programs: Vec<_> = seeds.map(|seed| Recipe::new(seed, &without).grow()).collect();
            let mut failures = Vec::new();
            let wanted = self.max_failures - summary.failures;
            self.search(Batch { programs: &programs, variant }, &self.routes, wanted, &mut failures);
            summary.programs += programs.len() as u64;
            summary.failures += failures.len();
            failures.into_iter().for_each(|failure| report(self.shrink(failure)));
            if summary.failures >= self.max_failures {
                break;
            }
        }
        summary
    }

    /// A wrong result names its program. A crash or an error does not, so the batch is halved until it does.
    fn search(&self, batch: Batch<'_>, routes: &[Route], wanted: usize, found: &mut Vec<Failure>) {
        let failure = |route, programs: &[Program], cause| Failure {
            route,
            programs: programs.into(),
            variant: batch.variant,
            cause,
        };
        let mut broken = Vec::new();
        let expected = self.tools.run(Route::Host, batch).map_err(|cause| broken.push((Route::Host, cause)));
        for &route in routes {
            let Ok(expected) = &expected else { break };
            match self.tools.run(route, batch) {
                Ok(_) if !route.runs() => {}
                Ok(actual) => {
                    for (program, cause) in differences(batch, expected, &actual) {
                        let is_known = |known: &Failure| known.programs[0].recipe.seed == program.recipe.seed;
                        if found.len() < wanted && !found.iter().any(is_known) {
                            found.push(failure(route, std::slice::from_ref(program), cause));
                        }
                    }
                }
                Err(cause) => broken.push((route, cause)),
            }
        }
        let (before, half) = (found.len(), batch.programs.len() / 2);
        let again =
            if expected.is_ok() { broken.iter().map(|entry| entry.0).collect() } else { routes.to_vec() };
        let Some((route, cause)) = broken.into_iter().next() else { return };
        for programs in [&batch.programs[..half], &batch.programs[half..]] {
            if half > 0 && found.len() < wanted {
                self.search(Batch { programs, ..batch }, &again, wanted, found);
            }
        }
        if found.len() == before && before < wanted {
            found.push(failure(route, batch.programs, cause));
        }
    }

    fn shrink(&self, failure: Failure) -> Failure {
        let [program] = &failure.programs[..] else { return failure };
        let routes = Vec::from_iter((failure.route != Route::Host).then_some(failure.route));
        let smaller = program.smaller().find_map(|candidate| {
            let mut found = Vec::new();
            self.search(Batch { programs: &[candidate], variant: failure.variant }, &routes, 1, &mut found);
            found.pop().filter(|again| again.route == failure.route)
        });
        smaller.map_or(failure, |smaller| self.shrink(smaller))
    }
}

/// The programs whose memory differs, each with a description.
fn differences<'p>(batch: Batch<'p>, expected: &[u8], actual: &[u8]) -> Vec<(&'p Program, String)> {
    let regions = batch.programs.iter().zip(batch.regions());
    regions
        .filter_map(|(program, region)| Some((program, difference(expected, actual, region, program)?)))
        .collect()
}

/// Describes the first row in which a program's memory is neither of the two outcomes that a trap allows.
fn difference(expected: &[u8], actual: &[u8], region: Range<usize>, program: &Program) -> Option<String> {
    let row_bytes = actual.len() / ROWS;
    (0..ROWS).find_map(|row| {
        let [finished, stopped, actual] = [(expected, row), (expected, ROWS + row), (actual, row)]
            .map(|(memory, row)| &memory[row * row_bytes..][region.clone()]);
        let first = finished.iter().zip(actual).position(|(expected, actual)| expected != actual)?;
        let dumps = [&program.rows[row], finished, actual].map(|bytes| dump_around(bytes, first));
        let [before, expected, found] = dumps;
        (actual != stopped).then(|| {
            format!("byte {first} of row {row} differs\nbefore:   {before}\nexpected: {expected}\nactual:   {found}")
        })
    })
}

/// Hexadecimal words, each after its offset. A result's inputs mostly lie just before it.
fn dump_around(bytes: &[u8], offset: usize) -> String {
    let words = (0..).step_by(8).zip(bytes.chunks(8)).skip((offset / 8).saturating_sub(16)).take(24);
    let digits = |word: &[u8]| word.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    words.map(|(start, word)| format!("[{start}]{} ", digits(word))).collect()
}

/// A module that the tools read, with the cause in comments.
impl Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let batch = Batch { programs: &self.programs, variant: self.variant };
        let (route, seed, version) = (self.route.name(), self.programs[0].recipe.seed, batch.version());
        writeln!(out, "; Route {route}, seed {seed}, variant {} (SPIR-V {version})", self.variant)?;
        self.cause.lines().take(12).try_for_each(|line| writeln!(out, "; {line}"))?;
        out.write_str(&batch.text())
    }
}

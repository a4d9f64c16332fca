//! Loop controls, and the entries of `!llvm.loop` that stand for them.

use std::collections::HashSet;
use std::hash::Hash;

use module::spirv::LoopControl as C;

pub const PREFIX: &str = "llvm.loop.";
/// The metadata by which a `getelementptr` says which array it indexes.
pub const INDEX_GROUP: &str = "llvm.index.group";

/// What an entry holds after its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// Nothing, and the control has no parameter.
    Flag,
    /// Nothing, and the control's parameter is this.
    Fixed(u32),
    /// The control's parameter, as an `i32`.
    Count,
    /// The control's first, second or third 64-bit parameter. A negative one is left out.
    Long(usize),
    /// Index groups, then the distance that is safe unless any is.
    Arrays,
}
use Entry::*;

/// With Unroll, the PartialCount that stands for all iterations.
pub const UNROLL_FULL: &str = "unroll.full";

/// The names are those after [`PREFIX`]. Of two rows for one control, the `Fixed` one comes first.
pub const ENTRIES: [(C, &str, Entry); 18] = [
    (C::UNROLL, "unroll.enable", Flag),
    (C::DONT_UNROLL, "unroll.disable", Flag),
    (C::DEPENDENCY_INFINITE, "ivdep.enable", Flag),
    (C::DEPENDENCY_LENGTH, "ivdep.safelen", Count),
    (C::PARTIAL_COUNT, "unroll.count", Count),
    (C::INITIATION_INTERVAL_ALTERA, "ii.count", Count),
    (C::MAX_CONCURRENCY_ALTERA, "max_concurrency.count", Count),
    (C::DEPENDENCY_ARRAY_ALTERA, "parallel_access_indices", Arrays),
    (C::PIPELINE_ENABLE_ALTERA, "intel.pipelining.enable", Count),
    (C::LOOP_COALESCE_ALTERA, "coalesce.enable", Fixed(0)),
    (C::LOOP_COALESCE_ALTERA, "coalesce.count", Count),
    (C::MAX_INTERLEAVING_ALTERA, "max_interleaving.count", Count),
    (C::SPECULATED_ITERATIONS_ALTERA, "intel.speculated.iterations.count", Count),
    (C::NO_FUSION_ALTERA, "fusion.disable", Flag),
    (C::LOOP_COUNT_ALTERA, "intel.loopcount_min", Long(0)),
    (C::LOOP_COUNT_ALTERA, "intel.loopcount_max", Long(1)),
    (C::LOOP_COUNT_ALTERA, "intel.loopcount_avg", Long(2)),
    (C::MAX_REINVOCATION_DELAY_ALTERA, "intel.max_reinvocation_delay.count", Count),
];

/// Why [`body`] has no answer.
#[derive(PartialEq, Eq)]
pub enum NoBody {
    /// The loop can be entered elsewhere than at its header.
    Irreducible,
    /// `steps` ran out.
    TooLong,
}

/// The blocks of the loop that `latches` close at `header`, in an order that depends on nothing else.
///
/// A block is walked once for each loop around it, so `steps` is what keeps deep nests linear.
pub fn body<'p, Block: Copy + Eq + Hash + 'p>(
    header: Block,
    latches: impl IntoIterator<Item = Block>,
    predecessors: impl Fn(Block) -> &'p [Block],
    steps: &mut usize,
) -> Result<Vec<Block>, NoBody> {
    let (mut blocks, mut seen) = (vec![header], HashSet::from([header]));
    blocks.extend(latches.into_iter().filter(|&latch| seen.insert(latch)));
    let mut walked = 1;
    while let Some(&block) = blocks.get(walked) {
        let sources = predecessors(block);
        if sources.is_empty() {
            return Err(NoBody::Irreducible);
        }
        *steps = steps.checked_sub(sources.len()).ok_or(NoBody::TooLong)?;
        blocks.extend(sources.iter().copied().filter(|&source| seen.insert(source)));
        walked += 1;
    }
    Ok(blocks)
}

/// What [`body`] may spend for each edge of a function.
pub const STEPS_PER_EDGE: usize = 32;

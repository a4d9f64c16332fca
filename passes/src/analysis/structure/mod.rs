//! Arranges the blocks of a function as nested selections and loops, which is all the control flow that a shader has.
//!
//! ```text
//! a: br %c, b, d                 a;  if %c { b;  if %e { c; next = end } else { next = d } } else { next = d }
//! b: br %e, c, d            →    if next == d { d }
//! c: br end    d: br end         end
//! ```
//!
//! A block with one predecessor stands inside that one's selection. Any other follows the selection of its dominator,
//! behind a test of the variable `next` unless all that arrives there is bound for it. So no block is copied, and
//! work-items meet again wherever their paths do. What leaves a loop stands after it, and there is one return.
//!
//! lavapipe ignores conditions that are nested more than 80 deep, calls included. So from a certain depth on, each
//! block stands behind its own test, one after another.

mod graph;

use std::collections::BTreeSet;

use ir::Block;
use module::{Diagnostic, ErrorKind};

use self::graph::Graph;

/// The depth from which blocks no longer nest, and the one that only loops and calls can reach.
const FLAT_DEPTH: u32 = 32;
const MOST_DEPTH: u32 = 72;

#[derive(Clone, Debug)]
pub enum Step<'c> {
    /// The instructions of a block, other than its terminator, and the depth at which they stand.
    Code(Block<'c>, u32),
    /// Gives the phis of `to` their values, or the function its result if there is no such block. A `number` goes to `next`.
    Edge {
        from: Block<'c>,
        to: Option<Block<'c>>,
        number: Option<u32>,
    },
    /// Opens the selection that a block's terminator makes. An `Arm` follows for each target.
    Select(Block<'c>),
    Arm(Block<'c>),
    /// Opens what runs only if `next` is this number.
    If(u32),
    /// Opens what runs only if `next` is not among these.
    Unless(std::ops::Range<u32>),
    /// Opens a loop that repeats until a `Break`. It has the blocks that lead back to its header.
    Loop(Vec<Block<'c>>),
    Break,
    /// Closes what was opened last.
    End,
}

/// `blocks` are in reverse post-order, and their function is called at `depth`.
pub fn arrange<'c>(blocks: &[Block<'c>], depth: u32) -> Result<Vec<Step<'c>>, Diagnostic> {
    let mut arranger = Arranger { blocks, graph: &Graph::of(blocks), steps: Vec::new(), loops: Vec::new() };
    arranger.sequence(0, depth)?;
    Ok(arranger.steps)
}

/// Of `blocks`, in reverse post-order, those that stand in a loop behind a way out of it.
pub(crate) fn behind_exits<'c>(blocks: &[Block<'c>]) -> Vec<Block<'c>> {
    let graph = Graph::of(blocks);
    let (mut was_left, mut found) = (vec![false; blocks.len()], Vec::new());
    for (position, &block) in blocks.iter().enumerate() {
        let loops = || std::iter::successors(graph.loop_of(position), |&inner| graph.outer[inner]);
        found.extend(loops().any(|header| was_left[header]).then_some(block));
        for &next in &graph.successors[position] {
            loops()
                .take_while(|&header| !graph.contains(header, next))
                .for_each(|header| was_left[header] = true);
        }
    }
    found
}

/// The edges by which control can arrive at a point, on its way to blocks that have not been placed.
#[derive(Default)]
struct Pending {
    targets: BTreeSet<usize>,
    /// The steps of the edges that do not yet set `next`, with their targets.
    silent: Vec<(usize, usize)>,
}

impl Pending {
    fn absorb(&mut self, mut other: Self) {
        if other.targets.len() > self.targets.len() {
            std::mem::swap(self, &mut other);
        }
        self.targets.extend(other.targets);
        self.silent.append(&mut other.silent);
    }
}

struct Arranger<'a, 'c> {
    blocks: &'a [Block<'c>],
    graph: &'a Graph,
    steps: Vec<Step<'c>>,
    /// The loops that are open, with the edges that have left each.
    loops: Vec<(usize, Pending)>,
}

type Arranged = Result<Pending, Diagnostic>;

impl Arranger<'_, '_> {
    /// Places `first`, at which all control arrives, and the blocks that it dominates.
    fn sequence(&mut self, first: usize, depth: u32) -> Arranged {
        let mut queue = BTreeSet::new();
        let mut pending = self.place(first, depth, &mut queue)?;
        while let Some(block) = queue.pop_first() {
            pending.targets.remove(&block);
            if pending.targets.is_empty() || block == self.blocks.len() {
                pending = self.place(block, depth, &mut queue)?;
                continue;
            }
            self.announce(&mut pending);
            self.steps.push(Step::If(self.graph.numbers[block]));
            pending.absorb(match depth < FLAT_DEPTH {
                true => self.sequence(block, depth + 1)?,
                false => self.place(block, depth + 1, &mut queue)?,
            });
            self.steps.push(Step::End);
        }
        Ok(pending)
    }

    /// Has the edges set `next`, since it is about to be tested.
    fn announce(&mut self, pending: &mut Pending) {
        for (step, target) in pending.silent.drain(..) {
            if let Step::Edge { number, .. } = &mut self.steps[step] {
                *number = Some(self.graph.numbers[target]);
            }
        }
    }

    /// Places a block or the loop that it heads, and leaves to `queue` the blocks that must follow.
    fn place(&mut self, block: usize, depth: u32, queue: &mut BTreeSet<usize>) -> Arranged {
        if depth > MOST_DEPTH {
            let cause = format!(
                "loops, conditions and calls are nested past the limit of {MOST_DEPTH} that drivers follow"
            );
            return Err(Diagnostic::error(ErrorKind::Limit, cause));
        }
        if block == self.blocks.len() {
            return Ok(Pending::default());
        }
        if self.graph.is_header[block] && self.loops.last().is_none_or(|open| open.0 != block) {
            queue.extend(&self.graph.followers[block]);
            return self.repeat(block, depth);
        }
        self.steps.push(Step::Code(self.blocks[block], depth));
        queue.extend(&self.graph.children[block]);
        match self.graph.successors[block][..] {
            [] => Ok(Pending::default()),
            [only] => Ok(self.edge(block, only)),
            _ => self.select(block, depth, queue),
        }
    }

    fn edge(&mut self, from: usize, to: usize) -> Pending {
        self.steps.push(Step::Edge {
            from: self.blocks[from],
            to: self.blocks.get(to).copied(),
            number: None,
        });
        Pending { targets: [to].into(), silent: vec![(self.steps.len() - 1, to)] }
    }

    fn stays_in_loop(&self, target: usize) -> bool {
        self.loops.last().is_none_or(|open| self.graph.contains(open.0, target))
    }

    fn leave_loop(&mut self, edges: Pending) {
        self.steps.push(Step::Break);
        self.loops.last_mut().expect("a loop").1.absorb(edges);
    }

    fn select(&mut self, block: usize, depth: u32, queue: &mut BTreeSet<usize>) -> Arranged {
        let (graph, mut pending) = (self.graph, Pending::default());
        let staying: Vec<_> =
            graph.successors[block].iter().copied().filter(|&target| self.stays_in_loop(target)).collect();
        // Mesa makes a loop and a condition of a switch.
        let inner = depth + if graph.successors[block].len() > 2 { 2 } else { 1 };
        self.steps.push(Step::Select(self.blocks[block]));
        for &target in &graph.successors[block] {
            self.steps.push(Step::Arm(self.blocks[target]));
            if !self.stays_in_loop(target) {
                let edge = self.edge(block, target);
                self.leave_loop(edge);
            } else if staying.len() > 1 {
                let edge = self.edge(block, target);
                let is_own = target > block && graph.predecessors[target].len() == 1 && depth < FLAT_DEPTH;
                pending.absorb(if is_own && queue.remove(&target) {
                    self.sequence(target, inner)?
                } else {
                    edge
                });
            }
        }
        self.steps.push(Step::End);
        // If all others leave the loop, what follows need not nest.
        Ok(if let [only] = staying[..] { self.edge(block, only) } else { pending })
    }

    fn repeat(&mut self, header: usize, depth: u32) -> Arranged {
        let (graph, start) = (self.graph, self.steps.len());
        self.steps.push(Step::Loop(Vec::new()));
        self.loops.push((header, Pending::default()));
        self.sequence(header, depth + 1)?;
        let latches = self.steps[start..].iter().filter_map(|step| match *step {
            Step::Edge { from, to, .. } if to == Some(self.blocks[header]) => Some(from),
            _ => None,
        });
        self.steps[start] = Step::Loop(latches.collect());
        self.steps.push(Step::End);
        let mut exits = self.loops.pop().expect("this loop").1;
        let (near, far): (BTreeSet<_>, BTreeSet<_>) =
            exits.targets.iter().partition(|&&target| self.stays_in_loop(target));
        if let Some(outer) = graph.outer[header].filter(|_| !far.is_empty()) {
            self.announce(&mut exits);
            self.steps.push(Step::Unless(graph.numbers[outer]..graph.numbers[outer] + graph.sizes[outer]));
            self.leave_loop(Pending { targets: far, silent: Vec::new() });
            self.steps.push(Step::End);
        }
        Ok(Pending { targets: near, ..exits })
    }
}

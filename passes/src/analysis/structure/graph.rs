//! The loops and the dominator tree of a function each of whose loops has one entry.

use ir::Block;
use rustc_hash::FxHashMap;

/// A block is its position in reverse post-order, and a loop is its header. After the last block stands the
/// function's end, to which each return leads.
pub(super) struct Graph {
    /// Without repeats.
    pub(super) successors: Vec<Vec<usize>>,
    /// Those that stand before the block.
    pub(super) predecessors: Vec<Vec<usize>>,
    pub(super) is_header: Vec<bool>,
    /// The innermost loop around each block, other than the one that it is the header of.
    pub(super) outer: Vec<Option<usize>>,
    /// The blocks that each one dominates directly, in the same loop.
    pub(super) children: Vec<Vec<usize>>,
    /// By loop, the blocks just outside it that one of its own dominates directly.
    pub(super) followers: Vec<Vec<usize>>,
    /// A number for each block, such that the blocks of a loop have those from its header's on.
    pub(super) numbers: Vec<u32>,
    /// By loop, how many blocks it has. Any other block has 1.
    pub(super) sizes: Vec<u32>,
}

impl Graph {
    pub(super) fn of(blocks: &[Block<'_>]) -> Self {
        let (positions, count): (FxHashMap<_, _>, _) = (blocks.iter().zip(0..).collect(), blocks.len() + 1);
        let (mut successors, mut predecessors, mut latches) =
            (vec![Vec::new(); count], vec![Vec::new(); count], vec![Vec::new(); count]);
        for (from, last) in blocks.iter().map(|block| block.terminator()).enumerate() {
            let end = (last.opcode() == ir::Opcode::Ret).then_some(blocks.len());
            for to in last.successors().map(|block| positions[&block]).chain(end) {
                let sources = if to > from { &mut predecessors[to] } else { &mut latches[to] };
                if sources.last() != Some(&from) {
                    sources.push(from);
                    successors[from].push(to);
                }
            }
        }
        let is_header = latches.iter().map(|own| !own.is_empty()).collect();
        let (outer, empty) = (loops(&predecessors, latches), vec![Vec::new(); count]);
        let (numbers, sizes) = numbers(&outer);
        let mut graph = Self {
            successors,
            predecessors,
            is_header,
            outer,
            children: empty.clone(),
            followers: empty,
            numbers,
            sizes,
        };
        graph.add_dominators();
        graph
    }

    /// The innermost loop that has `block`.
    pub(super) fn loop_of(&self, block: usize) -> Option<usize> {
        if self.is_header[block] { Some(block) } else { self.outer[block] }
    }

    pub(super) fn contains(&self, header: usize, block: usize) -> bool {
        self.numbers[block].wrapping_sub(self.numbers[header]) < self.sizes[header]
    }

    /// Backward edges change no dominator, so one walk is enough.
    fn add_dominators(&mut self) {
        let mut dominators = vec![0; self.successors.len()];
        for block in 1..dominators.len() {
            let common = |mut first: usize, mut second: usize| {
                while first != second {
                    (first, second) = (dominators[first.max(second)], first.min(second));
                }
                first
            };
            let Some(mut parent) = self.predecessors[block].iter().rev().copied().reduce(common) else {
                continue;
            };
            dominators[block] = parent;
            if self.loop_of(parent) == self.outer[block] {
                self.children[parent].push(block);
                continue;
            }
            while let Some(header) = self.outer[parent].filter(|_| self.outer[parent] != self.outer[block]) {
                parent = header;
            }
            self.followers[parent].push(block);
        }
    }
}

/// Walks back from each loop's latches, inner loops first. A loop that is known is passed in one step.
fn loops(predecessors: &[Vec<usize>], mut latches: Vec<Vec<usize>>) -> Vec<Option<usize>> {
    let (mut outer, mut outermost) = (vec![None; latches.len()], Vec::from_iter(0..latches.len()));
    for header in (0..latches.len()).rev() {
        let mut pending = std::mem::take(&mut latches[header]);
        while let Some(mut block) = pending.pop() {
            while outermost[block] != block {
                outermost[block] = outermost[outermost[block]];
                block = outermost[block];
            }
            if block != header {
                (outer[block], outermost[block]) = (Some(header), header);
                pending.extend(&predecessors[block]);
            }
        }
    }
    outer
}

fn numbers(outer: &[Option<usize>]) -> (Vec<u32>, Vec<u32>) {
    let (mut sizes, mut numbers) = (vec![1; outer.len()], vec![0; outer.len()]);
    for block in (0..outer.len()).rev() {
        outer[block].inspect(|&header| sizes[header] += sizes[block]);
    }
    let (mut next_inside, mut next_outside) = (numbers.clone(), 0);
    for block in 0..outer.len() {
        let next = outer[block].map_or(&mut next_outside, |header| &mut next_inside[header]);
        numbers[block] = *next;
        *next += sizes[block];
        next_inside[block] = numbers[block] + 1;
    }
    (numbers, sizes)
}

//! Places loop controls. LLVM has them on a branch back to the header, and SPIR-V before the header's own branch.
//!
//! Kernels need no structured control flow, so only a loop that has controls gets an OpLoopMerge. Its merge block is
//! one of its exits. If it has none to itself, it gets OpLoopControlINTEL or else a merge block that is never reached.

use builtins::hints::loops::{self, NoBody};
use ir::{Block, Instruction, Opcode, Value};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::Op;
use module::{Id, extension};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Body;
use super::loop_controls::Parameter::{Array, Word};
use super::loop_controls::{Controls, controls, indexed_arrays};
use crate::{Emitter, Result};

struct Loop<'c> {
    controls: Controls<'c>,
    latch: Block<'c>,
    exit: Option<Block<'c>>,
    /// Controls cannot stand before a switch, so that moves to a block with this label.
    relay: Option<Id>,
}

#[derive(Default)]
pub(super) struct Loops<'c> {
    by_header: FxHashMap<Block<'c>, Loop<'c>>,
    /// Where in the code the id of each array goes.
    gaps: Vec<(usize, Value<'c>)>,
    unreached_merges: Vec<Id>,
}

impl<'c> Loops<'c> {
    /// `blocks` are in reverse post-order.
    pub(super) fn of(emitter: &mut Emitter<'c>, blocks: &[Block<'c>]) -> Self {
        let (mut found, arrays) = (Self::default(), std::cell::OnceCell::new());
        let arrays = || arrays.get_or_init(|| indexed_arrays(blocks));
        let hinted = blocks.iter().filter_map(|&latch| {
            let controls = controls(latch.terminator().metadata("llvm.loop")?, emitter.target, &arrays);
            (!controls.is_empty()).then_some((latch, controls))
        });
        let hinted: Vec<_> = hinted.collect();
        if hinted.is_empty() {
            return found;
        }
        let mut graph = Graph::new(blocks);
        for (latch, controls) in hinted {
            let Some(header) = graph.header_of(latch).filter(|header| !found.by_header.contains_key(header))
            else {
                continue;
            };
            let Ok(exit) = graph.claim_exit(header, latch) else { continue };
            let relay = (header.terminator().opcode() != Opcode::Br).then(|| emitter.out.id());
            found.by_header.insert(header, Loop { controls, latch, exit, relay });
        }
        found
    }

    /// The label of the block that has the terminator of `block`, if that is not its own.
    pub(super) fn relay(&self, block: Block<'c>) -> Option<Id> {
        self.by_header.get(&block)?.relay
    }
}

struct Graph<'c> {
    positions: FxHashMap<Block<'c>, usize>,
    predecessors: FxHashMap<Block<'c>, Vec<Block<'c>>>,
    merges: FxHashSet<Block<'c>>,
    steps: usize,
}

impl<'c> Graph<'c> {
    fn new(blocks: &[Block<'c>]) -> Self {
        let (mut predecessors, mut steps) = (FxHashMap::<_, Vec<_>>::default(), 0);
        for &block in blocks {
            for target in block.terminator().successors() {
                predecessors.entry(target).or_default().push(block);
                steps += loops::STEPS_PER_EDGE;
            }
        }
        Self {
            positions: blocks.iter().copied().zip(0..).collect(),
            predecessors,
            merges: FxHashSet::default(),
            steps,
        }
    }

    /// The innermost header that `latch` branches back to.
    fn header_of(&self, latch: Block<'c>) -> Option<Block<'c>> {
        let earlier =
            latch.terminator().successors().filter(|target| self.positions[target] <= self.positions[&latch]);
        earlier.max_by_key(|target| self.positions[target])
    }

    /// An exit of the loop that is no other loop's merge block. Fails if this is no natural loop.
    fn claim_exit(&mut self, header: Block<'c>, latch: Block<'c>) -> Result<Option<Block<'c>>, NoBody> {
        let is_later = |block: &Block<'c>| self.positions[block] >= self.positions[&header];
        let sources = |block| self.predecessors.get(&block).map_or(&[][..], Vec::as_slice);
        let body = match loops::body(
            header,
            sources(header).iter().copied().filter(is_later),
            sources,
            &mut self.steps,
        ) {
            Err(NoBody::TooLong) => return Ok(None),
            body => body?,
        };
        let inside: FxHashSet<_> = body.iter().copied().collect();
        let mut targets = [latch].into_iter().chain(body).flat_map(|block| block.terminator().successors());
        let exit = targets
            .find(|target| !inside.contains(target) && is_later(target) && !self.merges.contains(target));
        self.merges.extend(exit);
        Ok(exit)
    }
}

impl<'c> Body<'_, 'c> {
    /// Writes the controls of the loop whose header `terminator` ends, if there are any. The terminator comes next.
    pub(super) fn loop_controls(&mut self, terminator: Instruction<'c>) {
        let Some(hinted) = self.loops.by_header.get(&terminator.block()) else { return };
        let is_unstructured =
            hinted.exit.is_none() && self.emitter.target.has(extension::UNSTRUCTURED_LOOP_CONTROLS);
        let mut operands = Vec::new();
        if !is_unstructured {
            let merge = hinted.exit.map_or_else(|| self.emitter.out.id(), |exit| self.flow.label(exit));
            self.loops.unreached_merges.extend(hinted.exit.is_none().then_some(merge));
            let own_relay = hinted.relay.filter(|_| hinted.latch == terminator.block());
            operands
                .extend([IdRef(merge), IdRef(own_relay.unwrap_or_else(|| self.flow.label(hinted.latch)))]);
        }
        operands.push(LiteralBit32(hinted.controls.keys().sum()));
        for &parameter in hinted.controls.values().flatten() {
            if let Array(array) = parameter {
                self.loops.gaps.push((self.code.position() + 1 + operands.len(), array));
            }
            operands.push(LiteralBit32(if let Word(word) = parameter { word } else { 0 }));
        }
        self.code.push(if is_unstructured { Op::LoopControlINTEL } else { Op::LoopMerge }, &[], &operands);
        if let Some(relay) = hinted.relay {
            self.code.push(Op::Branch, &[], &[IdRef(relay)]);
            self.code.push(Op::Label, &[relay], &[]);
        }
    }

    /// Call it after the last block.
    pub(super) fn complete_loops(&mut self) -> Result<()> {
        for (position, array) in std::mem::take(&mut self.loops.gaps) {
            let id = self.value(array)?.id;
            self.code.patch(position, id);
        }
        for &merge in &self.loops.unreached_merges {
            self.code.push(Op::Label, &[merge], &[]);
            self.code.push(Op::Unreachable, &[], &[]);
        }
        Ok(())
    }
}

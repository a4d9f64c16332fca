//! Loop controls. LLVM has them on a branch back to the header, and SPIR-V before the header's own branch.
//!
//! Kernels need no structured control flow, so only a loop that has controls gets an OpLoopMerge. Its merge block is
//! one of its exits. If it has none to itself, it gets OpLoopControlINTEL or else a merge block that is never reached.

use std::collections::BTreeMap;

use builtins::hints::allows;
use builtins::hints::loops::{self, ENTRIES, Entry, NoBody};
use ir::{Block, Instruction, Metadata, Opcode, Value};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::OperandKind;
use module::spirv::{LoopControl as C, Op};
use module::{Id, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Body;
use crate::{Emitter, Result};

const UNSTRUCTURED: &str = "SPV_INTEL_unstructured_loop_controls";

#[derive(Clone, Copy)]
enum Parameter<'c> {
    Word(u32),
    /// It may be defined after the header.
    Array(Value<'c>),
}
use Parameter::{Array, Word};

/// By bit, the parameters of each control.
type Controls<'c> = BTreeMap<u32, Vec<Parameter<'c>>>;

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

/// By index group, the arrays that its `getelementptr`s index. Where a pointer is loaded, its variable is the array.
fn indexed_arrays<'c>(blocks: &[Block<'c>]) -> FxHashMap<Metadata<'c>, Vec<Value<'c>>> {
    let mut arrays = FxHashMap::<_, Vec<_>>::default();
    for gep in blocks
        .iter()
        .flat_map(|block| block.instructions())
        .filter(|gep| gep.opcode() == Opcode::GetElementPtr)
    {
        let Some(node) = gep.metadata(loops::INDEX_GROUP) else { continue };
        let base = gep.operand(0);
        let array = if base.operation() == Some(Opcode::Load) { base.operand(0) } else { base };
        // A node without operands is a group, and any other a list of groups.
        for group in node.operands().chain(node.operand(0).is_none().then_some(node)) {
            arrays.entry(group).or_default().push(array);
        }
    }
    arrays
}

/// The controls of the `!llvm.loop` node `list` that `target` has.
fn controls<'a, 'c: 'a>(
    list: Metadata<'c>,
    target: &Target,
    arrays: &impl Fn() -> &'a FxHashMap<Metadata<'c>, Vec<Value<'c>>>,
) -> Controls<'c> {
    let (mut controls, mut is_full, mut listed) = (Controls::new(), false, FxHashSet::default());
    for node in list.operands() {
        let name = node.operand(0).and_then(Metadata::string);
        let Some(name) = name.as_deref().and_then(|name| name.strip_prefix(loops::PREFIX)) else { continue };
        is_full |= name == loops::UNROLL_FULL;
        let Some(&(control, _, entry)) = ENTRIES.iter().find(|row| row.1 == name) else { continue };
        let (bit, number) = (control.bits(), node.operands().find_map(|operand| operand.value()?.as_int()));
        match (entry, number) {
            (Entry::Flag, _) => _ = controls.insert(bit, Vec::new()),
            (Entry::Fixed(word), _) => _ = controls.insert(bit, vec![Word(word)]),
            (Entry::Count, Some(count)) => _ = controls.insert(bit, vec![Word(count as u32)]),
            (Entry::Long(position), Some(count)) => {
                let words = controls.entry(bit).or_insert_with(|| vec![Word(u32::MAX); 6]);
                words[2 * position..][..2].copy_from_slice(&[Word(count as u32), Word((count >> 32) as u32)]);
            }
            (Entry::Arrays, distance) if allows(target, OperandKind::LoopControl, bit) => {
                let indexed = node.operands().filter_map(|group| arrays().get(&group)).flatten();
                for &array in indexed.filter(|&&array| listed.insert(array)) {
                    let words = controls.entry(bit).or_insert_with(|| vec![Word(0)]);
                    words.extend([Array(array), Word(distance.unwrap_or(0) as u32)]);
                    words[0] = Word(words.len() as u32 / 2);
                }
            }
            _ => {}
        }
    }
    settle_unrolling(&mut controls, is_full);
    if controls.contains_key(&C::DEPENDENCY_LENGTH.bits()) {
        controls.remove(&C::DEPENDENCY_INFINITE.bits());
    }
    controls.retain(|&bit, _| allows(target, OperandKind::LoopControl, bit));
    controls
}

/// Leaves what LLVM would follow: a ban before a count, and a count before a wish.
fn settle_unrolling(controls: &mut Controls<'_>, is_full: bool) {
    let [unroll, dont_unroll, partial] =
        [C::UNROLL, C::DONT_UNROLL, C::PARTIAL_COUNT].map(|control| control.bits());
    let count = controls
        .remove(&partial)
        .and_then(|words| if let [Word(count)] = words[..] { Some(count) } else { None });
    let (is_wished, is_banned) = (controls.remove(&unroll).is_some(), controls.contains_key(&dont_unroll));
    match count {
        _ if is_banned => {}
        Some(1) => controls.extend([(dont_unroll, Vec::new())]),
        Some(count @ 2..) => controls.extend([(partial, vec![Word(count)])]),
        _ if is_full => controls.extend([(unroll, Vec::new()), (partial, vec![Word(1)])]),
        _ => controls.extend(is_wished.then(|| (unroll, Vec::new()))),
    }
}

impl<'c> Body<'_, 'c> {
    /// Writes the controls of the loop whose header `terminator` ends, if there are any. The terminator comes next.
    pub(super) fn loop_controls(&mut self, terminator: Instruction<'c>) {
        let Some(hinted) = self.loops.by_header.get(&terminator.block()) else { return };
        let is_unstructured = hinted.exit.is_none() && self.emitter.target.has(UNSTRUCTURED);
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

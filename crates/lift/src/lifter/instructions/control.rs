//! Blocks, branches and phis.
//!
//! Not every producer puts a block after its dominators. So a block waits until a branch to it has been lifted,
//! and unreachable blocks come last. Then only a phi can use a value that is not there yet.

use std::collections::VecDeque;

use ir::{Block, Function, Metadata, TypeKind, Value};
use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use super::undefined::settled;
use crate::Result;
use crate::checks::{expect_type, require};
use crate::lifter::Lifter;
use crate::metadata::Nodes;
use crate::survey::{Outline, Survey};
use crate::words::number_from;

struct Label<'a> {
    block: Block<'a>,
    /// Where its terminator is, which is another block if an instruction had to branch.
    end: Block<'a>,
    edges_in: u64,
    is_waiting: bool,
    /// For a loop's header, what its back edges carry.
    loop_hints: Option<Metadata<'a>>,
}

#[derive(Default)]
struct Edge {
    /// A switch can lead to one block several times, and LLVM wants a phi entry for each.
    count: u32,
    /// The last phi that got its entries for this edge.
    served: Id,
}

#[derive(Default)]
pub(crate) struct Flow<'a> {
    labels: FxHashMap<Id, Label<'a>>,
    /// By source and target.
    edges: FxHashMap<(Id, Id), Edge>,
    /// Each with the label of its block.
    phis: Vec<(Instruction<'a>, ir::Instruction<'a>, Id)>,
    /// How many of the function's labels have had their turn.
    passed: usize,
    /// Those that nothing had branched to by their turn, in order.
    skipped: VecDeque<Id>,
    /// The skipped ones that have been branched to since.
    released: Vec<Id>,
    is_past_reachable: bool,
    entry: Id,
    /// Zero before the first block.
    current: Id,
    is_open: bool,
    takes_phis: bool,
}

impl<'a> Flow<'a> {
    pub(super) fn new(survey: &Survey<'a>, function: Function<'a>, outline: &Outline<'a>) -> Self {
        let labels = outline.labels.iter().map(|&id| {
            let block = function.add_block(&survey.name(id).unwrap_or_default());
            (id, Label { block, end: block, edges_in: 0, is_waiting: false, loop_hints: None })
        });
        Self { labels: labels.collect(), entry: outline.labels[0], ..Self::default() }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.current != 0
    }

    /// Checks that `op` may come next.
    #[inline]
    pub(super) fn admit(&mut self, op: Op) -> Result<()> {
        if !self.is_open {
            return Err(Diagnostic::invalid("the instruction is in no block"));
        }
        self.takes_phis &= op == Op::Phi;
        Ok(())
    }

    pub(super) fn expect_no_open_block(&self) -> Result<()> {
        if self.is_open {
            Err(Diagnostic::invalid(format!("the block %{} has no terminator", self.current)))
        } else {
            Ok(())
        }
    }

    pub(super) fn set_loop_hints(&mut self, hints: Metadata<'a>) {
        self.labels.entry(self.current).and_modify(|header| header.loop_hints = Some(hints));
    }

    fn next_label(&mut self, all: &[Id]) -> Option<Id> {
        if let Some(released) = self.released.pop() {
            return Some(released);
        }
        while let Some(&id) = all.get(self.passed) {
            self.passed += 1;
            let label = self.labels.get_mut(&id)?;
            if label.edges_in > 0 || id == self.entry {
                return Some(id);
            }
            label.is_waiting = true;
            self.skipped.push_back(id);
        }
        self.is_past_reachable = true;
        std::iter::from_fn(|| self.skipped.pop_front())
            .find(|id| self.labels.get_mut(id).is_some_and(|label| std::mem::take(&mut label.is_waiting)))
    }

    /// Notes an edge from the current block. If it leads back into a loop, `hints` become that loop's.
    fn edge_to(&mut self, target: Id, hints: &mut Option<Metadata<'a>>) -> Result<Block<'a>> {
        let label = self.labels.get_mut(&target).filter(|_| target != self.entry).ok_or_else(|| {
            Diagnostic::invalid(format!("%{target} is no block of this function that can be branched to"))
        })?;
        label.edges_in += 1;
        if !self.is_past_reachable && std::mem::take(&mut label.is_waiting) {
            self.released.push(target);
        }
        *hints = hints.or(label.loop_hints);
        self.edges.entry((self.current, target)).or_default().count += 1;
        Ok(label.block)
    }
}

impl<'a> Lifter<'a> {
    /// Returns the block's label, or `None` after the last.
    pub(super) fn begin_next_block(&mut self, outline: &Outline<'a>) -> Option<Id> {
        let flow = &mut self.body.flow;
        let label = flow.next_label(&outline.labels)?;
        (flow.current, flow.is_open, flow.takes_phis) = (label, true, label != flow.entry);
        self.build.llvm().position_at_end(flow.labels[&label].block);
        Some(label)
    }

    pub(super) fn terminator(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let (operands, mut hints) = (instruction.operands, None);
        let built = match op {
            Op::Branch => self.build.llvm().branch(self.body.flow.edge_to(operands[0], &mut hints)?),
            Op::BranchConditional => {
                let condition = settled(self.value(operands[0])?);
                expect_type("the condition", condition, self.context.int(1))?;
                let yes = self.body.flow.edge_to(operands[1], &mut hints)?;
                let branch = self.build.llvm().branch_if(
                    condition,
                    yes,
                    self.body.flow.edge_to(operands[2], &mut hints)?,
                );
                if let [yes, no] = operands[3..] {
                    let weights = [
                        self.context.metadata_string("branch_weights"),
                        self.context.number_node(yes),
                        self.context.number_node(no),
                    ];
                    branch.set_metadata("prof", self.context.metadata_node(&weights));
                }
                branch
            }
            Op::Switch => self.switch(operands, &mut hints)?,
            Op::Unreachable => self.build.llvm().unreachable(),
            _ => {
                let value = operands.first().map(|&id| self.value(id)).transpose()?;
                let wanted = self.build.llvm().block().function().signature().result();
                let given = value.map_or(self.context.void(), Value::ty);
                require(given == wanted, &[given, wanted])?;
                self.build.llvm().ret(value)
            }
        };
        hints.inspect(|&hints| built.set_metadata("llvm.loop", hints));
        let flow = &mut self.body.flow;
        flow.labels.entry(flow.current).and_modify(|label| label.end = built.block());
        flow.is_open = false;
        Ok(*built)
    }

    /// OpenCL has no way to hand the message to the host, so it is left out.
    pub(super) fn abort(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        // A trap reads no memory, so LLVM would delete the stores before it.
        self.build.llvm().full_fence();
        self.build.llvm().intrinsic("trap", &[], &[]);
        self.terminator(instruction, Op::Unreachable)
    }

    /// Builds `arm` once for each value of `condition`, and goes on after both with what the taken one gave.
    pub(crate) fn either(
        &mut self,
        condition: Value<'a>,
        mut arm: impl FnMut(&mut Self, bool) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        let function = self.build.llvm().block().function();
        let [yes, no, join] = [(); 3].map(|()| function.add_block(""));
        self.build.llvm().branch_if(condition, yes, no);
        let mut build = |block, is_taken| -> Result<_> {
            self.build.llvm().position_at_end(block);
            let value = arm(self, is_taken)?;
            Ok((value, self.build.llvm().branch(join).block()))
        };
        let ends = [build(yes, true)?, build(no, false)?];
        self.build.llvm().position_at_end(join);
        if ends[0].0.ty().is_void() {
            return Ok(ends[0].0);
        }
        let phi = self.build.llvm().phi(ends[0].0.ty());
        ends.into_iter().for_each(|(value, from)| phi.add_incoming(value, from));
        Ok(*phi)
    }

    fn switch(&mut self, operands: &[u32], hints: &mut Option<Metadata<'a>>) -> Result<ir::Instruction<'a>> {
        let selector = settled(self.value(operands[0])?);
        let ty = selector.ty();
        require(self.survey.definition(self.types.type_id(operands[0])).opcode() == Op::TypeInt, &[ty])?;
        require(ty.kind() == TypeKind::Int, &[ty])?;
        let default = self.body.flow.edge_to(operands[1], hints)?;
        let (words, mut cases, mut seen) =
            (ty.bits().div_ceil(32) as usize, Vec::new(), FxHashSet::default());
        for case in operands[2..].chunks_exact(words + 1) {
            let value = number_from(ty, &case[..words]);
            if !seen.insert(value) {
                return Err(Diagnostic::invalid(format!("there are two cases for {value}")));
            }
            cases.push((value, self.body.flow.edge_to(case[words], hints)?));
        }
        Ok(self.build.llvm().switch(selector, default, &cases))
    }

    /// The entries come once the whole function is there.
    pub(super) fn phi(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        if !self.body.flow.takes_phis {
            return Err(Diagnostic::invalid("a phi must start a block, and not the first one"));
        }
        let phi = self.build.llvm().phi(self.types.sized(instruction.result_type)?);
        self.body.flow.phis.push((instruction, phi, self.body.flow.current));
        Ok(*phi)
    }

    pub(super) fn complete_phis(&mut self) -> Result<()> {
        for (instruction, phi, label) in std::mem::take(&mut self.body.flow.phis) {
            self.at(instruction, |lifter| lifter.complete_phi(instruction, phi, label))?;
        }
        Ok(())
    }

    fn complete_phi(
        &mut self,
        instruction: Instruction<'a>,
        phi: ir::Instruction<'a>,
        label: Id,
    ) -> Result<()> {
        let mut entries = 0;
        for &[id, source] in instruction.operands.as_chunks().0 {
            let flow = &mut self.body.flow;
            let edge = (flow.edges.get_mut(&(source, label)))
                .ok_or_else(|| Diagnostic::invalid(format!("%{source} does not branch to this block")))?;
            if std::mem::replace(&mut edge.served, instruction.result) == instruction.result {
                continue;
            }
            let (count, from) = (edge.count, flow.labels[&source].end);
            if self.values.is_late(id) {
                self.build.llvm().position_before(from.terminator());
            }
            let value = settled(self.value(id)?);
            expect_type("an entry", value, phi.ty())?;
            self.survey.budget.spend(count.into())?;
            (0..count).for_each(|_| phi.add_incoming(value, from));
            entries += u64::from(count);
        }
        if entries == self.body.flow.labels[&label].edges_in {
            return Ok(());
        }
        Err(Diagnostic::invalid("the phi lacks an entry for a block that branches here"))
    }
}

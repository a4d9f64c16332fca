//! The blocks of a function that can be reached, in the order in which they are written.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use module::grammar::preview::opcode;
use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashMap;

use super::reducible::is_reducible;
use crate::program::{Function, Program};
use crate::types::{Num, Ty};
use crate::{Result, ensure};

#[derive(Default)]
pub struct Block {
    pub label: Id,
    pub offset: usize,
    successors: Vec<Id>,
    /// Whether it ends in a switch, whose cases cannot fall out of it.
    is_switch: bool,
    pub phis: Vec<Id>,
    /// Whether any edge is a `goto`.
    pub is_jumped_to: bool,
    /// Whether an edge comes from itself or a later block.
    is_returned_to: bool,
}

#[derive(Default)]
pub struct Graph {
    pub blocks: Vec<Block>,
    pub positions: FxHashMap<Id, usize>,
    /// For each phi and predecessor, the value.
    pub incoming: FxHashMap<(Id, Id), Id>,
    is_irreducible: bool,
}

/// The value and the target of each case.
pub fn cases(program: &Program<'_>, switch: Instruction<'_>) -> Vec<(u64, Id)> {
    let is_wide = program.types.of_value(switch.operands[0]) == Some(Num::ULONG.into());
    let case = |words: &[u32]| match *words {
        [low, high, target] => Some((u64::from(high) << 32 | u64::from(low), target)),
        [value, target] => Some((value.into(), target)),
        _ => None,
    };
    switch.operands[2..].chunks_exact(if is_wide { 3 } else { 2 }).filter_map(case).collect()
}

/// `None` if `instruction` does not end a block.
fn successors(program: &Program<'_>, instruction: Instruction<'_>) -> Result<Option<Vec<Id>>> {
    Ok(Some(match (instruction.op(), instruction.operands) {
        (Some(Op::Branch), &[target]) => vec![target],
        (Some(Op::BranchConditional), &[_, yes, no, ..]) => vec![yes, no],
        (Some(Op::Switch), &[selector, default, ..]) => {
            program.types.layout(program.types.of_value(selector).unwrap_or(Ty::Void))?;
            cases(program, instruction).into_iter().map(|(_, target)| target).chain([default]).collect()
        }
        (Some(Op::Return | Op::ReturnValue | Op::Unreachable | Op::Kill | Op::TerminateInvocation), _) => {
            Vec::new()
        }
        _ if instruction.opcode() == opcode::ABORT => Vec::new(),
        _ => return Ok(None),
    }))
}

impl Graph {
    pub fn of(program: &Program<'_>, function: &Function) -> Result<Self> {
        let (mut graph, mut is_open) = (Self::default(), false);
        for instruction in program.body(function) {
            graph
                .note(program, instruction, &mut is_open)
                .map_err(|fault| fault.at(program.module.place(instruction)))?;
        }
        ensure(!is_open, "the last block has no terminator")?;
        graph.sort(program)?;
        graph.mark_jumps();
        Ok(graph)
    }

    /// Always takes the earliest block that has a predecessor written. Its dominators then are too.
    fn sort(&mut self, program: &Program<'_>) -> Result<()> {
        let mut unwritten: Vec<Option<Block>> = self.blocks.drain(..).map(Some).collect();
        let mut pending = BinaryHeap::from([Reverse(0)]);
        while let Some(Reverse(position)) = pending.pop() {
            let Some(block) = unwritten[position].take() else { continue };
            for target in &block.successors {
                let found = self.positions.get(target).filter(|&&position| position > 0);
                let stray =
                    || Diagnostic::invalid(format!("%{target} is no block that this one can branch to"));
                pending.push(Reverse(*found.ok_or_else(|| program.at_definition(block.label, stray()))?));
            }
            self.blocks.push(block);
        }
        self.positions =
            self.blocks.iter().enumerate().map(|(position, block)| (block.label, position)).collect();
        Ok(())
    }

    fn mark_jumps(&mut self) {
        let positions =
            |block: &Block| block.successors.iter().map(|target| self.positions[target]).collect();
        let successors: Vec<Vec<usize>> = self.blocks.iter().map(positions).collect();
        for (position, targets) in successors.iter().enumerate() {
            for &target in targets {
                self.blocks[target].is_jumped_to |= target != position + 1 || self.blocks[position].is_switch;
                self.blocks[target].is_returned_to |= target <= position;
            }
        }
        self.is_irreducible =
            self.blocks.iter().any(|block| block.is_returned_to) && !is_reducible(&successors);
    }

    /// Whether the edge goes through the function's dispatcher.
    pub fn is_dispatched(&self, from: Id, to: Id) -> bool {
        self.is_irreducible && self.positions[&to] <= self.positions[&from]
    }

    /// The labels of the blocks that such edges lead to.
    pub fn dispatched(&self) -> impl Iterator<Item = Id> {
        self.blocks
            .iter()
            .filter(|block| self.is_irreducible && block.is_returned_to)
            .map(|block| block.label)
    }

    pub fn phis_of(&self, label: Id) -> &[Id] {
        &self.blocks[self.positions[&label]].phis
    }

    fn note(
        &mut self,
        program: &Program<'_>,
        instruction: Instruction<'_>,
        is_open: &mut bool,
    ) -> Result<()> {
        match (instruction.op(), self.blocks.last_mut()) {
            (Some(Op::Label), _) => {
                ensure(!std::mem::replace(is_open, true), "the block before this one has no terminator")?;
                self.positions.insert(instruction.result, self.blocks.len());
                self.blocks.push(Block {
                    label: instruction.result,
                    offset: instruction.end(),
                    ..Block::default()
                });
            }
            (Some(Op::Line | Op::NoLine), _) => {}
            (Some(Op::Phi), Some(block)) if *is_open => {
                block.phis.push(instruction.result);
                let pairs = instruction.operands.chunks_exact(2);
                self.incoming.extend(pairs.map(|pair| ((instruction.result, pair[1]), pair[0])));
            }
            (_, Some(block)) if *is_open => {
                if let Some(successors) = successors(program, instruction)? {
                    (block.successors, block.is_switch) = (successors, instruction.opcode() == Op::Switch);
                    *is_open = false;
                }
            }
            _ => ensure(program.is_debug_info(instruction), "the instruction is outside a block")?,
        }
        Ok(())
    }
}

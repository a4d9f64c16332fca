//! Blocks as labels, branches as `goto`, and phis as copies on the edges. Any graph can be written so.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Body, Text, matched};
use crate::program::{Function, Program};
use crate::types::{Kind, Num, Ty};
use crate::{Result, constants, ensure, limits};

#[derive(Default)]
struct Block {
    label: Id,
    offset: usize,
    successors: Vec<Id>,
    /// Whether it ends in a switch, whose cases cannot fall out of it.
    is_switch: bool,
    phis: Vec<Id>,
    /// Whether any edge is a `goto`.
    is_jumped_to: bool,
}

#[derive(Default)]
pub struct Graph {
    blocks: Vec<Block>,
    positions: FxHashMap<Id, usize>,
    /// For each phi and predecessor, the value.
    incoming: FxHashMap<(Id, Id), Id>,
}

/// The block that is being written, and the one that will follow it.
#[derive(Clone, Copy)]
struct Position {
    label: Id,
    next: Option<Id>,
}

/// The value and the target of each case.
fn cases(program: &Program<'_>, switch: Instruction<'_>) -> Vec<(u64, Id)> {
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
        // Always the earliest block that has a predecessor written. Its dominators then are too.
        let mut unwritten: Vec<Option<Block>> = graph.blocks.drain(..).map(Some).collect();
        let mut pending = BinaryHeap::from([Reverse(0)]);
        while let Some(Reverse(position)) = pending.pop() {
            let Some(block) = unwritten[position].take() else { continue };
            for target in &block.successors {
                let found = graph.positions.get(target).filter(|&&position| position > 0);
                let stray =
                    || Diagnostic::invalid(format!("%{target} is no block that this one can branch to"));
                pending.push(Reverse(*found.ok_or_else(|| program.at_definition(block.label, stray()))?));
            }
            graph.blocks.push(block);
        }
        graph.positions =
            graph.blocks.iter().enumerate().map(|(position, block)| (block.label, position)).collect();
        for position in 0..graph.blocks.len() {
            for target in std::mem::take(&mut graph.blocks[position].successors) {
                let target = graph.positions[&target];
                graph.blocks[target].is_jumped_to |=
                    target != position + 1 || graph.blocks[position].is_switch;
            }
        }
        Ok(graph)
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

impl Body<'_, '_> {
    pub(super) fn write_blocks(&mut self) -> Result<()> {
        let module = self.program.module;
        let phis: Vec<Id> = self.graph.blocks.iter().flat_map(|block| &block.phis).copied().collect();
        for phi in phis.into_iter().filter_map(|id| module.definition(id)) {
            if !self.handles.is_fixed(phi.result) {
                self.define(phi, "").map_err(|fault| fault.at(module.place(phi)))?;
            }
        }
        for index in 0..self.graph.blocks.len() {
            let Block { label, offset, is_jumped_to, .. } = self.graph.blocks[index];
            if is_jumped_to {
                *self.code += &(self.label(label) + ":;\n");
            }
            let position = Position { label, next: self.graph.blocks.get(index + 1).map(|next| next.label) };
            for instruction in module.instructions_from(offset) {
                let written = self.terminator(instruction, position).and_then(|is_terminator| {
                    if !is_terminator {
                        self.instruction(instruction)?;
                    }
                    limits::check_output(self.code.len()).map(|()| is_terminator)
                });
                if written.map_err(|fault| fault.at(module.place(instruction)))? {
                    break;
                }
            }
        }
        Ok(())
    }

    fn label(&self, id: Id) -> String {
        self.program.name(id, "block")
    }

    /// Writes `instruction` if it ends a block.
    fn terminator(&mut self, instruction: Instruction<'_>, position: Position) -> Result<bool> {
        let result = self.function.result;
        match (instruction.op(), instruction.operands) {
            (Some(Op::Branch), &[target]) => self.edge(position, target)?,
            (Some(Op::BranchConditional), &[condition, yes, no, ..]) => {
                let condition = self.typed(condition, Num::BOOL)?;
                let (negation, taken, other) =
                    if position.next == Some(yes) { ("!", no, yes) } else { ("", yes, no) };
                if taken != other {
                    self.guarded_edge(&format!("if ({negation}{condition})"), position.label, taken)?;
                }
                self.edge(position, other)?;
            }
            (Some(Op::Switch), _) => self.switch(instruction, position.label)?,
            (Some(Op::ReturnValue), &[value]) => {
                self.line(format_args!("return {};", self.typed(value, result)?))
            }
            // C has no portable way to say that a place is not reached, and returning is one thing it may do.
            (Some(Op::Unreachable), _) if result != Ty::Void => {
                self.line(format_args!("return {};", self.program.zero(result)?))
            }
            (Some(Op::Return | Op::Unreachable), _) => {
                matched(result == Ty::Void, "the function must return a value")?;
                if position.next.is_some() || self.code.ends_with(":;\n") {
                    self.line("return;");
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn switch(&mut self, instruction: Instruction<'_>, from: Id) -> Result<()> {
        let (ty, selector) = self.lanes_like(instruction.operands[0], Kind::Integer, Num::UINT)?;
        let mut cases = cases(self.program, instruction);
        let mut seen = FxHashSet::default();
        ensure(
            cases.iter().all(|(value, _)| seen.insert(value & ty.all_ones())),
            "two cases have one value",
        )?;
        cases.sort_by_key(|(_, target)| self.graph.positions[target]);
        self.open(format_args!("switch ({selector})"));
        for group in cases.chunk_by(|first, second| first.1 == second.1) {
            let label =
                |value: u64| format!("case {}:", constants::number_literal(ty, &[value & ty.all_ones()]));
            let (&(last, target), others) = group.split_last().unwrap_or((&(0, from), &[]));
            others.iter().for_each(|&(value, _)| self.line(label(value)));
            self.guarded_edge(&label(last), from, target)?;
        }
        self.guarded_edge("default:", from, instruction.operands[1])?;
        self.close("");
        Ok(())
    }

    fn guarded_edge(&mut self, guard: &str, from: Id, to: Id) -> Result<()> {
        if self.graph.blocks[self.graph.positions[&to]].phis.is_empty() {
            self.line(format_args!("{guard} goto {};", self.label(to)));
            return Ok(());
        }
        self.open(guard);
        self.edge(Position { label: from, next: None }, to)?;
        self.close("");
        Ok(())
    }

    fn edge(&mut self, from: Position, to: Id) -> Result<()> {
        let mut copies: Vec<(Text, Text)> = Vec::new();
        let mut overwritten = FxHashSet::default();
        for phi in self.graph.blocks[self.graph.positions[&to]].phis.clone() {
            let at = |fault| self.program.at_definition(phi, fault);
            let missing = || at(Diagnostic::invalid(format!("the phi has no value for %{}", from.label)));
            let source = *self.graph.incoming.get(&(phi, from.label)).ok_or_else(missing)?;
            if self.handles.is_fixed(phi) || source == phi {
                continue;
            }
            let target = self.value(phi)?;
            let mut text = self.typed(source, target.ty).map_err(at)?;
            // All phis of a block read their values at once.
            if overwritten.contains(&source) {
                text = self.temporary(self.program.types.spell(target.ty)?, &text).into();
            }
            overwritten.insert(phi);
            copies.push((target.text, text));
        }
        copies.into_iter().for_each(|(target, source)| self.line(format_args!("{target} = {source};")));
        if from.next != Some(to) {
            self.line(format_args!("goto {};", self.label(to)));
        }
        limits::check_output(self.code.len())
    }
}

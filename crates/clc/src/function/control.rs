//! Blocks as labels, branches as `goto`, and phis as copies on the edges. Any graph can be written so.
//!
//! A loop with several entries never ends on Mesa. In a function that has one, every jump backwards goes through one
//! `switch` at the start, which is then the header of its only loop.

use module::grammar::preview::opcode;
use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashSet;

use super::graph::{Block, cases};
use super::{Body, Text, matched};
use crate::types::{Kind, Num, Ty};
use crate::{Result, constants, ensure, limits};

/// The block that is being written, and the one that will follow it.
#[derive(Clone, Copy)]
struct Position {
    label: Id,
    next: Option<Id>,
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
        self.write_dispatcher();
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

    /// The statement that starts the way to `to`. Without a loop of several entries, that is the whole way.
    fn jump(&self, from: Id, to: Id) -> String {
        match self.graph.is_dispatched(from, to) {
            true => format!("{{ {} = {to}; goto {}; }}", self.next_block(), self.dispatcher()),
            false => format!("goto {};", self.label(to)),
        }
    }

    fn next_block(&self) -> String {
        self.program.names.unclaimed("next_block".into())
    }

    fn dispatcher(&self) -> String {
        self.program.names.unclaimed("dispatch".into())
    }

    /// The one loop header of a function whose graph is irreducible.
    fn write_dispatcher(&mut self) {
        let targets: Vec<Id> = self.graph.dispatched().collect();
        if targets.is_empty() {
            return;
        }
        self.declaration("uint", &self.next_block(), "0");
        *self.code += &(self.dispatcher() + ":\n");
        self.open(format_args!("switch ({})", self.next_block()));
        for target in targets {
            self.line(format_args!("case {target}: goto {};", self.label(target)));
        }
        self.close("");
    }

    pub(super) fn abort_flag(&self) -> String {
        format!("*{}", self.program.variables[&self.program.abort_flag()].name)
    }

    /// A `return` whose value does not matter.
    pub(super) fn early_return(&self) -> Result<String> {
        match self.function.result {
            Ty::Void => Ok("return;".into()),
            ty => Ok(format!("return {};", self.program.zero(ty)?)),
        }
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
            // OpenCL has no way to hand the message to the host. Each caller returns too when it sees the flag.
            _ if instruction.opcode() == opcode::ABORT => {
                self.line(format_args!("{} = 1;", self.abort_flag()));
                self.line(self.early_return()?);
            }
            // C has no portable way to say that a place is not reached, and returning is one thing it may do.
            (Some(Op::Unreachable), _) if result != Ty::Void => self.line(self.early_return()?),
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
        if self.graph.phis_of(to).is_empty() {
            self.line(format_args!("{guard} {}", self.jump(from, to)));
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
        for phi in self.graph.phis_of(to).to_vec() {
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
            self.line(self.jump(from.label, to));
        }
        limits::check_output(self.code.len())
    }
}

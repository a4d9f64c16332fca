//! Branches, returns and phis.
//!
//! A phi's value may be defined after it and may need a cast, which belongs in the predecessor. So a phi is
//! written with gaps, each predecessor works out its values before its terminator, and the gaps are filled last.

use ir::{Block, Instruction, Opcode, Value};
use module::Operand::IdRef;
use module::spirv::Op;
use module::{Builder, Code, Id};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Body, NOTHING};
use crate::constants::number;
use crate::{Result, Typed};
use module::grammar::preview::opcode::ABORT;

#[derive(Default)]
pub(super) struct Flow<'c> {
    /// From a trap until the end of its block.
    abort_message: Option<Typed>,
    labels: FxHashMap<Block<'c>, Id>,
    /// By block, the phis that it gives a value to, and those values.
    outgoing: FxHashMap<Block<'c>, Vec<(Instruction<'c>, Value<'c>)>>,
    /// By phi and predecessor, where in the code the value goes, and its id.
    gaps: Vec<((Instruction<'c>, Block<'c>), usize)>,
    arriving: FxHashMap<(Instruction<'c>, Block<'c>), Id>,
}

/// LLVM has an entry for each edge, and SPIR-V one for each predecessor.
fn entries(phi: Instruction<'_>) -> impl Iterator<Item = (Value<'_>, Block<'_>)> {
    let mut seen = FxHashSet::default();
    phi.incoming().filter(move |entry| seen.insert(entry.1))
}

impl<'c> Flow<'c> {
    pub(super) fn new(out: &mut Builder, blocks: &[Block<'c>]) -> Self {
        let mut outgoing: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for phi in blocks.iter().flat_map(|block| block.phis()) {
            entries(phi).for_each(|(value, from)| outgoing.entry(from).or_default().push((phi, value)));
        }
        let labels = blocks.iter().map(|&block| (block, out.id())).collect();
        Self { abort_message: None, labels, outgoing, gaps: Vec::new(), arriving: FxHashMap::default() }
    }

    pub(super) fn label(&self, block: Block<'c>) -> Id {
        self.labels[&block]
    }

    pub(super) fn complete_phis(&self, code: &mut Code) {
        self.gaps.iter().for_each(|(edge, position)| code.patch(*position, self.arriving[edge]));
    }
}

impl<'c> Body<'_, 'c> {
    pub(super) fn phi(&mut self, phi: Instruction<'c>) -> Result<Typed> {
        const FIRST_OPERAND: usize = 3;
        let (ty, mut operands) = (self.inferred_type(phi)?, Vec::new());
        for (_, from) in entries(phi) {
            self.flow.gaps.push(((phi, from), self.code.position() + FIRST_OPERAND + operands.len()));
            operands
                .extend([IdRef(0), IdRef(self.loops.relay(from).unwrap_or_else(|| self.flow.label(from)))]);
        }
        Ok(self.push(Op::Phi, ty, &operands))
    }

    /// A trap, which the `unreachable` after it completes. The message is its argument, or else 0.
    pub(super) fn abort(&mut self, trap: Instruction<'c>) -> Result<Typed> {
        let word = self.emitter.module.context().int(32);
        let message = trap.arguments().first().map_or(word.zero(), |&given| match given.as_uint() {
            Some(code) if given.ty().bits() < 32 => word.uint(code),
            _ => given,
        });
        self.flow.abort_message = Some(self.value(message)?);
        Ok(NOTHING)
    }

    pub(super) fn terminator(&mut self, terminator: Instruction<'c>) -> Result<Typed> {
        let block = terminator.block();
        for (phi, value) in self.flow.outgoing.remove(&block).unwrap_or_default() {
            let ty = self.inferred_type(phi)?;
            let id = self.value_as(value, ty)?;
            self.flow.arriving.insert((phi, block), id);
        }
        let targets: ir::List<_> = terminator.successors().map(|target| self.flow.label(target)).collect();
        let (op, operands) = match (terminator.opcode(), &targets[..]) {
            (Opcode::Ret, _) if terminator.operand_count() == 0 => (Op::Return, vec![]),
            (Opcode::Ret, _) => {
                (Op::ReturnValue, vec![IdRef(self.value_as(terminator.operand(0), self.result_type)?)])
            }
            (Opcode::Br, &[yes, no]) if yes != no => {
                let ways = [self.operand(terminator.operand(0))?, IdRef(yes), IdRef(no)];
                (
                    Op::BranchConditional,
                    ways.into_iter().chain(super::hints::branch_weights(terminator)).collect(),
                )
            }
            (Opcode::Br, &[only, ..]) => (Op::Branch, vec![IdRef(only)]),
            (Opcode::Switch, &[default, ref others @ ..]) => {
                let mut operands = vec![self.operand(terminator.operand(0))?, IdRef(default)];
                for ((value, _), &target) in terminator.cases().into_iter().zip(others) {
                    operands.extend(number(value.ty(), &value.words().unwrap_or_default()));
                    operands.push(IdRef(target));
                }
                (Op::Switch, operands)
            }
            (Opcode::Unreachable, _) => match self.flow.abort_message.take() {
                Some(message) => {
                    self.code.push(ABORT, &[], &[IdRef(message.ty), IdRef(message.id)]);
                    return Ok(NOTHING);
                }
                None => (Op::Unreachable, vec![]),
            },
            _ => {
                return Err(module::Diagnostic::internal(
                    "a terminator that is not legal has reached the emitter",
                ));
            }
        };
        self.loop_controls(terminator);
        self.code.push(op, &[], &operands);
        Ok(NOTHING)
    }
}

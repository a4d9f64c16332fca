//! Loop controls as `!llvm.loop`.

use module::Instruction;
use module::grammar::{Enumerant, OperandKind, enumerant_values};
use module::spirv::{LoopControl, Op};

use crate::{Lifter, Result};

/// The hint after `llvm.loop.`, which takes the control's parameter if it has one. Other controls are dropped.
const HINTS: [(LoopControl, &str); 13] = [
    (LoopControl::UNROLL, "unroll.enable"),
    (LoopControl::DONT_UNROLL, "unroll.disable"),
    (LoopControl::DEPENDENCY_INFINITE, "ivdep.enable"),
    (LoopControl::DEPENDENCY_LENGTH, "ivdep.safelen"),
    (LoopControl::PARTIAL_COUNT, "unroll.count"),
    (LoopControl::INITIATION_INTERVAL_ALTERA, "ii.count"),
    (LoopControl::MAX_CONCURRENCY_ALTERA, "max_concurrency.count"),
    (LoopControl::PIPELINE_ENABLE_ALTERA, "intel.pipelining.enable"),
    (LoopControl::LOOP_COALESCE_ALTERA, "coalesce.count"),
    (LoopControl::MAX_INTERLEAVING_ALTERA, "max_interleaving.count"),
    (LoopControl::SPECULATED_ITERATIONS_ALTERA, "intel.speculated.iterations.count"),
    (LoopControl::NO_FUSION_ALTERA, "fusion.disable"),
    (LoopControl::MAX_REINVOCATION_DELAY_ALTERA, "intel.max_reinvocation_delay.count"),
];

/// Controls with more parameters than the grammar says, so that those of later controls cannot be found.
const IRREGULAR: LoopControl = LoopControl::DEPENDENCY_ARRAY_ALTERA.union(LoopControl::LOOP_COUNT_ALTERA);

impl<'a> Lifter<'a> {
    pub(super) fn loop_control(&mut self, instruction: Instruction<'a>, op: Op) -> Result<()> {
        let words = if op == Op::LoopMerge { &instruction.operands[2..] } else { instruction.operands };
        let Some((&mask, mut parameters)) = words.split_first() else { return Ok(()) };
        let all = LoopControl::from_bits_retain(mask);
        let mut hints = Vec::new();
        for bit in enumerant_values(OperandKind::LoopControl, mask) {
            let control = LoopControl::from_bits_retain(bit);
            let known =
                Enumerant::find(OperandKind::LoopControl, bit).filter(|_| !IRREGULAR.intersects(control));
            let Some(enumerant) = known else { break };
            let parameter = enumerant.parameters.first().and_then(|_| parameters.split_off_first()).copied();
            let hint = match (control, parameter) {
                (LoopControl::UNROLL, _) if all.contains(LoopControl::PARTIAL_COUNT) => None,
                (LoopControl::PARTIAL_COUNT, Some(1)) if all.contains(LoopControl::UNROLL) => {
                    Some(("unroll.full", None))
                }
                (LoopControl::PARTIAL_COUNT, Some(0) | None) => None,
                (LoopControl::LOOP_COALESCE_ALTERA, Some(0)) => Some(("coalesce.enable", None)),
                _ => HINTS.iter().find(|row| row.0 == control).map(|row| (row.1, parameter)),
            };
            hints.extend(hint.map(|(name, parameter)| {
                let name = self.string_node(&format!("llvm.loop.{name}"));
                let operands: Vec<_> =
                    [name].into_iter().chain(parameter.map(|count| self.number_node(count))).collect();
                self.context.metadata_node(&operands)
            }));
        }
        if !hints.is_empty() {
            self.body.flow.set_loop_hints(self.context.loop_node(&hints));
        }
        Ok(())
    }
}

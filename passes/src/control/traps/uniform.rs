//! Tells whether all work-items of a work-group take the same way at a branch, if they come to it together.

use builtins::friendly::Friendly;
use builtins::opencl::Builtin;
use builtins::space::CONSTANT;
use ir::{Block, Dominators, Function, Instruction, Opcode, Slot, Value};
use rustc_hash::FxHashMap;

use crate::analysis::Callee;
use crate::analysis::dependencies::post_order;
use crate::session::Session;

/// `meetings` has the blocks that start with a meeting of the work-group.
pub(super) fn are_uniform<'c>(
    session: &Session<'c>,
    kernel: Function<'c>,
    branches: impl Iterator<Item = Instruction<'c>>,
    meetings: &FxHashMap<Block<'c>, Instruction<'c>>,
) -> bool {
    let conditions: Vec<_> =
        branches.filter(|branch| branch.successors().len() > 1).map(|own| own.operand(0)).collect();
    let (dominators, mut holds) = (Dominators::of(kernel), true);
    // All are in the same turn of a loop that has a meeting in every turn (OpenCL C, `work_group_barrier`).
    let is_in_step = |phi: Instruction<'c>| {
        let (again, first): (Vec<_>, Vec<_>) =
            phi.incoming().partition(|&(_, from)| dominators.dominates(phi.block(), from));
        let has_met = |&(_, from): &(_, Block<'c>)| {
            meetings
                .keys()
                .any(|&start| dominators.dominates(phi.block(), start) && dominators.dominates(start, from))
        };
        [&again, &first].iter().all(|side| side.iter().all(|edge| edge.0 == side[0].0))
            && again.iter().all(has_met)
    };
    post_order(&conditions, |value| {
        let inputs = match value.as_instruction() {
            _ if !holds || value.ty().scalar().is_pointer() => None,
            None => (value.kind() != ir::ValueKind::Undefined).then(Vec::new),
            Some(phi) if phi.opcode() == Opcode::Phi => is_in_step(phi).then(|| value.operands().collect()),
            Some(instruction) => inputs_of(session, kernel, instruction),
        };
        holds = inputs.is_some();
        inputs.unwrap_or_default()
    });
    holds
}

/// The values that decide the result of `instruction`, if nothing else that differs in a work-group does.
fn inputs_of<'c>(
    session: &Session<'c>,
    kernel: Function<'c>,
    instruction: Instruction<'c>,
) -> Option<Vec<Value<'c>>> {
    match instruction.opcode() {
        Opcode::Call => match session.analyses.callees.called_by(instruction)? {
            Callee::Friendly(Friendly::Variable(variable), _)
            | Callee::OpenCl(Builtin::WorkItem(variable), _)
                if variable.is_same_in_work_group() =>
            {
                Some(instruction.arguments().to_vec())
            }
            Callee::Friendly(Friendly::Extended(_), _) => Some(instruction.arguments().to_vec()),
            _ => None,
        },
        Opcode::Load if !instruction.is_volatile() => indices_into_argument(kernel, instruction.address()),
        Opcode::Freeze | Opcode::Load => None,
        _ => (!instruction.has_side_effects()).then(|| instruction.operands().collect()),
    }
}

/// If `address` is in memory that the kernel is given and that nothing writes.
fn indices_into_argument<'c>(kernel: Function<'c>, mut address: Value<'c>) -> Option<Vec<Value<'c>>> {
    let mut indices = Vec::new();
    while let Some(step) = address.as_instruction().filter(|step| step.opcode() == Opcode::GetElementPtr) {
        indices.extend(step.operands().skip(1));
        address = step.operand(0);
    }
    let position = kernel.parameters().position(|parameter| parameter == address)? as u32;
    let has = |name| kernel.has_attribute(Slot::Parameter(position), name);
    (address.ty().space() == CONSTANT || has("readonly") && (has("byval") || has("noalias")))
        .then_some(indices)
}

//! Who calls whom.

use ir::{Function, Instruction, Module, Opcode, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Analyses;
use super::dependencies::post_order;

/// The direct calls of `function`, in no particular order.
pub(crate) fn calls_of(function: Function<'_>) -> Vec<Instruction<'_>> {
    let users = function.users().into_iter().filter_map(Value::as_instruction);
    users.filter(|user| user.callee() == Some(function)).collect()
}

/// Likewise in program order, for passes whose output would show it.
pub(crate) fn ordered_calls_of<'c>(module: Module<'c>, function: Function<'c>) -> Vec<Instruction<'c>> {
    let callers = functions_of(module, &calls_of(function)).into_iter();
    callers.flat_map(Function::instructions).filter(|call| call.callee() == Some(function)).collect()
}

/// The functions that hold one of `instructions`, in the module's order.
pub(crate) fn functions_of<'c>(module: Module<'c>, instructions: &[Instruction<'c>]) -> Vec<Function<'c>> {
    if instructions.is_empty() {
        return Vec::new();
    }
    let holders: FxHashSet<_> = instructions.iter().map(|instruction| instruction.function()).collect();
    module.functions().into_iter().filter(|function| holders.contains(function)).collect()
}

/// The functions whose run may come to one of `instructions`, in the module's order.
pub(crate) fn functions_reaching<'c>(
    module: Module<'c>,
    instructions: &[Instruction<'c>],
) -> Vec<Function<'c>> {
    let mut pending = functions_of(module, instructions);
    let mut reaching: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(function) = pending.pop() {
        pending.extend(
            calls_of(function)
                .into_iter()
                .map(Instruction::function)
                .filter(|&caller| reaching.insert(caller)),
        );
    }
    module.functions().into_iter().filter(|function| reaching.contains(function)).collect()
}

/// `roots`, and the functions that a run of one of them may call directly or by way of others.
pub(crate) fn functions_called_from<'c>(roots: &[Function<'c>]) -> Vec<Function<'c>> {
    post_order(roots, |caller| caller.instructions().filter_map(Instruction::callee).collect())
}

/// The sets of functions that call each other, in the module's order. This is Kosaraju's algorithm.
pub(crate) fn cycles<'c>(module: Module<'c>) -> Vec<Vec<Function<'c>>> {
    let mut defined = module.functions();
    defined.retain(|function| !function.is_declaration());
    let (mut callers, mut callees) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
    for &callee in &defined {
        let mut own: Vec<_> = calls_of(callee).into_iter().map(Instruction::function).collect();
        own.dedup();
        own.iter().for_each(|&caller| callees.entry(caller).or_default().push(callee));
        callers.insert(callee, own);
    }
    let (mut leaders, mut is_cycle) = (FxHashMap::default(), FxHashSet::default());
    for leader in post_order(&defined, |caller| callees.remove(&caller).unwrap_or_default()).into_iter().rev()
    {
        let mut pending = vec![leader];
        while let Some(member) = pending.pop() {
            let Some(own) = callers.remove(&member) else { continue };
            leaders.insert(member, leader);
            is_cycle.extend((member != leader || own.contains(&leader)).then_some(leader));
            pending.extend(own);
        }
    }
    let (mut found, mut positions) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for function in defined.into_iter().filter(|function| is_cycle.contains(&leaders[function])) {
        let position = *positions.entry(leaders[&function]).or_insert(found.len());
        found.resize_with(found.len().max(position + 1), Vec::new);
        found[position].push(function);
    }
    found
}

pub(crate) fn has_kernel(module: Module<'_>) -> bool {
    module.functions().into_iter().any(is_entry_point)
}

pub(crate) fn is_entry_point(function: Function<'_>) -> bool {
    function.is_kernel() && !function.is_declaration()
}

pub(crate) fn returns_of(function: Function<'_>) -> impl Iterator<Item = Instruction<'_>> {
    function.blocks().map(ir::Block::terminator).filter(|last| last.opcode() == Opcode::Ret)
}

pub(crate) fn takes_address<'c>(
    analyses: &Analyses<'c>,
    user: Instruction<'c>,
    function: Function<'c>,
) -> bool {
    user.opcode() != Opcode::Call
        || user.arguments().contains(&function.value()) && !analyses.callees.names_functions(user)
}

pub(crate) fn is_address_taken<'c>(analyses: &Analyses<'c>, function: Function<'c>) -> bool {
    let takes = |user: Value<'c>| match user.as_instruction() {
        Some(user) => user.opcode() != Opcode::Invoke && takes_address(analyses, user, function),
        // A personality is no pointer, and the address of a block is not that of its function.
        None => !matches!(user.kind(), ValueKind::Function | ValueKind::Other),
    };
    function.intrinsic_name().is_none() && function.is_referenced() && function.users().into_iter().any(takes)
}

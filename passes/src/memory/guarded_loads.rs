//! Keeps a driver from running a load that no work-item comes to, where the address may then be invalid.
//!
//! ```text
//! if %p != null: load i32, ptr addrspace(1) %p   →   if %p != null: load i32, ptr addrspace(1) (%p + %zero)
//! ```
//!
//! Mesa's drivers for CPUs have no mask for a load whose address is the same for all work-items, and cannot tell that `%zero` is.
//! Other drivers gain from such addresses, so only two kinds of load get it. One stands where Mesa goes on with no
//! work-item: in a short branch, or in a loop behind a way out. The other is through a pointer that is null or
//! compared with null, or comes from memory, a struct or an integer, as a generic pointer does.

use builtins::friendly::Friendly;
use builtins::space::{LOCAL, PRIVATE};
use builtins::variables::Variable;
use ir::{Block, Function, Instruction, Module, Opcode, Value};
use module::spirv::{BuiltIn, OpenclStd100Op as Std};
use module::{Error, Quirk};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Callee;
use crate::analysis::call_graph::{calls_of, functions_called_from};
use crate::analysis::dependencies::post_order;
use crate::analysis::structure::{Step, arrange, behind_exits};
use crate::control::irreducible;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `speculates-loads`: addresses that may be invalid, to ones that seem to differ among work-items",
    only_if: |config| config.target.has_quirk(Quirk::SpeculatesLoads),
    looks_at: &[Trigger::Opcode(SIGNS, |site| suspect(site.instruction).is_some())],
    splits_values: false,
    ..Pass::new("spirv-guarded-loads", Phase::Finish, Body::Module(run))
};

/// Mesa branches round 8 of its own instructions or more. Its optimizer can leave that few of many more.
const SHORT_BRANCH: usize = 32;

const SIGNS: &[Opcode] = {
    use Opcode::*;
    &[ICmp, IntToPtr, PtrToInt, Select, Phi, GetElementPtr, Load, ExtractValue, Call]
};

/// The address in global or constant memory that `sign` puts in doubt.
fn suspect(sign: Instruction<'_>) -> Option<Value<'_>> {
    let is_null = |own: &Value<'_>| {
        own.ty().is_pointer()
            && own.is_constant()
            && (own.is_zero() || own.operation() == Some(Opcode::IntToPtr))
    };
    let pointer = match sign.opcode() {
        Opcode::Select | Opcode::Phi | Opcode::GetElementPtr => {
            sign.operands().find(is_null).map(|_| *sign)?
        }
        Opcode::ExtractValue => *sign,
        Opcode::Load if sign.ty().is_pointer() => *sign,
        Opcode::Load => Some(sign.address()).filter(is_null)?,
        Opcode::Call => sign.callee()?.parameters().nth(sign.arguments().iter().position(is_null)?)?,
        Opcode::IntToPtr => *sign,
        Opcode::PtrToInt => Some(sign.operand(0))
            .filter(|_| sign.users().iter().any(|user| user.operation() == Some(Opcode::ICmp)))?,
        _ => [(0, 1), (1, 0)]
            .into_iter()
            .find(|sides| sign.operand(sides.1).is_zero())
            .map(|sides| sign.operand(sides.0))?,
    };
    Some(pointer).filter(|own| {
        own.ty().is_pointer()
            && !matches!(own.ty().space(), PRIVATE | LOCAL)
            && (!own.is_constant() || is_null(own))
    })
}

fn run<'c>(session: &Session<'c>, signs: &[Instruction<'c>]) -> Result<(), Error> {
    let doubted: FxHashSet<_> =
        post_order(&signs.iter().filter_map(|&sign| suspect(sign)).collect::<Vec<_>>(), derived)
            .into_iter()
            .collect();
    let (unmasked, mut zeros) = (run_by_none(session.module), FxHashMap::default());
    for function in session.module.functions() {
        let reads = function.instructions().filter_map(|read| Some((read, address_read_by(session, read)?)));
        let is_doubted = |&(read, position): &(Instruction<'c>, u32)| {
            let address = read.operand(position);
            doubted.contains(&address) || unmasked.contains(&read.block()) && may_be_invalid(address)
        };
        for (read, position) in reads.filter(is_doubted).collect::<Vec<_>>() {
            let zero = *zeros.entry(function).or_insert_with(|| {
                session.position_at_start(function);
                hidden_zero(session)
            });
            session.position_before(read);
            read.set_operand(position, session.offset(read.operand(position), zero));
        }
    }
    Ok(())
}

/// The position of the operand, if the driver makes loads of `read`.
fn address_read_by<'c>(session: &Session<'c>, read: Instruction<'c>) -> Option<u32> {
    use Std::{vload_half, vload_halfn, vloada_halfn, vloadn};
    match session.analyses.callees.called_by(read) {
        Some(Callee::Intrinsic("memcpy", _))
        | Some(Callee::Friendly(Friendly::Extended(vloadn | vload_half | vload_halfn | vloada_halfn), _)) => {
            Some(1)
        }
        _ => (read.opcode() == Opcode::Load).then_some(0),
    }
}

/// Vulkan's driver knows the size of the work-group, and so the ids in a group of one.
fn hidden_zero<'c>(session: &Session<'c>) -> Value<'c> {
    let (id, dimension) = match session.config.is_for_vulkan() {
        true => (BuiltIn::SubgroupLocalInvocationId, None),
        false => (BuiltIn::LocalInvocationId, Some(session.i32(0))),
    };
    let own = session.read_variable(Variable::of(id).expect("a built-in"), dimension);
    session.select(session.never(), session.zext_or_trunc(own, session.layout.size_type()), session.size(0))
}

fn may_be_invalid(address: Value<'_>) -> bool {
    !matches!(address.ty().space(), PRIVATE | LOCAL) && !address.is_constant()
}

/// The blocks that the driver may run when no work-item is in them. It inlines all calls first.
fn run_by_none(module: Module<'_>) -> FxHashSet<Block<'_>> {
    let mut blocks = FxHashSet::default();
    for function in
        module.functions().into_iter().filter(|&own| !own.is_declaration() && !irreducible::applies(own))
    {
        let order = function.reverse_post_order();
        blocks.extend(behind_exits(&order));
        blocks.extend(in_short_branches(&arrange(&order, 0).unwrap_or_default()));
    }
    let callees = blocks.iter().flat_map(|block| block.instructions().filter_map(Instruction::callee));
    let callees = functions_called_from(&callees.collect::<Vec<_>>());
    blocks.extend(callees.into_iter().flat_map(Function::blocks));
    blocks
}

fn in_short_branches<'c>(steps: &[Step<'c>]) -> Vec<Block<'c>> {
    // For each construct that is open, the branch that it is in: how many blocks and instructions came before that.
    let mut open: Vec<Option<(usize, usize)>> = Vec::new();
    let (mut blocks, mut instructions, mut found) = (Vec::new(), 0, Vec::new());
    for step in steps {
        if let Step::Arm(_) | Step::End = step
            && let Some((first, before)) = open.pop().flatten()
            && instructions - before <= SHORT_BRANCH
        {
            found.extend(blocks.drain(first..));
        }
        match *step {
            Step::Code(block, _) => {
                blocks.push(block);
                instructions += block.instructions().count() - 1;
            }
            Step::Select(_) | Step::Loop(_) => open.push(None),
            Step::Arm(_) | Step::If(_) | Step::Unless(_) => open.push(Some((blocks.len(), instructions))),
            Step::Edge { .. } | Step::Break | Step::End => {}
        }
    }
    found
}

/// The pointers that are made directly from `pointer`.
fn derived(pointer: Value<'_>) -> Vec<Value<'_>> {
    let mut found = Vec::new();
    if pointer.is_constant() {
        return found;
    }
    for (user, position) in
        pointer.uses().into_iter().filter_map(|(user, at)| Some((user.as_instruction()?, at)))
    {
        match user.opcode() {
            Opcode::GetElementPtr | Opcode::Phi | Opcode::Select | Opcode::AddrSpaceCast => found.push(*user),
            Opcode::Call => {
                found.extend(user.callee().and_then(|callee| callee.parameters().nth(position as usize)))
            }
            Opcode::Ret => found.extend(calls_of(user.function()).into_iter().map(|call| *call)),
            _ => {}
        }
    }
    found
}

//! Keeps a driver from running a load that no work-item comes to, where the address may then be invalid.
//!
//! ```text
//! if %p != null: load i32, ptr addrspace(1) %p   →   if %p != null: load i32, ptr addrspace(1) (%p + %zero)
//! ```
//!
//! lavapipe does not branch round short code, and has no mask for a load whose address is the same for all work-items.
//! It cannot tell that `%zero` is. Other drivers gain from such addresses, so only these get it: what comes from a
//! pointer that is null or compared with null, from memory or a struct, or from an integer, as a generic pointer does.

use builtins::space::{LOCAL, PRIVATE};
use builtins::vulkan::Call;
use ir::{Instruction, Opcode, Value};
use module::spirv::BuiltIn;
use module::{Error, Quirk};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Callee;
use crate::analysis::call_graph::calls_of;
use crate::analysis::dependencies::post_order;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan with `speculates-loads`: addresses that may be invalid, to ones that seem to differ among work-items",
    only_if: |config| config.is_for_vulkan() && config.target.has_quirk(Quirk::SpeculatesLoads),
    looks_at: &[Trigger::Opcode(SIGNS, |site| suspect(site.instruction).is_some())],
    splits_values: false,
    ..Pass::new("spirv-vulkan-guarded-loads", Phase::Vulkan, Body::All(run))
};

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
    let is_argument = |pointer: Value<'c>| {
        let source = (pointer.operation() == Some(Opcode::IntToPtr))
            .then(|| pointer.operand(0).as_instruction())
            .flatten();
        matches!(
            source.and_then(|call| session.analyses.callees.called_by(call)),
            Some(Callee::Vulkan(Call::Argument))
        )
    };
    let signs = signs.iter().filter(|sign| !is_argument(***sign));
    let doubted: FxHashSet<_> =
        post_order(&signs.filter_map(|&sign| suspect(sign)).collect::<Vec<_>>(), derived)
            .into_iter()
            .collect();
    let mut zeros = FxHashMap::default();
    for function in session.module.functions() {
        let is_doubted =
            |load: &Instruction<'c>| load.opcode() == Opcode::Load && doubted.contains(&load.address());
        for load in function.instructions().filter(is_doubted).collect::<Vec<_>>() {
            let zero = *zeros.entry(function).or_insert_with(|| {
                session.position_at_start(function);
                let own = session
                    .zext_or_trunc(session.input(BuiltIn::SubgroupLocalInvocationId, 0), session.int(64));
                session.select(session.never(), own, session.size(0))
            });
            session.position_before(load);
            load.set_operand(0, session.offset(load.address(), zero));
        }
    }
    Ok(())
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

//! Gives atomics and fences the scopes that an OpenCL device must take.
//!
//! ```text
//! __spirv_AtomicIAdd(%p, Invocation, …)    →   __spirv_AtomicIAdd(%p, Workgroup, …)
//! __spirv_AtomicIAdd(%p, %scope, %order)   →   the widest scope and the strongest order, where those must be constants
//! ```
//!
//! A wider scope or a stronger order promises all that a weaker one does. CrossDevice narrows to Device only for a
//! named device that lacks it, since that shares no memory with others while it runs.

use builtins::friendly::Friendly;
use builtins::opencl::memory::SHARED_MEMORY;
use ir::{Instruction, Value};
use module::grammar::{Form, OperandKind};
use module::spirv::{Capability, MemorySemantics, Op, Scope};
use module::table::Class;
use module::{Quirk, Target};

use crate::analysis::Callee;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Scopes of atomics and fences that a device need not take, to wider ones",
    triggers: &[Trigger::Core(|site, form| applies(&site.config.target, form, site.instruction))],
    ..Pass::new("spirv-scopes", Phase::Memory, Body::Each(rewrite))
};

/// The scope of everything that shares memory with a work-item.
pub(super) fn widest(target: &Target) -> Scope {
    if target.has_quirk(Quirk::NoAllDevicesScope) { Scope::Device } else { Scope::CrossDevice }
}

fn applies(target: &Target, form: &Form, call: Instruction<'_>) -> bool {
    changes(target, form, call).next().is_some()
}

/// The positions of the operands that must change, with their new values.
fn changes<'a, 'c>(
    target: &'a Target,
    form: &'a Form,
    call: Instruction<'c>,
) -> impl Iterator<Item = (u32, u32)> + use<'a, 'c> {
    let is_atomic = form.row.class == Class::Atomic;
    let is_ordering = is_atomic || form.opcode == Op::MemoryBarrier || form.opcode == Op::ControlBarrier;
    let operands = (0..).zip(form.operands).zip(if is_ordering { call.arguments() } else { ir::List::new() });
    // The first scope of a barrier says who waits.
    let operands = operands.skip((form.opcode == Op::ControlBarrier).into());
    operands.filter_map(move |((position, operand), given): (_, Value<'c>)| {
        let must_be_constant = given.as_uint().is_none() && target.has_quirk(Quirk::ConstantOrders);
        let new = match (operand.kind, given.as_uint().and_then(|number| Scope::from_u32(number as u32))) {
            (OperandKind::IdScope, _) if must_be_constant => widest(target) as u32,
            (OperandKind::IdScope, Some(scope)) => available(target, scope, is_atomic, call)? as u32,
            // A compare-exchange that fails is a load.
            (OperandKind::IdMemorySemantics, _) if must_be_constant && position == 3 && is_atomic => {
                (MemorySemantics::ACQUIRE | SHARED_MEMORY).bits()
            }
            (OperandKind::IdMemorySemantics, _) if must_be_constant => {
                (MemorySemantics::SEQUENTIALLY_CONSISTENT | SHARED_MEMORY).bits()
            }
            _ => return None,
        };
        Some((position, new))
    })
}

/// The scope to use instead of one that the device need not take.
fn available(target: &Target, scope: Scope, is_atomic: bool, call: Instruction<'_>) -> Option<Scope> {
    // The OpenCL SPIR-V environment allows Invocation only in a fence on images.
    let fences_images = || {
        let semantics = call.arguments().last().and_then(|semantics| semantics.as_uint());
        semantics.is_none_or(|bits| bits as u32 & MemorySemantics::IMAGE_MEMORY.bits() != 0)
    };
    let has_sub_groups = target.can(Capability::Groups) || target.can(Capability::GroupNonUniform);
    match scope {
        Scope::Invocation if is_atomic || !fences_images() => Some(Scope::Workgroup),
        Scope::Subgroup if !has_sub_groups => Some(Scope::Workgroup),
        Scope::CrossDevice if target.device.is_some() && widest(target) != scope => Some(widest(target)),
        _ => None,
    }
}

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    if let Some(Callee::Friendly(Friendly::Core { form, .. }, _)) = session.analyses.callees.called_by(call) {
        for (position, number) in changes(&session.config.target, form, call).collect::<Vec<_>>() {
            call.set_operand(position, call.operand(position).ty().uint(number.into()));
        }
    }
    Ok(Rewrite::Keep)
}

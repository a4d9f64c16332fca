//! Rewrites LLVM's atomics as SPIR-V's, which work on 32- and 64-bit integers.
//!
//! ```text
//! atomicrmw add ptr addrspace(1) %p, i32 %v      →  __spirv_AtomicIAdd(%p, scope, semantics, %v)
//! atomicrmw fmax ptr addrspace(1) %p, float %v   →  a loop around __spirv_AtomicCompareExchange
//! atomicrmw add ptr addrspace(1) %p, i8 %v       →  such a loop on the word that holds the byte
//! ```
//!
//! Floats and pointers travel as their bits. With the extensions for float atomics, those are used instead of
//! a loop. No other work-item sees private or changes constant memory, so plain accesses do there.
//! By now `host_pointers` has made sure that address space 0 holds nothing but private memory.
//!
//! `cell` builds the accesses, `operations` says what each operation becomes, and `ordering` how it is ordered.
//! `scopes` is a pass of its own, since it also works on the built-ins that come as they are.

mod cell;
mod operations;
mod ordering;
pub(crate) mod scopes;

use builtins::friendly::Friendly;
use ir::{AtomicOp, Instruction, IntPredicate, Opcode, Type, TypeKind};
use module::extension::{ATOMICS_16, BFLOAT16};
use module::grammar::Form;
use module::spirv::{Op, Scope};
use module::table::Class;

use self::cell::{Cell, is_unshared};
use self::operations::{float_instruction, float_operation, integer_instruction, integer_operation};
use crate::analysis::Callee;
use crate::analysis::accessing::accessed_type;
use crate::config::Config;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "LLVM's atomics, to SPIR-V's or to compare-exchange loops",
    triggers: &[
        Trigger::Opcode(
            &[Opcode::Load, Opcode::Store, Opcode::AtomicRmw, Opcode::CmpXchg, Opcode::Fence],
            |site| site.is_atomic(),
        ),
        Trigger::Core(|site, form| applies_to_call(site.config, form, site.instruction)),
    ],
    emulates: Emulates::Some(|session, old| {
        needs_loop(session, old).then_some("an atomic, by a compare-exchange loop")
    }),
    ..Pass::new("spirv-atomics", Phase::Memory, Body::Each(rewrite))
};

/// Whether a `__spirv_` call is an atomic that the target lacks: on floats, on less than a word or on private memory.
fn applies_to_call(config: &Config, form: &Form, call: Instruction<'_>) -> bool {
    if form.row.class != Class::Atomic || call.arguments().len() != form.operands.len() {
        return false;
    }
    let ty = called_type(call);
    match float_operation(form) {
        _ if call.operand(0).ty().is_pointer() && is_unshared(call.operand(0)) => true,
        Some(operation) => ty.is_float() && float_instruction(config, operation, ty).is_none(),
        None if is_on_flag(form) => false,
        None if ty.kind() == TypeKind::BFloat => {
            !config.target.has(ATOMICS_16) || !config.target.has(BFLOAT16)
        }
        None => {
            ty.kind() == TypeKind::Int
                && (ty.bits() == 8 || ty.bits() == 16 && !config.target.has(ATOMICS_16))
        }
    }
}

fn is_on_flag(form: &Form) -> bool {
    matches!(form.op, Some(Op::AtomicFlagTestAndSet | Op::AtomicFlagClear))
}

pub(crate) fn called_type(call: Instruction<'_>) -> Type<'_> {
    call.arguments().last().filter(|_| call.ty().is_void()).map_or(call.ty(), |stored| stored.ty())
}

/// Whether an instruction that this pass rewrites becomes a loop.
fn needs_loop<'c>(session: &Session<'c>, old: Instruction<'c>) -> bool {
    let is_narrow = || session.layout.store_size(accessed_type(old)) < 4;
    match old.opcode() {
        Opcode::Call => old.operand(0).ty().is_pointer() && !is_unshared(old.operand(0)),
        Opcode::Fence | Opcode::Load => false,
        _ if is_unshared(old.address()) => false,
        Opcode::AtomicRmw if integer_instruction(old.atomic_op()).is_none() => {
            float_instruction(session.config, old.atomic_op(), old.ty()).is_none()
        }
        _ => is_narrow(),
    }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    if let Some(Callee::Friendly(Friendly::Core { form, .. }, _)) = session.analyses.callees.called_by(old) {
        return rewrite_call(session, form, old, None);
    }
    let semantics = |ordering| session.i32(ordering::semantics(ordering).bits());
    let scope = ordering::scope(&session.config.target, old);
    let order = [session.i32(scope as u32), semantics(ordering::strongest(old))];
    if old.opcode() == Opcode::Fence {
        // It would order a work-item with its own signal handlers.
        if scope == Scope::Invocation {
            return Ok(Rewrite::Erase);
        }
        return Ok(session.spirv(Op::MemoryBarrier, old.ty(), &order).into());
    }
    let cell = Cell::new(session, old, old.address(), accessed_type(old), old.alignment(), order)?;
    Ok(match old.opcode() {
        Opcode::Load => cell.load().into(),
        Opcode::Store => {
            cell.store(old.operand(0));
            Rewrite::Erase
        }
        Opcode::AtomicRmw => cell.modify(old.atomic_op(), old.operand(1)).into(),
        _ => {
            let on_failure = semantics(old.failure_ordering());
            let found = cell.compare_exchange(old.operand(1), old.operand(2), on_failure);
            session.compose(old.ty(), &[found, session.icmp(IntPredicate::Eq, found, old.operand(1))]).into()
        }
    })
}

/// With `word`, it builds only atomics on that integer.
pub(crate) fn rewrite_call<'c>(
    session: &Session<'c>,
    form: &Form,
    old: Instruction<'c>,
    word: Option<Type<'c>>,
) -> Outcome<'c> {
    let ty = if is_on_flag(form) { session.int(32) } else { called_type(old) };
    let order = [old.operand(1), old.operand(2)];
    let cell =
        Cell::new(session, old, old.operand(0), ty, session.layout.alignment(ty), order)?.in_words(word);

    Ok(match (form.opcode.op(), integer_operation(form).or_else(|| float_operation(form))) {
        (_, Some(operation)) => cell.modify(operation, old.operand(3)).into(),
        (Some(Op::AtomicIIncrement), _) => cell.modify(AtomicOp::Add, ty.uint(1)).into(),
        (Some(Op::AtomicIDecrement), _) => cell.modify(AtomicOp::Sub, ty.uint(1)).into(),
        (Some(Op::AtomicFlagTestAndSet), _) => {
            let was_set = session.is_not_zero(cell.modify(AtomicOp::Xchg, ty.uint(1)));
            session.zext_or_trunc(was_set, old.ty()).into()
        }
        (Some(Op::AtomicFlagClear), _) => {
            cell.store(ty.zero());
            Rewrite::Erase
        }
        (Some(Op::AtomicLoad), _) => cell.load().into(),
        (Some(Op::AtomicStore), _) => {
            cell.store(old.operand(3));
            Rewrite::Erase
        }
        _ => {
            let [on_failure, wanted, expected] = [3, 4, 5].map(|position| old.operand(position));
            cell.compare_exchange(expected, wanted, on_failure).into()
        }
    })
}

//! Turns every alloca into one of a single element in the entry block, as OpVariable must be.
//!
//! ```text
//! later: %p = alloca i32, i64 4   →   entry: %p = alloca [4 x i32]
//! ```
//!
//! A count that is a specialization constant stays, and so does any with SPV_INTEL_variable_length_array.
//! Otherwise a count that is not constant is replaced by its upper bound, if a small one can be proved. In a loop an
//! alloca gives fresh memory each time round, so it can be hoisted only if no address survives its iteration.
//! `stack` has taken the others.

use builtins::friendly::Friendly;
use ir::{Block, Function, Instruction, Opcode, Slot, Value};
use module::Error;
use module::extension::VARIABLE_LENGTH_ARRAY;
use module::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::types::is_standard_width;
use crate::analysis::{Analyses, Callee};
use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::addresses::base_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Allocas with a count or outside the entry block",
    triggers: &[Trigger::Opcode(&[Opcode::Alloca], |site| {
        applies(site.analyses, site.config, site.instruction)
    })],
    ..Pass::new("spirv-allocas", Phase::FrontEnds, Body::All(run))
};

/// The most private memory that is set aside for an array whose length is only bounded.
const MAX_BOUNDED_BYTES: u64 = 1 << 18;

pub(super) fn applies<'c>(analyses: &Analyses<'c>, config: &Config, alloca: Instruction<'c>) -> bool {
    let (count, is_in_entry) = (alloca.operand(0), alloca.block() == alloca.function().entry());
    match count.is_constant() {
        // `address_spaces` moves these to private memory first.
        _ if alloca.ty().space() != builtins::space::PRIVATE => false,
        true => count.as_uint() != Some(1) || count.ty().bits() != 32 || !is_in_entry,
        false if specialized_count(analyses, alloca).is_some() => !is_in_entry,
        false => {
            !config.target.has(VARIABLE_LENGTH_ARRAY)
                || count.ty().is_bool()
                || !is_standard_width(count.ty().bits())
        }
    }
}

/// The call of `__spirv_SpecConstant` that gives the count. SPIR-V wants an array's default length to be positive.
pub fn specialized_count<'c>(analyses: &Analyses<'c>, alloca: Instruction<'c>) -> Option<Instruction<'c>> {
    let call = alloca.operand(0).as_instruction().filter(|call| is_standard_width(call.ty().bits()))?;
    let Callee::Friendly(Friendly::Core { form, .. }, _) = analyses.callees.called_by(call)? else {
        return None;
    };
    let default = call.arguments().get(1).and_then(|default| default.as_int());
    (form.opcode == Op::SpecConstant && default.is_some_and(|length| length > 0)).then_some(call)
}

fn run<'c>(session: &Session<'c>, allocas: &[Instruction<'c>]) -> Result<(), Error> {
    allocas.iter().for_each(|&old| hoist(session, old));
    Ok(())
}

/// Those that no variable in the entry block can stand for.
pub(super) fn unbounded<'c>(session: &Session<'c>, allocas: &[Instruction<'c>]) -> Vec<Instruction<'c>> {
    let mut looping = FxHashMap::default();
    let is_unbounded = |&old: &Instruction<'c>| {
        let Some(length) = fixed_length(session, old) else { return false };
        let bytes = length.checked_mul(session.layout.size(old.allocated_type()));
        let blocks = looping.entry(old.function()).or_insert_with(|| blocks_that_may_repeat(old.function()));
        bytes.is_none_or(|bytes| !old.operand(0).is_constant() && bytes > MAX_BOUNDED_BYTES)
            || blocks.contains(&old.block())
                && may_outlive_iteration(session, *old)
                && is_repeated_without_release(old)
    };
    allocas.iter().copied().filter(is_unbounded).collect()
}

/// The elements that are set aside for it, or 1 for a specialization constant. `None` if the extension takes it.
fn fixed_length<'c>(session: &Session<'c>, alloca: Instruction<'c>) -> Option<u64> {
    let count = alloca.operand(0);
    match specialized_count(session.analyses, alloca) {
        Some(_) => Some(1),
        None if !count.is_constant() && session.config.target.has(VARIABLE_LENGTH_ARRAY) => None,
        None => Some(session.module.upper_bound(count)),
    }
}

/// Those that a backward branch spans, in reverse post-order. All blocks of all loops are among them.
fn blocks_that_may_repeat<'c>(function: Function<'c>) -> FxHashSet<Block<'c>> {
    let order = function.reverse_post_order();
    let positions: FxHashMap<_, _> = order.iter().copied().zip(0..).collect();
    let mut earliest_target = usize::MAX;
    let is_spanned = |block: &Block<'c>| {
        let targets = block.terminator().successors().map(|target| positions[&target]);
        earliest_target = targets.fold(earliest_target, usize::min);
        earliest_target <= positions[block]
    };
    order.into_iter().rev().filter(is_spanned).collect()
}

fn hoist<'c>(session: &Session<'c>, old: Instruction<'c>) {
    let element = old.allocated_type();
    let Some(length) = fixed_length(session, old) else {
        session.position_before(old);
        return old.set_operand(0, session.zext_or_trunc(old.operand(0), session.layout.size_type()));
    };
    if let Some(call) = specialized_count(session.analyses, old) {
        session.position_at_start(old.function());
        return session.replace(old, *session.alloca(element, Some(*session.copy(call)), old.alignment()));
    }
    let ty = if length == 1 { element } else { element.array(length) };
    session.replace(old, session.variable(old.function(), ty, old.alignment()));
}

/// Whether a path leads from `alloca` back to it while its memory lives. `llvm.lifetime.end` ends that, and so does
/// `llvm.stackrestore`, unless it only goes back to a state that was saved further along the path.
fn is_repeated_without_release<'c>(alloca: Instruction<'c>) -> bool {
    // Unoptimized code keeps a saved state in a variable, whose address then stands for it.
    let state_of = |restore: Instruction<'c>| match restore.operand(0) {
        load if load.operation() == Some(Opcode::Load) => load.operand(0),
        saved => saved,
    };
    let (mut saved_later, mut stopped_at) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
    let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(alloca.next()));
    while let Some(step) = pending.pop() {
        let saved = match (step.opcode(), step.callee().and_then(Function::intrinsic_name)) {
            _ if step == alloca => return true,
            (_, Some("lifetime.end"))
                if step.arguments().last().is_some_and(|&ended| base_of(ended) == *alloca) =>
            {
                continue;
            }
            (_, Some("stackrestore")) if !saved_later.contains(&state_of(step)) => {
                stopped_at.entry(state_of(step)).or_default().push(step);
                continue;
            }
            (_, Some("stacksave")) => Some(*step),
            (Opcode::Store, _) if saved_later.contains(&step.operand(0)) => Some(step.address()),
            _ => None,
        };
        if let Some(state) = saved {
            saved_later.insert(state);
            pending.extend(stopped_at.remove(&state).unwrap_or_default());
        }
        pending.extend(step.next());
        if step.is_terminator() {
            pending.extend(
                step.successors()
                    .filter(|&next| seen.insert(next))
                    .filter_map(|next| next.instructions().next()),
            );
        }
    }
    false
}

/// Whether the address may reach a phi, memory or an integer, by which a later iteration could still have it.
fn may_outlive_iteration<'c>(session: &Session<'c>, address: Value<'c>) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![address]);
    let home = address.as_instruction().map(Instruction::function);
    let mut escapes = false;
    while let Some(pointer) = pending.pop() {
        for user in pointer.users().into_iter().filter_map(Value::as_instruction) {
            let mut follow = |next: Value<'c>| pending.extend(seen.insert(next).then_some(next));
            match (user.opcode(), session.analyses.callees.called_by(user)) {
                (Opcode::Load | Opcode::ICmp, _) => {}
                (Opcode::Store, _) => escapes |= user.operand(0) == pointer,
                (Opcode::AtomicRmw | Opcode::CmpXchg, _) => {
                    escapes |= user.operands().skip(1).any(|value| value == pointer)
                }
                (
                    Opcode::GetElementPtr
                    | Opcode::BitCast
                    | Opcode::AddrSpaceCast
                    | Opcode::Select
                    | Opcode::Freeze,
                    _,
                ) => follow(*user),
                // A phi in another function, or of a loop inside the allocation's, starts afresh each time.
                (Opcode::Phi, _)
                    if Some(user.function()) != home || is_reached_only_through(user.block(), address) =>
                {
                    follow(*user)
                }
                (_, Some(Callee::Ordinary)) => {
                    let callee = user.callee().expect("a direct call");
                    for (position, parameter) in
                        (0..).zip(callee.parameters()).filter(|&(at, _)| user.operand(at) == pointer)
                    {
                        match callee.is_declaration() {
                            _ if callee.has_attribute(Slot::Parameter(position), "byval") => {}
                            true => {
                                escapes |= callee.attribute(Slot::Parameter(position), "captures")
                                    != Some(ir::Attribute::FLAG)
                            }
                            false => follow(parameter),
                        }
                    }
                }
                (_, Some(_)) if user.ty().is_pointer() => follow(*user),
                (_, Some(_)) => {}
                _ => escapes = true,
            }
        }
    }
    escapes
}

/// Whether the block of `allocation` strictly dominates `block`.
fn is_reached_only_through<'c>(block: Block<'c>, allocation: Value<'c>) -> bool {
    let Some(home) = allocation.as_instruction().map(Instruction::block).filter(|&home| home != block) else {
        return false;
    };
    let entry = home.function().entry();
    let (mut seen, mut pending) =
        (FxHashSet::from_iter([entry, home]), Vec::from_iter((entry != home).then_some(entry)));
    while let Some(current) = pending.pop() {
        pending.extend(current.terminator().successors().filter(|&next| seen.insert(next)));
    }
    !seen.contains(&block)
}

//! Turns an access through a generic pointer into a branch on its address space.
//!
//! ```text
//! atomicrmw add ptr addrspace(4) %p, …   →   if %p is global:     atomicrmw add ptr addrspace(1) …
//!                                            else if it is local: atomicrmw add ptr addrspace(3) …
//!                                            else:                atomicrmw add ptr …
//! ```
//!
//! A target without generic pointers needs that for every access. Any other needs it for the atomics that may be on
//! private memory, where OpenCL leaves them undefined. Only the spaces that the pointer may be in get a branch.

use builtins::space::{GLOBAL, LOCAL, PRIVATE};
use ir::{Instruction, Value};
use module::{Error, Quirk};

use super::tagged;
use crate::analysis::Analyses;
use crate::analysis::Facts;
use crate::analysis::accessing::{Access, access_at};
use crate::analysis::pointer_flow::Node;
use crate::analysis::spaces::{SpaceSet, Spaces, is_generic};
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;
use ir::Opcode;

pub(crate) const PASS: Pass = Pass {
    rewrites: "All accesses through generic pointers, likewise, if the target has none",
    triggers: &[Trigger::Typed(
        &[Opcode::Load, Opcode::Store, Opcode::AtomicRmw, Opcode::CmpXchg, Opcode::Call],
        Facts::TAGGED_POINTER,
        |site| generic_operands(site.analyses, site.instruction).next().is_some(),
    )],
    emulates: Emulates::All("accesses through generic pointers, by a branch on the address space"),
    ..Pass::new("spirv-generic-accesses", Phase::Pointers, Body::All(run))
};

pub(crate) const PRIVATE_ATOMICS: Pass = Pass {
    rewrites: "Atomics through a generic pointer that may be private, to a branch on its address space",
    looks_at: &[Trigger::Typed(
        &[Opcode::Load, Opcode::Store, Opcode::AtomicRmw, Opcode::CmpXchg, Opcode::Call],
        Facts::GENERIC_POINTER,
        |site| {
            !site.analyses.types.tags_pointers
                && generic_operands(site.analyses, site.instruction)
                    .any(|(_, access)| access == Access::Atomic)
        },
    )],
    has_work: Some(has_private_atomics),
    ..Pass::new("spirv-private-atomics", Phase::Pointers, Body::All(run_on_atomics))
};

/// The positions of the generic pointers through which `user` reaches memory, and how.
fn generic_operands<'c>(
    analyses: &Analyses<'c>,
    user: Instruction<'c>,
) -> impl Iterator<Item = (u32, Access)> {
    let generic = (0..).zip(user.operands()).filter(|(_, operand)| is_generic(operand.ty()));
    let accesses = generic.map(move |(position, _)| (position, access_at(analyses, user, position)));
    accesses.filter(|(_, access)| access.touches_memory())
}

fn has_private_atomics<'c>(session: &Session<'c>, atomics: &[Instruction<'c>]) -> bool {
    let spaces = Spaces::solve(session.module, session.analyses);
    atomics.iter().any(|&atomic| {
        let mut addresses =
            generic_operands(session.analyses, atomic).map(|(position, _)| atomic.operand(position));
        addresses.any(|address| spaces.of(Node::Value(address)).contains(PRIVATE))
    })
}

fn run_on_atomics<'c>(session: &Session<'c>, atomics: &[Instruction<'c>]) -> Result<(), Error> {
    split(session, atomics, |set| set.contains(PRIVATE));
    Ok(())
}

fn run<'c>(session: &Session<'c>, accesses: &[Instruction<'c>]) -> Result<(), Error> {
    split(session, accesses, |_| true);
    Ok(())
}

/// One generic operand of an access.
#[derive(Clone, Copy)]
struct Choice<'c> {
    position: u32,
    access: Access,
    /// The spaces that have not been ruled out.
    set: SpaceSet,
    /// What to use if it is in global memory, if not the pointer itself.
    global_bits: Option<Value<'c>>,
}

fn split<'c>(session: &Session<'c>, accesses: &[Instruction<'c>], is_needed: impl Fn(SpaceSet) -> bool) {
    let spaces = Spaces::solve(session.module, session.analyses);
    let choices = |&old: &Instruction<'c>| {
        let choices = generic_operands(session.analyses, old).map(|(position, access)| {
            let set = spaces.of(Node::Value(old.operand(position))).coarse();
            Choice { position, access, set, global_bits: None }
        });
        (old, choices.filter(|choice| is_needed(choice.set)).collect::<Vec<_>>())
    };
    let work: Vec<_> = accesses.iter().map(choices).filter(|found| !found.1.is_empty()).collect();
    // Vulkan has a pass for all such loads.
    let must_be_readable = !session.config.is_for_vulkan()
        && session.analyses.types.tags_pointers
        && session.config.target.has_quirk(Quirk::SpeculatesLoads);
    let mut zeros = None;
    for (old, mut choices) in work {
        session.position_before(old);
        for choice in
            choices.iter_mut().filter(|choice| choice.set.contains(GLOBAL) && choice.set.only().is_none())
        {
            if must_be_readable && choice.access != Access::Write {
                let (bits, zeros) = (
                    session.to_bits(old.operand(choice.position)),
                    zeros.get_or_insert_with(|| readable(session)),
                );
                let is_global = tagged::is_in(session, bits, GLOBAL);
                choice.global_bits = Some(session.select(is_global, bits, session.to_bits(*zeros)));
            }
        }
        match branch(session, old, old, &old.operands().collect::<Vec<_>>(), &choices) {
            Some(result) => session.replace(old, result),
            None => session.module.erase(old),
        }
    }
}

/// Memory for the load of a branch that is not taken. A short branch reads at most one vector.
fn readable<'c>(session: &Session<'c>) -> Value<'c> {
    const LARGEST_VECTOR_BYTES: u32 = 128;
    let zeros =
        session.constant_variable("spirv.readable", session.int(8).array(LARGEST_VECTOR_BYTES.into()).zero());
    zeros.set_alignment(LARGEST_VECTOR_BYTES);
    *zeros
}

/// Builds `old` with `operands` before `before`, once for each way in which `choices` may fall.
fn branch<'c>(
    session: &Session<'c>,
    old: Instruction<'c>,
    before: Instruction<'c>,
    operands: &[Value<'c>],
    choices: &[Choice<'c>],
) -> Option<Value<'c>> {
    let Some((&choice, others)) = choices.split_first() else {
        return Some(session.with_pointers(old, operands)).filter(|_| !old.ty().is_void());
    };
    let (pointer, is_tagged) = (operands[choice.position as usize], session.analyses.types.tags_pointers);
    // Drivers with one flat memory say yes to every test, so there the shared spaces must come first.
    let order = if is_tagged { [PRIVATE, LOCAL, GLOBAL] } else { [GLOBAL, LOCAL, PRIVATE] };
    let space = order.into_iter().find(|&space| choice.set.contains(space)).unwrap_or(GLOBAL);
    let (ty, rest) = (session.context.pointer(space), SpaceSet(choice.set.0 & !(1 << space)));
    let in_space = |before| {
        let mut operands = operands.to_vec();
        operands[choice.position as usize] = match choice.global_bits.filter(|_| space == GLOBAL) {
            Some(bits) => session.bits_as(bits, ty),
            None if is_tagged => tagged::untagged(session, session.to_bits(pointer), ty),
            None => session.cast(ir::Opcode::AddrSpaceCast, pointer, ty),
        };
        branch(session, old, before, &operands, others)
    };
    if rest.0 == 0 {
        return in_space(before);
    }
    let is_in_space = match is_tagged {
        true => tagged::is_in(session, session.to_bits(pointer), space),
        false => session.is_not_zero(session.to_bits(session.cast_from_generic(pointer, ty))),
    };
    let left = [&[Choice { set: rest, ..choice }], others].concat();
    session.choose(before, is_in_space, in_space, |before| branch(session, old, before, operands, &left))
}

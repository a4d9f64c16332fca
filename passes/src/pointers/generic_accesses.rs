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
use module::Error;

use super::tagged;
use crate::analysis::Analyses;
use crate::analysis::accessing::{Access, access_at};
use crate::analysis::pointer_flow::Node;
use crate::analysis::spaces::{SpaceSet, Spaces, is_generic};
use crate::session::Session;

/// The positions of the generic pointers through which `user` reaches memory, and how.
pub(crate) fn generic_operands<'c>(
    analyses: &Analyses<'c>,
    user: Instruction<'c>,
) -> impl Iterator<Item = (u32, Access)> {
    let generic = (0..).zip(user.operands()).filter(|(_, operand)| is_generic(operand.ty()));
    let accesses = generic.map(move |(position, _)| (position, access_at(analyses, user, position)));
    accesses.filter(|(_, access)| access.touches_memory())
}

pub(crate) fn run_on_atomics<'c>(session: &Session<'c>, atomics: &[Instruction<'c>]) -> Result<(), Error> {
    split(session, atomics, |set| set.contains(PRIVATE));
    Ok(())
}

pub(crate) fn run<'c>(session: &Session<'c>, accesses: &[Instruction<'c>]) -> Result<(), Error> {
    split(session, accesses, |_| true);
    Ok(())
}

fn split<'c>(session: &Session<'c>, accesses: &[Instruction<'c>], is_needed: impl Fn(SpaceSet) -> bool) {
    let spaces = Spaces::solve(session.module, session.analyses);
    let choices = |&old: &Instruction<'c>| {
        let sets = generic_operands(session.analyses, old)
            .map(|(position, _)| (position, spaces.of(Node::Value(old.operand(position))).coarse()));
        (old, sets.filter(|&(_, set)| is_needed(set)).collect::<Vec<_>>())
    };
    for (old, choices) in accesses.iter().map(choices).filter(|found| !found.1.is_empty()).collect::<Vec<_>>()
    {
        session.position_before(old);
        match branch(session, old, old, &old.operands().collect::<Vec<_>>(), &choices) {
            Some(result) => session.replace(old, result),
            None => session.module.erase(old),
        }
    }
}

/// Builds `old` before `before`, once for each of `choices`, which are positions among `operands` and their spaces.
fn branch<'c>(
    session: &Session<'c>,
    old: Instruction<'c>,
    before: Instruction<'c>,
    operands: &[Value<'c>],
    choices: &[(u32, SpaceSet)],
) -> Option<Value<'c>> {
    let Some((&(position, set), others)) = choices.split_first() else {
        return Some(session.with_pointers(old, operands)).filter(|_| !old.ty().is_void());
    };
    let (pointer, is_tagged) = (operands[position as usize], session.analyses.types.tags_pointers);
    // Drivers with one flat memory say yes to every test, so there the shared spaces must come first.
    let order = if is_tagged { [PRIVATE, LOCAL, GLOBAL] } else { [GLOBAL, LOCAL, PRIVATE] };
    let space = order.into_iter().find(|&space| set.contains(space)).unwrap_or(GLOBAL);
    let (ty, rest) = (session.context.pointer(space), SpaceSet(set.0 & !(1 << space)));
    let in_space = |before| {
        let mut operands = operands.to_vec();
        operands[position as usize] = match is_tagged {
            true => tagged::untagged(session, session.to_bits(pointer), ty),
            false => session.cast(ir::Opcode::AddrSpaceCast, pointer, ty),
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
    let elsewhere = |before| branch(session, old, before, operands, &[&[(position, rest)], others].concat());
    session.choose(before, is_in_space, in_space, elsewhere)
}

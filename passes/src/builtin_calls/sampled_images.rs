//! The part of `friendly` that keeps a sampled image out of variables, selects and phis, where SPIR-V forbids it.
//!
//! ```text
//! store (__spirv_SampledImage(%image, %sampler)), %slot     →  store %image, %slot.0; store %sampler, %slot.1
//! %both = load %slot                                        →  __spirv_SampledImage(load %slot.0, load %slot.1)
//! ```
//!
//! The image and the sampler take the same way apart, and are paired again where the sampled image arrived.

use ir::{Instruction, Layout, Opcode, Type, TypeKind, Value};
use module::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::session::{Session, instruction_users};
use crate::support::addresses::{base_of, constant_offset};
use crate::support::calls::is_pairing;

/// A variable, and an offset in it.
type Slot<'c> = (Value<'c>, u64);

/// `value`, if it calls `__spirv_SampledImage` and has a sampled image's own type.
pub(super) fn pairing(value: Value<'_>) -> Option<Instruction<'_>> {
    value.as_instruction().filter(|&call| call.ty().kind() == TypeKind::TargetExtension && is_pairing(call))
}

fn carries(user: Instruction<'_>) -> bool {
    matches!(user.opcode(), Opcode::Store | Opcode::Select | Opcode::Phi)
}

/// Whether the result of `call` is stored or chosen.
pub(super) fn is_carried(call: Instruction<'_>) -> bool {
    call.arguments().len() == 2 && instruction_users(*call).into_iter().any(carries)
}

/// The loads and stores of values of type `ty` in `variable`, with their offsets. `None` if there may be others.
fn accesses<'c>(
    layout: Layout<'c>,
    variable: Value<'c>,
    ty: Type<'c>,
) -> Option<Vec<(Instruction<'c>, u64)>> {
    variable.as_instruction().filter(|source| source.opcode() == Opcode::Alloca)?;
    let (mut found, mut addresses) = (Vec::new(), vec![(variable, 0u64)]);
    while let Some((address, offset)) = addresses.pop() {
        for user in instruction_users(address) {
            match user.opcode() {
                Opcode::AddrSpaceCast | Opcode::BitCast => addresses.push((*user, offset)),
                Opcode::GetElementPtr => {
                    addresses.push((*user, offset.wrapping_add(constant_offset(layout, *user)?)))
                }
                Opcode::Load => found.extend((user.ty() == ty).then_some((user, offset))),
                Opcode::Store if user.operand(0) != address => {
                    found.extend((user.operand(0).ty() == ty).then_some((user, offset)))
                }
                _ => return None,
            }
        }
    }
    Some(found)
}

/// All that a sampled image flows through, and all else that flows there.
#[derive(Default)]
struct Web<'c> {
    members: FxHashSet<Instruction<'c>>,
    /// By load and store.
    slots: FxHashMap<Instruction<'c>, Slot<'c>>,
}

impl<'c> Web<'c> {
    /// `None` if something in it cannot be taken apart.
    fn around(layout: Layout<'c>, first: Instruction<'c>) -> Option<Self> {
        let (mut web, mut left) = (Self::default(), vec![first]);
        let parts = |call: Instruction<'c>| call.arguments().iter().map(|part| part.ty()).collect::<Vec<_>>();
        while let Some(member) = left.pop() {
            if !web.members.insert(member) {
                continue;
            }
            if matches!(member.opcode(), Opcode::Load | Opcode::Store) && !web.slots.contains_key(&member) {
                let variable = base_of(member.address());
                let all = accesses(layout, variable, first.ty())?;
                let own = all.iter().find(|access| access.0 == member)?.1;
                for (access, _) in all.into_iter().filter(|access| access.1 == own) {
                    web.slots.insert(access, (variable, own));
                    left.push(access);
                }
            }
            if carries(member) {
                for source in
                    member.operands().filter(|source| source.ty() == first.ty() && !source.is_constant())
                {
                    left.push(source.as_instruction()?);
                }
            } else if member.opcode() != Opcode::Load
                && pairing(*member).is_none_or(|call| parts(call) != parts(first))
            {
                return None;
            }
            left.extend(instruction_users(*member).into_iter().filter(|&user| carries(user)));
        }
        Some(web)
    }
}

pub(super) fn take_apart<'c>(session: &Session<'c>, first: Instruction<'c>) -> Result<(), Diagnostic> {
    let web = Web::around(session.layout, first).ok_or_else(|| {
        Diagnostic::unsupported("the result of __spirv_SampledImage goes where its image and its sampler cannot follow")
            .with_help("keep it in a variable of this function, or keep the image and the sampler apart until they are read")
    })?;
    let types = [first.operand(0).ty(), first.operand(1).ty()];
    let in_order = first.function().reverse_post_order().into_iter().flat_map(ir::Block::instructions);
    let members: Vec<_> = in_order.filter(|instruction| web.members.contains(instruction)).collect();
    let mut variables: FxHashMap<Slot<'c>, [(Value<'c>, u32); 2]> = FxHashMap::default();
    let mut apart: FxHashMap<Value<'c>, [Value<'c>; 2]> = FxHashMap::default();
    let part = |apart: &FxHashMap<_, [Value<'c>; 2]>, whole: Value<'c>, side: usize| {
        apart.get(&whole).map_or(types[side].poison(), |parts| parts[side])
    };
    for &member in &members {
        session.position_before(member);
        let slot = web
            .slots
            .get(&member)
            .map(|&slot| *variables.entry(slot).or_insert_with(|| types.map(|ty| session.temporary(ty))));
        let parts = [0, 1].map(|side| {
            let operand = |position| part(&apart, member.operand(position), side);
            match (member.opcode(), slot.map(|slot| slot[side])) {
                (Opcode::Load, Some((address, alignment))) => *session.load(types[side], address, alignment),
                (_, Some((address, alignment))) => *session.store(operand(0), address, alignment),
                (Opcode::Select, _) => session.select(member.operand(0), operand(1), operand(2)),
                (Opcode::Phi, _) => *session.phi(types[side]),
                _ => member.operand(side as u32),
            }
        });
        apart.insert(*member, parts);
    }
    for &phi in members.iter().filter(|member| member.opcode() == Opcode::Phi) {
        for (side, new) in apart[&*phi].into_iter().filter_map(Value::as_instruction).enumerate() {
            phi.incoming().for_each(|(value, from)| new.add_incoming(part(&apart, value, side), from));
        }
    }
    let (stores, values): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|member| member.opcode() == Opcode::Store);
    stores.into_iter().for_each(|store| session.module.erase(store));
    for old in values.into_iter().filter(|old| old.opcode() != Opcode::Call) {
        session.position_after(old);
        let [image, sampler] = apart[&*old];
        let paired = session.copy_with(first, &[image, sampler, first.called_value()], first.ty());
        // A reader in another block needs a copy there.
        session.record_users(*old);
        session.replace(old, *paired);
    }
    Ok(())
}

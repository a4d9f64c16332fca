//! Finds the functions that an indirect call may reach. The fewer they are, the fewer cycles of calls seem to be there.
//!
//! A pointer is followed back through values, calls and the variables whose accesses are all in sight. One from other
//! memory may be any function whose address is taken and that has the call's parameters. But the Itanium ABI reads a
//! vtable only at a slot's distance from an address point, so a virtual call reaches only what stands in that slot.

use ir::{Function, Global, Instruction, Opcode, Type, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::call_graph::takes_address;
use crate::analysis::pointer_flow::{Flow, is_blank};
use crate::analysis::stores::{sources_of_load, stored_in};
use crate::session::Session;
use crate::support::addresses::{base_of, constant_offset, split_offset};

pub(super) struct Targets<'a, 'c> {
    session: &'a Session<'c>,
    taken: &'a [Function<'c>],
    flow: Flow<'c>,
    /// For each function that only vtables name, its distances from their address points.
    slots: FxHashMap<Function<'c>, FxHashSet<u64>>,
}

/// What a pointer may be.
#[derive(Default)]
struct Found<'c> {
    /// These are meant, whatever their signatures.
    named: FxHashSet<Function<'c>>,
    /// These stand somewhere in a table that it is read from.
    listed: FxHashSet<Function<'c>>,
    /// It is read at these distances from a pointer that was loaded itself.
    slots: Vec<u64>,
    is_unknown: bool,
}

impl<'a, 'c> Targets<'a, 'c> {
    pub(super) fn new(session: &'a Session<'c>, taken: &'a [Function<'c>]) -> Self {
        let mut slots: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        let mut elsewhere = FxHashSet::default();
        for vtable in session.module.variables().into_iter().filter(|&variable| is_vtable(variable)) {
            let points = address_points(session, vtable);
            for (offset, function) in entries(session, vtable) {
                let distances = points.iter().flatten().map(|point| offset.wrapping_sub(*point));
                slots.entry(function).or_default().extend(distances);
                elsewhere.extend(points.is_none().then_some(function));
            }
        }
        slots.retain(|&function, _| !elsewhere.contains(&function) && is_only_virtual(session, function));
        Self { session, taken, flow: Flow::default(), slots }
    }

    /// In the module's order.
    pub(super) fn of(&self, call: Instruction<'c>) -> Vec<Function<'c>> {
        let (found, wanted) = (self.follow(call.called_value()), call.called_type());
        let is_reached = |function: &Function<'c>| {
            let is_in_slot = || match self.slots.get(function) {
                Some(own) => found.slots.iter().any(|slot| own.contains(slot)),
                None => !found.slots.is_empty(),
            };
            found.named.contains(function)
                || suits(function.signature(), wanted)
                    && (found.is_unknown || found.listed.contains(function) || is_in_slot())
        };
        let reached: Vec<_> = self.taken.iter().copied().filter(is_reached).collect();
        if !reached.is_empty() {
            return reached;
        }
        // C without prototypes may pass more arguments than a function takes. That beats a certain trap.
        let takes_fewer = |function: &Function<'c>| {
            let own = function.signature();
            (found.is_unknown || !found.slots.is_empty() || found.listed.contains(function))
                && !own.is_variadic()
                && !self.slots.contains_key(function)
                && own.result() == wanted.result()
                && wanted.parameters().starts_with(&own.parameters())
        };
        self.taken.iter().copied().filter(takes_fewer).collect()
    }

    fn follow(&self, pointer: Value<'c>) -> Found<'c> {
        let (mut found, mut seen, mut pending) = (Found::default(), FxHashSet::default(), vec![pointer]);
        while !pending.is_empty() {
            let origins = self.flow.origins(std::mem::take(&mut pending));
            for origin in origins.into_iter().filter(|&origin| seen.insert(origin)) {
                match (origin.as_function(), origin.operation()) {
                    (Some(function), _) => _ = found.named.insert(function),
                    _ if is_blank(origin) => {}
                    (_, Some(Opcode::AddrSpaceCast | Opcode::Freeze)) => pending.push(origin.operand(0)),
                    _ if let Some(stored) = sources_of_load(origin) => pending.extend(stored),
                    (_, Some(Opcode::Load)) => pending.extend(self.read(origin.operand(0), &mut found)),
                    _ => found.is_unknown = true,
                }
            }
        }
        found
    }

    /// Notes what a load from `address` may give. Returns the values that are stored there, which it may give too.
    fn read(&self, address: Value<'c>, found: &mut Found<'c>) -> Vec<Value<'c>> {
        let (start, offset) = split_offset(self.session.layout, address);
        let variable = base_of(address).as_global().filter(|base| base.kind() == ValueKind::Variable);
        let Some((variable, stored)) = variable.and_then(|variable| Some((variable, stored_in(*variable)?)))
        else {
            match start.operation() {
                Some(Opcode::Load) if sources_of_load(start).is_none() => found.slots.push(offset),
                _ => found.is_unknown = true,
            }
            return Vec::new();
        };
        for (own_offset, function) in entries(self.session, variable) {
            match start == *variable {
                true => found.named.extend((own_offset == offset).then_some(function)),
                false => _ = found.listed.insert(function),
            }
        }
        stored
    }
}

/// A caller may ignore a result.
fn suits(own: Type<'_>, wanted: Type<'_>) -> bool {
    own == wanted
        || wanted.result().is_void() && !own.is_variadic() && own.parameters() == wanted.parameters()
}

fn is_vtable(variable: Global<'_>) -> bool {
    let name = variable.name();
    (name.starts_with("_ZTV") || name.starts_with("_ZTC"))
        && !variable.is_declaration()
        && variable.is_read_only()
}

/// The functions in an initializer, each after its offset.
fn entries<'c>(session: &Session<'c>, variable: Global<'c>) -> Vec<(u64, Function<'c>)> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(variable.initializer().map(|all| (0, all))));
    while let Some((offset, constant)) = pending.pop() {
        let ty = constant.ty();
        let offset_of = |index: u64| match constant.kind() {
            ValueKind::Composite if ty.is_vector() => index * session.layout.size(ty.element()),
            ValueKind::Composite => session.layout.offset(ty, index),
            _ => 0,
        };
        found.extend(constant.as_function().map(|function| (offset, function)));
        if constant.as_global().is_none() {
            pending.extend(
                (0..).zip(constant.operands()).map(|(index, part)| (offset + offset_of(index), part)),
            );
        }
    }
    found
}

/// The offsets at which a vtable is pointed to. `None` if one is not constant.
fn address_points<'c>(session: &Session<'c>, vtable: Global<'c>) -> Option<FxHashSet<u64>> {
    let (mut points, mut pending) = (FxHashSet::default(), vec![(*vtable, 0u64)]);
    while let Some((pointer, offset)) = pending.pop() {
        for user in pointer.users() {
            match user.operation() {
                Some(Opcode::AddrSpaceCast) => pending.push((user, offset)),
                Some(Opcode::GetElementPtr) => {
                    pending.push((user, offset.wrapping_add(constant_offset(session.layout, user)?)))
                }
                // An optimizer may add the offset after a choice between vtables.
                Some(Opcode::Phi | Opcode::Select) if offset == 0 => return None,
                _ => _ = points.insert(offset),
            }
        }
    }
    Some(points)
}

fn is_only_virtual<'c>(session: &Session<'c>, function: Function<'c>) -> bool {
    let mut pending = function.users();
    pending.retain(|user| {
        user.as_instruction().is_none_or(|user| takes_address(session.analyses, user, function))
    });
    while let Some(user) = pending.pop() {
        match user.kind() {
            ValueKind::Composite | ValueKind::Expression => pending.extend(user.users()),
            ValueKind::Variable if user.as_global().is_some_and(is_vtable) => {}
            _ => return false,
        }
    }
    true
}

//! How pointers travel from one value to the next without changing what they point into.
//!
//! They pass through `getelementptr`, phis, selects, calls and returns, and through the variables that unoptimized
//! code keeps them in. Any other memory ends the trail.

use std::cell::RefCell;

use ir::{Function, Instruction, Linkage, Opcode, Slot, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::call_graph::calls_of;
use super::dependencies::post_order;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node<'c> {
    Value(Value<'c>),
    /// The contents of an `alloca` of one pointer that is only loaded and stored as such.
    Slot(Instruction<'c>),
    /// What a function returns.
    Result(Function<'c>),
}

/// The answers hold until the module changes.
#[derive(Default)]
pub(crate) struct Flow<'c> {
    slots: RefCell<FxHashMap<Instruction<'c>, bool>>,
    closed: RefCell<FxHashMap<Function<'c>, bool>>,
}

impl<'c> Flow<'c> {
    fn slot(&self, address: Value<'c>) -> Option<Node<'c>> {
        let alloca = address.as_instruction().filter(|source| source.opcode() == Opcode::Alloca)?;
        let ty = alloca.allocated_type();
        let is_plain_access = |user: Instruction<'c>| {
            let accessed = match user.opcode() {
                Opcode::Load => *user,
                Opcode::Store => user.operand(0),
                _ => return false,
            };
            accessed.ty() == ty && accessed != address && user.ordering() == ir::Ordering::NotAtomic
        };
        let is_slot = || {
            alloca.operand(0).as_uint() == Some(1)
                && alloca.users().into_iter().filter_map(Value::as_instruction).all(is_plain_access)
        };
        (ty.is_pointer() && *self.slots.borrow_mut().entry(alloca).or_insert_with(is_slot))
            .then_some(Node::Slot(alloca))
    }

    pub(crate) fn is_slot(&self, address: Value<'c>) -> bool {
        self.slot(address).is_some()
    }

    /// Whether all calls of `function` are in sight, so that its signature may change.
    pub(crate) fn is_closed(&self, function: Function<'c>) -> bool {
        *self.closed.borrow_mut().entry(function).or_insert_with(|| {
            let is_call = |user: Value<'c>| {
                user.as_instruction().is_some_and(|call| {
                    defined_callee(call) == Some(function) && !call.arguments().contains(&function.value())
                })
            };
            function.linkage() == Linkage::Internal
                && !function.is_kernel()
                && function.users().into_iter().all(is_call)
        })
    }

    /// The nodes that `node` takes its value from. `None` if a pointer begins there, or comes from out of sight.
    /// A parameter of a function that is not closed has more sources than these.
    pub(crate) fn sources(&self, node: Node<'c>) -> Option<Vec<Node<'c>>> {
        let values = |values: &mut dyn Iterator<Item = Value<'c>>| Some(values.map(Node::Value).collect());
        let value = match node {
            Node::Value(value) => value,
            Node::Slot(alloca) => {
                let stores =
                    alloca.users().into_iter().filter(|user| user.operation() == Some(Opcode::Store));
                return values(&mut stores.map(|store| store.operand(0)));
            }
            Node::Result(function) => {
                let exits = function.blocks().map(ir::Block::terminator);
                return values(
                    &mut exits.filter(|last| last.opcode() == Opcode::Ret).map(|last| last.operand(0)),
                );
            }
        };
        if let Some((function, position)) = value.as_parameter() {
            let is_passed = !function.is_kernel() && !is_copied(function, position);
            let calls = is_passed.then(|| calls_of(function))?.into_iter();
            let calls = calls.filter(|&call| defined_callee(call).is_some());
            return values(&mut calls.map(|call| call.operand(position)));
        }
        let source = value.as_instruction()?;
        match source.opcode() {
            // An offset from null is an integer in disguise.
            Opcode::GetElementPtr if source.operand(0).is_zero() => None,
            Opcode::GetElementPtr => values(&mut source.operands().take(1)),
            Opcode::Phi => values(&mut source.operands()),
            Opcode::Select => values(&mut source.operands().skip(1)),
            Opcode::Load => Some(vec![self.slot(source.address())?]),
            _ => Some(vec![Node::Result(defined_callee(source)?)]),
        }
    }

    /// The node to which operand `position` of `user`, a pointer, is handed on.
    pub(crate) fn destination(&self, user: Instruction<'c>, position: u32) -> Option<Node<'c>> {
        match user.opcode() {
            Opcode::GetElementPtr | Opcode::Phi | Opcode::Select => {
                user.ty().is_pointer().then_some(Node::Value(*user))
            }
            Opcode::Store if position == 0 => self.slot(user.address()),
            Opcode::Ret => Some(Node::Result(user.function())),
            _ => {
                let callee = defined_callee(user).filter(|&callee| !is_copied(callee, position))?;
                callee.parameters().nth(position as usize).map(Node::Value)
            }
        }
    }

    /// The nodes that take their value from `node`, and the operands at which it is used otherwise.
    pub(crate) fn uses(&self, node: Node<'c>) -> (Vec<Node<'c>>, Vec<(Instruction<'c>, u32)>) {
        let (mut next, mut ends) = (Vec::new(), Vec::new());
        match node {
            Node::Slot(alloca) => {
                next.extend(alloca.users().into_iter().filter(|user| !user.ty().is_void()).map(Node::Value))
            }
            Node::Result(function) => {
                next.extend(calls_of(function).into_iter().map(|call| Node::Value(*call)))
            }
            Node::Value(value) => {
                for (user, position) in value.uses() {
                    let Some(user) = user.as_instruction() else { continue };
                    match self.destination(user, position) {
                        Some(node) => next.push(node),
                        None => ends.push((user, position)),
                    }
                }
            }
        }
        (next, ends)
    }

    /// Where `pointers` may begin, in no particular order. A parameter that a caller out of sight may pass is one
    /// such place.
    pub(crate) fn origins(&self, pointers: impl IntoIterator<Item = Value<'c>>) -> Vec<Value<'c>> {
        let mut origins = Vec::new();
        post_order(&pointers.into_iter().map(Node::Value).collect::<Vec<_>>(), |node| {
            let sources = self.sources(node);
            if let Node::Value(value) = node
                && (sources.is_none() || self.is_open_parameter(value))
            {
                origins.push(value);
            }
            sources.unwrap_or_default()
        });
        origins
    }

    pub(crate) fn is_open_parameter(&self, value: Value<'c>) -> bool {
        value.as_parameter().is_some_and(|(function, _)| !self.is_closed(function))
    }

    /// For each node that leads to one of `nodes`, the union of the bits that `own` gives it and all before it.
    /// `own` is told whether the node has sources.
    pub(crate) fn spread(
        &self,
        nodes: &[Node<'c>],
        mut own: impl FnMut(Node<'c>, bool) -> u32,
    ) -> FxHashMap<Node<'c>, u32> {
        let (mut bits, mut next) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        let mut pending = post_order(nodes, |node| {
            let sources = self.sources(node);
            bits.insert(node, own(node, sources.is_some()));
            sources.iter().flatten().for_each(|&source| next.entry(source).or_default().push(node));
            sources.unwrap_or_default()
        });
        pending.reverse();
        while let Some(node) = pending.pop() {
            let given = bits[&node];
            for &later in next.get(&node).into_iter().flatten() {
                let held = bits.entry(later).or_default();
                pending.extend((given & !*held != 0).then_some(later));
                *held |= given;
            }
        }
        bits
    }

    /// All that `nodes` lead to, themselves included.
    pub(crate) fn reach(&self, nodes: &[Node<'c>]) -> FxHashSet<Node<'c>> {
        post_order(nodes, |node| self.uses(node).0).into_iter().collect()
    }
}

/// The function whose body an instruction calls, if it does.
pub(crate) fn defined_callee(call: Instruction<'_>) -> Option<Function<'_>> {
    call.callee().filter(|callee| !callee.is_declaration() && callee.signature() == call.called_type())
}

pub(crate) fn is_copied(function: Function<'_>, position: u32) -> bool {
    function.has_attribute(Slot::Parameter(position), "byval")
}

/// Whether a pointer begins at memory that belongs to its function: an `alloca`, or the copy that `byval` makes.
pub(crate) fn is_own_variable(origin: Value<'_>) -> bool {
    origin.operation() == Some(Opcode::Alloca)
        || origin.as_parameter().is_some_and(|(function, position)| is_copied(function, position))
}

/// Null and undefined pointers point into nothing.
pub(crate) fn is_blank(pointer: Value<'_>) -> bool {
    matches!(pointer.kind(), ValueKind::Null | ValueKind::Undefined)
}

//! Moves read-only variables from global to constant memory. Every device has that, whereas Mesa refuses an
//! initialized global variable, and an optimizer makes one of a plain `switch`.
//!
//! ```text
//! @table = internal addrspace(1) constant [8 x i32] …   →   @table = internal addrspace(2) constant [8 x i32] …
//! ```
//!
//! A variable moves if all pointers into it can move with it. For a device without global variables each one moves
//! that is never written, and its address becomes a global pointer where it must. Any other is refused there.

use builtins::space::{CONSTANT, GLOBAL, is_global};
use ir::{Global, Instruction, Linkage, Opcode, Value};
use module::{Diagnostic, Error, Quirk};
use rustc_hash::{FxHashMap, FxHashSet};

use super::narrowing;
use crate::analysis::accessing::{Access, access_at};
use crate::analysis::dependencies::{mentioned_by, post_order};
use crate::analysis::pointer_flow::{Flow, Node, is_blank};
use crate::analysis::spaces::SpaceSet;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, place_of_global};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Read-only variables in global memory, to constant memory",
    triggers: &[Trigger::Module(|session| to_move(session).first().copied())],
    ..Pass::new("spirv-constant-tables", Phase::Pointers, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let variables = to_move(session);
    if !variables.is_empty() {
        let tables = Tables::of(session);
        let written = variables.iter().filter(|&&old| !old.is_read_only() && !tables.is_never_written(old));
        Error::from_all(written.map(|&old| writable_fault(old)).collect())?;
        move_to_constant_memory(session, &variables);
    }
    Ok(())
}

fn to_move<'c>(session: &Session<'c>) -> Vec<Global<'c>> {
    let mut variables = session.module.variables();
    variables.retain(|old| is_global(old.ty().space()) && (!old.is_declaration() || old.is_referenced()));
    match variables.is_empty() || session.config.target.has_quirk(Quirk::NoGlobalVariables) {
        true => variables,
        false => Tables::of(session).movable(variables),
    }
}

fn writable_fault(variable: Global<'_>) -> Diagnostic {
    Diagnostic::unsupported(
        "the device has no variables in global memory that a kernel or the host can write",
    )
    .with_help("pass a buffer to the kernel instead, or make the variable constant")
    .at(place_of_global(variable))
}

struct Tables<'a, 'c> {
    session: &'a Session<'c>,
    flow: Flow<'c>,
    in_initializers: FxHashSet<Global<'c>>,
}

impl<'a, 'c> Tables<'a, 'c> {
    fn of(session: &'a Session<'c>) -> Self {
        let in_initializers = session.module.variables().into_iter().flat_map(mentioned_by).collect();
        Self { session, flow: Flow::default(), in_initializers }
    }

    fn is_only_read_at(&self, node: Node<'c>) -> bool {
        self.flow.uses(node).1.into_iter().all(|(user, position)| {
            matches!(access_at(self.session.analyses, user, position), Access::Read | Access::Compare)
        })
    }

    /// Whether neither the host nor another module can know of `variable`.
    fn is_hidden(&self, variable: Global<'c>) -> bool {
        variable.linkage() == Linkage::Internal
            && variable.metadata(builtins::hints::DECORATIONS).is_none()
            && !self.in_initializers.contains(&variable)
    }

    fn is_never_written(&self, variable: Global<'c>) -> bool {
        let has_value = !variable.is_declaration() && !variable.is_filled_by_host();
        has_value
            && !self.in_initializers.contains(&variable)
            && self.flow.reach(&[Node::Value(*variable)]).into_iter().all(|node| self.is_only_read_at(node))
    }

    /// Variables whose pointers meet move together or not at all.
    fn movable(&self, mut variables: Vec<Global<'c>>) -> Vec<Global<'c>> {
        let device = self.session.config.target.device.as_ref();
        let room = device.and_then(|device| device.limits.constant_memory_bytes).unwrap_or(u64::MAX);
        variables.retain(|&old| old.ty().space() == GLOBAL && old.is_read_only() && self.is_hidden(old));
        variables.retain(|old| self.session.layout.size(old.value_type()) <= room);
        let candidates: FxHashSet<_> = variables.iter().map(|variable| **variable).collect();
        let can_move = |node: Node<'c>| match node {
            Node::Value(value) if is_blank(value) => true,
            Node::Value(value) if self.flow.sources(node).is_none() => {
                candidates.contains(&value) && self.is_only_read_at(node)
            }
            Node::Value(value) => !self.flow.is_open_parameter(value) && self.is_only_read_at(node),
            Node::Result(function) => self.flow.is_closed(function),
            Node::Slot(_) => true,
        };
        let neighbours = |node: Node<'c>| match node {
            Node::Value(value) if is_blank(value) => Vec::new(),
            _ => {
                let (next, ends) = self.flow.uses(node);
                let comparisons = ends.into_iter().filter(|(user, _)| user.opcode() == Opcode::ICmp);
                let compared = comparisons.map(|(user, position)| Node::Value(user.operand(1 - position)));
                next.into_iter().chain(compared).chain(self.flow.sources(node).unwrap_or_default()).collect()
            }
        };
        let mut verdicts = FxHashMap::default();
        variables.retain(|variable| {
            let start = Node::Value(**variable);
            if !verdicts.contains_key(&start) {
                let group = post_order(&[start], neighbours);
                let verdict = group.iter().all(|&node| can_move(node));
                verdicts.extend(group.into_iter().map(|node| (node, verdict)));
            }
            verdicts[&start]
        });
        variables
    }
}

fn move_to_constant_memory<'c>(session: &Session<'c>, variables: &[Global<'c>]) {
    let mut moved = Vec::new();
    for &old in variables {
        let new = old.successor(old.value_type(), CONSTANT);
        new.set_read_only(true);
        old.initializer().inspect(|&value| new.set_initializer(value));
        session.replace_global(old, new.constant_cast(old.ty()));
        moved.push((new, old.ty()));
    }
    let (flow, casts): (_, FxHashSet<Value<'c>>) =
        (Flow::default(), moved.into_iter().map(|(new, ty)| new.constant_cast(ty)).collect());
    let reached = Vec::from_iter(flow.reach(&casts.iter().copied().map(Node::Value).collect::<Vec<_>>()));
    let sets = flow.spread(&reached, |node, has_sources| match node {
        Node::Value(value) if casts.contains(&value) => 1 << CONSTANT,
        Node::Value(value) if flow.is_open_parameter(value) || !has_sources && !is_blank(value) => {
            1 << GLOBAL
        }
        _ => 0,
    });
    let holders = reached.iter().flat_map(|&node| match node {
        Node::Value(value) => {
            let users =
                value.users().into_iter().filter_map(Value::as_instruction).map(Instruction::function);
            let own =
                value.as_instruction().map(Instruction::function).or(value.as_parameter().map(|own| own.0));
            users.chain(own).collect()
        }
        Node::Slot(alloca) => vec![alloca.function()],
        Node::Result(function) => vec![function],
    });
    let (holders, mut functions): (FxHashSet<_>, _) = (holders.collect(), session.module.functions());
    functions.retain(|function| holders.contains(function));
    let space_of = |node| SpaceSet(*sets.get(&node)?).only().filter(|&space| space == CONSTANT);
    narrowing::narrow(session, GLOBAL, &functions, &flow, &space_of);
}

//! Which address spaces each generic pointer may point into.

use builtins::space::{self, CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE};
use ir::{Function, Instruction, Module, Opcode, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::accessing::{Access, access_at};
use super::call_graph::functions_called_from;
use super::dependencies::mentioned_by;
use super::pointer_flow::{Flow, Node, is_blank};
use super::{Analyses, Callee};

/// A set of address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SpaceSet(pub(crate) u32);

impl SpaceSet {
    pub(crate) const ANY: Self = Self(1 << PRIVATE | 1 << GLOBAL | 1 << LOCAL);

    pub(crate) fn contains(self, space: u32) -> bool {
        self.0 >> space & 1 == 1
    }

    pub(crate) fn only(self) -> Option<u32> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros())
    }

    /// As a generic pointer tells them apart: constant memory and the parts of global memory count as global.
    pub(crate) fn coarse(self) -> Self {
        let own = self.0 & (1 << PRIVATE | 1 << LOCAL);
        Self(own | u32::from(self.0 != own) << GLOBAL)
    }
}

/// Stands for all that the module's memory may hold, until that is known.
const FROM_MEMORY: u32 = 1 << 31;

pub(crate) struct Spaces<'c> {
    pub(crate) flow: Flow<'c>,
    /// The functions that have generic pointers, in the module's order.
    pub(crate) functions: Vec<Function<'c>>,
    sets: FxHashMap<Node<'c>, u32>,
}

pub(crate) fn is_generic(ty: Type<'_>) -> bool {
    ty.is_pointer() && ty.space() == GENERIC
}

impl<'c> Spaces<'c> {
    pub(crate) fn solve(module: Module<'c>, analyses: &Analyses<'c>) -> Self {
        let (flow, mut functions, mut nodes, mut escaping) =
            (Flow::default(), Vec::new(), Vec::new(), Vec::new());
        // The host writes only addresses of global memory.
        let mut memory = 1 << GLOBAL;
        for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
            let before = nodes.len();
            let mut note =
                |value: Value<'c>| nodes.extend(is_generic(value.ty()).then_some(Node::Value(value)));
            function.parameters().for_each(&mut note);
            for instruction in function.instructions() {
                note(*instruction);
                for (position, operand) in (0..).zip(instruction.operands()) {
                    if is_generic(operand.ty()) {
                        note(operand);
                        let is_kept = flow.destination(instruction, position).is_some();
                        let escapes =
                            !is_kept && access_at(analyses, instruction, position) == Access::Escape;
                        escaping.extend(escapes.then_some(Node::Value(operand)));
                    }
                }
                memory |= unseen_spaces(analyses, instruction);
            }
            functions.extend((nodes.len() > before).then_some(function));
        }
        if module
            .variables()
            .into_iter()
            .flat_map(mentioned_by)
            .any(|variable| variable.ty().space() == LOCAL)
        {
            memory |= 1 << LOCAL;
        }

        // Another module's kernels have put their own pointers into memory.
        let mut exported = module.functions();
        exported.retain(|&function| !function.is_kernel() && !flow.is_closed(function));
        let shared: FxHashSet<_> = functions_called_from(&exported).into_iter().collect();
        let mut sets = flow.spread(&nodes, |node, has_sources| match node {
            Node::Value(value) if flow.is_open_parameter(value) => SpaceSet::ANY.0,
            Node::Value(value) if !has_sources => origin(value, &shared),
            _ => 0,
        });
        memory |= escaping.iter().fold(0, |all, node| all | SpaceSet(sets[node] & !FROM_MEMORY).coarse().0);
        for set in sets.values_mut().filter(|set| **set & FROM_MEMORY != 0) {
            *set = *set & !FROM_MEMORY | memory;
        }
        Self { flow, functions, sets }
    }

    pub(crate) fn of(&self, node: Node<'c>) -> SpaceSet {
        self.sets.get(&node).map_or(SpaceSet::ANY, |&set| SpaceSet(set))
    }
}

/// The spaces of the generic pointers that `instruction` may make where no trail leads.
fn unseen_spaces<'c>(analyses: &Analyses<'c>, instruction: Instruction<'c>) -> u32 {
    match instruction.opcode() {
        Opcode::AddrSpaceCast if instruction.ty().is_vector() && instruction.ty().space() == GENERIC => {
            SpaceSet(1 << instruction.operand(0).ty().space()).coarse().0
        }
        Opcode::Call => {
            let is_import = instruction.callee().is_none_or(|callee| {
                callee.is_declaration() && matches!(analyses.callees.of(callee), Callee::Ordinary)
            });
            if is_import { SpaceSet::ANY.0 } else { 0 }
        }
        _ => 0,
    }
}

fn origin<'c>(pointer: Value<'c>, shared: &FxHashSet<Function<'c>>) -> u32 {
    let is_shared = pointer.as_instruction().is_some_and(|source| shared.contains(&source.function()));
    match pointer.operation() {
        _ if is_blank(pointer) => 0,
        // Its hints would be lost with it.
        _ if pointer.as_instruction().is_some()
            && pointer.metadata(builtins::hints::DECORATIONS).is_some() =>
        {
            SpaceSet::ANY.0
        }
        Some(Opcode::AddrSpaceCast) if is_blank(pointer.operand(0)) => 0,
        Some(Opcode::AddrSpaceCast) => match pointer.operand(0).ty().space() {
            from @ (PRIVATE | CONSTANT | LOCAL) => 1 << from,
            from if space::is_global(from) => 1 << from,
            _ => SpaceSet::ANY.0,
        },
        None | Some(Opcode::Call) => SpaceSet::ANY.0,
        _ if is_shared => SpaceSet::ANY.0,
        _ => FROM_MEMORY,
    }
}

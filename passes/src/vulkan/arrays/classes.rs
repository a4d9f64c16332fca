//! Finds the variables of one address space that a single pointer may point into.
//!
//! Pointers that meet in a phi, a select or a parameter are in one class. All that come from memory or from an integer
//! are in one class too, and if there is an access through that, so is each whose address goes there.

use builtins::friendly::Friendly;
use builtins::vulkan::Call;
use ir::{Function, Instruction, Opcode, Value, ValueKind};
use rustc_hash::FxHashMap;

use crate::analysis::{Analyses, Callee};
use crate::session::Session;

/// All lists are in program order.
#[derive(Default)]
pub(super) struct Class<'c> {
    /// Allocas, or local variables and local parameters of the kernel.
    pub(super) variables: Vec<Value<'c>>,
    /// Loads, stores and atomics.
    pub(super) accesses: Vec<Instruction<'c>>,
}

pub(super) struct Classes<'c> {
    pub(super) classes: Vec<Class<'c>>,
    /// Each operand that is a variable: its user, its position and that variable.
    pub(super) mentions: Vec<(Instruction<'c>, u32, Value<'c>)>,
    /// The `getelementptr`s.
    pub(super) steps: Vec<Instruction<'c>>,
}

pub(super) fn is_in(value: Value<'_>, space: u32) -> bool {
    let ty = value.ty();
    ty.is_pointer() && ty.space() == space && value.kind() != ValueKind::Function
}

/// The address of a load, a store or an atomic, unless that is an element already.
pub(super) fn address_of<'c>(analyses: &Analyses<'c>, access: Instruction<'c>) -> Option<Value<'c>> {
    let address = match (access.opcode(), analyses.callees.called_by(access)) {
        (Opcode::Load | Opcode::Store, _) => access.address(),
        (_, Some(Callee::Friendly(Friendly::Core { form, .. }, _)))
            if form.row.class == module::table::Class::Atomic =>
        {
            access.operand(0)
        }
        _ => return None,
    };
    let source = address.as_instruction().and_then(|call| analyses.callees.called_by(call));
    (!matches!(source, Some(Callee::Vulkan(Call::Element)))).then_some(address)
}

fn is_variable(pointer: Value<'_>) -> bool {
    match pointer.kind() {
        ValueKind::Variable => true,
        ValueKind::Argument => pointer.as_parameter().is_some_and(|(function, _)| function.is_kernel()),
        _ => pointer.operation() == Some(Opcode::Alloca),
    }
}

/// The node of all pointers that come from elsewhere.
const OUTSIDE: usize = 0;

/// Sets of pointers. A function stands for its result.
struct Sets<'c> {
    nodes: FxHashMap<Value<'c>, usize>,
    parents: Vec<usize>,
    variables: Vec<Value<'c>>,
}

impl<'c> Sets<'c> {
    fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn of(&mut self, pointer: Value<'c>) -> usize {
        let node = *self.nodes.entry(pointer).or_insert_with(|| {
            self.variables.extend(is_variable(pointer).then_some(pointer));
            self.parents.push(self.parents.len());
            self.parents.len() - 1
        });
        self.root(node)
    }

    /// Null points into nothing.
    fn join(&mut self, first: Value<'c>, second: Value<'c>) {
        if !matches!(second.kind(), ValueKind::Null | ValueKind::Undefined) {
            let (first, second) = (self.of(first), self.of(second));
            self.parents[first.max(second)] = first.min(second);
        }
    }

    fn join_outside(&mut self, pointer: Value<'c>) {
        let own = self.of(pointer);
        self.parents[own] = OUTSIDE;
    }
}

impl<'c> Classes<'c> {
    pub(super) fn find(session: &Session<'c>, functions: &[Function<'c>], space: u32) -> Self {
        let mut sets = Sets { nodes: FxHashMap::default(), parents: vec![OUTSIDE], variables: Vec::new() };
        let (mut accesses, mut escaping, mut mentions, mut steps) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for user in functions.iter().flat_map(|function| function.instructions()) {
            let opcode = user.opcode();
            let callee = user.callee().filter(|callee| !callee.is_declaration());
            let mut parameters = callee.into_iter().flat_map(Function::parameters);
            for (position, operand) in (0..).zip(user.operands()) {
                let parameter = parameters.next();
                if !is_in(operand, space) {
                    continue;
                }
                if is_variable(operand) {
                    sets.of(operand);
                    mentions.push((user, position, operand));
                }
                match (opcode, parameter) {
                    (Opcode::GetElementPtr, _) if operand.kind() == ValueKind::Null => {
                        sets.join_outside(*user)
                    }
                    (Opcode::GetElementPtr | Opcode::Phi | Opcode::Select | Opcode::BitCast, _) => {
                        sets.join(*user, operand)
                    }
                    (Opcode::Ret, _) => sets.join(user.function().value(), operand),
                    (Opcode::Call, Some(parameter)) => sets.join(parameter, operand),
                    (Opcode::ICmp, _) => {}
                    (Opcode::Load | Opcode::Store | Opcode::Call, _)
                        if position == u32::from(opcode == Opcode::Store) =>
                    {
                        accesses.extend(address_of(session.analyses, user).map(|address| (user, address)));
                    }
                    _ => escaping.push(operand),
                }
            }
            match (opcode, callee) {
                _ if !is_in(*user, space) => {}
                (Opcode::GetElementPtr, _) => steps.push(user),
                (Opcode::Alloca | Opcode::Phi | Opcode::Select | Opcode::BitCast, _) => _ = sets.of(*user),
                (_, Some(callee)) => sets.join(*user, callee.value()),
                _ => sets.join_outside(*user),
            }
        }
        if accesses.iter().any(|access| sets.of(access.1) == OUTSIDE) {
            escaping
                .into_iter()
                .filter(|pointer| pointer.kind() != ValueKind::Null)
                .for_each(|pointer| sets.join_outside(pointer));
        }
        let (mut classes, mut positions) = (Vec::<Class<'c>>::new(), FxHashMap::default());
        let members = sets.variables.clone().into_iter().map(|variable| (variable, None));
        for (pointer, access) in
            members.chain(accesses.into_iter().map(|(access, address)| (address, Some(access))))
        {
            let position = *positions.entry(sets.of(pointer)).or_insert(classes.len());
            classes.resize_with(classes.len().max(position + 1), Class::default);
            match access {
                Some(access) => classes[position].accesses.push(access),
                None => classes[position].variables.push(pointer),
            }
        }
        Self { classes, mentions, steps }
    }
}

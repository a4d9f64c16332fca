//! Finds every value that holds a handle, by unifying those that flow into each other.

use builtins::handles::Handle;
use ir::{Context, Function, Instruction, Opcode, Type, TypeKind, Value};
use module::spirv::AccessQualifier;
use rustc_hash::FxHashMap;

use super::stated::{self, Stated};
use crate::analysis::Callee;
use crate::session::Session;
use crate::support::addresses::uncast;

/// SPIR 1.2 has samplers as `i32`.
pub(super) fn may_be_handle(ty: Type<'_>) -> bool {
    ty.is_pointer() || ty.kind() == TypeKind::Int && ty.bits() == 32
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder<'c> {
    Value(Value<'c>),
    /// An operand. Each use of a constant has a type of its own.
    Use(Instruction<'c>, u32),
    Result(Function<'c>),
    Memory(Value<'c>),
    /// A member, in all structs of a type.
    Member(Type<'c>, u64),
}

impl<'c> Holder<'c> {
    pub(super) fn memory_at(address: Value<'c>) -> Self {
        let address = uncast(address);
        let is_member = address.operation() == Some(Opcode::GetElementPtr)
            && address.operand_count() == 3
            && address.source_type().kind() == TypeKind::Struct;
        match is_member.then(|| address.operand(2).as_uint()).flatten() {
            Some(index) => Self::Member(address.source_type(), index),
            None => Self::Memory(address),
        }
    }
}

pub(super) struct Solution<'c> {
    context: &'c Context,
    nodes: FxHashMap<Holder<'c>, usize>,
    parents: Vec<usize>,
    /// By root.
    handles: FxHashMap<usize, Handle>,
}

impl<'c> Solution<'c> {
    pub(super) fn of(session: &Session<'c>, functions: &[Function<'c>]) -> Self {
        let mut solution = Self {
            context: session.context,
            nodes: FxHashMap::default(),
            parents: Vec::new(),
            handles: FxHashMap::default(),
        };
        let mut builtins = Vec::new();
        for instruction in functions.iter().flat_map(|function| function.instructions()) {
            match session.analyses.callees.called_by(instruction) {
                Some(Callee::UntypedHandles(stated)) => {
                    (0..instruction.arguments().len() as u32)
                        .for_each(|position| _ = solution.operand(instruction, position));
                    builtins.push((instruction, stated));
                }
                Some(Callee::Ordinary) | None => solution.follow(instruction),
                Some(_) => {}
            }
        }
        // Metadata knows an image's access best, so it speaks first.
        for &function in functions {
            solution.state_parameters(function, stated::by_metadata(function));
        }
        for (call, stated) in &builtins {
            solution.state_call(*call, stated);
        }
        for &function in functions {
            if matches!(session.analyses.callees.of(function), Callee::Ordinary) {
                solution.state_parameters(function, stated::by_name(function));
            }
        }
        for (call, _) in &builtins {
            solution.state_sampled_image(*call);
        }
        solution.include_users_of_results(session, functions);
        solution
    }

    /// A built-in whose name says nothing, such as OpImageSampleExplicitLod's, takes whatever it is given.
    fn include_users_of_results(&mut self, session: &Session<'c>, functions: &[Function<'c>]) {
        for call in functions.iter().flat_map(|function| function.instructions()) {
            if matches!(session.analyses.callees.called_by(call), Some(Callee::Friendly(..))) {
                (0..call.arguments().len() as u32).for_each(|position| _ = self.operand(call, position));
            }
        }
    }

    pub(super) fn type_of(&self, holder: Holder<'c>) -> Option<Type<'c>> {
        self.handle(holder).map(|handle| stated::handle_type(self.context, &handle))
    }

    fn handle(&self, holder: Holder<'c>) -> Option<Handle> {
        let mut node = *self.nodes.get(&holder)?;
        while self.parents[node] != node {
            node = self.parents[node];
        }
        Some(self.handles.get(&node)?.clone().or_access(AccessQualifier::ReadOnly))
    }

    fn follow(&mut self, instruction: Instruction<'c>) {
        let result = may_be_handle(instruction.ty()).then_some(Holder::Value(*instruction));
        let (first, target) = match instruction.opcode() {
            Opcode::Load => return self.unify(result, Some(Holder::memory_at(instruction.address()))),
            Opcode::Store => {
                let stored = self.operand(instruction, 0);
                return self.unify(stored, Some(Holder::memory_at(instruction.address())));
            }
            Opcode::Call => {
                let Some(callee) =
                    instruction.callee().filter(|callee| callee.signature() == instruction.called_type())
                else {
                    return;
                };
                for (position, parameter) in (0..).zip(callee.parameters()) {
                    let argument = self.operand(instruction, position);
                    self.unify(argument, Some(Holder::Value(parameter)));
                }
                return self.unify(result, Some(Holder::Result(callee)));
            }
            Opcode::Ret => (0, Some(Holder::Result(instruction.function()))),
            Opcode::Select => (1, result),
            Opcode::Phi | Opcode::AddrSpaceCast | Opcode::BitCast | Opcode::Freeze => (0, result),
            _ => return,
        };
        for position in first..instruction.operand_count() {
            let source = self.operand(instruction, position);
            self.unify(source, target);
        }
    }

    fn operand(&mut self, user: Instruction<'c>, position: u32) -> Option<Holder<'c>> {
        let value = user.operand(position);
        let holder = may_be_handle(value.ty()).then_some(Holder::Use(user, position));
        self.unify(holder, (!value.is_constant()).then_some(Holder::Value(value)));
        holder
    }

    fn root(&mut self, holder: Holder<'c>) -> usize {
        let fresh = self.parents.len();
        let mut node = *self.nodes.entry(holder).or_insert(fresh);
        self.parents.extend((node == fresh).then_some(fresh));
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    /// The newer node goes under the older, so that one which is added late leaves the roots as they are.
    fn unify(&mut self, first: Option<Holder<'c>>, second: Option<Holder<'c>>) {
        if let (Some(first), Some(second)) = (first, second) {
            let (second, first) = (self.root(second), self.root(first));
            self.parents[first.max(second)] = first.min(second);
        }
    }

    fn state(&mut self, holder: Holder<'c>, handle: &Handle) {
        let root = self.root(holder);
        if self.handles.get(&root).is_none_or(Handle::lacks_access) {
            self.handles.insert(root, handle.clone());
        }
    }

    fn state_call(&mut self, call: Instruction<'c>, stated: &[(u32, Handle)]) {
        for (position, handle) in stated {
            self.state(
                position.checked_sub(1).map_or(Holder::Value(*call), |at| Holder::Use(call, at)),
                handle,
            );
        }
    }

    /// The result of OpSampledImage has the parameters of its image.
    fn state_sampled_image(&mut self, call: Instruction<'c>) {
        let is_pairing = call.ty().is_pointer() && crate::support::calls::is_pairing(call);
        if is_pairing && let Some(image) = self.handle(Holder::Use(call, 0)) {
            self.state(Holder::Value(*call), &Handle { kind: "SampledImage".into(), ..image });
        }
    }

    fn state_parameters(&mut self, function: Function<'c>, stated: Stated) {
        let parameters: Vec<_> = function.parameters().collect();
        stated.iter().for_each(|(position, handle)| {
            self.state(Holder::Value(parameters[*position as usize - 1]), handle)
        });
    }
}

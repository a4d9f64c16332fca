//! Replaces one kind of type by another in every value of a module.
//!
//! A pass says what becomes of the types that it cares about and of the operations on them. This does the
//! rest: aggregates that hold them, constants, signatures, phis, selects, calls and returns. A value that
//! is split becomes an aggregate of its parts, so every value still maps to exactly one.
//!
//! Memory is not retyped: `memory::layout` and `memory::accesses` have made it independent of value types.

use std::cell::RefCell;

use ir::{Function, Instruction, Opcode, Type, TypeKind, Value, ValueKind};
use module::{Diagnostic, Error};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Callee, Facts, call_graph};
use crate::session::{Session, place_of};

/// What an instruction becomes. `None` if the same operation on the retyped operands is right.
pub(crate) type Retyped<'c> = Result<Option<Value<'c>>, Diagnostic>;

/// What a retyping pass decides.
pub(crate) trait Retyping<'c> {
    /// What replaces `ty`. For `None`, an aggregate is retyped member by member and any other type stays.
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>>;

    /// A constant of a leaf type, other than zero, undef and poison, in the type that replaces it.
    fn leaf_constant(&self, constant: Value<'c>, to: Type<'c>) -> Value<'c>;

    /// Computes `old`, as a `to`, from its retyped operands.
    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c>;

    /// Makes a leaf that comes from outside the module, and had the type `was`, fit for use.
    fn admit(&self, value: Value<'c>, _was: Type<'c>) -> Value<'c> {
        value
    }

    fn undefined(&self, to: Type<'c>) -> Value<'c> {
        to.undef()
    }

    /// Whether the parameters of kernels stay as they are. [`Self::admit`] then gets each in its old type.
    fn keeps_kernels(&self) -> bool {
        self.retypes_builtins()
    }

    /// Whether built-ins work on the new types as they did on the old.
    fn retypes_builtins(&self) -> bool {
        false
    }
}

/// Retypes all signatures, and the bodies that hold one of `work` or have a retyped parameter.
pub(crate) fn retype<'c>(
    session: &Session<'c>,
    pass: &dyn Retyping<'c>,
    work: &[Instruction<'c>],
) -> Result<(), Error> {
    let mut retyper = Retyper::new(session, pass);
    let mut bodies = call_graph::functions_of(session.module, work);
    let mut superseded = FxHashMap::default();
    for old in session.module.functions() {
        let signature = retyper.ty(old.signature());
        if signature != old.signature() && retyper.has_own_signature(old) {
            let new = old.sibling(signature);
            new.take_over(old);
            superseded.insert(old, new);
            bodies.push(old);
        }
    }
    let mut faults = Vec::new();
    let mut done = FxHashSet::default();
    for &old in bodies.iter().filter(|&&old| done.insert(old)) {
        let new = superseded.get(&old).copied().unwrap_or(old);
        if !new.is_declaration() {
            retyper.body(old, new, &mut faults);
        }
    }
    superseded.into_keys().for_each(|old| session.module.erase_global(*old));
    Error::from_all(faults)
}

/// The operands, less a callee that is named: that is a pointer, but never a value that is retyped.
fn inputs(instruction: Instruction<'_>) -> ir::List<Value<'_>> {
    if instruction.opcode() == Opcode::Call {
        let callee = instruction.called_value();
        let is_named = matches!(callee.kind(), ValueKind::Function | ValueKind::InlineAssembly);
        instruction.arguments().into_iter().chain((!is_named).then_some(callee)).collect()
    } else {
        instruction.operands().collect()
    }
}

pub(crate) struct Retyper<'a, 'c> {
    session: &'a Session<'c>,
    pass: &'a dyn Retyping<'c>,
    types: RefCell<FxHashMap<Type<'c>, Type<'c>>>,
    values: FxHashMap<Value<'c>, Value<'c>>,
}

impl<'a, 'c> Retyper<'a, 'c> {
    pub(crate) fn new(session: &'a Session<'c>, pass: &'a dyn Retyping<'c>) -> Self {
        Self { session, pass, types: RefCell::default(), values: FxHashMap::default() }
    }

    pub(crate) fn ty(&self, old: Type<'c>) -> Type<'c> {
        if let Some(&new) = self.types.borrow().get(&old) {
            return new;
        }
        let parts = || old.parts().into_iter().map(|part| self.ty(part)).collect::<ir::List<_>>();
        let new = self.pass.leaf_type(old).unwrap_or_else(|| match old.kind() {
            _ if self.session.analyses.types.of(old).contains(Facts::PAST_LIMIT) => old,
            TypeKind::Array => self.ty(old.element()).array(old.length()),
            TypeKind::Struct if parts() != old.parts() => {
                self.session.context.structure(&parts(), old.is_packed())
            }
            TypeKind::Function => self.ty(old.result()).function(&parts()[1..], old.is_variadic()),
            _ => old,
        });
        self.types.borrow_mut().insert(old, new);
        new
    }

    pub(crate) fn value(&self, old: Value<'c>) -> Value<'c> {
        let to = self.ty(old.ty());
        if to == old.ty() {
            return old;
        }
        match old.kind() {
            // Only an instruction that failed to be retyped has no entry.
            ValueKind::Instruction | ValueKind::Argument => {
                self.values.get(&old).copied().unwrap_or(to.poison())
            }
            ValueKind::Undefined => self.pass.undefined(to),
            _ if old.is_zero() => to.zero(),
            _ if self.pass.leaf_type(old.ty()).is_some() => self.pass.leaf_constant(old, to),
            _ => {
                let members = (0..to.length()).filter_map(|index| old.member(index));
                to.composite(&members.map(|member| self.value(member)).collect::<Vec<_>>())
            }
        }
    }

    /// Retypes the contents of global variables, for a pass whose new types are laid out like the old.
    pub(crate) fn variables(&self) {
        for old in self.session.module.variables() {
            let ty = self.ty(old.value_type());
            if ty != old.value_type() {
                let new = old.successor(ty, old.ty().space());
                old.initializer().inspect(|&value| new.set_initializer(self.value(value)));
                self.session.replace_global(old, *new);
            }
        }
    }

    fn changes(&self, value: Value<'c>) -> bool {
        self.ty(value.ty()) != value.ty()
    }

    /// Kernels face the host, and built-ins are defined on their types.
    fn has_own_signature(&self, function: Function<'c>) -> bool {
        match self.session.analyses.callees.of(function) {
            Callee::Ordinary => !function.is_kernel() || !self.pass.keeps_kernels(),
            Callee::Intrinsic(..) => false,
            _ => self.pass.retypes_builtins(),
        }
    }

    fn admit(&self, value: Value<'c>, was: Type<'c>) -> Value<'c> {
        if self.pass.leaf_type(was).is_some() {
            return self.pass.admit(value, was);
        }
        if self.ty(was) == was {
            return value;
        }
        let members = (0..)
            .zip(self.session.members(value))
            .map(|(index, member)| self.admit(member, was.member(index)));
        self.session.compose(self.ty(was), &members.collect::<Vec<_>>())
    }

    fn body(&mut self, old_function: Function<'c>, function: Function<'c>, faults: &mut Vec<Diagnostic>) {
        let session = self.session;
        let instructions = function.reverse_post_order().into_iter().flat_map(ir::Block::instructions);
        let affected: Vec<_> = instructions
            .filter(|old| self.changes(**old) || inputs(*old).iter().any(|&input| self.changes(input)))
            .collect();

        self.values.clear();
        session.position_at_start(function);
        for (old, new) in old_function.parameters().zip(function.parameters()) {
            new.take_name(old);
            match (self.changes(old), function.linkage()) {
                (false, _) => old.replace_uses(new),
                (true, ir::Linkage::Internal) if old != new => _ = self.values.insert(old, new),
                (true, _) => _ = self.values.insert(old, self.admit(new, old.ty())),
            }
        }
        let mut split_phis = FxHashMap::default();
        for &old in &affected {
            session.position_before(old);
            if let Some(parts) = self.split_phi(old) {
                session.position_after(old);
                let members: Vec<_> = parts.iter().map(|part| **part).collect();
                self.values.insert(*old, session.compose(self.ty(old.ty()), &members));
                split_phis.insert(old, parts);
                continue;
            }
            match self.instruction(old) {
                Ok(new) if self.changes(*old) => _ = self.values.insert(*old, new),
                Ok(_) if old.ty().is_void() => {}
                Ok(new) => {
                    if new.is_constant() {
                        session.record_users(*old);
                    }
                    old.replace_uses(new);
                }
                Err(_) if faults.len() >= crate::places::MOST_FAULTS => {}
                Err(fault) => faults.push(fault.at(place_of(old))),
            }
        }
        for &old in affected.iter().filter(|old| old.opcode() == Opcode::Phi) {
            self.fill_phi(old, &split_phis.remove(&old).unwrap_or_default());
        }
        let retyped = old_function.parameters().chain(affected.iter().map(|old| **old));
        for old in retyped.filter(|old| old.is_in_debug_record()) {
            self.values.get(&old).inspect(|&&new| super::debug::follow(old, new));
        }
        affected.into_iter().rev().for_each(|old| session.module.erase(old));
    }

    /// A phi for each part of a value that is split. Drivers do not vectorize a loop that has a phi of an aggregate.
    fn split_phi(&self, old: Instruction<'c>) -> Option<Vec<Instruction<'c>>> {
        const MOST_PARTS: u64 = 16;
        let to = (old.opcode() == Opcode::Phi).then(|| self.pass.leaf_type(old.ty()))??;
        let is_split = to.is_aggregate() && (1..=MOST_PARTS).contains(&to.length());
        is_split.then(|| (0..to.length()).map(|index| self.session.phi(to.member(index))).collect())
    }

    /// `parts` are those of [`Self::split_phi`], if it gave any.
    fn fill_phi(&self, old: Instruction<'c>, parts: &[Instruction<'c>]) {
        if parts.is_empty() {
            let new = self.values[&*old].as_instruction().expect("a phi");
            return old.incoming().for_each(|(value, from)| new.add_incoming(self.value(value), from));
        }
        // A predecessor with several edges must give each the same value.
        let mut given = FxHashMap::default();
        for (value, from) in old.incoming() {
            self.session.position_before(from.terminator());
            let members = given.entry(from).or_insert_with(|| self.session.members(self.value(value)));
            parts.iter().zip(members).for_each(|(part, member)| part.add_incoming(*member, from));
        }
    }

    fn instruction(&self, old: Instruction<'c>) -> Result<Value<'c>, Diagnostic> {
        let (session, to) = (self.session, self.ty(old.ty()));
        if old.opcode() == Opcode::Phi {
            return Ok(*session.phi(to));
        }
        let operands: Vec<_> = inputs(old).into_iter().map(|input| self.value(input)).collect();
        match old.opcode() {
            Opcode::ExtractValue => return Ok(session.nested_member(operands[0], &old.indices())),
            Opcode::InsertValue => {
                return Ok(session.with_nested_member(operands[0], &old.indices(), operands[1]));
            }
            Opcode::Ret => return Ok(*session.ret(Some(operands[0]))),
            Opcode::Call if old.called_value().kind() == ValueKind::InlineAssembly => {
                return Err(Diagnostic::unsupported(
                    "inline assembly has an operand of a type that the target lacks",
                ));
            }
            Opcode::Call
                if let (None, Some((&callee, arguments))) = (old.callee(), operands.split_last()) =>
            {
                let new = session.call_pointer(self.ty(old.called_type()), callee, arguments);
                new.copy_call_site(old);
                return Ok(self.admit(*new, old.ty()));
            }
            Opcode::Freeze => return Ok(session.freeze(operands[0])),
            Opcode::Select if old.ty().is_aggregate() => {
                return Ok(session.select(operands[0], operands[1], operands[2]));
            }
            _ => {}
        }
        if let Some(new) = self.pass.operation(old, &operands, to)? {
            return Ok(new);
        }
        let Some(callee) = old.callee() else {
            return Ok(session
                .repeat(old, &operands, to)
                .unwrap_or_else(|| *session.copy_with(old, &operands, to)));
        };
        if callee.signature() != self.ty(old.called_type()) {
            return Err(Diagnostic::unsupported(format!("{} is not defined for these types", callee.name())));
        }
        let new = *session.call_like(old, callee, &operands);
        Ok(if callee.is_declaration() { self.admit(new, old.ty()) } else { new })
    }
}

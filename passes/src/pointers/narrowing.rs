//! Moves pointers from a wide address space to the narrower ones that an analysis has found for them.
//!
//! Each such value first changes its type between two casts, so the IR stays valid. Then the casts cancel in pairs,
//! and what reads or writes through a cast takes its source.

use builtins::friendly::Friendly;
use builtins::space::{self, CONSTANT, GENERIC, GLOBAL, LOCAL};
use ir::{Function, Instruction, Opcode, Type, Value, ValueKind};
use module::spirv::{MemorySemantics, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pointer_casts::is_native;
use crate::analysis::Callee;
use crate::analysis::accessing::{Access, access_at};
use crate::analysis::call_graph::returns_of;
use crate::analysis::call_graph::{calls_of, functions_of};
use crate::analysis::pointer_flow::{Flow, Node, defined_callee, is_blank};
use crate::session::Session;

/// `functions` hold all the pointers for which `space_of` has an answer.
pub(super) fn narrow<'c>(
    session: &Session<'c>,
    wide: u32,
    functions: &[Function<'c>],
    flow: &Flow<'c>,
    space_of: &dyn Fn(Node<'c>) -> Option<u32>,
) {
    let narrowing = Narrowing { session, wide: session.context.pointer(wide) };
    let narrowed =
        |node, ty| (ty == narrowing.wide).then(|| space_of(node))?.map(|to| session.context.pointer(to));

    // All is decided first, since the answers of `flow` do not outlast a change.
    let (mut values, mut signatures) = (Vec::new(), Vec::new());
    for &function in functions {
        for old in function.instructions() {
            let found = match old.opcode() {
                Opcode::Alloca if flow.is_slot(*old) => narrowed(Node::Slot(old), old.allocated_type()),
                Opcode::GetElementPtr | Opcode::Phi | Opcode::Select | Opcode::Load | Opcode::IntToPtr => {
                    narrowed(Node::Value(*old), old.ty())
                }
                _ => None,
            };
            values.extend(found.map(|ty| (old, ty)));
        }
        let result = function.signature().result();
        let parameters =
            function.parameters().map(|own| narrowed(Node::Value(own), own.ty()).unwrap_or(own.ty()));
        let result = narrowed(Node::Result(function), result).unwrap_or(result);
        let signature = result.function(&parameters.collect::<Vec<_>>(), function.signature().is_variadic());
        signatures.push((signature != function.signature() && flow.is_closed(function)).then_some(signature));
    }

    values.into_iter().for_each(|(old, ty)| narrowing.value(old, ty));
    let changed = functions.iter().zip(signatures);
    let mut functions: Vec<_> =
        changed.map(|(&old, new)| new.map_or(old, |new| narrowing.function(old, new))).collect();
    let callers = functions.iter().flat_map(|&function| calls_of(function));
    let stale: Vec<_> = callers.filter(|&call| defined_callee(call).is_none()).collect();
    for caller in functions_of(session.module, &stale) {
        let is_stale =
            |call: &Instruction<'c>| call.callee().is_some_and(|to| to.signature() != call.called_type());
        caller
            .instructions()
            .filter(is_stale)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|call| narrowing.call(call));
        functions.push(caller);
    }
    let mut seen = FxHashSet::default();
    for function in functions.into_iter().filter(|&function| seen.insert(function)) {
        let blocks = function.reverse_post_order().into_iter();
        blocks
            .flat_map(ir::Block::instructions)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|user| narrowing.user(user));
        narrowing.erase_unused_casts(function);
    }
}

struct Narrowing<'a, 'c> {
    session: &'a Session<'c>,
    wide: Type<'c>,
}

impl<'c> Narrowing<'_, 'c> {
    fn convert(&self, pointer: Value<'c>, to: Type<'c>) -> Value<'c> {
        match pointer.kind() {
            _ if pointer.ty() == to => pointer,
            ValueKind::Null => to.zero(),
            ValueKind::Undefined => to.undef(),
            _ => self.session.cast(Opcode::AddrSpaceCast, pointer, to),
        }
    }

    fn convert_operand(&self, user: Instruction<'c>, position: u32, to: Type<'c>) {
        self.session.position_for_operand(user, position);
        user.set_operand(position, self.convert(user.operand(position), to));
    }

    fn value(&self, old: Instruction<'c>, ty: Type<'c>) {
        let session = self.session;
        let uses: Vec<_> =
            old.uses().into_iter().filter_map(|(user, at)| Some((user.as_instruction()?, at))).collect();
        if old.opcode() == Opcode::Alloca {
            for &(store, _) in uses.iter().filter(|(user, _)| user.opcode() == Opcode::Store) {
                self.convert_operand(store, 0, ty);
                session.record(store);
            }
            session.position_before(old);
            return session.replace(old, *session.alloca(ty, None, old.alignment()));
        }
        old.set_pointer_type(ty);
        session.record(old);
        session.position_after(old);
        let widened = self.convert(*old, self.wide);
        uses.into_iter().for_each(|(user, position)| user.set_operand(position, widened));
        match old.opcode() {
            Opcode::GetElementPtr => self.convert_operand(old, 0, ty),
            Opcode::Select => (1..3).for_each(|position| self.convert_operand(old, position, ty)),
            Opcode::Phi => {
                // A predecessor with several edges must give each the same value.
                let mut given = FxHashMap::default();
                for (position, (value, from)) in (0..).zip(old.incoming()) {
                    session.position_before(from.terminator());
                    old.set_operand(position, *given.entry(from).or_insert_with(|| self.convert(value, ty)));
                }
            }
            _ => {}
        }
    }

    fn function(&self, old: Function<'c>, signature: Type<'c>) -> Function<'c> {
        let (session, new) = (self.session, old.sibling(signature));
        new.take_over(old);
        session.position_after_variables(new);
        for (before, after) in old.parameters().zip(new.parameters()) {
            after.take_name(before);
            before.replace_uses(self.convert(after, before.ty()));
        }
        if signature.result() != old.signature().result() {
            returns_of(new).for_each(|exit| self.convert_operand(exit, 0, signature.result()));
        }
        session.module.erase_global(*old);
        new
    }

    fn call(&self, old: Instruction<'c>) {
        let (session, callee) = (self.session, old.callee().expect("a direct call"));
        session.position_before(old);
        let pairs = old.arguments().into_iter().zip(callee.signature().parameters());
        let arguments: Vec<_> = pairs.map(|(argument, ty)| self.convert(argument, ty)).collect();
        let new = *session.call_like(old, callee, &arguments);
        new.take_name(*old);
        session.replace(old, self.convert(new, old.ty()));
    }

    /// What `pointer` is a cast of, if it is wide.
    fn source(&self, pointer: Value<'c>) -> Option<Value<'c>> {
        (pointer.ty() == self.wide).then(|| uncast(pointer))?
    }

    /// Has `user` do without the casts among its operands, where it can.
    fn user(&self, user: Instruction<'c>) {
        let session = self.session;
        let is_cast = |operand| self.source(operand).is_some();
        if user.is_erased() || !user.operands().any(is_cast) {
            return;
        }
        session.position_before(user);
        let mut operands: Vec<_> = user.operands().collect();
        for (position, operand) in (0..).zip(&mut operands) {
            let Some(source) = self.source(*operand) else { continue };
            let from = source.ty().space();
            match access_at(session.analyses, user, position) {
                Access::Cast => return self.replace_cast(user, self.convert(source, user.ty())),
                Access::Query => return session.replace(user, self.answer(user, source)),
                Access::Compare => return self.compare(user, source.ty()),
                Access::Write if from == CONSTANT => {
                    *operand = self.convert(source, session.context.pointer(GLOBAL))
                }
                Access::Read | Access::Write | Access::Atomic => *operand = source,
                // The host writes an address of global memory with the same bits into pointers of both kinds.
                Access::Escape
                    if from == GLOBAL && matches!(user.opcode(), Opcode::PtrToInt | Opcode::Store) =>
                {
                    *operand = source
                }
                Access::Escape => {}
            }
        }
        if !user.operands().eq(operands.iter().copied()) {
            session.replace(user, session.with_pointers(user, &operands));
        }
    }

    /// The cast has no name and no hints to hand on.
    fn replace_cast(&self, cast: Instruction<'c>, by: Value<'c>) {
        if by.is_constant() {
            self.session.record_users(*cast);
        }
        cast.replace_uses(by);
        self.session.module.erase(cast);
    }

    fn compare(&self, comparison: Instruction<'c>, ty: Type<'c>) {
        let narrow = |position| {
            let pointer = comparison.operand(position);
            let source = self.source(pointer).unwrap_or(pointer);
            (source.ty() == ty || is_blank(source)).then(|| self.convert(source, ty))
        };
        if let (Some(left), Some(right)) = (narrow(0), narrow(1)) {
            self.session.replace(comparison, self.session.icmp(comparison.int_predicate(), left, right));
        }
    }

    /// What a built-in that asks for the address space of `source` gives.
    fn answer(&self, query: Instruction<'c>, source: Value<'c>) -> Value<'c> {
        let coarse = |own: u32| if own == CONSTANT || space::is_global(own) { GLOBAL } else { own };
        let (from, ty) = (coarse(source.ty().space()), query.ty());
        match self.session.analyses.callees.called_by(query) {
            Some(Callee::Friendly(Friendly::Core { form, .. }, _))
                if form.opcode == Op::GenericPtrMemSemantics =>
            {
                ty.uint(memory_of(from).bits().into())
            }
            _ if coarse(ty.space()) == from => self.convert(source, ty),
            _ => ty.zero(),
        }
    }

    fn erase_unused_casts(&self, function: Function<'c>) {
        for cast in function.instructions().collect::<Vec<_>>().into_iter().rev() {
            if let Some(source) = self.source(*cast).filter(|_| !cast.is_used()) {
                if cast.is_in_debug_record() && !source.is_constant() {
                    crate::support::debug::follow(*cast, source);
                }
                self.session.module.erase(cast);
            }
        }
    }
}

/// What OpGenericPtrMemSemantics gives. A fence on private memory may be of any kind, and drivers say global.
pub(super) fn memory_of(space: u32) -> MemorySemantics {
    if space == LOCAL { MemorySemantics::WORKGROUP_MEMORY } else { MemorySemantics::CROSS_WORKGROUP_MEMORY }
}

/// What `pointer` is a cast of, if that is in a narrower address space and no hint would be lost with the cast.
pub(super) fn uncast(pointer: Value<'_>) -> Option<Value<'_>> {
    let source = (pointer.operation() == Some(Opcode::AddrSpaceCast)).then(|| pointer.operand(0))?;
    let has_hints =
        pointer.as_instruction().is_some() && pointer.metadata(builtins::hints::DECORATIONS).is_some();
    let (from, to) = (source.ty().space(), pointer.ty().space());
    (!has_hints && (from == CONSTANT || to == GENERIC && is_native(from, to))).then_some(source)
}

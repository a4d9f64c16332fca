//! Keeps arrays out of the signatures of functions. Intel's GPU compiler crashes on one, even inside a struct,
//! and other passes make them of wide integers and long vectors.
//!
//! ```text
//! define [2 x i64] @f([2 x i64] %a)      →   define { i64, i64 } @f({ i64, i64 } %a)
//! define [99 x i8] @g([99 x i8] %a)      →   define void @g(ptr %a, ptr %result)
//! ```
//!
//! A small value travels as a struct of its members, and a large one in a private variable of the caller.
//! So does one that holds a generic pointer or a byte, on which that compiler can crash or hang.
//! Mesa refuses an empty struct, which travels as a byte.

use ir::{Function, Instruction, Slot, Type, TypeKind, Value};
use module::Error;

use crate::analysis::call_graph::returns_of;
use crate::analysis::sizes::leaf_count;
use crate::analysis::{Analyses, Callee, Facts};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;
use ir::Opcode;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Arrays, and structs with generic pointers or bytes, in signatures, to plain structs or private copies",
    triggers: &[
        Trigger::Typed(&[Opcode::Call], Facts::UNPASSABLE, |site| {
            applies_to_call(site.analyses, site.instruction)
        }),
        Trigger::Function(|session, function| applies_to_function(session.analyses, function)),
    ],
    splits_values: false,
    ..Pass::new("spirv-array-signatures", Phase::Finish, Body::Module(run))
};

/// Past this many scalars, a copy through memory is smaller than one of each member.
const MOST_IN_STRUCT: u64 = 32;

fn applies_to_function<'c>(analyses: &Analyses<'c>, function: Function<'c>) -> bool {
    analyses.types.of(function.signature()).contains(Facts::UNPASSABLE)
        && matches!(analyses.callees.of(function), Callee::Ordinary)
}

fn applies_to_call<'c>(analyses: &Analyses<'c>, call: Instruction<'c>) -> bool {
    match call.callee() {
        Some(callee) => matches!(analyses.callees.of(callee), Callee::Ordinary),
        None => call.called_value().kind() != ir::ValueKind::InlineAssembly,
    }
}

fn run<'c>(session: &Session<'c>, calls: &[Instruction<'c>]) -> Result<(), Error> {
    let passing = Passing(session);
    for function in session.module.functions() {
        if applies_to_function(session.analyses, function) {
            passing.function(function);
        }
    }
    calls.iter().for_each(|&call| passing.call(call));
    Ok(())
}

struct Passing<'a, 'c>(&'a Session<'c>);

impl<'c> Passing<'_, 'c> {
    fn is_unpassable(&self, ty: Type<'c>) -> bool {
        self.0.analyses.types.of(ty).contains(Facts::UNPASSABLE)
    }

    fn is_in_memory(&self, ty: Type<'c>) -> bool {
        self.is_unpassable(ty)
            && (leaf_count(ty) > MOST_IN_STRUCT
                || self.0.analyses.types.of(ty).intersects(Facts::GENERIC_POINTER | Facts::BYTE_MEMBER))
    }

    fn passed_as(&self, ty: Type<'c>) -> Type<'c> {
        match () {
            () if self.is_in_memory(ty) => self.0.context.pointer(builtins::space::PRIVATE),
            () if self.is_unpassable(ty) && ty.length() == 0 => self.0.int(8),
            () if self.is_unpassable(ty) => {
                let members: Vec<_> =
                    (0..ty.length()).map(|index| self.passed_as(ty.member(index))).collect();
                self.0.context.structure(&members, false)
            }
            () => ty,
        }
    }

    fn signature(&self, old: Type<'c>) -> Type<'c> {
        let mut parameters: Vec<_> = old.parameters().into_iter().map(|ty| self.passed_as(ty)).collect();
        let mut result = self.passed_as(old.result());
        if self.is_in_memory(old.result()) {
            parameters.push(std::mem::replace(&mut result, self.0.context.void()));
        }
        result.function(&parameters, false)
    }

    /// Converts between a type and the one that it is passed as, in either direction.
    fn convert(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let session = self.0;
        match (value.ty().kind(), to.kind()) {
            _ if value.ty() == to => value,
            // An empty struct travels as a byte.
            (TypeKind::Int, _) | (_, TypeKind::Int) => to.zero(),
            (TypeKind::Pointer, _) => *session.load(to, value, session.layout.alignment(to)),
            (_, TypeKind::Pointer) => {
                let (variable, alignment) = session.temporary(value.ty());
                session.store(value, variable, alignment);
                variable
            }
            _ => {
                let members = (0..).zip(session.members(value));
                let members: Vec<_> =
                    members.map(|(index, part)| self.convert(part, to.member(index))).collect();
                session.compose(to, &members)
            }
        }
    }

    fn function(&self, old: Function<'c>) {
        let (session, result) = (self.0, old.signature().result());
        let new = old.sibling(self.signature(old.signature()));
        new.take_over(old);
        self.drop_promises(new.value(), old.signature());
        if !new.is_declaration() {
            session.position_after_variables(new);
            for (before, after) in old.parameters().zip(new.parameters()) {
                after.take_name(before);
                before.replace_uses(self.convert(after, before.ty()));
            }
        }
        for old in returns_of(new).filter(|_| self.is_unpassable(result)).collect::<Vec<_>>() {
            session.position_before(old);
            match new.parameters().last().filter(|_| self.is_in_memory(result)) {
                Some(address) => {
                    session.store(old.operand(0), address, session.layout.alignment(result));
                    session.ret(None)
                }
                None => session.ret(Some(self.convert(old.operand(0), new.signature().result()))),
            };
            session.module.erase(old);
        }
        session.module.erase_global(*old);
    }

    fn call(&self, old: Instruction<'c>) {
        let session = self.0;
        session.position_before(old);
        let passed = |argument: Value<'c>| self.convert(argument, self.passed_as(argument.ty()));
        let mut arguments: Vec<_> = old.arguments().into_iter().map(passed).collect();
        let address = self.is_in_memory(old.ty()).then(|| session.temporary(old.ty()).0);
        arguments.extend(address);
        let new = session.call_pointer(self.signature(old.called_type()), old.called_value(), &arguments);
        new.copy_call_site(old);
        self.drop_promises(*new, old.called_type());
        session.replace(old, self.convert(address.unwrap_or(*new), old.ty()));
    }

    /// A function that touched no memory now may.
    fn drop_promises(&self, holder: Value<'c>, signature: Type<'c>) {
        if signature.parts().into_iter().any(|ty| self.is_in_memory(ty)) {
            ["memory", "speculatable"]
                .into_iter()
                .for_each(|name| holder.remove_attribute(Slot::Function, name));
        }
    }
}

//! Passes the `...` of a variadic function in memory, which its last parameter points to.
//!
//! ```text
//! define i32 @sum(i32 %n, ...)              →   define i32 @sum(i32 %n, ptr %rest)
//! call i32 (i32, ...) @sum(i32 1, i32 %x)   →   store %x, %buffer;  call i32 @sum(i32 1, ptr %buffer)
//! va_arg ptr %list, i32                     →   load it through the pointer in %list, and advance that
//! ```
//!
//! Where the module has `va_arg`, the layout is ours alone. Each argument takes a multiple of 8 bytes, and one that is
//! `byval` is a pointer to a copy. Otherwise the front end has written the reads, as clang does for NVPTX: each argument
//! is at its own alignment, and a copy stands in the list itself.

use builtins::space::{GENERIC, PRIVATE};
use ir::{Function, Instruction, Opcode, Slot, Type, Value};
use module::{Diagnostic, Error, Triple};

use crate::analysis::{Callee, Facts};
use crate::pass::{Body, Emulates, Pass, Phase, Site, Trigger};
use crate::session::{Session, place_of};
use crate::support::calls::argument_alignment;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Variadic functions that the module defines, to ones that take a pointer",
    triggers: &[
        Trigger::Opcode(&[Opcode::VaArg], |_| true),
        Trigger::Intrinsic(|_, name, _| name.starts_with("va_")),
        Trigger::Call(is_variadic_call),
        Trigger::Function(|_, function| is_variadic_definition(function)),
    ],
    emulates: Emulates::All("variadic functions, by a buffer"),
    ..Pass::new("spirv-variadics", Phase::FrontEnds, Body::Module(run))
};

const SLOT_BYTES: u32 = 8;

fn is_variadic_call(site: &Site<'_, '_>, _: Option<&Callee>) -> bool {
    let call = site.instruction;
    call.called_type().is_variadic() && call.callee().is_none_or(is_variadic_definition)
}

fn is_variadic_definition(function: Function<'_>) -> bool {
    function.signature().is_variadic() && !function.is_declaration()
}

fn intrinsic_of(call: Instruction<'_>) -> Option<&'static str> {
    call.callee()?.intrinsic_name()
}

struct Lists<'a, 'c> {
    session: &'a Session<'c>,
    /// What a `va_list` holds.
    pointer: Type<'c>,
    has_slots: bool,
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let is_access = |own: &Instruction<'c>| own.opcode() == Opcode::VaArg || intrinsic_of(*own).is_some();
    let (accesses, calls): (Vec<_>, Vec<_>) = work.iter().copied().partition(is_access);
    let is_generic = accesses.iter().any(|access| access.operand(0).ty().space() == GENERIC);
    let lists = Lists {
        session,
        pointer: session.context.pointer(if is_generic { GENERIC } else { PRIVATE }),
        has_slots: accesses.iter().any(|access| access.opcode() == Opcode::VaArg),
    };
    let triple = session.module.triple();
    let is_plain_pointer = lists.has_slots || Triple::parse(&triple).is_ok() || triple.starts_with("nvptx");
    if let Some(&access) = accesses.first().filter(|_| !is_plain_pointer) {
        let fault = Diagnostic::unsupported(format!("this va_list follows the conventions of {triple}"));
        return Err(fault.with_help("compile the source for spirv64").at(place_of(access)).into());
    }
    // Such a call hands on the `...` of its own function.
    let forwards: Vec<_> = calls.iter().map(|call| call.is_must_tail()).collect();
    for old in session.module.functions().into_iter().filter(|&function| is_variadic_definition(function)) {
        session.with_more_parameters(old, &[lists.pointer]).take_place(old);
        session.module.erase_global(*old);
    }
    for (call, forwards) in calls.into_iter().zip(forwards) {
        session.position_before(call);
        let rest = if forwards { Ok(last_parameter(call)) } else { lists.pack(call) };
        let (rest, mut types) =
            (rest.map_err(|fault| fault.at(place_of(call)))?, call.called_type().parameters());
        let arguments = [&call.arguments()[..types.len()], &[rest]].concat();
        types.push(lists.pointer);
        let new = session.call_pointer(call.ty().function(&types, false), call.called_value(), &arguments);
        new.copy_call_site(call);
        session.replace(call, *new);
    }
    accesses.into_iter().for_each(|access| lists.access(access));
    Ok(())
}

fn last_parameter(user: Instruction<'_>) -> Value<'_> {
    user.function().parameters().last().expect("a variadic function")
}

impl<'c> Lists<'_, 'c> {
    fn pack(&self, call: Instruction<'c>) -> Result<Value<'c>, Diagnostic> {
        let (session, fixed) = (self.session, call.called_type().parameters().len());
        let (mut placed, mut end, mut strictest) = (Vec::new(), 0u64, SLOT_BYTES);
        for (position, value) in (0..).zip(call.arguments()).skip(fixed) {
            let copied = call.attribute(Slot::Parameter(position), "byval").and_then(ir::Attribute::ty);
            let ty = copied.filter(|_| !self.has_slots).unwrap_or(value.ty());
            if !ty.is_sized() || session.analyses.types.of(ty).intersects(Facts::HANDLE | Facts::REFUSED) {
                return Err(Diagnostic::unsupported(format!("a variadic function cannot take a {ty}")));
            }
            let alignment = if self.has_slots { SLOT_BYTES } else { session.layout.alignment(ty) };
            let offset = end.next_multiple_of(alignment.into());
            (end, strictest) = (offset + session.layout.size(ty), strictest.max(alignment));
            placed.push((
                value,
                copied.map(|ty| (ty, argument_alignment(call, position))),
                offset,
                alignment,
            ));
        }
        let words = session.int(32).array(end.max(1).next_multiple_of(SLOT_BYTES.into()) / 4);
        let buffer = session.variable(call.function(), words, strictest);
        for (value, copied, offset, alignment) in placed {
            let slot = session.offset_by(buffer, offset);
            let Some((ty, given)) = copied else {
                session.store(value, slot, alignment);
                continue;
            };
            let own = session.layout.alignment(ty).max(given);
            let copy = match self.has_slots {
                true => (session.variable(call.function(), ty, own), own),
                false => (slot, alignment),
            };
            session.memcpy(copy, (value, given), session.size(session.layout.size(ty)));
            if self.has_slots {
                session.store(session.reinterpret(copy.0, self.pointer), slot, alignment);
            }
        }
        Ok(session.reinterpret(buffer, self.pointer))
    }

    fn access(&self, access: Instruction<'c>) {
        let (session, list) = (self.session, access.operand(0));
        let alignment = session.layout.alignment(self.pointer);
        let read = |list| *session.load(self.pointer, list, alignment);
        session.position_before(access);
        match intrinsic_of(access) {
            Some("va_start") => _ = session.store(last_parameter(access), list, alignment),
            Some("va_copy") => _ = session.store(read(access.operand(1)), list, alignment),
            Some(_) => {}
            None => {
                let (slot, bytes) = (read(list), session.layout.size(access.ty()));
                session.store(
                    session.offset_by(slot, bytes.next_multiple_of(SLOT_BYTES.into())),
                    list,
                    alignment,
                );
                return session.replace(access, *session.load(access.ty(), slot, SLOT_BYTES));
            }
        }
        session.module.erase(access);
    }
}

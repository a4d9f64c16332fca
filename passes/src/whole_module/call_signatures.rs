//! Gives a direct call the signature of its callee, as C without prototypes and linking need.
//!
//! ```text
//! define i64 @f(i64 %x, ptr %p)
//! %r = call i32 @f(i32 %n)         →   %r = trunc (call i64 @f(i64 (zext %n), ptr null))
//! ```
//!
//! LLVM leaves the meaning to the target. Here, as in registers, values keep their low bits.

use ir::{Instruction, Opcode, Slot};
use module::Diagnostic;

use crate::analysis::{Callee, Facts};
use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::addresses::uncast;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Calls with another signature than their callee's",
    triggers: &[Trigger::Call(applies)],
    ..Pass::new("spirv-call-signatures", Phase::FrontEnds, Body::Each(rewrite))
};

fn applies(site: &Site<'_, '_>, callee: Option<&Callee>) -> bool {
    callee.is_none() && uncast(site.instruction.called_value()).as_function().is_some()
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let Some(callee) = uncast(old.called_value()).as_function() else { return Ok(Rewrite::Keep) };
    let (mut arguments, signature) = (old.arguments(), callee.signature());
    let stores_result = old.has_attribute(Slot::Parameter(0), "sret") && !signature.result().is_void();
    let result_at = stores_result.then(|| arguments.remove(0));
    let given = |position: usize| arguments.get(position).map(|argument| argument.ty());
    let wanted = signature.parameters().into_iter().enumerate().map(|(position, ty)| (given(position), ty));
    let is_opaque = |ty| session.analyses.types.of(ty).intersects(Facts::HANDLE | Facts::REFUSED);
    if wanted.chain([(Some(signature.result()), old.ty())]).any(|(from, to)| {
        from != Some(to) && !to.is_void() && (is_opaque(to) || !to.is_sized() || from.is_some_and(is_opaque))
    }) {
        return Err(Diagnostic::unsupported(format!(
            "this call's types cannot be converted to those of {}, {signature}",
            callee.name()
        ))
        .with_help("make the declaration match"));
    }
    for (position, (argument, ty)) in (0..).zip(arguments.iter_mut().zip(signature.parameters())) {
        let is_widened = [argument.ty(), ty].iter().all(|ty| ty.kind() == ir::TypeKind::Int)
            && argument.ty().bits() < ty.bits();
        if is_widened && old.has_attribute(Slot::Parameter(position), "signext") {
            *argument = session.cast(Opcode::SExt, *argument, ty);
        }
    }
    let new = session.call_converting(callee, &arguments);
    for slot in (signature.parameters().len() as u32..new.arguments().len() as u32).map(Slot::Parameter) {
        old.attribute(slot, "byval").inspect(|&copied| new.set_attribute(slot, "byval", copied));
    }
    result_at.inspect(|&address| _ = session.store(*new, address, 1));
    Ok(if old.ty().is_void() { Rewrite::Erase } else { session.reinterpret(*new, old.ty()).into() })
}

//! Makes kernels fit to be entry points.
//!
//! An entry point cannot be called, so a kernel that is called gives its body to a new function. And the host
//! can pass only OpenCL's types, so each other parameter takes the form that has the same bytes:
//!
//! ```text
//! define spir_kernel void @k(i1 %flag, i24 %n, { i32, i8 } %pair)
//! →
//! define spir_kernel void @k(i8 %flag, i32 %n, ptr byval({ i32, i8 }) %pair)
//! ```

use ir::{Attribute, Function, Instruction, Linkage, Slot, Type, TypeKind};
use module::Error;

use crate::analysis::call_graph::calls_of;
use crate::analysis::{Facts, TypeFacts};
use crate::session::Session;

pub(crate) fn applies<'c>(types: &TypeFacts<'c>, function: Function<'c>) -> bool {
    is_entry_point(function) && (!calls_of(function).is_empty() || has_foreign_parameter(types, function))
}

pub(crate) fn is_entry_point(function: Function<'_>) -> bool {
    function.is_kernel() && !function.is_declaration()
}

fn is_foreign<'c>(types: &TypeFacts<'c>, ty: Type<'c>) -> bool {
    ty.is_aggregate() || types.of(ty).intersects(Facts::NO_VALUE | Facts::BOOL | Facts::UNUSUAL)
}

/// The copy that `byval` makes is in private memory, whatever the pointer's type says.
fn is_generic_copy(kernel: Function<'_>, position: u32) -> bool {
    let ty = kernel.signature().parameters()[position as usize];
    ty.is_pointer()
        && ty.space() == builtins::space::GENERIC
        && kernel.has_attribute(Slot::Parameter(position), "byval")
}

fn has_foreign_parameter<'c>(types: &TypeFacts<'c>, kernel: Function<'c>) -> bool {
    (0..)
        .zip(kernel.parameters())
        .any(|(position, parameter)| is_foreign(types, parameter.ty()) || is_generic_copy(kernel, position))
}

pub(crate) fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    for kernel in session.module.functions().into_iter().filter(|&function| is_entry_point(function)) {
        if !calls_of(kernel).is_empty() {
            split_off_body(session, kernel);
        }
        if has_foreign_parameter(&session.analyses.types, kernel) {
            convert_parameters(session, kernel);
        }
    }
    Ok(())
}

fn split_off_body<'c>(session: &Session<'c>, kernel: Function<'c>) {
    let body = kernel.sibling(kernel.signature());
    body.set_name(&format!("{}.body", kernel.name()));
    body.set_kernel(false);
    body.set_linkage(Linkage::Internal);
    body.take_body(kernel);
    kernel.parameters().zip(body.parameters()).for_each(|(old, new)| old.replace_uses(new));
    for call in calls_of(kernel) {
        session.position_before(call);
        session.replace(call, *session.call_passing_by_value(body, &call.arguments()));
    }
    session.forward(kernel, body);
}

fn convert_parameters<'c>(session: &Session<'c>, old: Function<'c>) {
    let passed_as = |(position, ty): (u32, Type<'c>)| match ty.kind() {
        _ if !is_foreign(&session.analyses.types, ty) && !is_generic_copy(old, position) => ty,
        TypeKind::Int | TypeKind::Half | TypeKind::BFloat if ty.bits() <= 64 => {
            session.int(ty.bits().next_power_of_two().max(8))
        }
        _ => session.context.pointer(builtins::space::PRIVATE),
    };
    let parameters: Vec<_> = (0..).zip(old.signature().parameters()).map(passed_as).collect();
    let new = old.sibling(session.context.void().function(&parameters, false));
    new.take_over(old);
    session.position_at_start(new);
    for (position, (before, after)) in (0..).zip(old.parameters().zip(new.parameters())) {
        let ty = before.ty();
        after.take_name(before);
        before.replace_uses(if after.ty() == ty {
            after
        } else if let Some(copied) = old.attribute(Slot::Parameter(position), "byval") {
            new.set_attribute(Slot::Parameter(position), "byval", copied);
            session.cast(ir::Opcode::AddrSpaceCast, after, ty)
        } else if after.ty().is_pointer() {
            // Drivers expect a struct behind a pointer that is passed by value.
            let contents =
                if ty.kind() == TypeKind::Struct { ty } else { session.context.structure(&[ty], false) };
            new.set_attribute(Slot::Parameter(position), "byval", Attribute::Type(contents));
            *session.load(ty, after, session.layout.alignment(ty))
        } else {
            session.bitcast(session.zext_or_trunc(after, ty.as_int()), ty)
        });
    }
    session.module.erase_global(*old);
}

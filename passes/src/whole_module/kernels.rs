//! Makes kernels fit to be entry points.
//!
//! An entry point cannot be called, so a kernel that is called gives its body to a new function. And the host
//! can pass only OpenCL's types, so each other parameter takes the form that has the same bytes:
//!
//! ```text
//! define spir_kernel void @k(i1 %flag, i24 %n, { i32, i8 } %pair, ptr %data)
//! →
//! define spir_kernel void @k(i8 %flag, i32 %n, ptr byval({ i32, i8 }) %pair, ptr addrspace(1) %data)
//! ```

use builtins::space::{GENERIC, GLOBAL, PRIVATE};
use ir::{Attribute, Function, Instruction, Linkage, Slot, Type, TypeKind};
use module::Error;

use crate::analysis::call_graph::calls_of;
use crate::analysis::call_graph::is_entry_point;
use crate::analysis::{Facts, TypeFacts};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::places::body_name;
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Kernels that are called, and parameters that a host cannot pass",
    triggers: &[Trigger::Function(|session, function| applies(&session.analyses.types, function))],
    ..Pass::new("spirv-kernels", Phase::FrontEnds, Body::Module(run))
};

fn applies<'c>(types: &TypeFacts<'c>, function: Function<'c>) -> bool {
    is_entry_point(function) && (!calls_of(function).is_empty() || has_foreign_parameter(types, function))
}

fn is_foreign<'c>(types: &TypeFacts<'c>, ty: Type<'c>) -> bool {
    ty.is_aggregate() || types.of(ty).intersects(Facts::NO_VALUE | Facts::BOOL | Facts::UNUSUAL)
}

/// The address space in which a host passes a pointer parameter, if that is not the one of its type.
fn passed_space(kernel: Function<'_>, position: u32, ty: Type<'_>) -> Option<u32> {
    let space = ty.is_pointer().then(|| ty.space()).filter(|&own| own == PRIVATE || own == GENERIC)?;
    // The device itself passes the block of a kernel that another one enqueues.
    let is_enqueued = || {
        kernel
            .users()
            .into_iter()
            .filter_map(ir::Value::as_instruction)
            .any(|user| user.callee().is_some_and(|callee| callee.is_declaration()))
    };
    match kernel.has_attribute(Slot::Parameter(position), "byval") {
        // The copy is in private memory, whatever the pointer's type says.
        true => (space == GENERIC).then_some(PRIVATE),
        false => (!is_enqueued()).then_some(GLOBAL),
    }
}

fn has_foreign_parameter<'c>(types: &TypeFacts<'c>, kernel: Function<'c>) -> bool {
    let mut parameters = (0..).zip(kernel.signature().parameters());
    parameters.any(|(position, ty)| is_foreign(types, ty) || passed_space(kernel, position, ty).is_some())
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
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
    body.set_name(&body_name(&kernel.name()));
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
        _ if let Some(space) = passed_space(old, position, ty) => session.context.pointer(space),
        _ if !is_foreign(&session.analyses.types, ty) => ty,
        TypeKind::Int | TypeKind::Half | TypeKind::BFloat if ty.bits() <= 64 => {
            session.int(ty.bits().next_power_of_two().max(8))
        }
        _ => session.context.pointer(PRIVATE),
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
        } else if ty.is_pointer() {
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

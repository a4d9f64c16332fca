//! Reads a kernel's arguments from the words that the host passes, and makes the copies that `byval` asks for.
//!
//! ```text
//! define spir_kernel void @k(i16 %n)      →   %n = trunc (spirv.vulkan.argument(0, 0))
//! define void @f(ptr byval(%T) %p)        →   define void @f(ptr %p), which first copies %p to an alloca
//! ```
//!
//! The kernel keeps its parameters, unused, and the emitter describes them to the host. Whole words need no feature
//! for narrow push constants.

use builtins::space::LOCAL;
use builtins::vulkan::Call;
use ir::{Attribute, Function, Instruction, Slot, Type, TypeKind, Value};
use module::Error;

use crate::analysis::call_graph::calls_of;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: parameters of kernels, to the words that the host passes; `byval`, to a copy",
    triggers: &[Trigger::Function(|_, function| !positions(function).is_empty())],
    ..super::pass("spirv-vulkan-arguments", Phase::Vulkan, Body::Module(run))
};

const WORD_BYTES: u64 = 4;

/// The parameters that must change. Those in local memory are left to `arrays`.
fn positions(function: Function<'_>) -> Vec<(u32, Value<'_>)> {
    let changes = |&(position, parameter): &(u32, Value<'_>)| match (function.is_kernel(), parameter.ty()) {
        (true, ty) if ty.kind() == TypeKind::TargetExtension || ty.is_pointer() && ty.space() == LOCAL => {
            false
        }
        (true, _) => parameter.is_used(),
        (false, ty) => ty.is_pointer() && function.has_attribute(Slot::Parameter(position), "byval"),
    };
    (0..).zip(function.parameters()).filter(|_| !function.is_declaration()).filter(changes).collect()
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    for function in session.module.functions() {
        for (position, parameter) in positions(function) {
            if function.is_kernel() {
                session.position_after_variables(function);
                parameter.replace_uses(receive(session, function, position, parameter.ty()));
                continue;
            }
            session.copy_parameter(function, position);
            for holder in calls_of(function).into_iter().map(|call| *call).chain([function.value()]) {
                holder.remove_attribute(Slot::Parameter(position), "byval");
            }
        }
    }
    Ok(())
}

fn receive<'c>(session: &Session<'c>, kernel: Function<'c>, position: u32, ty: Type<'c>) -> Value<'c> {
    let read = |bits, offset: u64| {
        session.vulkan(Call::Argument, session.int(bits), &[position, offset as u32], &[])
    };
    let attribute = |name| kernel.attribute(Slot::Parameter(position), name);
    if let Some(contents) = attribute("byval").and_then(Attribute::ty) {
        let words = session.layout.size(contents).div_ceil(WORD_BYTES);
        let stated = attribute("align").and_then(Attribute::number).unwrap_or(1).max(WORD_BYTES) as u32;
        let copy = session.variable(
            kernel,
            session.int(32).array(words.max(1)),
            session.layout.alignment(contents).max(stated),
        );
        session.position_after_variables(kernel);
        for offset in (0..words).map(|word| word * WORD_BYTES) {
            session.store(read(32, offset), session.offset_by(copy, offset), WORD_BYTES as u32);
        }
        return session.reinterpret(copy, ty);
    }
    let (scalar, bytes) = (ty.scalar(), session.layout.size(ty.scalar()));
    let lane = |offset: u64| {
        let bits = match bytes {
            8 => read(64, offset),
            _ => session.lshr_by(read(32, offset - offset % WORD_BYTES), 8 * (offset % WORD_BYTES) as u32),
        };
        session.bits_as(session.zext_or_trunc(bits, session.int(8 * bytes as u32)), scalar)
    };
    session.join_lanes(ty, &(0..u64::from(ty.lanes())).map(|at| lane(at * bytes)).collect::<Vec<_>>())
}

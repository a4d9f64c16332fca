//! Has a function copy a small struct with bytes itself, under [`Quirk::NoBytesInCopiedStructs`].
//!
//! Intel's GPU compiler passes such a struct in registers, and can then hang on arithmetic with a member.
//!
//! ```text
//! define void @f(ptr byval({ i8, i8 }) %s)  →  define void @f(ptr %s) { %copy = alloca { i8, i8 } ; memcpy …
//! ```

use ir::{Function, Instruction, Slot, Type, TypeKind};
use module::{Error, Quirk};

use crate::analysis::call_graph::calls_of;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `no-bytes-in-copied-structs`: small `byval` structs with bytes, to a copy that the callee makes",
    triggers: &[Trigger::Function(|session, function| !affected(session, function).is_empty())],
    ..Pass::new("spirv-byte-structs", Phase::FrontEnds, Body::Module(run))
};

const MOST_BYTES_IN_REGISTERS: u64 = 16;

fn affected<'c>(session: &Session<'c>, function: Function<'c>) -> Vec<u32> {
    if function.is_declaration()
        || function.is_kernel()
        || !session.config.target.has_quirk(Quirk::NoBytesInCopiedStructs)
    {
        return Vec::new();
    }
    let is_byte = |ty: Type<'c>| !ty.is_aggregate() && session.layout.size(ty) == 1;
    let has_bytes = |ty: Type<'c>| match ty.kind() {
        TypeKind::Struct => {
            session.layout.size(ty) <= MOST_BYTES_IN_REGISTERS && ty.parts().into_iter().any(is_byte)
        }
        // `spirv-layout` puts a type such as `i1` into a struct.
        _ => is_byte(ty) && ty != session.context.int(8),
    };
    let pointers = (0..).zip(function.parameters()).filter(|(_, parameter)| parameter.ty().is_pointer());
    let copied = |position| function.attribute(Slot::Parameter(position), "byval")?.ty();
    pointers
        .map(|(position, _)| position)
        .filter(|&position| copied(position).is_some_and(has_bytes))
        .collect()
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    for function in session.module.functions() {
        for position in affected(session, function) {
            session.copy_parameter(function, position);
            for holder in calls_of(function).into_iter().map(|call| *call).chain([function.value()]) {
                // The alignment was that of the copy.
                holder.remove_attribute(Slot::Parameter(position), "byval");
                holder.remove_attribute(Slot::Parameter(position), "align");
            }
        }
    }
    Ok(())
}

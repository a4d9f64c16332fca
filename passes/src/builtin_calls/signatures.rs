//! Reads the table of instructions for calls: the types that their arguments must be brought to, and whether they then fit.
//!
//! The verifier checks the finished instruction again, with its pointers' storage classes and pointees. The check here
//! is for the instructions that passes rewrite, so that no pass meets a call that makes no sense.

use builtins::friendly::Friendly;
use ir::{Attribute, Instruction, List, Slot, Type, TypeKind};
use module::grammar::Form;
use module::spirv::OpenclStd100Op as Std;
use module::table::{self, Breach, Class, Kind, Lanes, Role, Row, Shape};

use super::group_values;

/// A count is converted to whichever width pointers have, so any width does for a check.
const SOME_POINTER_BITS: u32 = 64;

/// The rule that `call` breaks, if any. The number of operands is the emitter's to check.
pub(crate) fn fault(meaning: Friendly, call: Instruction<'_>) -> Option<Breach> {
    use Class::*;
    let given: List<_> = call.arguments().iter().map(|argument| argument.ty()).collect();
    match meaning {
        Friendly::Extended(instruction) => extended_breach(instruction, call.ty(), &given),
        Friendly::Core { form, .. } => {
            let row = form.row;
            let is_rewritten = matches!(
                row.class,
                Conversion | Arithmetic | Logic | Bits | Atomic | Barrier | Group | NonUniform | Subgroup
            );
            // These become other calls first, which are checked in their turn.
            if !is_rewritten || passes_by_address(form, call) || group_values::applies(row, call) {
                return None;
            }
            let convert = |(position, &ty)| operand_type(row, position, ty, SOME_POINTER_BITS);
            let operands: List<_> = given.iter().enumerate().map(convert).collect();
            breach(row, result_type(row, call.ty()), &operands)
        }
        Friendly::Variable(_) => None,
    }
}

pub(super) fn extended_breach<'c>(instruction: Std, result: Type<'c>, given: &[Type<'c>]) -> Option<Breach> {
    let convert = |(position, &ty)| extended_type(instruction, position, ty, result, SOME_POINTER_BITS);
    breach(table::extended(instruction), result, &given.iter().enumerate().map(convert).collect::<List<_>>())
}

pub(super) fn breach<'c>(row: &'static Row, result: Type<'c>, operands: &[Type<'c>]) -> Option<Breach> {
    let all: List<_> =
        [result].into_iter().chain(operands.iter().copied().take(row.operands.len())).collect();
    let identity = |ty: Type<'c>| all.iter().position(|&other| other == ty).unwrap_or(0) as u32;
    let types: List<_> = all.iter().map(|&ty| table::Type::plain(shape(ty, identity(ty)))).collect();
    row.check(&types.iter().collect::<List<_>>(), SOME_POINTER_BITS).err()
}

fn shape(ty: Type<'_>, identity: u32) -> Shape {
    let plain = |kind, bits| Shape { identity, kind, bits, lanes: Lanes::Scalar };
    match ty.kind() {
        TypeKind::Void => plain(Kind::Void, 0),
        TypeKind::Int if ty.bits() == 1 => plain(Kind::Bool, 0),
        TypeKind::Int => plain(Kind::Int, ty.bits()),
        TypeKind::Half | TypeKind::Float | TypeKind::Double => plain(Kind::Float, ty.bits()),
        TypeKind::BFloat => plain(Kind::Encoded, ty.bits()),
        TypeKind::Pointer => plain(Kind::Pointer, 0),
        TypeKind::Struct => plain(Kind::Struct, 0),
        TypeKind::Array => plain(Kind::Array, 0),
        TypeKind::Vector => Shape { lanes: Lanes::Vector(ty.lanes()), ..shape(ty.element(), identity) },
        TypeKind::TargetExtension => match (ty.name().trim_start_matches("spirv."), ty.parts().first()) {
            ("CooperativeMatrixKHR", Some(&lane)) => Shape { lanes: Lanes::Matrix, ..shape(lane, identity) },
            (name, _) => {
                let declaration = Form::named(&format!("Type{}", name.trim_start_matches("Signed")));
                plain(Kind::declared_by(declaration.and_then(|form| form.op)), 0)
            }
        },
        _ => plain(Kind::Other, 0),
    }
}

/// C has integers for truth values, and counts of any width.
fn converted<'c>(rule: &table::Rule, given: Type<'c>, pointer_bits: u32) -> Type<'c> {
    let is_count = matches!(rule.role, Role::Count | Role::Scope | Role::Semantics) && !given.is_vector();
    match rule.fixed_bits(pointer_bits) {
        _ if !given.is_int() => given,
        _ if rule.takes_only(Kind::Bool) => given.with_int(1),
        Some(bits) if is_count => given.with_int(bits),
        _ => given,
    }
}

/// The type that the instruction gives where the call is declared to return `given`.
pub(super) fn result_type<'c>(row: &Row, given: Type<'c>) -> Type<'c> {
    converted(&row.result, given, SOME_POINTER_BITS)
}

/// The type that the instruction takes where the call has an argument of type `given`.
pub(super) fn operand_type<'c>(row: &Row, position: usize, given: Type<'c>, pointer_bits: u32) -> Type<'c> {
    row.operands.get(position).map_or(given, |rule| converted(rule, given, pointer_bits))
}

/// Likewise for OpenCL.std, where a scalar stands for all lanes, and an exponent may have another width.
pub(super) fn extended_type<'c>(
    instruction: Std,
    position: usize,
    given: Type<'c>,
    result: Type<'c>,
    pointer_bits: u32,
) -> Type<'c> {
    let is_exponent = position == 1
        && given.is_int()
        && match instruction {
            // Past 32 bits its result is the same as at the limit, but a power's sign still alternates.
            Std::ldexp => !given.is_bool(),
            Std::pown | Std::rootn => (2..32).contains(&given.bits()),
            _ => false,
        };
    let ty = match is_exponent {
        true => given.with_int(32),
        false => operand_type(table::extended(instruction), position, given, pointer_bits),
    };
    let is_number = !ty.is_vector() && (ty.is_int() || ty.is_float());
    if result.is_vector() && is_number && table::is_lanewise(instruction) {
        ty.vector(result.lanes())
    } else {
        ty
    }
}

/// Whether the result or an argument is in memory, as clang has it for structs and wide integers.
pub(super) fn passes_by_address(form: &Form, call: Instruction<'_>) -> bool {
    returned_through_pointer(call).is_some()
        || (0..call.arguments().len() as u32).any(|position| copied_type(form, call, position).is_some())
}

pub(super) fn returned_through_pointer(call: Instruction<'_>) -> Option<Type<'_>> {
    let holders = [*call, call.called_value()];
    let is_candidate =
        call.ty().is_void() && call.arguments().first().is_some_and(|first| first.ty().is_pointer());
    is_candidate.then(|| {
        holders
            .into_iter()
            .find_map(|holder| holder.attribute(Slot::Parameter(0), "sret").and_then(Attribute::ty))
    })?
}

/// The type of an argument that is passed as the address of a copy.
pub(super) fn copied_type<'c>(form: &Form, call: Instruction<'c>, position: u32) -> Option<Type<'c>> {
    let takes_values = form.row.class == Class::Arbitrary || form.row.exchange.is_some();
    let holders = takes_values.then(|| [*call, call.called_value()])?;
    holders.into_iter().find_map(|holder| holder.attribute(Slot::Parameter(position), "byval")?.ty())
}

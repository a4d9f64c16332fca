//! Brings `__spirv_` calls whose types are those of C to the types of their instruction.
//!
//! ```text
//! <4 x i8> __spirv_IsNan(<4 x float>)           →  sext (<4 x i1> __spirv_IsNan(<4 x float>))
//! void __spirv_IAddCarry(ptr sret(%pair), …)    →  store (%pair __spirv_IAddCarry(…))
//! __spirv_ocl_fmax(<2 x float> %v, float %s)    →  __spirv_ocl_fmax(%v, splat(%s))
//! ```
//!
//! It also replaces the instructions that later versions removed, and repeats OpSampledImage in each block
//! that uses it. `group_values` and `sampled_images` are parts of it.

use builtins::friendly::Friendly;
use builtins::variables::{Shape, Variable};
use ir::{FloatPredicate, Instruction, Type, Value};
use module::Diagnostic;
use module::grammar::Form;
use module::spirv::{Op, OpenclStd100Op as Std};
use module::table;

use super::sampled_images::{self, pairing};
use super::signatures::{
    self, copied_type, extended_type, operand_type, passes_by_address, returned_through_pointer,
};
use super::{group_values, texel_signs};
use crate::analysis::Callee;
use crate::config::Config;
use crate::intrinsics::extensions::{as_addresses, is_pointer_vector};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::calls::argument_alignment;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`__spirv_` calls that have C's types, to those of the instruction",
    triggers: &[Trigger::Friendly(|site, meaning| applies(site.config, meaning, site.instruction))],
    ..Pass::new("spirv-friendly-builtins", Phase::Calls, Body::Each(rewrite))
};

fn applies(config: &Config, meaning: Friendly, call: Instruction<'_>) -> bool {
    let (ty, arguments) = (call.ty(), call.arguments());
    match meaning {
        Friendly::Variable(variable) => !is_plain_read(variable, config.target.pointer_bits, call),
        Friendly::Extended(instruction) => arguments.iter().enumerate().any(|(position, given)| {
            extended_type(instruction, position, given.ty(), ty, config.target.pointer_bits) != given.ty()
        }),
        Friendly::Core { form, .. } => {
            form.opcode == Op::LessOrGreater
                || form.opcode == Op::AtomicCompareExchangeWeak
                || is_dynamic_broadcast(config, form, &arguments)
                || converts_nothing(form, call)
                || raised_order(form, &arguments).is_some()
                || texel_signs::missing(config, meaning, call).is_some()
                || names_class_needlessly(form, &arguments)
                || form.opcode == Op::SampledImage && sampled_images::is_carried(call)
                || passes_by_address(form, call)
                || group_values::applies(form.row, call)
                || result_type(form, ty) != ty
                || (0..)
                    .zip(&arguments)
                    .any(|(position, &argument)| must_change(config, form, call, position, argument))
        }
    }
}

/// Whether an argument cannot be the instruction's operand as it is.
fn must_change<'c>(
    config: &Config,
    form: &Form,
    call: Instruction<'c>,
    position: usize,
    argument: Value<'c>,
) -> bool {
    is_vector_of_addresses(form, argument)
        || operand_type(form.row, position, argument.ty(), config.target.pointer_bits) != argument.ty()
        || pairing(argument).is_some_and(|source| source.block() != call.block())
}

fn is_vector_of_addresses(form: &Form, argument: Value<'_>) -> bool {
    form.gate.versions.is_none() && form.row.exchange.is_none() && is_pointer_vector(&argument)
}

/// OpGenericCastToPtr has the storage class in its result, but front ends pass it as to the explicit form.
fn names_class_needlessly(form: &Form, arguments: &[Value<'_>]) -> bool {
    form.opcode == Op::GenericCastToPtr && matches!(arguments, [_, class] if class.as_uint().is_some())
}

/// SPIR-V forbids a conversion to the same width.
fn converts_nothing(form: &Form, call: Instruction<'_>) -> bool {
    matches!(form.opcode.op(), Some(Op::SConvert | Op::UConvert | Op::FConvert))
        && call.arguments().first().is_some_and(|value| value.ty() == call.ty())
}

/// C lets a compare-exchange acquire on failure alone, and SPIR-V does not.
fn raised_order(form: &Form, arguments: &[Value<'_>]) -> Option<u32> {
    let &[_, _, equal, unequal, ..] =
        arguments.first_chunk::<6>().filter(|_| form.opcode == Op::AtomicCompareExchange)?;
    table::raised_for_failure(equal.as_uint()?, unequal.as_uint()?)
}

/// Before SPIR-V 1.5 a broadcast's id must be a constant. A shuffle does the same with any id.
fn is_dynamic_broadcast(config: &Config, form: &Form, arguments: &[Value<'_>]) -> bool {
    form.opcode == Op::GroupNonUniformBroadcast
        && config.target.version < module::Version::V1_5
        && matches!(arguments, [_, _, id] if !id.is_constant())
}

fn is_plain_read(variable: &Variable, pointer_bits: u32, call: Instruction<'_>) -> bool {
    let (ty, arguments) = (call.ty(), call.arguments());
    let has_lane_type = ty.is_int() && ty.bits() == variable.shape.lane_bits(pointer_bits);
    has_lane_type
        && match (&arguments[..], variable.shape) {
            ([index], Shape::PerDimension { .. } | Shape::Mask) => {
                let is_in_range = !index.is_constant()
                    || index.as_uint().is_some_and(|lane| lane < variable.shape.lanes().into());
                !ty.is_vector() && index.ty() == ty.with_int(32) && is_in_range
            }
            ([], shape) => ty == ty.scalar().vector_or_scalar(shape.lanes()),
            _ => false,
        }
}

fn result_type<'c>(form: &Form, given: Type<'c>) -> Type<'c> {
    match form.opcode == Op::ImageSampleExplicitLod && (given.is_int() || given.is_float()) {
        true => given.scalar().vector(4),
        false => signatures::result_type(form.row, given),
    }
}

/// An argument of OpenCL.std as the type that `extended_type` gives it.
fn extended_operand<'c>(
    session: &Session<'c>,
    instruction: Std,
    value: Value<'c>,
    to: Type<'c>,
) -> Value<'c> {
    let (from, is_exponent) = (value.ty(), matches!(instruction, Std::ldexp | Std::pown | Std::rootn));
    let resized = if from.scalar() == to.scalar() {
        value
    } else if is_exponent && from.bits() > to.bits() {
        let limit = |bound: i32| session.sext_or_trunc(from.with_int(32).uint((bound as u32).into()), from);
        let clamped =
            session.llvm("smin", &[session.llvm("smax", &[value, limit(i32::MIN)]), limit(i32::MAX)]);
        session.zext_or_trunc(clamped, from.with_int(to.bits()))
    } else {
        session.resize(value, from.with_int(to.bits()), is_exponent)
    };
    if resized.ty() == to { resized } else { session.splat(resized, to) }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Friendly(meaning, signature)) = session.analyses.callees.called_by(old) else {
        return Ok(Rewrite::Keep);
    };
    let (ty, arguments) = (old.ty(), old.arguments());
    let call = |result, operands: &[Value<'c>]| session.builtin_like(&signature, result, operands);
    match meaning {
        Friendly::Variable(variable) => read_variable(session, variable, old).map(Rewrite::Replace),
        Friendly::Extended(instruction) => {
            let convert = |(position, &value): (usize, &Value<'c>)| {
                let to =
                    extended_type(instruction, position, value.ty(), ty, session.config.target.pointer_bits);
                extended_operand(session, instruction, value, to)
            };
            Ok(call(ty, &arguments.iter().enumerate().map(convert).collect::<Vec<_>>()).into())
        }
        Friendly::Core { form, .. } if form.opcode == Op::SampledImage && sampled_images::is_carried(old) => {
            sampled_images::take_apart(session, old).map(|()| Rewrite::Keep)
        }
        Friendly::Core { form, .. } if names_class_needlessly(form, &arguments) => {
            Ok(call(ty, &arguments[..1]).into())
        }
        Friendly::Core { form, .. } => rewrite_core(session, old, meaning, form, call),
    }
}

/// `call` calls the same built-in with another result type and other operands.
fn rewrite_core<'c>(
    session: &Session<'c>,
    old: Instruction<'c>,
    meaning: Friendly,
    form: &Form,
    call: impl Fn(Type<'c>, &[Value<'c>]) -> Value<'c>,
) -> Outcome<'c> {
    let (ty, arguments) = (old.ty(), old.arguments());
    if passes_by_address(form, old) {
        let load_copy = |(position, value): (u32, Value<'c>)| {
            copied_type(form, old, position)
                .map_or(value, |ty| *session.load(ty, value, argument_alignment(old, position)))
        };
        let values: Vec<_> = (0..).zip(arguments).map(load_copy).collect();
        let Some(result) = returned_through_pointer(old) else { return Ok(call(ty, &values).into()) };
        session.store(call(result, &values[1..]), values[0], session.layout.alignment(result));
        return Ok(Rewrite::Erase);
    }
    if group_values::applies(form.row, old) {
        return Ok(group_values::rewrite(session, form.row, old, call).into());
    }
    let arguments = as_addresses(session, &arguments);
    let convert = |(position, &value): (usize, &Value<'c>)| match (
        operand_type(form.row, position, value.ty(), session.config.target.pointer_bits),
        pairing(value),
    ) {
        (_, Some(source)) => {
            session.record(source);
            *session.copy(source)
        }
        (to, _) if to == value.ty() => value,
        (to, _) if to.is_bool() => session.is_not_zero(value),
        (to, _) => session.zext_or_trunc(value, to),
    };
    let mut operands: Vec<_> = arguments.iter().enumerate().map(convert).collect();
    if let Some((position, mask)) = texel_signs::missing(session.config, meaning, old) {
        operands.splice(position..operands.len().min(position + 1), [session.i32(mask)]);
    }
    if let Some(semantics) = raised_order(form, &operands) {
        operands[2] = session.i32(semantics);
    }
    let result = match (form.opcode.op(), &operands[..]) {
        (Some(Op::LessOrGreater), &[left, right]) => session.fcmp(FloatPredicate::One, left, right),
        (Some(Op::LessOrGreater), _) => {
            return Err(Diagnostic::invalid("__spirv_LessOrGreater takes two operands"));
        }
        (Some(Op::AtomicCompareExchangeWeak), _) => {
            session.spirv_on(Op::AtomicCompareExchange, ty, ty, &operands)
        }
        _ if converts_nothing(form, old) => operands[0],
        _ if is_dynamic_broadcast(session.config, form, &operands) => {
            super::emulated::shuffle(session, Op::GroupNonUniformShuffle, operands[1], operands[2])
        }
        _ => call(result_type(form, ty), &operands),
    };
    Ok(match result.ty() {
        same if same == ty => result,
        bools if bools.is_bool() => session.resize(result, ty, ty.is_vector()),
        count if form.opcode != Op::ImageSampleExplicitLod && count.is_int() => {
            session.zext_or_trunc(result, ty)
        }
        // A sample always has four channels.
        _ => session.join_lanes(ty, &session.lanes(result)[..ty.lanes().min(4) as usize]),
    }
    .into())
}

fn read_variable<'c>(
    session: &Session<'c>,
    variable: &Variable,
    old: Instruction<'c>,
) -> Result<Value<'c>, Diagnostic> {
    let (ty, lanes) = (old.ty(), variable.shape.lanes());
    let index = match old.arguments()[..] {
        [] if ty.is_int() && ty == ty.scalar().vector_or_scalar(lanes) => None,
        [index] if index.ty().is_int() && lanes > 1 && ty.kind() == ir::TypeKind::Int => {
            Some(session.zext_or_trunc(index, session.int(32)))
        }
        _ => {
            return Err(Diagnostic::invalid(format!(
                "{} has {lanes} integer components",
                variable.friendly_name()
            )));
        }
    };
    Ok(match (index, variable.shape) {
        (Some(index), shape)
            if index.is_constant() && index.as_uint().is_none_or(|lane| lane >= lanes.into()) =>
        {
            ty.uint(if let Shape::PerDimension { beyond } = shape { beyond } else { 0 })
        }
        _ => session.zext_or_trunc(session.read_variable(variable, index), ty),
    })
}

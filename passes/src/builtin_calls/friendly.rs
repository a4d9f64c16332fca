//! Brings `__spirv_` calls whose types are those of C to the types of their instruction.
//!
//! ```text
//! <4 x i8> __spirv_IsNan(<4 x float>)           →  sext (<4 x i1> __spirv_IsNan(<4 x float>))
//! void __spirv_IAddCarry(ptr sret(%pair), …)    →  store (%pair __spirv_IAddCarry(…))
//! __spirv_ocl_fmax(<2 x float> %v, float %s)    →  __spirv_ocl_fmax(%v, splat(%s))
//! ```
//!
//! It also replaces the instructions that later versions removed, and repeats OpSampledImage in each block
//! that uses it.

use builtins::friendly::Friendly;
use builtins::opencl::{groups, math};
use builtins::variables::{Shape, Variable};
use ir::{Attribute, FloatPredicate, Instruction, Slot, Type, Value};
use module::grammar::{Form, OperandKind};
use module::spirv::{Op, OpenclStd100Op as Std};
use module::{Diagnostic, Opcode};

use super::operand_types::size_position;
use super::texel_signs;
use crate::analysis::Callee;
use crate::config::Config;
use crate::intrinsics::extensions::{as_addresses, is_pointer_vector};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "`__spirv_` calls that have C's types, to those of the instruction",
    triggers: &[Trigger::Friendly(|site, meaning| applies(site.config, meaning, site.instruction))],
    ..Pass::new("spirv-friendly-builtins", Phase::Calls, Body::Each(rewrite))
};

fn applies(config: &Config, meaning: Friendly, call: Instruction<'_>) -> bool {
    let (ty, arguments) = (call.ty(), call.arguments());
    match meaning {
        Friendly::Variable(variable) => !is_plain_read(variable, config.target.pointer_bits, call),
        Friendly::Extended(instruction) => {
            size_operand(instruction, &arguments)
                .is_some_and(|at| arguments[at].ty().bits() != config.target.pointer_bits)
                || ty.is_vector()
                    && math::is_lanewise(instruction)
                    && arguments.iter().any(|argument| !argument.ty().is_vector())
        }
        Friendly::Core { form, .. } => {
            form.opcode == Op::LessOrGreater
                || form.opcode == Op::AtomicCompareExchangeWeak
                || is_dynamic_broadcast(config, form, &arguments)
                || converts_nothing(form, call)
                || texel_signs::missing(config, meaning, call).is_some()
                || returned_through_pointer(call).is_some()
                || result_type(form, ty) != ty
                || (0..)
                    .zip(&arguments)
                    .any(|(position, &argument)| must_change(form, call, position, argument))
        }
    }
}

/// Whether an argument cannot be the instruction's operand as it is.
fn must_change<'c>(form: &Form, call: Instruction<'c>, position: u32, argument: Value<'c>) -> bool {
    let is_of_extension = form.gate.versions.is_none();
    is_of_extension && (is_passed_by_address(form, call, position) || is_pointer_vector(&argument))
        || operand_type(form, position as usize, argument.ty()) != argument.ty()
        || sampled_image_call(argument).is_some_and(|source| source.block() != call.block())
}

/// The position of an operand that must be as wide as a pointer.
fn size_operand(instruction: Std, arguments: &[Value<'_>]) -> Option<usize> {
    size_position(instruction).filter(|&at| arguments.get(at).is_some_and(|size| size.ty().is_int()))
}

/// SPIR-V forbids a conversion to the same width.
fn converts_nothing(form: &Form, call: Instruction<'_>) -> bool {
    matches!(form.opcode.op(), Some(Op::SConvert | Op::UConvert | Op::FConvert))
        && call.arguments().first().is_some_and(|value| value.ty() == call.ty())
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

fn sampled_image_call(value: Value<'_>) -> Option<Instruction<'_>> {
    value.as_instruction().filter(|source| {
        source.ty().kind() == ir::TypeKind::TargetExtension
            && source.callee().is_some_and(|callee| callee.name().contains("__spirv_SampledImage"))
    })
}

fn returned_through_pointer(call: Instruction<'_>) -> Option<Type<'_>> {
    let holders = [*call, call.called_value()];
    let is_candidate =
        call.ty().is_void() && call.arguments().first().is_some_and(|first| first.ty().is_pointer());
    is_candidate.then(|| {
        holders
            .into_iter()
            .find_map(|holder| holder.attribute(Slot::Parameter(0), "sret").and_then(Attribute::ty))
    })?
}

/// clang passes an integer of more than 64 bits as the address of a copy.
fn is_passed_by_address(form: &Form, call: Instruction<'_>, position: u32) -> bool {
    call.has_attribute(Slot::Parameter(position), "byval")
        && builtins::arbitrary::function_name(form).is_some()
}

fn is_between(opcode: Opcode, first: Op, last: Op) -> bool {
    (Opcode::from(first).0..=Opcode::from(last).0).contains(&opcode.0)
}

fn result_type<'c>(form: &Form, given: Type<'c>) -> Type<'c> {
    let is_test = is_between(form.opcode, Op::Any, Op::FUnordGreaterThanEqual) && form.opcode != Op::Select;
    match form.opcode.op() {
        _ if is_test && given.is_int() => given.with_int(1),
        Some(op) if groups::booleans(op).1 && given.is_int() => given.with_int(1),
        Some(Op::ImageSampleExplicitLod) if given.is_int() || given.is_float() => given.scalar().vector(4),
        _ => given,
    }
}

fn operand_type<'c>(form: &Form, position: usize, given: Type<'c>) -> Type<'c> {
    let is_predicate = match form.opcode.op() {
        Some(Op::Any | Op::All | Op::Select) => position == 0,
        Some(op) => {
            groups::booleans(op).0
                && form.operands.get(position).is_some_and(|operand| operand.kind == OperandKind::IdRef)
                && position <= 2
        }
        None => false,
    };
    match form.operands.get(position).map(|operand| operand.kind) {
        _ if !given.is_int() => given,
        _ if is_predicate => given.with_int(1),
        Some(OperandKind::IdScope | OperandKind::IdMemorySemantics) => given.with_int(32),
        _ => given,
    }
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
            let mut operands = arguments;
            match size_operand(instruction, &operands) {
                Some(at) => operands[at] = session.zext_or_trunc(operands[at], session.layout.size_type()),
                None => operands.iter_mut().for_each(|operand| *operand = session.splat(*operand, ty)),
            }
            Ok(call(ty, &operands).into())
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
    let load_copy = |(position, value): (u32, Value<'c>)| {
        let copied = old.attribute(Slot::Parameter(position), "byval").and_then(Attribute::ty);
        copied
            .filter(|_| is_passed_by_address(form, old, position))
            .map_or(value, |ty| *session.load(ty, value, 1))
    };
    let arguments = as_addresses(session, &(0..).zip(arguments).map(load_copy).collect::<Vec<_>>());
    if let Some(result) = returned_through_pointer(old) {
        session.store(call(result, &arguments[1..]), arguments[0], session.layout.alignment(result));
        return Ok(Rewrite::Erase);
    }
    let convert = |(position, &value): (usize, &Value<'c>)| match (
        operand_type(form, position, value.ty()),
        sampled_image_call(value),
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

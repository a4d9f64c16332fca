//! Math, integer, common, geometric, relational and conversion functions.

use builtins::Number;
use builtins::friendly::{Conversion, extended_name};
use builtins::opencl::math::{self, BIT_INSTRUCTIONS};
use ir::{FloatPredicate, Opcode, Value};
use module::Diagnostic;
use module::spirv::{FPRoundingMode, Op, OpenclStd100Op as Std};

use super::Call;
use crate::builtin_calls::bit_fields;

/// The relational functions that are a plain `fcmp`.
const COMPARISONS: [(Op, FloatPredicate); 9] = [
    (Op::FOrdEqual, FloatPredicate::Oeq),
    (Op::FUnordNotEqual, FloatPredicate::Une),
    (Op::FOrdGreaterThan, FloatPredicate::Ogt),
    (Op::FOrdGreaterThanEqual, FloatPredicate::Oge),
    (Op::FOrdLessThan, FloatPredicate::Olt),
    (Op::FOrdLessThanEqual, FloatPredicate::Ole),
    (Op::FOrdNotEqual, FloatPredicate::One),
    (Op::Ordered, FloatPredicate::Ord),
    (Op::Unordered, FloatPredicate::Uno),
];

pub(super) fn extended<'c>(call: &Call<'_, 'c>, instruction: Std) -> Value<'c> {
    let widen = |&operand: &Value<'c>| {
        if math::is_lanewise(instruction) { call.splat(operand, call.ty) } else { operand }
    };
    let operands: ir::List<_> = call.arguments.iter().map(widen).collect();
    let pointee = call.pointee(math::pointer_operand(instruction).map_or(0, |operand| operand.0));
    call.builtin(extended_name(instruction), pointee, call.ty, &operands)
}

pub(super) fn relational<'c>(call: &Call<'_, 'c>, op: Op) -> Value<'c> {
    let holds = match COMPARISONS.iter().find(|row| row.0 == op) {
        Some(&(_, predicate)) => call.fcmp(predicate, call.arguments[0], call.arguments[1]),
        None => call.spirv(op, call.ty.with_int(1), &call.arguments),
    };
    call.resize(holds, call.ty, call.ty.is_vector())
}

pub(super) fn top_bits<'c>(call: &Call<'_, 'c>, op: Op) -> Value<'c> {
    let set = call.is_negative(call.arguments[0]);
    call.zext_or_trunc(if set.ty().is_vector() { call.spirv(op, call.int(1), &[set]) } else { set }, call.ty)
}

pub(super) fn dot<'c>(call: &Call<'_, 'c>) -> Value<'c> {
    match call.arguments[0].ty().is_vector() {
        true => call.spirv(Op::Dot, call.ty, &call.arguments),
        false => call.fmul(call.arguments[0], call.arguments[1]),
    }
}

pub(super) fn bit_field<'c>(call: &Call<'_, 'c>, op: Op) -> Result<Value<'c>, Diagnostic> {
    if call.config.target.has(BIT_INSTRUCTIONS) {
        Ok(call.spirv(op, call.ty, &call.arguments))
    } else if call.config.emulated.contains(BIT_INSTRUCTIONS) {
        Ok(bit_fields::expand(call, op, &call.arguments))
    } else {
        let help = format!(
            "pass --spirv-ext=+{BIT_INSTRUCTIONS}, or --spirv-emulate={BIT_INSTRUCTIONS} for shifts and masks"
        );
        Err(Diagnostic::needs_extension(&format!("{}: the builtin", call.signature.name), BIT_INSTRUCTIONS)
            .with_help(help))
    }
}

/// A plain cast where that is exact; otherwise an instruction with the endings that matter.
pub(super) fn convert<'c>(call: &Call<'_, 'c>, to: Number, asked: Conversion) -> Value<'c> {
    use Number::{Float, Signed, Unsigned};
    let (value, from) = (call.arguments[0], call.number(0));
    let unless = |default| asked.rounding.filter(|&mode| mode != default);
    let rounded = Conversion { saturated: false, rounding: unless(FPRoundingMode::RTE) };
    let truncated = Conversion { rounding: unless(FPRoundingMode::RTZ), ..asked };
    let (saturated, plain) = (Conversion { saturated: true, rounding: None }, Conversion::default());
    let (op, opcode, conversion) = match (from, to) {
        (Float(from), Float(to)) if from <= to => (Op::FConvert, Opcode::FPExt, plain),
        (Float(_), Float(_)) => (Op::FConvert, Opcode::FPTrunc, rounded),
        (Signed(_), Float(_)) => (Op::ConvertSToF, Opcode::SIToFP, rounded),
        (_, Float(_)) => (Op::ConvertUToF, Opcode::UIToFP, rounded),
        (Float(_), Signed(_)) => (Op::ConvertFToS, Opcode::FPToSI, truncated),
        (Float(_), _) => (Op::ConvertFToU, Opcode::FPToUI, truncated),
        (Signed(_), Unsigned(_)) if asked.saturated => {
            return call.spirv_as(Op::SatConvertSToU, to, "", call.ty, &[value]);
        }
        (Unsigned(from), Signed(bits)) if asked.saturated && from >= bits => {
            return call.spirv_as(Op::SatConvertUToS, to, "", call.ty, &[value]);
        }
        (Signed(from), Signed(to)) if asked.saturated && from > to => {
            (Op::SConvert, Opcode::Trunc, saturated)
        }
        (Unsigned(from), Unsigned(to)) if asked.saturated && from > to => {
            (Op::UConvert, Opcode::Trunc, saturated)
        }
        _ => return call.resize(value, call.ty, matches!(from, Signed(_))),
    };
    if conversion == plain {
        call.cast(opcode, value, call.ty)
    } else {
        call.spirv_as(op, to, &conversion.suffix(), call.ty, &[value])
    }
}

//! Constrained floating point, and the operations by name that it shares with the predicated intrinsics.
//!
//! A kernel has no status flags and always rounds to nearest, so each is its plain operation. The rounding
//! argument only states what the mode is; conversions, which can, still round as it says.

use builtins::friendly::Conversion;
use ir::{FloatPredicate, IntPredicate, Opcode, TypeKind, Value};
use module::spirv::{FPRoundingMode, Op};

use super::{Call, Expansion};
use crate::analysis::Facts;
use crate::support::calls::number_of;

#[rustfmt::skip]
const OPCODES: [(&str, Opcode); 29] = {
    use Opcode::*;
    [
        ("add", Add), ("sub", Sub), ("mul", Mul), ("udiv", UDiv), ("sdiv", SDiv), ("urem", URem), ("srem", SRem),
        ("shl", Shl), ("lshr", LShr), ("ashr", AShr), ("and", And), ("or", Or), ("xor", Xor),
        ("fadd", FAdd), ("fsub", FSub), ("fmul", FMul), ("fdiv", FDiv), ("frem", FRem),
        ("trunc", Trunc), ("zext", ZExt), ("sext", SExt), ("fptrunc", FPTrunc), ("fpext", FPExt),
        ("fptoui", FPToUI), ("fptosi", FPToSI), ("uitofp", UIToFP), ("sitofp", SIToFP),
        ("ptrtoint", PtrToInt), ("inttoptr", IntToPtr),
    ]
};

#[rustfmt::skip]
const FLOAT_PREDICATES: [(&str, FloatPredicate); 14] = {
    use FloatPredicate::*;
    [
        ("oeq", Oeq), ("one", One), ("ogt", Ogt), ("oge", Oge), ("olt", Olt), ("ole", Ole), ("ord", Ord),
        ("ueq", Ueq), ("une", Une), ("ugt", Ugt), ("uge", Uge), ("ult", Ult), ("ule", Ule), ("uno", Uno),
    ]
};

#[rustfmt::skip]
const INT_PREDICATES: [(&str, IntPredicate); 10] = {
    use IntPredicate::*;
    [
        ("eq", Eq), ("ne", Ne), ("ugt", Ugt), ("uge", Uge), ("ult", Ult), ("ule", Ule),
        ("sgt", Sgt), ("sge", Sge), ("slt", Slt), ("sle", Sle),
    ]
};

const DIRECTED_MODES: [(&str, FPRoundingMode); 3] = [
    ("round.towardzero", FPRoundingMode::RTZ),
    ("round.upward", FPRoundingMode::RTP),
    ("round.downward", FPRoundingMode::RTN),
];

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// The instruction or intrinsic called `name`. A comparison takes its predicate from the call's third argument.
pub(super) fn operation_named<'c>(call: &Call<'_, 'c>, name: &str, operands: &[Value<'c>]) -> Value<'c> {
    let (first, ty) = (operands[0], call.ty);
    match (name, find(&OPCODES, name)) {
        ("trunc" | "roundtozero", _) if ty.is_float() => call.llvm("trunc", operands),
        (_, Some(opcode)) if opcode.is_cast() => call.cast(opcode, first, ty),
        (_, Some(opcode)) => call.binary(opcode, first, operands[1]),
        ("fneg", _) => call.fneg(first),
        ("fcmp" | "fcmps", _) => call.fcmp(
            find(&FLOAT_PREDICATES, &call.keyword(2)).unwrap_or(FloatPredicate::False),
            first,
            operands[1],
        ),
        ("icmp", _) => {
            call.icmp(find(&INT_PREDICATES, &call.keyword(2)).unwrap_or(IntPredicate::Eq), first, operands[1])
        }
        _ => call.intrinsic_with_flags(name, ty, operands, call.instruction.fast_math()),
    }
}

pub(super) fn expand<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let name = call.name.trim_start_matches("experimental.constrained.");
    let operands: Vec<_> =
        call.arguments.iter().copied().take_while(|value| value.ty().kind() != TypeKind::Metadata).collect();
    let is_native = |ty| {
        !(call.analyses.types.of(ty) - Facts::ABSENT_HALF)
            .intersects(Facts::NO_VALUE | Facts::UNUSUAL | Facts::BOOL | Facts::BFLOAT)
    };
    Ok(match (name, find(&DIRECTED_MODES, &call.keyword(operands.len()))) {
        ("fptrunc", Some(_)) => {
            call.intrinsic("fptrunc.round", &[call.ty, operands[0].ty()], &call.arguments[..2])
        }
        ("sitofp" | "uitofp", rounding @ Some(_)) if is_native(call.ty) && is_native(operands[0].ty()) => {
            let op = if name == "sitofp" { Op::ConvertSToF } else { Op::ConvertUToF };
            call.spirv_as(
                op,
                number_of(call.ty),
                &Conversion { saturated: false, rounding }.suffix(),
                call.ty,
                &operands,
            )
        }
        ("fdiv" | "sqrt", directed) => {
            let result = operation_named(call, name, &operands);
            let nearest = (call.keyword(operands.len()) == "round.tonearest").then_some(FPRoundingMode::RTE);
            directed
                .or(nearest)
                .inspect(|&mode| crate::metadata::accuracy::round_if_possible(call, result, mode));
            result
        }
        _ => operation_named(call, name, &operands),
    })
}

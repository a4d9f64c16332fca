//! The part of `bfloat_arithmetic` that rewrites built-ins: on the bits if they only move values, else through float.

use builtins::friendly::{Friendly, extended_name};
use builtins::opencl::math::{self, Pointee};
use ir::{Instruction, Opcode, Type, Value};
use module::spirv::{Op, OpenclStd100Op as Std};
use module::{Diagnostic, extension};

use super::bfloat_arithmetic::is_bfloat;
use crate::session::{Outcome, Session};

const QUIET_NAN: u64 = 0x7FC0;

fn only_moves(instruction: Std) -> bool {
    matches!(
        instruction,
        Std::vloadn | Std::vstoren | Std::shuffle | Std::shuffle2 | Std::select | Std::bitselect
    )
}

pub(super) fn applies(meaning: Friendly, is_native: bool) -> bool {
    match meaning {
        Friendly::Extended(Std::printf | Std::prefetch) | Friendly::Variable(_) => false,
        Friendly::Extended(instruction) => !is_native || only_moves(instruction) || instruction == Std::nan,
        Friendly::Core { form, .. } => {
            !is_native
                && matches!(
                    form.opcode.op(),
                    Some(Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal | Op::SignBitSet)
                )
        }
    }
}

pub(super) fn rewrite<'c>(
    session: &Session<'c>,
    old: Instruction<'c>,
    meaning: Friendly,
    name: &str,
) -> Outcome<'c> {
    let (ty, arguments) = (old.ty(), old.arguments());
    let with = |lane: Type<'c>, ty: Type<'c>| if is_bfloat(ty) { ty.with_scalar(lane) } else { ty };
    let cast = |opcode, lane| {
        arguments
            .iter()
            .map(|&value| session.cast(opcode, value, with(lane, value.ty())))
            .collect::<Vec<Value<'c>>>()
    };
    let (short, float) = (session.int(16), session.context.float(32));
    let has_float_pointer = |instruction| {
        math::pointer_operand(instruction).is_some_and(|operand| !matches!(operand.1, Pointee::Ints))
    };
    Ok(match meaning {
        Friendly::Extended(Std::nan) => session.bitcast(ty.as_int().uint(QUIET_NAN), ty),
        Friendly::Extended(instruction)
            if matches!(
                (instruction, arguments.len()),
                (Std::fabs, 1) | (Std::copysign, 2) | (Std::fma, 3)
            ) =>
        {
            session.llvm(&format!("{instruction:?}"), &arguments)
        }
        Friendly::Extended(instruction) if only_moves(instruction) => {
            let ending = (instruction == Std::vloadn).then(|| format!("_Rshort{}", ty.lanes()));
            let name = extended_name(instruction) + &ending.unwrap_or_default();
            session.bitcast(session.builtin(name, short, with(short, ty), &cast(Opcode::BitCast, short)), ty)
        }
        Friendly::Extended(instruction)
            if instruction == Std::nextafter || has_float_pointer(instruction) =>
        {
            return Err(Diagnostic::needs_extension(
                &format!("{name} on bfloat"),
                extension::BFLOAT16_ARITHMETIC,
            ));
        }
        _ => {
            let wide =
                session.builtin(name.into(), session.int(32), with(float, ty), &cast(Opcode::FPExt, float));
            session.cast(Opcode::FPTrunc, wide, ty)
        }
    }
    .into())
}

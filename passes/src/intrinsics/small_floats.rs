//! The conversions between LLVM's floats and the bits of smaller ones. They go through `float`, which holds all their values.

use builtins::small_floats::Encoding;
use ir::Opcode;
use module::Diagnostic;

use super::{Call, Expansion};
use crate::support::small_floats::{decode, encode};

fn format(call: &Call<'_, '_>) -> Result<(Encoding, u32), Diagnostic> {
    let name = call.keyword(1);
    Encoding::named(&name).ok_or_else(|| {
        Diagnostic::unsupported(format!("llvm.{} is not supported for {name}", call.name))
            .with_help("use a format that has both zeros, such as Float8E4M3FN or Float8E5M2")
    })
}

pub(super) fn widen<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ((encoding, bits), [value]) = (format(call)?, call.take());
    let exact = decode(call, call.zext_or_trunc(value, value.ty().with_int(bits)), encoding);
    Ok(match call.ty.bits() {
        32 => exact,
        16 => call.cast(Opcode::FPTrunc, exact, call.ty),
        _ => call.cast(Opcode::FPExt, exact, call.ty),
    })
}

pub(super) fn narrow<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ((encoding, bits), [value]) = (format(call)?, call.take());
    if call.keyword(2) != "round.tonearest" {
        return Err(Diagnostic::unsupported(format!(
            "llvm.{} is not supported for {}",
            call.name,
            call.keyword(2)
        ))
        .with_help("use round.tonearest"));
    }
    let float = value.ty().with_scalar(call.context.float(32));
    let value = match value.ty().bits() {
        32 => value,
        16 => call.cast(Opcode::FPExt, value, float),
        _ => call.truncate_to_odd(value, float),
    };
    let is_clamped = call.immediate(3) != 0;
    Ok(call.zext_or_trunc(encode(call, value, call.ty.with_int(bits), encoding, is_clamped), call.ty))
}

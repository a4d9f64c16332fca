//! Computes the conversions of 8- and 4-bit numbers that the target has no instruction for.
//!
//! ```text
//! __builtin_spirv_ConvertE4M3ToFP16EXT(i8 %x)   →  the float with that value, from its bits, then fptrunc
//! __builtin_spirv_ConvertInt4ToFP16INTEL(%x)    →  sitofp
//! ```
//!
//! Float holds every format's values, so going through it rounds once. Stochastic rounding is up to the device,
//! so it cannot be lowered.

use builtins::small_floats::{Format, SmallConversion};
use ir::{Instruction, Opcode, Type, TypeKind};
use module::requirements::Requirements;
use module::{Diagnostic, Target, extension};

use crate::analysis::{Callee, Facts, TypeFacts};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::small_floats::{decode, encode};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Conversions of 8- and 4-bit numbers that the target has no instruction for",
    triggers: &[Trigger::Call(|site, callee| match callee {
        Some(&Callee::SmallFloat(conversion)) => {
            applies(&site.analyses.types, &site.config.target, conversion, site.instruction)
        }
        _ => false,
    })],
    ..Pass::new("spirv-small-floats", Phase::Calls, Body::Each(rewrite))
};

fn applies<'c>(
    types: &TypeFacts<'c>,
    target: &Target,
    conversion: SmallConversion,
    call: Instruction<'c>,
) -> bool {
    let is_plain_cast = [conversion.from, conversion.to].iter().all(|format| format.encoding().is_none())
        && conversion.opcode().op().is_some()
        && call.ty().kind() != TypeKind::TargetExtension;
    is_plain_cast
        || small_float_lanes(conversion, call).is_none()
        || lack(types, target, conversion, call).is_some()
}

/// How many numbers a call converts; 1 for a matrix. Those of 4 bits may be packed into wider integers.
/// `None` if the types do not suit the name.
pub fn small_float_lanes(conversion: SmallConversion, call: Instruction<'_>) -> Option<u32> {
    let count = |ty: Type<'_>, format: Format| {
        let is_matrix = ty.name() == "spirv.CooperativeMatrixKHR";
        let ty = if is_matrix { *ty.parts().first()? } else { ty };
        let suits = match format {
            Format::FP16 => ty.scalar().kind() == TypeKind::Half,
            Format::BF16 => ty.scalar().kind() == TypeKind::BFloat,
            _ => ty.is_int() && ty.bits().is_multiple_of(format.bits()),
        };
        suits.then(|| (ty.bits() / format.bits() * ty.lanes(), is_matrix))
    };
    let arguments = call.arguments();
    let (from, to) = (count(arguments.first()?.ty(), conversion.from)?, count(call.ty(), conversion.to)?);
    let counts = if conversion.is_stochastic { 2..=3 } else { 1..=1 };
    (from == to && counts.contains(&arguments.len())).then_some(from.0)
}

/// The extension that the target would need for the instruction.
fn lack<'c>(
    types: &TypeFacts<'c>,
    target: &Target,
    conversion: SmallConversion,
    call: Instruction<'c>,
) -> Option<Diagnostic> {
    let needs = |name| Some(Diagnostic::needs_extension(&conversion.name(), name));
    for format in [conversion.from, conversion.to] {
        let needed = match format {
            Format::Int4 => Some(extension::INT4),
            Format::BF16 => Some(extension::BFLOAT16),
            _ => conversion.encoding_row(format, target).map(|row| row.1),
        };
        if let Some(name) = needed.filter(|name| !target.has(name)) {
            return needs(name);
        }
    }
    let is_usual = small_float_lanes(conversion, call).is_some_and(|lanes| matches!(lanes, 1..=4 | 8 | 16));
    match types.of(call.called_type()) {
        facts if facts.intersects(Facts::ODD_INT | Facts::WIDE_INT) => needs(extension::INT4),
        facts
            if facts.contains(Facts::ODD_VECTOR) || !is_usual && !target.prefers(extension::LONG_VECTOR) =>
        {
            needs(extension::LONG_VECTOR)
        }
        _ => Requirements::check_form(conversion.opcode().form()?, target).err(),
    }
}

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::SmallFloat(conversion)) = session.analyses.callees.called_by(call) else {
        return Ok(Rewrite::Keep);
    };
    let lanes = small_float_lanes(conversion, call).ok_or_else(|| {
        Diagnostic::invalid(format!("{} is not defined for these types", conversion.name()))
    })?;
    if conversion.is_stochastic || call.ty().kind() == TypeKind::TargetExtension {
        return lack(&session.analyses.types, &session.config.target, conversion, call)
            .map_or(Ok(Rewrite::Keep), Err);
    }
    let typed = |format: Format| match format {
        Format::FP16 => session.context.float(16).vector_or_scalar(lanes),
        Format::BF16 => session.context.bfloat().vector_or_scalar(lanes),
        _ => session.int(format.bits()).vector_or_scalar(lanes),
    };
    let (from, to) = (conversion.from, conversion.to);
    let (value, result) = (session.bitcast(call.operand(0), typed(from)), typed(to));
    // LLVM's own casts take any type that it has.
    let float = result.with_scalar(session.context.float(32));
    let exact = match from.encoding() {
        Some(encoding) => decode(session, value, encoding),
        None if from.is_int() && to.encoding().is_some() => session.cast(Opcode::SIToFP, value, float),
        None if from.is_int() || to.is_int() => value,
        None => session.cast(Opcode::FPExt, value, float),
    };
    let converted = match to.encoding() {
        Some(encoding) => encode(session, exact, result, encoding, conversion.is_clamped),
        None if from.is_int() && to.is_int() => session.sext_or_trunc(exact, result),
        None if from.is_int() => session.cast(Opcode::SIToFP, exact, result),
        None if to.is_int() && conversion.is_clamped => {
            session.intrinsic("fptosi.sat", &[result, exact.ty()], &[session.llvm("roundeven", &[exact])])
        }
        None if to.is_int() => session.cast(Opcode::FPToSI, exact, result),
        None => session.cast(Opcode::FPTrunc, exact, result),
    };
    Ok(session.bitcast(converted, call.ty()).into())
}

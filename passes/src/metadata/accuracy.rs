//! Settles what is asked of a float operation's accuracy and rounding, before other passes take it apart.
//!
//! ```text
//! llvm.fpbuiltin.sin(%x) "fpbuiltin-max-error"="2.5"  →  __spirv_ocl_sin(%x), !fpbuiltin-max-error !{!"2.5"}
//! fptrunc <5 x double> %x, !spirv.Decorations RTZ     →  __spirv_FConvert_Rfloat5_rtz(%x)
//! ```
//!
//! Neither is a hint. A bound that is tighter than OpenCL's own needs SPV_INTEL_fp_max_error, and a rounded division
//! or square root needs SPV_INTEL_rounded_divide_sqrt.

use builtins::friendly::{self, Conversion, Friendly};
use builtins::hints::{Decorated, MAX_ERROR};
use ir::{Instruction, Opcode, Slot, Type, Value};
use module::extension;
use module::spirv::{Decoration, FPRoundingMode, Op, OpenclStd100Op as Std};
use module::{Diagnostic, Error};

use crate::analysis::{Callee, Facts};
use crate::decorations;
use crate::pass::{Body, Pass, Phase};
use crate::session::{Session, place_of};
use crate::support::calls::number_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`llvm.fpbuiltin.*`, to plain operations with a bound; rounded conversions of odd types, to \
        calls",
    has_work: Some(|session, _| has_built_ins(session)),
    ..Pass::new("spirv-accuracy", Phase::FrontEnds, Body::Module(run))
};

const PREFIX: &str = "llvm.fpbuiltin.";
const ROUNDED_EXTENSION: &str = "SPV_INTEL_rounded_divide_sqrt";

/// The operations, and the error in ulps that OpenCL allows each for a float.
const BOUNDS: [(&str, f32); 8] = [
    ("fadd fsub fmul frem ldexp", EXACT),
    ("log1p rsqrt", 2.0),
    ("fdiv", 2.5),
    ("exp exp2 exp10 expm1 log log2 log10 sqrt", 3.0),
    ("sin cos sincos sinh cosh asin acos asinh acosh hypot", 4.0),
    ("tan tanh atan atanh", 5.0),
    ("atan2", 6.0),
    ("erf erfc pow", 16.0),
];
const EXACT: f32 = 0.5;

const ARITHMETIC: [(&str, Opcode); 5] = [
    ("fadd", Opcode::FAdd),
    ("fsub", Opcode::FSub),
    ("fmul", Opcode::FMul),
    ("fdiv", Opcode::FDiv),
    ("frem", Opcode::FRem),
];

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let functions = session.module.functions();
    let has_built_ins = has_built_ins(session);
    if !has_built_ins && !session.context.has_metadata_kind(builtins::hints::DECORATIONS) {
        return Ok(());
    }
    let mut faults = Vec::new();
    for instruction in functions.iter().flat_map(|function| function.instructions()).collect::<Vec<_>>() {
        let symbol =
            instruction.callee().filter(|_| has_built_ins).map(|callee| callee.name()).unwrap_or_default();
        let settled = match symbol.strip_prefix(PREFIX).and_then(|rest| rest.split('.').next()) {
            Some(name) => bounded(session, instruction, name),
            None if instruction.has_attachments() => rounded(session, instruction),
            None => Ok(()),
        };
        faults.extend(settled.err().map(|fault| fault.at(place_of(instruction))));
    }
    Error::from_all(faults)
}

fn bounded<'c>(session: &Session<'c>, call: Instruction<'c>, name: &str) -> Result<(), Diagnostic> {
    let arguments = call.arguments();
    let row = BOUNDS.iter().find(|row| row.0.split(' ').any(|known| known == name));
    let (Some(&(_, bound)), true) = (row, has_signature(call, name)) else {
        return Err(Diagnostic::unsupported(format!("{PREFIX}{name} is not known with these types")));
    };
    let is_exact = arguments[0].ty().bits() == 64 && ["fdiv", "sqrt"].contains(&name);
    let stated = [*call].into_iter().chain(call.callee().map(ir::Function::value));
    let asked = stated.filter_map(|holder| holder.string_attribute(Slot::Function, MAX_ERROR)).next();
    let is_tighter =
        |ulps: &String| ulps.parse::<f32>().is_ok_and(|ulps| ulps < bound) && bound > EXACT && !is_exact;
    if let Some(ulps) =
        asked.as_ref().filter(|ulps| is_tighter(ulps) && !session.config.target.has(extension::MAX_ERROR))
    {
        let what = format!("{name} within {ulps} ulps, where OpenCL allows {bound},");
        return Err(Diagnostic::needs_extension(&what, extension::MAX_ERROR));
    }
    session.position_before(call);
    let compute = |name: &str, operands: &[Value<'c>]| {
        let result = match (ARITHMETIC.iter().find(|row| row.0 == name), friendly::extended_named(name)) {
            (Some(row), _) => session.binary(row.1, operands[0], operands[1]),
            (_, Some(Std::ldexp)) => {
                session.intrinsic_with_flags(name, call.ty(), operands, call.fast_math())
            }
            (_, function) => session.extended(function.expect("a row of BOUNDS"), operands),
        };
        if let Some(made) = result.as_instruction().filter(|_| !operands.contains(&result)) {
            made.add_fast_math(call.fast_math());
            let node =
                |ulps: &String| session.context.metadata_node(&[session.context.metadata_string(ulps)]);
            asked.as_ref().inspect(|ulps| made.set_metadata(MAX_ERROR, node(ulps)));
        }
        result
    };
    if name == "sincos" {
        for (part, &address) in ["sin", "cos"].into_iter().zip(&arguments[1..]) {
            session.store(
                compute(part, &arguments[..1]),
                address,
                session.layout.alignment(arguments[0].ty()),
            );
        }
        session.module.erase(call);
    } else {
        session.replace(call, compute(name, &arguments));
    }
    Ok(())
}

/// LLVM does not know these intrinsics, so its verifier has checked nothing.
fn has_signature(call: Instruction<'_>, name: &str) -> bool {
    let types: Vec<_> = call.arguments().iter().map(|argument| argument.ty()).collect();
    let is_binary = ARITHMETIC.iter().any(|row| row.0 == name) || ["atan2", "pow", "hypot"].contains(&name);
    let ty = call.ty();
    match types[..] {
        [x, sine, cosine] if name == "sincos" => {
            x.is_float() && sine.is_pointer() && cosine.is_pointer() && ty.is_void()
        }
        _ if !ty.is_float() || name == "sincos" => false,
        [x, exponent] if name == "ldexp" => {
            x == ty && exponent.is_int() && exponent == ty.with_int(exponent.bits())
        }
        [x, y] => is_binary && x == ty && y == ty,
        [x] => !is_binary && name != "ldexp" && x == ty,
        _ => false,
    }
}

/// Whether `instruction` is what SPV_INTEL_rounded_divide_sqrt lets have a rounding mode.
pub fn is_division_or_root<'c>(callee: Option<Callee>, instruction: Instruction<'c>) -> bool {
    match callee {
        Some(Callee::Intrinsic(name, _)) => name == "sqrt",
        Some(Callee::Friendly(Friendly::Extended(function), _)) => function == Std::sqrt,
        Some(Callee::Friendly(Friendly::Core { form, .. }, _)) => form.opcode == Op::FDiv,
        Some(Callee::OpenCl(_, signature)) => signature.name == "sqrt",
        _ => instruction.opcode() == Opcode::FDiv,
    }
}

/// Gives the new division or square root `result` a rounding mode, if the target can say so.
pub(crate) fn round_if_possible<'c>(session: &Session<'c>, result: Value<'c>, mode: FPRoundingMode) {
    let is_possible = session.config.target.has(ROUNDED_EXTENSION) && !is_bfloat(session, result.ty());
    if is_possible && result.as_instruction().is_some() {
        decorations::add(
            session.context,
            result,
            &[Decorated::new(Decoration::FPRoundingMode, &[mode as u32])],
        );
    }
}

fn is_bfloat<'c>(session: &Session<'c>, ty: Type<'c>) -> bool {
    session.analyses.types.of(ty).contains(Facts::BFLOAT)
}

fn rounded<'c>(session: &Session<'c>, instruction: Instruction<'c>) -> Result<(), Diagnostic> {
    let mode = decorations::of(*instruction).find(|decoration| decoration.is(Decoration::FPRoundingMode));
    let conversion = Conversion {
        saturated: decorations::of(*instruction)
            .any(|decoration| decoration.is(Decoration::SaturatedConversion)),
        rounding: mode.and_then(|mode| FPRoundingMode::from_u32(mode.number(0)?)),
    };
    let (opcode, ty) = (instruction.opcode(), instruction.ty());
    let op = match opcode {
        _ if !conversion.saturated && conversion.rounding.is_none() => return Ok(()),
        Opcode::FPTrunc | Opcode::FPExt => Op::FConvert,
        Opcode::FPToUI => Op::ConvertFToU,
        Opcode::FPToSI => Op::ConvertFToS,
        Opcode::UIToFP => Op::ConvertUToF,
        Opcode::SIToFP => Op::ConvertSToF,
        Opcode::Trunc => Op::UConvert,
        _ => return conversion.rounding.map_or(Ok(()), |mode| check_arithmetic(session, instruction, mode)),
    };
    // A call can be split into lanes with its meaning intact, and is refused where it has to be expanded.
    let source = instruction.operand(0);
    let is_odd = |ty| session.analyses.types.of(ty).intersects(Facts::NO_VALUE | Facts::BFLOAT);
    if (is_odd(ty) || is_odd(source.ty())) && !ty.is_bool() && !source.ty().is_bool() {
        session.position_before(instruction);
        session
            .replace(instruction, session.spirv_as(op, number_of(ty), &conversion.suffix(), ty, &[source]));
    }
    Ok(())
}

fn check_arithmetic<'c>(
    session: &Session<'c>,
    instruction: Instruction<'c>,
    mode: FPRoundingMode,
) -> Result<(), Diagnostic> {
    let callee = session.analyses.callees.called_by(instruction);
    if is_division_or_root(callee, instruction) && !is_bfloat(session, instruction.ty()) {
        return match session.config.target.has(ROUNDED_EXTENSION) {
            true => Ok(()),
            false => Err(Diagnostic::needs_extension("a rounded division or square root", ROUNDED_EXTENSION)),
        };
    }
    // These round to nearest anyway, and a call that converts has the mode in its name.
    let is_inexact =
        matches!(instruction.opcode(), Opcode::FAdd | Opcode::FSub | Opcode::FMul | Opcode::FDiv);
    if is_inexact && mode != FPRoundingMode::RTE {
        return Err(Diagnostic::unsupported(format!("SPIR-V cannot round this operation by {mode:?}"))
            .with_help("only conversions, divisions and square roots can have a rounding mode"));
    }
    Ok(())
}

fn has_built_ins(session: &Session<'_>) -> bool {
    let mut functions = session.module.functions().into_iter();
    functions.any(|function| {
        function.is_declaration() && function.is_used() && function.name().starts_with(PREFIX)
    })
}

//! Math, integer, common, geometric, relational and conversion functions.

use module::spirv::{Op, OpenclStd100Op as Std};
pub use module::table::{Pointee, is_lanewise, pointer_operand};

use super::{Builtin, ByType, find};
use crate::Number;
use crate::friendly::{Conversion, extended_named};

const fn integer(signed: Std, unsigned: Std) -> ByType<Std> {
    ByType::new(signed, unsigned, signed)
}

/// Functions whose instruction depends on the first operand. Every other OpenCL.std instruction, but for the
/// vector loads and stores, has the name of its function.
pub const OVERLOADED: [(&str, ByType<Std>); 15] = [
    ("abs", integer(Std::s_abs, Std::u_abs)),
    ("abs_diff", integer(Std::s_abs_diff, Std::u_abs_diff)),
    ("add_sat", integer(Std::s_add_sat, Std::u_add_sat)),
    ("sub_sat", integer(Std::s_sub_sat, Std::u_sub_sat)),
    ("hadd", integer(Std::s_hadd, Std::u_hadd)),
    ("rhadd", integer(Std::s_rhadd, Std::u_rhadd)),
    ("mad_hi", integer(Std::s_mad_hi, Std::u_mad_hi)),
    ("mad_sat", integer(Std::s_mad_sat, Std::u_mad_sat)),
    ("mul_hi", integer(Std::s_mul_hi, Std::u_mul_hi)),
    ("upsample", integer(Std::s_upsample, Std::u_upsample)),
    ("mad24", integer(Std::s_mad24, Std::u_mad24)),
    ("mul24", integer(Std::s_mul24, Std::u_mul24)),
    ("clamp", ByType::new(Std::s_clamp, Std::u_clamp, Std::fclamp)),
    ("max", ByType::new(Std::s_max, Std::u_max, Std::fmax_common)),
    ("min", ByType::new(Std::s_min, Std::u_min, Std::fmin_common)),
];

pub const RELATIONAL: [(&str, Op); 14] = [
    ("isequal", Op::FOrdEqual),
    ("isnotequal", Op::FUnordNotEqual),
    ("isgreater", Op::FOrdGreaterThan),
    ("isgreaterequal", Op::FOrdGreaterThanEqual),
    ("isless", Op::FOrdLessThan),
    ("islessequal", Op::FOrdLessThanEqual),
    ("islessgreater", Op::FOrdNotEqual),
    ("isordered", Op::Ordered),
    ("isunordered", Op::Unordered),
    ("isfinite", Op::IsFinite),
    ("isinf", Op::IsInf),
    ("isnan", Op::IsNan),
    ("isnormal", Op::IsNormal),
    ("signbit", Op::SignBitSet),
];

pub const TOP_BITS: [(&str, Op); 2] = [("any", Op::Any), ("all", Op::All)];

/// The functions of cl_khr_extended_bit_ops.
pub const BIT_FIELDS: [(&str, Op); 4] = [
    ("bitfield_insert", Op::BitFieldInsert),
    ("bitfield_extract_signed", Op::BitFieldSExtract),
    ("bitfield_extract_unsigned", Op::BitFieldUExtract),
    ("bit_reverse", Op::BitReverse),
];

/// The extension that offers [`BIT_FIELDS`] to kernels.
pub const BIT_INSTRUCTIONS: &str = "SPV_KHR_bit_instructions";

/// The OpenCL C function for an instruction that is not a vector load or store.
pub fn function_name(instruction: Std) -> String {
    let overloaded = OVERLOADED.iter().find(|row| row.1.contains(instruction));
    overloaded.map_or_else(|| format!("{instruction:?}"), |row| row.0.into())
}

pub(super) fn named(name: &str) -> Option<Builtin> {
    if name == "dot" {
        return Some(Builtin::Dot);
    }
    if let Some(rest) = name.strip_prefix("dot_") {
        let (rest, accumulates) = rest.strip_prefix("acc_sat").map_or((rest, false), |rest| (rest, true));
        let packed_signs = match rest.trim_start_matches('_').strip_prefix("4x8packed_") {
            Some(signs @ ("uu_uint" | "ss_int" | "us_int" | "su_int")) => {
                Some([0, 1].map(|side| signs.as_bytes()[side] == b's'))
            }
            _ if rest.is_empty() && accumulates => None,
            _ => return None,
        };
        return Some(Builtin::IntegerDot { packed_signs, accumulates });
    }
    if let Some(rest) = name.strip_prefix("convert_") {
        let (ty, conversion) = Conversion::strip(rest);
        let (to, ..) = Number::parse(ty).filter(|parsed| parsed.2.is_empty())?;
        return Some(Builtin::Convert { to, conversion });
    }
    let same_name = || {
        let instruction = extended_named(name).filter(|_| !name.starts_with('v'))?;
        (function_name(instruction) == name).then_some(ByType::all(instruction))
    };
    (find(&OVERLOADED, name).or_else(same_name).map(Builtin::Extended))
        .or_else(|| find(&RELATIONAL, name).map(Builtin::Relational))
        .or_else(|| find(&TOP_BITS, name).map(Builtin::TopBits))
        .or_else(|| find(&BIT_FIELDS, name).map(Builtin::BitField))
}

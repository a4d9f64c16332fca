//! The rows of OpenCL.std, by chapter 2 of the OpenCL Extended Instruction Set Specification.

use super::rule::{Pointee as To, *};
use super::{Kind, Pointee, Row, row};
use crate::spirv::OpenclStd100Op as Std;
use crate::spirv::StorageClass::{self, CrossWorkgroup, Function, Generic, UniformConstant, Workgroup};

const WRITABLE: &[StorageClass] = &[Generic, CrossWorkgroup, Workgroup, Function];
const OUT: Rule = POINTER.within(WRITABLE);
const IN: Rule = POINTER.within(&[UniformConstant, Generic, CrossWorkgroup, Workgroup, Function]);
const EXPONENTS: Rule = INT32.lanes_of(RESULT);
const POINT: Rule = FLOAT.lanes(&[1, 2, 3, 4]);
const WIDE: Rule = FLOAT.bits(32 | 64);
const SHUFFLED: Rule = NUMBER.lanes(&[2, 4, 8, 16]);
const MASK: Rule = INT.bits_of(RESULT).lanes_of(RESULT);

/// The specification has the `half_` and `native_` functions for 32 bits alone, but drivers take the other widths.
#[rustfmt::skip]
pub fn extended(instruction: Std) -> &'static Row {
    use Std::*;
    match instruction {
        acos | acosh | acospi | asin | asinh | asinpi | atan | atanh | atanpi | cbrt | ceil | cos | cosh | cospi | erfc
        | erf | exp | exp2 | exp10 | expm1 | fabs | floor | lgamma | log | log2 | log10 | log1p | logb | rint | round
        | rsqrt | sin | sinh | sinpi | sqrt | tan | tanh | tanpi | tgamma | trunc | degrees | radians | sign
        | half_cos | half_exp | half_exp2 | half_exp10 | half_log | half_log2 | half_log10 | half_recip | half_rsqrt
        | half_sin | half_sqrt | half_tan | native_cos | native_exp | native_exp2 | native_exp10 | native_log
        | native_log2 | native_log10 | native_recip | native_rsqrt | native_sin | native_sqrt
        | native_tan => row!(Library, None, [SAME] => FLOATS),
        atan2 | atan2pi | copysign | fdim | fmax | fmin | fmod | hypot | maxmag | minmag | nextafter | pow | powr
        | remainder | half_divide | half_powr | native_divide | native_powr | fmax_common | fmin_common
        | step => row!(Library, None, [SAME, SAME] => FLOATS),
        fma | mad | fclamp | mix | smoothstep => row!(Library, None, [SAME, SAME, SAME] => FLOATS),
        fract | modf | sincos => row!(Library, Writes, [SAME, OUT.to(To::Result)] => FLOATS),
        frexp | lgamma_r => row!(Library, Writes, [SAME, OUT.to(To::Ints)] => FLOATS),
        remquo => row!(Library, Writes, [SAME, SAME, OUT.to(To::Ints)] => FLOATS),
        ilogb => row!(Library, None, [FLOAT.lanes_of(RESULT)] => INTS.bits(32)),
        ldexp | pown | rootn => row!(Library, None, [SAME, EXPONENTS] => FLOATS),
        nan => row!(Library, None, [MASK] => FLOATS),

        s_abs | u_abs | clz | ctz | popcount => row!(Library, None, [SAME] => INTS),
        s_abs_diff | u_abs_diff | s_add_sat | u_add_sat | s_sub_sat | u_sub_sat | s_hadd | u_hadd | s_rhadd | u_rhadd
        | s_max | u_max | s_min | u_min | s_mul_hi | u_mul_hi | rotate => row!(Library, None, [SAME, SAME] => INTS),
        s_clamp | u_clamp | s_mad_hi | u_mad_hi | s_mad_sat | u_mad_sat => row!(Library, None, [SAME, SAME, SAME] => INTS),
        s_upsample | u_upsample => row!(Library, None, [INT.half_the_bits_of(RESULT).lanes_of(RESULT), same(1)] => INTS.bits(16 | 32 | 64)),
        s_mul24 | u_mul24 => row!(Library, None, [SAME, SAME] => INTS.bits(32)),
        s_mad24 | u_mad24 => row!(Library, None, [SAME, SAME, SAME] => INTS.bits(32)),

        cross => row!(Library, None, [SAME, SAME] => FLOAT.lanes(&[3, 4])),
        distance | fast_distance => row!(Library, None, [POINT.components_of(RESULT), same(1)] => FLOAT),
        length | fast_length => row!(Library, None, [POINT.components_of(RESULT)] => FLOAT),
        normalize | fast_normalize => row!(Library, None, [SAME] => POINT),

        bitselect => row!(Library, None, [SAME, SAME, SAME] => NUMBERS),
        select => row!(Library, None, [SAME, SAME, MASK] => NUMBERS),
        shuffle => row!(Library, None, [SHUFFLED.components_of(RESULT), MASK] => SHUFFLED),
        shuffle2 => row!(Library, None, [SHUFFLED.components_of(RESULT), same(1), MASK] => SHUFFLED),

        vloadn => row!(Library, Reads, [SIZE, IN.to(To::Lane), LITERAL] => NUMBER.vector()),
        vstoren => row!(Library, Writes, [NUMBER.vector(), SIZE, OUT.to(To::Lane).of(1)] => VOID),
        vload_half => row!(Library, Reads, [SIZE, IN.to(To::Half)] => FLOAT),
        vload_halfn | vloada_halfn => row!(Library, Reads, [SIZE, IN.to(To::Half), LITERAL] => FLOAT.vector()),
        vstore_half | vstore_half_r => row!(Library, Writes, [WIDE, SIZE, OUT.to(To::Half)] => VOID),
        vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r => row!(Library, Writes, [WIDE.vector(), SIZE, OUT.to(To::Half)] => VOID),

        // Where the format may be depends on an extension, which `requirements` asks for.
        printf => row!(Library, Writes, [POINTER.to(To::Char)] => INT32),
        prefetch => row!(Library, Writes, [POINTER.within(&[CrossWorkgroup]).to(To::Any), SIZE] => VOID),
    }
}

/// The position of an instruction's pointer operand, and what it points to.
pub fn pointer_operand(instruction: Std) -> Option<(usize, Pointee)> {
    let operands = extended(instruction).operands;
    let position = operands.iter().position(|rule| rule.takes_only(Kind::Pointer))?;
    Some((position, operands[position].pointee))
}

/// Whether each lane of the result depends on the same lane of the operands alone, and on no memory.
pub fn is_lanewise(instruction: Std) -> bool {
    let mixes_lanes = matches!(instruction, Std::cross | Std::normalize | Std::fast_normalize);
    let operands = extended(instruction).operands;
    let follows = |rule: &Rule| {
        rule.same_as.and_then(|slot| operands.get(slot.checked_sub(1)?)).unwrap_or(rule).follows_result()
    };
    !mixes_lanes && operands.iter().all(follows)
}

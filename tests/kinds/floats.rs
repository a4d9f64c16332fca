//! Half, bfloat, rounding, and what NaNs and zeros do.

use crate::support::assert_values;

#[test]
fn bfloat_has_subnormals() {
    assert_values("", &[("fadd $(bfloat 0xR0029), #(bfloat 0xR0001)", "bfloat 0x002A")]);
}

#[rustfmt::skip]
#[test]
fn half_and_bfloat_round_once() {
    assert_values("", &[
        ("fadd $(half 2048.0), #(half 3.0)", "half 0x6802"),
        ("fptrunc $(double 0x3FF0020000000001) to half", "half 0x3C01"),
        ("fadd $(bfloat 256.0), #(bfloat 3.0)", "bfloat 260"),
        ("fdiv $(bfloat 1.0), #(bfloat 3.0)", "bfloat 0x3EAB"),
        ("fptrunc $(float 0x3FF0100000000000) to bfloat", "bfloat 1"),
        ("fptrunc $(double 0x3FF0100000000001) to bfloat", "bfloat 0x3F81"),
        ("%nan = bitcast $(i32 u0x7F800001) to float\n fptrunc float %nan to bfloat", "bfloat NaN"),
        ("uitofp $(i32 u0x80800001) to bfloat", "bfloat 0x4F01"),
        ("sitofp $(i100 u0x1010000000000000000001) to bfloat", "bfloat 0x6981"),
        // 1.0625 squared lies on a tie, which the addend breaks.
        ("call bfloat @llvm.fma($(bfloat 1.0625), $(bfloat 1.0625), $(bfloat 0xR0080))", "bfloat 0x3F91"),
        ("call i16 @llvm.convert.to.fp16($(float 1.5))", "i16 0x3E00"),
        ("call double @llvm.convert.from.fp16($(i16 u0xC000))", "double -2"),
    ]);
}

#[rustfmt::skip]
#[test]
fn a_remainder_has_the_sign_of_the_dividend() {
    assert_values("", &[
        ("frem $(float -7.5), #(float 2.0)", "float -1.5"),
        ("frem $(double 7.5), #(double -2.0)", "double 1.5"),
        ("frem $(half 2048.0), #(half 3.0)", "half 0x4000"),
        ("frem $(bfloat 256.0), #(bfloat 3.0)", "bfloat 1"),
    ]);
}

#[rustfmt::skip]
#[test]
fn only_fma_is_fused() {
    // The square of 1 + 2^-12 loses its last term, 2^-24, when it is rounded.
    assert_values("", &[
        ("%square = fmul $(float 0x3FF0010000000000), #(float 0x3FF0010000000000)
          fadd float %square, #(float 0xBFF0020000000000)", "float 0"),
        ("call float @llvm.fma($(float 0x3FF0010000000000), $(float 0x3FF0010000000000), $(float 0xBFF0020000000000))",
         "float 0x33800000"),
    ]);
}

#[test]
fn extremes_order_zeros_and_differ_in_nans() {
    let left = "$(<4 x float> <float 0.0, float -0.0, float 0x7FF8000000000000, float 1.0>)";
    let right = "$(<4 x float> <float -0.0, float 0.0, float 2.0, float 0x7FF8000000000000>)";
    let cases = [
        ("minnum", "-0 -0 2 1"),
        ("maxnum", "0 0 2 1"),
        ("minimum", "-0 -0 NaN NaN"),
        ("maximum", "0 0 NaN NaN"),
        ("minimumnum", "-0 -0 2 1"),
        ("maximumnum", "0 0 2 1"),
    ]
    .map(|(name, lanes)| {
        (format!("call <4 x float> @llvm.{name}({left}, {right})"), format!("<4 x float> {lanes}"))
    });
    assert_values("", &cases);
}

#[rustfmt::skip]
#[test]
fn signalling_nans_and_classes() {
    assert_values("", &[
        ("call float @llvm.minimumnum($(float 0x7FF0000020000000), $(float 3.0))", "float 3"),
        ("call float @llvm.canonicalize($(float 0x7FF0000020000000))", "float 0x7FC00001"),
        ("fneg $(bfloat 0xR7F81)", "bfloat 0xFF81"),
        ("call <3 x i1> @llvm.is.fpclass($(<3 x half> <half 0xH7C01, half 0xH7E00, half 0xH8001>), i32 17)", "<3 x i1> 1 0 1"),
        ("call <3 x i8> @llvm.fptosi.sat($(<3 x float> <float 200.0, float -200.0, float 0x7FF8000000000000>))",
         "<3 x i8> 127 -128 0"),
        ("call i32 @llvm.fptoui.sat($(half 0xH7C00))", "i32 -1"),
    ]);
}

#[test]
fn the_rounding_family() {
    let cases = [
        ("floor", "0 2 -2 -1"),
        ("ceil", "1 3 -1 -0"),
        ("trunc", "0 2 -1 -0"),
        ("round", "1 3 -2 -0"),
        ("roundeven", "0 2 -2 -0"),
        ("rint", "0 2 -2 -0"),
        ("nearbyint", "0 2 -2 -0"),
    ]
    .map(|(name, lanes)| {
        let given = "$(<4 x double> <double 0.5, double 2.5, double -1.5, double -0.25>)";
        (format!("call <4 x double> @llvm.{name}({given})"), format!("<4 x double> {lanes}"))
    });
    assert_values("", &cases);
}

#[test]
fn conversions_round_as_they_are_told() {
    // A tie between 1 and the next float, its negative, and a number past the largest float.
    let given = "$(<3 x double> <double 0x3FF0000010000000, double 0xBFF0000010000000, double 1.0e39>)";
    let cases = [
        ("tonearest", "1 -1 inf"),
        ("towardzero", "1 -1 0x7F7FFFFF"),
        ("upward", "0x3F800001 -1 inf"),
        ("downward", "1 0xBF800001 0x7F7FFFFF"),
        ("tonearestaway", "0x3F800001 0xBF800001 inf"),
    ]
    .map(|(mode, lanes)| {
        (
            format!("call <3 x float> @llvm.fptrunc.round({given}, metadata !\"round.{mode}\")"),
            format!("<3 x float> {lanes}"),
        )
    });
    assert_values("", &cases);
}

#[rustfmt::skip]
#[test]
fn constrained_operations() {
    assert_values("", &[
        (r#"call i1 @llvm.experimental.constrained.fcmps($(float 1.0), $(float 0x7FF8000000000000), metadata !"ult", metadata !"fpexcept.strict")"#,
         "i1 1"),
        (r#"call float @llvm.experimental.constrained.trunc($(float -2.5), metadata !"fpexcept.strict")"#, "float -2"),
        (r#"call i64 @llvm.experimental.constrained.lround($(float -2.5), metadata !"fpexcept.ignore")"#, "i64 -3"),
        (r#"call float @llvm.experimental.constrained.sitofp($(i32 16777217), metadata !"round.upward", metadata !"fpexcept.ignore")"#,
         "float 16777218"),
        (r#"call float @llvm.experimental.constrained.ldexp($(float 3.0), $(i32 2), metadata !"round.dynamic", metadata !"fpexcept.ignore")"#,
         "float 12"),
    ]);
}

//! Floats: remainders, unordered comparisons, conversions and exact constants.

use std::cmp::Ordering;

use crate::sheet::{Sheet, as_float, float_bits};

const HALF_ONE: u64 = 0x3c00;

#[test]
fn arithmetic_and_both_remainders() {
    type Oracle = fn(f64, f64) -> f64;
    let operations: [(&str, Oracle); 6] = [
        ("FAdd", |a, b| a + b),
        ("FSub", |a, b| a - b),
        ("FMul", |a, b| a * b),
        ("FDiv", |a, b| a / b),
        ("FRem", |a, b| a % b),
        ("FMod", |a, b| (a - b * (a / b).floor()).copysign(b)),
    ];
    let rows = [[5.5, 2.0], [-5.5, 2.0], [5.5, -2.0], [-5.5, -2.0], [4.0, -2.0], [-4.0, 2.0f64]];
    let mut sheet = Sheet::default();
    for (opcode, oracle) in operations {
        let (singles, doubles) = (
            rows.map(|row| row.map(|value| float_bits(value as f32))),
            rows.map(|row| row.map(f64::to_bits)),
        );
        sheet.lanewise((opcode, ""), ("float", ["float"; 2]), &singles, |[a, b]| {
            float_bits(oracle(as_float(a).into(), as_float(b).into()) as f32)
        });
        sheet.lanewise((opcode, ""), ("double", ["double"; 2]), &doubles, |[a, b]| {
            oracle(f64::from_bits(a), f64::from_bits(b)).to_bits()
        });
    }
    sheet.lanewise(("FNegate", ""), ("float", ["float"]), &[[0], [float_bits(-2.0)]], |[a]| a ^ 1 << 31);
    sheet.outside += "%minus = OpConstant %float -1.5";
    sheet.check("float", "FNegate %minus", &[float_bits(1.5)]);
    sheet.check("float", "FSub %minus %minus", &[0]);
    sheet.run();
}

#[test]
fn halves_round_after_each_operation() {
    let mut sheet = Sheet::default();
    // 2048 + 1 is a tie that goes back to 2048.
    let (large, one) = (sheet.input("half", &[0x6800]), sheet.input("half", &[HALF_ONE]));
    let sum = sheet.op("half", &format!("FAdd {large} {one}"));
    sheet.check("half", &format!("FSub {sum} {large}"), &[0]);
    // -5.5 and 2 give 0.5.
    sheet.lanewise(("FMod", ""), ("half", ["half"; 2]), &[[0xc580, 0x4000]], |_| 0x3800);
    sheet.lanewise(("FUnordLessThan", ""), ("bool", ["half"; 2]), &[[0x7e00, 0], [HALF_ONE, 0]], |[a, _]| {
        a != HALF_ONE
    });
    let just_above_one = [[float_bits(1.0001)]];
    sheet
        .lanewise(("FConvert", "FPRoundingMode RTP"), ("half", ["float"]), &just_above_one, |_| HALF_ONE + 1);
    sheet.lanewise(("FConvert", ""), ("half", ["float"]), &just_above_one, |_| HALF_ONE);
    sheet.outside += ";%tiny = OpConstant %half 0x1p-24; %nan = OpConstant %half -0x1.404p+16
    %infinity = OpConstant %half 0x1p+16
        %lanes = OpConstantComposite %half3 %tiny %nan %infinity";
    sheet.check("ushort3", "Bitcast %lanes", &[1, 0xfd01, 0x7c00]);
    assert!(sheet.run().source.contains("#pragma OPENCL EXTENSION cl_khr_fp16 : enable"));
}

#[test]
fn comparisons_are_ordered_or_not() {
    type Oracle = fn(Ordering) -> bool;
    let tests: [(&str, Oracle); 6] = [
        ("Equal", Ordering::is_eq),
        ("NotEqual", Ordering::is_ne),
        ("LessThan", Ordering::is_lt),
        ("LessThanEqual", Ordering::is_le),
        ("GreaterThan", Ordering::is_gt),
        ("GreaterThanEqual", Ordering::is_ge),
    ];
    let (types, rows) = (
        ("bool", ["float"; 2]),
        [[1.0, 2.0], [0.0, -0.0], [2.0, 1.0], [f32::NAN, 1.0]].map(|row| row.map(float_bits)),
    );
    let order = |[a, b]: [u64; 2]| as_float(a).partial_cmp(&as_float(b));
    let mut sheet = Sheet::default();
    for (name, holds) in tests {
        sheet.lanewise((&format!("FOrd{name}"), ""), types, &rows, |row| order(row).is_some_and(holds));
        sheet.lanewise((&format!("FUnord{name}"), ""), types, &rows, |row| order(row).is_none_or(holds));
    }
    sheet.lanewise(("Ordered", ""), types, &rows, |row| order(row).is_some());
    sheet.lanewise(("Unordered", ""), types, &rows, |row| order(row).is_none());
    sheet.lanewise(("LessOrGreater", ""), types, &rows, |row| order(row).is_some_and(Ordering::is_ne));
    type Class = fn(f64) -> bool;
    let classes: [(&str, Class); 5] = [
        ("IsNan", f64::is_nan),
        ("IsInf", f64::is_infinite),
        ("IsFinite", f64::is_finite),
        ("IsNormal", f64::is_normal),
        ("SignBitSet", f64::is_sign_negative),
    ];
    let values = [f64::NAN, f64::NEG_INFINITY, -0.0, 3.0].map(|value| [value.to_bits()]);
    for (opcode, holds) in classes {
        sheet.lanewise((opcode, ""), ("bool", ["double"]), &values, |[a]| holds(f64::from_bits(a)));
    }
    sheet.run();
}

#[test]
fn conversions_round_and_saturate() {
    type Rounding = fn(f32) -> f32;
    let modes: [(&str, Rounding); 5] = [
        ("", f32::trunc),
        ("FPRoundingMode RTE", f32::round_ties_even),
        ("FPRoundingMode RTZ", f32::trunc),
        ("FPRoundingMode RTP", f32::ceil),
        ("FPRoundingMode RTN", f32::floor),
    ];
    let mut sheet = Sheet::default();
    for (mode, round) in modes {
        let rows = [2.5, -2.5, 3.5].map(|value| [float_bits(value)]);
        sheet.lanewise(("ConvertFToS", mode), ("ushort", ["float"]), &rows, |[a]| {
            round(as_float(a)) as i64 as u64
        });
    }
    let wild = [1e20, -1e20, f32::NAN, 200.0].map(|value| [float_bits(value)]);
    sheet.lanewise(("ConvertFToU", "SaturatedConversion"), ("uchar", ["float"]), &wild, |[a]| {
        u64::from(as_float(a) as u8)
    });
    sheet.lanewise(
        ("ConvertFToS", "SaturatedConversion,FPRoundingMode RTN"),
        ("uint", ["float"]),
        &wild,
        |[a]| as_float(a) as i32 as u64,
    );
    sheet.lanewise(("ConvertFToU", ""), ("uint", ["float"]), &[[float_bits(3e9)]], |_| 3_000_000_000);
    sheet.lanewise(("ConvertSToF", ""), ("float", ["uchar"]), &[[0xfd]], |_| float_bits(-3.0));
    sheet.lanewise(("ConvertUToF", ""), ("float", ["uchar"]), &[[0xfd]], |_| float_bits(253.0));
    sheet.lanewise(("ConvertUToF", "FPRoundingMode RTP"), ("float", ["uint"]), &[[(1 << 24) + 1]], |_| {
        float_bits(16_777_218.0)
    });
    sheet.lanewise(("FConvert", ""), ("double", ["float"]), &[[float_bits(0.1)]], |_| {
        f64::from(0.1f32).to_bits()
    });
    let bytes = sheet.input("uchar8", &[1, 2, 3, 4, 5, 6, 7, 8]);
    let whole = sheet.check("double", &format!("Bitcast {bytes}"), &[0x0807_0605_0403_0201]);
    sheet.check("ushort4", &format!("Bitcast {whole}"), &[0x0201, 0x0403, 0x0605, 0x0807]);
    sheet.check("uchar2", "Bitcast %ushort_258", &[2, 1]);
    sheet.run();
}

#[test]
fn constants_keep_every_bit() {
    let singles = [
        0x7fc1_2345,
        0xff80_0001,
        0x7f80_0000,
        0xff80_0000,
        1,
        0x807f_ffff,
        0x8000_0000,
        0x3dcc_cccd,
        0x7f7f_ffff,
        0x4974_23ff,
        0x4974_23f0,
    ];
    let doubles = [
        0x7ff0_0000_dead_beef,
        0xfff0_0000_0000_0000,
        1,
        0x3fb9_9999_9999_999a,
        0x8000_0000_0000_0000,
        0x4059_0040_0000_0000u64,
    ];
    let mut sheet = Sheet::default();
    for (ty, integer, values) in [("float", "uint", &singles[..]), ("double", "ulong", &doubles)] {
        let (mut names, count) = (String::new(), values.len());
        for (index, &bits) in values.iter().enumerate() {
            let words =
                if ty == "float" { format!("!{bits}") } else { format!("!{} !{}", bits as u32, bits >> 32) };
            sheet.outside += &format!("%value_{ty}{index} = OpConstant %{ty} {words};");
            names += &format!(" %value_{ty}{index}");
            sheet.check(integer, &format!("Bitcast %value_{ty}{index}"), &[bits]);
        }
        // An initializer is a constant expression, where `as_float` is not allowed.
        sheet.outside += &format!(
            "%all_{ty} = OpConstantComposite %a{count}_{ty}{names}
            %table_{ty} = OpVariable %c_a{count}_{ty} UniformConstant %all_{ty};"
        );
        for (index, &bits) in values.iter().enumerate() {
            let position = sheet.input("uint", &[index as u64]);
            let pointer =
                sheet.op(&format!("c_{ty}"), &format!("InBoundsAccessChain %table_{ty} {position}"));
            sheet.check(ty, &format!("Load {pointer}"), &[bits]);
        }
        sheet.check(ty, &format!("CompositeExtract %all_{ty} 0"), &values[..1]);
    }
    sheet.run();
}

#[test]
fn contraction_off_keeps_both_roundings() {
    let mut sheet = Sheet::with("OpExecutionMode %test ContractionOff");
    let (factor, addend) =
        (sheet.input("float", &[float_bits(4097.0)]), sheet.input("float", &[float_bits(-16_785_408.0)]));
    let product = sheet.op("float", &format!("FMul {factor} {factor}"));
    // Fused, it would be 1.
    sheet.check("float", &format!("FAdd {product} {addend}"), &[0]);
    assert!(sheet.run().source.contains("#pragma OPENCL FP_CONTRACT OFF"));
}

#[test]
fn dot_products_and_matrices() {
    let mut sheet = Sheet::with(
        "OpCapability Matrix; %tall = OpTypeMatrix %float3 2; %wide = OpTypeMatrix %float2 3
        %square = OpTypeMatrix %float3 3",
    );
    let counting: Vec<u64> = (1..=16u8).map(|value| float_bits(value.into())).collect();
    let (long, first, second) = (
        sheet.input("float16", &counting),
        sheet.input("float3", &counting[..3]),
        sheet.input("float3", &counting[3..6]),
    );
    let weights = sheet.input("float2", &[float_bits(10.0), float_bits(100.0)]);
    sheet.check("float", &format!("Dot {long} {long}"), &[float_bits(1496.0)]);
    sheet.check("float2", &format!("VectorTimesScalar {weights} %float_3"), &[30.0, 300.0].map(float_bits));
    let tall = sheet.op("tall", &format!("CompositeConstruct {first} {second}"));
    sheet.check(
        "float3",
        &format!("MatrixTimesVector {tall} {weights}"),
        &[410.0, 520.0, 630.0].map(float_bits),
    );
    sheet.check("float2", &format!("VectorTimesMatrix {first} {tall}"), &[14.0, 32.0].map(float_bits));
    let wide = sheet.op("wide", &format!("Transpose {tall}"));
    sheet.check("float2", &format!("CompositeExtract {wide} 2"), &[3.0, 6.0].map(float_bits));
    for (ty, text, column) in [
        ("square", format!("MatrixTimesMatrix {tall} {wide}"), [22.0, 29.0, 36.0]),
        ("tall", format!("MatrixTimesScalar {tall} %float_2"), [8.0, 10.0, 12.0]),
        ("tall", format!("OuterProduct {first} {weights}"), [100.0, 200.0, 300.0]),
    ] {
        let matrix = sheet.op(ty, &text);
        sheet.check("float3", &format!("CompositeExtract {matrix} 1"), &column.map(float_bits));
    }
    sheet.run();
}

#[test]
fn a_conversion_out_of_range_saturates() {
    let mut sheet = Sheet::with(
        "%high = OpSpecConstantOp %uchar ConvertFToS %float_1000; %wide = OpSpecConstantOp %uchar ConvertFToU %float_1000",
    );
    sheet.check("uint", "ConvertFToS %float_1e20", &[0x7fff_ffff]);
    sheet.check("uchar", "ConvertFToU %double_1000", &[255]);
    sheet.expect("uchar", "%high", &[127]);
    sheet.expect("uchar", "%wide", &[255]);
    let lanes = sheet.input("float2", &[float_bits(-1e20), float_bits(f32::NAN)]);
    sheet.check("ushort2", &format!("ConvertFToS {lanes}"), &[0x8000, 0]);
    sheet.run();
}

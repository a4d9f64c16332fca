//! Every instruction of OpenCL.std.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use module::spirv::OpenclStd100Op;

use crate::sheet::{Sheet, Want, float_bits, signed};

type Real = fn(f64, f64, f64) -> f64;

/// Each name with its number of operands. `half_` and `native_` forms share the rows.
#[rustfmt::skip]
const REALS: [(&str, usize, Real); 66] = [
    ("acos", 1, |x, _, _| x.acos()), ("acospi", 1, |x, _, _| x.acos() / PI), ("asin", 1, |x, _, _| x.asin()),
    ("asinh", 1, |x, _, _| x.asinh()), ("asinpi", 1, |x, _, _| x.asin() / PI), ("acosh", 1, |_, _, _| f64::NAN),
    ("atan", 1, |x, _, _| x.atan()), ("atanh", 1, |x, _, _| x.atanh()), ("atanpi", 1, |x, _, _| x.atan() / PI),
    ("atan2", 2, |x, y, _| x.atan2(y)), ("atan2pi", 2, |x, y, _| x.atan2(y) / PI), ("cbrt", 1, |x, _, _| x.cbrt()),
    ("ceil", 1, |x, _, _| x.ceil()), ("copysign", 2, |x, y, _| x.copysign(y)), ("cos", 1, |x, _, _| x.cos()),
    ("cosh", 1, |x, _, _| x.cosh()), ("cospi", 1, |x, _, _| (x * PI).cos()), ("erf", 1, |_, _, _| 0.711_155_6),
    ("erfc", 1, |_, _, _| 0.288_844_4), ("exp", 1, |x, _, _| x.exp()), ("exp2", 1, |x, _, _| x.exp2()),
    ("exp10", 1, |x, _, _| 10f64.powf(x)), ("expm1", 1, |x, _, _| x.exp_m1()), ("fabs", 1, |x, _, _| x.abs()),
    ("fdim", 2, |x, y, _| x - y), ("floor", 1, |x, _, _| x.floor()), ("fma", 3, |x, y, z| x * y + z),
    ("fmax", 2, |x, y, _| x.max(y)), ("fmin", 2, |x, y, _| x.min(y)), ("fmod", 2, |x, y, _| x % y),
    ("hypot", 2, |x, y, _| x.hypot(y)), ("lgamma", 1, |_, _, _| 0.203_280_9), ("log", 1, |x, _, _| x.ln()),
    ("log2", 1, |x, _, _| x.log2()), ("log10", 1, |x, _, _| x.log10()), ("log1p", 1, |x, _, _| x.ln_1p()),
    ("logb", 1, |_, _, _| -1.0), ("mad", 3, |x, y, z| x * y + z), ("maxmag", 2, |_, y, _| y),
    ("minmag", 2, |x, _, _| x), ("nextafter", 2, |x, _, _| x), ("pow", 2, |x, y, _| x.powf(y)),
    ("powr", 2, |x, y, _| x.powf(y)), ("remainder", 2, |x, y, _| x + y), ("rint", 1, |x, _, _| x.round()),
    ("round", 1, |x, _, _| x.round()), ("rsqrt", 1, |x, _, _| 1.0 / x.sqrt()), ("sin", 1, |x, _, _| x.sin()),
    ("sinh", 1, |x, _, _| x.sinh()), ("sinpi", 1, |x, _, _| (x * PI).sin()), ("sqrt", 1, |x, _, _| x.sqrt()),
    ("tan", 1, |x, _, _| x.tan()), ("tanh", 1, |x, _, _| x.tanh()), ("tanpi", 1, |x, _, _| (x * PI).tan()),
    ("tgamma", 1, |_, _, _| 1.225_416_7), ("trunc", 1, |x, _, _| x.trunc()), ("divide", 2, |x, y, _| x / y),
    ("recip", 1, |x, _, _| 1.0 / x), ("fclamp", 3, |x, y, z| x.clamp(y, z)), ("degrees", 1, |x, _, _| x.to_degrees()),
    ("fmax_common", 2, |x, y, _| x.max(y)), ("fmin_common", 2, |x, y, _| x.min(y)), ("mix", 3, |x, y, z| x + (y - x) * z),
    ("radians", 1, |x, _, _| x.to_radians()), ("step", 2, |_, _, _| 0.0), ("sign", 1, |_, _, _| 1.0),
];

type Integer = fn(i128, i128, i128, (i128, i128), u32) -> i128;

/// Each has an `s_` and a `u_` form. The oracle gets the values, the type's range and its width.
#[rustfmt::skip]
const INTEGERS: [(&str, usize, Integer); 12] = [
    ("abs", 1, |x, _, _, _, _| x.abs()), ("abs_diff", 2, |x, y, _, _, _| (x - y).abs()),
    ("add_sat", 2, |x, y, _, (low, high), _| (x + y).clamp(low, high)),
    ("sub_sat", 2, |x, y, _, (low, high), _| (x - y).clamp(low, high)),
    ("hadd", 2, |x, y, _, _, _| (x + y) >> 1), ("rhadd", 2, |x, y, _, _, _| (x + y + 1) >> 1),
    ("max", 2, |x, y, _, _, _| x.max(y)), ("min", 2, |x, y, _, _, _| x.min(y)),
    ("clamp", 3, |x, y, z, _, _| x.clamp(y, z)), ("mul_hi", 2, |x, y, _, _, width| (x * y) >> width),
    ("mad_hi", 3, |x, y, z, _, width| ((x * y) >> width) + z),
    ("mad_sat", 3, |x, y, z, (low, high), _| (x * y + z).clamp(low, high)),
];

fn names() -> BTreeSet<String> {
    (0..256).filter_map(OpenclStd100Op::from_u32).map(|function| format!("{function:?}")).collect()
}

fn of_arity<W: Into<Want> + Copy>(
    sheet: &mut Sheet,
    name: &str,
    (ty, arity): (&str, usize),
    row: [u64; 3],
    want: W,
) {
    let opcode = (&*format!("ExtInst %std {name}"), "");
    match arity {
        1 => sheet.lanewise(opcode, (ty, [ty]), &[[row[0]]], |_| want),
        2 => sheet.lanewise(opcode, (ty, [ty; 2]), &[[row[0], row[1]]], |_| want),
        _ => sheet.lanewise(opcode, (ty, [ty; 3]), &[row], |_| want),
    }
}

fn reals() -> Sheet {
    let (mut sheet, names, [x, y, z]) = (Sheet::default(), names(), [0.75, -1.25, 0.5f32]);
    for (stem, arity, oracle) in REALS {
        for name in ["", "half_", "native_"]
            .map(|prefix| format!("{prefix}{stem}"))
            .iter()
            .filter(|name| names.contains(*name))
        {
            of_arity(
                &mut sheet,
                name,
                ("float", arity),
                [x, y, z].map(float_bits),
                oracle(x.into(), y.into(), z.into()),
            );
        }
    }
    of_arity(&mut sheet, "smoothstep", ("float", 3), [0.0, 4.0, 1.0].map(float_bits), 0.15625);
    let int = |value: i32| value as u64;
    sheet.lanewise(
        ("ExtInst %std ldexp", ""),
        ("float", ["float", "uint"]),
        &[[float_bits(3.0), int(-2)]],
        |_| 0.75,
    );
    sheet.lanewise(
        ("ExtInst %std pown", ""),
        ("float", ["float", "uint"]),
        &[[float_bits(2.0), int(-2)]],
        |_| 0.25,
    );
    sheet.lanewise(
        ("ExtInst %std rootn", ""),
        ("float", ["float", "uint"]),
        &[[float_bits(8.0), int(-3)]],
        |_| 0.5,
    );
    sheet.lanewise(("ExtInst %std ilogb", ""), ("uint", ["double"]), &[[0.125f64.to_bits()]], |_| int(-3));
    sheet.lanewise(("ExtInst %std nan", ""), ("float", ["uint"]), &[[5]], |_| f64::NAN);
    let (first, second) = (
        sheet.input("float3", &[3.0, 0.0, 4.0].map(float_bits)),
        sheet.input("float3", &[3.0, 12.0, 9.0].map(float_bits)),
    );
    sheet.check("float3", &format!("ExtInst %std cross {first} {second}"), &[-48.0, -15.0, 36.0]);
    for fast in ["", "fast_"] {
        sheet.check("float", &format!("ExtInst %std {fast}length {first}"), &[5.0]);
        sheet.check("float", &format!("ExtInst %std {fast}distance {first} {second}"), &[13.0]);
        sheet.check("float3", &format!("ExtInst %std {fast}normalize {first}"), &[0.6, 0.0, 0.8]);
    }
    sheet
}

fn integers() -> Sheet {
    let mut sheet = Sheet::default();
    for (ty, width) in [("uchar", 8), ("uint", 32)] {
        let row = [(1 << width) - 100, 77, 99u64];
        for (name, arity, oracle) in INTEGERS {
            let [x, y, z] = row.map(i128::from);
            of_arity(
                &mut sheet,
                &format!("u_{name}"),
                (ty, arity),
                row,
                oracle(x, y, z, (0, (1 << width) - 1), width) as u64,
            );
            let ([x, y, z], half) = (row.map(|bits| signed(bits, width).into()), 1 << (width - 1));
            of_arity(
                &mut sheet,
                &format!("s_{name}"),
                (ty, arity),
                row,
                oracle(x, y, z, (-half, half - 1), width) as u64,
            );
        }
        let (unary, rows) = ((ty, [ty]), [[0], [0x28]]);
        sheet.lanewise(("ExtInst %std clz", ""), unary, &rows, |[x]| {
            u64::from(x.leading_zeros() + width - 64)
        });
        sheet
            .lanewise(("ExtInst %std ctz", ""), unary, &rows, |[x]| u64::from(x.trailing_zeros().min(width)));
        sheet.lanewise(("ExtInst %std popcount", ""), unary, &rows, |[x]| u64::from(x.count_ones()));
        of_arity(&mut sheet, "rotate", (ty, 2), [1 << (width - 1) | 1, 2, 0], 6);
        of_arity(&mut sheet, "bitselect", (ty, 3), [0xaa, 0x55, 0x0f], 0xa5);
    }
    for (name, arity, row, want) in [
        ("s_mul24", 2, [-3, 5, 0], -15),
        ("u_mul24", 2, [1 << 23, 3, 0], 3 << 23),
        ("s_mad24", 3, [-3, 5, 1], -14),
        ("u_mad24", 3, [1 << 23, 2, 1], (1 << 24) + 1i64),
    ] {
        of_arity(&mut sheet, name, ("uint", arity), row.map(|value| value as u64), want as u64);
    }
    for name in ["ExtInst %std s_upsample", "ExtInst %std u_upsample"] {
        sheet.lanewise((name, ""), ("ushort", ["uchar"; 2]), &[[0x81, 0xfe]], |_| 0x81fe);
    }
    // A scalar asks whether it is zero, and a vector for its top bit.
    let (no, yes, mask) =
        (sheet.input("float2", &[1, 2]), sheet.input("float2", &[3, 4]), sheet.input("uint2", &[1, 1 << 31]));
    sheet.check("float2", &format!("ExtInst %std select {no} {yes} {mask}"), &[1, 4]);
    sheet.check("uint", "ExtInst %std select %uint_7 %uint_8 %uint_1", &[8]);
    let picks = sheet.input("uint4", &[3, 0, 1, 2]);
    sheet.check("float4", &format!("ExtInst %std shuffle {no} {picks}"), &[2, 1, 2, 1]);
    sheet.check("float4", &format!("ExtInst %std shuffle2 {no} {yes} {picks}"), &[4, 1, 2, 3]);
    sheet
}

fn through_pointers() -> Sheet {
    let mut sheet = Sheet::default();
    let (value, divisor) = (
        sheet.input("float2", &[float_bits(-2.5), float_bits(12.0)]),
        sheet.input("float2", &[float_bits(2.0), float_bits(5.0)]),
    );
    for (name, first, second) in [
        ("fract", [0.5, 0.0], [-3.0, 12.0]),
        ("modf", [-0.5, 0.0], [-2.0, 12.0]),
        ("sincos", [(-2.5f64).sin(), 12f64.sin()], [(-2.5f64).cos(), 12f64.cos()]),
    ] {
        let pointer = sheet.memory("float2", &[0, 0]);
        sheet.check("float2", &format!("ExtInst %std {name} {value} {pointer}"), &first);
        sheet.check("float2", &format!("Load {pointer}"), &second);
    }
    for (call, first, second) in [
        (format!("frexp {value}"), [-0.625, 0.75], [2, 4]),
        (format!("lgamma_r {value}"), [-0.056_243_7, 17.502_308], [-1, 1]),
        (format!("remquo {value} {divisor}"), [-0.5, 2.0], [-1, 2i64]),
    ] {
        let pointer = sheet.memory("uint2", &[0, 0]);
        sheet.check("float2", &format!("ExtInst %std {call} {pointer}"), &first);
        sheet.check("uint2", &format!("Load {pointer}"), &second.map(|value| value as u64));
    }
    let words = sheet.memory("ushort", &[0, 1, 2, 3, 4, 5, 6]);
    sheet.op("void", &format!("ExtInst %std prefetch {words} %ulong_7"));
    let three = sheet.check("ushort3", &format!("ExtInst %std vloadn %ulong_1 {words} 3"), &[3, 4, 5]);
    sheet.op("void", &format!("ExtInst %std vstoren {three} %ulong_0 {words}"));
    sheet.check("ushort4", &format!("ExtInst %std vloadn %ulong_0 {words} 4"), &[3, 4, 5, 3]);
    // The halves from 1 to 8.
    let halves = sheet.memory("half", &[0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700, 0x4800]);
    sheet.check("float", &format!("ExtInst %std vload_half %ulong_1 {halves}"), &[2.0]);
    sheet.check("float3", &format!("ExtInst %std vload_halfn %ulong_1 {halves} 3"), &[4.0, 5.0, 6.0]);
    sheet.check("float3", &format!("ExtInst %std vloada_halfn %ulong_1 {halves} 3"), &[5.0, 6.0, 7.0]);
    let (one, many) =
        (sheet.input("float", &[float_bits(1.0001)]), sheet.input("float3", &[float_bits(1.0001); 3]));
    for (name, data, first) in
        [("vstore_half", &one, 1), ("vstore_halfn", &many, 3), ("vstorea_halfn", &many, 4)]
    {
        for (ending, mode, bits) in [("", "", 0x3c00), ("_r", "RTP", 0x3c01)] {
            let target = sheet.memory("half", &[0; 8]);
            sheet.op("void", &format!("ExtInst %std {name}{ending} {data} %ulong_1 {target} {mode}"));
            let words = sheet.op("g_ushort", &format!("Bitcast {target}"));
            let before = sheet.op("g_ushort", &format!("InBoundsPtrAccessChain {words} %uint_{}", first - 1));
            sheet.check("ushort2", &format!("ExtInst %std vloadn %ulong_0 {before} 2"), &[0, bits]);
        }
    }
    sheet
}

#[test]
fn functions_of_floats() {
    reals().run();
}

#[test]
fn functions_of_integers() {
    assert_eq!(integers().run().build_options(), "-cl-std=CL1.2");
}

#[test]
fn functions_with_pointers_need_no_half_arithmetic() {
    assert!(!through_pointers().run().source.contains("cl_khr_fp16"));
}

#[test]
fn only_printf_is_tested_elsewhere() {
    let text = [reals(), integers(), through_pointers()].map(|sheet| sheet.body).concat();
    let untested: Vec<_> =
        names().into_iter().filter(|name| !text.contains(&format!("%std {name} "))).collect();
    assert_eq!(untested, ["printf"]);
}

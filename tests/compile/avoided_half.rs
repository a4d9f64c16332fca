//! Half without Float16, on the driver, against values that are rounded here. Every half is a first operand.

use spirvpasses::Options;
use testkit::{Argument, Assembly, Launch, from_bytes};

use crate::{built, valid};

const COUNT: usize = 1 << 16;
const INFINITY: u16 = 0x7C00;

fn value(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (fraction + 1024.0) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Nearest,
    Zero,
    Up,
    Down,
}

/// By searching the halves in their order.
fn round(exact: f64, mode: Mode) -> u16 {
    let (sign, magnitude) = (u16::from(exact.is_sign_negative()) << 15, exact.abs());
    let below = (0..15).rev().fold(0, |found: u16, bit| {
        let next = found | 1 << bit;
        if value(next) <= magnitude { next } else { found }
    });
    let (under, over) = (magnitude - value(below), value(below + 1).min(65536.0) - magnitude);
    let goes_out = match mode {
        _ if exact.is_nan() => return 0x7E00,
        _ if below == INFINITY || under == 0.0 => false,
        Mode::Nearest => over < under || over == under && below % 2 == 1,
        Mode::Zero => false,
        Mode::Up | Mode::Down => (mode == Mode::Up) == (sign == 0),
    };
    sign | (below + u16::from(goes_out))
}

fn nearest(exact: f64) -> u16 {
    round(exact, Mode::Nearest)
}

/// What the kernels call `a`, `b` and `c`; and `d`, a double at or next to a half or a tie, with `f` as its float.
struct Operands {
    halves: [u16; 3],
    double: f64,
}

fn operands(index: usize) -> Operands {
    let noise = (index as u64 + 1)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .rotate_left(29)
        .wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let a = index as u16;
    let special = [0, 0x8000, INFINITY, a, a ^ 0x8000, 1, 0x3E00];
    let b = special.get((noise >> 58) as usize).copied().unwrap_or((noise >> 16) as u16);
    let tie = (value(a) + value(a.wrapping_add(1)).clamp(-65536.0, 65536.0)) / 2.0;
    let scale =
        [1.0, 1.0, 1.0 + 1e-12, 1.0 - 1e-12, 1.0 + 2e-7, 1.0 - 2e-7, 1e9, 1e-9][(noise >> 50) as usize % 8];
    // A tiny addend decides a product that is a tie.
    let c = (noise >> 32) as u16 & if noise >> 49 & 1 == 1 { 0x8003 } else { 0xFFFF };
    Operands { halves: [a, b, c], double: scale * if noise >> 55 & 3 == 0 { value(a) } else { tie } }
}

/// A statement that sets `*r`, and what it must give.
type Case = (&'static str, fn(f64, f64, f64, &Operands) -> u16);

fn source(cases: &[Case]) -> String {
    let statement = |(at, case): (usize, &Case)| {
        format!("{{ global half *r = out + i * {} + {at}; {}; }}\n", cases.len(), case.0)
    };
    format!(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
         kernel void k(global half *out, global half *in, global double *doubles, half one) {{
           size_t i = get_global_id(0);
           half a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2], t;
           double d = doubles[i];
           float f = d;
           int n;
           local half l[64];
           {} }}",
        cases.iter().enumerate().map(statement).collect::<String>()
    )
}

#[track_caller]
fn assert_exact(avoided: &str, cases: &[Case]) {
    let options = Options::new().avoid_capabilities(avoided).unwrap();
    let all: Vec<_> = (0..COUNT).map(operands).collect();
    let arguments = [
        Argument::zeros(2 * COUNT * cases.len()),
        Argument::buffer(&all.iter().flat_map(|given| given.halves).collect::<Vec<_>>()),
        Argument::buffer(&all.iter().map(|given| given.double).collect::<Vec<_>>()),
        Argument::value(0x3C00u16),
    ];
    let wanted = |given: &Operands| {
        let [a, b, c] = given.halves.map(value);
        cases.iter().map(|case| case.1(a, b, c, given)).collect::<Vec<_>>()
    };
    let expected: Vec<_> = all.iter().flat_map(wanted).collect();
    for level in ["-O0", "-O2"] {
        let ir = testkit::clang(&source(cases), &[level]);
        let assembly = Assembly::of(&valid(&ir, &options));
        assert!(avoided.split(',').all(|name| !assembly.capabilities().contains(name)));
        for program in built(&ir, &options) {
            let results = from_bytes::<u16>(
                &program.run("k", Launch { global: &[COUNT], local: &[64] }, &arguments)[0],
            );
            assert_eq!(results.len(), expected.len());
            for (at, (&result, &expected)) in results.iter().zip(&expected).enumerate() {
                let (given, code) = (&all[at / cases.len()], cases[at % cases.len()].0);
                assert!(
                    result == expected || value(result).is_nan() && value(expected).is_nan(),
                    "{level}: {code} of {:x?} and {:e} gives {result:#x}, not {expected:#x}",
                    given.halves,
                    given.double
                );
            }
        }
    }
}

#[test]
fn arithmetic_is_exact() {
    assert_exact(
        "Float16",
        &[
            ("*r = a + b", |a, b, _, _| nearest(a + b)),
            ("*r = a - b", |a, b, _, _| nearest(a - b)),
            ("*r = a * b", |a, b, _, _| nearest(a * b)),
            ("*r = a / b", |a, b, _, _| nearest(a / b)),
            ("*r = -a * one", |a, _, _, _| nearest(-a)),
            ("*r = a < b ? c : one", |a, b, c, _| nearest(if a < b { c } else { 1.0 })),
            ("*r = sqrt(a)", |a, _, _, _| nearest(a.sqrt())),
            ("*r = fma(a, b, c)", |a, b, c, _| nearest(a.mul_add(b, c))),
            ("*r = fmod(a, b)", |a, b, _, _| nearest(a % b)),
            ("*r = ((half3)(a, b, c) * (half3)(c, a, b)).y", |a, b, _, _| nearest(a * b)),
        ],
    );
}

#[test]
fn conversions_round_once_in_each_mode() {
    fn float(given: &Operands) -> f64 {
        (given.double as f32).into()
    }
    assert_exact(
        "Float16",
        &[
            ("*r = f", |_, _, _, given| nearest(float(given))),
            ("*r = d", |_, _, _, given| nearest(given.double)),
            ("*r = convert_half_rtz(f)", |_, _, _, given| round(float(given), Mode::Zero)),
            ("*r = convert_half_rtp(d)", |_, _, _, given| round(given.double, Mode::Up)),
            ("*r = convert_half_rtn(d)", |_, _, _, given| round(given.double, Mode::Down)),
            ("*r = 3 * (int)as_short(a)", |_, _, _, given| nearest(3.0 * f64::from(given.halves[0] as i16))),
            ("*r = convert_half_rtn(3 * (int)as_short(a))", |_, _, _, given| {
                round(3.0 * f64::from(given.halves[0] as i16), Mode::Down)
            }),
            ("*r = convert_char_sat(isnan(a) ? one : a)", |a, _, _, _| {
                nearest(if a.is_nan() { 1.0 } else { (a as i8).into() })
            }),
            ("*r = (double)a * d", |a, _, _, given| nearest(a * given.double)),
        ],
    );
}

#[test]
fn built_ins_keep_to_half_s_own_format() {
    assert_exact(
        "Float16",
        &[
            ("*r = copysign(a, b)", |a, _, _, given| nearest(a.abs()) | given.halves[1] & 0x8000),
            ("*r = isnormal(a)", |a, _, _, _| nearest((a.is_finite() && a.abs() >= value(0x400)).into())),
            ("*r = nextafter(a, b)", |a, b, _, _| match a.partial_cmp(&b) {
                Some(std::cmp::Ordering::Less) => round((a + 1e-9).max(-65504.0), Mode::Up),
                Some(std::cmp::Ordering::Greater) => round((a - 1e-9).min(65504.0), Mode::Down),
                order => nearest(order.map_or(f64::NAN, |_| b)),
            }),
            ("*r = ldexp(a, as_short(b) % 40)", |a, _, _, given| {
                nearest(a * 2f64.powi((given.halves[1] as i16 % 40).into()))
            }),
            ("t = fract(a, &c); *r = isnormal(a) && t != 0 ? t : one", |a, _, _, _| {
                let has_fraction = a.is_finite() && a.abs() >= value(0x400) && a != a.floor();
                if has_fraction { nearest(a - a.floor()).min(0x3BFF) } else { 0x3C00 }
            }),
            ("modf(a, r)", |a, _, _, _| nearest(a.trunc())),
            ("frexp(a, &n); *r = isfinite(a) ? n : 0", |a, _, _, _| {
                nearest(if a.is_normal() { a.abs().log2().floor() + 1.0 } else { 0.0 })
            }),
            ("*r = select((half2)a, (half2)b, (short2)(0, -1)).y", |_, b, _, _| nearest(b)),
            ("*r = shuffle((half2)(a, b), (ushort2)(1, i & 1)).y", |a, b, _, given| {
                nearest(if given.halves[0] % 2 == 1 { b } else { a })
            }),
            ("*r = vload3(i, in).z", |_, _, c, _| nearest(c)),
            ("vstore_half_rtp(vload_half(3 * i, in), 0, r)", |a, _, _, _| nearest(a)),
            (
                "event_t e = async_work_group_copy(l, in + 3 * (i & ~63), 64, 0);
                 wait_group_events(1, &e); *r = l[i & 63]",
                |_, _, _, given| {
                    let index = usize::from(given.halves[0]);
                    operands((index & !63) + index % 64 / 3).halves[index % 64 % 3]
                },
            ),
        ],
    );
}

#[test]
fn loads_and_stores_do_without_float16_buffer() {
    assert_exact(
        "Float16,Float16Buffer",
        &[
            ("vstore_half(d, 0, r)", |_, _, _, given| nearest(given.double)),
            ("vstore_half_rtz(d, 0, r)", |_, _, _, given| round(given.double, Mode::Zero)),
            ("vstore_half(vload_half3(i, in).y, 0, r)", |_, b, _, _| nearest(b)),
            (
                "half4 p[2]; vstorea_half3_rtn((double3)(0, 0, d), 1, (half *)p); *r = p[1].z",
                |_, _, _, given| round(given.double, Mode::Down),
            ),
        ],
    );
}

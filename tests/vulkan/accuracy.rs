//! Measures the worst error of each math function on the driver. `--nocapture` shows the figures.

use testkit::{Argument, Launch, Random, from_bytes, succeed, tempdir, to_bytes};

use crate::{compiled, ir_of, on_driver, vulkan};

/// In OpenCL C, in C on `long double`, and the bounds for float and double from OpenCL C's "Relative Error as ULPs".
#[rustfmt::skip]
const FUNCTIONS: &[(&str, &str, [f64; 2])] = &[
    ("acos(x)", "acosl(x)", [4.0, 4.0]),
    ("acosh(x)", "acoshl(x)", [4.0, 4.0]),
    ("asin(x)", "asinl(x)", [4.0, 4.0]),
    ("asinh(x)", "asinhl(x)", [4.0, 4.0]),
    ("atan(x)", "atanl(x)", [5.0, 5.0]),
    ("atanh(x)", "atanhl(x)", [5.0, 5.0]),
    ("cbrt(x)", "cbrtl(x)", [2.0, 2.0]),
    ("cos(x)", "cosl(x)", [4.0, 4.0]),
    ("cosh(x)", "coshl(x)", [4.0, 4.0]),
    ("erf(x)", "erfl(x)", [16.0, 16.0]),
    ("erfc(x)", "erfcl(x)", [16.0, 16.0]),
    ("exp(x)", "expl(x)", [3.0, 3.0]),
    ("exp2(x)", "exp2l(x)", [3.0, 3.0]),
    ("exp10(x)", "exp10l(x)", [3.0, 3.0]),
    ("expm1(x)", "expm1l(x)", [3.0, 3.0]),
    ("log(x)", "logl(x)", [3.0, 3.0]),
    ("log2(x)", "log2l(x)", [3.0, 3.0]),
    ("log10(x)", "log10l(x)", [3.0, 3.0]),
    ("log1p(x)", "log1pl(x)", [2.0, 2.0]),
    ("logb(x)", "logbl(x)", [0.0, 0.0]),
    ("sin(x)", "sinl(x)", [4.0, 4.0]),
    ("sinh(x)", "sinhl(x)", [4.0, 4.0]),
    ("tan(x)", "tanl(x)", [5.0, 5.0]),
    ("tanh(x)", "tanhl(x)", [5.0, 5.0]),
    ("tgamma(x)", "tgammal(x)", [16.0, 16.0]),
    ("ceil(x)", "ceill(x)", [0.0, 0.0]),
    ("floor(x)", "floorl(x)", [0.0, 0.0]),
    ("rint(x)", "rintl(x)", [0.0, 0.0]),
    ("round(x)", "roundl(x)", [0.0, 0.0]),
    ("trunc(x)", "truncl(x)", [0.0, 0.0]),
    ("acospi(x)", "acosl(x) / PI", [5.0, 5.0]),
    ("asinpi(x)", "asinl(x) / PI", [5.0, 5.0]),
    ("atanpi(x)", "atanl(x) / PI", [5.0, 5.0]),
    ("atan2(x, y)", "atan2l(x, y)", [6.0, 6.0]),
    ("atan2pi(x, y)", "atan2l(x, y) / PI", [6.0, 6.0]),
    ("sinpi(x)", "sine_of_turns(x)", [4.0, 4.0]),
    ("cospi(x)", "cosine_of_turns(x)", [4.0, 4.0]),
    ("tanpi(x)", "sine_of_turns(x) / cosine_of_turns(x)", [6.0, 6.0]),
    ("sincos(x, &other)", "sinl(x)", [4.0, 4.0]),
    ("(sincos(x, &other), other)", "cosl(x)", [4.0, 4.0]),
    ("pow(x, y)", "powl(x, y)", [16.0, 16.0]),
    ("pown(x, n)", "powl(x, n)", [16.0, 16.0]),
    ("powr(x, y)", "power_of_positive(x, y)", [16.0, 16.0]),
    ("hypot(x, y)", "hypotl(x, y)", [4.0, 4.0]),
    ("(remquo(x, y, &whole), whole % 8)", "isnan(remquol(x, y, &n)) ? 0 : n % 8", [0.0, 0.0]),
    ("frexp(x, &whole)", "frexpl(x, &n)", [0.0, 0.0]),
    ("ldexp(x, 7 * n)", "ldexpl(x, 7 * n)", [0.0, 0.0]),
    ("modf(x, &other)", "modfl(x, &y)", [0.0, 0.0]),
    ("(isnormal(x) ? ilogb(x) : 0)", "isnormal(x) ? ilogbl(x) : 0", [0.0, 0.0]),
    ("fdim(x, y)", "fdiml(x, y)", [0.5, 0.5]),
    // Of two zeros, these may give either.
    ("(x == y ? x : fmin(x, y))", "x == y ? x : fminl(x, y)", [0.0, 0.0]),
    ("(x == y ? x : fmax(x, y))", "x == y ? x : fmaxl(x, y)", [0.0, 0.0]),
    ("copysign(x, y)", "copysignl(x, y)", [0.0, 0.0]),
    ("fma(x, y, (real)n)", "fmal(x, y, n)", [0.5, 0.5]),
    ("x / y", "x / y", [2.5, 0.5]),
    ("sqrt(x)", "sqrtl(x)", [3.0, 0.5]),
    ("rsqrt(x)", "1 / sqrtl(x)", [2.0, 2.0]),
    ("degrees(x)", "x * 180 / PI", [2.0, 2.0]),
    ("radians(x)", "x * PI / 180", [2.0, 2.0]),
    ("rootn(x, n)", "root(x, n)", [16.0, 16.0]),
    ("fmod(x, y)", "fmodl(x, y)", [0.0, 0.0]),
    ("remainder(x, y)", "remainderl(x, y)", [0.0, 0.0]),
    ("remquo(x, y, &whole)", "remainderl(x, y)", [0.0, 0.0]),
    // OpenCL sets no bound, since the function has zeros. This keeps away from them.
    ("(x > 3 ? lgamma(x) : 0)", "x > 3 ? lgammal(x) : 0", [16.0, 16.0]),
];

const SAMPLES: usize = 20_480;

/// Every pair of special numbers, and then numbers of every size, small ones, and ones near 1.
fn operands(bits: u32) -> Vec<[f64; 2]> {
    let specials = [0.0, 0.5, 1.0, 2.0, 3.0, 2.5, 1e10, f64::INFINITY, f64::NAN].map(|it| [it, -it]).concat();
    let mut pairs: Vec<_> = specials.iter().flat_map(|&x| specials.iter().map(move |&y| [x, y])).collect();
    let (mut random, most) = (Random(1), if bits == 32 { 126 } else { 1022 });
    let mut number = || {
        let fraction = 1.0 + (random.below(1 << 26) << 26 | random.below(1 << 26)) as f64 / 2f64.powi(52);
        let size = match random.below(4) {
            0 => fraction * 2f64.powi(random.below(2 * most + 1) as i32 - most as i32),
            1 => 1.0 + (fraction - 1.5) * 2f64.powi(-(random.below(20) as i32)),
            _ => fraction * 2f64.powi(random.below(16) as i32 - 6),
        };
        let signed = if random.below(3) == 0 { -size } else { size };
        if bits == 32 { (signed as f32).into() } else { signed }
    };
    pairs.resize_with(SAMPLES, || [number(), number()]);
    pairs
}

#[allow(clippy::print_stdout)]
fn measure(real: &str, bits: u32) {
    let cases: String =
        (0..).zip(FUNCTIONS).map(|(row, own)| format!("case {row}: return {};\n", own.1)).collect();
    let reference = "static long double reference(int row, long double x, long double y, int n)";
    let source =
        format!("{}{reference} {{ switch (row) {{ {cases} }} abort(); }}", include_str!("accuracy.c"));
    let folder = tempdir().unwrap();
    let judge = folder.path().join("judge");
    succeed("cc", &["-xc", "-", "-lm", "-o", judge.to_str().unwrap()], source.as_bytes());

    let kernel = |row: usize| {
        format!(
            "kernel void k{row}(global real *out, global real *in) {{
                 int i = get_global_id(0), n = i % 41 - 20, whole;
                 real x = in[2 * i], y = in[2 * i + 1], other;
                 out[i] = {};
             }}\n",
            FUNCTIONS[row].0
        )
    };
    let pairs = operands(bits);
    let flat = pairs.concat();
    let input = if bits == 32 {
        to_bytes(&Vec::from_iter(flat.iter().map(|&it| it as f32)))
    } else {
        to_bytes(&flat)
    };
    let (arguments, mut misses) =
        ([Argument::zeros(input.len() / 2), Argument::Buffer(input)], String::new());
    let source = format!("typedef {real} real;\n{}", (0..FUNCTIONS.len()).map(kernel).collect::<String>());
    let Some(program) = on_driver(&compiled(&ir_of(&source, "-O1"), &vulkan()).binary()) else { return };
    for (row, (name, _, bounds)) in FUNCTIONS.iter().enumerate() {
        let launch = Launch { global: &[SAMPLES], local: &[64] };
        let output = program.try_run(&format!("k{row}"), launch, &arguments).unwrap().swap_remove(0);
        let results: Vec<f64> = if bits == 32 {
            from_bytes::<f32>(&output).into_iter().map(f64::from).collect()
        } else {
            from_bytes(&output)
        };
        let triples: Vec<_> =
            pairs.iter().zip(results).flat_map(|(&[x, y], result)| [x, y, result]).collect();
        let words = [row.to_string(), if bits == 32 { "24" } else { "53" }.into()];
        let verdict = String::from_utf8(succeed(&judge, &words, &to_bytes(&triples))).unwrap();
        let line = format!("{real} {name}: {verdict}");
        print!("{line}");
        if verdict.split(' ').next().unwrap().parse::<f64>().unwrap() > bounds[usize::from(bits == 64)] {
            misses += &line;
        }
    }
    assert!(misses.is_empty(), "past OpenCL's bounds:\n{misses}");
}

#[test]
fn float_functions_are_within_opencl_s_bounds() {
    measure("float", 32);
}

#[test]
fn double_functions_are_within_opencl_s_bounds() {
    measure("double", 64);
}

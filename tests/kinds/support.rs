//! Compiles, validates and runs; and checks tables of instructions against their values.

use spirvpasses::{Options, compile};
use testkit::{Argument, Built, Launch, build_everywhere, from_bytes, validate};

#[track_caller]
pub fn valid(ir: &str, options: &Options) -> Vec<u8> {
    let binary = compile(ir.as_bytes(), options).unwrap_or_else(|error| panic!("{error}")).binary();
    validate(&binary);
    binary
}

pub fn version(minor: u8) -> Options {
    Options::new().version(format!("1.{minor}").parse().unwrap())
}

/// A program for each driver that runs kernels. IGC has built it too.
#[track_caller]
pub fn build(ir: &str, options: &Options) -> Vec<Built> {
    // Even where there is no driver.
    valid(ir, options);
    build_everywhere(|name| {
        let device = name.map(|name| spirvpasses::Device::named(name).unwrap());
        let options = device.into_iter().fold(options.clone(), Options::device);
        let options =
            if options.is_for_vulkan() { options.version(spirvpasses::Version::V1_6) } else { options };
        compile(ir.as_bytes(), &options).map(|module| module.binary()).map_err(|error| error.to_string())
    })
}

/// Runs `@test` once, as the oldest and the newest version that drivers take, and checks its first argument.
#[track_caller]
pub fn assert_leaves(ir: &str, arguments: &[Argument], expected: &[u8]) {
    valid(ir, &version(6));
    for program in [0, 4].into_iter().flat_map(|minor| build(ir, &version(minor))) {
        assert_eq!(program.run("test", Launch::ONE, arguments)[0], expected);
    }
}

const LANE_BYTES: usize = 16;

/// A case is instructions, the last of which has no name, and that one's type and lanes, as in `<2 x i7> 1 -1`.
///
/// `$(i7 5)` is an operand that no compiler can fold, and `#(i7 5)` is the same without its type. A float is
/// written as a number, as `~number` if it need only be near, or as its bits in hexadecimal.
#[track_caller]
pub fn assert_values<Text: AsRef<str>>(globals: &str, cases: &[(Text, Text)]) {
    let cases: Vec<_> = cases.iter().map(|(code, expected)| (code.as_ref(), expected.as_ref())).collect();
    let (mut module, mut calls, mut lanes) = (format!("{globals}\n"), String::new(), 0);
    for (index, &(code, expected)) in cases.iter().enumerate() {
        module += &format!("define spir_func void @case{index}(ptr addrspace(1) %out) noinline {{\nentry:\n");
        module += &format!("{}{}ret void\n}}\n", instructions(code), stores(split_type(expected).0, lanes));
        calls += &format!("call spir_func void @case{index}(ptr addrspace(1) %out)\n");
        lanes += split_type(expected).1.split(' ').count();
    }
    module += &format!("define spir_kernel void @test(ptr addrspace(1) %out) {{\n{calls}ret void\n}}\n");
    valid(&module, &version(6));
    for program in [0, 4].into_iter().flat_map(|minor| build(&module, &version(minor))) {
        let memory = program.run("test", Launch::ONE, &[Argument::zeros(lanes * LANE_BYTES)]);
        let mut results = from_bytes::<u128>(&memory[0]).into_iter();
        let wrong = cases.iter().filter_map(|&(code, expected)| {
            let (ty, values) = split_type(expected);
            let pairs: Vec<_> = values.split(' ').zip(&mut results).collect();
            let is_right = pairs.iter().all(|&(value, bits)| is_value(shape(ty).0, value, bits));
            (!is_right).then(|| format!("{code}\n  should be {ty} {pairs:x?}\n"))
        });
        let wrong: String = wrong.collect();
        assert!(wrong.is_empty(), "{wrong}");
    }
}

/// The text up to the first `end` outside all brackets, and the text after it.
fn split_outside(text: &str, end: char) -> (&str, &str) {
    let mut depth = 0;
    let is_end = |character: char| {
        let is_outside = depth == 0;
        depth += i32::from("<[{(".contains(character)) - i32::from(">]})".contains(character));
        is_outside && character == end
    };
    text.split_once(is_end).expect("balanced brackets")
}

fn split_type(text: &str) -> (&str, &str) {
    let space =
        text.strip_prefix("ptr ").filter(|rest| rest.starts_with("addrspace")).map_or(0, |_| "ptr ".len());
    let (ty, rest) = split_outside(&text[space..], ' ');
    (&text[..space + ty.len()], rest)
}

/// The type of a lane, and the length of a vector.
fn shape(ty: &str) -> (&str, Option<usize>) {
    ty.trim_matches(['<', '>'])
        .split_once(" x ")
        .map_or((ty, None), |(length, lane)| (lane, length.parse().ok()))
}

fn width(lane: &str) -> u32 {
    match lane {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        _ => lane[1..].parse().expect("an integer type"),
    }
}

fn instructions(code: &str) -> String {
    let (mut setup, mut body, mut rest) = (String::new(), String::new(), code);
    while let Some((before, after)) = rest.split_once(['$', '#']) {
        let (operand, after) = split_outside(&after[1..], ')');
        let (ty, name) = (split_type(operand).0, format!("%operand{}", rest.len()));
        setup += &format!("{name}.at = alloca {ty}\nstore volatile {operand}, ptr {name}.at\n");
        setup += &format!("{name} = load volatile {ty}, ptr {name}.at\n");
        body += &format!("{before}{} {name}", if rest[before.len()..].starts_with('$') { ty } else { "" });
        rest = after;
    }
    body += rest;
    let (first, last) = body.rsplit_once('\n').unwrap_or(("", &body));
    format!("{setup}{first}\n%result = {last}\n")
}

fn stores(ty: &str, first: usize) -> String {
    let ((lane, length), bits) = (shape(ty), width(shape(ty).0));
    let store = |index: usize| {
        let value = match length {
            Some(_) => format!("extractelement {ty} %result, i32 {index}"),
            None => format!("bitcast {ty} %result to {ty}"),
        };
        let (widen, offset) = (if bits == 128 { "bitcast" } else { "zext" }, (first + index) * LANE_BYTES);
        format!(
            "%lane{index} = {value}
             %bits{index} = bitcast {lane} %lane{index} to i{bits}
             %wide{index} = {widen} i{bits} %bits{index} to i128
             %slot{index} = getelementptr i8, ptr addrspace(1) %out, i64 {offset}
             store i128 %wide{index}, ptr addrspace(1) %slot{index}\n"
        )
    };
    (0..length.unwrap_or(1)).map(store).collect()
}

fn is_value(lane: &str, value: &str, bits: u128) -> bool {
    if let Some(digits) = value.strip_prefix("0x") {
        return u128::from_str_radix(digits, 16) == Ok(bits);
    }
    let actual = match lane {
        "bfloat" => f32::from_bits((bits as u32) << 16).into(),
        "float" => f32::from_bits(bits as u32).into(),
        "double" => f64::from_bits(bits as u64),
        _ => return value.parse::<i128>().unwrap() as u128 & u128::MAX >> (128 - width(lane)) == bits,
    };
    let expected: f64 = value.trim_start_matches('~').parse().unwrap();
    match value.starts_with('~') {
        true => (actual - expected).abs() <= 1e-5 * expected.abs(),
        false => actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan(),
    }
}

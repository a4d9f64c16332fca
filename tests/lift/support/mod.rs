//! Lifts the few lines that a test is about, and looks into the IR or the error.

mod sketch;

use spirvpasses::lift::{self, Environment, Format, Options};
use spirvpasses::{Error, ErrorKind};
use testkit::{Argument, Device, Launch, Listing, Scalar};

pub use sketch::assembly;

#[track_caller]
pub fn module(text: &str) -> Vec<u8> {
    testkit::assemble(&assembly(text), "1.6")
}

pub fn for_opencl_2() -> Options {
    Options::default().environment(Environment::OpenCl20)
}

pub fn friendly() -> Options {
    Options::default().environment(Environment::SpirvFriendly)
}

#[track_caller]
pub fn lifted(text: &str) -> Listing {
    lifted_with(text, Options::default())
}

#[track_caller]
pub fn lifted_with(text: &str, options: Options) -> Listing {
    lifted_binary(&module(text), options)
}

/// IR as text, with each numbered metadata node written where it is used, and attribute groups likewise.
#[track_caller]
pub fn lifted_binary(spirv: &[u8], options: Options) -> Listing {
    let lifted = lift::lift(spirv, &options.format(Format::Text)).unwrap_or_else(|error| panic!("{error}"));
    let text = String::from_utf8(lifted.bytes).unwrap();
    let is_numbered = |line: &&str| {
        line.starts_with("attributes #")
            || line.strip_prefix('!').is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let numbered: Vec<_> = text
        .lines()
        .filter(is_numbered)
        .filter_map(|line| line.trim_start_matches("attributes ").split_once(" = "))
        .collect();
    let lines = text.lines().filter(|line| !is_numbered(line) && !line.starts_with(';'));
    Listing(lines.map(|line| inline(line, &numbered, "") + "\n").collect())
}

/// `own` is the number of the node that `line` is, which shows as `self`.
fn inline(line: &str, numbered: &[(&str, &str)], own: &str) -> String {
    let (mut result, mut rest) = (String::new(), line);
    while let Some(start) = rest.find(['!', '#']) {
        let end = rest[start + 1..]
            .find(|digit: char| !digit.is_numeric())
            .map_or(rest.len(), |length| start + 1 + length);
        let name = &rest[start..end];
        result += &rest[..start];
        result += &match numbered.iter().find(|row| row.0 == name) {
            _ if name == own => "self".into(),
            Some(row) => inline(row.1, numbered, name),
            None => name.into(),
        };
        rest = &rest[end..];
    }
    result + rest
}

/// Lifts `text`, lets LLVM make the most of it, and writes it as SPIR-V again.
#[track_caller]
pub fn optimized(text: &str) -> Vec<u8> {
    let ir = lift::lift(&module(text), &Options::default()).unwrap_or_else(|error| panic!("{error}"));
    let opt = testkit::run("opt", &["-O2"], &ir.bytes);
    assert_eq!(opt.status, Some(0), "{}", opt.stderr);
    let compiled = spirvpasses::compile(&opt.stdout, &spirvpasses::Options::new());
    let again = compiled.unwrap_or_else(|error| panic!("{error}")).binary();
    testkit::validate(&again);
    again
}

/// Runs `code` when it has been [`optimized`]. It gives `%z`, of the type `%result`, which must be `expected`.
#[track_caller]
pub fn expect_optimized<T: Scalar + PartialEq + std::fmt::Debug>(result: &str, code: &str, expected: &[T]) {
    let spirv = optimized(&format!("{code}; %out = OpFunctionParameter %global_{result}; OpStore %out %z"));
    let Some(device) = Device::get() else { return };
    // A store of poison is deleted, and so leaves these.
    let out = Argument::Buffer(vec![0x55; size_of_val(expected)]);
    let output = device.build(&spirv).unwrap().run("k", Launch::ONE, &[out]);
    assert_eq!(testkit::from_bytes::<T>(&output[0]), expected, "{code}");
}

/// Asserts that lifting fails for this cause, at an instruction that has `opcode`.
#[track_caller]
pub fn refused(text: &str, kind: ErrorKind, cause: &str, opcode: &str) {
    expect_error(lift::lift(&module(text), &Options::default()).map(drop), kind, cause, opcode);
}

#[track_caller]
pub fn expect_error(result: Result<(), Error>, kind: ErrorKind, cause: &str, opcode: &str) {
    let error = result.expect_err(cause);
    let fault = &error.diagnostics()[0];
    assert!(error.kind() == kind && fault.message.contains(cause), "{:?}: {error}", error.kind());
    assert!(fault.place.word_offset.is_some(), "{error}");
    assert!(fault.place.instruction.as_deref().unwrap_or_default().contains(opcode), "{error}");
}

pub fn words(spirv: &[u8]) -> Vec<u32> {
    testkit::from_bytes(spirv)
}

/// `spirv` with another word at `offset`.
pub fn with_word(spirv: &[u32], offset: usize, word: u32) -> Vec<u32> {
    [&spirv[..offset], &[word], &spirv[offset + 1..]].concat()
}

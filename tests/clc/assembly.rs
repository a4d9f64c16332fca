//! Test modules in a short form of assembly.
//!
//! Lines may come in any order of sections. Common types and constants declare themselves by their names:
//! `%uint`, `%float4`, `%g_uint` (a pointer; see [`CLASSES`]), `%a3_uint` (an array), `%uint_7`, `%uint_n7`
//! (negative), `%null_uint` and `%fn_void__uint`. A `;` separates instructions, and `#version 1.4` sets the
//! version of SPIR-V.

use std::collections::HashSet;

use spirvpasses::Error;
use spirvpasses::clc::{self, Options, Program};
use testkit::{Argument, Device, Launch, Scalar, from_bytes};

const CLASSES: [(&str, &str); 6] = [
    ("p_", "Function"),
    ("g_", "CrossWorkgroup"),
    ("c_", "UniformConstant"),
    ("l_", "Workgroup"),
    ("i_", "Input"),
    ("x_", "Generic"),
];

const SCALARS: [(&str, &str, usize); 8] = [
    ("bool", "OpTypeBool", 0),
    ("uchar", "OpTypeInt 8 0", 1),
    ("ushort", "OpTypeInt 16 0", 2),
    ("uint", "OpTypeInt 32 0", 4),
    ("ulong", "OpTypeInt 64 0", 8),
    ("half", "OpTypeFloat 16", 2),
    ("float", "OpTypeFloat 32", 4),
    ("double", "OpTypeFloat 64", 8),
];

const CAPABILITIES: &str =
    "Addresses Linkage Kernel Int8 Int16 Int64 Float16 Float64 Vector16 GenericPointer";

/// The sections before the types, each by the opcodes that start its lines.
const SECTIONS: [&[&str]; 8] = [
    &["OpCapability"],
    &["OpExtension"],
    &["OpExtInstImport"],
    &["OpMemoryModel"],
    &["OpEntryPoint"],
    &["OpExecutionMode"],
    &["OpName", "OpMemberName"],
    &["OpDecorat", "OpMemberDecorate", "OpGroupDecorate"],
];

/// The lane's name, its size in bytes and the number of lanes.
pub fn shape(ty: &str) -> Option<(&'static str, usize, usize)> {
    let &(lane, _, size) = SCALARS.iter().find(|row| ty.starts_with(row.0))?;
    Some((lane, size, if ty == lane { 1 } else { ty[lane.len()..].parse().ok()? }))
}

fn implied(name: &str) -> Option<String> {
    if let Some((lane, _, lanes)) = shape(name) {
        let scalar = SCALARS.iter().find(|row| row.0 == lane)?.1;
        return Some(if lanes == 1 { scalar.into() } else { format!("OpTypeVector %{lane} {lanes}") });
    }
    if let Some((prefix, class)) = CLASSES.iter().find(|row| name.starts_with(row.0)) {
        return Some(format!("OpTypePointer {class} %{}", &name[prefix.len()..]));
    }
    Some(match name.split_once('_') {
        None if name == "void" => "OpTypeVoid".into(),
        None if name == "true" => "OpConstantTrue %bool".into(),
        None if name == "false" => "OpConstantFalse %bool".into(),
        Some(("fn", types)) => format!("OpTypeFunction %{}", types.replace("__", " %")),
        Some(("null", ty)) => format!("OpConstantNull %{ty}"),
        Some(("undef", ty)) => format!("OpUndef %{ty}"),
        Some((ty, value)) if shape(ty).is_some() => match value.strip_prefix('n') {
            Some(digits) => {
                let bits = digits.parse::<u64>().ok()?.wrapping_neg() & u64::MAX >> (64 - 8 * shape(ty)?.1);
                format!("OpConstant %{ty} {bits}")
            }
            None => format!("OpConstant %{ty} {value}"),
        },
        Some((count, element)) => {
            format!("OpTypeArray %{element} %uint_{}", count.strip_prefix('a')?.parse::<u32>().ok()?)
        }
        None => return None,
    })
}

fn declare_implied(line: &str, known: &mut HashSet<String>, declarations: &mut String) {
    for name in line.split_whitespace().filter_map(|word| word.strip_prefix('%')) {
        if let Some(definition) = implied(name).filter(|_| known.insert(name.into())) {
            declare_implied(&definition, known, declarations);
            *declarations += &format!("%{name} = {definition}\n");
        }
    }
}

/// Full assembly for `text`.
pub fn expand(text: &str) -> String {
    let mut preamble: String = CAPABILITIES.split(' ').map(|name| format!("OpCapability {name};")).collect();
    preamble += "%std = OpExtInstImport \"OpenCL.std\";";
    if !text.contains("OpMemoryModel") {
        preamble += "OpMemoryModel Physical64 OpenCL";
    }
    let lines: Vec<&str> = preamble.split(';').chain(text.split([';', '\n'])).map(str::trim).collect();
    let defined =
        lines.iter().filter_map(|line| Some(line.strip_prefix('%')?.split_once(" = ")?.0.to_owned()));
    let mut known: HashSet<String> = defined.collect();
    let (mut sections, mut declarations, mut functions) =
        (vec![String::new(); SECTIONS.len()], String::new(), String::new());
    let mut is_in_function = false;
    for line in lines {
        let opcode = line.split_whitespace().find(|word| word.starts_with("Op")).unwrap_or("");
        declare_implied(line, &mut known, &mut declarations);
        is_in_function |= opcode == "OpFunction";
        let is_constant = opcode.starts_with("OpConstant")
            || opcode.starts_with("OpSpecConstant")
            || opcode.starts_with("OpType");
        let target =
            match SECTIONS.iter().position(|starts| starts.iter().any(|start| opcode.starts_with(start))) {
                Some(section) => &mut sections[section],
                None if is_in_function && !is_constant => &mut functions,
                None => &mut declarations,
            };
        *target += &format!("{line}\n");
        is_in_function &= opcode != "OpFunctionEnd";
    }
    sections.concat() + &declarations + &functions
}

/// The kernel `test`, with `body` as its code. Each parameter is a name and a type.
pub fn kernel(parameters: &[(&str, &str)], body: &str) -> String {
    format!(
        "OpEntryPoint Kernel %test \"test\"\n{}",
        function("test", "void", parameters, &format!("{body}\nOpReturn"))
    )
}

/// A function whose first block is `%<name>_entry`.
pub fn function(name: &str, result: &str, parameters: &[(&str, &str)], body: &str) -> String {
    let types: String = parameters.iter().map(|(_, ty)| format!("__{ty}")).collect();
    let list: String =
        parameters.iter().map(|(name, ty)| format!("%{name} = OpFunctionParameter %{ty}\n")).collect();
    format!(
        "%{name} = OpFunction %{result} None %fn_{result}{types}
        {list} %{name}_entry = OpLabel
        {body}
        OpFunctionEnd\n"
    )
}

/// The kernel `test` with the one parameter `%out`, a buffer of `uint`.
pub fn writing(body: &str) -> String {
    kernel(&[("out", "g_uint")], body)
}

/// Stores each of `values`, which are `uint`, in `%out`.
pub fn put(values: &[&str]) -> String {
    let store = |(index, value)| {
        format!(
            "%slot{index} = OpInBoundsPtrAccessChain %g_uint %out %uint_{index}
            OpStore %slot{index} %{value}\n"
        )
    };
    values.iter().enumerate().map(store).collect()
}

/// A binary that need not be valid. Version 1.3 is the last whose entry points need not list their variables.
#[track_caller]
pub fn unchecked(text: &str) -> Vec<u8> {
    let version = text.split_once("#version ").map_or("1.3", |(_, rest)| &rest[..3]);
    testkit::assemble(&expand(&text.replace(&format!("#version {version}"), "")), version)
}

/// A binary that the validator accepts.
#[track_caller]
pub fn assemble(text: &str) -> Vec<u8> {
    let spirv = unchecked(text);
    testkit::validate(&spirv);
    spirv
}

#[track_caller]
pub fn translate(text: &str) -> Program {
    translate_binary(&assemble(text), &Options::default())
}

/// Also has clang check the source, with every warning of a wrong type as an error.
#[track_caller]
pub fn translate_binary(spirv: &[u8], options: &Options) -> Program {
    let program = clc::translate(spirv, options).unwrap_or_else(|error| panic!("{error}"));
    let flags =
        ["--target=spir64", "-xcl", "-fsyntax-only", "-Werror", "-Wno-format", "-Wno-ignored-pragmas"];
    let quiet = ["-Wno-address-of-packed-member", "-Wno-tautological-compare", "-Wno-constant-conversion"];
    let standard = program.build_options();
    // Only the full header has the functions of vendors.
    let header = if program.source.contains("cl_intel_subgroups") {
        &["-cl-no-stdinc", "-include", "opencl-c.h"][..]
    } else {
        &[]
    };
    let checked = testkit::run(
        "clang",
        &[&flags[..], &quiet, header, &[&standard, "-"]].concat(),
        program.source.as_bytes(),
    );
    assert_eq!(checked.status, Some(0), "{}", checked.stderr);
    program
}

#[track_caller]
pub fn refusal(text: &str) -> Error {
    clc::translate(&unchecked(text), &Options::default()).expect_err("a refusal")
}

/// Builds as the first comment says. `None` if there is no device.
#[track_caller]
pub fn build(program: &Program) -> Option<testkit::Program<'static>> {
    let device = Device::get()?;
    let built = device.build_source(&program.source, &program.build_options()).or_else(|log| {
        if log.contains("support that OpenCL C version") {
            device.build_source(&program.source, "-cl-std=CL3.0")
        } else {
            Err(log)
        }
    });
    Some(built.unwrap_or_else(|log| panic!("{log}")))
}

/// Runs `test` with a zeroed buffer and then `others`, and compares the buffer with `expected`.
#[track_caller]
pub fn expect_of<T: Scalar + PartialEq + std::fmt::Debug>(
    program: &Program,
    launch: Launch<'_>,
    others: &[Argument],
    expected: &[T],
) {
    let Some(built) = build(program) else { return };
    let arguments = [&[Argument::zeros(size_of_val(expected))], others].concat();
    assert_eq!(from_bytes::<T>(&built.run("test", launch, &arguments)[0]), expected, "{}", program.source);
}

/// Translates `text`, and checks what one work-item writes.
#[track_caller]
pub fn expect(text: &str, expected: &[u32]) -> Program {
    let program = translate(text);
    expect_of(&program, Launch::ONE, &[], expected);
    program
}

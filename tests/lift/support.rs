//! Writes a whole module from the few lines that a test is about, and looks into the IR.

use spirvpasses::lift::{self, Environment, Format, Options};
use spirvpasses::{Error, ErrorKind};

/// Each scalar's name and declaration. Each also has vectors such as `%float4`, a value such as `%a_float4`
/// for each, and pointers such as `%global_float4`.
const SCALARS: [(&str, &str); 8] = [
    ("bool", "OpTypeBool"),
    ("char", "OpTypeInt 8 0"),
    ("short", "OpTypeInt 16 0"),
    ("int", "OpTypeInt 32 0"),
    ("long", "OpTypeInt 64 0"),
    ("half", "OpTypeFloat 16"),
    ("float", "OpTypeFloat 32"),
    ("double", "OpTypeFloat 64"),
];

const CLASSES: [(&str, &str); 6] = [
    ("private", "Function"),
    ("global", "CrossWorkgroup"),
    ("constant", "UniformConstant"),
    ("local", "Workgroup"),
    ("generic", "Generic"),
    ("input", "Input"),
];

/// The sections of a module, by the start of an opcode's name. What is in none goes into the kernel `%k`.
const SECTIONS: [&[&str]; 9] = [
    &["Capability"],
    &["Extension"],
    &["ExtInstImport"],
    &["MemoryModel"],
    &["EntryPoint"],
    &["ExecutionMode"],
    &["String", "Source", "Name", "MemberName"],
    &["Decorat", "MemberDecorate", "GroupDecorate", "GroupMemberDecorate"],
    &["Type", "Constant", "SpecConstant", "Undef"],
];

/// Declares `%id` if it is one of the usual types or values, after what that needs. `%int_7` is a constant.
fn declare(id: &str, known: &mut Vec<String>, out: &mut String) {
    if known.iter().any(|other| other == id) {
        return;
    }
    let is_number = |name: &str| SCALARS.iter().any(|row| name.trim_end_matches(char::is_numeric) == row.0);
    let scalar = id.trim_end_matches(char::is_numeric);
    let (head, tail) = id.split_once('_').unwrap_or_default();
    let (needed, declaration) =
        match (SCALARS.iter().find(|row| row.0 == scalar), CLASSES.iter().find(|row| row.0 == head)) {
            _ if id == "void" => ("", "OpTypeVoid".into()),
            (Some(row), _) if scalar == id => ("", row.1.into()),
            (Some(_), _) => (scalar, format!("OpTypeVector %{scalar} {}", &id[scalar.len()..])),
            (_, Some(class)) => (tail, format!("OpTypePointer {} %{tail}", class.1)),
            _ if head == "a" => (tail, format!("OpUndef %{tail}")),
            _ if is_number(head) => {
                (head, format!("OpConstant %{head} {}", tail.replace('m', "-").replace('p', ".")))
            }
            _ => return,
        };
    known.push(id.into());
    declare(needed, known, out);
    *out += &format!("%{id} = {declaration}\n");
}

/// The assembly of a module with the kernel `k`. Instructions are separated by newlines or `;`, in any order of
/// sections; OpFunctionParameters outside an OpFunction are the kernel's.
pub fn assembly(text: &str) -> String {
    let lines: Vec<&str> = text.split(['\n', ';']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut known: Vec<String> =
        lines.iter().filter_map(|line| Some(line.split_once(" = ")?.0[1..].into())).collect();
    let mut sections = SECTIONS.map(|_| String::new());
    let (mut functions, mut parameters, mut signature, mut body) =
        (String::new(), String::new(), String::new(), String::new());
    let mut is_in_function = false;
    declare("void", &mut known, &mut sections[8]);
    for line in lines {
        let words: Vec<&str> = line.split_whitespace().collect();
        let position = if words.get(1) == Some(&"=") { 2 } else { 0 };
        let opcode = &words[position][2..];
        words
            .iter()
            .filter_map(|word| word.strip_prefix('%'))
            .for_each(|id| declare(id, &mut known, &mut sections[8]));
        let is_global = opcode.contains("Variable")
            && words.len() > 4
            && words[4] != "Function"
            && !words[4].starts_with('%');
        let section = SECTIONS.iter().position(|names| names.iter().any(|name| opcode.starts_with(name)));
        is_in_function |= opcode == "Function";
        let place = match section.or(is_global.then_some(8)) {
            _ if is_in_function => &mut functions,
            Some(section) => &mut sections[section],
            None if opcode == "FunctionParameter" => {
                signature += &format!(" {}", words[3]);
                &mut parameters
            }
            None => &mut body,
        };
        *place += &format!("{line}\n");
        is_in_function &= opcode != "FunctionEnd";
    }
    if sections[3].is_empty() {
        sections[3] += "OpMemoryModel Physical64 OpenCL\n";
    }
    sections[2] += "%std = OpExtInstImport \"OpenCL.std\"\n";
    sections[4] += "OpEntryPoint Kernel %k \"k\"\n";
    format!(
        "OpCapability Addresses\nOpCapability Kernel\n{}%k_type = OpTypeFunction %void{signature}\n{functions}\
         %k = OpFunction %void None %k_type\n{parameters}%entry = OpLabel\n{body}OpReturn\nOpFunctionEnd\n",
        sections.concat()
    )
}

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

/// IR as text, with each numbered metadata node written where it is used, and attribute groups likewise.
pub struct Ir(pub String);

#[track_caller]
pub fn lifted(text: &str) -> Ir {
    lifted_with(text, Options::default())
}

#[track_caller]
pub fn lifted_with(text: &str, options: Options) -> Ir {
    Ir::of(&module(text), options)
}

impl Ir {
    #[track_caller]
    pub fn of(spirv: &[u8], options: Options) -> Self {
        let lifted =
            lift::lift(spirv, &options.format(Format::Text)).unwrap_or_else(|error| panic!("{error}"));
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
        Self(lines.map(|line| inline(line, &numbered, "") + "\n").collect())
    }

    /// Asserts that each pattern is within one line, where `…` stands for any text.
    #[track_caller]
    pub fn has(&self, patterns: &[&str]) -> &Self {
        for pattern in patterns {
            assert!(self.count(pattern) > 0, "no `{pattern}` in\n{}", self.0);
        }
        self
    }

    #[track_caller]
    pub fn lacks(&self, patterns: &[&str]) -> &Self {
        for pattern in patterns {
            assert!(self.count(pattern) == 0, "`{pattern}` in\n{}", self.0);
        }
        self
    }

    pub fn count(&self, pattern: &str) -> usize {
        let matches = |line: &&str| {
            pattern.split('…').try_fold(*line, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
        };
        self.0.lines().filter(matches).count()
    }
}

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

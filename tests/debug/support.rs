//! Round trips, and a view of IR in which each node shows what it refers to.

use spirvpasses::lift::{self, Format};
use spirvpasses::{DebugInfo, Options};
use testkit::Listing;

pub const FORMS: [DebugInfo; 4] =
    [DebugInfo::OpenCl100, DebugInfo::NonSemantic100, DebugInfo::NonSemantic200, DebugInfo::Legacy];

/// A kernel with most kinds of types and scopes, as bitcode.
pub fn sample(flags: &[&str]) -> Vec<u8> {
    testkit::clang(include_str!("sample.clcpp"), &[&["-cl-std=clc++2021", "-g"], flags].concat())
}

#[track_caller]
pub fn compiled(ir: impl AsRef<[u8]>, options: &Options) -> Vec<u8> {
    let compiled = spirvpasses::compile(ir.as_ref(), options).unwrap_or_else(|error| panic!("{error}"));
    assert!(compiled.warnings().iter().all(|warning| !warning.message.contains("debug info")));
    compiled.binary()
}

/// A module that `spirv-val` has accepted, if it knows the form.
#[track_caller]
pub fn valid(ir: impl AsRef<[u8]>, form: DebugInfo) -> Vec<u8> {
    let spirv = compiled(ir, &Options::new().debug_info(form));
    if form != DebugInfo::Legacy {
        testkit::validate(&spirv);
    }
    spirv
}

#[track_caller]
pub fn round_trip(ir: impl AsRef<[u8]>, form: DebugInfo) -> Listing {
    lifted(&valid(ir, form))
}

#[track_caller]
pub fn lifted(spirv: &[u8]) -> Listing {
    lifted_with(spirv, lift::Options::default())
}

#[track_caller]
pub fn lifted_with(spirv: &[u8], options: lift::Options) -> Listing {
    let lifted = lift::lift(spirv, &options.format(Format::Text));
    expanded(&lifted.unwrap_or_else(|error| panic!("{error}")).bytes)
}

/// IR in which numbered metadata is written out where it is used, a few levels deep. Also asserts that LLVM finds
/// nothing wrong with the debug info.
#[track_caller]
pub fn expanded(text: &[u8]) -> Listing {
    let checked = testkit::run("llvm-as", &["-disable-output", "-"], text);
    assert_eq!((checked.status, checked.stderr.as_str()), (Some(0), ""));
    let text = String::from_utf8_lossy(text);
    let nodes: Vec<_> =
        text.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = ")).collect();
    let shown = |line: &str| {
        expand(
            line.strip_prefix('!').and_then(|_| Some(line.split_once(" = ")?.1)).unwrap_or(line),
            &nodes,
            4,
        )
    };
    Listing(text.lines().map(|line| shown(line) + "\n").collect())
}

/// A unit or file shows only its kind, and a scope only its own fields.
fn expand(line: &str, nodes: &[(&str, &str)], depth: u32) -> String {
    let mut pieces = line.split('!');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (number, rest) =
            piece.split_at(piece.find(|next: char| !next.is_ascii_digit()).unwrap_or(piece.len()));
        let node = nodes
            .iter()
            .find(|node| node.0[1..] == *number)
            .map(|node| node.1.trim_start_matches("distinct "));
        result += &match node {
            None => "!".into(),
            Some(node) if node.starts_with("!DICompileUnit") => "unit".into(),
            Some(node) if node.starts_with("!DIFile") => node.split('"').nth(1).unwrap_or_default().into(),
            Some(_) if depth == 0 => "_".into(),
            Some(node) => expand(node, nodes, if result.ends_with("scope: ") { 0 } else { depth - 1 }),
        };
        result += rest;
    }
    result
}

/// The opcodes of a module's functions, without the debug instructions.
pub fn opcodes(spirv: &[u8]) -> Vec<&'static str> {
    let module = module::Module::decode(spirv).unwrap();
    let code = module.instructions().skip_while(|instruction| instruction.form.name != "Function");
    let names = code
        .filter(|&instruction| !module.is_debug_info(instruction))
        .map(|instruction| instruction.form.name);
    names.filter(|name| !["Line", "NoLine"].contains(name)).collect()
}

/// A function `@f` with these parameters and this body, whose subprogram is `!f` and whose one location is `!at`.
/// `!unit`, `!file` and `!int` are there too. Each of `nodes` starts with a name of its own.
pub fn function(parameters: &str, body: &str, language: &str, unit_lists: &str, nodes: &str) -> String {
    let mut text = format!(
        "define spir_func void @f({parameters}) !dbg !f {{\n{body}\nret void, !dbg !at\n}}
         !llvm.dbg.cu = !{{!unit}}
         !llvm.module.flags = !{{!version}}
         !version = !{{i32 2, !\"Debug Info Version\", i32 3}}
         !unit = distinct !DICompileUnit(language: DW_LANG_{language}, file: !file, emissionKind: FullDebug{unit_lists})
         !file = !DIFile(filename: \"a.c\", directory: \"/src\")
         !f = distinct !DISubprogram(name: \"f\", file: !file, line: 1, type: !DISubroutineType(types: !{{null}}), spFlags: DISPFlagDefinition, unit: !unit)
         !at = !DILocation(line: 2, column: 3, scope: !f)
         !int = !DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)
         {nodes}\n"
    );
    let defined = text.lines().filter_map(|line| Some(line.trim().split_once(" = ")?.0.to_owned()));
    let mut names: Vec<_> = defined.filter(|name| name.starts_with('!') && !name.contains('.')).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    for (number, name) in names.iter().enumerate() {
        text = text.replace(name, &format!("!{number}"));
    }
    text
}

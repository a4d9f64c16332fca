//! Holds the functions that lifted IR declares against those that clang declares for the same calls.

use std::collections::BTreeSet;

use spirvpasses::lift::Options;

use crate::support::*;

/// Where the two may differ. Leaving out that a result is extended is safe, and clang alone knows more about printf.
const SAME_AS: [(&str, &str); 11] = [
    ("dso_local ", ""),
    ("noundef ", ""),
    (" noundef", ""),
    ("zeroext i1", "i1"),
    ("dead_on_unwind ", ""),
    ("writable ", ""),
    (" align 8", ""),
    ("struct.", ""),
    ("spir_func signext", "spir_func"),
    ("spir_func zeroext", "spir_func"),
    (" readonly captures(none)", ""),
];

/// Each function that the IR declares, but for intrinsics, as its result, name and parameters.
fn declarations(ir: &str) -> BTreeSet<String> {
    let declared = ir.lines().filter(|line| line.starts_with("declare") && !line.contains("@llvm."));
    let signature = |line: &str| {
        let line = line.split(" #").next().unwrap().split(" {").next().unwrap().to_owned();
        SAME_AS.iter().fold(line, |line, (from, to)| line.replace(from, to))
    };
    declared.map(signature).collect()
}

/// The line of assembly for the row `number`.
fn instruction(row: &str, number: usize) -> String {
    match row.strip_prefix('-') {
        Some(without_result) => format!("Op{without_result}\n"),
        None => format!("%r = Op{row}\n").replace("%r", &format!("%r{number}")),
    }
}

/// The statement for a row, with an expression for each `$T`.
fn statement(row: &str) -> String {
    let value = |piece: &str| {
        let (ty, rest) = piece.split_at(piece.find([',', ')']).unwrap());
        format!("({{ {ty} value; value; }}){rest}")
    };
    let mut pieces = row.split('$');
    format!("{}{};\n", pieces.next().unwrap(), pieces.map(value).collect::<String>())
}

/// The IR of a kernel with `statements`, which may use its images, sampler and pipes.
#[track_caller]
fn by_clang(standard: &str, statements: &str) -> String {
    let images = "image1d_t i1, image1d_buffer_t ib, image1d_array_t i1a, image2d_t i2, image2d_array_t i2a, image3d_t i3, \
        write_only image2d_t w2, sampler_t sampler";
    let later = "image2d_depth_t depth, image2d_msaa_t msaa, read_write image2d_t rw, read_only pipe int from, write_only pipe int to";
    let parameters = if standard == "CL1.2" { images.into() } else { format!("{images}, {later}") };
    let source = format!(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k({parameters}) {{\n{statements}}}"
    );
    let flags = format!("--target=spir64 -xcl -cl-std={standard} -O0 -w -S -emit-llvm -o - -");
    let flags: Vec<_> = flags.split(' ').collect();
    String::from_utf8(testkit::succeed("clang", &flags, source.as_bytes())).unwrap()
}

/// Each row is an instruction, and OpenCL C that calls the same functions. The instruction's result is `%r`, unless
/// it starts with `-`. In the call, `$T` is a value of the type `T`. `shared` is assembly that stands before the rows.
#[track_caller]
pub fn agrees_with_clang(options: Options, standard: &str, shared: &str, rows: &[(String, String)]) {
    let code: String = rows.iter().enumerate().map(|(number, (row, _))| instruction(row, number)).collect();
    let statements: String = rows.iter().map(|(_, row)| statement(row)).collect();
    let theirs = declarations(&by_clang(standard, &statements));
    let ours = declarations(&lifted_with(&format!("{shared}\n{code}"), options).0);
    let differences: Vec<_> = ours
        .symmetric_difference(&theirs)
        .map(|line| (if ours.contains(line) { "ours" } else { "clang's" }, line))
        .collect();
    assert!(differences.is_empty(), "{differences:#?}");
    assert!(ours.len() > rows.len() / 2, "{ours:#?}");
}

pub fn owned(rows: &[(&str, &str)]) -> Vec<(String, String)> {
    rows.iter().map(|&(instruction, call)| (instruction.into(), call.into())).collect()
}

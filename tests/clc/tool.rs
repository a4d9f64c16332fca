//! `spirv-clc` on the command line.

use std::fs;

use testkit::{Finished, run, tempdir};

use crate::assembly::{assemble, expand, put, writing};

const TOOL: &str = env!("CARGO_BIN_EXE_spirv-clc");

fn module() -> String {
    format!(
        "OpDecorate %size SpecId 3; %size = OpSpecConstant %uint 7; OpDecorate %real SpecId 4
        %real = OpSpecConstant %float 1\n{}",
        writing(&format!("%bits = OpBitcast %uint %real\n{}", put(&["size", "bits"])))
    )
}

#[track_caller]
fn source(finished: Finished) -> String {
    assert_eq!((finished.status, &*finished.stderr), (Some(0), ""));
    String::from_utf8(finished.stdout).expect("text")
}

#[track_caller]
fn assert_fails(finished: &Finished, cause: &str) {
    assert!(
        finished.status == Some(1) && finished.stdout.is_empty() && finished.stderr.contains(cause),
        "{cause}: {finished:?}"
    );
}

#[test]
fn streams_files_and_assembly_give_the_same_source() {
    let (spirv, folder) = (assemble(&module()), tempdir().expect("a folder"));
    let expected = source(run(TOOL, &[""; 0], &spirv));
    assert!(expected.contains("kernel void test("));
    let [input, output] =
        ["größe 1.spv", "out.cl"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&input, &spirv).expect("the input is written");
    assert_eq!(source(run(TOOL, &[&input], b"")), expected);
    assert_eq!(source(run(TOOL, &[&input, "-o", &output], b"")), "");
    assert_eq!(fs::read_to_string(&output).expect("the output"), expected);
    let windows_text = format!("\u{feff}{}", expand(&module()).replace('\n', "\r\n"));
    assert_eq!(source(run(TOOL, &["--asm", "-"], windows_text.as_bytes())), expected);
}

#[test]
fn flags_specialize_and_set_the_ceiling() {
    let spirv = assemble(&module());
    let specialized = source(run(TOOL, &["--spec-const=3:i32:-2 4:f32:0.5", "--cl-std", "CL1.2"], &spirv));
    assert!(specialized.contains("= 0xfffffffeu;") && specialized.contains("as_uint(0.5f)"), "{specialized}");
    assert!(source(run(TOOL, &["--spec-const", "4:f32:0x7f800000"], &spirv)).contains("as_uint(INFINITY)"));
    let generic = assemble(&writing("%x = OpPtrCastToGeneric %x_uint %out"));
    assert_fails(&run(TOOL, &["--cl-std=1.2"], &generic), "OpenCL C 2.0 is needed for generic pointers");
    for (flag, cause) in [
        ("--spec-const=3:i32:4294967296", "no value for -spec-const"),
        ("--spec-const=3:i8:1", "1 bytes, not 4"),
        ("--cl-std=CL9", "unknown OpenCL C version"),
        ("--bogus", "unknown flag"),
        ("-o", "needs a value"),
        ("missing.spv", "cannot read"),
    ] {
        assert_fails(&run(TOOL, &[flag], &spirv), cause);
    }
    assert!(source(run(TOOL, &["--help"], b"")).contains("--spec-const"));
}

#[test]
fn a_failure_leaves_no_output() {
    let folder = tempdir().expect("a folder");
    let output = folder.path().join("out.cl").display().to_string();
    let finished =
        run(TOOL, &["-o", &output], &crate::assembly::unchecked(&writing("%x = OpDPdx %float %float_1")));
    assert_fails(
        &finished,
        "spirv-clc: error: <stdin>: OpenCL C cannot express OpDPdx\n  in function test\n  at word ",
    );
    assert_eq!(fs::read_dir(folder.path()).expect("the folder").count(), 0);
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    let (spirv, text) = (assemble(&module()), expand(&module()));
    for (flags, input, cause) in [
        (&[][..], text.as_bytes(), "pass --asm"),
        (&["--asm"], &spirv, "leave out --asm"),
        (&["--asm"], b"OpNonsense", "spirv-as refused it"),
        (&[], b"BC\xc0\xde\0\0\0\0", "LLVM bitcode"),
        (&[], b"define spir_kernel void @k()", "LLVM IR"),
        (&[], b"kernel void k() {}", "is OpenCL C"),
        (&[], b"", "empty"),
    ] {
        assert_fails(&run(TOOL, flags, input), cause);
    }
    assert_fails(&run("env", &["PATH=", TOOL, "--asm"], b""), "install SPIRV-Tools");
}

#[test]
fn a_renamed_kernel_is_a_warning() {
    let finished = run(TOOL, &[""; 0], &assemble(&writing("").replace("\"test\"", "\"a.b\"")));
    assert_eq!(finished.status, Some(0));
    assert!(
        finished.stderr.contains("warning") && finished.stderr.contains("renamed to kernel_a_b_0k"),
        "{finished:?}"
    );
    assert!(String::from_utf8_lossy(&finished.stdout).contains("kernel void kernel_a_b_0k("));
}

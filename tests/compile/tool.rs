//! `spirv-llc`: its flags, its files and its failures.

use std::fs;
use std::path::Path;

use testkit::{Finished, run, succeed, tempdir};

const TOOL: &str = env!("CARGO_BIN_EXE_spirv-llc");
const KERNEL: &str =
    "define spir_kernel void @k(ptr addrspace(1) %p) {\n  store i32 1, ptr addrspace(1) %p\n  ret void\n}\n";

fn binary(input: &[u8]) -> Vec<u8> {
    succeed(TOOL, &["-filetype=obj"], input)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[track_caller]
fn assert_fails(finished: &Finished, message: &str) {
    assert_eq!(finished.status, Some(1), "{}", finished.stderr);
    assert!(
        finished.stderr.starts_with("spirv-llc: error: ") && finished.stderr.contains(message),
        "{}",
        finished.stderr
    );
    assert!(finished.stdout.is_empty());
}

#[test]
fn flags_are_spelled_as_llvm_tools_take_them() {
    let expected = binary(KERNEL.as_bytes());
    testkit::validate(&expected);
    for flags in [
        &["--filetype=obj", "-", "-o", "-"][..],
        &["-filetype", "obj", "--o=-", "-O3", "-verify-machineinstrs", "-mtriple", "spirv64-unknown-unknown"],
        &["-filetype=obj", "-O0", "--spirv-ext=+all,-SPV_KHR_fma", "-spirv-ext=khr", "-o", "/dev/stdout"],
    ] {
        assert_eq!(succeed(TOOL, flags, KERNEL.as_bytes()), expected, "{flags:?}");
    }
    assert!(succeed(TOOL, &["-filetype=null"], KERNEL.as_bytes()).is_empty());
    assert!(succeed(TOOL, &["-o", "/dev/null"], KERNEL.as_bytes()).is_empty());
    assert!(succeed(TOOL, &["--help"], b"").starts_with(b"Compiles LLVM IR"));
}

#[test]
fn outputs_are_named_as_llc_names_them() {
    let folder = tempdir().unwrap();
    let input = folder.path().join("größe 1.2.ll");
    fs::write(&input, KERNEL).unwrap();
    succeed(TOOL, &[text(&input)], b"");
    succeed(TOOL, &[text(&input), "-filetype=obj"], b"");
    assert!(fs::read_to_string(folder.path().join("größe 1.2.s")).unwrap().contains("\tOpEntryPoint Kernel"));
    assert_eq!(fs::read(folder.path().join("größe 1.2.o")).unwrap(), binary(KERNEL.as_bytes()));
}

#[test]
fn a_failure_names_the_file_and_leaves_outputs_alone() {
    let utf16: Vec<u8> = format!("\u{FEFF}{KERNEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let inputs: [(&[u8], &str); 6] = [
        (b"", "the input is empty"),
        (b"define void @f() {\n  nonsense\n}", "line 2, column 3"),
        (b"define void @f(x86_fp80 %x) { ret void }", "in function f"),
        (b"kernel void k() {}", "is OpenCL C"),
        (&binary(KERNEL.as_bytes()), "the input is SPIR-V"),
        (&utf16, "UTF-16"),
    ];
    for (contents, message) in inputs {
        let folder = tempdir().unwrap();
        let (input, older, fresh) =
            (folder.path().join("in.ll"), folder.path().join("older"), folder.path().join("fresh"));
        fs::write(&input, contents).unwrap();
        fs::write(&older, "kept").unwrap();
        for output in [&older, &fresh] {
            let finished = run(TOOL, &[text(&input), "-o", text(output)], b"");
            assert_fails(&finished, message);
            assert_fails(&finished, text(&input));
        }
        assert_eq!(fs::read_to_string(&older).unwrap(), "kept");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

#[test]
fn a_wrong_command_line_is_explained() {
    let folder = tempdir().unwrap();
    let absent = folder.path().join("absent/file");
    for (flags, message) in [
        (&["-fast"][..], "unknown flag '-fast'"),
        (&["--spirv-ext=+SPV_KHR_nothing"], "unknown SPIR-V extension 'SPV_KHR_nothing'"),
        (&["-filetype=exe"], "asm, obj or null"),
        (&["-mtriple=spirv64v1.7"], "unknown SPIR-V version '1.7'"),
        (&["-mtriple=spirv-unknown-vulkan1.3"], "shaders without 64-bit pointers"),
        (&["-o"], "-o needs a value"),
        (&["a.ll", "b.ll"], "a.ll: cannot read the input"),
        (&[text(&absent)], "cannot read the input"),
        (&["-o", text(&absent)], "cannot write"),
        (&["-o", "/dev/full"], "No space left"),
    ] {
        assert_fails(&run(TOOL, flags, KERNEL.as_bytes()), message);
    }
}

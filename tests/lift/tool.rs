//! `spirv-translate`: modes, file names, exit statuses, and the command lines of llvm-spirv's callers.

use std::fs;

use testkit::{Assembly, Finished, run, succeed, tempdir, validate};

use crate::support::module;

pub const TOOL: &str = env!("CARGO_BIN_EXE_spirv-translate");

const KERNEL: &str = "target triple = \"spir64-unknown-unknown\"
    define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
      store float %x, ptr addrspace(1) %out
      ret void
    }
    !opencl.enable.FP_CONTRACT = !{}";

const SPECIALIZABLE: &str = "%n = OpSpecConstant %int 1; %x = OpSpecConstant %half 1; %b = OpSpecConstantFalse %bool
    OpDecorate %n SpecId 7; OpDecorate %x SpecId 8; OpDecorate %b SpecId 9; OpExtension \"SPV_KHR_fma\"
    OpStore %a_global_int %n; OpStore %a_global_half %x; OpStore %a_global_bool %b; OpControlBarrier %int_2 %int_2 %int_272";

/// A kernel that calls `name` with the sub-group scope.
fn calling(result: &str, name: &str) -> String {
    KERNEL.replace("ret void", &format!("call {result} @{name}(i32 3)\nret void"))
        + &format!("\ndeclare {result} @{name}(i32)")
}

fn translate(flags: &str, input: &[u8]) -> Finished {
    run(TOOL, &flags.split_whitespace().collect::<Vec<_>>(), input)
}

#[track_caller]
fn output(flags: &str, input: &[u8]) -> Vec<u8> {
    succeed(TOOL, &flags.split_whitespace().collect::<Vec<_>>(), input)
}

#[track_caller]
fn text(flags: &str, input: &[u8]) -> String {
    String::from_utf8(output(flags, input)).unwrap()
}

#[test]
fn each_mode_names_its_output() {
    let (spirv, ir) = (module(""), KERNEL.as_bytes());
    for (flags, input, name, start) in [
        (&[][..], ir, "a b.spv", &b"\x03\x02\x23\x07"[..]),
        (&["-spirv-text"], ir, "a b.spt", b"; SPIR-V\n; Version: 1.0\n"),
        (&["--spirv-tools-dis"], ir, "a b.spv", b"; SPIR-V\n"),
        (&["-s"], ir, "a b.regularized.bc", b"BC"),
        (&["-r"], &spirv, "a b.bc", b"BC"),
        (&["-r", "-S"], &spirv, "a b.ll", b"target datalayout"),
        (&["-to-text"], &spirv, "a b.spt", b"; SPIR-V\n; Version: 1.6\n"),
        (&["-to-binary"], b"OpMemoryModel Physical64 OpenCL", "a b.spv", b"\x03\x02\x23\x07"),
    ] {
        let folder = tempdir().unwrap();
        let path = folder.path().join("a b.in");
        fs::write(&path, input).unwrap();
        assert_eq!(succeed(TOOL, &[flags, &[path.to_str().unwrap()]].concat(), b""), b"");
        let written = fs::read(folder.path().join(name)).unwrap();
        assert!(written.starts_with(start), "{flags:?}: {}", String::from_utf8_lossy(&written));
        assert_eq!(succeed(TOOL, flags, input), written, "{flags:?} on the standard streams");
    }
}

#[test]
fn the_lowest_version_that_suffices_is_written() {
    let electing = calling("i1", "_Z28__spirv_GroupNonUniformElecti");
    assert_eq!(output("", KERNEL.as_bytes())[5], 0);
    assert_eq!(output("", electing.as_bytes())[5], 3);
    assert_eq!(translate("--spirv-max-version=1.2", electing.as_bytes()).status, Some(17));
}

#[test]
fn the_command_lines_of_real_callers_work() {
    for flags in [
        "--spirv-max-version=1.1 --spirv-ext=+all",
        "--spirv-max-version=1.6 --spirv-ext=+all --spirv-allow-unknown-intrinsics --spirv-lower-const-expr \
         --spirv-preserve-auxdata --spirv-debug-info-version=nonsemantic-shader-200",
        "--spirv-debug-info-version=ocl-100 --spirv-ext=+SPV_EXT_shader_atomic_float_add --spirv-max-version 1.2",
        "-o=- -spirv-max-version=1.3 -spirv-ext=-all,+SPV_INTEL_long_constant_composite -spirv-debug-info-version=ocl-100 \
         -spirv-allow-extra-diexpressions -spirv-allow-unknown-intrinsics=llvm.genx.",
    ] {
        let finished = translate(flags, KERNEL.as_bytes());
        assert_eq!((finished.status, &*finished.stderr), (Some(0), ""), "{flags}");
        validate(&finished.stdout);
    }
}

#[test]
fn contraction_can_be_forbidden() {
    assert_eq!(Assembly::of(&output("--spirv-fp-contract=on", KERNEL.as_bytes())).count("ContractionOff"), 0);
    let unfused = KERNEL
        .replace("!opencl.enable.FP_CONTRACT = !{}", "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k, i32 31}");
    for ir in [KERNEL, &unfused] {
        let spirv = output("--spirv-fp-contract=off", ir.as_bytes());
        validate(&spirv);
        assert_eq!(Assembly::of(&spirv).count("ContractionOff"), 1);
    }
}

#[test]
fn reading_takes_pocl_s_flags() {
    let spirv = module(SPECIALIZABLE);
    assert_eq!(
        text("--spec-const-info", &spirv),
        "Number of scalar specialization constants in the module = 3\nSpec const id = 7, size in bytes = 4, type = i32\n\
         Spec const id = 8, size in bytes = 2, type = f16\nSpec const id = 9, size in bytes = 1, type = i1\n"
    );
    let flags = [
        "-r",
        "-S",
        "--spirv-target-env=CL2.0",
        "--spirv-ext=-all,+SPV_KHR_fma",
        "--spirv-gen-kernel-arg-name-md",
    ];
    let ir = succeed(
        TOOL,
        &[&flags[..], &["--spirv-max-version=1.6", "--spec-const=7:i32:-5 8:f16:0x4000 9:i8:1"]].concat(),
        &spirv,
    );
    let ir = String::from_utf8(ir).unwrap();
    for expected in
        ["store i32 -5", "store half 0xH4000", "store i1 true", "work_group_barrier", "kernel_arg_name"]
    {
        assert!(ir.contains(expected), "no {expected} in {ir}");
    }
    assert!(text("-r -S", &spirv).contains("@_Z7barrierj"));
    assert!(text("-r -S --spirv-target-env SPV-IR", &spirv).contains("__spirv_ControlBarrier"));
    assert!(text("--spirv-print-report", &spirv).contains("  Extension: SPV_KHR_fma\n"));
    let built_in = module("%n = OpVariable %input_int Input; OpDecorate %n BuiltIn WorkDim");
    assert!(text("-r -S --spirv-builtin-format=global", &built_in).contains("@__spirv_BuiltInWorkDim ="));
}

#[test]
fn assembly_is_read_like_its_binary() {
    let spirv = output("", KERNEL.as_bytes());
    let assembly = output("-to-text", &spirv);
    assert_eq!(output("-to-binary", &assembly)[4..8], spirv[4..8]);
    assert_eq!(output("-to-binary", &assembly)[20..], spirv[20..]);
    assert!(text("-r -S", &assembly).contains("store float"));
    let without_assembler = run("env", &["PATH=", TOOL, "-r"], &assembly);
    assert!(
        without_assembler.stderr.contains("spirv-as, which cannot be run"),
        "{}",
        without_assembler.stderr
    );
}

#[test]
fn failures_have_llvm_spirv_s_statuses() {
    let spirv = module(SPECIALIZABLE);
    let private_text = b"119734787 65536 393230 12 0\n2 Capability Addresses\n";
    let for_x86 = KERNEL.replace("spir64", "x86_64");
    let clock = calling("i64", "_Z27__spirv_ReadClockKHR_Rulongi");
    for (flags, input, status, cause) in [
        ("", &b"define"[..], 1, "cannot parse"),
        ("", for_x86.as_bytes(), 1, "not a SPIR-V triple"),
        ("", &spirv, 1, "is SPIR-V, not LLVM IR"),
        ("", private_text, 1, "private text form"),
        ("", clock.as_bytes(), 18, "SPV_KHR_shader_clock"),
        ("--no-such-flag", b"", 1, "unknown flag"),
        ("-r /no/such/file", b"", 1, "cannot read"),
        ("-r -o /no/such/folder/x", &spirv, 1, "cannot write"),
        ("-r --spirv-target-env=CL9", &spirv, 1, "CL1.2, CL2.0 or SPV-IR"),
        ("-r", &spirv[..spirv.len() - 4], 10, "at word"),
        ("-r", KERNEL.as_bytes(), 10, "is LLVM IR"),
        ("-r", private_text, 10, "private text form"),
        ("-to-binary", private_text, 10, "private text form"),
        ("-r", b"OpMemoryModel Nonsense", 10, "spirv-as refused"),
        ("-r", &module("OpKill"), 14, "OpKill"),
        ("-r --spirv-max-version=1.2", &spirv, 17, "SPIR-V 1.6"),
        ("-r --spirv-ext=-all", &spirv, 18, "SPV_KHR_fma"),
        ("", b"", 255, "empty"),
        ("-r -s", &spirv, 255, "-s cannot be used with -r"),
        ("--spirv-ext=all", &spirv, 255, "start with + or -"),
        ("--spirv-ext=+SPV_NO_such", &spirv, 255, "SPV_NO_such"),
        ("-r --spec-const=7:i8:300", &spirv, 255, "7:i8:300"),
        ("-r --spec-const=70:i32:1", &spirv, 255, "no specialization constant 70"),
    ] {
        let finished = translate(flags, input);
        assert_eq!(finished.status, Some(status), "{flags}: {}", finished.stderr);
        assert!(
            finished.stderr.contains(cause) && finished.stdout.is_empty(),
            "{flags}: {}",
            finished.stderr
        );
    }
}

#[test]
fn a_flag_of_the_other_direction_only_warns() {
    let finished = translate("--spirv-target-env=CL2.0", KERNEL.as_bytes());
    assert_eq!(finished.status, Some(0));
    assert!(finished.stderr.contains("warning: --spirv-target-env has no effect without -r"));
    assert!(
        text("--help", b"").contains("--spec-const-info")
            && text("--version", b"").contains("LLVM version 22")
    );
}

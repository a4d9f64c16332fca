//! `--whole-program` and `--kernel`.

use spirvpasses::{Options, compile};
use testkit::Assembly;

use super::{refusal, results};

const PROGRAM: &str = r#"
    module asm "nop"
    @llvm.used = appending global [1 x ptr] [ptr @unreached]
    @same = alias i64 (ptr), ptr @plain
    declare void @missing()
    define void @unreached() {
        call void asm "nop", ""()
        call void @missing()
        ret void
    }
    define i64 @plain(ptr %out) {
        store i64 7, ptr %out, align 8
        ret i64 0
    }
    define spir_kernel void @first(ptr %out) !reqd_work_group_size !0 {
        store i64 8, ptr %out, align 8
        ret void
    }
    define ptx_kernel void @other() { ret void }
    define void @_ZN5space7mangledEv() { ret void }
    !spirv.ExecutionMode = !{!1}
    !0 = !{i32 1, i32 1, i32 1}
    !1 = !{ptr @other, i32 31}"#;

fn entry_points(options: &Options) -> Vec<String> {
    let spirv = crate::valid(PROGRAM, options);
    // Bitcode is read only as far as the kernels reach.
    assert_eq!(crate::valid(testkit::succeed("llvm-as", &["-"], PROGRAM.as_bytes()), options), spirv);
    assert!(!Assembly::of(&spirv).capabilities().contains("Linkage"));
    let source = spirvpasses::clc::translate(&spirv, &Default::default()).unwrap();
    source.entry_points().map(String::from).collect()
}

#[test]
fn only_what_the_kernels_reach_is_compiled() {
    assert!(refusal(PROGRAM, &Options::new()).contains("inline assembly"));
    assert_eq!(entry_points(&Options::new().whole_program(true)), ["first", "other"]);
    assert_eq!(entry_points(&Options::new().kernel("other")), ["other"]);
    assert_eq!(entry_points(&Options::new().set("kernel", "same,plain,plain").unwrap()), ["plain", "same"]);
}

#[test]
fn a_plain_function_runs_as_a_kernel() {
    for program in crate::built(PROGRAM.replace("@plain", "@test"), &Options::new().kernel("test")) {
        assert_eq!(results(&program, 1, 1), [7]);
    }
}

#[test]
fn mistakes_are_named() {
    for (name, part) in [
        ("plian", "did you mean 'plain'?"),
        ("mangled", "mangled as _ZN5space7mangledEv"),
        ("missing", "defines no function called 'missing'"),
    ] {
        assert!(refusal(PROGRAM, &Options::new().kernel(name)).contains(part), "{name}");
    }
    let said =
        refusal(PROGRAM.replace(r#"call void asm "nop", ""()"#, ""), &Options::new().kernel("unreached"));
    assert!(said.contains("does not define missing") && said.contains("in function unreached"), "{said}");
    assert!(
        refusal("define void @f() { ret void }", &Options::new().whole_program(true)).contains("--kernel")
    );
    assert!(Options::new().set("stack-size", "lots").is_err() && Options::new().heap_size(u32::MAX).is_err());
}

#[test]
fn a_module_that_offers_nothing_gets_a_warning() {
    let warnings = |ir: &str| compile(ir.as_bytes(), &Options::new()).unwrap().warnings().len();
    assert_eq!(warnings("define internal void @f() { ret void }"), 1);
    assert_eq!(warnings("define void @f() { ret void }"), 0);
}

#[test]
fn kernels_for_nvidia_and_amd_run() {
    let source = r#"
        struct Pair { int a, b; };
        __attribute__((device, noinline)) void add(long *to, Pair pair) { *to = pair.a + pair.b; }
        extern "C" __attribute__((global)) void test(long *out, Pair pair) { long sum; add(&sum, pair); *out = sum; }"#;
    for target in
        [["-xhip", "--offload-arch=gfx900", "-nogpuinc"], ["-xcuda", "--offload-arch=sm_52", "-nocudainc"]]
    {
        let rest =
            ["--offload-device-only", "--no-gpu-bundle-output", "-nogpulib", "-w", "-O2", "-c", "-emit-llvm"];
        let ir =
            testkit::succeed("clang", &[&target[..], &rest, &["-o", "-", "-"]].concat(), source.as_bytes());
        for program in crate::built(ir, &Options::new().triple("spirv64").whole_program(true)) {
            let arguments = [testkit::Argument::zeros(8), testkit::Argument::value(3u64 << 32 | 4)];
            assert_eq!(
                testkit::from_bytes::<i64>(&program.run("test", testkit::Launch::ONE, &arguments)[0]),
                [7]
            );
        }
    }
}

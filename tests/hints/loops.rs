//! Loop controls.

use spirvpasses::{Options, Version};
use testkit::{Argument, Device};

use crate::*;

const FPGA: &str = "ALTERA_fpga_loop_controls";

/// `!0` for a loop, from entries such as `unroll.count", i32 4`, with `;` between them.
fn node(entries: &str) -> String {
    let entries: Vec<_> = entries.split("; ").map(|entry| format!("!{{!\"llvm.loop.{entry}}}")).collect();
    entries.join(", ")
}

fn looping(body: &str, entries: &str) -> String {
    kernel("ptr addrspace(1) %p, i32 %n", "", body) + &format!("!0 = distinct !{{!0, {}}}\n", node(entries))
}

const COUNTED: &str = "br label %head
    head: %i = phi i32 [0, %entry], [%next, %latch]\n%go = icmp ult i32 %i, %n\nbr i1 %go, label %latch, label %end
    latch: %next = add i32 %i, 1\nbr label %head, !llvm.loop !0
    end:";

#[test]
fn core_controls() {
    for (entries, control) in [
        ("unroll.enable\"", " Unroll"),
        ("unroll.disable\"", " DontUnroll"),
        ("unroll.count\", i32 4", " PartialCount 4"),
        ("unroll.full\"", " Unroll|PartialCount 1"),
        ("ivdep.enable\"", " DependencyInfinite"),
        ("ivdep.safelen\", i32 3", " DependencyLength 3"),
    ] {
        let (spirv, lifted) = (
            format!("OpLoopMerge…{control}"),
            format!("br label %head, !llvm.loop distinct !{{self, {}}}", node(entries)),
        );
        let lifted = lifted.replace("%head", "%…");
        Case { ir: &looping(COUNTED, entries), spirv: &[&spirv], lifted: &[&lifted], ..Case::default() }
            .survives();
    }
}

#[test]
fn controls_that_contradict_or_are_missing() {
    let controls = |entries, version| written(looping(COUNTED, entries), &Options::new().version(version));
    controls("unroll.enable\"; unroll.count\", i32 4; unroll.disable\"", Version::V1_4)
        .has(&[" DontUnroll"])
        .lacks(&["|"]);
    controls("unroll.count\", i32 1", Version::V1_0).has(&[" DontUnroll"]);
    controls("unroll.full\"", Version::V1_0).has(&[" Unroll"]);
    controls("unroll.count\", i32 4; ivdep.enable\"", Version::V1_0).lacks(&["OpLoopMerge"]);
    controls("mustprogress\"; unroll.count\"", Version::V1_4).lacks(&["OpLoopMerge"]);
}

#[test]
fn fpga_controls() {
    for (entries, control) in [
        ("ii.count\", i32 2", "InitiationIntervalALTERA 2"),
        ("max_concurrency.count\", i32 3", "MaxConcurrencyALTERA 3"),
        ("intel.pipelining.enable\", i32 0", "PipelineEnableALTERA 0"),
        ("coalesce.enable\"", "LoopCoalesceALTERA 0"),
        ("coalesce.count\", i32 2", "LoopCoalesceALTERA 2"),
        ("max_interleaving.count\", i32 4", "MaxInterleavingALTERA 4"),
        ("intel.speculated.iterations.count\", i32 5", "SpeculatedIterationsALTERA 5"),
        ("fusion.disable\"", "NoFusionALTERA"),
        ("intel.max_reinvocation_delay.count\", i32 6", "MaxReinvocationDelayALTERA 6"),
        (
            "ii.count\", i32 2; max_interleaving.count\", i32 4",
            "InitiationIntervalALTERA|MaxInterleavingALTERA 2 4",
        ),
        ("intel.loopcount_avg\", i64 12", "LoopCountALTERA 4294967295 4294967295 4294967295 4294967295 12 0"),
        (
            "intel.loopcount_min\", i64 4; intel.loopcount_max\", i64 4294967297; intel.max_reinvocation_delay.count\", i32 6",
            "MaxReinvocationDelayALTERA 4 0 1 1 4294967295 4294967295 6",
        ),
    ] {
        let (lifted, is_unvalidated) =
            (format!("!{{self, {}}}", node(entries)), entries.contains("loopcount"));
        Case {
            ir: &looping(COUNTED, entries),
            extensions: FPGA,
            spirv: &[control],
            lifted: &[&lifted],
            is_unvalidated,
        }
        .is_a_hint();
    }
}

#[test]
fn arrays_without_dependences_in_nested_loops() {
    let body = "%a = alloca [8 x i32]\n%held = alloca ptr addrspace(1)
        %before = getelementptr [8 x i32], ptr %a, i32 0, i32 %n\nbr label %outer
        outer: %middle = getelementptr [8 x i32], ptr %a, i32 0, i32 %n, !llvm.index.group !2\nbr label %inner
        inner: %both = getelementptr [8 x i32], ptr %a, i32 0, i32 %n, !llvm.index.group !{!2, !3}
        %loaded = load ptr addrspace(1), ptr %held
        %other = getelementptr i32, ptr addrspace(1) %loaded, i32 %n, !llvm.index.group !4
        br i1 undef, label %inner, label %latch, !llvm.loop !1
        latch: br i1 undef, label %outer, label %end, !llvm.loop !0\nend:";
    let ir = looping(body, "parallel_access_indices\", !2")
        + &format!("!1 = distinct !{{!1, {}}}\n", node("parallel_access_indices\", !3, !4, i32 5"))
        + "!2 = distinct !{}\n!3 = distinct !{}\n!4 = distinct !{}";
    let spirv = &["DependencyArrayALTERA 1 %… 0", "DependencyArrayALTERA 2 %… 5 %… 5"];
    let lifted = &[
        "!{self, !{!\"llvm.loop.parallel_access_indices\", distinct !{}}}",
        "!{self, !{!\"llvm.loop.parallel_access_indices\", distinct !{}, distinct !{}, i32 5}}",
        "getelementptr [8 x i32]…!llvm.index.group distinct !{}",
        "getelementptr [8 x i32]…!llvm.index.group !{distinct !{}, distinct !{}}",
        "getelementptr i32…!llvm.index.group distinct !{}",
    ];
    Case { ir: &ir, extensions: FPGA, spirv, lifted, is_unvalidated: true }.is_a_hint();
    assert_eq!(
        lifted_binary(&compiled(&ir, &with(FPGA)).binary(), lift::Options::default())
            .count("!llvm.index.group"),
        3
    );
}

#[test]
fn a_loop_without_an_exit() {
    let ir = looping("br label %head\nhead: br label %head, !llvm.loop !0\nend:", "unroll.disable\"");
    let lifted = &["!llvm.loop distinct !{self, !{!\"llvm.loop.unroll.disable\"}}"];
    let case =
        Case { ir: &ir, spirv: &["OpLoopMerge…DontUnroll", "OpUnreachable"], lifted, ..Case::default() }
            .survives();
    Case { extensions: "INTEL_unstructured_loop_controls", spirv: &["OpLoopControlINTEL 2"], ..case }
        .is_a_hint();
}

/// Each leaves 10 in `%sum` when `%n` is 5, with the number of loops that keep their controls.
const SHAPES: [(&str, usize); 4] = [
    // The header ends in a switch, and is its own latch.
    (
        "br label %head
         head: %i = phi i32 [0, %entry], [%next, %head]\n%s = phi i32 [0, %entry], [%sum, %head]
         %sum = add i32 %s, %i\n%next = add i32 %i, 1\n%left = sub i32 %n, %next
         switch i32 %left, label %head [i32 0, label %end], !llvm.loop !0\nend:",
        1,
    ),
    // Two latches.
    (
        "br label %head
         head: %i = phi i32 [0, %entry], [%next, %odd], [%next, %even]\n%sum = phi i32 [0, %entry], [%t, %odd], [%t, %even]
         %next = add i32 %i, 1\n%t = add i32 %sum, %i\n%go = icmp ult i32 %i, %n\nbr i1 %go, label %body, label %end
         body: %bit = trunc i32 %i to i1\nbr i1 %bit, label %odd, label %even
         odd: br label %head, !llvm.loop !0\neven: br label %head, !llvm.loop !0\nend:",
        1,
    ),
    // The inner loop leaves only to the outer header.
    (
        "br label %outer
         outer: %i = phi i32 [1, %entry], [%next, %inner]\n%sum = phi i32 [0, %entry], [%t, %inner]
         %next = add i32 %i, 1\n%go = icmp ult i32 %i, %n\nbr i1 %go, label %inner, label %end
         inner: %j = phi i32 [1, %outer], [%k, %inner]\n%k = add i32 %j, 1\n%t = add i32 %sum, %j
         %again = icmp ult i32 %j, %i\nbr i1 %again, label %inner, label %outer, !llvm.loop !0\nend:",
        1,
    ),
    // Two ways in.
    (
        "%is_odd = trunc i32 %n to i1\nbr i1 %is_odd, label %a, label %b
         a: %x = phi i32 [0, %entry], [%sum, %b]\n%y = add i32 %x, 1\nbr label %b, !llvm.loop !0
         b: %z = phi i32 [0, %entry], [%y, %a]\n%sum = add i32 %z, 1\n%go = icmp ult i32 %sum, 10
         br i1 %go, label %a, label %end, !llvm.loop !0\nend:",
        0,
    ),
];

#[test]
fn loops_of_odd_shapes_are_valid_and_right() {
    for (shape, count) in SHAPES {
        for entry in ["unroll.disable\"", "unroll.count\", i32 2"] {
            let ir = looping(&format!("{shape}\nstore i32 %sum, ptr addrspace(1) %p"), entry);
            assert_eq!(written(&ir, &Options::new()).count("OpLoopMerge"), count, "{shape}");
            let Some(device) = Device::get() else { continue };
            let program = device.build(&compiled(&ir, &Options::new()).binary()).unwrap();
            let buffers =
                program.run("k", testkit::Launch::ONE, &[Argument::zeros(4), Argument::value(5u32)]);
            assert_eq!(testkit::from_bytes::<u32>(&buffers[0]), [10], "{shape}");
        }
    }
}

#[test]
fn clang_s_pragmas() {
    let source = "kernel void k(global int *p, int n) {\n#pragma unroll 4\nfor (int i = 0; i < n; i++) {\n#pragma nounroll\nfor (int j = 0; j < i; j++) p[j] += i; } }";
    written(testkit::clang(source, &["-O0"]), &Options::new())
        .has(&["OpLoopMerge…PartialCount 4", "OpLoopMerge…DontUnroll"]);
}

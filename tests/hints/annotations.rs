//! Annotations of variables, pointers, members and globals.

use spirvpasses::{Options, Version};

use crate::*;

/// The string `@text`, and the arguments of an annotation that follow what is annotated.
fn string(text: &str) -> (String, &'static str) {
    let (length, text) = (text.len() + 1, text.replace('"', "\\22"));
    (
        format!(
            "@text = private addrspace(1) constant [{length} x i8] c\"{text}\\00\", section \"llvm.metadata\"\n"
        ),
        "ptr addrspace(1) @text, ptr addrspace(1) null, i32 0, ptr addrspace(1) null",
    )
}

fn on_variable(text: &str) -> String {
    let (string, rest) = string(text);
    let body = format!(
        "%v = alloca [4 x i24]\n%g = addrspacecast ptr %v to ptr addrspace(4)\n\
         call void @llvm.var.annotation.p4.p1(ptr addrspace(4) %g, {rest})"
    );
    string
        + &kernel("", "", &body)
        + "declare void @llvm.var.annotation.p4.p1(ptr addrspace(4), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))"
}

/// `address` computes `%a` from `%p`.
fn on_pointer(text: &str, address: &str) -> String {
    let (string, rest) = string(text);
    let body = format!(
        "{address}\n%b = call ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1) %a, {rest})\nstore i32 7, ptr addrspace(1) %b"
    );
    string
        + &kernel("ptr addrspace(1) %p", "", &body)
        + "declare ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))"
}

const MEMBER: &str = "%a = getelementptr { i32, i32 }, ptr addrspace(1) %p, i32 0, i32 1";
const CHOSEN: &str = "%a = select i1 true, ptr addrspace(1) %p, ptr addrspace(1) %p";

fn on_global(text: &str, global: &str) -> String {
    let (string, rest) = string(text);
    let entry = "{ ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) }";
    format!(
        "{string}@g = addrspace(1) global i32 0\n{}\
         @llvm.global.annotations = appending addrspace(1) global [1 x {entry}] [{entry} {{ ptr addrspace(1) {global}, {rest} }}]",
        kernel("", "", "")
    )
}

#[test]
fn plain_text_is_user_semantic() {
    for text in ["note", "{unknown:1}", "{5827}", "{register", "a {register:1}"] {
        for (ir, lifted) in [
            (on_variable(text), "call void @llvm.var.annotation"),
            (on_pointer(text, MEMBER), "@llvm.ptr.annotation"),
            (on_pointer(text, CHOSEN), "@llvm.ptr.annotation"),
            (on_global(text, "@g"), "@llvm.global.annotations = …@g"),
            (on_global(text, "addrspacecast (ptr @k to ptr addrspace(1))"), "@llvm.global.annotations = …@k"),
        ] {
            let (spirv, string) = (format!("UserSemantic \"{text}\""), format!("c\"{text}\\00\""));
            let extensions = "INTEL_fpga_memory_attributes";
            Case { ir: &ir, extensions, spirv: &[&spirv], lifted: &[lifted, &string], ..Case::default() }
                .survives();
            // The string itself does not become a variable.
            written(&ir, &Options::new().version(Version::V1_2)).lacks(&["UserSemantic", "\"text\""]);
        }
    }
}

#[test]
fn the_version_rises_for_an_annotation() {
    let module =
        compiled(on_variable("note"), &Options::new().max_version(Version::V1_6).extensions("+all").unwrap());
    assert_eq!(module.words()[1], 0x1_0400);
    Listing(module.assembly().unwrap()).has(&["UserSemantic"]).lacks(&["OpExtension"]);
    let old = Options::new().max_version(Version::V1_1).extensions("+all").unwrap();
    written(on_variable("note"), &old).lacks(&["UserSemantic", "OpExtension"]);
}

#[test]
fn arguments_join_the_text() {
    let ir = on_pointer("note", MEMBER).replacen(
        "i32 0, ptr addrspace(1) null",
        "i32 0, ptr addrspace(1) @arguments",
        1,
    ) + "@arguments = private addrspace(1) constant { i32, i1, ptr addrspace(1) } { i32 -7, i1 true, ptr addrspace(1) @text }";
    written(ir, &Options::new()).has(&["UserSemantic \"note: -7, 1, note\""]).lacks(&["OpVariable"]);
}

#[test]
fn memory_attributes() {
    for (named, numbered, decoration) in [
        ("{register:1}", "{5825}", "RegisterALTERA"),
        ("{memory:MLAB}", "{5826:\"MLAB\"}", "MemoryALTERA \"MLAB\""),
        ("{numbanks:4}", "{5827:\"4\"}", "NumbanksALTERA 4"),
        ("{bankwidth:8}", "{5828:8}", "BankwidthALTERA 8"),
        ("{private_copies:2}", "{5829:2}", "MaxPrivateCopiesALTERA 2"),
        ("{pump:1}", "{5830}", "SinglepumpALTERA"),
        ("{pump:2}", "{5831}", "DoublepumpALTERA"),
        ("{max_replicates:3}", "{5832:3}", "MaxReplicatesALTERA 3"),
        ("{simple_dual_port:1}", "{5833}", "SimpleDualPortALTERA"),
        ("{merge:key:depth}", "{5834:key,\"depth\"}", "MergeALTERA \"key\" \"depth\""),
        ("{bank_bits:3,2}", "{5835:\"3\",2}", "BankBitsALTERA 3 2"),
        ("{force_pow2_depth:1}", "{5836:1}", "ForcePow2DepthALTERA 1"),
        ("{stride_size:4}", "{5883:4}", "StridesizeALTERA 4"),
        ("{word_size:8}", "{5884:8}", "WordsizeALTERA 8"),
        ("{true_dual_port}", "{5885}", "TrueDualPortALTERA"),
        ("{memory:A}{memory:B}{pump:2}", "{5831} {5826:A} {5826:B}", "MemoryALTERA \"B\""),
    ] {
        let (extensions, lifted) = ("ALTERA_fpga_memory_attributes", format!("c\"{named}\\00\""));
        for ir in [on_variable(named), on_pointer(numbered, MEMBER), on_global(numbered, "@g")] {
            Case { ir: &ir, extensions, spirv: &[decoration], lifted: &[&lifted], ..Case::default() }
                .is_a_hint();
        }
    }
}

#[test]
fn accesses_and_latency() {
    const ACCESSES: &str = "ALTERA_fpga_memory_accesses";
    const LATENCY: &str = "ALTERA_fpga_latency_control";
    for (extensions, text, spirv) in [
        (ACCESSES, "{params:1}", &["BurstCoalesceALTERA"][..]),
        (ACCESSES, "{params:6}{cache-size:64}", &["CacheSizeALTERA 64", "DontStaticallyCoalesceALTERA"]),
        (ACCESSES, "{params:8}", &["PrefetchALTERA 0"]),
        (ACCESSES, "{5902:16}", &["PrefetchALTERA 16"]),
        (LATENCY, "{sycl-latency-anchor-id:4}", &["LatencyControlLabelALTERA 4"]),
        (LATENCY, "{sycl-latency-constraint:0,1,-1}", &["LatencyControlConstraintALTERA 0 1 4294967295"]),
        ("ALTERA_fpga_buffer_location", "{sycl-buffer-location:3}", &["BufferLocationALTERA 3"]),
    ] {
        for ir in [on_pointer(text, MEMBER), on_pointer(text, CHOSEN)] {
            Case { ir: &ir, extensions, spirv, lifted: &[&format!("c\"{text}\\00\"")], ..Case::default() }
                .is_a_hint();
        }
    }
    written(on_pointer("{params:1}{cache-size:0}", MEMBER), &with(ACCESSES))
        .lacks(&["CacheSize", "UserSemantic"]);
}

#[test]
fn what_is_no_decoration_stays_as_text() {
    let ir = on_pointer("{numbanks:2}{mine}{6442:\"0,1\"}", MEMBER);
    written(ir, &with("INTEL_fpga_memory_attributes"))
        .has(&["NumbanksALTERA 2", "UserSemantic \"{mine}{6442:"]);
}

#[test]
fn a_member_s_decorations_are_read_at_each_access() {
    support::lifted(
        "%t = OpTypeStruct %int %int; %v = OpVariable %private_t Function
         OpMemberDecorate %t 1 NumbanksINTEL 2; OpMemberDecorate %t 1 RegisterINTEL; %m = OpAccessChain %private_int %v %int_1",
    )
    .has(&["c\"{register:1}{numbanks:2}\\00\"", "call ptr @llvm.ptr.annotation"]);
}

#[test]
fn a_variable_may_be_decorated_at_its_cast() {
    support::lifted(
        "%v = OpVariable %private_int Function; %g = OpPtrCastToGeneric %generic_int %v; OpDecorate %g RegisterINTEL",
    )
    .has(&["call void @llvm.var.annotation.p4"]);
}

#[test]
fn fpga_registers() {
    const TEXT: &str = "__builtin_intel_fpga_reg";
    let body =
        "%y = call i32 @llvm.annotation.i32.p1(i32 %x, ptr addrspace(1) @text, ptr addrspace(1) null, i32 0)";
    let of_integer = string(TEXT).0
        + &kernel("i32 %x", "", body)
        + "declare i32 @llvm.annotation.i32.p1(i32, ptr addrspace(1), ptr addrspace(1), i32)";
    for (ir, call) in
        [(of_integer, "call i32 @llvm.annotation"), (on_pointer(TEXT, MEMBER), "@llvm.ptr.annotation")]
    {
        Case {
            ir: &ir,
            extensions: "ALTERA_fpga_reg",
            spirv: &["OpFPGAReg"],
            lifted: &[call, TEXT],
            ..Case::default()
        }
        .is_a_hint();
    }
}

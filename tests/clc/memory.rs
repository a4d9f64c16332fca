//! Pointers, and memory reached at any type and alignment.

use testkit::{Argument, Launch};

use crate::assembly::{
    expect, expect_of, function, kernel, put, translate, translate_binary, unchecked, writing,
};
use crate::sheet::{Sheet, float_bits};

#[test]
fn memory_has_no_type_when_the_driver_optimizes() {
    // The compiler cannot see that the pointers are equal, and with types it could assume that they are not.
    let body = "%later = OpInBoundsPtrAccessChain %g_uint %out %zero
        %real = OpBitcast %g_float %later; %short = OpBitcast %g_ushort %later
        %long = OpBitcast %g_ulong %later
        %pointer = OpBitcast %g_g_uint %later; %record = OpBitcast %g_two %later
        OpStore %out %uint_1; OpStore %real %float_2; %a = OpLoad %uint %out
        OpStore %short %ushort_7; %b = OpLoad %uint %out
        OpStore %long %ulong_9; %c = OpLoad %uint %out
        OpStore %pointer %null_g_uint; %d = OpLoad %uint %out
        OpStore %out %uint_1; OpStore %record %pair; %e = OpLoad %uint %out\n";
    let text = format!(
        "%two = OpTypeStruct %float %float
        %pair = OpConstantComposite %two %float_2 %float_2\n{}",
        kernel(&[("out", "g_uint"), ("zero", "uint")], &(body.to_owned() + &put(&["a", "b", "c", "d", "e"])))
    );
    expect_of(
        &translate(&text),
        Launch::ONE,
        &[Argument::value(0u32)],
        &[0x4000_0000u32, 0x4000_0007, 9, 0, 0x4000_0000],
    );
}

#[test]
fn access_may_be_under_aligned_and_three_lanes_leave_the_fourth() {
    let mut sheet = Sheet::default();
    let bytes = sheet.memory("uchar", &(0..100).collect::<Vec<_>>());
    let (one, word) = (sheet.input("uint", &[1]), |first: u64| {
        (0..4).map(|byte| (first + byte) << (8 * byte)).sum::<u64>()
    });
    let odd = sheet.op("g_uchar", &format!("InBoundsPtrAccessChain {bytes} {one}"));
    let [wide, three] = ["g_uint8", "g_uint3"].map(|ty| sheet.op(ty, &format!("Bitcast {odd}")));
    let loaded =
        sheet.check("uint8", &format!("Load {wide} Aligned 1"), &[1, 5, 9, 13, 17, 21, 25, 29].map(word));
    let next = sheet.op("g_uint8", &format!("InBoundsPtrAccessChain {wide} %uint_1"));
    sheet.body +=
        &format!("OpStore {next} {loaded} Aligned 1; OpStore {three} %null_uint3 Volatile|Aligned 1\n");
    sheet.check("uint3", &format!("Load {three} Aligned 1"), &[0; 3]);
    let both = sheet.op("g_uint16", &format!("Bitcast {odd}"));
    let all = sheet.op("uint16", &format!("Load {both} Aligned 1"));
    sheet.check("uint3", &format!("VectorShuffle {all} {all} 2 3 8"), &[0, word(13), word(1)]);
    assert!(sheet.run().source.contains("(volatile global any_uint_align1 *)"));
}

#[test]
fn volatile_follows_a_member_through_selects_phis_and_calls() {
    let body = "%record = OpBitcast %g_two %out; %plain = OpInBoundsAccessChain %g_uint %record %uint_0
        %member = OpInBoundsAccessChain %g_uint %record %uint_1; %is_zero = OpIEqual %bool %zero %uint_0
        %chosen = OpSelect %g_uint %is_zero %member %plain; OpBranch %next
        %next = OpLabel; %joined = OpPhi %g_uint %chosen %test_entry
        %back = OpFunctionCall %g_uint %set %joined; %read = OpLoad %uint %back; OpStore %plain %read";
    let text = format!(
        "OpMemberDecorate %two 1 Volatile; %two = OpTypeStruct %uint %uint\n{}\n{}",
        function("set", "g_uint", &[("to", "g_uint")], "OpStore %to %uint_7; OpReturnValue %to"),
        kernel(&[("out", "g_uint"), ("zero", "uint")], body)
    );
    let translated = translate(&text);
    assert_eq!(translated.source.matches("(volatile global").count(), 2, "{}", translated.source);
    expect_of(&translated, Launch::ONE, &[Argument::value(0u32)], &[7u32, 7]);
}

#[test]
fn volatile_and_packing_follow_an_address_through_memory_and_choices() {
    let body = "%slot = OpVariable %p_g_uint Function; %record = OpBitcast %g_tight %out
        %member = OpInBoundsAccessChain %g_uint %record %uint_1; %is_zero = OpIEqual %bool %zero %uint_0
        %chosen = OpSelect %g_uint %is_zero %member %out; OpBranch %next
        %next = OpLabel; %joined = OpPhi %g_uint %chosen %test_entry
        OpStore %slot %joined; %back = OpLoad %g_uint %slot; OpStore %back %uint_n1";
    let translated = translate(&format!(
        "OpDecorate %tight CPacked; OpMemberDecorate %tight 1 Volatile; %tight = OpTypeStruct %uchar %uint\n{}",
        kernel(&[("out", "g_uint"), ("zero", "uint")], body)
    ));
    assert!(translated.source.contains("*(volatile global any_uint_align1 *)"), "{}", translated.source);
    expect_of(&translated, Launch::ONE, &[Argument::value(0u32)], &[0xffff_ff00u32, 0xff]);
}

#[test]
fn three_lanes_have_the_size_of_four() {
    let mut sheet = Sheet::with("%record = OpTypeStruct %uchar3 %uchar");
    for (ty, size) in [("uint3", 16), ("a3_ushort3", 24), ("record", 8)] {
        sheet.check("uint", &format!("SizeOf %null_g_{ty}"), &[size]);
    }
    sheet.run();
}

#[test]
fn structs_have_opencl_layouts_packed_or_not() {
    let mut sheet = Sheet::with(
        "OpDecorate %group CPacked; %group = OpDecorationGroup; OpGroupDecorate %group %tight
        %tight = OpTypeStruct %uchar %uint4 %ushort; %loose = OpTypeStruct %uchar %ushort3 %a2_tight %uint",
    );
    let bytes = sheet.memory("uchar", &(0..100).collect::<Vec<_>>());
    let (base, one) = (sheet.op("g_loose", &format!("Bitcast {bytes}")), sheet.input("uchar", &[1]));
    for opcode in ["InBoundsAccessChain", "AccessChain"] {
        for (ty, path, first) in [
            ("ushort", format!("%uint_1 {one}"), 0x0b0a),
            ("uchar", format!("%uint_2 {one} %null_uint"), 35),
            ("ushort", format!("%uint_2 {one} %uint_2"), 0x3534),
            ("uint", "%uint_3".into(), 0x3b3a_3938),
        ] {
            let pointer = sheet.op(&format!("g_{ty}"), &format!("{opcode} {base} {path}"));
            sheet.check(ty, &format!("Load {pointer}"), &[first]);
        }
    }
    sheet.run();
}

#[test]
fn indices_are_signed_and_may_leave_the_object() {
    let mut sheet = Sheet::with("#version 1.4");
    sheet.body += "%own = OpVariable %p_uint Function %uint_5\n";
    let (words, back) = (sheet.memory("uint", &[10, 11, 12, 13]), sheet.input("uchar", &[0xfe]));
    let last = sheet.op("g_uint", &format!("InBoundsPtrAccessChain {words} %uint_3"));
    for opcode in ["InBoundsPtrAccessChain", "PtrAccessChain"] {
        let second = sheet.op("g_uint", &format!("{opcode} {last} {back}"));
        sheet.check("uint", &format!("Load {second}"), &[11]);
        sheet.check("ulong", &format!("PtrDiff {second} {last}"), &[-2i64 as u64]);
        sheet.check("bool", &format!("PtrNotEqual {second} {last}"), &[true]);
    }
    let far = sheet.op("p_uint", "PtrAccessChain %own %uint_n1000");
    let home = sheet.op("p_uint", &format!("PtrAccessChain {far} %uint_1000"));
    sheet.check("uint", &format!("Load {home}"), &[5]);
    // With C's own indexing, an optimizer may assume that this is not null.
    let (address, bytes) = (sheet.op("ulong", "ConvertPtrToU %own"), sheet.op("p_uchar", "Bitcast %own"));
    let zero = sheet.input("ulong", &[0]);
    let distance = sheet.op("ulong", &format!("ISub {zero} {address}"));
    let null = sheet.op("p_uchar", &format!("PtrAccessChain {bytes} {distance}"));
    sheet.check("bool", &format!("PtrEqual {null} %null_p_uchar"), &[true]);
    assert!(sheet.run().source.contains("+ (uintptr_t)-1000 * 4u"));
}

#[test]
fn a_list_links_through_forward_pointers() {
    let body = format!(
        "%head = OpVariable %link Function; %tail = OpVariable %link Function
        %last = OpCompositeConstruct %node %uint_8 %null_link; OpStore %tail %last
        %first = OpCompositeConstruct %node %uint_7 %tail; OpStore %head %first
        %next = OpInBoundsAccessChain %p_link %head %uint_1; %second = OpLoad %link %next
        %field = OpInBoundsAccessChain %p_uint %second %uint_0; %value = OpLoad %uint %field\n{}",
        put(&["value"])
    );
    expect(
        &format!(
            "OpTypeForwardPointer %link Function; %node = OpTypeStruct %uint %link
            %link = OpTypePointer Function %node\n{}",
            writing(&body)
        ),
        &[8],
    );
}

#[test]
fn copies_have_fixed_or_variable_sizes() {
    let mut sheet = Sheet::with(
        "%text = OpConstantComposite %a3_uchar %uchar_7 %uchar_8 %uchar_9
        %fixed = OpVariable %c_a3_uchar UniformConstant %text",
    );
    sheet.body += "%own = OpVariable %p_float3 Function\n";
    let (target, count) = (sheet.memory("uchar8", &[1; 8]), sheet.input("ulong", &[2]));
    let lanes = sheet.memory("float3", &[1.0, 2.0, 3.0].map(float_bits));
    let bytes = sheet.op("g_uchar", &format!("Bitcast {target}"));
    let later = sheet.op("g_uchar", &format!("InBoundsPtrAccessChain {bytes} %uint_5"));
    sheet.body += &format!(
        "OpCopyMemorySized {target} %fixed %uint_3 Aligned 1; OpCopyMemorySized {later} %fixed {count}
        OpCopyMemory %own {lanes}\n"
    );
    sheet.check("uchar8", &format!("Load {target}"), &[7, 8, 9, 1, 1, 7, 8, 1]);
    sheet.check("float3", "Load %own", &[1.0, 2.0, 3.0].map(float_bits));
    sheet.run();
}

#[test]
fn generic_pointers_know_their_space() {
    let mut sheet = Sheet::with(&format!(
        "%shared = OpVariable %l_uint Workgroup\n{}",
        function(
            "set",
            "void",
            &[("target", "x_uint"), ("value", "uint")],
            "OpStore %target %value; OpReturn"
        )
    ));
    sheet.body += "%own = OpVariable %p_uint Function\n";
    let buffer = sheet.memory("uint", &[0]);
    for (pointer, ty, semantics) in
        [("%own", "p_uint", 0), ("%shared", "l_uint", 0x100), (&buffer, "g_uint", 0x200)]
    {
        let generic = sheet.op("x_uint", &format!("PtrCastToGeneric {pointer}"));
        sheet.op("void", &format!("FunctionCall %set {generic} %uint_{}", semantics + 1));
        let back = sheet.op(ty, &format!("GenericCastToPtr {generic}"));
        sheet.check("uint", &format!("Load {back}"), &[semantics + 1]);
        if ty == "g_uint" {
            sheet.check("uint", &format!("GenericPtrMemSemantics {generic}"), &[semantics]);
            let found = sheet.op(ty, &format!("GenericCastToPtrExplicit {generic} CrossWorkgroup"));
            sheet.check("uint", &format!("Load {found}"), &[semantics + 1]);
        }
    }
    assert_eq!(sheet.run().build_options(), "-cl-std=CL2.0");
}

#[test]
fn a_by_value_parameter_is_a_copy() {
    let callee = function(
        "change",
        "uint",
        &[("copy", "p_a2_uint")],
        "%lane = OpAccessChain %p_uint %copy %uint_1; %seen = OpLoad %uint %lane; OpStore %lane %uint_0
        OpReturnValue %seen",
    );
    let body = format!(
        "%own = OpVariable %p_a2_uint Function %start; %got = OpFunctionCall %uint %change %own
        %second = OpAccessChain %p_uint %own %uint_1; %kept = OpLoad %uint %second\n{}",
        put(&["got", "kept"])
    );
    let declarations = "OpDecorate %copy FuncParamAttr ByVal; OpDecorate %copy Alignment 32
    %start = OpConstantComposite %a2_uint %uint_3 %uint_4\n";
    expect(&format!("{declarations}{callee}{}", writing(&body)), &[4, 4]);
}

#[test]
fn pointers_may_be_untyped() {
    let body = "%own = OpUntypedVariableKHR %private Function %a3_uint
        %middle = OpUntypedInBoundsAccessChainKHR %private %a3_uint %own %uint_1; OpStore %middle %uint_258
        %byte = OpUntypedPtrAccessChainKHR %private %uchar %own %uint_5; %high = OpLoad %uchar %byte
        %slot = OpUntypedInBoundsPtrAccessChainKHR %global %ushort %out %uint_1; OpStore %slot %high";
    let text = format!(
        "OpCapability UntypedPointersKHR; OpExtension \"SPV_KHR_untyped_pointers\"
        %private = OpTypeUntypedPointerKHR Function; %global = OpTypeUntypedPointerKHR CrossWorkgroup\n{}",
        kernel(&[("out", "global")], body)
    );
    expect(&text, &[0x1_0000]);
}

#[test]
fn a_32_bit_module_fails_to_build_only_where_the_width_matters() {
    let module = |body: &str| unchecked(&format!("OpMemoryModel Physical32 OpenCL\n{}", writing(body)));
    expect_of(
        &translate_binary(&module(&put(&["uint_1", "uint_2"])), &Default::default()),
        Launch::ONE,
        &[],
        &[1u32, 2],
    );
    let held = "%own = OpVariable %p_g_uint Function; OpStore %own %out";
    translate_binary(&module(held), &Default::default());
    for body in [
        "%address = OpConvertPtrToU %uint %out",
        "%slot = OpBitcast %g_g_uint %out; OpStore %slot %out",
        &format!("{held}; %word = OpBitcast %p_uint %own; %address = OpLoad %uint %word"),
    ] {
        let narrow = spirvpasses::clc::translate(&module(body), &Default::default()).expect("source");
        let check = |target: &str| {
            testkit::run("clang", &[target, "-xcl", "-fsyntax-only", "-"], narrow.source.as_bytes())
        };
        assert_eq!(check("--target=spir").status, Some(0), "{body}");
        assert!(check("--target=spir64").stderr.contains("global_pointers_must_have_32_bits"), "{body}");
    }
}

#[test]
fn an_alignment_that_llc_sign_extended_still_holds() {
    let body = "OpDecorate %own Alignment 0xffffff80; %own = OpVariable %p_uchar Function
        %address = OpConvertPtrToU %uint %own; %low = OpBitwiseAnd %uint %address %uint_127\n";
    let program = expect(&writing(&(body.to_owned() + &put(&["low"]))), &[0]);
    assert!(program.source.contains("aligned(128)"), "{}", program.source);
}

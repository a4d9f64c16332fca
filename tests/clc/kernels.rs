//! Kernel arguments and attributes, and linking.

use testkit::{Argument, Launch, to_bytes};

use crate::assembly::{build, expect_of, function, kernel, put, translate, writing};

#[test]
fn by_value_structs_arrive_intact_with_their_pointers() {
    let body = "%a = OpLoad %plain %first; %b = OpLoad %holder %second
        %tag = OpCompositeExtract %uchar %a 0; %tag64 = OpUConvert %ulong %tag
        %count = OpCompositeExtract %ulong %a 1
        %pointer = OpCompositeExtract %g_uint %b 1 1; %address = OpConvertPtrToU %ulong %pointer
        %real = OpCompositeExtract %half %b 0; %real64 = OpConvertFToU %ulong %real
        %all = OpCompositeConstruct %ulong4 %tag64 %count %address %real64; OpStore %out %all";
    let program = translate(&format!(
        "OpDecorate %first FuncParamAttr ByVal; OpDecorate %second FuncParamAttr ByVal
        %plain = OpTypeStruct %uchar %ulong; %holder = OpTypeStruct %half %a2_g_uint\n{}",
        kernel(
            &[("out", "g_ulong4"), ("first", "p_plain"), ("second", "p_holder"), ("table", "g_g_uint")],
            body
        )
    ));
    assert_eq!(program.build_options(), "-cl-std=CL1.2");
    let structs =
        [&[9u64, 77][..], &[0x4200, 0, 0x1234_5678_9abc]].map(|words| Argument::Value(to_bytes(words)));
    expect_of(
        &program,
        Launch::ONE,
        &[&structs[..], &[Argument::zeros(8)]].concat(),
        &[9u64, 77, 0x1234_5678_9abc, 3],
    );
}

#[test]
fn execution_modes_become_attributes() {
    let modes = "OpCapability SubgroupDispatch; OpExecutionMode %test LocalSize 2 1 1
    OpExecutionMode %test LocalSizeHint 8 4 2
        OpExecutionMode %test VecTypeHint 0x40005; OpExecutionMode %test SubgroupSize 8\n";
    let program = translate(&(modes.to_owned() + &writing(&put(&["uint_1"]))));
    for attribute in [
        "reqd_work_group_size(2, 1, 1)",
        "work_group_size_hint(8, 4, 2)",
        "vec_type_hint(float4)",
        "intel_reqd_sub_group_size(8)",
    ] {
        assert!(program.source.contains(&format!("__attribute__(({attribute}))")), "{}", program.source);
    }
    expect_of(&program, Launch { global: &[2], local: &[2] }, &[], &[1u32]);
}

#[test]
fn one_function_may_be_several_kernels_with_local_arguments() {
    let body = format!("OpStore %scratch %uint_6; %value = OpLoad %uint %scratch\n{}", put(&["value"]));
    let text = format!(
        "OpEntryPoint Kernel %test \"other\"; OpDecorate %out FuncParamAttr NoAlias\n{}",
        kernel(&[("out", "g_uint"), ("scratch", "l_uint")], &body)
    );
    let Some(built) = build(&translate(&text)) else { return };
    for name in ["test", "other"] {
        assert_eq!(built.run(name, Launch::ONE, &[Argument::zeros(4), Argument::Local(4)])[0], [6, 0, 0, 0]);
    }
}

#[test]
fn imports_and_exports_link_with_source() {
    let body =
        format!("%base = OpLoad %uint %offset; %sum = OpFunctionCall %uint %theirs %base\n{}", put(&["sum"]));
    let mut program = translate(&format!(
        "OpDecorate %theirs LinkageAttributes \"from_source\" Import
        OpDecorate %offset LinkageAttributes \"OFFSET\" Import
        OpDecorate %ours LinkageAttributes \"from_module\" Export; OpDecorate %narrow FuncParamAttr Sext
        OpDecorate %table LinkageAttributes \"table\" Export
        %offset = OpVariable %c_uint UniformConstant; %table = OpVariable %c_uint UniformConstant %uint_1000
        %unary = OpTypeFunction %uint %uint; %theirs = OpFunction %uint None %unary
        %x = OpFunctionParameter %uint; OpFunctionEnd\n{}{}",
        function(
            "ours",
            "uint",
            &[("narrow", "uchar")],
            "%wide = OpUConvert %uint %narrow
        OpReturnValue %wide"
        ),
        writing(&body)
    ));
    program.source += "constant uint OFFSET = 20000; uint from_module(char);
        uint from_source(uint x) { return x + table + from_module(-1); }";
    expect_of(&program, Launch::ONE, &[], &[21255u32]);
}

#[test]
fn the_output_is_readable_and_needs_no_more_than_it_uses() {
    let body =
        format!("%total = OpIAdd %uint %count %uint_1; OpBranch %end; %end = OpLabel\n{}", put(&["total"]));
    let names = "OpName %total \"total\"; OpName %count \"count\"; OpName %test \"add one\"
    %unused = OpConstant %double 1\n";
    let source =
        translate(&(names.to_owned() + &kernel(&[("out", "g_uint"), ("count", "uint")], &body))).source;
    assert!(source.starts_with("// Translated from SPIR-V. Build with -cl-std=CL1.2\n\n"), "{source}");
    assert!(
        source.contains("    uint total_3 = count_4 + 1u;\n") && source.contains("static void add_one_2("),
        "{source}"
    );
    assert!(
        source.lines().all(|line| line.matches(';').count() <= 1) && !source.contains("goto"),
        "{source}"
    );
}

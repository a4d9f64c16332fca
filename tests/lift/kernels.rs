//! Execution modes and the metadata of a kernel's arguments.

use spirvpasses::lift::Options;

use crate::support::*;

#[test]
fn execution_modes() {
    for (mode, llvm) in [
        (" %k LocalSize 8 4 2", "!reqd_work_group_size !{i32 8, i32 4, i32 2}"),
        ("Id %k LocalSizeId %int_8 %long_4 %int_2", "!reqd_work_group_size !{i32 8, i32 4, i32 2}"),
        (" %k LocalSizeHint 8 4 2", "!work_group_size_hint !{i32 8, i32 4, i32 2}"),
        ("Id %k LocalSizeHintId %int_8 %int_4 %int_2", "!work_group_size_hint !{i32 8, i32 4, i32 2}"),
        (" %k VecTypeHint 262149", "!vec_type_hint !{<4 x float> poison, i32 1}"),
        (" %k VecTypeHint 1", "!vec_type_hint !{i16 poison, i32 1}"),
        (" %k SubgroupSize 16", "!intel_reqd_sub_group_size !{i32 16}"),
        (" %k SubgroupsPerWorkgroup 4", "!spirv.ExecutionMode = !{!{ptr @k, i32 36, i32 4}}"),
        ("Id %k SubgroupsPerWorkgroupId %int_4", "!spirv.ExecutionMode = !{!{ptr @k, i32 37, i32 4}}"),
        (" %k DenormPreserve 32", "!spirv.ExecutionMode = !{!{ptr @k, i32 4459, i32 32}}"),
        (" %k Initializer", "@llvm.global_ctors = appending …{ i32 65535, ptr @k, ptr null }]"),
        (" %k Finalizer", "@llvm.global_dtors = appending …{ i32 65535, ptr @k, ptr null }]"),
        (" %k MaximumRegistersINTEL 9", "!spirv.ExecutionMode = !{!{ptr @k, i32 6461, i32 9}}"),
        ("Id %k MaximumRegistersIdINTEL %int_9", "!spirv.ExecutionMode = !{!{ptr @k, i32 6462, !{i32 9}}}"),
        (
            " %k NamedMaximumRegistersINTEL AutoINTEL",
            "!spirv.ExecutionMode = !{!{ptr @k, i32 6463, !\"AutoINTEL\"}}",
        ),
        (" %k MaxWorkgroupSizeINTEL 1 2 3", "!max_work_group_size !{i32 1, i32 2, i32 3}"),
        (" %k MaxWorkDimINTEL 2", "!max_global_work_dim !{i32 2}"),
        (" %k NoGlobalOffsetINTEL", "!no_global_work_offset !{}"),
        (" %k NumSIMDWorkitemsINTEL 4", "!num_simd_work_items !{i32 4}"),
        (" %k SchedulerTargetFmaxMhzINTEL 500", "!scheduler_target_fmax_mhz !{i32 500}"),
        (" %k RegisterMapInterfaceINTEL 1", "!ip_interface !{!\"csr\", !\"wait_for_done_write\"}"),
        (" %k StreamingInterfaceINTEL 0", "!ip_interface !{!\"streaming\"}"),
    ] {
        lifted(&format!("OpExecutionMode{mode}")).has(&[llvm, "!opencl.enable.FP_CONTRACT = !{}"]);
    }
    lifted("OpExecutionMode %k ContractionOff").lacks(&["FP_CONTRACT"]);
}

#[test]
fn an_initializer_that_is_listed_is_not_listed_again() {
    lifted(
        "OpExecutionMode %k Initializer; %none = OpTypeFunction %void; %code = OpTypePointer CodeSectionINTEL %none
         %f = OpConstantFunctionPointerINTEL %code %other; %null = OpConstantNull %private_char
         %other = OpFunction %void None %none; %b = OpLabel; OpReturn; OpFunctionEnd
         OpEntryPoint Kernel %other \"other\"; OpExecutionMode %other Initializer
         %row = OpTypeStruct %int %code %private_char; %first = OpConstantComposite %row %int_7 %f %null
         %t = OpTypeArray %row %int_1; %c = OpConstantComposite %t %first
         %v = OpVariable %global_t CrossWorkgroup %c; OpName %v \"llvm.global_ctors\"",
    )
    .has(&["@llvm.global_ctors = appending addrspace(1) global [2 x …{ i32 7, ptr @other, ptr null }…{ i32 65535, ptr @k, ptr null }]"]);
}

#[test]
fn an_initializer_is_listed_in_the_address_space_of_code() {
    lifted_with("OpExecutionMode %k Initializer", Options::default().code_address_space(true))
        .has(&["@llvm.global_ctors = appending …{ i32 65535, ptr addrspace(9) @k, ptr null }]"]);
}

#[test]
fn argument_metadata() {
    let declarations = "%s = OpTypeStruct %int; OpName %s \"struct.S\"; %any = OpTypeUntypedPointerKHR Workgroup
        %image = OpTypeImage %void 2D 0 1 0 0 Unknown; %volume = OpTypeImage %void 3D 0 0 0 0 Unknown ReadWrite
        %pipe = OpTypePipe WriteOnly; %sampler = OpTypeSampler";
    for (ty, decoration, space, access, name, qualifiers) in [
        (
            "global_float4",
            "FuncParamAttr NoAlias; OpDecorate %p Volatile",
            1,
            "none",
            "float4*",
            "volatile restrict",
        ),
        ("constant_s", "Alignment 4", 2, "none", "struct S*", ""),
        ("private_s", "FuncParamAttr ByVal", 0, "none", "struct S", ""),
        ("any", "Alignment 4", 3, "none", "int*", ""),
        ("char", "FuncParamAttr Zext", 0, "none", "uchar", ""),
        ("long", "Uniform", 0, "none", "long", ""),
        ("image", "Uniform", 1, "read_only", "image2d_array_t", ""),
        ("volume", "Uniform", 1, "read_write", "image3d_t", ""),
        ("sampler", "Uniform", 0, "none", "sampler_t", ""),
        ("pipe", "Uniform", 1, "write_only", "int", "pipe"),
    ] {
        lifted(&format!("{declarations}; %p = OpFunctionParameter %{ty}; OpDecorate %p {decoration}"))
            .has(&[
                &format!("!kernel_arg_addr_space !{{i32 {space}}}"),
                &format!("!kernel_arg_access_qual !{{!\"{access}\"}}"),
                &format!("!kernel_arg_type !{{!\"{name}\"}}"),
                &format!("!kernel_arg_base_type !{{!\"{name}\"}}"),
                &format!("!kernel_arg_type_qual !{{!\"{qualifiers}\"}}"),
                "!spirv.ParameterDecorations !{!{!{i32 ",
            ])
            .lacks(&["kernel_arg_name", "kernel_arg_buffer_location", "kernel_arg_runtime_aligned"]);
    }
}

const TWO: &str = "%p = OpFunctionParameter %global_int; %q = OpFunctionParameter %int; OpName %p \"größe\"";

#[test]
fn optional_argument_metadata() {
    let text = format!(
        "{TWO}; %x = OpString \"kernel_arg_type.k.Pair<a,b>*,uint,\"; %y = OpString \"kernel_arg_type_qual.k.const,,\""
    );
    lifted(&text).has(&["!kernel_arg_type !{!\"int*\", !\"int\"}"]);
    lifted_with(&text, Options::default().argument_names(true).argument_type_strings(true)).has(&[
        "!kernel_arg_name !{!\"gr\\C3\\B6\\C3\\9Fe\", !\"\"}",
        "!kernel_arg_type !{!\"Pair<a,b>*\", !\"uint\"}",
        "!kernel_arg_type_qual !{!\"const\", !\"\"}",
    ]);
    lifted(&format!(
        "{TWO}; OpDecorate %p BufferLocationINTEL 3; OpDecorate %p FuncParamAttr RuntimeAlignedINTEL"
    ))
    .has(&[
        "!kernel_arg_buffer_location !{i32 3, i32 -1}",
        "!kernel_arg_runtime_aligned !{i1 true, i1 false}",
    ]);
    lifted(&format!("{TWO}; OpDecorate %k VectorComputeFunctionINTEL")).lacks(&["kernel_arg"]);
}

//! The `__spirv_` functions, and the names that untyped pointers get.

use super::{DEVICE_SIDE, IMAGES};
use crate::support::*;

#[test]
fn friendly_calls() {
    let shared = format!(
        "%pair = OpTypeStruct %int %int; {IMAGES}; {DEVICE_SIDE}; %any = OpTypeUntypedPointerKHR CrossWorkgroup"
    );
    for (instruction, llvm) in [
        (
            "ExtInst %float %std sqrt %a_float",
            "float @_Z16__spirv_ocl_sqrtf(float) { nounwind willreturn memory(none) }",
        ),
        ("ExtInst %int %std u_min %a_int %a_int", "@_Z17__spirv_ocl_u_minjj("),
        ("ExtInst %float %std fmax_common %a_float %a_float", "@_Z23__spirv_ocl_fmax_commonff("),
        (
            "ExtInst %int2 %std vloadn %a_long %a_any 2",
            "@_Z24__spirv_ocl_vloadn_Rint2mPU3AS1Kii(i64, ptr addrspace(1), i32) { nounwind }",
        ),
        (
            "ExtInst %int %std printf %a_constant_char %a_int",
            "@_Z18__spirv_ocl_printfPU3AS2cz(ptr addrspace(2), ...)",
        ),
        (
            "ConvertFToU %char4 %a_float4; OpDecorate %r SaturatedConversion; OpDecorate %r FPRoundingMode RTE",
            "__spirv_ConvertFToU_Ruchar4_sat_rteDv4_f(",
        ),
        ("SatConvertUToS %char %a_int", "__spirv_SatConvertUToS_Rcharj("),
        ("UMulExtended %pair %a_int %a_int", "{ i32, i32 } @_Z20__spirv_UMulExtendedjj("),
        ("IsNan %bool4 %a_float4", "<4 x i8> @_Z13__spirv_IsNanDv4_f("),
        ("Any %bool %a_bool4", "i1 @_Z11__spirv_AnyDv4_c(<4 x i8>)"),
        ("AtomicUMin %int %a_any %int_1 %int_0 %a_int", "@_Z18__spirv_AtomicUMinPU3AS1jiij("),
        (
            "CopyObject %int %a_int; OpControlBarrier %int_2 %int_2 %int_16",
            "@_Z22__spirv_ControlBarrieriii(i32, i32, i32) { convergent",
        ),
        (
            "GroupFAdd %float %int_3 InclusiveScan %a_float",
            "@_Z17__spirv_GroupFAddiif(i32 3, i32 1, float undef)",
        ),
        (
            "SubgroupBlockReadINTEL %int2 %a_global_int",
            "__spirv_SubgroupBlockReadINTEL_Rint2PU3AS1i(…{ convergent",
        ),
        (
            "ImageRead %int4 %a_i2 %a_int2 ZeroExtend",
            "__spirv_ImageRead_Ruint4PU3AS133__spirv_Image__void_1_0_0_0_0_0_0Dv2_ii(",
        ),
        (
            "ImageSampleExplicitLod %float4 %sampled2 %a_float2 Lod %float_0",
            "_Rfloat4PU3AS140__spirv_SampledImage__void_1_0_0_0_0_0_0Dv2_fif(",
        ),
        ("Image %i2 %a_s2", "@_Z13__spirv_ImagePU3AS140__spirv_SampledImage"),
        (
            "GenericCastToPtrExplicit %local_int %a_generic_int Workgroup",
            "__spirv_GenericCastToPtrExplicit_ToLocalPU3AS4ii(",
        ),
        ("BuildNDRange %ndrange %a_sizes %a_sizes %a_sizes", "__spirv_BuildNDRange_3DPlS_S_("),
        (
            "ReadPipe %int %a_from %a_generic_int %int_4 %int_4",
            "__spirv_ReadPipePU3AS115__spirv_Pipe__0PU3AS4iii(",
        ),
        ("UDot %int %a_char4 %a_char4", "__spirv_UDot_RuintDv4_hS_("),
        ("ReadClockKHR %long %int_1", "__spirv_ReadClockKHR_Rulongi("),
        (
            "GetKernelWorkGroupSize %int %k %a_generic_char %int_16 %int_8",
            "@__get_kernel_work_group_size_impl(",
        ),
        (
            "CopyObject %int %a_int; OpUntypedPrefetchKHR %a_any %long_64",
            "@_Z20__spirv_ocl_prefetchPU3AS1Kcm(ptr addrspace(1) undef, i64 64)",
        ),
    ] {
        lifted_with(&format!("{shared}; %r = Op{instruction}"), friendly()).has(&[llvm]);
    }
}

#[test]
fn what_opencl_c_lacks_stays_a_friendly_call() {
    lifted(
        "%bfloat = OpTypeFloat 16 BFloat16KHR; %x = OpExtInst %bfloat %std fabs %a_bfloat
         %y = OpAtomicIAdd %short %a_global_short %int_1 %int_0 %a_short; %z = OpGroupIAdd %int4 %int_2 Reduce %a_int4",
    )
    .has(&["@_Z16__spirv_ocl_fabsDF16b(", "@_Z18__spirv_AtomicIAddPU3AS1siis(", "@_Z17__spirv_GroupIAddiiDv4_i("]);
}

#[test]
fn a_copy_that_counts_elements_needs_a_typed_pointer() {
    refused(
        "%event = OpTypeEvent; %any = OpTypeUntypedPointerKHR CrossWorkgroup; %shared = OpTypeUntypedPointerKHR Workgroup
         %from = OpUntypedPtrAccessChainKHR %any %char %a_any %long_8
         %x = OpGroupAsyncCopy %event %int_2 %a_shared %from %long_1 %long_1 %a_event",
        spirvpasses::ErrorKind::InvalidInput,
        "no typed pointer",
        "OpGroupAsyncCopy",
    );
}

#[test]
fn an_untyped_pointer_is_mangled_by_where_it_comes_from() {
    lifted(
        "%event = OpTypeEvent; %any = OpTypeUntypedPointerKHR CrossWorkgroup; %shared = OpTypeUntypedPointerKHR Workgroup
         %s = OpTypeStruct %int %float4; %v = OpUntypedVariableKHR %any CrossWorkgroup %short
         %member = OpUntypedAccessChainKHR %any %s %a_any %int_1
         %x = OpExtInst %void %std prefetch %v %long_1; %y = OpExtInst %void %std prefetch %member %long_1
         %z = OpUntypedGroupAsyncCopyKHR %event %int_2 %a_shared %a_any %int_16 %long_1 %long_1 %a_event",
    )
    .has(&["@_Z8prefetchPU3AS1Ksm(", "@_Z8prefetchPU3AS1KDv4_fm(", "async_work_group_strided_copyPU3AS3Dv2_lPU3AS1KS_mm9ocl_event("]);
}

//! Core instructions that become functions of OpenCL C.

use spirvpasses::lift::Options;

use super::IMAGES;
use super::clang::{agrees_with_clang, owned};
use crate::support::*;

#[test]
fn the_core_instructions_of_opencl_c_1_2() {
    let mut rows = owned(&[
        ("IsNan %bool %a_float", "isnan($float)"),
        ("IsInf %bool4 %a_double4", "isinf($double4)"),
        ("IsFinite %bool2 %a_half2", "isfinite($half2)"),
        ("IsNormal %bool %a_double", "isnormal($double)"),
        ("SignBitSet %bool3 %a_float3", "signbit($float3)"),
        ("Any %bool %a_bool4", "any($char4)"),
        ("All %bool %a_bool16", "all($char16)"),
        ("Dot %float %a_float3 %a_float3", "dot($float3, $float3)"),
        ("UMulExtended %pair %a_long %a_long", "mul_hi($ulong, $ulong)"),
        ("SMulExtended %pair %a_long %a_long", "mul_hi($long, $long)"),
        ("SatConvertSToU %char2 %a_int2", "convert_uchar2_sat($int2)"),
        ("SatConvertUToS %short %a_short", "convert_short_sat($ushort)"),
        (
            "ConvertFToU %long %a_float; OpDecorate %r SaturatedConversion; OpDecorate %r FPRoundingMode RTP",
            "convert_ulong_sat_rtp($float)",
        ),
        ("ConvertUToF %float4 %a_int4; OpDecorate %r FPRoundingMode RTN", "convert_float4_rtn($uint4)"),
        ("FConvert %half %a_double; OpDecorate %r FPRoundingMode RTZ", "convert_half_rtz($double)"),
        ("UConvert %char %a_int; OpDecorate %r SaturatedConversion", "convert_uchar_sat($uint)"),
        ("-ControlBarrier %int_2 %int_2 %int_272", "barrier(1)"),
        ("-MemoryBarrier %int_2 %int_528", "mem_fence(2)"),
        (
            "AtomicCompareExchange %int %a_local_int %int_2 %int_0 %int_0 %a_int %a_int",
            "atomic_cmpxchg($local int*, 1, 2)",
        ),
        ("AtomicExchange %float %a_global_float %int_1 %int_0 %a_float", "atomic_xchg($global float*, 1.0f)"),
        ("AtomicIIncrement %int %a_global_int %int_1 %int_0", "atomic_inc($global int*)"),
        ("AtomicIDecrement %long %a_local_long %int_1 %int_0", "atom_dec($local long*)"),
        ("AtomicUMin %int %a_global_int %int_1 %int_0 %a_int", "atomic_min($global uint*, 1u)"),
        ("AtomicUMax %long %a_global_long %int_1 %int_0 %a_long", "atom_max($global ulong*, 1ul)"),
        (
            "GroupAsyncCopy %event %int_2 %a_local_int4 %a_global_int4 %a_long %a_long %a_event",
            "async_work_group_strided_copy($local int4*, $global int4*, 1, 1, 0)",
        ),
        ("ImageRead %float4 %a_i1 %a_int", "read_imagef(i1, 1)"),
        (
            "ImageRead %int4 %a_ib %a_int",
            "get_image_channel_data_type(ib); read_imagei(ib, 1); read_imageui(ib, 1)",
        ),
        ("ImageRead %int4 %a_i2a %a_int3 ZeroExtend", "read_imageui(i2a, $int4)"),
        ("ImageRead %half4 %inner %a_int2 Nontemporal", "read_imageh(i2, $int2)"),
        (
            "ImageSampleExplicitLod %float4 %copied %a_float2 Lod %float_0",
            "read_imagef(i2, sampler, $float2)",
        ),
        (
            "ImageSampleExplicitLod %int4 %sampled3 %a_int4 Lod|SignExtend %float_0",
            "read_imagei(i3, sampler, $int4)",
        ),
        ("-ImageWrite %a_w2 %a_int2 %a_int4 ZeroExtend", "write_imageui(w2, $int2, $uint4)"),
        (
            "ImageQuerySizeLod %int3 %a_i3 %int_0",
            "get_image_width(i3); get_image_height(i3); get_image_depth(i3)",
        ),
        ("ImageQuerySizeLod %long2 %a_i1a %int_0", "get_image_width(i1a); get_image_array_size(i1a)"),
        ("ImageQuerySize %int %a_ib", "get_image_width(ib)"),
        ("ImageQueryFormat %int %a_i2", "get_image_channel_data_type(i2)"),
        ("ImageQueryOrder %int %a_w2", "get_image_channel_order(w2)"),
    ]);
    for (op, name) in [
        ("IAdd", "add"),
        ("ISub", "sub"),
        ("SMin", "min"),
        ("SMax", "max"),
        ("And", "and"),
        ("Or", "or"),
        ("Xor", "xor"),
    ] {
        rows.push((
            format!("Atomic{op} %int %a_global_int %int_1 %int_0 %a_int"),
            format!("atomic_{name}($global int*, 1)"),
        ));
    }
    agrees_with_clang(
        Options::default(),
        "CL1.2",
        &format!("%pair = OpTypeStruct %long %long; {IMAGES}"),
        &rows,
    );
}

#[test]
fn built_in_variables() {
    let (mut shared, mut rows) = (String::new(), Vec::new());
    for (ty, call, list) in [
        (
            "long3",
            "(0)",
            "GlobalInvocationId global_id, LocalInvocationId local_id, WorkgroupId group_id, GlobalOffset global_offset, \
             GlobalSize global_size, WorkgroupSize local_size, EnqueuedWorkgroupSize enqueued_local_size, NumWorkgroups num_groups",
        ),
        ("long", "()", "GlobalLinearId global_linear_id, LocalInvocationIndex local_linear_id"),
        (
            "int",
            "()",
            "WorkDim work_dim, SubgroupSize sub_group_size, SubgroupMaxSize max_sub_group_size, NumSubgroups num_sub_groups, \
             NumEnqueuedSubgroups enqueued_num_sub_groups, SubgroupId sub_group_id, SubgroupLocalInvocationId sub_group_local_id",
        ),
        ("int4", "()", "SubgroupEqMask sub_group_eq_mask, SubgroupLtMask sub_group_lt_mask"),
    ] {
        for (name, function) in list.split(", ").map(|row| row.split_once(' ').unwrap()) {
            shared += &format!("%{name} = OpVariable %input_{ty} Input; OpDecorate %{name} BuiltIn {name};");
            rows.push((
                format!("Load %{ty} %{name}; OpStore %a_global_{ty} %r"),
                format!("get_{function}{call}"),
            ));
        }
    }
    agrees_with_clang(Options::default(), "CL2.0", &shared, &rows);
}

#[test]
fn atomics_barriers_and_images_of_opencl_c_2() {
    const ORDERED: &str = "memory_order_relaxed, memory_scope_device";
    let mut rows = owned(&[
        ("-ControlBarrier %int_2 %int_1 %int_272", "work_group_barrier(1, memory_scope_device)"),
        ("-ControlBarrier %int_3 %int_3 %int_272", "sub_group_barrier(1, memory_scope_device)"),
        ("-MemoryBarrier %int_2 %int_528", "atomic_work_item_fence(1, ORDERED)"),
        ("AtomicLoad %float %a_local_float %int_1 %int_0", "atomic_load_explicit($atomic_float*, ORDERED)"),
        (
            "-AtomicStore %a_global_long %int_1 %int_0 %a_long",
            "atomic_store_explicit($atomic_long*, 1, ORDERED)",
        ),
        (
            "AtomicExchange %double %a_generic_double %int_1 %int_0 %a_double",
            "atomic_exchange_explicit($atomic_double*, 1, ORDERED)",
        ),
        (
            "AtomicIIncrement %int %a_global_int %int_1 %int_0",
            "atomic_fetch_add_explicit($atomic_int*, 1, ORDERED)",
        ),
        (
            "AtomicUMin %int %a_global_int %int_1 %int_0 %a_int",
            "atomic_fetch_min_explicit($atomic_uint*, 1, ORDERED)",
        ),
        (
            "AtomicFAddEXT %float %a_generic_float %int_1 %int_0 %a_float",
            "atomic_fetch_add_explicit($atomic_float*, 1, ORDERED)",
        ),
        (
            "AtomicFMaxEXT %float %a_generic_float %int_1 %int_0 %a_float",
            "atomic_fetch_max_explicit($atomic_float*, 1, ORDERED)",
        ),
        (
            "AtomicCompareExchange %int %a_global_int %int_1 %int_0 %int_0 %a_int %a_int",
            "atomic_compare_exchange_strong_explicit($atomic_int*, $int*, 1, memory_order_relaxed, ORDERED)",
        ),
        (
            "AtomicFlagTestAndSet %bool %a_global_int %int_1 %int_0",
            "atomic_flag_test_and_set_explicit($atomic_flag*, ORDERED)",
        ),
        (
            "-AtomicFlagClear %a_global_int %int_1 %int_0",
            "atomic_flag_clear_explicit($atomic_flag*, ORDERED)",
        ),
        ("-GroupWaitEvents %int_2 %int_1 %a_private_event", "wait_group_events(1, $event_t*)"),
        ("GenericCastToPtrExplicit %global_int %a_generic_int CrossWorkgroup", "to_global($int*)"),
        ("GenericCastToPtrExplicit %local_int %a_generic_int Workgroup", "to_local($int*)"),
        ("GenericCastToPtrExplicit %private_int %a_generic_int Function", "to_private($int*)"),
        ("GenericPtrMemSemantics %int %a_generic_int", "get_fence($int*)"),
        (
            "ImageSampleExplicitLod %float4 %sampled2 %a_float2 Lod %a_float",
            "read_imagef(i2, sampler, $float2, 1.0f)",
        ),
        (
            "ImageSampleExplicitLod %float4 %sampled2 %a_float2 Grad %a_float2 %a_float2",
            "read_imagef(i2, sampler, $float2, $float2, $float2)",
        ),
        (
            "ImageSampleExplicitLod %float4 %sampled_depth %a_int2 Lod %float_0",
            "read_imagef(depth, sampler, $int2)",
        ),
        ("ImageRead %float4 %a_msaa %a_int2 Sample %a_int", "read_imagef(msaa, $int2, 1)"),
        ("ImageRead %float4 %a_wr %a_int2", "read_imagef(rw, $int2)"),
        ("-ImageWrite %a_w2 %a_int2 %a_float4 Lod %a_int", "write_imagef(w2, $int2, 1, $float4)"),
        ("ImageQueryLevels %int %a_i2", "get_image_num_mip_levels(i2)"),
        ("ImageQuerySamples %int %a_msaa", "get_image_num_samples(msaa)"),
        ("BitFieldInsert %char2 %a_char2 %a_char2 %a_char %a_long", "bitfield_insert($char2, $char2, 1, 2)"),
        ("BitFieldSExtract %int %a_int %a_int %a_int", "bitfield_extract_signed($int, 1, 2)"),
        ("BitFieldUExtract %long %a_long %a_int %a_int", "bitfield_extract_unsigned($ulong, 1, 2)"),
        ("SUDot %int %a_char4 %a_char4", "dot($char4, $uchar4)"),
        ("UDotAccSat %int %a_char4 %a_char4 %a_int", "dot_acc_sat($uchar4, $uchar4, 1u)"),
        ("SDot %int %a_int %a_int PackedVectorFormat4x8Bit", "dot_4x8packed_ss_int(1, 2)"),
        (
            "SUDotAccSat %int %a_int %a_int %a_int PackedVectorFormat4x8Bit",
            "dot_acc_sat_4x8packed_su_int(1, 2, 3)",
        ),
        ("ReadClockKHR %long %int_1", "clock_read_device()"),
        ("ReadClockKHR %int2 %int_3", "clock_read_hilo_sub_group()"),
    ]);
    rows.iter_mut().for_each(|row| row.1 = row.1.replace("ORDERED", ORDERED));
    agrees_with_clang(for_opencl_2(), "CL2.0", IMAGES, &rows);
}

#[test]
fn groups() {
    let rows = [
        ("All %bool %int_2 %a_bool", "work_group_all(1)"),
        ("Any %bool %int_3 %a_bool", "sub_group_any(1)"),
        ("Broadcast %float %int_2 %a_float %a_long3", "work_group_broadcast(1.0f, 1, 2, 3)"),
        ("Broadcast %int %int_2 %a_int %a_int", "work_group_broadcast(1, 1)"),
        ("Broadcast %char4 %int_3 %a_char4 %a_long", "sub_group_broadcast($char4, 1)"),
        ("IAdd %long %int_2 Reduce %a_long", "work_group_reduce_add(1l)"),
        ("UMin %int %int_2 InclusiveScan %a_int", "work_group_scan_inclusive_min(1u)"),
        ("SMax %short %int_3 ExclusiveScan %a_short", "sub_group_scan_exclusive_max($short)"),
        ("FMax %double %int_3 Reduce %a_double", "sub_group_reduce_max(1.0)"),
        ("NonUniformElect %bool %int_3", "sub_group_elect()"),
        ("NonUniformAll %bool %int_3 %a_bool", "sub_group_non_uniform_all(1)"),
        ("NonUniformAllEqual %bool %int_3 %a_float", "sub_group_non_uniform_all_equal(1.0f)"),
        ("NonUniformBroadcast %int2 %int_3 %a_int2 %a_int", "sub_group_non_uniform_broadcast($int2, 1)"),
        ("NonUniformBroadcastFirst %int %int_3 %a_int", "sub_group_broadcast_first(1)"),
        ("NonUniformBallot %int4 %int_3 %a_bool", "sub_group_ballot(1)"),
        ("NonUniformInverseBallot %bool %int_3 %a_int4", "sub_group_inverse_ballot($uint4)"),
        ("NonUniformBallotBitExtract %bool %int_3 %a_int4 %a_int", "sub_group_ballot_bit_extract($uint4, 1)"),
        (
            "NonUniformBallotBitCount %int %int_3 ExclusiveScan %a_int4",
            "sub_group_ballot_exclusive_scan($uint4)",
        ),
        ("NonUniformBallotFindMSB %long %int_3 %a_int4", "sub_group_ballot_find_msb($uint4)"),
        ("NonUniformShuffleXor %half %int_3 %a_half %a_int", "sub_group_shuffle_xor($half, 1)"),
        ("NonUniformShuffleDown %int %int_3 %a_int %a_int", "sub_group_shuffle_down(1, 1)"),
        (
            "NonUniformFMul %float %int_3 InclusiveScan %a_float",
            "sub_group_non_uniform_scan_inclusive_mul(1.0f)",
        ),
        (
            "NonUniformUMax %char %int_3 ClusteredReduce %a_char %int_4",
            "sub_group_clustered_reduce_max($uchar, 4)",
        ),
        ("NonUniformLogicalXor %bool %int_3 Reduce %a_bool", "sub_group_non_uniform_reduce_logical_xor(1)"),
        ("NonUniformRotateKHR %int %int_3 %a_int %a_int", "sub_group_rotate(1, 1)"),
        ("NonUniformRotateKHR %int %int_3 %a_int %a_int %int_4", "sub_group_clustered_rotate(1, 1, 4)"),
    ];
    agrees_with_clang(
        for_opencl_2(),
        "CL2.0",
        "",
        &rows.map(|(instruction, call)| (format!("Group{instruction}"), call.into())),
    );
}

//! Built-in functions. For OpenCL targets, the names and types must be those that clang declares.

use std::collections::BTreeSet;

use spirvpasses::lift::Options;

use crate::support::*;

/// Each function that the IR declares, but for intrinsics, as its result, name and parameters.
fn declarations(ir: &str) -> BTreeSet<String> {
    const IGNORED: [&str; 8] = [
        "dso_local ",
        "noundef ",
        " noundef",
        "zeroext i1",
        "dead_on_unwind ",
        "writable ",
        " align 8",
        "struct.",
    ];
    let declared = ir.lines().filter(|line| line.starts_with("declare") && !line.contains("@llvm."));
    let signature = |line: &str| {
        let line = line.split(" #").next().unwrap().split(" {").next().unwrap().to_owned();
        let plain = IGNORED
            .iter()
            .fold(line, |line, word| line.replace(word, if word.ends_with("i1") { "i1" } else { "" }));
        // Leaving out that a result is extended is safe, and clang alone knows more about printf.
        plain
            .replace("spir_func signext", "spir_func")
            .replace("spir_func zeroext", "spir_func")
            .replace(" readonly captures(none)", "")
    };
    declared.map(signature).collect()
}

/// Each row is an instruction without its result id, and OpenCL C that calls the same functions. There `$T` is a
/// value of the type `T`.
#[track_caller]
fn agrees_with_clang(options: Options, standard: &str, shared: &str, rows: &[(String, String)]) {
    let code: String = (rows.iter().zip(0..))
        .map(|((instruction, _), n)| match instruction.strip_prefix('-') {
            Some(without_result) => format!("Op{without_result}\n"),
            None => format!(
                "%r{n} = Op{}\n",
                instruction.replace("%r", &format!("%r{n}")).replace(&format!("%r{n}e"), "%re")
            ),
        })
        .collect();
    let value = |piece: &str| {
        let (ty, rest) = piece.split_at(piece.find([',', ')']).unwrap());
        format!("({{ {ty} value; value; }}){rest}")
    };
    let call = |text: &str| {
        text.split('$')
            .enumerate()
            .map(|(n, piece)| if n == 0 { piece.into() } else { value(piece) })
            .collect::<String>()
    };
    let calls: String = rows.iter().map(|(_, text)| call(text) + ";\n").collect();
    let images = "image1d_t i1, image1d_buffer_t ib, image1d_array_t i1a, image2d_t i2, image2d_array_t i2a, image3d_t i3, \
        write_only image2d_t w2, sampler_t sampler";
    let later = "image2d_depth_t depth, image2d_msaa_t msaa, read_write image2d_t rw, read_only pipe int from, write_only pipe int to";
    let parameters = if standard == "CL1.2" { images.into() } else { format!("{images}, {later}") };
    let source =
        format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k({parameters}) {{\n{calls}}}");
    let flags = [
        "--target=spir64",
        "-xcl",
        &format!("-cl-std={standard}"),
        "-O0",
        "-w",
        "-S",
        "-emit-llvm",
        "-o",
        "-",
        "-",
    ];
    let theirs =
        declarations(&String::from_utf8(testkit::succeed("clang", &flags, source.as_bytes())).unwrap());
    let ours = declarations(&lifted_with(&format!("{shared}\n{code}"), options).0);
    let differences: Vec<_> = ours
        .symmetric_difference(&theirs)
        .map(|line| (if ours.contains(line) { "ours" } else { "clang's" }, line))
        .collect();
    assert!(differences.is_empty(), "{differences:#?}");
    assert!(ours.len() > rows.len() / 2, "{ours:#?}");
}

fn owned(rows: &[(&str, &str)]) -> Vec<(String, String)> {
    rows.iter().map(|&(instruction, call)| (instruction.into(), call.into())).collect()
}

/// For each name and each type `T`: the result and the operands, as OpenCL C types. An instruction's name is its
/// function's unless a colon and the function follow it.
fn extended(names: &str, types: &[&str], signature: &str) -> Vec<(String, String)> {
    let spirv = |ty: &str| {
        ty.trim_start_matches('u')
            .replace("size_t", "long")
            .replace(" u", " ")
            .replace(' ', "_")
            .replace('*', "")
    };
    let row = |name: &str, ty: &str| {
        let (instruction, function) = name.split_once(':').unwrap_or((name, name));
        let (scalar, lanes) = ty.split_at(ty.find(char::is_numeric).unwrap_or(ty.len()));
        let signature = signature.replace('T', ty).replace('S', scalar).replace('N', lanes);
        let types: Vec<&str> = signature.split(", ").collect();
        let (literals, operands): (Vec<&str>, Vec<&str>) =
            types[1..].iter().partition(|ty| ty.starts_with('='));
        let ids: Vec<_> = operands
            .iter()
            .map(|ty| format!("%a_{}", spirv(ty)))
            .chain(literals.iter().map(|word| word[1..].to_uppercase()))
            .collect();
        let values: Vec<_> = operands.iter().map(|ty| format!("${ty}")).collect();
        (
            format!("ExtInst %{} %std {instruction} {}", spirv(types[0]), ids.join(" ")),
            format!("{}({})", function.replace('N', lanes), values.join(", ")),
        )
    };
    names.split_whitespace().flat_map(|name| types.iter().map(move |ty| row(name, ty))).collect()
}

#[test]
fn all_of_opencl_std() {
    const FLOATS: &[&str] = &["float", "double3", "half16"];
    const SINGLES: &[&str] = &["float", "float4"];
    const SIGNED: &[&str] = &["char", "short2", "int", "long8"];
    const UNSIGNED: &[&str] = &["uchar", "ushort2", "uint", "ulong8"];
    let prefixed = |prefix: &str, names: &str| {
        names.split(' ').map(|name| format!("{prefix}{name}:{name} ")).collect::<String>()
    };
    let fast =
        |names: &str| names.split(' ').map(|name| format!("half_{name} native_{name} ")).collect::<String>();
    let mut rows = [
        extended(
            "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc erf exp exp2 exp10 expm1 fabs floor \
             lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc degrees radians sign",
            FLOATS,
            "T, T",
        ),
        extended("atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step", FLOATS, "T, T, T"),
        extended("fma mad mix smoothstep fclamp:clamp bitselect", FLOATS, "T, T, T, T"),
        extended("fract modf sincos", FLOATS, "T, T, global T*"),
        extended("frexp lgamma_r", FLOATS, "T, T, private intN*"),
        extended("remquo", FLOATS, "T, T, T, local intN*"),
        extended("ilogb", FLOATS, "intN, T"),
        extended("ldexp pown rootn", FLOATS, "T, T, intN"),
        extended("nan", SINGLES, "T, uintN"),
        extended(&fast("cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan"), SINGLES, "T, T"),
        extended(&fast("divide powr"), SINGLES, "T, T, T"),
        extended("cross", &["float3", "double4"], "T, T, T"),
        extended("distance fast_distance", SINGLES, "S, T, T"),
        extended("length fast_length", SINGLES, "S, T"),
        extended("normalize fast_normalize", SINGLES, "T, T"),
        extended("clz popcount", SIGNED, "T, T"),
        extended("rotate", SIGNED, "T, T, T"),
        extended("select", SIGNED, "T, T, T, T"),
        extended("s_upsample:upsample", &["short", "short4"], "intN, T, uT"),
        extended("u_upsample:upsample", &["ushort", "ushort4"], "intN, T, T"),
        extended("shuffle", &["float2"], "float4, T, uint4"),
        extended("shuffle2", &["char8"], "char2, T, T, uchar2"),
        extended("vloadn:vloadN", &["char2", "int3", "double16"], "T, size_t, constant S*, =N"),
        extended("vstoren:vstoreN", &["char2", "int3", "double16"], "void, T, size_t, local S*"),
        extended("vload_half", &["float"], "T, size_t, global half*"),
        extended("vload_halfn:vload_halfN vloada_halfn:vloada_halfN", &["float3"], "T, size_t, global half*, =N"),
        extended("vstore_half", &["float", "double"], "void, T, size_t, global half*"),
        extended("vstore_half_r:vstore_half_rtz", &["float"], "void, T, size_t, global half*, =rtz"),
        extended("vstore_halfn:vstore_halfN vstorea_halfn:vstorea_halfN", &["float8"], "void, T, size_t, private half*"),
        extended("vstore_halfn_r:vstore_halfN_rtp vstorea_halfn_r:vstorea_halfN_rtp", &["double2"], "void, T, size_t, global half*, =rtp"),
        extended("prefetch", &["int", "float4"], "void, global T*, size_t"),
        owned(&[("ExtInst %int %std printf %a_constant_char %a_int %a_double", "printf(\"%d %f\", 1, 2.0)")]),
    ]
    .concat();
    for (prefix, types, narrow) in [("s_", SIGNED, "int2"), ("u_", UNSIGNED, "uint2")] {
        rows.extend(extended(&prefixed(prefix, "abs"), types, "T, T"));
        rows.extend(extended(
            &prefixed(prefix, "abs_diff add_sat sub_sat hadd rhadd mul_hi max min"),
            types,
            "T, T, T",
        ));
        rows.extend(extended(&prefixed(prefix, "clamp mad_hi mad_sat"), types, "T, T, T, T"));
        rows.extend(extended(&prefixed(prefix, "mul24"), &[narrow], "T, T, T"));
        rows.extend(extended(&prefixed(prefix, "mad24"), &[narrow], "T, T, T, T"));
    }
    agrees_with_clang(Options::default(), "CL1.2", "", &rows);
    let later = [extended("ctz", SIGNED, "T, T"), extended("fract", FLOATS, "T, T, generic T*")].concat();
    agrees_with_clang(for_opencl_2(), "CL2.0", "", &later);
    // With the two that are intrinsics, that is every instruction of the set.
    let covered: BTreeSet<_> =
        rows.iter().chain(&later).map(|row| row.0.split(' ').nth(3).unwrap()).collect();
    assert_eq!(
        covered.len() + 2,
        (0..256).filter_map(|number| module::grammar::extended("OpenCL.std", number)).count()
    );
    lifted("%x = OpExtInst %float %std fmin_common %a_float %a_float; %y = OpExtInst %half2 %std fmax_common %a_half2 %a_half2")
        .has(&["call nnan ninf float @llvm.minnum.f32(", "call nnan ninf <2 x half> @llvm.maxnum.v2f16("]);
}

const IMAGES: &str = "
    %sampler = OpTypeSampler; %event = OpTypeEvent
    %i1 = OpTypeImage %void 1D 0 0 0 0 Unknown ReadOnly; %ib = OpTypeImage %void Buffer 0 0 0 0 Unknown ReadOnly
    %i1a = OpTypeImage %void 1D 0 1 0 0 Unknown ReadOnly; %i2 = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
    %i2a = OpTypeImage %void 2D 0 1 0 0 Unknown ReadOnly; %i3 = OpTypeImage %void 3D 0 0 0 0 Unknown ReadOnly
    %w2 = OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly; %wr = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite
    %depth = OpTypeImage %void 2D 1 0 0 0 Unknown ReadOnly; %msaa = OpTypeImage %void 2D 0 0 1 0 Unknown ReadOnly
    %s2 = OpTypeSampledImage %i2; %s3 = OpTypeSampledImage %i3; %sd = OpTypeSampledImage %depth
    %sampled2 = OpSampledImage %s2 %a_i2 %a_sampler; %sampled3 = OpSampledImage %s3 %a_i3 %a_sampler
    %sampled_depth = OpSampledImage %sd %a_depth %a_sampler; %copied = OpCopyObject %s2 %sampled2; %inner = OpImage %i2 %copied";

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
        ("ImageRead %int4 %a_ib %a_int", "read_imagei(ib, 1)"),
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

const DEVICE_SIDE: &str = "
    %from = OpTypePipe ReadOnly; %to = OpTypePipe WriteOnly; %ticket = OpTypeReserveId; %queue = OpTypeQueue; %clk = OpTypeDeviceEvent
    %sizes = OpTypeArray %long %int_3; %ndrange = OpTypeStruct %int %sizes %sizes %sizes; OpName %ndrange \"struct.ndrange_t\"
    %none = OpConstantNull %generic_clk";

#[test]
fn pipes_and_device_side_enqueue() {
    let rows = [
        ("ReadPipe %int %a_from %a_generic_int PACKET", "read_pipe(from, $int*)"),
        ("WritePipe %int %a_to %a_global_int PACKET", "write_pipe(to, $int*)"),
        (
            "ReservedReadPipe %int %a_from %a_ticket %a_int %a_generic_int PACKET",
            "read_pipe(from, $reserve_id_t, 1, $int*)",
        ),
        (
            "ReservedWritePipe %int %a_to %a_ticket %a_int %a_generic_int PACKET",
            "write_pipe(to, $reserve_id_t, 1, $int*)",
        ),
        ("ReserveReadPipePackets %ticket %a_from %a_int PACKET", "reserve_read_pipe(from, 1)"),
        (
            "GroupReserveWritePipePackets %ticket %int_2 %a_to %a_int PACKET",
            "work_group_reserve_write_pipe(to, 1)",
        ),
        ("-CommitWritePipe %a_to %a_ticket PACKET", "commit_write_pipe(to, $reserve_id_t)"),
        (
            "-GroupCommitReadPipe %int_3 %a_from %a_ticket PACKET",
            "sub_group_commit_read_pipe(from, $reserve_id_t)",
        ),
        ("GetNumPipePackets %int %a_from PACKET", "get_pipe_num_packets(from)"),
        ("GetMaxPipePackets %int %a_to PACKET", "get_pipe_max_packets(to)"),
        ("IsValidReserveId %bool %a_ticket", "is_valid_reserve_id($reserve_id_t)"),
        ("GetDefaultQueue %queue", "get_default_queue()"),
        ("CreateUserEvent %clk", "create_user_event()"),
        ("-RetainEvent %a_clk", "retain_event($clk_event_t)"),
        ("-ReleaseEvent %a_clk", "release_event($clk_event_t)"),
        ("IsValidEvent %bool %a_clk", "is_valid_event($clk_event_t)"),
        ("-SetUserEventStatus %a_clk %a_int", "set_user_event_status($clk_event_t, 1)"),
        (
            "-CaptureEventProfilingInfo %a_clk %a_int %a_global_char",
            "capture_event_profiling_info($clk_event_t, 1, $global void*)",
        ),
        (
            "EnqueueMarker %int %a_queue %a_int %a_generic_clk %a_generic_clk",
            "enqueue_marker($queue_t, 1, $clk_event_t*, $clk_event_t*)",
        ),
        ("BuildNDRange %ndrange %a_long %a_long %a_long", "ndrange_1D(1, 2, 3)"),
        (
            "BuildNDRange %ndrange %a_sizes %a_sizes %a_sizes",
            "ndrange_3D($private size_t*, $private size_t*, $private size_t*)",
        ),
        (
            "EnqueueKernel %int %a_queue %int_0 %a_ndrange %int_0 %none %none BLOCK",
            "ndrange_t n; enqueue_kernel($queue_t, 0, n, ^{})",
        ),
        (
            "EnqueueKernel %int %a_queue %int_0 %a_private_ndrange %int_1 %a_generic_clk %none BLOCK",
            "enqueue_kernel($queue_t, 0, n, 1, $clk_event_t*, 0, ^{})",
        ),
        (
            "EnqueueKernel %int %a_queue %int_0 %a_ndrange %int_0 %none %none BLOCK %int_64",
            "enqueue_kernel($queue_t, 0, n, ^(local void *p){}, 64u)",
        ),
        (
            "EnqueueKernel %int %a_queue %int_0 %a_ndrange %int_0 %none %a_generic_clk BLOCK %int_64",
            "enqueue_kernel($queue_t, 0, n, 0, 0, $clk_event_t*, ^(local void *p){}, 64u)",
        ),
        ("GetKernelWorkGroupSize %int BLOCK", "get_kernel_work_group_size(^{})"),
        (
            "GetKernelPreferredWorkGroupSizeMultiple %int BLOCK",
            "get_kernel_preferred_work_group_size_multiple(^{})",
        ),
        (
            "GetKernelNDrangeMaxSubGroupSize %int %a_ndrange BLOCK",
            "get_kernel_max_sub_group_size_for_ndrange(n, ^{})",
        ),
        (
            "GetKernelNDrangeSubGroupCount %int %a_ndrange BLOCK",
            "get_kernel_sub_group_count_for_ndrange(n, ^{})",
        ),
    ];
    let whole = |text: &str| {
        text.replace("PACKET", "%int_4 %int_4").replace("BLOCK", "%k %a_generic_char %int_16 %int_8")
    };
    agrees_with_clang(
        for_opencl_2(),
        "CL2.0",
        DEVICE_SIDE,
        &rows.map(|(instruction, call)| (whole(instruction), call.into())),
    );
    lifted(&format!("{DEVICE_SIDE}; %r = OpBuildNDRange %ndrange %long_1 %long_2 %long_3"))
        .has(&["ndrange_1Dmmm(…i64 3, i64 1, i64 2)"]);
}

#[test]
fn scopes_orders_and_fence_flags_are_translated() {
    let text = "OpControlBarrier %int_2 %int_1 %int_2320; OpMemoryBarrier %int_3 %int_516; %x = OpAtomicLoad %int %a_global_int %int_0 %int_2";
    lifted_with(text, for_opencl_2()).has(&[
        "work_group_barrierj12memory_scope(i32 5, i32 2)",
        "atomic_work_item_fencej12memory_order12memory_scope(i32 2, i32 3, i32 4)",
        "atomic_load_explicit…, i32 2, i32 3)",
    ]);
    lifted_with("%s = OpFunctionParameter %int; OpMemoryBarrier %s %s", for_opencl_2())
        .has(&["atomic_work_item_fence…(i32 %…, i32 %…, i32 %"]);
}

#[test]
fn opencl_c_1_2_gets_its_order_from_fences() {
    let calls = |text: &str| -> Vec<&str> {
        let names = [
            "fence seq_cst",
            "mem_fence",
            "barrier",
            "atomic_add",
            "atomic_xchg",
            "atomic_fetch_add_explicit",
        ];
        let ir = lifted(text);
        let code = ir.0.lines().filter(|line| line.starts_with("  "));
        code.filter_map(|line| names.iter().copied().find(|name| line.contains(name))).collect()
    };
    assert_eq!(calls("%x = OpAtomicIAdd %int %a_global_int %int_1 %int_512 %int_1"), ["atomic_add"]);
    assert_eq!(
        calls("%x = OpAtomicIAdd %int %a_local_int %int_2 %int_16 %int_1"),
        ["mem_fence", "atomic_add", "mem_fence"]
    );
    assert_eq!(calls("%x = OpAtomicLoad %int %a_global_int %int_1 %int_2"), ["atomic_add", "fence seq_cst"]);
    assert_eq!(calls("OpAtomicStore %a_global_int %int_1 %int_4 %int_1"), ["fence seq_cst", "atomic_xchg"]);
    assert_eq!(
        calls("OpControlBarrier %int_2 %int_1 %int_528"),
        ["fence seq_cst", "barrier", "fence seq_cst"]
    );
    lifted("OpControlBarrier %int_3 %int_3 %int_272; OpControlBarrier %int_3 %int_2 %int_272")
        .has(&["sub_group_barrierj(i32 1)", "sub_group_barrierj12memory_scope(i32 1, i32 1)"]);
    assert_eq!(
        calls("%x = OpAtomicIAdd %int %a_generic_int %int_1 %int_16 %int_1"),
        ["atomic_fetch_add_explicit"]
    );
}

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

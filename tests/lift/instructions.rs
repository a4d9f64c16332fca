//! The instructions that LLVM has too, or that are written out. `values` runs the latter.

use spirvpasses::ErrorKind;

use crate::support::*;

/// Each row is an instruction without its result id, and what the IR must have.
#[track_caller]
fn expect(declarations: &str, rows: &[(&str, &str)]) {
    for (instruction, llvm) in rows {
        lifted(&format!("{declarations}; %r = Op{instruction}")).has(&[llvm]);
    }
}

#[test]
fn native_operations() {
    let integers = "IAdd add, ISub sub, IMul mul, UDiv udiv, SDiv sdiv, UMod urem, SRem srem, BitwiseAnd and, BitwiseOr or, \
        BitwiseXor xor";
    let integer_tests = "IEqual icmp eq, INotEqual icmp ne, UGreaterThan icmp ugt, UGreaterThanEqual icmp uge, ULessThan icmp ult, \
        ULessThanEqual icmp ule, SGreaterThan icmp sgt, SGreaterThanEqual icmp sge, SLessThan icmp slt, SLessThanEqual icmp sle";
    let float_tests = "FOrdEqual fcmp oeq, FOrdNotEqual fcmp one, FOrdGreaterThan fcmp ogt, FOrdGreaterThanEqual fcmp oge, \
        FOrdLessThan fcmp olt, FOrdLessThanEqual fcmp ole, FUnordEqual fcmp ueq, FUnordNotEqual fcmp une, FUnordGreaterThan fcmp ugt, \
        FUnordGreaterThanEqual fcmp uge, FUnordLessThan fcmp ult, FUnordLessThanEqual fcmp ule, Ordered fcmp ord, Unordered fcmp uno, \
        LessOrGreater fcmp one";
    for (list, result, operand, llvm_type) in [
        (integers, "int", "int", "i32"),
        (integer_tests, "bool", "int", "i32"),
        ("FAdd fadd, FSub fsub, FMul fmul, FDiv fdiv, FRem frem", "float", "float", "float"),
        (float_tests, "bool", "float", "float"),
        ("LogicalAnd and, LogicalOr or, LogicalEqual icmp eq, LogicalNotEqual icmp ne", "bool", "bool", "i1"),
        ("PtrEqual icmp eq, PtrNotEqual icmp ne", "bool", "private_int", "ptr"),
    ] {
        let rows: Vec<_> = list.split(", ").map(|row| row.split_once(' ').unwrap()).collect();
        let code: String = rows
            .iter()
            .map(|(op, _)| format!("%{op} = Op{op} %{result} %x %y; OpName %{op} \"{op}\";"))
            .collect();
        let ir = lifted(&format!(
            "%x = OpFunctionParameter %{operand}; %y = OpFunctionParameter %{operand}; {code}"
        ));
        rows.iter().for_each(|(op, llvm)| _ = ir.has(&[&format!("%{op} = {llvm} {llvm_type} %0, %1")]));
    }
    expect(
        "%x = OpFunctionParameter %int; %f = OpFunctionParameter %float; %b = OpFunctionParameter %bool; %pair = OpTypeStruct %int %int",
        &[
            ("SNegate %int %x", "sub i32 0, %0"),
            ("Not %int %x", "xor i32 %0, -1"),
            ("LogicalNot %bool %b", "xor i1 %2, true"),
            ("FNegate %float %f", "fneg float %1"),
            ("ShiftLeftLogical %int %x %x", "and i32 %0, 31"),
            ("ShiftLeftLogical %int %x %x", "shl i32 %0, %4"),
            ("ShiftRightLogical %int %x %x", "lshr i32 %0, %4"),
            ("ShiftRightArithmetic %int %x %x", "ashr i32 %0, %4"),
            ("ShiftLeftLogical %long %a_long %x", "zext i32 %4 to i64"),
            ("Select %pair %b %a_pair %a_pair", "select i1 %2, %structtype undef"),
            ("BitReverse %int %x", "@llvm.bitreverse.i32(i32 %0)"),
            ("BitCount %int %x", "@llvm.ctpop.i32(i32 %0)"),
            ("IAddCarry %pair %x %x", "@llvm.uadd.with.overflow.i32("),
            ("ISubBorrow %pair %x %x", "@llvm.usub.with.overflow.i32("),
            ("FMod %float %f %f", "@llvm.copysign.f32("),
            ("FmaKHR %float %f %f %f", "@llvm.fma.f32("),
            ("ArithmeticFenceEXT %float %f", "@llvm.arithmetic.fence.f32("),
            ("ExpectKHR %int %x %int_1; OpAssumeTrueKHR %b", "@llvm.expect.i32(i32 %0, i32 1)"),
            ("CopyObject %bool %b; OpAssumeTrueKHR %r", "@llvm.assume(i1 %2)"),
        ],
    );
}

#[test]
fn conversions() {
    expect(
        "%x = OpFunctionParameter %int; %bfloat = OpTypeFloat 16 BFloat16KHR; %e4 = OpTypeFloat 8 Float8E4M3EXT",
        &[
            ("UConvert %long %x", "zext i32 %0 to i64"),
            ("SConvert %long %x", "sext i32 %0 to i64"),
            ("SConvert %char %x", "trunc i32 %0 to i8"),
            ("ConvertUToF %float %x", "uitofp"),
            ("ConvertSToF %float %x", "sitofp"),
            ("ConvertFToU %int %a_float", "@llvm.fptoui.sat.i32.f32("),
            ("ConvertFToS %int %a_float", "@llvm.fptosi.sat.i32.f32("),
            ("FConvert %double %a_float", "fpext"),
            ("FConvert %bfloat %a_half", "fptrunc float %…to bfloat"),
            (
                "PtrCastToGeneric %generic_int %a_local_int",
                "addrspacecast ptr addrspace(3) undef to ptr addrspace(4)",
            ),
            ("GenericCastToPtr %private_int %a_generic_int", "addrspacecast ptr addrspace(4) undef to ptr"),
            ("ConvertPtrToU %int %a_global_int", "ptrtoint ptr addrspace(1) undef to i32"),
            ("ConvertUToPtr %global_int %x", "inttoptr i32 %0"),
            ("Bitcast %short2 %x", "bitcast i32 %0 to <2 x i16>"),
            ("Bitcast %long %a_global_int", "ptrtoint"),
            ("Bitcast %global_int %a_long", "inttoptr"),
            ("Bitcast %int2 %a_global_int", "bitcast i64 %2 to <2 x i32>"),
            ("Bitcast %global_int %a_int2", "inttoptr i64 %2"),
            ("FConvert %half %a_e4", "half @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTc(i8"),
            (
                "FConvert %e4 %a_bfloat; OpDecorate %r SaturatedToLargestFloat8NormalConversionEXT",
                "i8 @_Z43__builtin_spirv_ClampConvertBF16ToE4M3INTELDF16b(bfloat",
            ),
        ],
    );
    lifted("%r = OpPtrCastToGeneric %generic_int %a_generic_int; %s = OpBitcast %global_char %a_global_int")
        .lacks(&["cast"]);
    lifted("%v = OpVariable %local_int Workgroup; %s = OpBitcast %local_char %v")
        .has(&["bitcast ptr addrspace(3) @"]);
}

#[test]
fn loads_stores_and_copies() {
    lifted(
        "%p = OpFunctionParameter %global_long3; %q = OpFunctionParameter %local_long3
         %x = OpLoad %long3 %p; OpStore %q %x Volatile|Aligned|Nontemporal 8
         OpCopyMemory %p %q Aligned 16; OpCopyMemorySized %q %p %int_5 Aligned 2 Volatile|Aligned 4",
    )
    .has(&[
        "load <3 x i64>, ptr addrspace(1) %0, align 32",
        "store volatile <3 x i64> %3, ptr addrspace(3) %1, align 8, !nontemporal !{i32 1}",
        "@llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 16 %0, ptr addrspace(3) align 16 %1, i64 24, i1 false)",
        "@llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 2 %1, ptr addrspace(1) align 4 %0, i32 5, i1 true)",
    ]);
    lifted("%x = OpLoad %int %a_global_int Aligned 4294967168").has(&["align 128"]);
}

#[test]
fn members_of_packed_and_volatile_memory_stay_so() {
    lifted(
        "%t = OpTypeStruct %char %int4; OpDecorate %t CPacked; %p = OpFunctionParameter %global_t; OpDecorate %p Volatile
         %q = OpAccessChain %global_int4 %p %int_1; %x = OpLoad %int4 %q",
    )
    .has(&["load volatile <4 x i32>, ptr addrspace(1) %2, align 1"]);
}

#[test]
fn a_volatile_member_makes_only_the_accesses_that_touch_it_volatile() {
    let group = "OpDecorate %g Volatile; %g = OpDecorationGroup; OpGroupMemberDecorate %g %t 1";
    for decoration in ["OpMemberDecorate %t 1 Volatile", group] {
        lifted(&format!(
            "%t = OpTypeStruct %char %int; {decoration}; %row = OpTypeArray %t %int_2; %u = OpTypeStruct %long %row
             %p = OpFunctionParameter %global_u
             %a = OpAccessChain %global_int %p %int_1 %int_0 %int_1; %w = OpLoad %int %a
             %b = OpAccessChain %global_t %p %int_1 %int_1; %x = OpLoad %t %b; OpCopyMemory %b %b
             %c = OpAccessChain %global_char %b %int_0; %y = OpLoad %char %c
             %d = OpAccessChain %global_long %p %int_0; %z = OpLoad %long %d
             %e = OpBitcast %global_short %b; OpStore %e %short_3"
        ))
        .has(&["load volatile i32", "load volatile %", "i1 true)", "load i8", "load i64", "store volatile i16"]);
    }
}

#[test]
fn volatile_follows_a_pointer_through_selects_and_around_loops() {
    lifted(
        "%p = OpFunctionParameter %global_int; %q = OpFunctionParameter %global_int; OpDecorate %p Volatile
         OpBranch %before; %before = OpLabel; OpBranch %loop
         %loop = OpLabel; %at = OpPhi %global_int %q %before %next %loop; OpStore %at %int_1; OpStore %q %int_2
         %next = OpSelect %global_int %a_bool %q %p; OpStore %next %int_3
         OpBranchConditional %a_bool %loop %after; %after = OpLabel",
    )
    .has(&["store volatile i32 1", "store i32 2", "store volatile i32 3"]);
}

#[test]
fn an_access_assumes_no_more_alignment_than_its_variable_has() {
    for (memory, pointer) in [
        ("OpVariable %private_int4 Function", "ptr %"),
        ("OpVariable %global_int4 CrossWorkgroup", "ptr addrspace(1) @"),
        ("OpVariableLengthArrayINTEL %private_int4 %a_long", "ptr %"),
        ("OpFunctionParameter %private_int4; OpDecorate %v FuncParamAttr ByVal", "ptr %"),
    ] {
        for (stated, assumed) in [(4, 1), (16, 16), (64, 16)] {
            let ir =
                lifted(&format!("%v = {memory}; OpDecorate %v Alignment {stated}; %x = OpLoad %int4 %v"));
            let load = ir.0.lines().find(|line| line.contains(&format!("load <4 x i32>, {pointer}")));
            assert!(load.unwrap().ends_with(&format!("align {assumed}")), "{}", ir.0);
        }
    }
}

#[test]
fn a_lane_that_shares_its_bytes_has_no_address() {
    for lane in ["OpTypeBool", "OpTypeInt 4 0", "OpTypeInt 24 0"] {
        let text = format!(
            "%lane = {lane}; %t = OpTypeVector %lane 4; %p = OpAccessChain %private_lane %a_private_t %int_2"
        );
        refused(&text, ErrorKind::Unsupported, "no address for a lane", "OpAccessChain");
    }
}

#[test]
fn access_chains() {
    expect(
        "%t = OpTypeStruct %char %int4; %any = OpTypeUntypedPointerKHR CrossWorkgroup
         %p = OpFunctionParameter %global_t; %u = OpFunctionParameter %any",
        &[
            (
                "AccessChain %global_int %p %long_1 %char_2",
                "getelementptr %structtype, ptr addrspace(1) %0, i32 0, i32 1, i8 2",
            ),
            (
                "InBoundsAccessChain %global_char %p %int_0",
                "getelementptr inbounds %structtype, ptr addrspace(1) %0, i32 0, i32 0",
            ),
            ("PtrAccessChain %global_t %p %long_5", "getelementptr %structtype, ptr addrspace(1) %0, i64 5"),
            (
                "InBoundsPtrAccessChain %global_int4 %p %long_5 %int_1",
                "getelementptr inbounds %structtype, ptr addrspace(1) %0, i64 5, i32 1",
            ),
            (
                "UntypedAccessChainKHR %any %t %u %int_1",
                "getelementptr %structtype, ptr addrspace(1) %1, i32 0, i32 1",
            ),
            (
                "UntypedInBoundsAccessChainKHR %any %int4 %u %int_1",
                "getelementptr inbounds <4 x i32>, ptr addrspace(1) %1, i32 0, i32 1",
            ),
            (
                "UntypedPtrAccessChainKHR %any %short %u %long_3",
                "getelementptr i16, ptr addrspace(1) %1, i64 3",
            ),
            (
                "UntypedInBoundsPtrAccessChainKHR %any %short %u %long_3",
                "getelementptr inbounds i16, ptr addrspace(1) %1, i64 3",
            ),
            ("Load %double %u", "load double, ptr addrspace(1) %1, align 8"),
        ],
    );
}

#[test]
fn lifetimes_mark_whole_variables_or_nothing() {
    let marked = "%v = OpVariable %private_long Function; %bytes = OpBitcast %private_char %v; OpLifetimeStart %bytes 8; OpLifetimeStop %v 0";
    lifted(marked)
        .has(&["call void @llvm.lifetime.start.p0(ptr %1)", "call void @llvm.lifetime.end.p0(ptr %1)"]);
    lifted(&format!("{marked}; OpLifetimeStart %bytes 4")).lacks(&["call void @llvm.lifetime"]);
}

#[test]
fn variable_length_arrays() {
    lifted("%s = OpSaveMemoryINTEL %private_char; %v = OpVariableLengthArrayINTEL %private_int %a_long; OpRestoreMemoryINTEL %s")
        .has(&["@llvm.stacksave.p0()", "alloca i32, i64 undef", "@llvm.stackrestore.p0(ptr %1)"]);
}

#[test]
fn composites() {
    expect(
        "%t = OpTypeStruct %char %int4; %s = OpFunctionParameter %t; %v = OpFunctionParameter %int4; %w = OpFunctionParameter %int2",
        &[
            ("CompositeExtract %int %s 1 2", "extractelement <4 x i32> %4, i32 2"),
            ("CompositeInsert %t %int_7 %s 1 3", "insertvalue %structtype %0, <4 x i32> %5, 1"),
            ("CompositeConstruct %t %char_1 %v", "insertvalue %structtype %4, <4 x i32> %1, 1"),
            ("CompositeConstruct %int3 %int_9 %w", "insertelement <3 x i32> %7, i32 %5, i32 2"),
            ("VectorExtractDynamic %int %v %a_long", "extractelement <4 x i32> %1, i64 %4"),
            ("VectorInsertDynamic %int4 %v %int_7 %a_char", "insertelement <4 x i32> %1, i32 7, i8 %4"),
            (
                "VectorShuffle %int3 %w %v 1 2 0xFFFFFFFF",
                "shufflevector <4 x i32> %4, <4 x i32> %1, <3 x i32> <i32 1, i32 4, i32 4>",
            ),
        ],
    );
}

#[test]
fn branches_and_phis() {
    lifted(
        "%n = OpFunctionParameter %long; OpName %join \"join\"; OpName %other \"other\"; OpName %entry \"entry\"; OpName %next \"next\"
         OpSelectionMerge %join None; OpSwitch %n %join 4294967296 %join 7 %other
         %other = OpLabel; OpUnreachable
         %join = OpLabel; %x = OpPhi %int %int_1 %entry %next %join; %next = OpIAdd %int %x %x
         OpBranchConditional %a_bool %join %end 3 4; %end = OpLabel",
    )
    .has(&[
        "i64 4294967296, label %join",
        "phi i32 [ 1, %entry ], [ 1, %entry ], [ %next, %join ]",
        "unreachable",
        "br i1 false, label %join, …!prof !{!\"branch_weights\", i32 3, i32 4}",
    ]);
}

#[test]
fn a_block_may_stand_before_its_dominator() {
    lifted(
        "OpName %x \"x\"; OpBranch %first; %dead = OpLabel; OpBranch %deader
         %unused = OpLabel; %z = OpNot %int %y; OpUnreachable; %deader = OpLabel; %w = OpNot %int %z; OpBranch %dead
         %second = OpLabel; %y = OpIMul %int %x %x; OpBranch %end
         %first = OpLabel; %x = OpIAdd %int %a_int %int_1; OpBranch %second; %end = OpLabel",
    )
    .has(&["mul i32 %x, %x", "xor i32 %"]);
}

#[test]
fn loop_controls_go_on_the_latch() {
    for (control, hints) in [
        ("Unroll", "!{!\"llvm.loop.unroll.enable\"}"),
        ("DontUnroll|DependencyInfinite", "!{!\"llvm.loop.unroll.disable\"}, !{!\"llvm.loop.ivdep.enable\"}"),
        ("Unroll|PartialCount 4", "!{!\"llvm.loop.unroll.count\", i32 4}"),
        ("Unroll|PartialCount 1", "!{!\"llvm.loop.unroll.full\"}"),
        (
            "DependencyLength|MinIterations|MaxIterations|IterationMultiple|PeelCount|PartialCount 2 3 4 5 6 7",
            "!{!\"llvm.loop.ivdep.safelen\", i32 2}, !{!\"llvm.loop.unroll.count\", i32 7}",
        ),
        (
            "InitiationIntervalINTEL|LoopCoalesceINTEL 2 0",
            "!{!\"llvm.loop.ii.count\", i32 2}, !{!\"llvm.loop.coalesce.enable\"}",
        ),
    ] {
        let ir = lifted(&format!(
            "OpBranch %head; %head = OpLabel; OpLoopMerge %end %latch {control}; OpBranchConditional %a_bool %latch %end
             %latch = OpLabel; OpBranch %head; %end = OpLabel"
        ));
        assert_eq!(
            ir.has(&[&format!("br label %1, !llvm.loop distinct !{{self, {hints}}}")]).count("!llvm.loop"),
            1
        );
    }
}

#[test]
fn fast_math_flags() {
    for (mode, flags) in [
        ("NotNaN|NotInf", "nnan ninf"),
        ("NSZ|AllowRecip", "nsz arcp"),
        ("AllowContract|AllowReassoc|AllowTransform", "reassoc contract"),
        ("Fast", "fast"),
    ] {
        let ir = lifted(&format!(
            "%g = OpDecorationGroup; OpDecorate %g FPFastMathMode {mode}; OpGroupDecorate %g %sum %negated %less %root
             %sum = OpFAdd %float %a_float %a_float; %negated = OpFNegate %float %sum
             %less = OpFOrdLessThan %bool %sum %sum; %root = OpExtInst %float %std sqrt %sum"
        ));
        ["fadd", "fneg", "fcmp", "call"]
            .iter()
            .for_each(|operation| _ = ir.has(&[&format!("{operation} {flags} ")]));
    }
    let alone = "%x = OpFAdd %float %a_float %a_float; OpDecorate %x FPFastMathMode AllowTransform";
    refused(alone, ErrorKind::InvalidInput, "AllowTransform needs", "OpFAdd");
}

#[test]
fn fast_math_defaults_go_by_type() {
    lifted(
        "OpExecutionModeId %k FPFastMathDefault %float %int_3; %x = OpFAdd %float4 %a_float4 %a_float4
         %y = OpFSub %double %a_double %a_double; %z = OpFMul %float %a_float %a_float; OpDecorate %z FPFastMathMode NSZ",
    )
    .has(&["fadd nnan ninf <4 x float>", "fsub double", "fmul nsz float", "!spirv.ExecutionMode = !{!{ptr @k, i32 6028, float poison, i32 3}}"]);
}

#[test]
fn cooperative_matrices_are_worked_on_by_calls() {
    let name = "PU3AS143__spirv_CooperativeMatrixKHR__float_3_8_8_2";
    lifted(
        "%t = OpTypeCooperativeMatrixKHR %float %int_3 %int_8 %int_8 %int_2; %ones = OpConstantComposite %t %float_1
         %v = OpVariable %private_t Function; %m = OpCooperativeMatrixLoadKHR %t %a_global_float %int_0 %int_8
         %sum = OpFAdd %t %m %ones; %twice = OpMatrixTimesScalar %t %sum %float_2; %n = OpCooperativeMatrixLengthKHR %int %t
         %cell = OpAccessChain %private_float %v %int_1; %half_t = OpTypeCooperativeMatrixKHR %half %int_3 %int_8 %int_8 %int_2
         %narrow = OpFConvert %half_t %twice",
    )
    .has(&[
        "@_Z26__spirv_CompositeConstructf(float 1.0",
        &format!("__spirv_CooperativeMatrixLoadKHR_R{name}PU3AS1fii("),
        &format!("@_Z12__spirv_FAdd{name}S1_("),
        &format!("__spirv_MatrixTimesScalar{name}f("),
        &format!("__spirv_CooperativeMatrixLengthKHR{name}("),
        &format!("__spirv_AccessChainP{name}i("),
        "__spirv_FConvert_RPU3AS142__spirv_CooperativeMatrixKHR__half",
    ]);
}

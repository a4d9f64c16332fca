//! What SPIR-V leaves open is some value. It must not become poison, nor a promise that the module does not make.

use spirvpasses::lift::Options;

use crate::support::*;

#[test]
fn a_conversion_out_of_range_saturates() {
    expect_optimized("int", "%z = OpConvertFToS %int %float_1e20", &[i32::MAX]);
    expect_optimized("char", "%z = OpConvertFToU %char %double_m3", &[0u8]);
    let lanes = "%x = OpConstantComposite %float2 %float_m1e20 %float_m2p5";
    expect_optimized("short2", &format!("{lanes}; %z = OpConvertFToS %short2 %x"), &[i16::MIN, -2]);
    expect_optimized("short", "%z = OpSpecConstantOp %short ConvertFToU %float_1e9", &[u16::MAX]);
}

#[test]
fn an_unspecified_value_is_gone_once_it_is_masked() {
    let vectors = "%v = OpConstantComposite %int4 %int_1 %int_2 %int_3 %int_4
        %w = OpConstantComposite %int3 %int_1 %int_2 %int_3; %inf = OpConstant %float 0x1p+128";
    for code in [
        "%x = OpShiftLeftLogical %int %int_1 %int_32",
        "%x = OpShiftRightLogical %int %int_1 %long_99",
        "%x = OpShiftRightArithmetic %int %int_1 %char_200",
        "%x = OpSpecConstantOp %int ShiftLeftLogical %int_1 %int_40",
        "%odd = OpTypeInt 24 0; %one = OpConstant %odd 1; %y = OpShiftLeftLogical %odd %one %int_24; %x = OpUConvert %int %y",
        "%x = OpVectorExtractDynamic %int %v %int_4",
        "%x = OpVectorExtractDynamic %int %w %long_3",
        "%y = OpVectorInsertDynamic %int3 %w %int_9 %int_3; %x = OpCompositeExtract %int %y 1",
        "%y = OpVectorShuffle %int2 %v %w 0xffffffff 1; %x = OpCompositeExtract %int %y 0",
        "%y = OpExtInst %float %std fmin_common %inf %float_1; %x = OpBitcast %int %y",
        "%shared = OpVariable %local_int Workgroup; %x = OpLoad %int %shared",
    ] {
        let masked = "%none = OpBitwiseAnd %int %x %int_0; %z = OpIAdd %int %none %int_7";
        expect_optimized("int", &format!("{vectors}; {code}; {masked}"), &[7]);
    }
}

#[test]
fn what_is_in_range_is_not_masked_again() {
    let ir = lifted(
        "%x = OpFunctionParameter %int; %v = OpFunctionParameter %int2; %count = OpBitwiseAnd %int %x %int_31
         %a = OpShiftLeftLogical %int %x %count; %b = OpShiftLeftLogical %int %x %int_31
         %counts = OpConstantComposite %int2 %int_0 %int_31; %c = OpShiftRightLogical %int2 %v %counts
         %d = OpVectorExtractDynamic %int %v %int_1",
    );
    assert_eq!(ir.count(" = and "), 1);
}

#[test]
fn a_branch_on_an_undefined_value_goes_one_way_or_the_other() {
    let arms = "%yes = OpLabel; OpBranch %end; %no = OpLabel; OpBranch %end; %end = OpLabel; %z = OpCopyObject %int %int_7";
    for branch in [
        "OpBranchConditional %a_bool %yes %no",
        "OpSwitch %a_int %no 1 %yes",
        "OpBranch %next; %next = OpLabel; %c = OpPhi %bool %a_bool %entry; OpBranchConditional %c %yes %no",
    ] {
        lifted(&format!("{branch}; {arms}")).lacks(&["undef"]);
        expect_optimized("int", &format!("{branch}; {arms}"), &[7]);
    }
}

#[test]
fn a_pointer_with_a_greatest_offset_may_be_null() {
    let code = "%t = OpTypeFunction %int %private_int; %null = OpConstantNull %private_int
        %f = OpFunction %int DontInline %t; %p = OpFunctionParameter %private_int
        %start = OpLabel; %is_null = OpPtrEqual %bool %p %null; OpBranchConditional %is_null %none %some
        %some = OpLabel; %held = OpLoad %int %p; OpReturnValue %held; %none = OpLabel; OpReturnValue %int_7; OpFunctionEnd
        OpDecorate %p MaxByteOffset 4; %z = OpFunctionCall %int %f %null";
    expect_optimized("int", code, &[7]);
}

#[test]
fn a_division_has_the_error_that_opencl_allows() {
    let division = |ty: &str, decoration: &str| {
        lifted_with(&format!("%q = OpFDiv %{ty} %a_{ty} %a_{ty}; {decoration}"), friendly())
    };
    division("float", "").has(&["fdiv float…!fpmath !{float 2.500000e+00}"]);
    division("float4", "").has(&["fdiv <4 x float>…!fpmath !{float 2.500000e+00}"]);
    division("float", "OpDecorate %q FPMaxErrorDecorationINTEL 1").has(&["!fpmath !{float 1.000000e+00}"]);
    for (ty, decoration) in [
        ("double", ""),
        ("half", ""),
        ("float", "OpDecorate %q FPRoundingMode RTE"),
        ("float", "OpDecorate %q FPMaxErrorDecorationINTEL 0.5"),
    ] {
        division(ty, decoration).has(&["fdiv"]).lacks(&["!fpmath"]);
    }
    // A root stays a call of the library, which has the same error as the instruction.
    for options in [Options::default(), friendly()] {
        lifted_with("%r = OpExtInst %float %std sqrt %a_float", options)
            .has(&["sqrtf"])
            .lacks(&["llvm.sqrt"]);
    }
}

const POISON: &str = "OpCapability PoisonFreezeKHR; OpExtension \"SPV_KHR_poison_freeze\"; OpExecutionMode %k ArithmeticPoisonKHR";

#[test]
fn a_module_that_knows_poison_gets_the_plain_instructions() {
    lifted(&format!(
        "{POISON}; %x = OpFunctionParameter %int; %a = OpShiftLeftLogical %int %x %x; %b = OpConvertFToS %int %a_float
         %none = OpPoisonKHR %int2; %c = OpFreezeKHR %int2 %none; %d = OpSDiv %int %x %int_3"
    ))
    .has(&["shl i32 %0, %0", "fptosi float", "freeze <2 x i32> poison", "sdiv i32 %0, 3"])
    .lacks(&["spirv.ExecutionMode"]);
}

#[test]
fn there_a_bad_divisor_only_gives_poison() {
    let operands = "%left = OpConstantComposite %int4 %int_2147483648 %int_7 %int_7 %int_7; %none = OpPoisonKHR %int4
        %some = OpConstantComposite %int4 %int_4294967295 %int_0 %int_4294967295 %int_2
        %right = OpVectorShuffle %int4 %some %none 0 1 2 3; %worse = OpVectorShuffle %int4 %some %none 4 5 2 3";
    for (op, expected) in
        [("SDiv", [-7, 3]), ("SRem", [0, 1]), ("SMod", [0, 1]), ("UDiv", [0, 3]), ("UMod", [7, 1])]
    {
        for divisor in ["right", "worse"] {
            let code =
                format!("%all = Op{op} %int4 %left %{divisor}; %z = OpVectorShuffle %int2 %all %all 2 3");
            expect_optimized("int2", &format!("{POISON}; {operands}; {code}"), &expected);
        }
    }
}

#[test]
fn nothing_follows_an_abort() {
    let code = "%t = OpTypeFunction %void; %f = OpFunction %void DontInline %t; %start = OpLabel; OpAbortKHR %int %int_1
        OpFunctionEnd; OpStore %out %int_7; %r = OpFunctionCall %void %f; %z = OpCopyObject %int %int_8";
    expect_optimized("int", code, &[7]);
}

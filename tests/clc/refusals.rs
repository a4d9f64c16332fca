//! What OpenCL C cannot express, and modules that break the rules.

use spirvpasses::clc::{self, ClStd, Options};
use spirvpasses::{Error, ErrorKind};

use crate::assembly::{assemble, function, kernel, refusal, writing};

#[track_caller]
fn assert_names(error: &Error, kind: ErrorKind, cause: &str, instruction: &str) {
    let place = &error.diagnostics()[0].place;
    let is_there = place.word_offset.is_some()
        && place.instruction.as_ref().is_some_and(|text| text.contains(instruction));
    assert!(
        error.kind() == kind && error.to_string().contains(cause) && is_there,
        "{cause}: {:?}: {error}",
        error.kind()
    );
}

#[test]
fn a_shader_is_refused_at_its_capability() {
    let text = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n%void = OpTypeVoid
        %type = OpTypeFunction %void\n%main = OpFunction %void None %type\n%entry = OpLabel\nOpReturn\nOpFunctionEnd";
    let error = clc::translate(&testkit::assemble(text, "1.0"), &Options::default()).expect_err("a refusal");
    assert_names(&error, ErrorKind::Unsupported, "shader", "OpCapability Shader");
    assert_eq!(error.diagnostics()[0].place.word_offset, Some(5));
}

#[test]
fn what_c_cannot_say_is_named_with_its_offset() {
    let image = "%image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly\n";
    let import = "OpDecorate %f LinkageAttributes \"llvm.foo\" Import; %t = OpTypeFunction %void
    %f = OpFunction %void None %t; OpFunctionEnd\n";
    for (text, cause, instruction) in [
        (writing("%x = OpDPdx %float %float_1"), "OpDPdx", "OpDPdx"),
        (writing("OpKill").replace("OpReturn", ""), "OpKill", "OpKill"),
        (writing("%odd = OpTypeInt 24 0; %x = OpUConvert %odd %uint_1"), "OpTypeInt 24", "OpUConvert"),
        (writing("%x = OpIAdd %uint5 %null_uint5 %null_uint5"), "OpTypeVector", "OpIAdd"),
        (
            writing("%own = OpConstantFunctionPointerINTEL %p_uchar %test; %x = OpCopyObject %p_uchar %own"),
            "cannot express OpConstantFunctionPointerINTEL",
            "OpConstantFunctionPointerINTEL",
        ),
        (writing("%x = OpFunctionCall %void %test %out"), "recursion", "OpFunctionCall"),
        (writing("OpControlBarrier %uint_1 %uint_1 %uint_0"), "execution scope Device", "OpControlBarrier"),
        (writing("%x = OpBitcast %l_uint %out"), "from global to local", "OpBitcast"),
        (
            writing("%glsl = OpExtInstImport \"GLSL.std.450\"; %x = OpExtInst %float %glsl Sin %float_1"),
            "GLSL.std.450",
            "OpExtInst",
        ),
        (writing("OpExecutionMode %test RoundingModeRTZ 32"), "RoundingModeRTZ", "OpExecutionMode"),
        (writing("OpExecutionMode %test DenormPreserve 32"), "DenormPreserve", "OpExecutionMode"),
        (kernel(&[("own", "p_uint")], ""), "points to private memory", "OpFunctionParameter"),
        (import.to_owned() + &writing("%x = OpFunctionCall %void %f"), "llvm.foo", "OpFunction"),
        (
            image.to_owned()
                + &kernel(
                    &[("it", "image")],
                    "%box = OpTypeStruct %image; %x = OpCompositeConstruct %box %it",
                ),
            "inside an aggregate",
            "OpCompositeConstruct",
        ),
        (
            "OpDecorate %at BuiltIn FragCoord; %at = OpVariable %i_float4 Input\n".to_owned()
                + &writing("%x = OpLoad %float4 %at"),
            "OpVariable",
            "OpLoad",
        ),
        (
            "OpMemberDecorate %gap 1 Offset 8; %gap = OpTypeStruct %uint %uint\n".to_owned()
                + &writing("%x = OpVariable %p_gap Function"),
            "Offset",
            "OpVariable",
        ),
    ] {
        assert_names(&refusal(&text), ErrorKind::Unsupported, cause, instruction);
    }
}

#[test]
fn broken_rules_are_named_with_their_offset() {
    let other = function("other", "void", &[("foreign", "uint")], "OpReturn");
    for (text, cause, instruction) in [
        (writing("%x = OpIAdd %uint %uint_1 %float_1"), "mismatched types", "OpIAdd"),
        (writing("OpStore %out %ulong_1"), "mismatched types", "OpStore"),
        (writing("%x = OpIAdd %uint %x %uint_1"), "defined before its use", "OpIAdd"),
        (writing("%x = OpIAdd %uint %uint %uint"), "is not a value", "OpIAdd"),
        (other + &writing("OpStore %out %foreign"), "another function", "OpStore"),
        (writing("%x = OpCompositeExtract %uint %null_uint2 2"), "past the end", "OpCompositeExtract"),
        (writing("OpBranch %uint_1; %next = OpLabel"), "no block", "OpLabel"),
        (writing("%next = OpLabel"), "no terminator", "OpLabel"),
        (writing("OpBranch %next; %next = OpLabel; %x = OpPhi %uint %uint_1 %next"), "no value for", "OpPhi"),
        (writing("OpSwitch %uint_1 %next 1 %next 1 %next; %next = OpLabel"), "two cases", "OpSwitch"),
        (writing("%cycle = OpTypeStruct %cycle"), "declared before its use", "OpTypeStruct"),
        (
            writing("OpTypeForwardPointer %loop Function; %loop = OpTypePointer Function %loop"),
            "must point to a struct",
            "OpTypeForwardPointer",
        ),
        (
            writing("%cycle = OpSpecConstantOp %uint IAdd %cycle %cycle"),
            "defined before its use",
            "OpSpecConstantOp",
        ),
        (writing("%x = OpLoad %uint %out Aligned 3"), "power of two", "OpLoad"),
    ] {
        assert_names(&refusal(&text), ErrorKind::InvalidInput, cause, instruction);
    }
}

#[test]
fn the_ceiling_refuses_what_needs_more_and_raises_nothing() {
    let ceiling =
        |text: &str, version| clc::translate(&assemble(text), &Options::default().max_cl_std(version));
    let generic = writing("OpName %test \"caster\"; %x = OpPtrCastToGeneric %x_uint %out");
    let error = ceiling(&generic, ClStd::V1_2).expect_err("a refusal");
    assert_names(&error, ErrorKind::NeedsVersion, "--cl-std=CL2.0", "OpPtrCastToGeneric");
    assert_eq!(error.diagnostics()[0].place.function.as_deref(), Some("caster"));
    assert_eq!(ceiling(&generic, ClStd::V3_0).expect("source").cl_std, ClStd::V2_0);
    assert_eq!(ceiling(&writing(""), ClStd::V3_0).expect("source").cl_std, ClStd::V1_2);
}

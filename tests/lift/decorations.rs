//! Decorations as flags, attributes, annotations and metadata.

use spirvpasses::ErrorKind;

use crate::support::*;

#[test]
fn parameter_attributes() {
    for (ty, decoration, llvm) in [
        ("char", "FuncParamAttr Zext", "i8 zeroext"),
        ("short", "FuncParamAttr Sext", "i16 signext"),
        ("private_int4", "FuncParamAttr ByVal", "ptr byval(<4 x i32>)"),
        ("private_int", "FuncParamAttr Sret", "ptr sret(i32)"),
        ("private_int", "FuncParamAttr NoAlias", "ptr noalias"),
        ("private_int", "FuncParamAttr NoCapture", "ptr captures(none)"),
        ("private_int", "FuncParamAttr NoWrite", "ptr readonly"),
        ("private_int", "FuncParamAttr NoReadWrite; OpDecorate %p FuncParamAttr NoWrite", "ptr readnone"),
        ("private_int", "Alignment 64", "ptr align 64"),
        ("private_int", "MaxByteOffset 12", "ptr"),
        ("private_int", "FuncParamAttr Zext", "ptr"),
        ("int2", "FuncParamAttr Sext", "<2 x i32>"),
        ("int", "FuncParamAttr NoAlias", "i32"),
    ] {
        lifted(&format!(
            "%t = OpTypeFunction %void %{ty}; %f = OpFunction %void None %t; %p = OpFunctionParameter %{ty}; OpFunctionEnd
             OpDecorate %f LinkageAttributes \"f\" Import; OpDecorate %p {decoration}; %r = OpFunctionCall %void %f %a_{ty}"
        ))
        .has(&[&format!("declare spir_func void @f({llvm})"), &format!("call spir_func void @f({llvm} undef)")]);
    }
    lifted(
        "%t = OpTypeFunction %char; %f = OpFunction %char None %t; OpFunctionEnd
         OpDecorate %f LinkageAttributes \"f\" Import; OpDecorate %f FuncParamAttr Sext",
    )
    .has(&["declare spir_func signext i8 @f()"]);
}

#[test]
fn alignments_and_offsets_by_id() {
    lifted(
        "%p = OpFunctionParameter %global_int; %v = OpVariable %private_int Function; %w = OpVariable %private_int Function
         OpDecorateId %p AlignmentId %int_32; OpDecorateId %p MaxByteOffsetId %long_100
         OpDecorateId %v AlignmentId %int_64; OpDecorate %w Alignment 128",
    )
    .has(&["@k(ptr addrspace(1) align 32 %0)", "alloca i32, align 64", "alloca i32, align 128"]);
}

#[test]
fn wrapping_is_ruled_out_only_where_it_is_said() {
    lifted(
        "%x = OpFunctionParameter %int; %plain = OpIMul %int %x %x
         %sum = OpIAdd %int %plain %int_0; OpDecorate %sum NoSignedWrap; OpDecorate %sum NoUnsignedWrap
         %shifted = OpShiftLeftLogical %int %x %x; OpDecorate %shifted NoUnsignedWrap
         %negated = OpSNegate %int %x; OpDecorate %negated NoSignedWrap",
    )
    .has(&["mul i32", "add nuw nsw i32", "shl nuw i32", "sub nsw i32 0"]);
}

#[test]
fn user_semantics_are_annotations() {
    lifted(
        "%t = OpTypeStruct %int %int; %v = OpVariable %private_t Function; %g = OpVariable %global_int CrossWorkgroup; OpName %g \"g\"
         OpDecorateString %v UserSemantic \"local\"; OpDecorateString %g UserSemantic \"global\"; OpDecorateString %k UserSemantic \"kernel\"
         %group = OpDecorationGroup; OpDecorateString %group UserSemantic \"member\"; OpGroupMemberDecorate %group %t 1
         %first = OpAccessChain %private_int %v %int_0; %second = OpAccessChain %private_int %v %int_1; OpStore %second %int_5
         %cast = OpPtrCastToGeneric %generic_int %first; OpDecorateString %cast UserSemantic \"pointer\"",
    )
    .has(&[
        "c\"local\\00\", section \"llvm.metadata\"",
        "c\"member\\00\"",
        "call void @llvm.var.annotation.p0.p1(ptr %1,",
        "%4 = call ptr @llvm.ptr.annotation.p0.p1(ptr %3,",
        "store i32 5, ptr %4",
        "@llvm.ptr.annotation.p4.p1(",
        "@llvm.global.annotations = appending …(ptr @k to…@g",
    ]);
}

#[test]
fn a_member_of_a_continued_struct_is_annotated() {
    lifted(
        "%n = OpTypeInt 32 0; %t = OpTypeStruct %char; OpTypeStructContinuedINTEL %n %n
         OpMemberDecorateString %t 2 UserSemantic \"last\"; %p = OpAccessChain %private_n %a_private_t %int_2",
    )
    .has(&["c\"last\\00\"", "call ptr @llvm.ptr.annotation"]);
}

#[test]
fn friendly_ir_keeps_all_decorations() {
    let text = "%g = OpVariable %global_int CrossWorkgroup %int_1; OpDecorate %g LinkageAttributes \"v\" Export
        %x = OpIAdd %int %a_int %a_int; %copy = OpCopyObject %int %x; OpDecorate %copy Uniform; OpDecorate %x NoSignedWrap
        %t = OpTypeFunction %void %int %int; %f = OpFunction %void None %t; %p = OpFunctionParameter %int; %q = OpFunctionParameter %int
        %b = OpLabel; OpReturn; OpFunctionEnd; OpDecorate %q FuncParamAttr Sext";
    lifted_with(text, friendly()).has(&[
        "@v = …!spirv.Decorations !{!{i32 41, !\"v\", i32 0}}",
        "add nsw i32 undef, undef, !spirv.Decorations !{!{i32 4469}}",
        "spir_func void @0(…!spirv.ParameterDecorations !{!{}, !{!{i32 38, i32 1}}}",
    ]);
    lifted(text).lacks(&["!spirv.Decorations", "spir_func…!spirv.ParameterDecorations"]);
}

#[test]
fn vendor_decorations_that_need_no_code() {
    lifted(
        "%p = OpPtrAccessChain %global_int %a_global_int %int_1; OpDecorate %p CacheControlLoadINTEL 0 CachedINTEL
         %x = OpFDiv %float %a_float %a_float; %y = OpExtInst %float %std sin %x
         OpDecorate %x FPMaxErrorDecorationINTEL 2.5; OpDecorate %y FPMaxErrorDecorationINTEL 4",
    )
    .has(&["!spirv.Decorations !{!{i32 6442, i32 0, i32 1}}", "!fpbuiltin-max-error !{!\"2.500000\"}", "\"fpbuiltin-max-error\"=\"4.000000\""]);
}

#[test]
fn a_rounding_mode_is_never_dropped() {
    let text = "%x = OpFDiv %float %a_float %a_float; OpDecorate %x FPRoundingMode RTZ";
    lifted(text).has(&["call…__spirv_FDiv…!spirv.Decorations !{!{i32 39, i32 1}}"]);
    lifted_with(text, friendly()).has(&["fdiv…!spirv.Decorations !{!{i32 39, i32 1}}"]);
    refused(&text.replace("FDiv", "FAdd"), ErrorKind::Unsupported, "can only round a conversion", "OpFAdd");
}

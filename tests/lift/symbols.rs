//! Variables, functions, linkage and built-in variables.

use spirvpasses::ErrorKind;
use spirvpasses::lift::{BuiltinFormat, Options};

use crate::support::*;

#[test]
fn local_variables_are_allocas() {
    lifted("%v = OpVariable %private_int Function %int_5; OpName %v \"v\"")
        .has(&["%v = alloca i32, align 4", "store i32 5, ptr %v"]);
}

#[test]
fn global_variables() {
    let text = "%own = OpTypePointer Private %int; %text = OpTypeArray %char %int_2; %hi = OpConstantComposite %text %char_104 %char_0";
    for (variable, decoration, llvm) in [
        ("%local_int Workgroup", "Alignment 16", "internal addrspace(3) global i32 undef, align 16"),
        (
            "%global_int CrossWorkgroup %int_3",
            "LinkageAttributes \"\" Export",
            "internal addrspace(1) global i32 3",
        ),
        ("%own Private %int_3", "Constant", "internal constant i32 3"),
        ("%global_int CrossWorkgroup", "Restrict", "internal addrspace(1) global i32 0"),
        ("%global_int CrossWorkgroup %int_3", "Constant", "internal addrspace(1) constant i32 3"),
        (
            "%constant_text UniformConstant %hi",
            "Constant",
            "internal unnamed_addr addrspace(2) constant [2 x i8] c\"h\\00\"",
        ),
        ("%global_int CrossWorkgroup", "LinkageAttributes \"v\" Import", "external addrspace(1) global i32"),
        (
            "%global_int CrossWorkgroup %int_3",
            "LinkageAttributes \"v\" Import",
            "available_externally addrspace(1) global i32 3",
        ),
        ("%global_int CrossWorkgroup %int_3", "LinkageAttributes \"v\" Export", "addrspace(1) global i32 3"),
        ("%global_int CrossWorkgroup", "LinkageAttributes \"v\" Export", "common addrspace(1) global i32 0"),
        (
            "%global_int CrossWorkgroup %int_3",
            "LinkageAttributes \"v\" LinkOnceODR",
            "linkonce_odr addrspace(1) global i32 3",
        ),
    ] {
        lifted(&format!("{text}; %v = OpVariable {variable}; OpName %v \"v\"; OpDecorate %v {decoration}"))
            .has(&[&format!("@v = {llvm}")]);
    }
}

#[test]
fn llvm_s_own_lists_are_appending() {
    for name in ["llvm.used", "llvm.compiler.used"] {
        lifted(&format!(
            "%x = OpVariable %global_int CrossWorkgroup; OpName %x \"x\"; %t = OpTypeArray %global_int %int_1
             %c = OpConstantComposite %t %x; %v = OpVariable %global_t CrossWorkgroup %c; OpDecorate %v LinkageAttributes \"{name}\" Export"
        ))
        .has(&[&format!("@{name} = appending addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @x]")]);
    }
}

const HELPER: &str = "%none = OpTypeFunction %void; %f = OpFunction %void CONTROL %none; %b = OpLabel; OpReturn; OpFunctionEnd";

#[test]
fn functions() {
    for (control, decoration, llvm) in [
        ("None", "OpName %f \"f\"", "define internal spir_func void @f() { convergent nounwind }"),
        (
            "Inline",
            "OpDecorate %f LinkageAttributes \"f\" Export",
            "define spir_func void @f() { alwaysinline",
        ),
        (
            "DontInline",
            "OpDecorate %f LinkageAttributes \"f\" LinkOnceODR",
            "define linkonce_odr spir_func void @f() {…noinline",
        ),
        (
            "OptNoneEXT|Inline",
            "OpDecorate %f LinkageAttributes \"f\" Import",
            "define available_externally …noinline nounwind optnone }",
        ),
    ] {
        lifted(&format!(
            "{}; {decoration}; %r = OpFunctionCall %void %f",
            HELPER.replace("CONTROL", control)
        ))
        .has(&[llvm, "call spir_func void @f()", "define spir_kernel void @k()"]);
    }
    lifted("%none = OpTypeFunction %int; %f = OpFunction %int None %none; OpFunctionEnd; OpDecorate %f LinkageAttributes \"f\" Import")
        .has(&["declare spir_func i32 @f()"]);
}

#[test]
fn debug_names_never_take_a_name_that_matters() {
    let helper = HELPER.replace("CONTROL", "None");
    lifted(&format!("{helper}; OpName %f \"k\""))
        .has(&["spir_kernel void @k()", "internal spir_func void @k.1()"]);
    lifted(&format!("{helper}; OpName %f \"_Z4sqrtf\"; %x = OpExtInst %float %std sqrt %a_float"))
        .has(&["declare spir_func float @_Z4sqrtf("]);
    lifted(&format!("{helper}; OpName %f \"llvm.trap\""))
        .has(&["define internal spir_func void @_llvm.trap()"]);
}

const WRAPPED: &str = "
    %takes_int = OpTypeFunction %void %global_int
    %inner = OpFunction %void None %takes_int; %q = OpFunctionParameter %global_int; %b = OpLabel; OpStore %q %int_1; OpReturn; OpFunctionEnd
    %outer = OpFunction %void None %takes_int; %r = OpFunctionParameter %global_int; %c = OpLabel
    %call = OpFunctionCall %void %inner %r; OpReturn; OpFunctionEnd
    OpDecorate %inner LinkageAttributes \"sum\" Export; OpEntryPoint Kernel %outer \"sum\"; OpExecutionMode %outer LocalSize 1 2 3";

#[test]
fn an_entry_point_is_merged_with_its_namesake() {
    lifted(WRAPPED)
        .has(&["define spir_kernel void @sum(…!reqd_work_group_size !{i32 1, i32 2, i32 3}", "store i32 1"])
        .lacks(&["call"]);
}

#[test]
fn a_kernel_keeps_what_it_takes_by_value() {
    let outer =
        format!("{WRAPPED}; OpDecorate %r FuncParamAttr ByVal").replace("%global_int", "%private_int");
    lifted(&outer).has(&["define spir_kernel void @sum(ptr byval(i32)", "call spir_func"]);
    lifted(&format!("{outer}; OpDecorate %q FuncParamAttr ByVal"))
        .has(&["define spir_kernel void @sum(ptr byval(i32)"])
        .lacks(&["call"]);
}

#[test]
fn a_kernel_that_is_called_or_has_two_names_gets_a_twin() {
    let called = lifted(&format!("{WRAPPED}; %again = OpFunctionCall %void %inner %a_global_int"));
    called
        .has(&["define spir_kernel void @sum(…!reqd_work_group_size", "define internal spir_func void @0("]);
    assert_eq!(called.count("call spir_func void @0("), 2);
    let two = lifted("OpEntryPoint Kernel %k \"other\"");
    two.has(&["spir_kernel void @k()", "spir_kernel void @other()"]);
    assert_eq!(two.count("call spir_func void @0()"), 2);
}

#[test]
fn emulated_intrinsics_are_restored() {
    let emulated = |name: &str, result: &str, types: &[&str], arguments: &str| {
        let parameters: String =
            types.iter().zip(0..).map(|(ty, n)| format!("%p{n} = OpFunctionParameter {ty};")).collect();
        lifted(&format!(
            "%pair = OpTypeStruct %int %bool; %yes = OpConstantTrue %bool; %t = OpTypeFunction {result} {}
             %f = OpFunction {result} None %t; {parameters} %b = OpLabel; OpUnreachable; OpFunctionEnd
             OpName %f \"spirv.{name}\"; %r = OpFunctionCall {result} %f {arguments}",
            types.join(" ")
        ))
    };
    emulated("llvm_bswap_i32", "%int", &["%int"], "%int_1").has(&["call i32 @llvm.bswap.i32(i32 1)"]);
    emulated("llvm_umul_with_overflow_i32", "%pair", &["%int"; 2], "%int_1 %int_2")
        .has(&["call { i32, i1 } @llvm.umul.with.overflow.i32("]);
    let memset = ["%global_char", "%char", "%long", "%bool"];
    emulated("llvm_memset_p1i8_i64.volatile", "%void", &memset, "%a_global_char %char_1 %long_9 %yes")
        .has(&["call void @llvm.memset.p1.i64(ptr addrspace(1) undef, i8 1, i64 9, i1 true)"]);
    emulated("llvm_bswap_i32", "%float", &["%float"], "%float_1")
        .has(&["call spir_func float @spirv.llvm_bswap_i32("]);
}

const ID: &str = "%id = OpVariable %input_long3 Input; OpDecorate %id BuiltIn GlobalInvocationId; OpDecorate %id LinkageAttributes \"any\" Import";

#[test]
fn built_in_variables_are_calls_or_globals() {
    let text = format!("{ID}; %all = OpLoad %long3 %id; %y = OpCompositeExtract %long %all 1");
    assert_eq!(lifted(&text).has(&["call spir_func i64 @_Z13get_global_idj(i32 1)"]).count("call"), 1);
    lifted_with(&text, friendly())
        .has(&["call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 1)"]);
    lifted_with(&text, friendly().builtin_format(BuiltinFormat::Global)).has(&[
        "@__spirv_BuiltInGlobalInvocationId = external addrspace(7) global <3 x i64>",
        "load <3 x i64>, ptr addrspace(7)",
    ]);
    let scalar =
        "%n = OpVariable %input_long Input; OpDecorate %n BuiltIn GlobalLinearId; %x = OpLoad %long %n";
    lifted_with(scalar, friendly()).has(&["call spir_func i64 @_Z29__spirv_BuiltInGlobalLinearIdv()"]);
}

#[test]
fn a_32_bit_module_has_32_bit_sizes() {
    lifted(
        "OpMemoryModel Physical32 OpenCL; %id = OpVariable %input_int3 Input; OpDecorate %id BuiltIn WorkgroupId
         %all = OpLoad %int3 %id; %x = OpVectorExtractDynamic %int %all %a_char
         %v = OpExtInst %float4 %std vloadn %x %a_global_float 4",
    )
    .has(&["call spir_func i32 @_Z12get_group_idj(", "@_Z6vload4jPU3AS1Kf(i32"]);
}

#[test]
fn the_address_of_a_built_in_variable_is_that_of_a_copy() {
    lifted(&format!("{ID}; %p = OpAccessChain %input_long %id %int_2; %z = OpLoad %long %p")).has(&[
        "alloca <3 x i64>",
        "@_Z13get_global_idj(i32 2)",
        "load i64, ptr %",
    ]);
    let escaping = format!(
        "{ID}; %t = OpTypeFunction %input_long3; %f = OpFunction %input_long3 None %t; %b = OpLabel; OpReturnValue %id; OpFunctionEnd"
    );
    refused(&escaping, ErrorKind::Unsupported, "may leave the function", "OpVariable");
    lifted_with(&escaping, Options::default().builtin_format(BuiltinFormat::Global))
        .has(&["ret ptr addrspace(7) @__spirv_BuiltIn"]);
}

#[test]
fn function_pointers() {
    lifted(&format!(
        "{}; OpName %f \"f\"; OpDecorate %f ReferencedIndirectlyINTEL; %code = OpTypePointer CodeSectionINTEL %none
         %p = OpConstantFunctionPointerINTEL %code %f; %q = OpFunctionParameter %code; %same = OpPtrEqual %bool %p %q
         %r = OpFunctionPointerCallINTEL %void %q",
        HELPER.replace("CONTROL", "None")
    ))
    .has(&["\"referenced-indirectly\"", "icmp eq ptr @f, %0", "call spir_func void %0()"]);
}

//! SPV_INTEL_function_variants.

use spirvpasses::ErrorKind;
use spirvpasses::lift::VariantDevice;

use crate::*;

/// `@k` stores 1 on target 7 with feature 3, and otherwise 2. Architectures from 20 on also have a kernel `new`, and
/// SpecId 9 adds a function `extra`.
pub const MODULE: &str = r#"
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Linkage
    OpCapability FunctionVariantsINTEL
    OpConditionalCapabilityINTEL %has_doubles Float64
    OpExtension "SPV_INTEL_function_variants"
    OpConditionalExtensionINTEL %is_special "SPV_KHR_fma"
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %k "k"
    OpConditionalEntryPointINTEL %is_new Kernel %new "new"
    OpExecutionMode %new LocalSize 4 1 1
    OpName %special "special"
    OpName %plain "plain"
    OpName %special_label "start"
    OpDecorate %wants_extra SpecId 9
    OpDecorate %extra LinkageAttributes "extra" Export
    OpDecorate %extra ConditionalINTEL %wants_extra
    OpDecorate %double ConditionalINTEL %has_doubles
    OpDecorate %new ConditionalINTEL %is_new
    OpDecorate %special ConditionalINTEL %is_special
    OpDecorate %first ConditionalINTEL %is_special
    OpDecorate %plain ConditionalINTEL %is_plain
    OpDecorate %second ConditionalINTEL %is_plain
    %void = OpTypeVoid
    %bool = OpTypeBool
    %int = OpTypeInt 32 0
    %double = OpTypeFloat 64
    %one = OpConstant %int 1
    %two = OpConstant %int 2
    %pointer = OpTypePointer CrossWorkgroup %int
    %gives = OpTypeFunction %int
    %takes = OpTypeFunction %void %pointer
    %empty = OpTypeFunction %void
    %wants_extra = OpSpecConstantFalse %bool
    %has_doubles = OpSpecConstantCapabilitiesINTEL %bool Float64
    %is_new = OpSpecConstantArchitectureINTEL %bool 1 2 174 20
    %is_special = OpSpecConstantTargetINTEL %bool 7 3
    %is_plain = OpSpecConstantOp %bool LogicalNot %is_special
    %special = OpFunction %int None %gives
    %special_label = OpLabel
    OpReturnValue %one
    OpFunctionEnd
    %plain = OpFunction %int None %gives
    %plain_label = OpLabel
    OpReturnValue %two
    OpFunctionEnd
    %new = OpFunction %void None %empty
    %new_label = OpLabel
    OpReturn
    OpFunctionEnd
    %extra = OpFunction %void None %empty
    %extra_label = OpLabel
    OpReturn
    OpFunctionEnd
    %k = OpFunction %void None %takes
    %out = OpFunctionParameter %pointer
    %k_label = OpLabel
    %first = OpFunctionCall %int %special
    %second = OpFunctionCall %int %plain
    %chosen = OpConditionalCopyObjectINTEL %int %is_special %first %is_plain %second
    OpStore %out %chosen
    OpReturn
    OpFunctionEnd"#;

fn selected(options: lift::Options, describe: impl FnOnce(&mut VariantDevice)) -> Listing {
    let mut device = VariantDevice::default();
    describe(&mut device);
    let spirv = lift::select_variants(&testkit::assemble(MODULE, "1.4"), &device, &options).unwrap();
    testkit::validate(&spirv);
    assert!(!lift::report(&spirv).unwrap().to_string().contains("ariants"));
    lifted_binary(&spirv, options)
}

#[test]
fn each_kind_of_condition_chooses() {
    let on = |describe: fn(&mut VariantDevice)| selected(lift::Options::default(), describe);
    on(|_| {}).has(&["call…@special", "spir_kernel void @new", "cl_doubles"]).lacks(&["@plain", "@extra"]);
    on(|device| device.target = Some(8)).has(&["call…@plain"]).lacks(&["@special"]);
    on(|device| device.features = Some(vec![1, 2])).has(&["call…@plain"]);
    on(|device| (device.target, device.features) = (Some(7), Some(vec![1, 3]))).has(&["call…@special"]);
    on(|device| device.architecture = Some(20)).has(&["@new…!reqd_work_group_size"]);
    on(|device| device.architecture = Some(19)).lacks(&["@new"]);
    on(|device| device.category = Some(2)).lacks(&["@new"]);
    on(|device| device.family = Some(1)).lacks(&["@new"]);
    on(|device| device.capabilities = Some(vec![4, 6])).lacks(&["cl_doubles"]);
    selected(lift::Options::default().specialize(9, &[1]), |_| {}).has(&["@extra"]);
}

#[test]
fn variants_must_be_chosen_first() {
    let lifted = lift::lift(&testkit::assemble(MODULE, "1.4"), &lift::Options::default());
    support::expect_error(lifted.map(drop), ErrorKind::Unsupported, "variants", "OpCapability");
}

#[test]
fn a_choice_that_leaves_no_module_is_an_error() {
    for (from, to, cause) in [
        ("%is_special %first %is_plain", "%is_special %first %is_special", "2 of the conditions hold"),
        ("OpDecorate %second ConditionalINTEL %is_plain", "", "never defined"),
        ("%bool 1 2 174 20", "%bool 1 2 128 20", "cannot compare"),
        ("%double ConditionalINTEL %has_doubles", "%double ConditionalINTEL %one", "boolean constants"),
    ] {
        let spirv = testkit::assemble(&MODULE.replace(from, to), "1.4");
        let error =
            lift::select_variants(&spirv, &VariantDevice::default(), &lift::Options::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_tool_chooses_and_saves() {
    let saved = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("variant.spv");
    let save = format!("--fnvar-spv-out={}", saved.display());
    let translate = |flags: &[&str]| {
        let flags = [&["-r", "-S", "-o", "-"], flags].concat();
        testkit::run(env!("CARGO_BIN_EXE_spirv-translate"), &flags, &testkit::assemble(MODULE, "1.4"))
    };
    let device = [
        "--fnvar-category=1",
        "--fnvar-family=2",
        "--fnvar-arch=19",
        "--fnvar-target=7",
        "--fnvar-features=1,2",
        "--fnvar-capabilities=4,6",
    ];
    let finished = translate(&[&["--fnvar-spec-enable", &save], &device[..]].concat());
    Listing(String::from_utf8(finished.stdout).unwrap()).has(&["@plain"]).lacks(&[
        "@special",
        "@new",
        "cl_doubles",
    ]);
    lifted_binary(&std::fs::read(saved).unwrap(), lift::Options::default()).has(&["@plain"]);
    assert_eq!(translate(&device).status, Some(255));
    assert_eq!(translate(&["--fnvar-spec-enable", "--fnvar-arch=new"]).status, Some(255));
    assert!(translate(&[]).stderr.contains("--fnvar-spec-enable"));
}

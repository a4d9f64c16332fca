//! Execution modes.

use spirvpasses::{Contraction, ErrorKind, Options, Version};

use crate::*;

fn stating(operands: &str) -> String {
    kernel("", "", "") + &format!("!spirv.ExecutionMode = !{{!0}}\n!0 = !{{ptr @k, {operands}}}")
}

#[test]
fn core_attributes() {
    for (attachment, mode, lifted) in [
        (
            "!reqd_work_group_size !{i32 8, i32 4}",
            "LocalSize 8 4 1",
            "!reqd_work_group_size !{i32 8, i32 4, i32 1}",
        ),
        (
            "!work_group_size_hint !{i32 2, i32 3, i32 4}",
            "LocalSizeHint 2 3 4",
            "!work_group_size_hint !{i32 2, i32 3, i32 4}",
        ),
        ("!intel_reqd_sub_group_size !{i32 16}", "SubgroupSize 16", "!intel_reqd_sub_group_size !{i32 16}"),
        (
            "!vec_type_hint !{<4 x float> poison, i32 0}",
            "VecTypeHint 262149",
            "!vec_type_hint !{<4 x float> poison",
        ),
    ] {
        Case { ir: &kernel("", attachment, ""), spirv: &[mode], lifted: &[lifted], ..Case::default() }
            .survives();
    }
    refused(
        &kernel("", "!reqd_work_group_size !{i32 0}", ""),
        &Options::new(),
        ErrorKind::InvalidInput,
        "zero",
    );
}

#[test]
fn vendor_attributes() {
    const ATTRIBUTES: &str = "INTEL_kernel_attributes";
    for (extensions, attachment, mode) in [
        (ATTRIBUTES, "!max_work_group_size !{i32 8, i32 4, i32 2}", "MaxWorkgroupSizeINTEL 8 4 2"),
        (ATTRIBUTES, "!max_global_work_dim !{i32 2}", "MaxWorkDimINTEL 2"),
        (ATTRIBUTES, "!no_global_work_offset !{}", "NoGlobalOffsetINTEL"),
        (ATTRIBUTES, "!num_simd_work_items !{i32 4}", "NumSIMDWorkitemsINTEL 4"),
        (ATTRIBUTES, "!scheduler_target_fmax_mhz !{i32 500}", "SchedulerTargetFmaxMhzINTEL 500"),
        (ATTRIBUTES, "!ip_interface !{!\"csr\"}", "RegisterMapInterfaceINTEL 0"),
        (ATTRIBUTES, "!ip_interface !{!\"csr\", !\"wait_for_done_write\"}", "RegisterMapInterfaceINTEL 1"),
        (ATTRIBUTES, "!ip_interface !{!\"streaming\"}", "StreamingInterfaceINTEL 0"),
        (ATTRIBUTES, "!ip_interface !{!\"streaming\", !\"stall_free_return\"}", "StreamingInterfaceINTEL 1"),
        ("INTEL_vector_compute", "\"VCSLMSize\"=\"256\"", "SharedLocalMemorySizeINTEL 256"),
        ("INTEL_vector_compute", "\"VCNamedBarrierCount\"=\"3\"", "NamedBarrierCountINTEL 3"),
        ("INTEL_fast_composite", "\"VCFCEntry\"", "FastCompositeKernelINTEL"),
    ] {
        let is_unvalidated = extensions == "INTEL_fast_composite";
        Case {
            ir: &kernel("", attachment, ""),
            extensions,
            spirv: &[mode],
            lifted: &[attachment],
            is_unvalidated,
        }
        .is_a_hint();
    }
}

#[test]
fn register_limits() {
    let extensions = "INTEL_maximum_registers";
    for (operand, number, mode) in [
        ("i32 128", 6461, "OpExecutionMode %…MaximumRegistersINTEL 128"),
        ("!{i32 128}", 6462, "OpExecutionModeId %…MaximumRegistersIdINTEL %"),
        ("!\"AutoINTEL\"", 6463, "NamedMaximumRegistersINTEL AutoINTEL"),
    ] {
        let listed = format!("i32 {number}, {operand}");
        for ir in [stating(&listed), kernel("", &format!("!RegisterAllocMode !{{{operand}}}"), "")] {
            Case { ir: &ir, extensions, spirv: &[mode], lifted: &[&listed], ..Case::default() }.is_a_hint();
        }
    }
    written(kernel("", "!RegisterAllocMode !{i32 2}", ""), &Options::new())
        .has(&["UserSemantic \"num-thread-per-eu 4\""]);
}

#[test]
fn sub_group_requirements_are_no_hints() {
    let primary = "!intel_reqd_sub_group_size !{i32 -1}";
    for (ir, mode, lifted) in [
        (kernel("", primary, ""), "NamedSubgroupSizeINTEL 0", primary),
        (stating("i32 6447, i32 1"), "SubgroupLaneMappingINTEL 1", "i32 6447, i32 1"),
    ] {
        let extensions = "INTEL_subgroup_requirements";
        Case { ir: &ir, extensions, spirv: &[mode], lifted: &[lifted], is_unvalidated: true }.survives();
        refused(&ir, &Options::new(), ErrorKind::NeedsExtension, "SPV_INTEL_subgroup_requirements");
    }
}

#[test]
fn stated_modes() {
    for (operands, mode) in [
        ("i32 36, i32 4", "SubgroupsPerWorkgroup 4"),
        ("i32 37, i32 4", "OpExecutionModeId %…SubgroupsPerWorkgroupId %"),
        ("i32 4459, i32 32", "DenormPreserve 32"),
        ("i32 4461, i32 64", "SignedZeroInfNanPreserve 64"),
    ] {
        Case { ir: &stating(operands), spirv: &[mode], lifted: &[operands], ..Case::default() }.survives();
    }
    let by_id = stating("i32 38, i32 8, i32 4, i32 2");
    written(&by_id, &Options::new()).has(&["LocalSizeId %"]);
    written(&by_id, &Options::new().version(Version::V1_0)).has(&["LocalSize 8 4 2"]);
    let old = Options::new().version(Version::V1_2);
    refused(&stating("i32 4463, i32 32"), &old, ErrorKind::NeedsExtension, "SPV_KHR_float_controls");
    written(stating("i32 4463, i32 32"), &old.extensions("+SPV_KHR_float_controls").unwrap())
        .has(&["RoundingModeRTZ 32"]);
    refused(&stating("i32 17, i32 1"), &Options::new(), ErrorKind::Unsupported, "!spirv.ExecutionMode");
}

#[test]
fn a_mode_is_stated_once() {
    let ir = kernel("", "!intel_reqd_sub_group_size !{i32 8}", "")
        + "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k, i32 35, i32 16}";
    written(ir, &Options::new()).has(&["SubgroupSize 8"]).lacks(&["SubgroupSize 16"]);
}

#[test]
fn contraction_follows_the_instructions_or_the_user() {
    for (flags, choice, is_off) in [
        ("", Contraction::AsStated, true),
        ("contract", Contraction::AsStated, false),
        ("contract", Contraction::Never, true),
        ("", Contraction::Always, false),
    ] {
        let ir = kernel("float %x", "", &format!("%y = fadd {flags} float %x, %x"));
        assert_eq!(
            written(ir, &Options::new().contraction(choice)).count("ContractionOff"),
            usize::from(is_off)
        );
    }
}

#[test]
fn modes_outlive_a_new_signature() {
    let ir = kernel("i1 %flag, i24 %n", "!max_global_work_dim !{i32 1}", "")
        + "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k, i32 36, i32 4}";
    written(ir, &with("INTEL_kernel_attributes")).has(&["MaxWorkDimINTEL 1", "SubgroupsPerWorkgroup 4"]);
}

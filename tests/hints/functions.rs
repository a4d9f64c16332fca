//! The decorations of functions, parameters and variables.

use spirvpasses::Options;

use crate::*;

fn function(signature: &str, attachments: &str) -> String {
    format!("define spir_func {signature} {attachments} {{ unreachable }}")
}

#[test]
fn of_functions() {
    const PIPELINING: &str = "ALTERA_fpga_invocation_pipelining_attributes";
    for (extensions, attachment, decoration) in [
        ("ALTERA_fpga_cluster_attributes", "!stall_enable !{i32 1}", "StallEnableALTERA"),
        ("ALTERA_fpga_cluster_attributes", "!stall_free !{i32 1}", "StallFreeALTERA"),
        ("ALTERA_loop_fuse", "!loop_fuse !{i32 3, i32 1}", "FuseLoopsInFunctionALTERA 3 1"),
        ("ALTERA_fpga_dsp_control", "!prefer_dsp !{i32 1}", "MathOpDSPModeALTERA 1 0"),
        (
            "ALTERA_fpga_dsp_control",
            "!prefer_dsp !{i32 2} !propagate_dsp_preference !{i32 1}",
            "MathOpDSPModeALTERA 2 1",
        ),
        (PIPELINING, "!initiation_interval !{i32 5}", "InitiationIntervalALTERA 5"),
        (PIPELINING, "!max_concurrency !{i32 6}", "MaxConcurrencyALTERA 6"),
        (PIPELINING, "!pipeline_kernel !{i32 0}", "PipelineEnableALTERA 0"),
        ("INTEL_vector_compute", "\"VCFunction\"", "VectorComputeFunctionINTEL"),
        ("INTEL_vector_compute", "\"VCStackCall\"", "StackCallINTEL"),
        ("INTEL_vector_compute", "\"VCSIMTCall\"=\"5\"", "SIMTCallINTEL 5"),
        ("INTEL_vector_compute", "\"VCCallable\"", "VectorComputeCallableFunctionINTEL"),
    ] {
        // The second must be given a new signature.
        for signature in ["void @f()", "i24 @f(i7 %x)"] {
            let (ir, is_unvalidated) = (function(signature, attachment), extensions == "ALTERA_loop_fuse");
            Case { ir: &ir, extensions, spirv: &[decoration], lifted: &[attachment], is_unvalidated }
                .is_a_hint();
        }
    }
    let off = function("void @f()", "!stall_enable !{i32 0}");
    written(off, &with("INTEL_fpga_cluster_attributes")).lacks(&["Stall"]);
}

#[test]
fn function_controls() {
    for (attribute, control) in [("alwaysinline", " Inline "), ("noinline", " DontInline ")] {
        Case {
            ir: &function("void @f()", attribute),
            spirv: &[control],
            lifted: &[attribute],
            ..Case::default()
        }
        .survives();
    }
    for extensions in ["EXT_optnone", "INTEL_optnone"] {
        let (ir, declared) =
            (function("void @f()", "noinline optnone"), format!("OpExtension \"SPV_{extensions}\""));
        Case {
            ir: &ir,
            extensions,
            spirv: &["|OptNoneEXT", &declared],
            lifted: &["optnone"],
            ..Case::default()
        }
        .is_a_hint();
    }
}

#[test]
fn attributes_of_pointers() {
    for (attribute, decoration) in [
        ("noalias", "FuncParamAttr NoAlias"),
        ("readonly", "FuncParamAttr NoWrite"),
        ("readnone", "FuncParamAttr NoReadWrite"),
        ("align 64", "Alignment 64"),
    ] {
        let ir = kernel(&format!("ptr addrspace(1) {attribute} %p"), "", "");
        Case { ir: &ir, spirv: &[decoration], lifted: &[&format!("{attribute} %p")], ..Case::default() }
            .survives();
    }
    let ir = kernel("ptr addrspace(1) align 4 dereferenceable(4) %p", "", "store i32 0, ptr addrspace(1) %p");
    // MaxByteOffset would promise that nothing past those bytes is reached.
    written(ir, &Options::new()).lacks(&["Alignment", "MaxByteOffset"]);
}

#[test]
fn vector_compute_values() {
    const SINGLE: &str = "\"VCSingleElementVector\"=\"0\"";
    for (ir, decoration, lifted) in [
        (
            function("void @f(i32 \"VCArgumentIOKind\"=\"2\" %x)", ""),
            "FuncParamIOKindINTEL 2",
            "i32 \"VCArgumentIOKind\"=\"2\" %x",
        ),
        (
            function("void @f(i32 \"VCMediaBlockIO\" %x)", ""),
            "MediaBlockIOINTEL",
            "i32 \"VCMediaBlockIO\" %x",
        ),
        (
            function(&format!("void @f(i32 {SINGLE} %x)"), ""),
            "SingleElementVectorINTEL",
            &*format!("i32 {SINGLE} %x"),
        ),
        (
            function(&format!("{SINGLE} i32 @f()"), ""),
            "SingleElementVectorINTEL",
            &format!("{SINGLE} i32 @f"),
        ),
        (
            function("void @f(ptr \"VCSingleElementVector\"=\"1\" %x)", ""),
            "SingleElementVectorINTEL 1",
            "\"=\"1\" %x",
        ),
        (format!("@g = addrspace(1) global i32 0 {SINGLE}"), "SingleElementVectorINTEL", SINGLE),
        (
            "@g = addrspace(1) global i32 0 \"VCGlobalVariable\"".into(),
            "VectorComputeVariableINTEL",
            "\"VCGlobalVariable\"",
        ),
        (
            "@g = addrspace(1) global i1 0 \"VCByteOffset\"=\"8\"".into(),
            "GlobalVariableOffsetINTEL 8",
            "\"VCByteOffset\"=\"8\"",
        ),
    ] {
        let is_unvalidated = decoration == "SingleElementVectorINTEL 1";
        Case {
            ir: &ir,
            extensions: "INTEL_vector_compute",
            spirv: &[decoration],
            lifted: &[lifted],
            is_unvalidated,
        }
        .is_a_hint();
    }
    let ir = "@g = addrspace(1) global i32 0 \"VCGlobalVariable\" \"VCVolatile\"";
    Case {
        ir,
        extensions: "INTEL_vector_compute",
        spirv: &[" Volatile"],
        lifted: &["\"VCVolatile\""],
        ..Case::default()
    }
    .survives();
}

#[test]
fn a_buffer_surface_converts_to_its_index() {
    for surface in ["target(\"spirv.BufferSurfaceINTEL\", 2)", "target(\"spirv.BufferSurfaceINTEL\")"] {
        let ir = format!(
            "declare spir_func i32 @__spirv_ConvertPtrToU({surface})
             define spir_func i32 @f({surface} %s) {{ %n = call spir_func i32 @__spirv_ConvertPtrToU({surface} %s)\nret i32 %n }}"
        );
        let (spirv, lifted) = (
            &["OpTypeBufferSurfaceINTEL", "OpConvertPtrToU"],
            format!("call…__spirv_ConvertPtrToU…({surface} %s)"),
        );
        // spirv-val does not count this as a type.
        Case { ir: &ir, extensions: "INTEL_vector_compute", spirv, lifted: &[&lifted], is_unvalidated: true }
            .survives();
    }
}

#[test]
fn kernel_arguments() {
    const TWO: &str = "ptr addrspace(1) %p, ptr addrspace(1) %q";
    for (extensions, attachment, decoration) in [
        (
            "ALTERA_fpga_buffer_location",
            "!kernel_arg_buffer_location !{i32 -1, i32 2}",
            "BufferLocationALTERA 2",
        ),
        (
            "ALTERA_runtime_aligned",
            "!kernel_arg_runtime_aligned !{i1 true, i1 false}",
            "FuncParamAttr RuntimeAlignedALTERA",
        ),
    ] {
        Case {
            ir: &kernel(TWO, attachment, ""),
            extensions,
            spirv: &[decoration],
            lifted: &[attachment],
            ..Case::default()
        }
        .is_a_hint();
    }
    let attachment = "!kernel_arg_type_qual !{!\"volatile\", !\"restrict\"}";
    Case {
        ir: &kernel(TWO, attachment, ""),
        spirv: &[" Volatile", "NoAlias"],
        lifted: &[attachment],
        ..Case::default()
    }
    .survives();
}

#[test]
fn the_early_form_of_runtime_aligned_is_read() {
    let mut words = support::words(&support::module(
        "%p = OpFunctionParameter %global_int; OpDecorate %p MaxByteOffset 1",
    ));
    let decoration = words.windows(2).position(|pair| pair == [45, 1]).unwrap();
    words[decoration] = 5940;
    lifted_binary(&testkit::to_bytes(&words), lift::Options::default())
        .has(&["!kernel_arg_runtime_aligned !{i1 true}"]);
}

#[test]
fn argument_names_and_types_are_kept_on_request() {
    let stated = [
        "!kernel_arg_name !{!\"input\", !\"count\"}",
        "!kernel_arg_type !{!\"pair<int, float>*\", !\"uint\"}",
        "!kernel_arg_type_qual !{!\"const\", !\"\"}",
    ];
    let ir = kernel("ptr addrspace(1) %0, i32 %1", &stated.join(" "), "");
    written(&ir, &Options::new()).lacks(&["OpString"]);
    let options = Options::new().argument_type_strings(true);
    written(&ir, &options).has(&["OpString \"kernel_arg_type.k.pair<int, float>*,uint,\""]);
    let reading = lift::Options::default().argument_names(true).argument_type_strings(true);
    lifted_binary(&compiled(&ir, &options).binary(), reading).has(&stated);
}

#[test]
fn argument_interfaces() {
    for (node, decoration) in [
        ("i32 6175", "ConduitKernelArgumentALTERA"),
        ("i32 6176", "RegisterMapKernelArgumentALTERA"),
        ("i32 6177, i32 32", "MMHostInterfaceAddressWidthALTERA 32"),
        ("i32 6178, i32 64", "MMHostInterfaceDataWidthALTERA 64"),
        ("i32 6179, i32 1", "MMHostInterfaceLatencyALTERA 1"),
        ("i32 6180, i32 2", "MMHostInterfaceReadWriteModeALTERA ReadWrite"),
        ("i32 6181, i32 3", "MMHostInterfaceMaxBurstALTERA 3"),
        ("i32 6182, i32 1", "MMHostInterfaceWaitRequestALTERA 1"),
        ("i32 6183", "StableKernelArgumentALTERA"),
    ] {
        let attachment = format!("!spirv.ParameterDecorations !{{!{{!{{{node}}}}}}}");
        for ir in [kernel("ptr addrspace(1) %p", &attachment, ""), function("void @f(ptr %p)", &attachment)] {
            let extensions = "ALTERA_fpga_argument_interfaces";
            Case { ir: &ir, extensions, spirv: &[decoration], lifted: &[&attachment], ..Case::default() }
                .is_a_hint();
        }
    }
}

#[test]
fn what_the_host_is_told_about_a_variable() {
    const OLD: &str = "INTEL_global_variable_decorations";
    for (extensions, node, decoration) in [
        (
            "INTEL_global_variable_host_access",
            "!{i32 6188, i32 1, !\"g\"}",
            "HostAccessINTEL ReadINTEL \"g\"",
        ),
        (
            "ALTERA_global_variable_fpga_decorations",
            "!{i32 6190, i32 1}",
            "InitModeALTERA InitOnDeviceResetALTERA",
        ),
        ("ALTERA_global_variable_fpga_decorations", "!{i32 6191, i32 1}", "ImplementInRegisterMapALTERA 1"),
        (OLD, "!{i32 6147, i32 1, !\"g\"}", "HostAccessINTEL 1 \"g\""),
        (OLD, "!{i32 6148, i32 0}", "InitModeINTEL 0"),
        (OLD, "!{i32 6149, i32 1}", "ImplementInCSRINTEL 1"),
    ] {
        let ir = format!("@g = addrspace(1) global i1 0, !spirv.Decorations !{{{node}}}");
        // spirv-val fails with an internal error on the operand of InitModeALTERA.
        let is_unvalidated = extensions == OLD || decoration.starts_with("InitMode");
        Case { ir: &ir, extensions, spirv: &[decoration], lifted: &[node], is_unvalidated }.is_a_hint();
        assert!(compiled(&ir, &Options::new()).warnings()[0].message.contains("is left out"));
    }
    let (ir, lifted) = (
        "@g = addrspace(1) global { i32, i32, i32 } zeroinitializer, !io_pipe_id !{i32 4}",
        "!io_pipe_id !{i32 4}",
    );
    Case {
        ir,
        extensions: "ALTERA_io_pipes",
        spirv: &["IOPipeStorageALTERA 4"],
        lifted: &[lifted],
        ..Case::default()
    }
    .is_a_hint();
    support::lifted(
        "%t = OpTypePipeStorage; %s = OpConstantPipeStorage %t 4 4 1; OpDecorate %s IOPipeStorageINTEL 4",
    )
    .has(&[lifted]);
}

#[test]
fn stated_linkage_and_alignment() {
    let ir = "@g = internal addrspace(1) global i32 0, !spirv.Decorations !{!{i32 41, !\"v\", i32 0}, !{i32 44, i32 64}}";
    let spirv = &["LinkageAttributes \"v\" Export", "Alignment 64"];
    Case { ir, spirv, lifted: &["@v = addrspace(1) global i32 0, align 64"], ..Case::default() }.survives();
}

#[test]
fn stated_decorations_that_cannot_be_are_left_out() {
    let wrong = "!{!{i32 21}, !{i32 38, i32 2}, !{i32 44, i32 3}, !{i32 30, i32 0}, !{i32 5635}, !{i32 99999}, !{!\"x\"}, !{}}";
    let body = format!("%y = add i32 %x, %x, !spirv.Decorations {wrong}");
    written(kernel("i32 %x", &format!("!spirv.ParameterDecorations !{{{wrong}}}"), &body), &Options::new())
        .lacks(&["OpDecorate"]);
}

#[test]
fn only_what_other_modules_see_says_what_it_does_to_its_arguments() {
    let exported = function("void @f(ptr readonly %p)", "");
    written(&exported, &Options::new()).has(&["FuncParamAttr NoWrite"]);
    written(exported.replace("define", "define internal"), &Options::new()).lacks(&["FuncParamAttr"]);
}

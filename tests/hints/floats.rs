//! Flags, accuracy, rounding and float controls.

use spirvpasses::{ErrorKind, Options, Version};

use crate::*;

fn computing(operation: &str) -> String {
    kernel("float %x, i32 %n", "", &format!("%y = {operation}")) + "declare float @llvm.sqrt.f32(float)\n"
}

#[track_caller]
fn is_beyond_opencl_c(ir: &str, extensions: &str, cause: &str) {
    let translated =
        spirvpasses::clc::translate(&compiled(ir, &with(extensions)).binary(), &Default::default());
    let error = translated.map(drop).unwrap_err();
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
fn no_wrap_flags() {
    let (ir, spirv) = (computing("mul nuw nsw i32 %n, %n"), &["NoSignedWrap", "NoUnsignedWrap"]);
    // Unlike a program, a library has SPIR-V 1.4 by default.
    let library = ir.replace("spir_kernel", "spir_func");
    Case { ir: &library, spirv, lifted: &["mul nuw nsw"], ..Case::default() }.survives();
    written(&ir, &Options::new().version(Version::V1_0)).lacks(spirv);
    written(&ir, &with("KHR_no_integer_wrap_decoration").version(Version::V1_0)).has(spirv);
}

#[test]
fn fast_math_flags() {
    for (flag, bit) in
        [("nnan", "NotNaN"), ("ninf", "NotInf"), ("nsz", "NSZ"), ("arcp", "AllowRecip"), ("fast", "Fast")]
    {
        let (ir, spirv, lifted) = (
            computing(&format!("fdiv {flag} float %x, %x, !fpmath !{{float 2.5}}")),
            format!("FPFastMathMode…{bit}"),
            format!("fdiv {flag} float"),
        );
        Case { ir: &ir, spirv: &[&spirv], lifted: &[&lifted], ..Case::default() }.survives();
    }
    for (extensions, capability) in
        [("INTEL_fp_fast_math_mode", "FPFastMathModeINTEL"), ("KHR_float_controls2", "FloatControls2")]
    {
        for (flag, bit) in
            [("contract", "FPFastMathMode AllowContract"), ("reassoc", "FPFastMathMode AllowReassoc")]
        {
            let (ir, lifted) =
                (computing(&format!("fadd {flag} float %x, %x")), format!("fadd {flag} float"));
            Case { ir: &ir, extensions, spirv: &[bit, capability], lifted: &[&lifted], ..Case::default() }
                .is_a_hint();
        }
    }
    written(computing("fadd contract float %x, %x"), &with("INTEL_fp_fast_math_mode KHR_float_controls2"))
        .lacks(&["FloatControls2"]);
    written(computing("fadd fast float %x, %x"), &with("KHR_float_controls2"))
        .has(&["AllowTransform"])
        .lacks(&["|Fast"]);
}

#[test]
fn other_operations_have_flags_from_1_6() {
    for (operation, lifted) in [
        ("fneg nnan float %x", "fneg nnan"),
        ("fcmp nnan olt float %x, %x", "fcmp nnan"),
        ("frem nnan float %x, %x", "call nnan…fmod"),
        ("call nnan float @llvm.sqrt.f32(float %x), !fpmath !{float 3.0}", "call nnan…sqrt"),
    ] {
        let (ir, spirv) = (computing(operation), &["FPFastMathMode NotNaN", "FloatControls2"]);
        Case { ir: &ir, extensions: "KHR_float_controls2", spirv, lifted: &[lifted], ..Case::default() }
            .is_a_hint();
        written(&ir, &Options::new().version(Version::V1_6)).has(&spirv[..1]).lacks(&spirv[1..]);
    }
}

#[test]
fn a_default_leaves_precise_operations_precise() {
    let ir = computing("fadd float %x, %x")
        + "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k, i32 6028, float poison, i32 3}";
    let (extensions, spirv) = ("KHR_float_controls2", &["FPFastMathDefault %", "FPFastMathMode None"]);
    Case {
        ir: &ir,
        extensions,
        spirv,
        lifted: &["fadd float", "i32 6028, float poison, i32 3"],
        ..Case::default()
    }
    .is_a_hint();
    written(&ir, &Options::new()).has(&["ContractionOff"]);
}

fn bounded(call: &str, declaration: &str, ulps: &str) -> String {
    kernel("float %x, i32 %n, ptr addrspace(1) %p", "", &format!("{call} \"fpbuiltin-max-error\"=\"{ulps}\""))
        + "declare "
        + declaration
}

#[test]
fn bounds_on_the_error() {
    const MAX_ERROR: &str = "INTEL_fp_max_error";
    let unary = "sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p sqrt rsqrt erf erfc";
    let shapes = (unary.split(' ').map(|name| (name, "float", "float %x", format!(" {name} "))))
        .chain(
            ["atan2", "pow", "hypot"].map(|name| (name, "float", "float %x, float %x", format!(" {name} "))),
        )
        .chain(
            [
                ("fadd", "OpFAdd"),
                ("fsub", "OpFSub"),
                ("fmul", "OpFMul"),
                ("fdiv", "OpFDiv"),
                ("frem", " fmod "),
            ]
            .map(|row| (row.0, "float", "float %x, float %x", row.1.into())),
        )
        .chain([
            ("ldexp", "float", "float %x, i32 %n", " ldexp ".into()),
            ("sincos", "void", "float %x, ptr addrspace(1) %p, ptr addrspace(1) %p", " cos ".into()),
        ]);
    for (name, result, arguments, instruction) in shapes {
        let function = format!("{result} @llvm.fpbuiltin.{name}.f32");
        let types = arguments.replace(" %x", "").replace(" %n", "").replace(" %p", "");
        let ir = bounded(&format!("call {function}({arguments})"), &format!("{function}({types})"), "64.0");
        let (spirv, lifted) = (&["FPMaxErrorDecorationINTEL 64"], &["fpbuiltin-max-error…64.0"]);
        Case { ir: &ir, extensions: MAX_ERROR, spirv, lifted, ..Case::default() }.is_a_hint();
        written(&ir, &Options::new()).has(&[&instruction]);
    }
    for ty in ["float", "<5 x float>"] {
        let ir = format!(
            "define {ty} @f({ty} %x) {{ %y = fdiv {ty} %x, %x, !fpmath !{{float 2.5}}\nret {ty} %y }}"
        );
        let (spirv, lifted) =
            (&["FPMaxErrorDecorationINTEL 2.5"], &["!fpbuiltin-max-error !{!\"2.500000\"}"]);
        Case { ir: &ir, extensions: MAX_ERROR, spirv, lifted, ..Case::default() }.is_a_hint();
    }
    let tight = bounded(
        "call float @llvm.fpbuiltin.sin.f32(float %x)",
        "float @llvm.fpbuiltin.sin.f32(float)",
        "1.0",
    );
    refused(&tight, &Options::new(), ErrorKind::NeedsExtension, "SPV_INTEL_fp_max_error");
    let misshapen =
        bounded("call float @llvm.fpbuiltin.pow.f32(float %x)", "float @llvm.fpbuiltin.pow.f32(float)", "64");
    refused(&misshapen, &Options::new(), ErrorKind::Unsupported, "llvm.fpbuiltin.pow");
}

#[test]
fn rounded_divisions_and_roots() {
    const TOWARD_ZERO: &str = "!spirv.Decorations !{!{i32 39, i32 1}}";
    let (extensions, spirv) =
        ("INTEL_rounded_divide_sqrt", &["FPRoundingMode RTZ", "RoundedDivideSqrtINTEL"]);
    let strict = "metadata !\"round.towardzero\", metadata !\"fpexcept.ignore\"";
    for (operation, name, arguments, lifted) in [
        ("fdiv float %x, %x", "fdiv", "float %x, float %x", "__spirv_FDiv"),
        ("call float @llvm.sqrt.f32(float %x)", "sqrt", "float %x", "__spirv_ocl_sqrt"),
    ] {
        let (stated, lifted) =
            (computing(&format!("{operation}, {TOWARD_ZERO}")), format!("call…{lifted}…{TOWARD_ZERO}"));
        let lifted = &[&*lifted];
        let case = Case { ir: &stated, extensions, spirv, lifted, ..Case::default() }.survives();
        is_beyond_opencl_c(&stated, extensions, "rounding mode");
        refused(&stated, &Options::new(), ErrorKind::NeedsExtension, "SPV_INTEL_rounded_divide_sqrt");

        let function = format!("float @llvm.experimental.constrained.{name}.f32");
        let declaration = format!("declare {function}({}, metadata, metadata)", arguments.replace(" %x", ""));
        Case { ir: &(computing(&format!("call {function}({arguments}, {strict})")) + &declaration), ..case }
            .survives();
    }
    refused(
        &computing(&format!("fadd float %x, %x, {TOWARD_ZERO}")),
        &with(extensions),
        ErrorKind::Unsupported,
        "RTZ",
    );
}

#[test]
fn a_rounded_conversion_is_split_with_its_mode() {
    let ir = "define <5 x i8> @f(<5 x float> %x) {
        %y = fptosi <5 x float> %x to <5 x i8>, !spirv.Decorations !{!{i32 39, i32 2}, !{i32 28}}\nret <5 x i8> %y }";
    let module = written(ir, &Options::new());
    assert_eq!(
        [module.count("FPRoundingMode RTP"), module.count("SaturatedConversion")],
        [module.count("OpConvertFToS"); 2]
    );
}

#[test]
fn float_controls() {
    let extensions = "INTEL_float_controls2";
    for (bits, modes, decorations) in [
        (
            0,
            ["RoundingModeRTE 16", "DenormFlushToZero 32", "FloatingPointModeIEEEINTEL 64"],
            ["16 RTE", "32 FlushToZero", "64 IEEE"],
        ),
        (
            1 + 16 + 64,
            ["RoundingModeRTPINTEL 32", "DenormPreserve 64", "FloatingPointModeALTINTEL 32"],
            ["32 RTP", "64 Preserve", "32 ALT"],
        ),
        (
            32 + 128,
            ["RoundingModeRTNINTEL 64", "DenormPreserve 32", "DenormFlushToZero 64"],
            ["64 RTN", "32 Preserve", "64 FlushToZero"],
        ),
        (
            48 + 1024,
            ["RoundingModeRTZ 32", "DenormPreserve 16", "DenormFlushToZero 32"],
            ["32 RTZ", "16 Preserve", "32 FlushToZero"],
        ),
    ] {
        let attribute = format!("\"VCFloatControl\"=\"{bits}\"");
        let function = format!("define void @f() {attribute} {{ ret void }}");
        for (ir, spirv) in [(kernel("", &attribute, ""), modes), (function, decorations)] {
            Case { ir: &ir, extensions, spirv: &spirv, lifted: &[&attribute], ..Case::default() }.survives();
        }
    }
    for ir in [
        kernel("", "\"VCFloatControl\"=\"16\"", ""),
        "define void @f() \"VCFloatControl\"=\"16\" { ret void }".into(),
    ] {
        is_beyond_opencl_c(&ir, extensions, "OpenCL C cannot express");
        refused(&ir, &Options::new(), ErrorKind::NeedsExtension, "SPV_INTEL_float_controls2");
        written(ir.replace("16", "0"), &Options::new().version(Version::V1_0)).lacks(&["RTE"]);
    }
}

//! The triple, the module's metadata, versions, byte order and the report.

use spirvpasses::lift::{self, Options};
use spirvpasses::{ErrorKind, Version};

use crate::support::*;

#[test]
fn the_addressing_model_gives_triple_and_layout() {
    lifted("").has(&[
        "triple = \"spir64-unknown-unknown\"",
        "datalayout = \"e-i64:64-v16:16",
        "!spirv.MemoryModel = !{!{i32 2, i32 2}}",
    ]);
    lifted("OpMemoryModel Physical32 OpenCL")
        .has(&["triple = \"spir-unknown-unknown\"", "datalayout = \"e-p:32:32-i64:64"]);
    lifted("OpMemoryModel Logical Simple")
        .lacks(&["triple", "datalayout"])
        .has(&["!spirv.MemoryModel = !{!{i32 0, i32 0}}"]);
    refused(
        "OpMemoryModel PhysicalStorageBuffer64 OpenCL",
        ErrorKind::Unsupported,
        "addressing model",
        "OpMemoryModel",
    );
}

#[test]
fn the_generator_is_kept() {
    let mut spirv = words(&module(""));
    spirv[2] = 0x002b_0016;
    lifted_binary(&testkit::to_bytes(&spirv), Options::default())
        .has(&["!spirv.Generator = !{!{i16 43, i16 22}}"]);
}

#[test]
fn the_source_language_gives_versions() {
    for (source, spir, opencl, cxx) in [
        ("OpenCL_C 102000", "1, i32 2", Some("1, i32 2"), None),
        ("OpenCL_C 300000", "2, i32 0", Some("3, i32 0"), None),
        ("CPP_for_OpenCL 100000", "2, i32 0", Some("2, i32 0"), Some("1, i32 0")),
        ("CPP_for_OpenCL 202100", "2, i32 0", Some("3, i32 0"), Some("2021, i32 0")),
        ("OpenCL_CPP 100000", "1, i32 2", None, None),
        ("Unknown 0", "1, i32 2", None, None),
    ] {
        let ir = lifted(&format!("OpSource {source}"));
        ir.has(&[&format!("!spirv.Source = …, i32 {}}}}}", source.split_once(' ').unwrap().1)]);
        for (name, version) in [("spir", Some(spir)), ("ocl", opencl), ("cxx", cxx)] {
            match version {
                Some(version) => ir.has(&[&format!("!opencl.{name}.version = !{{!{{i32 {version}}}}}")]),
                None => ir.lacks(&[&format!("!opencl.{name}.version")]),
            };
        }
    }
    lifted("OpSource GLSL 450").lacks(&["!spirv.Source"]);
}

#[test]
fn capabilities_show_what_is_used() {
    lifted("OpCapability Float64; OpCapability ImageBasic; OpCapability Float16; OpSourceExtension \"cl_x\"")
        .has(&[
            "!opencl.used.extensions = !{!{!\"cl_khr_fp16\", !\"cl_x\"}}",
            "!opencl.used.optional.core.features = !{!{!\"cl_doubles\", !\"cl_images\"}}",
        ]);
    lifted("").has(&["!opencl.used.extensions = !{!{}}"]);
}

#[test]
fn every_version_and_both_byte_orders_give_the_same_ir() {
    let text = assembly(
        "%p = OpFunctionParameter %global_long; OpName %p \"a name\"; OpStore %p %long_81985529216486895",
    );
    let expected = lifted_binary(&testkit::assemble(&text, "1.6"), Options::default());
    expected.has(&["store i64 81985529216486895, ptr addrspace(1) %\"a name\""]);
    for minor in 0..6 {
        let swapped: Vec<u32> = words(&testkit::assemble(&text, &format!("1.{minor}")))
            .iter()
            .map(|word| word.swap_bytes())
            .collect();
        assert_eq!(lifted_binary(&testkit::to_bytes(&swapped), Options::default()).0, expected.0);
    }
}

#[test]
fn later_versions_and_other_extensions_can_be_refused() {
    let spirv = module("OpExtension \"SPV_KHR_fma\"");
    let error = lift::lift(&spirv, &Options::default().max_version(Version::V1_5)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NeedsVersion);
    let allowing = |list| lift::lift(&spirv, &Options::default().extensions(list).unwrap()).map(drop);
    expect_error(allowing("-all,+SPV_KHR_bfloat16"), ErrorKind::NeedsExtension, "SPV_KHR_fma", "OpExtension");
    assert_eq!(allowing("-all,+SPV_KHR_fma"), Ok(()));
    lifted("OpExtension \"SPV_NEW_unheard_of\"").has(&["spir_kernel"]);
}

#[test]
fn debug_info_and_non_semantic_instructions_are_skipped() {
    lifted(
        "%notes = OpExtInstImport \"NonSemantic.Notes\"; %debug = OpExtInstImport \"OpenCL.DebugInfo.100\"
         %file = OpString \"a.cl\"; OpLine %file 1 2; %x = OpExtInst %void %notes 7 %file; OpNoLine; OpNop
         %y = OpExtInst %void %debug DebugNoScope; %z = OpExtInst %void %debug DebugTypePointer !0 !4294967295 !0",
    )
    .has(&["ret void"])
    .lacks(&["call"]);
    let graphics = "%glsl = OpExtInstImport \"GLSL.std.450\"; %x = OpExtInst %float %glsl Sin %a_float";
    refused(graphics, ErrorKind::Unsupported, "GLSL.std.450", "OpExtInst");
}

#[test]
fn the_report_stops_at_the_memory_model() {
    let mut spirv = module("OpExtension \"SPV_KHR_fma\"");
    spirv.extend([0xff; 8]);
    assert_eq!(
        lift::report(&spirv).unwrap().to_string(),
        "Version: 1.6\nMemory model: OpenCL\nAddressing model: Physical64\n\
         Number of capabilities: 2\n  Capability: Addresses\n  Capability: Kernel\n\
         Number of extensions: 1\n  Extension: SPV_KHR_fma\n\
         Number of extended instruction sets: 1\n  Extended Instruction Set: OpenCL.std\n"
    );
}

#[test]
fn the_report_refuses_a_bad_start() {
    let spirv = words(&module(""));
    let model = spirv.iter().position(|&word| word == 0x3_000e).unwrap();
    let changed = |offset, word| with_word(&spirv, offset, word);
    for (words, cause) in [
        (changed(0, 1), "magic"),
        (changed(1, 0x1_0700), "version"),
        (changed(5, 17), "length"),
        (changed(model + 1, 77), "addressing model"),
        (spirv[..model].to_vec(), "no OpMemoryModel"),
    ] {
        expect_error(lift::report(&testkit::to_bytes(&words)).map(drop), ErrorKind::InvalidInput, cause, "");
    }
}

#[test]
fn one_parse_serves_many_threads() {
    let spirv = module(include_str!("many_families.spvasm"));
    let (parsed, options) = (lift::Parsed::new(&spirv).unwrap(), Options::default());
    let expected = lift::lift(&spirv, &options).unwrap().bytes;
    std::thread::scope(|scope| {
        (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(parsed.lift(&options).unwrap().bytes, expected)));
    });
}

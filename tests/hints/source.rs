//! Named metadata about the source.

use spirvpasses::Options;

use crate::*;

fn stating(lists: &[(&str, &str)]) -> String {
    let lines = lists
        .iter()
        .enumerate()
        .map(|(at, (name, node))| format!("!{name} = !{{!{at}}}\n!{at} = !{{{node}}}\n"));
    kernel("", "", "") + &lines.collect::<String>()
}

#[test]
fn the_language_and_its_version() {
    const TWO: (&str, &str) = ("opencl.ocl.version", "i32 2, i32 0");
    for (lists, source, lifted) in [
        (&[][..], "OpenCL_CPP 100000", "!spirv.Source = !{!{i32 4, i32 100000}}"),
        (
            &[("opencl.ocl.version", "i32 1, i32 2")],
            "OpenCL_C 102000",
            "!opencl.ocl.version = !{!{i32 1, i32 2}}",
        ),
        (
            &[("opencl.ocl.version", "i32 1, i32 1")],
            "OpenCL_C 101000",
            "!opencl.spir.version = !{!{i32 1, i32 2}}",
        ),
        (
            &[("opencl.ocl.version", "i32 3, i32 0")],
            "OpenCL_C 300000",
            "!opencl.spir.version = !{!{i32 2, i32 0}}",
        ),
        (
            &[TWO, ("opencl.cxx.version", "i32 1, i32 0")],
            "CPP_for_OpenCL 100000",
            "!opencl.cxx.version = !{!{i32 1, i32 0}}",
        ),
        (
            &[("opencl.cxx.version", "i32 2021, i32 0")],
            "CPP_for_OpenCL 202100",
            "!opencl.cxx.version = !{!{i32 2021, i32 0}}",
        ),
        (
            &[TWO, ("spirv.Source", "i32 4, i32 200000")],
            "OpenCL_CPP 200000",
            "!spirv.Source = !{!{i32 4, i32 200000}}",
        ),
        (
            &[TWO, ("spirv.Source", "i32 0, i32 0")],
            "OpenCL_C 200000",
            "!opencl.ocl.version = !{!{i32 2, i32 0}}",
        ),
    ] {
        Case {
            ir: &stating(lists),
            spirv: &[&format!("OpSource {source}")],
            lifted: &[lifted],
            ..Case::default()
        }
        .survives();
    }
}

#[test]
fn the_source_may_name_its_file() {
    let ir = stating(&[("spirv.Source", "i32 3, i32 200000, !{!\"k.cl\"}")]);
    written(ir, &Options::new()).has(&["OpString \"k.cl\"", "OpSource OpenCL_C 200000 %"]);
}

#[test]
fn source_extensions_are_listed_once() {
    let ir = stating(&[
        ("opencl.used.extensions", "!\"cl_a\", !\"cl_b\""),
        ("spirv.SourceExtension", "!\"cl_b\", !\"cl_c\""),
    ]);
    let lifted = &["!opencl.used.extensions = !{!{!\"cl_a\", !\"cl_b\", !\"cl_c\"}}"];
    Case { ir: &ir, spirv: &["OpSourceExtension \"cl_c\""], lifted, ..Case::default() }.survives();
    assert_eq!(written(&ir, &Options::new()).count("OpSourceExtension"), 3);
}

#[test]
fn what_a_module_needs_never_comes_from_metadata() {
    let ir = stating(&[
        ("spirv.Capability", "i32 10"),
        ("spirv.Extension", "!\"SPV_KHR_fma\""),
        ("spirv.MemoryModel", "i32 1, i32 2"),
    ]);
    written(&ir, &with("KHR_fma")).has(&["Physical64 OpenCL"]).lacks(&["Float64", "OpExtension"]);
    assert!(compiled(&ir, &Options::new()).warnings()[0].message.contains("!spirv.MemoryModel"));
}

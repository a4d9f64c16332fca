//! Reading only what some kernels reach, into LLVM IR and into OpenCL C.

use spirvpasses::lift::{self, Format, Options, Parsed};
use spirvpasses::{ErrorKind, clc};
use testkit::{Argument, Device, Launch, Listing, from_bytes};

use crate::support::lifted_binary;

const PROGRAM: &str = "
    constant int first_table[2] = {10, 20}, second_table[2] = {30, 40};
    constant int *constant tables[1] = {second_table};
    __attribute__((noinline)) int common(int x) { return x + 1; }
    __attribute__((noinline)) int of_first(int x) { return common(first_table[x]); }
    __attribute__((noinline)) int of_second(int x) { return common(tables[x / 2][x]); }
    kernel void first(global int *io) { local int first_tile[4]; first_tile[*io] = 1; *io = of_first(first_tile[1]); }
    kernel void second(global int *io) { *io = of_second(*io); }
    kernel void third(global int *io) { *io = 3; }";

fn compiled(flags: &[&str]) -> Vec<u8> {
    spirvpasses::compile(&testkit::clang(PROGRAM, flags), &Default::default()).unwrap().binary()
}

/// Two kernels, of which `odd` has a function with `body`.
fn with_odd_kernel(annotations: &str, body: &str) -> Vec<u8> {
    let text = format!(
        "OpCapability Addresses\nOpCapability Kernel\nOpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %plain \"plain\" %shared %own\nOpEntryPoint Kernel %plain \"alias\"
        OpEntryPoint Kernel %odd \"odd\" %own\n{annotations}
        %void = OpTypeVoid\n%uint = OpTypeInt 32 0\n%pointer = OpTypePointer CrossWorkgroup %uint
        %signature = OpTypeFunction %void\n%seven = OpSpecConstant %uint 7
        %own = OpVariable %pointer CrossWorkgroup\n%shared = OpVariable %pointer CrossWorkgroup
        %odd = OpFunction %void None %signature\n%odd_start = OpLabel\n{body}\nOpReturn\nOpFunctionEnd
        %plain = OpFunction %void None %signature\n%start = OpLabel\n%loaded = OpLoad %uint %shared
        OpReturn\nOpFunctionEnd"
    );
    testkit::assemble(&text, "1.4")
}

#[test]
fn only_what_the_kernels_reach_is_read_and_it_computes_the_same() {
    for flags in [&["-O0"][..], &["-O2"], &["-O0", "-g"], &["-O2", "-g"]] {
        let spirv = compiled(flags);
        let options = Options::new().kernel("second").kernel("third");
        let text = lift::lift(&spirv, &options.clone().format(Format::Text)).unwrap().bytes;
        let ir = Listing(String::from_utf8(text).unwrap());
        ir.has(&["@second(", "@third(", "@of_second(", "@common(", "@second_table ="]);
        ir.lacks(&["@first(", "@of_first(", "@first_table", "@first.first_tile"]);
        assert_eq!(ir.count("!dbg") > 0, flags.contains(&"-g"));

        let bitcode = lift::lift(&spirv, &options).unwrap().bytes;
        assert_eq!(Parsed::new(&spirv).unwrap().lift(&options).unwrap().bytes, bitcode);
        let program = clc::translate(&spirv, &clc::Options::new().kernel("second")).unwrap();
        assert_eq!(program.entry_points().collect::<Vec<_>>(), ["second"]);
        assert!(!program.source.contains("first"), "{}", program.source);

        let Some(device) = Device::get() else { continue };
        let again = spirvpasses::compile(&bitcode, &Default::default()).unwrap().binary();
        for built in [device.build(&again), device.build_source(&program.source, &program.build_options())] {
            let output = built.unwrap().run("second", Launch::ONE, &[Argument::buffer(&[1i32])]);
            assert_eq!(from_bytes::<i32>(&output[0]), [41]);
        }
    }
}

#[test]
fn an_exported_function_can_be_named_and_an_unknown_name_is_an_error() {
    let spirv = compiled(&["-O2"]);
    lifted_binary(&spirv, Options::new().kernel("of_first"))
        .has(&["@of_first(", "@common("])
        .lacks(&["spir_kernel"]);
    let error = lift::lift(&spirv, &Options::new().kernel("secnod")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidOption);
    let said = error.to_string();
    assert!(said.contains("no kernel or exported function called 'secnod'"), "{said}");
    assert!(said.contains("did you mean 'second'"), "{said}");
}

#[test]
fn a_fault_counts_only_where_it_is_reached_and_keeps_its_offset() {
    let spirv = with_odd_kernel("", "%sum = OpIAdd %uint %missing %missing");
    let whole = lift::lift(&spirv, &Options::new()).unwrap_err();
    let part = lift::lift(&spirv, &Options::new().kernel("odd")).unwrap_err();
    assert!(whole.to_string().contains("is never defined"), "{whole}");
    assert_eq!(part.to_string(), whole.to_string());
    lifted_binary(&spirv, Options::new().kernel("plain")).has(&["@plain("]).lacks(&["@odd", "@alias"]);
    assert!(clc::translate(&spirv, &clc::Options::new().kernel("plain")).is_ok());
}

#[test]
fn groups_keep_their_other_targets_and_every_constant_can_be_set() {
    let annotations = "OpExecutionMode %odd LocalSize 2 3 4\nOpName %own \"own\"\nOpName %shared \"shared\"
        OpName %copy \"copy\"\nOpDecorate %seven SpecId 5\nOpDecorate %group Alignment 64
        %group = OpDecorationGroup\nOpGroupDecorate %group %own %shared";
    let spirv = with_odd_kernel(annotations, "%copy = OpCopyObject %uint %seven\nOpStore %own %copy");
    let ir = lifted_binary(&spirv, Options::new().kernel("plain").specialize(5, &[1, 0, 0, 0]));
    ir.has(&["@shared = ", "align 64"]).lacks(&["@own", "reqd_work_group_size"]);
}

#[test]
fn initializers_stay() {
    let spirv =
        with_odd_kernel("OpExecutionMode %odd Initializer\nOpName %own \"own\"", "OpStore %own %seven");
    lifted_binary(&spirv, Options::new().kernel("plain")).has(&["@odd(", "@own"]);
}

#[test]
fn a_gap_may_be_longer_than_any_instruction() {
    let spirv = with_odd_kernel("", &"OpStore %own %seven\n".repeat(50_000));
    lifted_binary(&spirv, Options::new().kernel("plain")).has(&["@plain(", "load i32"]).lacks(&["store"]);
}

#[test]
fn both_tools_take_the_flag() {
    let (spirv, flag) = (compiled(&["-O2"]), "--kernel=first,third");
    let ir = testkit::succeed(env!("CARGO_BIN_EXE_spirv-translate"), &["-r", "-S", flag, "-"], &spirv);
    let options = Options::new().kernel("first").kernel("third").format(Format::Text);
    assert_eq!(ir, lift::lift(&spirv, &options).unwrap().bytes);
    let source =
        String::from_utf8(testkit::succeed(env!("CARGO_BIN_EXE_spirv-clc"), &[flag], &spirv)).unwrap();
    assert!(source.contains("void first(") && source.contains("void third(") && !source.contains("second"));
}

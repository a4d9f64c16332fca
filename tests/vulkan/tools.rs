//! The other ways to a module for Vulkan.

use std::path::Path;

use testkit::{Argument, Driver, Launch, from_bytes, run, succeed, tempdir, validate};

use crate::{TRIPLE, on_driver};

const SQUARES: &[u8] = include_bytes!("../../examples/squares.ll");
const LLC: &str = env!("CARGO_BIN_EXE_spirv-llc");

#[track_caller]
fn assert_squares(spirv: &[u8]) {
    validate(spirv);
    let Some(program) = on_driver(spirv) else { return };
    let memory = program.run("squares", Launch { global: &[4], local: &[2] }, &[Argument::zeros(16)]);
    assert_eq!(from_bytes::<u32>(&memory[0]), [0, 1, 4, 9]);
}

#[test]
fn the_interface_is_written_beside_the_module() {
    let folder = tempdir().unwrap();
    let flag = format!("--interface={}", folder.path().join("k.json").display());
    assert_squares(&succeed(LLC, &["-mtriple", TRIPLE, "-filetype=obj", &flag], SQUARES));
    let written: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("k.json")).unwrap()).unwrap();
    assert_eq!(written["kernels"][0]["name"], "squares");
    assert!(run(LLC, &[&flag], SQUARES).stderr.contains("only a module for Vulkan has an interface"));
}

#[test]
fn a_module_for_opencl_is_translated() {
    let (opencl, triple) = (succeed(LLC, &["-filetype=obj"], SQUARES), format!("-mtriple={TRIPLE}"));
    assert_squares(&succeed(env!("CARGO_BIN_EXE_spirv-translate"), &[&triple, "-", "-o", "-"], &opencl));
}

#[test]
fn legal_ir_compiles_to_the_same_kernel() {
    let load = format!("-load-pass-plugin={}", Path::new(LLC).with_file_name("libspirvpasses.so").display());
    let legal = succeed("opt", &[&load, "-mtriple", TRIPLE, "-passes=spirv-legalize,spirv-check"], SQUARES);
    assert_squares(&succeed(LLC, &["-filetype=obj"], &legal));
}

#[test]
fn the_driver_describes_itself_as_its_name_does() {
    if !Driver::Lavapipe.is_present() {
        return;
    }
    let (with_driver, tool) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/with-driver"), env!("CARGO_BIN_EXE_spirv-device"));
    let [asked, named] = [&["lavapipe", tool, "--vulkan", "0"][..], &["lavapipe", tool, "lavapipe"]]
        .map(|words| serde_json::from_slice::<serde_json::Value>(&succeed(with_driver, words, &[])).unwrap());
    for field in ["environment", "capabilities", "extensions", "limits", "quirks", "float-controls"] {
        assert!(!named[field].is_null() && asked[field] == named[field], "{field}: {}", asked[field]);
    }
}

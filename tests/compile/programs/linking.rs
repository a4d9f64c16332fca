//! Several inputs, linked by us or by `spirv-link`.

use std::fs;
use std::path::Path;

use spirvpasses::{Input, Options, link};
use testkit::{Driver, run, succeed};

use super::results;

const LLC: &str = env!("CARGO_BIN_EXE_spirv-llc");
const KERNEL: &str = "
    typedef struct { int a; float b; } Pair;
    global long *sum(global long *out, Pair *pair, Pair copy);
    kernel void test(global long *out) { Pair pair = {1, 20}; sum(out, &pair, pair)[1] = 5; }";
const LIBRARY: &str = "
    typedef struct { int a; float b; } Pair;
    global long *sum(global long *out, Pair *pair, Pair copy) { *out = pair->a + copy.b; return out; }";

fn bitcode(source: &str) -> Vec<u8> {
    testkit::clang(source, &["-cl-std=CL2.0", "-O0"])
}

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> String {
    fs::write(folder.join(name), bytes).unwrap();
    folder.join(name).display().to_string()
}

#[track_caller]
fn assert_runs(spirv: &[u8]) {
    testkit::validate(spirv);
    Driver::Default.build(spirv, "").unwrap().inspect(|program| assert_eq!(results(program, 1, 2), [21, 5]));
}

#[test]
fn modules_that_are_compiled_apart_link_with_spirv_link() {
    let folder = testkit::tempdir().unwrap();
    let [kernel, library] = [("a.spv", KERNEL), ("b.spv", LIBRARY)]
        .map(|(name, source)| write(folder.path(), name, crate::valid(bitcode(source), &Options::new())));
    assert_runs(&succeed("spirv-link", &[&kernel, &library, "-o", "-"], b""));
}

#[test]
fn the_tool_links_ir_spirv_and_what_it_needs_of_an_archive() {
    let folder = testkit::tempdir().unwrap();
    let file = |name, bytes: &[u8]| write(folder.path(), name, bytes);
    let (kernel, library) = (file("kernel.bc", &bitcode(KERNEL)), file("library.bc", &bitcode(LIBRARY)));
    let compiled = file("library.spv", &crate::valid(bitcode(LIBRARY), &Options::new()));
    // It would clash with the kernel.
    let unneeded = file("unneeded.bc", &bitcode("kernel void test(void) {}"));
    let [archive, all] = ["library.a", "all.a"].map(|name| folder.path().join(name).display().to_string());
    succeed("llvm-ar", &["rc", &archive, &unneeded, &library], b"");
    succeed("llvm-ar", &["rc", &all, &kernel, &library], b"");
    for inputs in [&[&kernel, &library][..], &[&compiled, &kernel], &[&archive, &kernel], &[&all]] {
        let inputs = inputs.iter().map(|path| path.as_str());
        let arguments: Vec<_> = inputs.chain(["--whole-program", "-filetype=obj", "-o", "-"]).collect();
        assert_runs(&succeed(LLC, &arguments, b""));
    }
    let broken = file("broken.ll", b"define void @f( {");
    let cut = file("cut.a", &fs::read(&archive).unwrap()[..200]);
    for (second, message) in [(&broken, "broken.ll: cannot parse"), (&cut, "cut.a: cannot read the archive")]
    {
        let said = run(LLC, &[&kernel, second, "-filetype=null"], b"");
        assert!(said.status == Some(1) && said.stderr.contains(message), "{}", said.stderr);
    }
}

#[test]
fn errors_name_the_files() {
    let fault = |first: &str, second: &str| {
        let inputs = [Input::new("one.ll", first.as_bytes()), Input::new("two.ll", second.as_bytes())];
        link(&inputs, &Options::new()).unwrap_err().to_string()
    };
    let function = "define void @f() { ret void }";
    assert!(fault(function, function).contains("f is defined both in one.ll and in two.ll"));
    let flag = |value| format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"wchar_size\", i32 {value}}}");
    assert!(fault(&flag(2), &flag(4)).starts_with("cannot link two.ll with one.ll: linking module flags"));
    let packed = "target datalayout = \"e-i64:32\"\n@pair = global { i32, i64 } zeroinitializer";
    assert!(
        fault(function, packed).contains("two.ll with one.ll: their data layouts differ on { i32, i64 }")
    );
    let refused = "define void @g() { call void asm \"nop\", \"\"() ret void }";
    assert!(fault(function, refused).contains("in two.ll\n  in function g"));
    assert!(link(&[], &Options::new()).is_err());
}

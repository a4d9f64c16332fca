//! The Rust API.

use spirvpasses::{ErrorKind, Options, Severity, Version, compile};
use testkit::Assembly;

use crate::valid;

const EMPTY_KERNEL: &str = "define spir_kernel void @k() { ret void }";
const ELECT: &str = "define i32 @f() { %r = call i32 @_Z15sub_group_electv()  ret i32 %r }  declare i32 @_Z15sub_group_electv()";

fn minor_version(ir: &str, options: &Options) -> u8 {
    valid(ir, options)[5]
}

fn error_kind(ir: impl AsRef<[u8]>, options: &Options) -> ErrorKind {
    compile(ir.as_ref(), options).unwrap_err().kind()
}

#[test]
fn the_version_comes_from_the_options_then_the_triple() {
    let versioned = format!("target triple = \"spirv64v1.1-unknown-unknown\"\n{EMPTY_KERNEL}");
    assert_eq!(minor_version(EMPTY_KERNEL, &Options::new()), 0);
    assert_eq!(minor_version("define void @f() { ret void }", &Options::new()), 4);
    assert_eq!(minor_version(&versioned, &Options::new()), 1);
    assert_eq!(minor_version(&versioned, &Options::new().triple("spirv64v1.6")), 6);
    assert_eq!(minor_version(&versioned, &Options::new().version(Version::V1_3)), 3);
    assert_eq!(minor_version(EMPTY_KERNEL, &Options::new().triple("spir64-unknown-unknown")), 0);
}

#[test]
fn a_ceiling_gives_the_lowest_version_that_suffices() {
    assert_eq!(minor_version(EMPTY_KERNEL, &Options::new().max_version(Version::V1_6)), 0);
    assert_eq!(minor_version(ELECT, &Options::new().max_version(Version::V1_6)), 3);
    assert_eq!(error_kind(ELECT, &Options::new().max_version(Version::V1_2)), ErrorKind::NeedsVersion);
}

#[test]
fn a_kernel_declares_nothing_that_it_does_not_need() {
    let assembly = Assembly::of(&valid(EMPTY_KERNEL, &Options::new().extensions("all").unwrap()));
    assert_eq!(assembly.capabilities(), ["Addresses", "Kernel"].into());
    assert!(assembly.extensions().is_empty());
}

#[test]
fn errors_say_whose_fault_they_are() {
    let options = Options::new();
    let reverse = "define i8 @f(i8 %x) { %r = call i8 @_Z11bit_reversec(i8 %x)  ret i8 %r }  declare i8 @_Z11bit_reversec(i8)";
    assert_eq!(error_kind("", &options), ErrorKind::InvalidInput);
    assert_eq!(error_kind("define", &options), ErrorKind::InvalidInput);
    assert_eq!(error_kind(b"BC\xC0\xDE\x35\x14\0\0", &options), ErrorKind::InvalidInput);
    assert_eq!(error_kind("define void @f(fp128 %x) { ret void }", &options), ErrorKind::Unsupported);
    assert_eq!(error_kind("define void @f(i8388608 %x) { ret void }", &options), ErrorKind::Limit);
    assert_eq!(error_kind(reverse, &options), ErrorKind::NeedsExtension);
    assert_eq!(
        error_kind(EMPTY_KERNEL, &Options::new().triple("x86_64-linux-gnu")),
        ErrorKind::InvalidOption
    );
    assert_eq!(Options::new().extensions("+SPV_KHR_nothing").unwrap_err().kind(), ErrorKind::InvalidOption);
}

#[test]
fn an_error_has_the_source_line() {
    let source = "kernel void k(global int *p) {\n  __asm__ volatile(\"nop\");\n}";
    let error = compile(&testkit::clang(source, &["-g", "-O0"]), &Options::new()).unwrap_err();
    let place = &error.diagnostics()[0].place;
    assert_eq!(place.source.as_deref(), Some("<stdin>:2:3"));
    assert!(place.instruction.as_ref().unwrap().contains("asm"));
}

#[test]
fn broken_ir_with_debug_info_is_an_error_and_no_abort() {
    let ir = "define i32 @f() { %a = add i32 %a, 1  ret i32 %a }
              !llvm.module.flags = !{!0}
              !0 = !{i32 2, !\"Debug Info Version\", i32 3}";
    assert_eq!(error_kind(ir, &Options::new()), ErrorKind::InvalidInput);
}

#[test]
fn warnings_come_back_as_values() {
    let ir = "define i8 @f(i8 %x) { %r = call i8 @__spirv_BitReverse(i8 %x)  ret i8 %r }  declare i8 @__spirv_BitReverse(i8)";
    let compiled = compile(ir.as_bytes(), &Options::new()).unwrap();
    assert_eq!(
        compiled.warnings().iter().map(|warning| warning.severity).collect::<Vec<_>>(),
        [Severity::Warning]
    );
}

#[test]
fn threads_text_and_bitcode_give_the_same_bytes() {
    let source =
        "kernel void k(global float4 *p, local int *n) { p[get_global_id(0)] = sin(p[atomic_inc(n)]); }";
    let bitcode = testkit::clang(source, &["-O2"]);
    let text = testkit::succeed("llvm-dis", &["-"], &bitcode);
    let expected = valid(&bitcode, &Options::new());
    std::thread::scope(|scope| {
        for ir in [&bitcode, &text].repeat(4) {
            scope.spawn(|| assert_eq!(compile(ir, &Options::new()).unwrap().binary(), expected));
        }
    });
}

#[test]
fn legalized_bitcode_keeps_its_alias_types() {
    let bitcode = testkit::clang("kernel void k(global int *p, global float *q) { *p = *q; }", &["-O2"]);
    let legal = spirvpasses::legalize(&bitcode, &Options::new(), spirvpasses::lift::Format::Text).unwrap();
    let count = |text: &[u8]| String::from_utf8_lossy(text).matches(", !tbaa !").count();
    let given = count(&testkit::succeed("llvm-dis", &["-"], &bitcode));
    assert!(given > 0);
    assert_eq!(count(&legal.bytes), given);
}

//! `--avoid-spirv-capabilities`.

use spirvpasses::{ErrorKind, Options, compile};
use testkit::Assembly;

use super::*;
use crate::valid;

#[test]
fn an_avoided_capability_is_lowered_where_it_can_be() {
    let calling = |call: &str| {
        let source = format!("kernel void k(global uint *p, uchar4 a) {{ p[get_global_id(0)] = {call}; }}");
        testkit::clang(&source, &["-O1", "-cl-std=CL3.0"])
    };
    let bfloat = b"define bfloat @f(bfloat %x) { %r = fadd bfloat %x, %x  ret bfloat %r }";
    for (capability, ir) in [
        ("AtomicFloat32AddEXT", WIDE.to_vec()),
        ("BFloat16TypeKHR", bfloat.to_vec()),
        ("BitInstructions", calling("bit_reverse(*p)")),
        ("DotProduct", calling("dot(a, a)")),
        ("Linkage", calling("7")),
    ] {
        let options = Options::new().triple("spirv64v1.6").extensions("all").unwrap();
        let declares = |options| Assembly::of(&valid(&ir, &options)).capabilities().contains(capability);
        assert!(
            declares(options.clone()) && !declares(options.avoid_capabilities(capability).unwrap()),
            "{capability}"
        );
    }
    for program in
        crate::built(calling("get_global_id(0)"), &Options::new().avoid_capabilities("Linkage").unwrap())
    {
        let arguments = [testkit::Argument::zeros(8), testkit::Argument::value(0u32)];
        assert_eq!(
            program.run("k", testkit::Launch { global: &[2], local: &[1] }, &arguments)[0],
            [0, 0, 0, 0, 1, 0, 0, 0]
        );
    }
}

#[test]
fn otherwise_each_function_that_uses_it_is_reported() {
    let ir = b"define void @first(ptr addrspace(1) %p) { atomicrmw add ptr addrspace(1) %p, i64 1 monotonic  ret void }
               define i32 @innocent(i32 %x) { ret i32 %x }
               define void @second(ptr addrspace(1) %p) { store atomic i64 1, ptr addrspace(1) %p monotonic, align 8  ret void }";
    for capability in ["Int64Atomics", "Int64"] {
        let error = compile(ir, &Options::new().avoid_capabilities(capability).unwrap()).unwrap_err();
        let functions: Vec<_> =
            error.diagnostics().iter().map(|fault| fault.place.function.as_deref()).collect();
        assert_eq!(functions, [Some("first"), Some("second")], "{error}");
        assert!(error.to_string().contains(&format!("the capability {capability},")), "{error}");
    }
    assert_eq!(Options::new().avoid_capabilities("Kernel").unwrap_err().kind(), ErrorKind::InvalidOption);
}

#[test]
fn the_help_does_not_offer_an_extension_that_is_enabled_but_avoided() {
    let ir = b"define void @f() { call void asm sideeffect \"nop\", \"\"()  ret void }";
    let finished = run(LLC, &["--spirv-ext=all", "--avoid-spirv-capabilities=Int8,AsmINTEL"], ir);
    assert_says(
        &finished,
        &["inline assembly", "in function f", "take AsmINTEL out of --avoid-spirv-capabilities"],
    );
}

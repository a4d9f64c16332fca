//! `--explain`.

use spirvpasses::{Options, Topic, compile};
use testkit::Assembly;

use super::*;
use crate::valid;

#[test]
fn an_explanation_names_the_first_use() {
    assert_says(
        &on_doubles(&["--explain"], &["-g"], true),
        &[
            "version 1.1: for OpModuleProcessed",
            "capability Kernel: ",
            "capability Float64: for OpTypeFloat 64\n  at blur.cl:2:10\n    return x * 0.1;\n  in function scale(float), reached from kernel blur\n",
        ],
    );
    let ir = b"define spir_kernel void @k(i32 %x) {
                 call i32 @_Z11bit_reversei(i32 %x)
                 call i32 @_Z15sub_group_electv()
                 ret void
               }
               declare i32 @_Z11bit_reversei(i32)
               declare i32 @_Z15sub_group_electv()";
    assert_says(
        &run(TRANSLATE, &["--explain", "--spirv-ext=+all"], ir),
        &[
            "version 1.3: for OpGroupNonUniformElect\n  in function k\n",
            "__spirv_GroupNonUniformElect",
            "extension SPV_KHR_bit_instructions: for OpBitReverse\n  in function k\n",
            "__spirv_BitReverse",
        ],
    );
}

#[test]
fn an_explanation_covers_what_is_declared_and_changes_nothing() {
    let images = "kernel void k(read_write image1d_t i, global atomic_long *n, global half *h, global float16 *v) {
                    write_imagef(i, 0, vload_half(atomic_fetch_add(n, 1), h)); *v += sub_group_reduce_add(1.f); }";
    for ir in
        [testkit::clang(images, &["-cl-std=CL2.0"]), WIDE.into(), b"@g = addrspace(1) global i16 1".into()]
    {
        let options = Options::new().extensions("all").unwrap();
        let compiled = compile(&ir, &options.clone().explain(true)).unwrap();
        assert_eq!(compiled.binary(), valid(&ir, &options));
        let (assembly, reasons) = (Assembly::of(&compiled.binary()), &compiled.explanation().reasons);
        let about =
            |topic| reasons.iter().filter(move |reason| reason.topic == topic).map(|reason| &*reason.name);
        assert_eq!(assembly.capabilities(), about(Topic::Capability).collect());
        assert_eq!(assembly.extensions(), about(Topic::Extension).collect());
        let mut placeless = reasons.iter().filter(|reason| reason.place == Default::default());
        assert!(
            placeless.all(|reason| ["1.0", "1.4", "Kernel", "Addresses"].contains(&&*reason.name)),
            "{reasons:?}"
        );
    }
}

#[test]
fn an_explanation_lists_what_is_emulated() {
    let emulated = |extensions| {
        let compiled = compile(WIDE, &Options::new().explain(true).extensions(extensions).unwrap()).unwrap();
        let reasons = compiled.explanation().reasons.iter().filter(|reason| reason.topic == Topic::Emulation);
        reasons.map(|reason| reason.name.clone()).collect::<Vec<_>>()
    };
    assert_eq!(emulated(""), ["i128", "udiv", "atomicrmw fadd float"]);
    assert_eq!(emulated("all"), ["i128", "udiv"]);
}

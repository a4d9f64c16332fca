//! With no version given, a program gets the lowest that has its instructions, and what is to be linked gets 1.4.

use spirvpasses::{Options, Topic, Version, compile};
use testkit::{Argument, Assembly, Launch, clang};

use crate::{built, valid};

fn kernel(body: &str, rest: &str) -> String {
    format!("define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {{\n{body}\nret void\n}}\n{rest}")
}

fn minor(ir: impl AsRef<[u8]>) -> u8 {
    valid(ir, &Options::new())[5]
}

fn select(ty: &str) -> String {
    let body = format!(
        "%c = icmp eq i32 %n, 0\n%v = load {ty}, ptr addrspace(1) %p
         %s = select i1 %c, {ty} %v, {ty} zeroinitializer\nstore {ty} %s, ptr addrspace(1) %p"
    );
    kernel(&body, "")
}

#[test]
fn the_instructions_choose_the_version() {
    let elect = "declare i1 @_Z28__spirv_GroupNonUniformElecti(i32)";
    assert_eq!(
        minor(kernel("%id = call i64 @_Z13get_global_idj(i32 0)", "declare i64 @_Z13get_global_idj(i32)")),
        0
    );
    assert_eq!(minor(kernel("%e = call i1 @_Z28__spirv_GroupNonUniformElecti(i32 3)", elect)), 3);
    assert_eq!(minor(select("i64")), 0);
    for ty in ["{ i32, float }", "[2 x i32]", "<4 x i32>"] {
        assert_eq!(minor(select(ty)), 4, "{ty}");
    }
}

#[test]
fn what_is_to_be_linked_keeps_1_4() {
    assert_eq!(minor("define spir_func void @f() { ret void }"), 4);
    assert_eq!(minor(kernel("call void @f()", "declare void @f()")), 4);
    assert_eq!(
        minor(kernel("store i32 %n, ptr addrspace(1) @g", "@g = external addrspace(1) global i32")),
        4
    );
}

#[test]
fn unasked_hints_go_with_their_version() {
    let ir = kernel(
        "%sum = add nsw nuw i32 %n, 1
         store i32 %sum, ptr addrspace(3) @shared
         %to = getelementptr i8, ptr addrspace(1) %p, i64 1
         call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 1 %to, ptr addrspace(3) align 4 @shared, i64 4, i1 false)",
        "@shared = internal addrspace(3) global i32 undef
         declare void @llvm.memcpy.p1.p3.i64(ptr addrspace(1), ptr addrspace(3), i64, i1)",
    );
    assert_eq!(valid(&ir, &Options::new()), valid(&ir, &Options::new().version(Version::V1_0)));
    assert_eq!(Assembly::of(&valid(&ir, &Options::new().version(Version::V1_4))).count("NoSignedWrap"), 1);
    let text = compile(ir.as_bytes(), &Options::new()).unwrap().assembly().unwrap();
    assert!(text.starts_with("; SPIR-V\n; Version: 1.0\n"), "{text}");
    let extended = valid(&ir, &Options::new().extensions("+SPV_KHR_no_integer_wrap_decoration").unwrap());
    assert_eq!((extended[5], Assembly::of(&extended).count("NoSignedWrap")), (0, 1));
    for program in built(&ir, &Options::new()) {
        let memory = program.run("k", Launch::ONE, &[Argument::zeros(5), Argument::value(0x0403_0200)]);
        assert_eq!(memory[0], [0, 1, 2, 3, 4]);
    }
}

#[test]
fn only_an_unsigned_texel_needs_1_4() {
    let copy = |sign: &str| {
        let body = format!(
            "write_image{sign}(b, (int2)0, read_image{sign}(a, (int2)0) + read_image{sign}(a, s, (int2)1));"
        );
        clang(
            &format!(
                "kernel void k(read_only image2d_t a, write_only image2d_t b, sampler_t s) {{ {body} }}"
            ),
            &["-O2"],
        )
    };
    assert_eq!(valid(copy("i"), &Options::new()), valid(copy("i"), &Options::new().version(Version::V1_0)));
    assert_eq!(minor(copy("ui")), 4);
}

#[test]
fn the_explanation_names_what_holds_the_version() {
    for (ty, version, cause) in
        [("i64", "1.0", "nothing needs a later one"), ("[2 x i32]", "1.4", "for OpSelect")]
    {
        let compiled = compile(select(ty).as_bytes(), &Options::new().explain(true)).unwrap();
        let reason = &compiled.explanation().reasons[0];
        assert_eq!((reason.topic, &*reason.name, &*reason.cause), (Topic::Version, version, cause));
    }
}

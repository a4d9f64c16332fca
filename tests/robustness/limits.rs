//! Small inputs that would expand hugely are refused quickly, and long chains need no deep stack.

use spirvpasses::{Options, compile};
use testkit::tempdir;

use crate::{CLC, LLC, TRANSLATE, assert_fails, capped, chain};

fn function(signature: &str, body: &str) -> String {
    format!("define void @f(ptr addrspace(1) %p, {signature}) {{\n{body}\nret void\n}}")
}

/// Stores what `operation` makes of `%a` and `%b`, with `T` for their type.
fn storing(ty: &str, operation: &str) -> String {
    let body = format!(
        "%a = load T, ptr addrspace(1) %p\n%b = load volatile T, ptr addrspace(1) %p\n%r = {operation}\nstore T %r, ptr addrspace(1) %p"
    );
    function("i1 %c, i32 %n", &body).replace('T', ty)
}

fn nested(depth: usize, open: &str, inner: &str, close: &str) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

/// Each type has twice the parts of the one before.
fn doubling(first: &str, depth: usize) -> String {
    format!(
        "%t0 = type {first}\n{}",
        chain(depth, |this, last| format!("%t{this} = type {{ %t{last}, %t{last} }}"))
    )
}

/// Each array holds the one before twice, which only bitcode can write shortly.
fn shared_constant(depth: usize) -> Vec<u8> {
    let context = ir::Context::default();
    let module = context.module("");
    let value =
        (0..depth).fold(context.int(7).uint(1), |half, _| half.ty().array(2).composite(&[half, half]));
    module.add_variable("g", value.ty(), 1).set_initializer(value);
    module.bitcode()
}

#[track_caller]
fn assert_refused(cases: &[(String, &str)]) {
    for (ir, cause) in cases {
        assert_fails(&capped(&[LLC, "-mtriple=spirv64v1.0"], ir.as_bytes()), cause);
    }
}

#[test]
fn types_past_a_limit_are_refused() {
    let deep = chain(300, |this, last| format!("%t{this} = type {{ %t{last} }}")) + "%t0 = type { i8 }\n";
    let address = |ty| function("i64 %n", &format!("%q = getelementptr {ty}, ptr addrspace(1) %p, i64 %n"));
    assert_refused(&[
        (storing("i8388608", "mul T %a, %b"), "an integer's width in bits is past the limit of 65536"),
        (storing("<1000000000 x i8>", "add T %a, %b"), "a vector's length is past the limit of 4096"),
        (storing(&nested(251, "[1 x ", "i8", "]"), "freeze T %a"), "the nesting of types"),
        (
            "@g = global <4000000000 x i64> splat (i64 1)".into(),
            "a vector's length is past the limit of 4096 in line 1",
        ),
        (
            function(&(nested(251, "target(\"spirv.Image\", ", "void", ")") + " %image"), ""),
            "the nesting of types",
        ),
        (deep.clone() + &function("i1 %c", "%q = alloca %t300"), "the nesting of types"),
        (deep.clone() + &function("ptr byval(%t300) %q", ""), "the nesting of types"),
        (deep + "@g = external addrspace(1) global %t300", "the nesting of types"),
        (doubling("{}", 100) + &address("%t100"), "the number of parts in a type"),
        (
            doubling("{ i1 }", 40) + "@g = addrspace(1) global %t40 zeroinitializer",
            "the number of parts in a type",
        ),
        (address("[4294967296 x [4294967296 x i24]]"), "a type's size in bytes"),
    ]);
}

#[test]
fn bitcode_has_the_same_limits() {
    let bitcode =
        testkit::succeed("llvm-as", &["-"], storing("<1000000000 x i8>", "add T %a, %b").as_bytes());
    assert_fails(&capped(&[LLC], &bitcode), "a vector's length is past the limit of 4096");
}

#[test]
fn values_that_would_expand_hugely_are_refused() {
    const SCALARS: &str = "the number of scalars in a value";
    assert_refused(&[
        (storing("[1000000000 x i7]", "select i1 %c, T %a, T %b"), SCALARS),
        (storing("[1000000000 x i1]", "insertvalue T zeroinitializer, i1 %c, 5"), SCALARS),
        (function("[1000000000 x i7] %unused", ""), "past the limit"),
        (function("[1000000000 x i1] %a", "freeze [1000000000 x i1] %a"), SCALARS),
    ]);
}

#[test]
fn code_that_would_expand_hugely_is_refused() {
    assert_refused(&[(storing("<4096 x i65536>", "mul T %a, %b"), "the code grows past the limit")]);
}

#[test]
fn constants_past_a_limit_are_refused() {
    let offsets = nested(300, "getelementptr (i8, ptr addrspace(1) ", "@g", ", i64 1)");
    let deep = format!("@g = addrspace(1) global i8 0\n@h = addrspace(1) global ptr addrspace(1) {offsets}");
    assert_refused(&[(deep, "the nesting of constants")]);
    assert_fails(&capped(&[LLC], &shared_constant(40)), "constants, written out, grow past the limit");
    assert_eq!(capped(&[LLC], &shared_constant(6)).status, Some(0));
}

#[test]
fn text_nested_too_deeply_is_an_error_of_the_library() {
    for (open, close) in [("[1 x ", "]"), ("{", "}"), ("<{", "}>"), ("void (", ")"), ("<1 x ", ">")] {
        let ir = format!("; (\n@g = external global {}", nested(100_000, open, "i8", close));
        let error = compile(ir.as_bytes(), &Options::new()).unwrap_err();
        assert_eq!(error.to_string(), "the nesting of brackets is past the limit of 600 in line 2");
    }
    let brackets = "(".repeat(1000);
    let harmless =
        format!("; \"{brackets}\n@\"{brackets}\" = addrspace(1) global [1001 x i8] c\";{brackets}\"");
    compile(harmless.as_bytes(), &Options::new()).unwrap();
}

#[test]
fn an_input_that_is_too_large_is_not_read() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("sparse");
    std::fs::File::create(&path).unwrap().set_len(1 << 33).unwrap();
    for tool in [LLC, TRANSLATE, CLC] {
        assert_fails(
            &capped(&[tool, path.to_str().unwrap()], b""),
            "the input's size in bytes is past the limit",
        );
    }
    assert_fails(&capped(&[LLC, "/dev/zero"], b""), "the input's size in bytes is past the limit");
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    let body = chain(30_000, |this, _| format!("%{this} = load fp128, ptr addrspace(1) %p"));
    let finished = capped(&[LLC], function("i1 %c", &body).as_bytes());
    assert_fails(&finished, "the type fp128");
    assert_eq!(finished.stderr.matches("error:").count(), passes::MOST_FAULTS);
}

#[test]
fn what_is_huge_but_needs_no_expansion_compiles() {
    let huge = "[1000000000 x i8]";
    for ir in [
        storing(huge, "select i1 %c, T %a, T %b"),
        format!(
            "@g = addrspace(1) global {{ i1, {huge}, i24 }} {{ i1 true, {huge} zeroinitializer, i24 1 }}"
        ),
        function(
            "i1 %c",
            "call void @llvm.memset.p1.i64(ptr addrspace(1) %p, i8 1, i64 1000000000000, i1 false)\n",
        ) + "declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)",
        storing("i65536", "mul T %a, %b"),
    ] {
        let finished = capped(&[LLC, "-mtriple=spirv64v1.0", "-filetype=obj"], ir.as_bytes());
        assert_eq!(finished.status, Some(0), "{}", finished.stderr);
    }
}

#[track_caller]
fn compile_on_stack(kibibytes: usize, ir: String) {
    let work = move || compile(ir.as_bytes(), &Options::new().triple("spirv64v1.0").explain(true)).map(drop);
    let thread = std::thread::Builder::new().stack_size(kibibytes << 10).spawn(work).unwrap();
    thread.join().unwrap().unwrap_or_else(|error| panic!("{:.600}", error.to_string()));
}

#[test]
fn long_chains_fit_a_small_stack() {
    const COUNT: usize = 5000;
    let pointer = "ptr addrspace(1)";
    let calls = chain(COUNT, |this, last| {
        format!("define internal ptr @f{this}(ptr %q) {{ %r = call ptr @f{last}(ptr %q)  ret ptr %r }}")
    });
    let values = |ty: &str, first: &str, link: &str| {
        let links =
            chain(COUNT, |this, last| format!("%v{this} = {}", link.replace('V', &format!("%v{last}"))));
        function(
            "i1 %c, i32 %n",
            &format!("%v0 = {first}\n{links}%last = freeze {ty} %v{COUNT}\nstore {ty} %last, {pointer} %p"),
        )
    };
    let blocks = chain(COUNT, |this, last| {
        format!(
            "br i1 %c, label %b{this}, label %end\nb{this}:\n%v{this} = phi {pointer} [ %v{last}, %b{last} ]"
        )
    });
    let loads = chain(COUNT, |this, last| format!("%v{this} = load {pointer}, {pointer} %v{last}"));
    let list = chain(COUNT, |this, last| format!("@g{last} = addrspace(1) global {pointer} @g{this}"));
    for ir in [
        format!(
            "{calls}define internal ptr @f0(ptr %q) {{ call void @llvm.trap()  ret ptr %q }}  declare void @llvm.trap()
             define spir_kernel void @k() {{ %a = alloca i8  call ptr @f{COUNT}(ptr %a)  ret void }}"
        ),
        values("i7", "trunc i32 %n to i7", "add nsw i7 V, V"),
        values(pointer, &format!("freeze {pointer} %p"), &format!("getelementptr i8, {pointer} V, i32 %n")),
        values("ptr", &format!("addrspacecast {pointer} %p to ptr"), "select i1 %c, ptr V, ptr null"),
        values("{ i1, i8 }", "freeze { i1, i8 } poison", "insertvalue { i1, i8 } V, i1 %c, 0"),
        values("<5 x i8>", "freeze <5 x i8> poison", "insertelement <5 x i8> V, i8 1, i32 2"),
        function(&format!("i1 %c, {pointer} %v0"), &format!("b0:\n{blocks}br label %end\nend:")),
        function(&format!("{pointer} %v0"), &loads),
        format!("{list}@g{COUNT} = addrspace(1) global {pointer} @g0\ndefine spir_kernel void @k() {{ load i8, {pointer} @g0  ret void }}"),
    ] {
        compile_on_stack(256, ir);
    }
}

#[test]
fn the_deepest_nesting_allowed_fits_a_thread_s_usual_stack() {
    let ty = |depth| nested(depth, "{ ", "i7", " }");
    let constant =
        (1..249).fold("i7 1".into(), |inner: String, depth| format!("{} {{ {inner} }}", ty(depth)));
    let offsets = nested(255, "getelementptr (i8, ptr addrspace(1) ", "@g", ", i64 1)");
    let body = format!("store {constant}, ptr addrspace(1) {offsets}");
    compile_on_stack(2048, format!("@g = addrspace(1) global {constant}\n{}", function("i1 %c", &body)));
    compile_on_stack(2048, storing(&ty(249), "select i1 %c, T %a, T %b"));
}

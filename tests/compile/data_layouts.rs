//! A foreign data layout is kept as far as a device can have it, and what would be misread is refused.

use spirvpasses::{ErrorKind, Options, compile};
use testkit::{Argument, Launch};

use crate::{built, valid};

const SHORT_LOCAL: &str = "e-p3:32:32-i64:64";

fn module(layout: &str, body: &str) -> String {
    format!(
        "target datalayout = \"{layout}\"
         %pair = type {{ ptr addrspace(3), i32 }}
         @shared = internal addrspace(3) global i8 undef
         declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
         define internal void @use(ptr %p) {{ ret void }}
         define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {{\n{body}\nret void\n}}"
    )
}

#[test]
fn fields_stay_where_the_front_end_put_them() {
    let body = "%at = getelementptr { i8, i64 }, ptr addrspace(1) %p, i64 0, i32 1\nstore i8 7, ptr addrspace(1) %at";
    for (layout, offset) in
        [("e-p6:32:32-i64:128", 16), ("e-p:32:32-i64:32", 4), ("E-p3:32:32-i64:16", 2), ("p:32:32", 4)]
    {
        for program in built(module(layout, body), &Options::new()) {
            let memory = program.run("k", Launch::ONE, &[Argument::zeros(32), Argument::value(0)]);
            assert_eq!(memory[0].iter().position(|&byte| byte == 7), Some(offset), "{layout}");
        }
    }
}

#[test]
fn a_widened_pointer_is_right_where_only_types_place_it() {
    let body = "%pair = alloca %pair
                %second = getelementptr %pair, ptr %pair, i64 0, i32 1
                store i32 %n, ptr %second
                store ptr addrspace(3) @shared, ptr %pair
                %local = load ptr addrspace(3), ptr %pair
                store i8 5, ptr addrspace(3) %local
                %five = load i8, ptr addrspace(3) @shared
                %given = load i32, ptr %second
                %low = trunc i32 %given to i8
                %sum = add i8 %five, %low
                store i8 %sum, ptr addrspace(1) %p";
    for program in built(module(SHORT_LOCAL, body), &Options::new()) {
        assert_eq!(program.run("k", Launch::ONE, &[Argument::zeros(1), Argument::value(4)])[0], [9]);
    }
}

#[test]
fn what_would_be_misread_is_refused_at_its_place() {
    let widened = "address space 3 has 32 bits";
    for (layout, setup, culprit, cause) in [
        (SHORT_LOCAL, "", "%x = getelementptr %pair, ptr addrspace(1) %p, i64 0, i32 1", widened),
        (SHORT_LOCAL, "", "store ptr addrspace(3) @shared, ptr addrspace(1) %p", widened),
        (SHORT_LOCAL, "%a = alloca %pair", "%x = getelementptr i8, ptr %a, i64 4", widened),
        (SHORT_LOCAL, "%a = alloca [4 x i8]", "store ptr addrspace(3) @shared, ptr %a", widened),
        (SHORT_LOCAL, "%a = alloca %pair", "%x = load i64, ptr %a", widened),
        (SHORT_LOCAL, "%a = alloca %pair", "call void @use(ptr %a)", widened),
        (
            SHORT_LOCAL,
            "%a = alloca %pair",
            "call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %p, ptr %a, i64 8, i1 false)",
            widened,
        ),
        (SHORT_LOCAL, "", "%x = inttoptr i32 %n to ptr addrspace(3)", widened),
        (
            "e-p:32:32",
            "%a = getelementptr i8, ptr addrspace(1) %p, i32 4",
            "%x = load ptr, ptr addrspace(1) %a",
            "has 32 bits",
        ),
        ("E", "", "store i32 %n, ptr addrspace(1) %p", "big-endian"),
        ("E", "", "%x = bitcast i32 %n to <4 x i8>", "big-endian"),
    ] {
        let body = format!("{setup}\n{culprit}");
        let error = compile(module(layout, &body).as_bytes(), &Options::new()).expect_err(culprit);
        let fault = &error.diagnostics()[0];
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert!(
            fault.message.contains(cause) && fault.place.instruction.as_ref().unwrap().contains(culprit),
            "{error}"
        );
        valid(module("e", &body), &Options::new());
    }
}

//! Null has no bit set, and no variable is there, even where the driver's own null is another address.

use testkit::{Argument, Launch};

use crate::support::{assert_values, build, version};

const GLOBALS: &str = "
    @tile = internal addrspace(3) global i32 undef
    @blank = internal addrspace(2) constant { i8, ptr, ptr addrspace(3) } { i8 1, ptr null, ptr addrspace(3) null }
    @zeros = internal addrspace(2) constant [3 x ptr] zeroinitializer
    define internal i1 @is_null(ptr %p) noinline {
      %is = icmp eq ptr %p, null
      ret i1 %is
    }";

#[rustfmt::skip]
#[test]
fn null_has_no_bit_set() {
    assert_values(GLOBALS, &[
        ("icmp eq $(ptr null), null", "i1 1"),
        ("icmp ne $(ptr addrspace(3) null), null", "i1 0"),
        ("ptrtoint $(ptr null) to i64", "i64 0"),
        ("%p = getelementptr i8, $(ptr addrspace(3) null), i64 8\n ptrtoint ptr addrspace(3) %p to i64", "i64 8"),
        ("%p = inttoptr $(i64 0) to ptr\n icmp eq ptr %p, #(ptr null)", "i1 1"),
        ("%at = alloca i64\n store volatile ptr null, ptr %at\n load volatile i64, ptr %at", "i64 0"),
        ("%at = alloca [2 x ptr]\n call void @llvm.memset.p0.i64(ptr %at, i8 0, i64 16, i1 true)
          %p = load volatile ptr, ptr %at\n call i1 @is_null(ptr %p)", "i1 1"),
        ("%p = extractvalue $({ i8, [2 x ptr] } zeroinitializer), 1, 1\n ptrtoint ptr %p to i64", "i64 0"),
        ("%p = extractvalue $([40 x ptr addrspace(3)] zeroinitializer), 39\n ptrtoint ptr addrspace(3) %p to i64", "i64 0"),
        ("ptrtoint $(<2 x ptr> zeroinitializer) to <2 x i64>", "<2 x i64> 0 0"),
        ("%at = getelementptr i64, ptr addrspace(2) @blank, $(i64 2)\n load i64, ptr addrspace(2) %at", "i64 0"),
        ("%at = getelementptr ptr, ptr addrspace(2) @zeros, $(i64 1)\n %p = load ptr, ptr addrspace(2) %at
          call i1 @is_null(ptr %p)", "i1 1"),
        ("%p = addrspacecast $(ptr addrspace(3) null) to ptr addrspace(4)\n icmp eq ptr addrspace(4) %p, null", "i1 1"),
        ("%p = addrspacecast $(ptr addrspace(4) null) to ptr\n call i1 @is_null(ptr %p)", "i1 1"),
    ]);
}

/// Each body is a kernel of its own, so that its variable is the first.
#[test]
fn the_first_variable_is_not_null() {
    for body in [
        "%a = alloca i32\n %is = call i1 @is_null(ptr %a)",
        "%a = alloca i8\n %bits = ptrtoint ptr %a to i64\n %is = icmp eq i64 %bits, 0",
        "%a = alloca [2 x i64]\n store volatile ptr %a, ptr %a\n %bits = load volatile i64, ptr %a
         %is = icmp eq i64 %bits, 0",
        "%is = call i1 @is_null(ptr %copied)",
        "%p = select i1 %yes, ptr addrspace(3) @tile, ptr addrspace(3) null
         store volatile i32 1, ptr addrspace(3) %p\n %is = icmp eq ptr addrspace(3) %p, null",
        "%p = select i1 %yes, ptr addrspace(3) %passed, ptr addrspace(3) null\n %is = icmp eq ptr addrspace(3) %p, null",
    ] {
        let ir = format!(
            "{GLOBALS}
            define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(3) %passed, ptr byval({{ i32 }}) %copied) {{
              %one = load i32, ptr %copied
              %yes = icmp eq i32 %one, 1
              {body}
              %answer = select i1 %is, i8 1, i8 2
              store i8 %answer, ptr addrspace(1) %out
              ret void
            }}"
        );
        for program in build(&ir, &version(4)) {
            let arguments = [Argument::zeros(1), Argument::Local(4), Argument::value(1)];
            assert_eq!(program.run("test", Launch::ONE, &arguments)[0], [2], "{body}");
        }
    }
}

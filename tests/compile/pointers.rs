//! Globals, address spaces and kernel arguments that C front ends do not write, on the driver.

use spirvpasses::Options;
use testkit::{Argument, Launch, from_bytes};

use crate::built;

/// Runs `@k(ptr addrspace(1) %out, …)` and compares `%out`.
#[track_caller]
fn check(ir: &str, items: usize, arguments: &[Argument], expected: &[u32]) {
    for program in built(ir, &Options::new()) {
        let arguments = [&[Argument::zeros(4 * expected.len())], arguments].concat();
        assert_eq!(
            from_bytes::<u32>(&program.run("k", Launch { global: &[items], local: &[items] }, &arguments)[0]),
            expected
        );
    }
}

#[test]
fn a_ring_of_globals_is_closed_in_every_address_space() {
    for (space, kind) in [(0, "global"), (1, "global"), (2, "constant")] {
        let ir = format!(
            "%node = type {{ i32, PTR }}
             @a = internal addrspace({space}) {kind} %node {{ i32 1, PTR @b }}
             @b = internal addrspace({space}) {kind} %node {{ i32 2, PTR @a }}
             define internal PTR @next(PTR %p) {{
               %link = getelementptr %node, PTR %p, i64 0, i32 1
               %next = load PTR, PTR %link
               ret PTR %next
             }}
             define spir_kernel void @k(ptr addrspace(1) %out) {{
               %1 = call PTR @next(PTR @a)
               %2 = call PTR @next(PTR %1)
               %3 = call PTR @next(PTR %2)
               %x = load i32, PTR %2
               %y = load i32, PTR %3
               %second = getelementptr i32, ptr addrspace(1) %out, i64 1
               store i32 %x, ptr addrspace(1) %out
               store i32 %y, ptr addrspace(1) %second
               ret void
             }}"
        );
        check(&ir.replace("PTR", &format!("ptr addrspace({space})")), 1, &[], &[1, 2]);
    }
}

#[test]
fn address_space_zero_may_mean_any_memory() {
    let ir = "@words = private constant [2 x i32] [i32 10, i32 20]
              @table = private constant [1 x ptr] [ptr getelementptr (i8, ptr @words, i64 4)]
              define internal void @add(ptr %to, ptr byval(i32) %from) noinline {
                %a = load i32, ptr %to
                %b = load i32, ptr %from
                %sum = add i32 %a, %b
                store i32 %sum, ptr %to
                store i32 0, ptr %from
                ret void
              }
              define spir_kernel void @k(ptr addrspace(1) %out) {
                %own = alloca i32
                store i32 3, ptr %own
                %flat = addrspacecast ptr addrspace(1) %out to ptr
                %listed = load ptr, ptr @table
                call void @add(ptr %own, ptr byval(i32) @words)
                call void @add(ptr %flat, ptr byval(i32) %own)
                call void @add(ptr %flat, ptr byval(i32) %own)
                call void @add(ptr %flat, ptr byval(i32) %listed)
                ret void
              }";
    check(ir, 1, &[], &[13 + 13 + 20]);
}

#[test]
fn local_variables_start_with_their_initializers() {
    let ir = "@zeros = internal addrspace(3) global [5 x i32] zeroinitializer
              @steps = internal addrspace(3) global [4 x i32] [i32 5, i32 6, i32 7, i32 8]
              declare i64 @_Z12get_local_idj(i32)
              define spir_kernel void @k(ptr addrspace(1) %out) {
                %i = call i64 @_Z12get_local_idj(i32 0)
                %mirror = sub i64 3, %i
                %p = getelementptr i32, ptr addrspace(3) @steps, i64 %mirror
                %q = getelementptr i32, ptr addrspace(3) @zeros, i64 %i
                %a = load i32, ptr addrspace(3) %p
                %b = atomicrmw add ptr addrspace(3) %q, i32 9 monotonic
                %sum = add i32 %a, %b
                %slot = getelementptr i32, ptr addrspace(1) %out, i64 %i
                store i32 %sum, ptr addrspace(1) %slot
                ret void
              }";
    check(ir, 4, &[], &[8, 7, 6, 5]);
}

#[test]
fn odd_kernel_parameters_take_their_own_bytes() {
    let ir =
        "define spir_kernel void @k(ptr addrspace(1) %out, i1 %flag, i24 %n, { i8, i32 } %pair, i128 %wide) {
                %a = zext i1 %flag to i32
                %b = sext i24 %n to i32
                %c = extractvalue { i8, i32 } %pair, 1
                %high = lshr i128 %wide, 96
                %d = trunc i128 %high to i32
                %1 = insertvalue [4 x i32] poison, i32 %a, 0
                %2 = insertvalue [4 x i32] %1, i32 %b, 1
                %3 = insertvalue [4 x i32] %2, i32 %c, 2
                %4 = insertvalue [4 x i32] %3, i32 %d, 3
                store [4 x i32] %4, ptr addrspace(1) %out
                ret void
              }";
    let arguments = [
        Argument::value(1u8),
        Argument::value(0x55FF_FFFEu32),
        Argument::value(9u64 << 32),
        Argument::value(6u128 << 96),
    ];
    check(ir, 1, &arguments, &[1, -2i32 as u32, 9, 6]);
}

#[test]
fn a_value_may_be_longer_than_one_instruction() {
    let members: Vec<_> = (0..70_000).map(|number| format!("i32 {}", 3 * number)).collect();
    let ir = format!(
        "define spir_kernel void @k(ptr addrspace(1) %out) {{
           %last = call i32 @last([70000 x i32] [{}])
           store i32 %last, ptr addrspace(1) %out
           ret void
         }}
         define i32 @last([70000 x i32] %all) {{ %r = extractvalue [70000 x i32] %all, 69999  ret i32 %r }}",
        members.join(", ")
    );
    crate::valid(ir, &Options::new());
}

#[test]
fn a_function_may_have_more_than_255_parameters() {
    let list = |item: &dyn Fn(u32) -> String| (0..300).map(item).collect::<Vec<_>>().join(", ");
    let ir = format!(
        "define internal i32 @f({}) noinline {{ %r = sub i32 %a299, %a7  ret i32 %r }}
         define spir_kernel void @k(ptr addrspace(1) %out) {{
           %r = call i32 @f({})
           store i32 %r, ptr addrspace(1) %out
           ret void
         }}",
        list(&|at| format!("i32 %a{at}")),
        list(&|at| format!("i32 {}", 2 * at))
    );
    check(&ir, 1, &[], &[584]);
}

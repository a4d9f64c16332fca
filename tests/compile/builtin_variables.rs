//! Built-in variables read through pointers, on the driver.

use spirvpasses::Options;
use testkit::{Argument, Assembly, Launch, from_bytes};

use crate::{built, valid};

const SIZES: [u64; 3] = [2, 3, 4];
/// What the kernel finds at `%real`.
const REAL: u64 = 77;

/// Runs `body`, which has `%one`, `%real` and the pointer type `PTR`, and defines `i64 %r`. For each address
/// space that front ends use, every work-item must get what `expected` makes of its local id.
#[track_caller]
fn check(body: &str, expected: impl Fn([u64; 3]) -> u64) {
    for space in [1, 7] {
        let ir = format!(
            "@__spirv_BuiltInLocalInvocationId = external addrspace({space}) constant <3 x i64>
             @__spirv_BuiltInWorkgroupSize = external addrspace({space}) constant <3 x i64>
             declare i64 @_Z19get_local_linear_idv()
             define internal i64 @read(PTR %p) noinline {{ %v = load i64, PTR %p  ret i64 %v }}
             define internal PTR @sizes() noinline {{ ret PTR @__spirv_BuiltInWorkgroupSize }}
             define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %given, i64 %one) {{
             entry:
               %address = ptrtoint ptr addrspace(1) %given to i64
               %real = inttoptr i64 %address to PTR
               {body}
               %item = call i64 @_Z19get_local_linear_idv()
               %slot = getelementptr i64, ptr addrspace(1) %out, i64 %item
               store i64 %r, ptr addrspace(1) %slot
               ret void
             }}"
        );
        let ir = ir
            .replace("PTR", &format!("ptr addrspace({space})"))
            .replace("@ID", "@__spirv_BuiltInLocalInvocationId");
        // Only the variables' own pointer types mention Input, so nothing is derived from one.
        let assembly = Assembly::of(&valid(&ir, &Options::new()));
        assert!(assembly.count("Input") <= assembly.count("BuiltIn") + 2);
        for program in built(&ir, &Options::new()) {
            let launch =
                Launch { global: &SIZES.map(|size| size as usize), local: &SIZES.map(|size| size as usize) };
            let results = program.run(
                "k",
                launch,
                &[Argument::zeros(8 * 24), Argument::buffer(&[REAL]), Argument::value(1u64)],
            );
            let ids = (0..24).map(|item| [item % 2, item / 2 % 3, item / 6]);
            assert_eq!(
                from_bytes::<u64>(&results[0]),
                ids.map(&expected).collect::<Vec<_>>(),
                "address space {space}"
            );
        }
    }
}

#[test]
fn by_a_constant_index() {
    check("%r = load i64, PTR getelementptr (<3 x i64>, PTR @ID, i64 0, i64 2)", |id| id[2]);
}

#[test]
fn by_a_variable_index() {
    check("%p = getelementptr i64, PTR @ID, i64 %one  %r = load i64, PTR %p", |id| id[1]);
    let byte = |step| {
        format!(
            "%p = getelementptr [{step} x i8], PTR @ID, i64 %one  %b = load i8, PTR %p  %r = zext i8 %b to i64"
        )
    };
    check(&byte(16), |id| id[2]);
    check(&byte(9), |id| id[1] >> 8);
}

#[test]
fn as_a_narrower_integer_at_a_byte_offset() {
    check("%v = load i32, PTR getelementptr (i8, PTR @ID, i64 8)  %r = zext i32 %v to i64", |id| id[1]);
    check("%v = load i16, PTR getelementptr (i8, PTR @ID, i64 15), align 1  %r = zext i16 %v to i64", |id| {
        id[2] << 8
    });
}

#[test]
fn as_a_vector_of_bytes() {
    check(
        "%v = load <24 x i8>, PTR @ID  %b = extractelement <24 x i8> %v, i32 16  %r = zext i8 %b to i64",
        |id| id[2],
    );
}

#[test]
fn through_a_select_with_real_memory() {
    let body = "%x = load i64, PTR @ID
                %odd = trunc i64 %x to i1
                %p = select i1 %odd, PTR getelementptr (i8, PTR @ID, i64 16), PTR %real
                %r = load i64, PTR %p";
    check(body, |id| if id[0] == 1 { id[2] } else { REAL });
}

#[test]
fn through_a_phi() {
    let body = "br label %loop
              loop:
                %p = phi PTR [ @ID, %entry ], [ %next, %loop ]
                %sum = phi i64 [ 0, %entry ], [ %r, %loop ]
                %v = load i64, PTR %p
                %shifted = mul i64 %sum, 10
                %r = add i64 %shifted, %v
                %next = getelementptr i64, PTR %p, i64 1
                %done = icmp eq PTR %next, getelementptr (i8, PTR @ID, i64 24)
                br i1 %done, label %exit, label %loop
              exit:";
    check(body, |id| 100 * id[0] + 10 * id[1] + id[2]);
}

#[test]
fn through_calls_and_returns() {
    let body = "%sizes = call PTR @sizes()
                %second = getelementptr i64, PTR %sizes, i64 %one
                %a = call i64 @read(PTR %second)
                %b = call i64 @read(PTR @ID)
                %c = call i64 @read(PTR %real)
                %ab = add i64 %a, %b
                %r = add i64 %ab, %c";
    check(body, |id| SIZES[1] + id[0] + REAL);
}

#[test]
fn through_memory_and_a_copy() {
    let body = "%home = alloca PTR
                %copy = alloca [3 x i64]
                store PTR @ID, ptr %home
                %p = load PTR, ptr %home
                call void @llvm.memcpy(ptr %copy, PTR %p, i64 24, i1 false)
                %q = getelementptr i64, ptr %copy, i64 2
                %r = load i64, ptr %q";
    check(body, |id| id[2]);
}

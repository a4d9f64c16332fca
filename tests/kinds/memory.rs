//! Layout, variables and their initializers, and copies.

use testkit::{Argument, to_bytes};

use crate::support::{assert_leaves, assert_values, valid, version};

#[test]
fn members_lie_where_the_data_layout_puts_them() {
    let cases = [
        ("<{ i8, i32, i16 }>", 5, 7),
        ("{ i8, {}, i8 }", 1, 2),
        ("{ i8, [0 x i64], i8 }", 8, 16),
        ("{ i8, <3 x i32>, i8 }", 32, 48),
        ("{ i1, i24, i1 }", 8, 12),
        ("{ i8, i128, i8 }", 24, 32),
        ("{ i8, <5 x i8>, i8 }", 16, 24),
        ("{ i8, <8 x i1>, bfloat }", 2, 4),
    ]
    .map(|(ty, offset, size)| {
        let code = format!(
            "%last = getelementptr {ty}, ptr addrspace(1) %out, $(i32 1), i32 2
             %end = ptrtoint ptr addrspace(1) %last to i32
             %start = ptrtoint ptr addrspace(1) %out to i32
             sub i32 %end, %start"
        );
        (code, format!("i32 {}", size + offset))
    });
    assert_values("", &cases);
}

#[rustfmt::skip]
#[test]
fn globals_hold_any_initializer() {
    let globals = "%node = type { i17, ptr addrspace(1) }
        @odd = addrspace(2) constant <{ i1, i24, <3 x i4> }> <{ i1 1, i24 u0x030201, <3 x i4> <i4 1, i4 2, i4 3> }>
        @plain = private constant [3 x i16] [i16 10, i16 20, i16 30]
        @numbers = addrspace(1) global [3 x i32] [i32 1, i32 2, i32 3]
        @inside = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @numbers, i64 8)
        @second = alias i32, getelementptr (i32, ptr addrspace(1) @numbers, i64 1)
        @tail = addrspace(1) global %node { i17 -2, ptr addrspace(1) null }
        @head = addrspace(1) global %node { i17 1, ptr addrspace(1) @tail }
        @cast = addrspace(1) global <4 x i8> bitcast (i32 u0x04030201 to <4 x i8>)
        @regrouped = addrspace(1) global { i8, <2 x i12> } { i8 0, <2 x i12> bitcast (<3 x i8> <i8 1, i8 2, i8 3> to <2 x i12>) }
        @aligned = addrspace(1) global i8 0, align 128";
    assert_values(globals, &[
        ("%p = getelementptr i8, ptr addrspace(2) @odd, $(i32 1)\n load <3 x i8>, ptr addrspace(2) %p, align 1", "<3 x i8> 1 2 3"),
        ("%p = getelementptr i8, ptr addrspace(2) @odd, $(i32 5)\n load <3 x i4>, ptr addrspace(2) %p, align 1", "<3 x i4> 1 2 3"),
        ("%p = getelementptr i16, ptr @plain, $(i32 2)\n load i16, ptr %p", "i16 30"),
        ("%p = load volatile ptr addrspace(1), ptr addrspace(1) @inside\n load i32, ptr addrspace(1) %p", "i32 3"),
        ("load <4 x i8>, ptr addrspace(1) @cast", "<4 x i8> 1 2 3 4"),
        ("%both = load { i8, <2 x i12> }, ptr addrspace(1) @regrouped\n extractvalue { i8, <2 x i12> } %both, 1", "<2 x i12> 0x201 0x30"),
        ("load i32, ptr addrspace(1) @second", "i32 2"),
        ("%first = load volatile %node, ptr addrspace(1) @head\n %next = extractvalue %node %first, 1
          load i17, ptr addrspace(1) %next", "i17 -2"),
        ("%p = getelementptr i8, ptr addrspace(1) @aligned, $(i32 0)\n ptrtoint ptr addrspace(1) %p to i7", "i7 0"),
        ("%variable = alloca i8, align 128\n %p = getelementptr i8, ptr %variable, $(i32 0)\n ptrtoint ptr %p to i7", "i7 0"),
        ("br label %later\n later:\n %p = alloca i32, i8 3\n %q = getelementptr i32, ptr %p, $(i32 2)
          store volatile i32 8, ptr %q\n load volatile i32, ptr %q", "i32 8"),
    ]);
}

#[rustfmt::skip]
#[test]
fn a_pointer_in_address_space_0_may_be_private_or_global() {
    assert_values("@global = global i8 5", &[
        ("%own = alloca i8\n store i8 6, ptr %own\n %p = select $(i1 1), ptr @global, ptr %own\n load i8, ptr %p", "i8 5"),
        ("%own = alloca i8\n store i8 6, ptr %own\n %p = select $(i1 0), ptr @global, ptr %own\n load i8, ptr %p", "i8 6"),
        // Making pointers generic must leave no trace on the built-in for a vector that is split later.
        ("call <5 x i8> @llvm.umin($(<5 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5>), <5 x i8> splat (i8 3))", "<5 x i8> 1 2 3 3 3"),
    ]);
}

#[test]
fn a_constant_may_be_longer_than_an_instruction() {
    let members: Vec<_> = (0..70_000).map(|index| format!("i32 {}", 3 * index)).collect();
    let globals = format!("@long = addrspace(1) constant [70000 x i32] [{}]", members.join(", "));
    let code = "%p = getelementptr i32, ptr addrspace(1) @long, $(i32 65531)\n load <3 x i32>, ptr addrspace(1) %p, align 4";
    assert_values(&globals, &[(code, "<3 x i32> 196593 196596 196599")]);
}

#[test]
fn transfers_of_any_length_and_overlap() {
    for length in [0, 13, 100] {
        let ir = format!(
            "define spir_kernel void @test(ptr addrspace(1) %p, i32 %length) {{
                %q = getelementptr i8, ptr addrspace(1) %p, i32 3
                %r = getelementptr i8, ptr addrspace(1) %p, i32 120
                call void @llvm.memmove(ptr addrspace(1) %q, ptr addrspace(1) %p, i32 %length, i1 false)
                call void @llvm.memcpy(ptr addrspace(1) %r, ptr addrspace(1) %p, i32 %length, i1 false)
                call void @llvm.memmove(ptr addrspace(1) %p, ptr addrspace(1) %r, i32 {length}, i1 false)
                call void @llvm.memmove(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 {length}, i1 false)
                call void @llvm.memset(ptr addrspace(1) align 4 %r, i8 7, i32 {}, i1 false)
                ret void
            }}",
            length / 2
        );
        let before: Vec<u8> = (0..=255).collect();
        let mut after = before.clone();
        [(0, 3), (0, 120), (120, 0), (3, 0)]
            .into_iter()
            .for_each(|(from, to)| after.copy_within(from..from + length, to));
        after[120..120 + length / 2].fill(7);
        assert_leaves(&ir, &[Argument::Buffer(before), Argument::Value(to_bytes(&[length as u32]))], &after);
    }
}

#[test]
fn a_move_may_overlap_through_address_space_0() {
    for (to, from) in [(3, 0), (0, 3)] {
        let ir = format!(
            "@shared = internal addrspace(3) global [16 x i8] undef
            define spir_kernel void @test(ptr addrspace(1) %p, i32 %length) {{
                %to = getelementptr i8, ptr addrspace(1) %p, i32 {to}
                %from = getelementptr i8, ptr addrspace(1) %p, i32 {from}
                %flat = addrspacecast ptr addrspace(1) %to to ptr
                call void @llvm.memmove(ptr %flat, ptr addrspace(1) %from, i32 %length, i1 false)
                call void @llvm.memcpy(ptr addrspace(3) @shared, ptr addrspace(1) %p, i32 16, i1 false)
                %local.to = getelementptr i8, ptr addrspace(3) @shared, i32 {to}
                %local.from = getelementptr i8, ptr addrspace(3) @shared, i32 {from}
                %local.flat = addrspacecast ptr addrspace(3) %local.from to ptr
                call void @llvm.memmove(ptr addrspace(3) %local.to, ptr %local.flat, i32 %length, i1 false)
                call void @llvm.memcpy(ptr addrspace(1) %p, ptr addrspace(3) @shared, i32 16, i1 false)
                ret void
            }}"
        );
        let before: Vec<u8> = (0..16).collect();
        let mut after = before.clone();
        (0..2).for_each(|_| after.copy_within(from..from + 13, to));
        assert_leaves(&ir, &[Argument::Buffer(before), Argument::value(13u32)], &after);
    }
}

#[test]
fn a_write_to_constant_memory_leaves_the_module_valid() {
    let ir = "@moved = internal constant i32 1
        @fixed = addrspace(2) constant i32 1
        define spir_kernel void @test(ptr addrspace(2) %p, ptr addrspace(1) %from, i32 %length) {
            store i32 2, ptr @moved
            store i32 2, ptr addrspace(2) @fixed
            store i24 3, ptr addrspace(2) %p
            cmpxchg ptr addrspace(2) %p, i32 1, i32 2 monotonic monotonic
            call void @llvm.memcpy(ptr addrspace(2) %p, ptr addrspace(1) %from, i32 %length, i1 false)
            call void @llvm.memcpy(ptr @moved, ptr addrspace(1) %from, i32 4, i1 false)
            call void @llvm.memmove(ptr addrspace(2) %p, ptr addrspace(1) %from, i32 4, i1 false)
            ret void
        }";
    valid(ir, &version(0));
}

#[test]
fn comparisons_and_lengths_need_no_c_library() {
    let globals = r#"
        @a = private constant [5 x i8] c"ab\01d\00"
        @b = private constant [5 x i8] c"ab\F1c\00"
        declare i32 @memcmp(ptr, ptr, i64)
        declare i32 @bcmp(ptr, ptr, i64)
        declare i64 @strlen(ptr)"#;
    crate::support::assert_values(
        globals,
        &[
            ("call i32 @memcmp(ptr @a, ptr @b, $(i64 2))", "i32 0"),
            ("call i32 @memcmp(ptr null, ptr null, $(i64 0))", "i32 0"),
            ("%r = call i32 @memcmp(ptr @a, ptr @b, $(i64 5))\nicmp slt i32 %r, 0", "i1 1"),
            ("%r = call i32 @memcmp(ptr @b, ptr @a, $(i64 3))\nicmp sgt i32 %r, 0", "i1 1"),
            ("%r = call i32 @bcmp(ptr @a, ptr @b, $(i64 4))\nicmp ne i32 %r, 0", "i1 1"),
            ("%p = getelementptr i8, ptr @a, $(i64 1)\ncall i64 @strlen(ptr %p)", "i64 3"),
            ("%p = getelementptr i8, ptr @a, $(i64 4)\ncall i64 @strlen(ptr %p)", "i64 0"),
        ],
    );
}

#[test]
fn a_copy_to_local_memory_may_start_anywhere() {
    let case = |(start, length): (u32, u32)| {
        let code = format!(
            "%at = getelementptr i8, ptr addrspace(3) @tile, i64 {start}
             call void @llvm.memcpy.p3.p2.i64(ptr addrspace(3) align {start} %at, ptr addrspace(2) align 4 @text, i64 {length}, i1 false)
             %second = getelementptr i8, ptr addrspace(3) %at, $(i64 1)\n load i8, ptr addrspace(3) %second"
        );
        (code, "i8 98".to_owned())
    };
    let globals = r#"@tile = internal addrspace(3) global [32 x i8] undef, align 16
        @text = internal addrspace(2) constant [16 x i8] c"abcdefghijklmnop", align 4"#;
    crate::support::assert_values(globals, &[(1, 16), (1, 3), (2, 16), (4, 16)].map(case));
}

//! Ordinary IR that some driver gets wrong unless a quirk is worked around.

use testkit::{Argument, Launch};

use crate::support::{assert_leaves, assert_values, build};

/// Mesa sees through `$(…)`, so what must be unknown to it is loaded from the buffer.
#[track_caller]
fn assert_words(globals: &str, body: &str, before: &[u32], after: &[u32]) {
    let addresses: String = (0..before.len())
        .map(|index| format!("%at{index} = getelementptr i32, ptr addrspace(1) %out, i64 {index}\n"))
        .collect();
    let ir = format!(
        "{globals}\ndefine spir_kernel void @test(ptr addrspace(1) %out) {{\n{addresses}{body}\nret void\n}}"
    );
    assert_leaves(&ir, &[Argument::buffer(before)], &testkit::to_bytes(after));
}

const SIGN: u32 = 1 << 31;

#[test]
fn a_wide_vector_is_read_as_bytes() {
    let body = "%vector = alloca <4 x double>
                %given = load <4 x double>, ptr addrspace(1) %out, align 4
                store <4 x double> %given, ptr %vector
                %byte = load i8, ptr %vector, align 1
                store i8 %byte, ptr addrspace(1) %at7";
    assert_words("", body, &[0x1234, 0, 0, 0, 0, 0, 0, 0], &[0x1234, 0, 0, 0, 0, 0, 0, 0x34]);
}

#[test]
fn a_load_at_a_byte_offset_loses_its_last_use() {
    let body = "%words = alloca [4 x i64]
                %from = getelementptr i8, ptr %words, i64 4
                %word = load i32, ptr %from
                %to = getelementptr i8, ptr addrspace(3) @unread, i64 4
                store i32 %word, ptr addrspace(3) %to
                store i32 1, ptr addrspace(1) %out";
    assert_words("@unread = internal addrspace(3) global [4 x i64] undef", body, &[0], &[1]);
}

#[test]
fn local_memory_is_accessed_at_odd_addresses() {
    let body = "%word = load i32, ptr addrspace(1) %at0
                %odd = getelementptr i8, ptr addrspace(3) @bytes, i64 1
                %odder = getelementptr i8, ptr addrspace(3) @bytes, i64 7
                store volatile <4 x i32> zeroinitializer, ptr addrspace(3) @bytes
                store i32 %word, ptr addrspace(3) %odd, align 1
                call void @llvm.memcpy(ptr addrspace(3) %odder, ptr addrspace(1) %at1, i64 8, i1 false)
                %packed = load volatile <{ i8, i32 }>, ptr addrspace(3) @bytes
                %member = extractvalue <{ i8, i32 }> %packed, 1
                %all = load volatile <4 x i32>, ptr addrspace(3) @bytes
                store <4 x i32> %all, ptr addrspace(1) %out, align 4
                store i32 %member, ptr addrspace(1) %at4";
    assert_words(
        "@bytes = internal addrspace(3) global <4 x i32> undef",
        body,
        &[0x4433_2211, 0x8877_6655, 0xCCBB_AA99, 0, 0],
        &[0x3322_1100, 0x5500_0044, 0x9988_7766, 0x00CC_BBAA, 0x4433_2211],
    );
}

#[test]
fn a_select_between_one_and_zero_keeps_the_sign() {
    let body = "%word = load i32, ptr addrspace(1) %at0
                %no = icmp eq i32 %word, 0
                %float = select i1 %no, float -1.0, float 0.0
                %int = select i1 %no, i32 u0x3F800000, i32 u0x80000000
                store float %float, ptr addrspace(1) %at0
                store i32 %int, ptr addrspace(1) %at1";
    assert_words("", body, &[5, 5], &[0, SIGN]);
}

#[test]
fn arithmetic_with_a_constant_zero_is_not_folded() {
    let body = "%zero = load float, ptr addrspace(1) %at0
                %wide = fpext float %zero to double
                %sum = fadd float %zero, 0.0
                %product = fmul float %zero, 0.0
                %quotient = fdiv double 0.0, %wide
                %is.nan = fcmp uno double %quotient, %quotient
                %flag = zext i1 %is.nan to i32
                store float %sum, ptr addrspace(1) %at0
                store float %product, ptr addrspace(1) %at1
                store i32 %flag, ptr addrspace(1) %at2";
    assert_words("", body, &[SIGN, 5, 5], &[0, SIGN, 1]);
}

#[test]
fn doubles_round_to_a_negative_zero_and_narrow_to_an_infinity() {
    let body = "%given = load <2 x float>, ptr addrspace(1) %out, align 4
                %wide = fpext <2 x float> %given to <2 x double>
                %small = extractelement <2 x double> %wide, i32 0
                %large = extractelement <2 x double> %wide, i32 1
                %even = call double @llvm.rint(double %small)
                %whole = call double @llvm.trunc(double %small)
                %near = call double @llvm.round(double %small)
                store double %near, ptr addrspace(1) %at5, align 4
                %huge = fmul double %large, 1.0e200
                %half = fptrunc double %huge to half
                store double %even, ptr addrspace(1) %at0, align 4
                store double %whole, ptr addrspace(1) %at2, align 4
                store half %half, ptr addrspace(1) %at4";
    let before = [(-0.25f32).to_bits(), 3f32.to_bits(), 5, 5, 0, 5, 5];
    assert_words("", body, &before, &[0, SIGN, 0, SIGN, 0x7C00, 0, SIGN]);
}

#[test]
fn doubles_round_to_even_and_halves_fuse() {
    assert_values(
        "",
        &[
            (
                "call <3 x double> @llvm.rint($(<3 x double> <double 2.5, double -3.5, double 1.0e300>))",
                "<3 x double> 2 -4 1e300",
            ),
            // (1 + 2^-10)^2 - (1 + 2^-9) is 2^-20, which a rounded product loses.
            ("call half @llvm.fma($(half 0xH3C01), $(half 0xH3C01), $(half 0xHBC02))", "half 0x0010"),
        ],
    );
}

#[test]
fn a_pointer_may_be_private_in_a_kernel_without_variables() {
    let body = "%bits = load i32, ptr addrspace(1) %at0
                %address = inttoptr i32 %bits to ptr
                %is.null = icmp eq i32 %bits, 0
                br i1 %is.null, label %done, label %read
                read:
                %word = load i32, ptr %address
                store i32 %word, ptr addrspace(1) %at0
                br label %done
                done:
                store i32 1, ptr addrspace(1) %at1";
    assert_words("", body, &[0, 0], &[0, 1]);
}

#[test]
fn an_empty_struct_is_the_last_parameter() {
    let callee = "define internal i32 @same(i32 %x, { {} } %nothing) noinline {
                    ret i32 %x
                  }";
    let body = "%same = call i32 @same(i32 7, { {} } zeroinitializer)
                store i32 %same, ptr addrspace(1) %at0";
    assert_words(callee, body, &[0], &[7]);
}

#[test]
fn a_pointer_comes_out_of_a_short_loop() {
    let body = "%word = load i32, ptr addrspace(1) %at0
                br label %start
                start:
                br label %loop
                loop:
                %count = phi i32 [ 0, %start ], [ %more, %loop ]
                %at = phi ptr addrspace(1) [ %out, %start ], [ %next, %loop ]
                %next = getelementptr i8, ptr addrspace(1) %at, i64 4
                %more = add i32 %count, 1
                %is.far = icmp eq i32 %more, 3
                br i1 %is.far, label %choose, label %loop
                choose:
                %is.zero = icmp eq i32 %word, 0
                br i1 %is.zero, label %other, label %done
                other:
                store volatile i32 9, ptr addrspace(1) %at1
                br label %done
                done:
                %chosen = phi ptr addrspace(1) [ %next, %choose ], [ %at2, %other ]
                store i32 7, ptr addrspace(1) %chosen";
    assert_words("", body, &[1, 0, 0, 0], &[1, 0, 0, 7]);
}

#[test]
fn a_misaligned_member_of_local_memory_is_written() {
    let body = "%long = load i64, ptr addrspace(1) %out, align 4
                %member = getelementptr <{ i32, i64 }>, ptr addrspace(3) @packed, i32 0, i32 1
                store volatile i32 9, ptr addrspace(3) @packed
                store i64 %long, ptr addrspace(3) %member, align 1
                %first = load volatile i32, ptr addrspace(3) @packed
                store i32 %first, ptr addrspace(1) %at1";
    assert_words(
        "@packed = internal addrspace(3) global <{ i32, i64 }> undef, align 8",
        body,
        &[1, 2],
        &[1, 9],
    );
}

#[rustfmt::skip]
#[test]
fn constants_saturate() {
    assert_values("declare spir_func i16 @_Z7add_satss(i16, i16)", &[
        ("call <2 x i8> @llvm.sadd.sat($(<2 x i8> <i8 100, i8 -100>), $(<2 x i8> <i8 100, i8 -100>))", "<2 x i8> 127 -128"),
        ("call <2 x i16> @llvm.ssub.sat($(<2 x i16> <i16 32767, i16 -2>), $(<2 x i16> <i16 -5, i16 32767>))", "<2 x i16> 32767 -32768"),
        ("call <5 x i16> @llvm.sadd.sat(<5 x i16> <i16 0, i16 32767, i16 -32768, i16 3, i16 4>, <5 x i16> <i16 0, i16 9, i16 -1, i16 -7, i16 0>)",
         "<5 x i16> 0 32767 -32768 -4 4"),
        ("call <2 x i8> @llvm.uadd.sat($(<2 x i8> <i8 200, i8 1>), $(<2 x i8> <i8 100, i8 2>))", "<2 x i8> 255 3"),
        ("call <2 x i16> @llvm.usub.sat($(<2 x i16> <i16 1, i16 5>), $(<2 x i16> <i16 2, i16 2>))", "<2 x i16> 0 3"),
        ("call spir_func i16 @_Z7add_satss(i16 32767, i16 9)", "i16 32767"),
        ("call <2 x i32> @llvm.sadd.sat($(<2 x i32> <i32 2147483647, i32 -2147483648>), $(<2 x i32> <i32 9, i32 -9>))", "<2 x i32> 0x7FFFFFFF 0x80000000"),
        ("call <2 x i32> @llvm.ssub.sat($(<2 x i32> <i32 2147483647, i32 -2147483648>), $(<2 x i32> <i32 -9, i32 9>))", "<2 x i32> 0x7FFFFFFF 0x80000000"),
        ("call i64 @llvm.sadd.sat($(i64 u0x7FFFFFFFFFFFFFFF), $(i64 9))", "i64 0x7FFFFFFFFFFFFFFF"),
        ("call i64 @llvm.ssub.sat($(i64 u0x8000000000000000), $(i64 9))", "i64 0x8000000000000000"),
    ]);
}

#[test]
fn a_struct_of_bytes_is_passed_by_value() {
    let callee = "define spir_func void @next(ptr addrspace(1) %to, ptr byval({ i8, i8 }) %pair) noinline {
                    %first = load i8, ptr %pair
                    %more = add i8 %first, 1
                    store i8 %more, ptr addrspace(1) %to
                    store i8 0, ptr %pair
                    ret void
                  }";
    let body = "%pair = alloca { i8, i8 }
                %given = load i8, ptr addrspace(1) %at0
                store i8 %given, ptr %pair
                call spir_func void @next(ptr addrspace(1) %at1, ptr byval({ i8, i8 }) %pair)
                %kept = load i8, ptr %pair
                store i8 %kept, ptr addrspace(1) %at2";
    assert_words(callee, body, &[7, 0, 0], &[7, 8, 7]);
}

#[test]
fn a_struct_with_a_byte_is_returned() {
    let callee = "define spir_func { i8, i16 } @pair(i8 %byte) noinline {
                    %pair = insertvalue { i8, i16 } { i8 0, i16 5 }, i8 %byte, 0
                    ret { i8, i16 } %pair
                  }";
    let body = "%given = load i8, ptr addrspace(1) %at0
                %pair = call spir_func { i8, i16 } @pair(i8 %given)
                %byte = extractvalue { i8, i16 } %pair, 0
                %more = add i8 %byte, 1
                store i8 %more, ptr addrspace(1) %at1";
    assert_words(callee, body, &[7, 0], &[7, 8]);
}

/// Intel's CPU driver 2026.2 drops the call of `@construct` when it vectorizes `@outer` for several work-items.
#[test]
fn a_callee_only_stores_to_its_callers_variable() {
    for (attributes, parameter) in [("noinline optnone", ""), ("noinline", "writeonly")] {
        let ir = format!(
            "declare spir_func i64 @_Z13get_global_idj(i32)
             define internal void @construct(ptr {parameter} %object) {attributes} {{
                 store i32 5, ptr %object
                 ret void
             }}
             define internal i32 @read(ptr %object, ptr addrspace(1) %cell) {attributes} {{
                 %member = load i32, ptr %object
                 %old = load volatile i32, ptr addrspace(1) %cell
                 %sum = add i32 %member, %old
                 ret i32 %sum
             }}
             define internal i32 @outer(ptr addrspace(1) %cell) {attributes} {{
                 %object = alloca i32
                 call void @construct(ptr %object)
                 %sum = call i32 @read(ptr %object, ptr addrspace(1) %cell)
                 ret i32 %sum
             }}
             define spir_kernel void @test(ptr addrspace(1) %out) {{
                 %id = call spir_func i64 @_Z13get_global_idj(i32 0)
                 %cell = getelementptr i32, ptr addrspace(1) %out, i64 %id
                 %sum = call i32 @outer(ptr addrspace(1) %cell)
                 store i32 %sum, ptr addrspace(1) %cell
                 ret void
             }}"
        );
        for program in build(&ir, &Default::default()) {
            let launch = Launch { global: &[32], local: &[16] };
            let after = program.run("test", launch, &[Argument::buffer(&[1u32; 32])]);
            assert_eq!(testkit::from_bytes::<u32>(&after[0]), [6; 32], "{attributes}");
        }
    }
}

/// Mesa for Vulkan drops the sign if it finds the operand to be constant.
#[test]
fn an_extremum_with_minus_zero_keeps_its_sign() {
    for (ty, bits) in [("half", 16), ("float", 32), ("double", 64)] {
        let zero = format!("define internal spir_func {ty} @zero() noinline {{ ret {ty} -0.0 }}");
        let extremum = |name: &str| {
            let other = if name.starts_with("min") { "3.0" } else { "-3.0" };
            let code = format!(
                "%zero = call spir_func {ty} @zero()\n %found = call {ty} @llvm.{name}({ty} %zero, $({ty} {other}))
                 %bits = bitcast {ty} %found to i{bits}\n lshr i{bits} %bits, {}",
                bits - 1
            );
            (code, format!("i{bits} 1"))
        };
        assert_values(
            &zero,
            &["minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"].map(extremum),
        );
    }
}

/// lavapipe gives -0.0 unless the conversion goes by way of float.
#[test]
fn a_half_that_becomes_a_double_keeps_its_choice_of_zero() {
    let body = "%given = load half, ptr addrspace(1) %at0
                %is_zero = fcmp oeq half %given, 0.0
                %chosen = select i1 %is_zero, half 0.0, half %given
                %wide = fpext half %chosen to double
                store double %wide, ptr addrspace(1) %at0";
    assert_words("", body, &[0x8000, 1], &[0, 0]);
}

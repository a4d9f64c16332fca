//! Vectors of any length and element.

use testkit::Argument;

use crate::support::{assert_leaves, assert_values};

#[rustfmt::skip]
#[test]
fn any_length() {
    assert_values("", &[
        ("add $(<1 x i32> <i32 1>), splat (i32 2)", "<1 x i32> 3"),
        ("mul $(<5 x i8> <i8 1, i8 2, i8 3, i8 4, i8 100>), splat (i8 3)", "<5 x i8> 3 6 9 12 44"),
        ("%steps = call <24 x i16> @llvm.stepvector()\n extractelement <24 x i16> %steps, $(i5 19)", "i16 19"),
        ("%steps = call <64 x i32> @llvm.stepvector()\n %new = insertelement <64 x i32> %steps, i32 1000, $(i64 63)
          call i32 @llvm.vector.reduce.add(<64 x i32> %new)", "i32 2953"),
        ("shufflevector $(<5 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5>), $(<5 x i8> splat (i8 9)), <3 x i32> <i32 4, i32 9, i32 0>",
         "<3 x i8> 5 9 1"),
        ("%past = extractelement $(<4 x i8> zeroinitializer), i32 4\n select $(i1 0), i8 %past, i8 7", "i8 7"),
    ]);
}

#[rustfmt::skip]
#[test]
fn bitcasts_pack_lanes_lowest_first() {
    assert_values("", &[
        ("bitcast $(<4 x i1> <i1 1, i1 0, i1 1, i1 1>) to i4", "i4 13"),
        ("bitcast $(i5 6) to <5 x i1>", "<5 x i1> 0 1 1 0 0"),
        ("bitcast $(<3 x i8> <i8 u0x21, i8 u0x43, i8 u0x65>) to <2 x i12>", "<2 x i12> 0x321 0x654"),
        ("bitcast $(<3 x i32> <i32 1, i32 2, i32 3>) to i96", "i96 0x30000000200000001"),
        ("bitcast $(<6 x i16> <i16 0, i16 u0x3F80, i16 0, i16 u0x4000, i16 0, i16 0>) to <3 x float>", "<3 x float> 1 2 0"),
        ("call i32 @llvm.bswap(i32 u0x01020304)", "i32 0x04030201"),
        ("add <4 x i8> bitcast (i32 u0x04030201 to <4 x i8>), splat (i8 1)", "<4 x i8> 2 3 4 5"),
        ("bitcast <4 x i3> <i3 4, i3 7, i3 0, i3 3> to <3 x i4>", "<3 x i4> 12 3 6"),
        ("bitcast <16 x i3> splat (i3 1) to <3 x i16>", "<3 x i16> 0x9249 0x4924 0x2492"),
    ]);
}

#[test]
fn lanes_of_part_of_a_byte_are_packed_in_memory() {
    let ir = "define spir_kernel void @test(ptr addrspace(1) %out) {
        %lanes = load <6 x i4>, ptr addrspace(1) %out, align 1
        %reversed = call <6 x i4> @llvm.vector.reverse(<6 x i4> %lanes)
        store <6 x i4> %reversed, ptr addrspace(1) %out, align 1
        %last = getelementptr i8, ptr addrspace(1) %out, i64 4
        %bits = load <8 x i1>, ptr addrspace(1) %last
        %flipped = call <8 x i1> @llvm.vector.reverse(<8 x i1> %bits)
        store <8 x i1> %flipped, ptr addrspace(1) %last
        ret void
    }";
    assert_leaves(
        ir,
        &[Argument::buffer(&[0x21u8, 0x43, 0x65, 99, 3, 99])],
        &[0x56, 0x34, 0x12, 99, 0xC0, 99],
    );
}

#[rustfmt::skip]
#[test]
fn a_poison_lane_does_not_spoil_those_stored_with_it() {
    assert_values("", &[
        ("%p = alloca i8\n %lanes = insertelement <2 x i4> poison, $(i4 5), i32 0\n store <2 x i4> %lanes, ptr %p
          %back = load volatile <2 x i4>, ptr %p\n extractelement <2 x i4> %back, i32 0", "i4 5"),
        ("%p = alloca i64\n %lanes = shufflevector $(<2 x i24> <i24 1, i24 2>), <2 x i24> poison, <2 x i32> <i32 poison, i32 0>
          store <2 x i24> %lanes, ptr %p\n %back = load volatile <2 x i24>, ptr %p\n extractelement <2 x i24> %back, i32 1", "i24 1"),
        ("%p = alloca i8\n store <2 x i4> <i4 poison, i4 5>, ptr %p
          %back = load volatile <2 x i4>, ptr %p\n extractelement <2 x i4> %back, i32 1", "i4 5"),
    ]);
}

#[test]
fn a_lane_that_is_off_touches_no_memory() {
    let ir = "define spir_kernel void @test(ptr addrspace(1) %out, i8 %bits) {
        %three = trunc i8 %bits to i3
        %mask = bitcast i3 %three to <3 x i1>
        %near = getelementptr i8, ptr addrspace(1) %out, <3 x i32> <i32 2, i32 0, i32 0>
        %from = insertelement <3 x ptr addrspace(1)> %near, ptr addrspace(1) null, i32 1
        %lanes = call <3 x i8> @llvm.masked.gather(<3 x ptr addrspace(1)> %from, <3 x i1> %mask, <3 x i8> splat (i8 9))
        %to = getelementptr i8, <3 x ptr addrspace(1)> %from, i32 3
        call void @llvm.masked.scatter(<3 x i8> %lanes, <3 x ptr addrspace(1)> %to, <3 x i1> %mask)
        %end = getelementptr i8, ptr addrspace(1) %out, i32 6
        call void @llvm.masked.store(<3 x i8> %lanes, ptr addrspace(1) %end, <3 x i1> <i1 1, i1 1, i1 0>)
        ret void
    }";
    let arguments = [Argument::buffer(&[1u8, 2, 3, 0, 0, 0, 0, 0, 0]), Argument::value(0b101u8)];
    assert_leaves(ir, &arguments, &[1, 2, 3, 1, 0, 3, 3, 9, 0]);
}

#[test]
fn a_lane_of_a_long_vector_costs_the_same_whatever_its_length() {
    let sum = |lanes: u32| {
        format!(
            "define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
                %all = load <{lanes} x float>, ptr addrspace(1) %in, align 4
                %changed = insertelement <{lanes} x float> %all, float 1000.0, i32 17
                %sum = call float @llvm.vector.reduce.fadd(float 0.0, <{lanes} x float> %changed)
                store float %sum, ptr addrspace(1) %out
                ret void
            }}"
        )
    };
    let size = |lanes| crate::support::valid(&sum(lanes), &spirvpasses::Options::new()).len();
    // Linear growth is 16 times, and quadratic growth 256 times.
    assert!(size(4096) < 32 * size(256));
    let numbers: Vec<f32> = (0..83u8).map(f32::from).collect();
    let arguments = [testkit::Argument::zeros(4), testkit::Argument::buffer(&numbers)];
    crate::support::assert_leaves(&sum(83), &arguments, &4386f32.to_le_bytes());
}

//! The intrinsics that generated programs leave out: inexact ones, and those that the host cannot run.

use crate::support::{assert_values, valid, version};

#[test]
fn functions_are_near_those_of_rust() {
    let (x, y) = (0.75f64, 2.5f64);
    let unary = [
        ("sin", x.sin()),
        ("cos", x.cos()),
        ("tan", x.tan()),
        ("asin", x.asin()),
        ("acos", x.acos()),
        ("atan", x.atan()),
        ("sinh", x.sinh()),
        ("cosh", x.cosh()),
        ("tanh", x.tanh()),
        ("exp", x.exp()),
        ("exp2", x.exp2()),
        ("exp10", 10f64.powf(x)),
        ("log", x.ln()),
        ("log2", x.log2()),
        ("log10", x.log10()),
    ];
    let mut calls =
        unary.map(|(name, value)| (format!("call float @llvm.{name}($(float {x}))"), value)).to_vec();
    for (name, value) in [("pow", x.powf(y)), ("atan2", x.atan2(y))] {
        calls.push((format!("call float @llvm.{name}($(float {x}), $(float {y}))"), value));
    }
    for (name, angle) in [("sincos", x), ("sincospi", x * std::f64::consts::PI)] {
        let both = format!(
            "%both = call {{ float, float }} @llvm.{name}($(float {x}))\n extractvalue {{ float, float }} %both"
        );
        calls.extend([(format!("{both}, 0"), angle.sin()), (format!("{both}, 1"), angle.cos())]);
    }
    let cases: Vec<_> = calls.into_iter().map(|(call, value)| (call, format!("float ~{value}"))).collect();
    assert_values("", &cases);
}

#[rustfmt::skip]
#[test]
fn exponents_and_parts() {
    assert_values("", &[
        ("call <2 x float> @llvm.powi($(<2 x float> <float -2.0, float 0.5>), $(i16 -3))", "<2 x float> ~-0.125 ~8"),
        ("call double @llvm.powi($(double -1.0), $(i64 u0x100000001))", "double -1"),
        ("call float @llvm.ldexp($(float 1.0), $(i64 u0x100000000))", "float inf"),
        ("call bfloat @llvm.ldexp($(bfloat 1.5), $(i8 -2))", "bfloat 0.375"),
        ("call float @llvm.fmuladd($(float 2.0), $(float 3.0), $(float 1.0))", "float 7"),
        ("call float @llvm.arithmetic.fence($(float 2.0))", "float 2"),
        ("%big = fneg $(float -1.0e8)\n %sum = fadd fast float %big, #(float 1.0)
          %fenced = call float @llvm.arithmetic.fence(float %sum)\n fsub fast float %fenced, %big", "float 0"),
        ("%both = call { half, i16 } @llvm.frexp($(half 0xH0001))\n extractvalue { half, i16 } %both, 1", "i16 -23"),
        ("%both = call { float, float } @llvm.modf($(float 0xFFF0000000000000))\n extractvalue { float, float } %both, 0", "float -0"),
        ("call <3 x i7> @llvm.sdiv.fix($(<3 x i7> <i7 6, i7 -6, i7 1>), $(<3 x i7> <i7 2, i7 4, i7 1>), i32 1)", "<3 x i7> 6 -3 2"),
        ("call i128 @llvm.umul.fix.sat($(i128 -1), $(i128 5), i32 2)", "i128 -1"),
        ("call i8 @llvm.umul.fix($(i8 128), $(i8 128), i32 8)", "i8 64"),
        ("call i128 @llvm.clmul($(i128 u0x30000000000000003), $(i128 3))", "i128 0x50000000000000005"),
    ]);
}

#[rustfmt::skip]
#[test]
fn masks_and_lengths() {
    assert_values("", &[
        ("call <3 x i8> @llvm.vp.merge($(<3 x i1> <i1 1, i1 0, i1 1>), $(<3 x i8> splat (i8 1)), $(<3 x i8> splat (i8 2)), $(i32 2))",
         "<3 x i8> 1 2 2"),
        ("%all = call <3 x i8> @llvm.experimental.vp.reverse($(<3 x i8> <i8 1, i8 2, i8 3>), <3 x i1> splat (i1 1), $(i32 2))
          extractelement <3 x i8> %all, i32 0", "i8 2"),
        ("call <3 x i8> @llvm.experimental.vp.splice($(<3 x i8> <i8 1, i8 2, i8 3>), $(<3 x i8> <i8 4, i8 5, i8 6>), i32 -1, <3 x i1> splat (i1 1), $(i32 2), i32 3)",
         "<3 x i8> 2 4 5"),
        ("%all = call <2 x i32> @llvm.vp.udiv($(<2 x i32> splat (i32 6)), $(<2 x i32> <i32 2, i32 0>), <2 x i1> splat (i1 1), $(i32 1))
          extractelement <2 x i32> %all, i32 0", "i32 3"),
        ("call i32 @llvm.vp.cttz.elts($(<5 x i8> <i8 0, i8 1, i8 0, i8 4, i8 5>), i1 false, $(<5 x i1> <i1 1, i1 0, i1 1, i1 1, i1 1>), $(i32 4))",
         "i32 3"),
        ("call float @llvm.vp.reduce.fmaximum($(float 1.0), $(<3 x float> <float 2.0, float 9.0, float 8.0>), $(<3 x i1> <i1 1, i1 0, i1 1>), $(i32 2))",
         "float 2"),
        (r#"call <2 x i1> @llvm.vp.icmp($(<2 x i8> <i8 -1, i8 1>), $(<2 x i8> zeroinitializer), metadata !"slt", <2 x i1> splat (i1 1), i32 2)"#,
         "<2 x i1> 1 0"),
        ("call <2 x i1> @llvm.vp.is.fpclass($(<2 x float> <float 0.0, float 1.0>), i32 64, <2 x i1> splat (i1 1), i32 2)", "<2 x i1> 1 0"),
        ("%sums = call <2 x i32> @llvm.vector.partial.reduce.add($(<2 x i32> splat (i32 10)), $(<6 x i32> splat (i32 3)))
          call i32 @llvm.vector.reduce.add(<2 x i32> %sums)", "i32 38"),
        ("call i32 @llvm.experimental.get.vector.length($(i64 u0x100000001), i32 8, i1 false)", "i32 8"),
        ("call <3 x i1> @llvm.get.active.lane.mask($(i8 254), $(i8 255))", "<3 x i1> 1 0 0"),
        ("call <5 x i3> @llvm.experimental.vector.compress($(<5 x i3> <i3 1, i3 2, i3 3, i3 4, i3 5>), $(<5 x i1> <i1 0, i1 1, i1 0, i1 0, i1 1>), <5 x i3> splat (i3 7))",
         "<5 x i3> 2 5 7 7 7"),
        ("call <2 x float> @llvm.matrix.multiply($(<4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>), $(<2 x float> <float 10.0, float 1.0>), i32 2, i32 2, i32 1)",
         "<2 x float> 13 24"),
    ]);
}

#[rustfmt::skip]
#[test]
fn memory_under_masks_and_strides() {
    let globals = "@bytes = addrspace(1) constant [8 x i8] c\"\\01\\02\\03\\04\\05\\06\\07\\08\"
                   @relative = addrspace(2) constant [2 x i32] [i32 4, i32 77]";
    assert_values(globals, &[
        ("call <5 x i3> @llvm.masked.load(ptr addrspace(1) @bytes, $(<5 x i1> <i1 1, i1 0, i1 1, i1 1, i1 1>), <5 x i3> splat (i3 7))",
         "<5 x i3> 1 7 0 1 0"),
        ("call <2 x i24> @llvm.masked.load(ptr addrspace(1) @bytes, $(<2 x i1> <i1 0, i1 1>), <2 x i24> zeroinitializer)", "<2 x i24> 0 0x060504"),
        ("%p = addrspacecast ptr addrspace(1) @bytes to ptr
          call <3 x i24> @llvm.masked.expandload(ptr %p, $(<3 x i1> <i1 1, i1 0, i1 1>), <3 x i24> zeroinitializer)", "<3 x i24> 0x030201 0 0x070605"),
        ("%end = getelementptr i8, ptr addrspace(1) @bytes, i32 7
          call <3 x i8> @llvm.experimental.vp.strided.load(ptr addrspace(1) %end, $(i32 -3), <3 x i1> splat (i1 1), $(i32 3))", "<3 x i8> 8 5 2"),
        ("%p = alloca i64\n store i64 0, ptr %p
          call void @llvm.experimental.vp.strided.store($(<3 x i8> <i8 1, i8 2, i8 3>), ptr %p, $(i64 2), <3 x i1> splat (i1 1), $(i32 2))
          load i64, ptr %p", "i64 0x20001"),
        ("%p = addrspacecast ptr addrspace(1) @bytes to ptr
          call <4 x i8> @llvm.matrix.column.major.load(ptr %p, $(i64 3), i1 false, i32 2, i32 2)", "<4 x i8> 1 2 4 5"),
        ("%p = alloca i64\n store i64 0, ptr %p
          call void @llvm.matrix.column.major.store($(<4 x i8> <i8 1, i8 2, i8 3, i8 4>), ptr %p, $(i64 3), i1 false, i32 2, i32 2)
          load i64, ptr %p", "i64 0x0403000201"),
        ("%p = alloca <2 x i32>\n store <2 x i32> zeroinitializer, ptr %p
          %buckets = getelementptr i32, ptr %p, $(<4 x i8> <i8 1, i8 0, i8 1, i8 1>)
          call void @llvm.experimental.vector.histogram.add(<4 x ptr> %buckets, $(i32 5), $(<4 x i1> <i1 1, i1 1, i1 0, i1 1>))
          load <2 x i32>, ptr %p", "<2 x i32> 5 10"),
        ("%p = alloca <4 x i32>\n store <4 x i32> zeroinitializer, ptr %p
          call void @llvm.experimental.memset.pattern(ptr %p, $(i32 7), $(i64 3), i1 false)\n load <4 x i32>, ptr %p", "<4 x i32> 7 7 7 0"),
        ("%p = alloca <4 x i16>\n store $(<4 x i16> <i16 1, i16 2, i16 3, i16 4>), ptr %p\n %q = getelementptr i16, ptr %p, i32 1
          call void @llvm.memmove.element.unordered.atomic(ptr align 2 %q, ptr align 2 %p, $(i32 4), i32 2)\n load <4 x i16>, ptr %p",
         "<4 x i16> 1 1 2 4"),
        #[cfg(not(feature = "llvm23"))]
        ("%p = alloca [8 x i32]\n %q = getelementptr i32, ptr %p, $(i32 2)
          call <4 x i1> @llvm.loop.dependence.war.mask(ptr %p, ptr %q, i64 4)", "<4 x i1> 1 1 0 0"),
        #[cfg(feature = "llvm23")]
        ("call <4 x i1> @llvm.loop.dependence.war.mask($(i64 96), $(i64 104), i64 4)", "<4 x i1> 1 1 0 0"),
        ("%table = addrspacecast ptr addrspace(2) @relative to ptr\n %p = call ptr @llvm.load.relative(ptr %table, $(i32 0))
          load i32, ptr %p", "i32 77"),
    ]);
}

#[rustfmt::skip]
#[test]
fn questions_to_the_optimizer_get_safe_answers() {
    assert_values("", &[
        ("call i1 @llvm.is.constant($(i32 1))", "i1 0"),
        ("call i32 @llvm.expect($(i32 5), i32 1)", "i32 5"),
        ("call i64 @llvm.objectsize(ptr addrspace(1) %out, i1 false, i1 true, i1 false)", "i64 -1"),
        ("call i64 @llvm.objectsize(ptr addrspace(1) %out, i1 true, i1 true, i1 false)", "i64 0"),
        ("call i32 @llvm.get.rounding()", "i32 1"),
    ]);
}

#[rustfmt::skip]
#[test]
fn the_arithmetic_of_llvm_spv() {
    assert_values("", &[
        ("call i1 @llvm.spv.all($(<3 x i32> <i32 1, i32 0, i32 2>))", "i1 0"),
        ("call i1 @llvm.spv.all($(<2 x float> <float 0.5, float -1.0>))", "i1 1"),
        ("call i1 @llvm.spv.any($(<2 x float> <float 0.0, float -0.0>))", "i1 0"),
        ("call i1 @llvm.spv.any($(i64 u0x100000000))", "i1 1"),
        ("call i1 @llvm.spv.isnan($(float 0x7FF8000000000000))", "i1 1"),
        ("call i1 @llvm.spv.isinf($(double 0xFFF0000000000000))", "i1 1"),
        ("call i1 @llvm.spv.isinf($(float 0x7FF8000000000000))", "i1 0"),
        ("call float @llvm.spv.fdot($(<2 x float> <float 2.0, float 3.0>), $(<2 x float> <float 4.0, float 0.5>))", "float 9.5"),
        ("call i16 @llvm.spv.sdot($(<2 x i16> <i16 -2, i16 3>), $(<2 x i16> <i16 4, i16 1>))", "i16 -5"),
        ("call i32 @llvm.spv.dot4add.i8packed($(i32 100), $(i32 u0xFF000002), $(i32 u0x03000004))", "i32 105"),
        ("call i32 @llvm.spv.dot4add.u8packed($(i32 100), $(i32 u0xFF000002), $(i32 u0x03000004))", "i32 873"),
        ("call i32 @llvm.spv.sclamp($(i32 -9), $(i32 -2), $(i32 5))", "i32 -2"),
        ("call i32 @llvm.spv.uclamp($(i32 -9), $(i32 2), $(i32 5))", "i32 5"),
        ("call float @llvm.spv.nclamp($(float 0x7FF8000000000000), $(float 1.0), $(float 2.0))", "float 1"),
        ("call float @llvm.spv.saturate($(float 1.5))", "float 1"),
        ("call float @llvm.spv.lerp($(float 2.0), $(float 6.0), $(float 0.25))", "float 3"),
        ("call float @llvm.spv.frac($(float -1.25))", "float 0.75"),
        ("call <3 x i32> @llvm.spv.sign($(<3 x float> <float -3.0, float -0.0, float 0.5>))", "<3 x i32> -1 0 1"),
        ("call i32 @llvm.spv.sign($(i64 -7))", "i32 -1"),
        ("call <2 x i32> @llvm.spv.firstbitlow($(<2 x i64> <i64 u0x600000000, i64 0>))", "<2 x i32> 33 -1"),
        ("call <2 x i32> @llvm.spv.firstbituhigh($(<2 x i16> <i16 -1, i16 0>))", "<2 x i32> 15 -1"),
        ("call <3 x i32> @llvm.spv.firstbitshigh($(<3 x i32> <i32 -1, i32 -9, i32 9>))", "<3 x i32> -1 3 3"),
        ("call i32 @llvm.spv.expect($(i32 4), i32 1)", "i32 4"),
    ]);
}

#[test]
fn the_sums_of_llvm_spv_over_a_sub_group() {
    let ir = "define spir_kernel void @test(ptr addrspace(1) %out) {
        %id = call i64 @get_local_id(i32 0)
        %item = trunc i64 %id to i32
        %size = call i32 @get_sub_group_size()
        %lane = call i32 @get_sub_group_local_id()
        %sum = call i32 @llvm.spv.wave.reduce.sum(i32 3)
        %most = call i32 @llvm.spv.wave.reduce.umax(i32 %lane)
        %is_odd = trunc i32 %lane to i1
        %odd = call i32 @llvm.spv.wave.active.countbits(i1 %is_odd)
        %first = insertelement <4 x i32> poison, i32 %size, i32 0
        %second = insertelement <4 x i32> %first, i32 %sum, i32 1
        %third = insertelement <4 x i32> %second, i32 %most, i32 2
        %all = insertelement <4 x i32> %third, i32 %odd, i32 3
        %at = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %item
        store <4 x i32> %all, ptr addrspace(1) %at
        ret void
    }
    declare i64 @get_local_id(i32)
    declare i32 @get_sub_group_size()
    declare i32 @get_sub_group_local_id()";
    // Mesa has no non-uniform instructions.
    let Some(program) = testkit::Driver::Default.build(&valid(ir, &version(4)), "").unwrap() else { return };
    let launch = testkit::Launch { global: &[32], local: &[32] };
    let memory = program.run("test", launch, &[testkit::Argument::zeros(32 * 16)]);
    for found in testkit::from_bytes::<u32>(&memory[0]).chunks(4) {
        let size = found[0];
        assert_eq!(found[1..], [3 * size, size - 1, size / 2]);
    }
}

#[rustfmt::skip]
#[test]
fn built_ins_by_their_plain_names() {
    assert_values("declare i64 @get_global_size(i32)
        declare float @max(float, float)
        declare i32 @clz(i32)
        declare i32 @isnan(float)
        declare float @frexp(float, ptr)
        declare void @barrier(i32)", &[
        ("call void @barrier(i32 1)\ncall i64 @get_global_size(i32 0)", "i64 1"),
        ("call float @max($(float -1.0), $(float -2.0))", "float -1"),
        ("call i32 @clz($(i32 4))", "i32 29"),
        ("call i32 @isnan($(float 0x7FF8000000000000))", "i32 1"),
        ("%power = alloca i32\ncall float @frexp($(float 8.0), ptr %power)\nload i32, ptr %power", "i32 4"),
    ]);
    let signed_or_not = "declare i32 @max(i32, i32)
        define i32 @f(i32 %x) {
            %most = call i32 @max(i32 %x, i32 1)
            ret i32 %most
        }";
    let text = spirvpasses::compile(signed_or_not.as_bytes(), &version(4)).unwrap().assembly().unwrap();
    assert!(text.contains("\"max\" Import"), "{text}");
}

/// `scripts/test-llvm-versions` runs this on LLVM 23.
#[cfg(feature = "llvm23")]
#[rustfmt::skip]
#[test]
fn those_of_llvm_23() {
    let narrow = |value: &str, format: &str, saturates: u8| format!(
        "call i8 @llvm.convert.to.arbitrary.fp($({value}), metadata !\"{format}\", metadata !\"round.tonearest\", i1 {saturates})"
    );
    assert_values("", &[
        ("call <2 x i16> @llvm.pext($(<2 x i16> <i16 u0xABCD, i16 -1>), $(<2 x i16> <i16 u0xF0F0, i16 0>))", "<2 x i16> 0xAC 0"),
        ("call i64 @llvm.pdep($(i64 u0x1AC), $(i64 u0x800000000000F0F0))", "i64 0x800000000000A0C0"),
        ("call <2 x i32> @llvm.masked.sdiv($(<2 x i32> <i32 -9, i32 4>), $(<2 x i32> <i32 2, i32 -2>), $(<2 x i1> <i1 1, i1 1>))", "<2 x i32> -4 -2"),
        ("%both = call <2 x i32> @llvm.masked.urem($(<2 x i32> <i32 9, i32 4>), $(<2 x i32> <i32 5, i32 0>), $(<2 x i1> <i1 1, i1 0>))
          extractelement <2 x i32> %both, i32 0", "i32 4"),
        ("call float @llvm.convert.from.arbitrary.fp($(i8 u0xFE), metadata !\"Float8E4M3FN\")", "float -448"),
        ("call double @llvm.convert.from.arbitrary.fp($(i8 u0x78), metadata !\"Float8E4M3\")", "double inf"),
        ("call half @llvm.convert.from.arbitrary.fp($(i6 31), metadata !\"Float6E3M2FN\")", "half 0x4F00"),
        (&narrow("float 1.0e6", "Float8E5M2", 0), "i8 0x7C"),
        (&narrow("float 1.0e6", "Float8E5M2", 1), "i8 0x7B"),
        // Just past a tie, which a first rounding to float would hide.
        (&narrow("double 0x3FF1000000000001", "Float8E4M3FN", 0), "i8 0x39"),
        ("%cell = alloca float\n store float 0x7FF8000000000000, ptr %cell
          %old = atomicrmw fmaximumnum ptr %cell, $(float 2.0) monotonic\n load float, ptr %cell", "float 2"),
        ("%bytes = bitcast $(float 2.0) to <2 x b16>\n %high = extractelement <2 x b16> %bytes, i32 1\n bitcast b16 %high to i16", "i16 0x4000"),
    ]);
}

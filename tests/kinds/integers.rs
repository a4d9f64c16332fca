//! Integers of any width.

use testkit::{Argument, to_bytes};

use crate::support::{assert_leaves, assert_values};

#[rustfmt::skip]
#[test]
fn a_bool_is_a_number() {
    assert_values("", &[
        ("add $(i1 1), #(i1 1)", "i1 0"),
        ("sub $(i1 0), #(i1 1)", "i1 1"),
        ("mul $(<2 x i1> <i1 1, i1 1>), #(<2 x i1> <i1 1, i1 0>)", "<2 x i1> 1 0"),
        ("icmp slt $(i1 1), #(i1 0)", "i1 1"),
        ("icmp ult $(i1 1), #(i1 0)", "i1 0"),
        ("sitofp $(i1 1) to float", "float -1"),
        ("fptosi $(float -1.0) to i1", "i1 1"),
        ("sext $(i1 1) to i100", "i100 -1"),
        ("trunc $(i32 2) to i1", "i1 0"),
        ("call i1 @llvm.smax($(i1 1), $(i1 0))", "i1 0"),
    ]);
}

#[rustfmt::skip]
#[test]
fn odd_widths_wrap_and_keep_their_sign() {
    assert_values("", &[
        ("%sum = add $(i3 7), #(i3 2)\n zext i3 %sum to i32", "i32 1"),
        ("%product = mul $(i17 65537), #(i17 3)\n udiv i17 %product, 2", "i17 32769"),
        ("sdiv $(i5 -15), #(i5 4)", "i5 -3"),
        ("srem $(i33 -4294967295), #(i33 10)", "i33 -5"),
        ("ashr $(i12 -2048), #(i12 11)", "i12 -1"),
        ("%up = shl $(i7 127), #(i7 5)\n lshr i7 %up, 5", "i7 3"),
        ("icmp sgt $(i63 1), #(i63 -1)", "i1 1"),
        ("sitofp $(i24 -8388608) to double", "double -8388608"),
        ("call i13 @llvm.ctlz($(i13 1), i1 false)", "i13 12"),
        ("call i13 @llvm.cttz($(i13 0), i1 false)", "i13 13"),
        ("call i48 @llvm.bswap($(i48 u0x010203040506))", "i48 0x060504030201"),
        ("call i5 @llvm.bitreverse($(i5 3))", "i5 24"),
        ("call i7 @llvm.fshl($(i7 1), $(i7 64), $(i7 8))", "i7 3"),
        ("call i9 @llvm.sadd.sat($(i9 200), $(i9 100))", "i9 255"),
    ]);
}

#[test]
fn wide_integers_agree_with_rust() {
    let (left, right) = (-0x1234_5678_9ABC_DEF0_1122_3344_5566_7788i128, 0x1_0000_0000_FFFF_FFFFi128);
    let unsigned = left as u128;
    let results = [
        ("add", right, left.wrapping_add(right)),
        ("sub", right, left.wrapping_sub(right)),
        ("mul", right, left.wrapping_mul(right)),
        ("sdiv", right, left / right),
        ("srem", right, left % right),
        ("udiv", right, (unsigned / right as u128) as i128),
        ("urem", right, (unsigned % right as u128) as i128),
        ("shl", 67, left << 67),
        ("ashr", 64, left >> 64),
        ("lshr", 3, (unsigned >> 3) as i128),
    ];
    let binary = |(opcode, second, result)| {
        (format!("{opcode} $(i128 {left}), #(i128 {second})"), format!("i128 {result}"))
    };
    let mut cases = results.map(binary).to_vec();
    cases.push((format!("sitofp $(i128 {left}) to double"), format!("double {}", left as f64)));
    cases.push((format!("uitofp $(i128 {left}) to float"), format!("float {}", f64::from(unsigned as f32))));
    cases.push(("fptosi $(double -1.0e30) to i128".into(), format!("i128 {}", -1e30 as i128)));
    assert_values("", &cases);
}

#[rustfmt::skip]
#[test]
fn integers_past_128_bits() {
    assert_values("", &[
        ("%square = mul $(i256 u0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF), u0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
          bitcast i256 %square to <2 x i128>", "<2 x i128> 1 -2"),
        ("%big = shl $(i2000 3), 1000\n %product = mul i2000 %big, #(i2000 -5)\n %back = ashr i2000 %product, 1000
          trunc i2000 %back to i32", "i32 -15"),
        ("%big = shl $(i1100 -7), 1000\n %quotient = sdiv i1100 %big, #(i1100 u0x30000000000000000)
          %back = ashr i1100 %quotient, 926\n trunc i1100 %back to i32", "i32 -2390"),
        ("uitofp $(i200 -1) to float", "float inf"),
        ("uitofp $(i271 -1) to half", "half 0x7C00"),
        ("%most = call i192 @llvm.fptosi.sat($(double 1.0e300))\n bitcast i192 %most to <3 x i64>",
         "<3 x i64> -1 -1 0x7FFFFFFFFFFFFFFF"),
    ]);
}

#[test]
fn a_store_writes_only_its_own_bytes() {
    let ir = "define spir_kernel void @test(ptr addrspace(1) %out) {
        store i24 0, ptr addrspace(1) %out, align 8
        %second = getelementptr i8, ptr addrspace(1) %out, i64 4
        store i72 u0x090807060504030201, ptr addrspace(1) %second, align 4
        %third = getelementptr i8, ptr addrspace(1) %out, i64 14
        store i1 true, ptr addrspace(1) %third
        ret void
    }";
    assert_leaves(ir, &[Argument::buffer(&[99u8; 16])], &[0, 0, 0, 99, 1, 2, 3, 4, 5, 6, 7, 8, 9, 99, 1, 99]);
}

#[test]
fn a_kernel_takes_odd_types_by_their_bytes() {
    let ir = "define spir_kernel void @test(ptr addrspace(1) %out, i1 %flag, i24 %narrow, i128 %wide, { i8, i17 } %pair) {
        %a = sext i1 %flag to i128
        %b = zext i24 %narrow to i128
        %member = extractvalue { i8, i17 } %pair, 1
        %c = sext i17 %member to i128
        %ab = add i128 %a, %b
        %abc = add i128 %ab, %c
        %sum = add i128 %abc, %wide
        store i128 %sum, ptr addrspace(1) %out
        ret void
    }";
    let pair = Argument::Value(to_bytes(&[0u32, 0x1FFFD]));
    let arguments = [
        Argument::zeros(16),
        Argument::value(1u8),
        Argument::value(0xAA00_0010u32),
        Argument::value(1u128 << 100),
        pair,
    ];
    assert_leaves(ir, &arguments, &to_bytes(&[(1u128 << 100) + 16 - 1 - 3]));
}

/// `quotient` times `divisor` plus `remainder`, in twice as many words.
fn multiplied_back(quotient: &[u64], divisor: &[u64], remainder: &[u64]) -> Vec<u64> {
    let mut sum = [remainder, &vec![0; remainder.len()]].concat();
    for (row, &factor) in quotient.iter().enumerate() {
        let mut carry = 0;
        for (word, &other) in sum[row..].iter_mut().zip(divisor.iter().chain(std::iter::repeat(&0))) {
            let total = u128::from(factor) * u128::from(other) + u128::from(*word) + carry;
            (*word, carry) = (total as u64, total >> 64);
        }
    }
    sum
}

/// Words such as these make the guess of a digit too large, which random ones almost never do.
#[test]
fn wide_quotients_and_remainders_give_back_the_dividend() {
    const EDGES: [u64; 9] = [0, 0, 1, 1 << 32, (1 << 63) - 1, 1 << 63, (1 << 63) + 1, u64::MAX - 1, u64::MAX];
    const PAIRS: usize = 1 << 15;
    let mut random = testkit::Random(7);
    for count in [2, 3] {
        let mut number = || -> Vec<u64> {
            let mut word = || match random.below(3) {
                0 => {
                    ((random.below(1 << 32) as u64) << 32 | random.below(1 << 32) as u64)
                        >> random.below(2).saturating_mul(random.below(64))
                }
                _ => EDGES[random.below(EDGES.len())],
            };
            let mut words: Vec<_> = (0..count).map(|_| word()).collect();
            words[0] |= u64::from(words.iter().all(|&word| word == 0));
            words
        };
        let given: Vec<u64> = (0..2 * PAIRS).flat_map(|_| number()).collect();
        let ir = "declare spir_func i64 @_Z13get_global_idj(i32)
            define spir_kernel void @test(ptr addrspace(1) %pairs) {
              %id = call spir_func i64 @_Z13get_global_idj(i32 0)
              %first = getelementptr [2 x [N x i64]], ptr addrspace(1) %pairs, i64 %id
              %second = getelementptr [N x i64], ptr addrspace(1) %first, i64 1
              %dividend = load WIDE, ptr addrspace(1) %first, align 8
              %divisor = load WIDE, ptr addrspace(1) %second, align 8
              %quotient = udiv WIDE %dividend, %divisor
              %remainder = urem WIDE %dividend, %divisor
              store WIDE %quotient, ptr addrspace(1) %first, align 8
              store WIDE %remainder, ptr addrspace(1) %second, align 8
              ret void
            }";
        let ir = ir.replace('N', &count.to_string()).replace("WIDE", &format!("i{}", 64 * count));
        for program in crate::support::build(&ir, &Default::default()) {
            let launch = testkit::Launch { global: &[PAIRS], local: &[32] };
            let after = program.run("test", launch, &[testkit::Argument::buffer(&given)]);
            for (pair, results) in
                given.chunks(2 * count).zip(testkit::from_bytes(&after[0]).chunks(2 * count))
            {
                let ((dividend, divisor), (quotient, remainder)) =
                    (pair.split_at(count), results.split_at(count));
                assert!(remainder.iter().rev().lt(divisor.iter().rev()), "{pair:x?} gives {results:x?}");
                let expected = [dividend, &vec![0; count]].concat();
                assert_eq!(multiplied_back(quotient, divisor, remainder), expected, "{pair:x?}");
            }
        }
    }
}

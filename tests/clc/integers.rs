//! Integers mean what SPIR-V says at every width, whatever C would promote them to.

use crate::sheet::{Sheet, signed, vector};

const WIDTHS: [(&str, u32); 4] = [("uchar", 8), ("ushort", 16), ("uint", 32), ("ulong", 64)];
const BIT_INSTRUCTIONS: &str = "OpCapability BitInstructions; OpExtension \"SPV_KHR_bit_instructions\"";

fn ones(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// Pairs with each combination of signs, and with products that overflow.
fn pairs(width: u32) -> [[u64; 2]; 4] {
    let top = 1 << (width - 1);
    [[ones(width), ones(width)], [top + 1, 7], [top - 1, ones(width) - 4], [23, 5]]
}

#[test]
fn arithmetic_wraps_and_divides_by_sign() {
    type Oracle = fn(u64, u64, i64, i64) -> u64;
    let operations: [(&str, Oracle); 11] = [
        ("IAdd", |a, b, _, _| a.wrapping_add(b)),
        ("ISub", |a, b, _, _| a.wrapping_sub(b)),
        ("IMul", |a, b, _, _| a.wrapping_mul(b)),
        ("UDiv", |a, b, _, _| a / b),
        ("UMod", |a, b, _, _| a % b),
        ("SDiv", |_, _, a, b| (a / b) as u64),
        ("SRem", |_, _, a, b| (a % b) as u64),
        ("SMod", |_, _, a, b| ((a % b + b) % b) as u64),
        ("BitwiseAnd", |a, b, _, _| a & b),
        ("BitwiseOr", |a, b, _, _| a | b),
        ("BitwiseXor", |a, b, _, _| a ^ b),
    ];
    for (ty, width) in WIDTHS {
        let mut sheet = Sheet::default();
        for (opcode, oracle) in operations {
            sheet.lanewise((opcode, ""), (ty, [ty, ty]), &pairs(width), |[a, b]| {
                oracle(a, b, signed(a, width), signed(b, width))
            });
        }
        let edges = [[0], [1], [1 << (width - 1)]];
        sheet.lanewise(("SNegate", ""), (ty, [ty]), &edges, |[a]| a.wrapping_neg());
        sheet.lanewise(("Not", ""), (ty, [ty]), &edges, |[a]| !a);
        sheet.run();
    }
}

#[test]
fn an_optimizer_cannot_assume_that_signed_sums_do_not_overflow() {
    let mut sheet = Sheet::default();
    let largest = sheet.input("uint", &[0x7fff_ffff]);
    let next = sheet.op("uint", &format!("IAdd {largest} %uint_1"));
    sheet.check("bool", &format!("SGreaterThan {next} {largest}"), &[false]);
    let narrow = sheet.input("ushort", &[0xffff]);
    let square = sheet.op("ushort", &format!("IMul {narrow} {narrow}"));
    sheet.check("uint", &format!("UConvert {square}"), &[1]);
    sheet.run();
}

#[test]
fn comparisons_know_their_sign() {
    type Oracle = fn(std::cmp::Ordering) -> bool;
    let tests: [(&str, Oracle); 4] = [
        ("LessThan", |order| order.is_lt()),
        ("LessThanEqual", |order| order.is_le()),
        ("GreaterThan", |order| order.is_gt()),
        ("GreaterThanEqual", |order| order.is_ge()),
    ];
    let mut sheet = Sheet::default();
    for (ty, width) in [WIDTHS[0], WIDTHS[3]] {
        let (types, rows) = (("bool", [ty, ty]), &pairs(width)[..3]);
        sheet.lanewise(("IEqual", ""), types, rows, |[a, b]| a == b);
        sheet.lanewise(("INotEqual", ""), types, rows, |[a, b]| a != b);
        for (name, holds) in tests {
            sheet.lanewise((&format!("U{name}"), ""), types, rows, |[a, b]| holds(a.cmp(&b)));
            sheet.lanewise((&format!("S{name}"), ""), types, rows, |[a, b]| {
                holds(signed(a, width).cmp(&signed(b, width)))
            });
        }
    }
    sheet.run();
}

#[test]
fn shifts_take_counts_of_any_width() {
    let mut sheet = Sheet::default();
    for ((ty, width), (count, _)) in WIDTHS.into_iter().zip(WIDTHS.into_iter().rev()) {
        let (types, rows) =
            ((ty, [ty, count]), [[ones(width), u64::from(width) - 1], [0x95, 0], [5 << (width - 3), 3]]);
        sheet.lanewise(("ShiftLeftLogical", ""), types, &rows, |[a, by]| a << by);
        sheet.lanewise(("ShiftRightLogical", ""), types, &rows, |[a, by]| a >> by);
        sheet.lanewise(("ShiftRightArithmetic", ""), types, &rows, |[a, by]| (signed(a, width) >> by) as u64);
    }
    sheet.run();
}

#[test]
fn conversions_extend_truncate_and_saturate() {
    let mut sheet = Sheet::default();
    for ((from, from_width), (to, width)) in
        [(0, 2), (1, 3), (3, 1), (2, 0)].map(|(from, to)| (WIDTHS[from], WIDTHS[to]))
    {
        let (types, rows) = ((to, [from]), [[ones(from_width) - 2], [ones(from_width) >> 1], [100]]);
        let (value, largest) = (|a| i128::from(signed(a, from_width)), i128::from(ones(width)));
        sheet.lanewise(("UConvert", ""), types, &rows, |[a]| a);
        sheet.lanewise(("SConvert", ""), types, &rows, |[a]| value(a) as u64);
        sheet.lanewise(("UConvert", "SaturatedConversion"), types, &rows, |[a]| a.min(ones(width)));
        sheet.lanewise(("SConvert", "SaturatedConversion"), types, &rows, |[a]| {
            value(a).clamp(!(largest / 2), largest / 2) as u64
        });
        sheet.lanewise(("SatConvertSToU", ""), types, &rows, |[a]| value(a).clamp(0, largest) as u64);
        sheet.lanewise(("SatConvertUToS", ""), types, &rows, |[a]| a.min(ones(width) / 2));
    }
    sheet.run();
}

#[test]
fn bit_fields_may_be_empty_or_whole() {
    let mut sheet = Sheet::with(BIT_INSTRUCTIONS);
    for (ty, width) in WIDTHS {
        let values = [0xdeca_fbad_c0ff_ee96 & ones(width), 0x0123_4567_89ab_cd6f & ones(width)];
        let rows = values.map(|value| [value]);
        sheet.lanewise(("BitReverse", ""), (ty, [ty]), &rows, |[a]| a.reverse_bits() >> (64 - width));
        sheet.lanewise(("BitCount", ""), ("uchar", [ty]), &rows, |[a]| u64::from(a.count_ones()));
        for (offset, count) in [(0, width), (width, 0), (0, 0), (2, 3), (width - 1, 1)] {
            let mask = ((1u128 << count) - 1) << offset;
            let field = |a: u64| ((u128::from(a) & mask) >> offset) as u64;
            for values in [&values[..1], &values] {
                let ty = vector(ty, values.len());
                let (base, place) = (
                    sheet.input(&ty, values),
                    [offset, count].map(|at| sheet.input("ushort", &[at.into()])).join(" "),
                );
                let mut check = |text: String, oracle: &dyn Fn(u64) -> u64| {
                    sheet.check(&ty, &text, &values.iter().map(|&a| oracle(a)).collect::<Vec<_>>())
                };
                check(format!("BitFieldUExtract {base} {place}"), &field);
                check(format!("BitFieldSExtract {base} {place}"), &|a| {
                    if count == 0 { 0 } else { signed(field(a), count) as u64 }
                });
                let flipped = check(format!("Not {base}"), &|a| !a);
                check(format!("BitFieldInsert {base} {flipped} {place}"), &|a| {
                    (u128::from(a) & !mask | u128::from(!a) << offset & mask) as u64
                });
            }
        }
    }
    assert!(!sheet.run().source.contains("cl_khr_extended_bit_ops"));
}

#[test]
fn carries_borrows_and_high_halves() {
    type Oracle = fn(u128, u128, i128, i128, u32) -> u128;
    let operations: [(&str, Oracle); 4] = [
        ("IAddCarry", |a, b, _, _, _| a + b),
        ("ISubBorrow", |a, b, _, _, width| a.wrapping_sub(b) & ((2 << width) - 1)),
        ("UMulExtended", |a, b, _, _, _| a * b),
        ("SMulExtended", |_, _, a, b, _| (a * b) as u128),
    ];
    let mut sheet = Sheet::default();
    for (lane, width) in WIDTHS {
        for rows in [&pairs(width)[..1], &pairs(width)[2..3], &pairs(width)] {
            let ty = vector(lane, rows.len());
            let pair = format!("pair{}", sheet.body.len());
            sheet.outside += &format!("%{pair} = OpTypeStruct %{ty} %{ty};");
            let [left, right] =
                [0, 1].map(|side| sheet.input(&ty, &rows.iter().map(|row| row[side]).collect::<Vec<_>>()));
            for (opcode, oracle) in operations {
                let both = sheet.op(&pair, &format!("{opcode} {left} {right}"));
                for half in 0..2 {
                    let wide = |&[a, b]: &[u64; 2]| {
                        oracle(a.into(), b.into(), signed(a, width).into(), signed(b, width).into(), width)
                    };
                    let wanted: Vec<_> =
                        rows.iter().map(|row| (wide(row) >> (half * width)) as u64).collect();
                    sheet.check(&ty, &format!("CompositeExtract {both} {half}"), &wanted);
                }
            }
        }
    }
    sheet.run();
}

#[test]
fn booleans_and_their_vectors() {
    let mut sheet = Sheet::default();
    let (types, rows) = (("bool", ["bool", "bool"]), [[0, 0], [0, 1], [1, 0], [1, 1]]);
    sheet.lanewise(("LogicalAnd", ""), types, &rows, |[a, b]| a & b);
    sheet.lanewise(("LogicalOr", ""), types, &rows, |[a, b]| a | b);
    sheet.lanewise(("LogicalEqual", ""), types, &rows, |[a, b]| a == b);
    sheet.lanewise(("LogicalNotEqual", ""), types, &rows, |[a, b]| a != b);
    sheet.lanewise(("LogicalNot", ""), ("bool", ["bool"]), &[[0], [1]], |[a]| a == 0);
    for ty in ["bool", "ushort", "double"] {
        let rows = [[1, 1, 0], [0, 1, 0], [0, 0, 1]];
        sheet.lanewise(
            ("Select", ""),
            (ty, ["bool", ty, ty]),
            &rows,
            |[which, yes, no]| if which == 1 { yes } else { no },
        );
    }
    let (yes, no) = (sheet.input("bool", &[1]), sheet.input("bool", &[0]));
    let built = sheet.check("bool3", &format!("CompositeConstruct {yes} {no} %true"), &[true, false, true]);
    sheet.check("bool", &format!("Any {built}"), &[true]);
    sheet.check("bool", &format!("All {built}"), &[false]);
    let full = sheet.check("bool3", &format!("CompositeInsert {yes} {built} 1"), &[true; 3]);
    sheet.check("bool", &format!("All {full}"), &[true]);
    sheet.check("bool3", &format!("LogicalEqual {full} {built}"), &[true, false, true]);
    let (index, lane) = (sheet.input("uint", &[1]), sheet.op("bool", &format!("CompositeExtract {built} 2")));
    sheet.check("bool", &format!("LogicalEqual {lane} {yes}"), &[true]);
    sheet.check("bool", &format!("VectorExtractDynamic {built} {index}"), &[false]);
    sheet.check("bool3", &format!("VectorInsertDynamic {built} {yes} {index}"), &[true; 3]);
    sheet.run();
}

#[test]
fn integer_dot_products() {
    let mut sheet = Sheet::with(
        "#version 1.6; OpCapability DotProduct; OpCapability DotProductInputAll
        OpCapability DotProductInput4x8BitPacked; OpCapability DotProductInput4x8Bit",
    );
    let (left, right) = (sheet.input("uchar4", &[0xff, 2, 3, 0x80]), sheet.input("uchar4", &[0xfe, 5, 6, 1]));
    let packed = [0x8003_02ff, 0x0106_05fe].map(|word| sheet.input("uint", &[word])).join(" ");
    for (opcode, sum) in
        [("UDot", 255 * 254 + 28 + 128), ("SDot", 2 + 28 - 128), ("SUDot", -254 + 28 - 128i64)]
    {
        sheet.check("uint", &format!("{opcode} {left} {right}"), &[sum as u64]);
        sheet.check("ulong", &format!("{opcode} {packed} PackedVectorFormat4x8Bit"), &[sum as u64]);
        let edge = if sum > 0 { u32::MAX } else { 1 << 31 };
        sheet.check("uint", &format!("{opcode}AccSat {left} {right} %uint_{}", edge ^ 1), &[u64::from(edge)]);
        sheet.check("uint", &format!("{opcode}AccSat {left} {right} %uint_1000"), &[(sum + 1000) as u64]);
    }
    sheet.run();
}

#[test]
fn with_arithmetic_poison_a_bad_divisor_is_harmless() {
    let mut sheet = Sheet::with(
        "OpCapability PoisonFreezeKHR; OpExtension \"SPV_KHR_poison_freeze\"; OpExecutionMode %test ArithmeticPoisonKHR
        %none = OpPoisonKHR %uint",
    );
    let minus = |value: u64| value.wrapping_neg() & 0xffff_ffff;
    let (left, right) =
        (sheet.input("uint4", &[1 << 31, 7, 7, 7]), sheet.input("uint4", &[minus(1), 0, minus(1), 2]));
    for (op, expected) in
        [("SDiv", [minus(7), 3]), ("SRem", [0, 1]), ("SMod", [0, 1]), ("UDiv", [0, 3]), ("UMod", [7, 1])]
    {
        let all = sheet.op("uint4", &format!("{op} {left} {right}"));
        let frozen = sheet.op("uint4", &format!("FreezeKHR {all}"));
        sheet.check("uint2", &format!("VectorShuffle {frozen} {frozen} 2 3"), &expected);
        let quotient = sheet.op("uint", &format!("{op} %uint_1 %none"));
        let frozen = sheet.op("uint", &format!("FreezeKHR {quotient}"));
        sheet.check("uint", &format!("ISub {frozen} {frozen}"), &[0]);
    }
    sheet.check("uchar", "SDiv %uchar_7 %uchar_n1", &[249]);
    sheet.run();
}

//! Structs, arrays and vectors as values.

use crate::assembly::{function, translate_binary, unchecked};
use crate::sheet::Sheet;

const NESTED: &str =
    "%empty = OpTypeStruct; %inner = OpTypeStruct %empty %bool %ushort3; %row = OpTypeArray %inner %uint_2
    %outer = OpTypeStruct %uchar %row %a3_uint\n";

#[test]
fn nested_parts_are_inserted_into_copies() {
    let mut sheet = Sheet::with(NESTED);
    let (narrow, yes) = (sheet.input("ushort", &[77]), sheet.input("bool", &[1]));
    let first = sheet.op("outer", &format!("CompositeInsert {narrow} %null_outer 1 1 2 2"));
    let second = sheet.op("outer", &format!("CompositeInsert {yes} {first} 1 0 1"));
    sheet.check("ushort3", &format!("CompositeExtract {second} 1 1 2"), &[0, 0, 77]);
    sheet.check("bool", &format!("CompositeExtract {second} 1 0 1"), &[true]);
    sheet.check("bool", &format!("CompositeExtract {first} 1 0 1"), &[false]);
    let nothing = sheet.op("empty", "CompositeConstruct");
    let inner = sheet.op("inner", &format!("CompositeConstruct {nothing} {yes} %undef_ushort3"));
    let third = sheet.op("outer", &format!("CompositeInsert {inner} {first} 1 1"));
    sheet.check("bool", &format!("CompositeExtract {third} 1 1 1"), &[true]);
    sheet.run();
}

#[test]
fn arrays_are_passed_returned_and_selected() {
    let body = "%head = OpCompositeExtract %uint %given 0
    %changed = OpCompositeInsert %a3_uint %head %given 2; OpReturnValue %changed";
    let mut sheet =
        Sheet::with(&format!("#version 1.4;{}", function("wrap", "a3_uint", &[("given", "a3_uint")], body)));
    let (word, no) = (sheet.input("uint", &[9]), sheet.input("bool", &[0]));
    let array = sheet.op("a3_uint", &format!("CompositeConstruct {word} %uint_2 %uint_3"));
    let wrapped = sheet.op("a3_uint", &format!("FunctionCall %wrap {array}"));
    sheet.outside += "%fixed = OpConstantComposite %a3_uint %uint_4 %uint_5 %uint_6";
    for (operands, last) in [(format!("{no} %fixed {wrapped}"), 9), (format!("%true %fixed {array}"), 6)] {
        let chosen = sheet.op("a3_uint", &format!("Select {operands}"));
        sheet.check("uint", &format!("CompositeExtract {chosen} 2"), &[last]);
        sheet.check("uint", &format!("CompositeExtract {array} 2"), &[3]);
    }
    sheet.run();
}

#[test]
fn vectors_are_built_shuffled_and_indexed() {
    let mut sheet = Sheet::default();
    let (long, short) =
        (sheet.input("ushort16", &(100..116).collect::<Vec<_>>()), sheet.input("ushort3", &[1, 2, 3]));
    sheet.outside += "%pair = OpConstantComposite %ushort2 %ushort_8 %ushort_9";
    sheet.check(
        "ushort8",
        &format!("CompositeConstruct {short} %ushort_7 %pair %pair"),
        &[1, 2, 3, 7, 8, 9, 8, 9],
    );
    sheet.check("ushort4", &format!("VectorShuffle {long} {short} 15 18 10 16"), &[115, 3, 110, 1]);
    sheet.check("ushort3", &format!("VectorShuffle {long} {short} 11 12 11"), &[111, 112, 111]);
    let partial = sheet.op("ushort4", &format!("VectorShuffle {short} %pair 0xffffffff 4 0xffffffff 3"));
    sheet.check("ushort", &format!("CompositeExtract {partial} 1"), &[9]);
    let index = sheet.input("uchar", &[2]);
    sheet.check("ushort", &format!("VectorExtractDynamic {long} {index}"), &[102]);
    sheet.check("ushort", "VectorExtractDynamic %pair %uint_1", &[9]);
    sheet.check("ushort3", &format!("VectorInsertDynamic {short} %ushort_50 {index}"), &[1, 2, 50]);
    sheet.expect("ushort3", &short, &[1, 2, 3]);
    sheet.run();
}

#[test]
fn a_logical_copy_moves_parts_between_layouts() {
    let mut sheet = Sheet::with(
        "#version 1.4; OpDecorate %tight CPacked; %loose = OpTypeStruct %uchar %ulong
        %tight = OpTypeStruct %uchar %ulong
        %from = OpTypeArray %loose %uint_2; %to = OpTypeArray %tight %uint_2",
    );
    let value = sheet.input("ulong", &[0x1122_3344_5566_7788]);
    let array = sheet.op("from", &format!("CompositeInsert {value} %null_from 1 1"));
    let copy = sheet.op("to", &format!("CopyLogical {array}"));
    sheet.check("ulong", &format!("CompositeExtract {copy} 1 1"), &[0x1122_3344_5566_7788]);
    sheet.check("ulong", &format!("CompositeExtract {copy} 0 1"), &[0]);
    sheet.run();
}

#[test]
fn composites_may_be_continued_or_replicated() {
    let mut sheet = Sheet::with(
        "OpCapability LongCompositesINTEL; OpExtension \"SPV_INTEL_long_composites\"
        OpCapability ReplicatedCompositesEXT; OpExtension \"SPV_EXT_replicated_composites\"
        %warm = OpConstantComposite %uint2 %uint_1 %uint_2
        %long = OpTypeStruct %uint; OpTypeStructContinuedINTEL %uint
        %both = OpConstantComposite %long %uint_1; OpConstantCompositeContinuedINTEL %uint_2
        %sevens = OpConstantCompositeReplicateEXT %a3_uint %uint_7",
    );
    sheet.check("uint", "CompositeExtract %both 1", &[2]);
    sheet.check("uint", "CompositeExtract %sevens 2", &[7]);
    let word = sheet.input("uint", &[5]);
    sheet.check("uint3", &format!("CompositeConstructReplicateEXT {word}"), &[5; 3]);
    // The validator does not follow continuations.
    let spirv = unchecked(&sheet.text());
    sheet.compare(&translate_binary(&spirv, &Default::default()));
}

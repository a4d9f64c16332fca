//! Specialization constants, their operations, and the initializers of variables at program scope.

use spirvpasses::ErrorKind;
use spirvpasses::clc::{self, ClStd, Options};
use testkit::Launch;

use crate::assembly::{assemble, expect, expect_of, put, translate_binary, unchecked, writing};
use crate::sheet::{Sheet, float_bits};

fn specialized() -> Vec<u8> {
    let body = format!(
        "%size = OpSizeOf %uint %null_p_room; %flag = OpSelect %uint %switch %uint_1 %uint_0
        %bits = OpBitcast %uint %scale; %lane = OpCompositeExtract %uint %both 1\n{}",
        put(&["count", "size", "flag", "bits", "lane"])
    );
    assemble(&format!(
        "OpDecorate %count SpecId 7; OpDecorate %switch SpecId 8; OpDecorate %scale SpecId 9
        %count = OpSpecConstant %uint 3; %switch = OpSpecConstantFalse %bool; %scale = OpSpecConstant %float 1
        %twice = OpSpecConstantOp %uint IMul %count %uint_2
        %both = OpSpecConstantComposite %uint2 %count %twice
        %room = OpTypeArray %uint %twice; OpExecutionModeId %test LocalSizeHintId %count %uint_1 %uint_1\n{}",
        writing(&body)
    ))
}

#[test]
fn specialization_reaches_operations_array_lengths_and_modes() {
    let spirv = specialized();
    expect_of(
        &translate_binary(&spirv, &Options::default()),
        Launch::ONE,
        &[],
        &[3u32, 24, 0, 0x3f80_0000, 6],
    );
    let options = Options::default()
        .specialize(7, &5u32.to_le_bytes())
        .specialize(8, &[1])
        .specialize(9, &f32::NAN.to_le_bytes());
    let program = translate_binary(&spirv, &options);
    expect_of(&program, Launch::ONE, &[], &[5u32, 40, 1, f32::NAN.to_bits(), 10]);
    assert!(program.source.contains("work_group_size_hint(5, 1, 1)"));
}

#[test]
fn a_wrong_id_or_size_is_refused() {
    for (id, cause) in [(1, "no constant has the SpecId 1"), (7, "has 2 bytes, not 4")] {
        let error = clc::translate(&specialized(), &Options::default().specialize(id, &[0, 0]))
            .expect_err("a refusal");
        assert_eq!(error.kind(), ErrorKind::InvalidOption);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn operations_fold_into_initializers() {
    let minus = |value: u64| value.wrapping_neg();
    #[rustfmt::skip]
    let rows: [(&str, &str, u64); 38] = [
        ("uchar", "IAdd %uchar_200 %uchar_100", 44), ("uchar", "ISub %uchar_1 %uchar_2", 255),
        ("ushort", "IMul %ushort_n1 %ushort_n1", 1), ("uint", "UDiv %uint_n7 %uint_2", 0x7fff_fffc),
        ("uint", "SDiv %uint_n7 %uint_2", minus(3)), ("uint", "UMod %uint_n7 %uint_5", 4),
        ("uint", "SRem %uint_n7 %uint_5", minus(2)), ("uint", "SMod %uint_n7 %uint_5", 3),
        ("ulong", "SNegate %ulong_1", minus(1)), ("uchar", "Not %uchar_1", 254),
        ("uchar", "ShiftRightArithmetic %uchar_128 %uint_7", 255), ("uchar", "ShiftRightLogical %uchar_128 %uint_7", 1),
        ("uchar", "ShiftLeftLogical %uchar_129 %uint_1", 2), ("uint", "BitwiseAnd %uint_6 %uint_3", 2),
        ("uint", "BitwiseOr %uint_6 %uint_3", 7), ("uint", "BitwiseXor %uint_6 %uint_3", 5),
        ("ulong", "SConvert %uchar_n2", minus(2)), ("ulong", "UConvert %uchar_n2", 254),
        ("uint", "Select %less %uint_1 %uint_2", 1), ("uint", "Select %below %uint_1 %uint_2", 2),
        ("uint", "Select %neither %uint_1 %uint_2", 2), ("float", "ConvertSToF %uchar_n2", float_bits(-2.0)),
        ("float", "ConvertUToF %ulong_9007199791611905", 0x5a00_0001), ("uint", "ConvertFToS %negative", minus(5)),
        ("uint", "ConvertFToU %float_2", 2), ("float", "FAdd %negative %float_2", float_bits(-3.5)),
        ("float", "FSub %negative %float_2", float_bits(-7.5)), ("float", "FMul %negative %float_2", float_bits(-11.0)),
        ("float", "FDiv %float_1 %float_3", float_bits(1.0 / 3.0)), ("float", "FRem %negative %float_2", float_bits(-1.5)),
        ("float", "FMod %negative %float_2", float_bits(0.5)), ("float", "FNegate %negative", float_bits(5.5)),
        ("half", "FConvert %negative", 0xc580), ("ulong", "Bitcast %shuffled", 9 << 32 | 2),
        ("uint", "CompositeExtract %inserted 1", 9), ("uint", "CompositeExtract %doubled 0", 4),
        ("ulong", "ConvertPtrToU %past_null", 12), ("ulong", "ISub %end %start", 8),
    ];
    let mut sheet = Sheet::with(
        "%negative = OpConstant %float -5.5; %pair = OpConstantComposite %uint2 %uint_1 %uint_2
        %less = OpSpecConstantOp %bool SLessThan %uint_n1 %uint_1
        %below = OpSpecConstantOp %bool ULessThan %uint_n1 %uint_1
        %neither = OpSpecConstantOp %bool LogicalAnd %less %below
        %inserted = OpSpecConstantOp %uint2 CompositeInsert %uint_9 %null_uint2 1
        %shuffled = OpSpecConstantOp %uint2 VectorShuffle %pair %inserted 1 3
        %doubled = OpSpecConstantOp %uint2 IAdd %shuffled %shuffled
        %past_null = OpSpecConstantOp %g_uint PtrAccessChain %null_g_uint %uint_3
        %table = OpVariable %c_a3_uint UniformConstant %null_a3_uint
        %last = OpSpecConstantOp %c_uint InBoundsAccessChain %table %uint_2
        %start = OpSpecConstantOp %ulong ConvertPtrToU %table
        %end = OpSpecConstantOp %ulong ConvertPtrToU %last\n",
    );
    for (index, (ty, operation, bits)) in rows.into_iter().enumerate() {
        sheet.outside += &format!(
            "%folded{index} = OpSpecConstantOp %{ty} {operation}
            %holder{index} = OpVariable %c_{ty} UniformConstant %folded{index}\n"
        );
        sheet.check(ty, &format!("Load %holder{index}"), &[bits]);
    }
    assert_eq!(sheet.run().build_options(), "-cl-std=CL1.2");
}

#[test]
fn initializers_hold_addresses_even_in_packed_structs() {
    let body = format!(
        "%field = OpInBoundsAccessChain %c_c_uint %holder %uint_1; %pointer = OpLoad %c_uint %field
        %second = OpLoad %uint %pointer
        %word = OpInBoundsAccessChain %c_ulong %holder %uint_2; %integer = OpLoad %ulong %word
        %revived = OpConvertUToPtr %c_uint %integer; %third = OpLoad %uint %revived
        %direct = OpCompositeExtract %c_uint %contents 1; %again = OpLoad %uint %direct\n{}",
        put(&["second", "third", "again"])
    );
    let text = format!(
        "%values = OpConstantComposite %a3_uint %uint_10 %uint_20 %uint_30
        %table = OpVariable %c_a3_uint UniformConstant %values
        %bytes = OpSpecConstantOp %c_uchar Bitcast %table
        %moved = OpSpecConstantOp %c_uchar InBoundsPtrAccessChain %bytes %uint_4
        %middle = OpSpecConstantOp %c_uint Bitcast %moved
        %address = OpSpecConstantOp %ulong ConvertPtrToU %middle
        %further = OpSpecConstantOp %ulong IAdd %address %ulong_4
        OpDecorate %record CPacked; %record = OpTypeStruct %uchar %c_uint %ulong
        %contents = OpSpecConstantComposite %record %uchar_1 %middle %further
        %holder = OpVariable %c_record UniformConstant %contents\n{}",
        writing(&body)
    );
    expect(&text, &[20, 30, 20]);
}

#[test]
fn a_function_computes_what_depends_on_an_address() {
    let body = format!(
        "OpStore %lane %uint_6; %whole = OpLoad %uint2 %shared
        %stored = OpCompositeExtract %uint %whole 1\n{}",
        put(&["low", "stored"])
    );
    let text = format!(
        "OpDecorate %shared Alignment 64; %shared = OpVariable %l_uint2 Workgroup
        %lane = OpSpecConstantOp %l_uint InBoundsAccessChain %shared %uint_1
        %address = OpSpecConstantOp %uint ConvertPtrToU %lane
        %low = OpSpecConstantOp %uint BitwiseAnd %address %uint_63\n{}",
        writing(&body)
    );
    expect(&text, &[4, 6]);
}

#[test]
fn a_global_variable_keeps_its_value_between_runs() {
    let body = format!(
        "%found = OpLoad %x_uint %link; %old = OpLoad %uint %found; %new = OpIAdd %uint %old %uint_1
        OpStore %counter %new\n{}",
        put(&["old"])
    );
    let program = expect(
        &format!(
            "%counter = OpVariable %g_uint CrossWorkgroup %uint_41
            %generic = OpSpecConstantOp %x_uint PtrCastToGeneric %counter
            %link = OpVariable %g_x_uint CrossWorkgroup %generic\n{}",
            writing(&body)
        ),
        &[41],
    );
    assert_eq!(program.build_options(), "-cl-std=CL2.0");
    let Some(built) = crate::assembly::build(&program) else { return };
    let runs = [0; 2].map(|_| built.run("test", Launch::ONE, &[testkit::Argument::zeros(4)])[0][0]);
    assert_eq!(runs, [41, 42]);
}

#[test]
fn a_global_that_is_only_read_needs_no_2_0() {
    let table = "%values = OpConstantComposite %a2_uint %uint_5 %uint_6
    %table = OpVariable %g_a2_uint CrossWorkgroup %values
        %words = OpSpecConstantOp %g_uint Bitcast %table\n";
    let second = "%second = OpPtrAccessChain %g_uint %words %uint_1\n";
    let late_phi = format!(
        "OpBranch %loop; %loop = OpLabel; %target = OpPhi %g_uint %out %test_entry %second %loop
        OpStore %target %uint_7
        {second} %at = OpConvertPtrToU %ulong %target; %start = OpConvertPtrToU %ulong %out
        %again = OpIEqual %bool %at %start; OpBranchConditional %again %loop %done; %done = OpLabel"
    );
    for (before, value, version) in [
        (second.to_owned(), 6, ClStd::V1_2),
        (format!("{second} OpCopyMemory %out %second"), 6, ClStd::V1_2),
        (format!("{second} OpCopyMemory %second %words"), 5, ClStd::V2_0),
        (late_phi, 7, ClStd::V2_0),
    ] {
        let body = format!("{before}; %value = OpLoad %uint %second\n{}", put(&["value"]));
        assert_eq!(expect(&(table.to_owned() + &writing(&body)), &[value]).cl_std, version, "{before}");
    }
}

#[test]
fn a_conversion_of_constants_keeps_its_rounding_and_saturation() {
    let text = format!(
        "%real = OpConstant %float 2.5; %up = OpSpecConstantOp %uint ConvertFToU %real
        %byte = OpSpecConstantOp %uchar UConvert %uint_300; %capped = OpSpecConstantOp %uint UConvert %byte
        OpDecorate %up FPRoundingMode RTP; OpDecorate %byte SaturatedConversion\n{}",
        writing(&put(&["up", "capped"]))
    );
    expect_of(&translate_binary(&unchecked(&text), &Options::default()), Launch::ONE, &[], &[3u32, 255]);
}

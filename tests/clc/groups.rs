//! Work-group memory, barriers, and what work-groups and sub-groups compute together.

use testkit::{Argument, Launch, from_bytes};

use crate::assembly::{build, expect_of, function, kernel, translate, writing};

const ITEMS: usize = 4;
const GROUP: Launch<'static> = Launch { global: &[ITEMS], local: &[ITEMS] };
const BARRIER: &str = "OpControlBarrier %uint_2 %uint_2 %uint_272";
const INDEX: &str = "OpDecorate %index BuiltIn LocalInvocationIndex; %index = OpVariable %i_ulong Input\n";

#[test]
fn called_functions_share_work_group_variables() {
    let write = function(
        "write",
        "void",
        &[],
        "%own = OpLoad %ulong %index; %own32 = OpUConvert %uint %own
        %mine = OpInBoundsAccessChain %l_uint %shared %own; OpStore %mine %own32; OpReturn",
    );
    let exchange = function(
        "exchange",
        "uint",
        &[("from", "ulong")],
        &format!(
            "%done = OpFunctionCall %void %write; {BARRIER}
        %theirs = OpInBoundsAccessChain %l_uint %shared %from
        %got = OpLoad %uint %theirs; %zero = OpLoad %uint %cleared; %sum = OpIAdd %uint %got %zero
        OpReturnValue %sum"
        ),
    );
    let body = "%item = OpLoad %ulong %index; %mirror = OpISub %ulong %ulong_3 %item
    %value = OpFunctionCall %uint %exchange %mirror
        %slot = OpInBoundsPtrAccessChain %g_uint %out %item; OpStore %slot %value";
    let program = translate(&format!(
        "{INDEX}%shared = OpVariable %l_a4_uint Workgroup; %cleared = OpVariable %l_uint Workgroup %null_uint
        OpEntryPoint Kernel %idle \"idle\"\n{write}{exchange}{}{}",
        writing(body).replace("\"test\"", "\"test\" %index"),
        function("idle", "void", &[], "OpReturn")
    ));
    expect_of(&program, GROUP, &[], &[3u32, 2, 1, 0]);
    assert!(
        !program
            .source
            .split_once("kernel void idle")
            .expect("the kernel")
            .1
            .split_once('}')
            .expect("its end")
            .0
            .contains("local")
    );
}

#[test]
fn asynchronous_copies_wait_on_arrays_of_events() {
    let body = "%events = OpVariable %p_a2_event Function
        %first = OpInBoundsAccessChain %p_event %events %uint_0
        %second = OpInBoundsAccessChain %p_event %events %uint_1
        %low = OpInBoundsAccessChain %l_uint %shared %uint_0
        %high = OpInBoundsAccessChain %l_uint %shared %uint_2
        %a = OpGroupAsyncCopy %event %uint_2 %low %in %ulong_2 %ulong_1 %null_event; OpStore %first %a
        %b = OpGroupAsyncCopy %event %uint_2 %high %in %ulong_2 %ulong_3 %null_event; OpStore %second %b
        OpGroupWaitEvents %uint_2 %uint_2 %first
        %c = OpGroupAsyncCopy %event %uint_2 %out %low %ulong_4 %ulong_1 %null_event
        %both = OpCompositeConstruct %a2_event %c %c; %same = OpCompositeExtract %event %both 1
        OpStore %first %same
        OpGroupWaitEvents %uint_2 %uint_1 %first";
    let text = format!(
        "%event = OpTypeEvent; %shared = OpVariable %l_a4_uint Workgroup\n{}",
        kernel(&[("out", "g_uint"), ("in", "g_uint")], body)
    );
    expect_of(&translate(&text), GROUP, &[Argument::buffer(&[10u32, 11, 12, 13])], &[10u32, 11, 10, 13]);
}

/// The type of the result, the instruction, and what each of the four work-items gets.
type Row<'a> = (&'a str, &'a str, [i64; ITEMS]);

/// `%word`, `%byte` and `%real` are 5, -2, 7 and 1, and `%positive` says which are.
fn check(rows: &[Row<'_>]) {
    let mut body = "%item = OpLoad %ulong %index; %own = OpInBoundsPtrAccessChain %g_uint %in %item
    %word = OpLoad %uint %own
        %byte = OpUConvert %uchar %word; %real = OpConvertSToF %float %word
        %positive = OpSGreaterThan %bool %word %uint_0
        %pair = OpCompositeConstruct %uint2 %uint_0 %word; %first = OpInBoundsPtrAccessChain %g_ulong %out %item
        %ballot = OpCompositeConstruct %uint4 %uint_6 %uint_0 %uint_0 %uint_0\n"
        .to_owned();
    for (row, (ty, text, _)) in rows.iter().enumerate() {
        let (opcode, operands) = text.split_once(' ').expect("operands");
        let widen = match *ty {
            "bool" => "OpSelect %ulong %r# %ulong_1 %ulong_0",
            "float" => "OpConvertFToS %ulong %r#",
            "uint2" => "OpCompositeExtract %uint %r# 1; %w# = OpSConvert %ulong %v#",
            "uint4" => "OpCompositeExtract %uint %r# 0; %w# = OpSConvert %ulong %v#",
            _ => "OpSConvert %ulong %r#",
        };
        let name = if widen.contains(';') { "v" } else { "w" };
        let store = format!(
            "%to# = OpInBoundsPtrAccessChain %g_ulong %first %uint_{}; OpStore %to# %w#",
            row * ITEMS
        );
        body += &format!("%r# = Op{opcode} %{ty} {operands}; %{name}# = {widen}; {store}\n")
            .replace('#', &row.to_string());
    }
    let capabilities = "Groups GroupNonUniformVote GroupNonUniformBallot GroupNonUniformShuffle GroupNonUniformShuffleRelative
        GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformQuad GroupNonUniformRotateKHR
        GroupUniformArithmeticKHR SubgroupShuffleINTEL SubgroupBufferBlockIOINTEL";
    let capabilities: String =
        capabilities.split_whitespace().map(|name| format!("OpCapability {name};")).collect();
    let program = translate(&format!(
        "{capabilities} OpExtension \"SPV_KHR_subgroup_rotate\"
        OpExtension \"SPV_KHR_uniform_group_instructions\"
        OpExtension \"SPV_INTEL_subgroups\"; OpCapability SubgroupDispatch
        OpExecutionMode %test SubgroupSize {ITEMS}\n{INDEX}{}",
        kernel(&[("out", "g_ulong"), ("in", "g_uint")], &body).replace("\"test\"", "\"test\" %index")
    ));
    let Some(built) = build(&program) else { return };
    let output = built.run(
        "test",
        GROUP,
        &[Argument::zeros(rows.len() * ITEMS * 8), Argument::buffer(&[5, -2, 7, 1i32])],
    );
    for (&(_, text, expected), got) in rows.iter().zip(from_bytes::<i64>(&output[0]).chunks(ITEMS)) {
        let is_undefined = |item: usize| expected[item] == i64::MIN;
        assert!((0..ITEMS).all(|item| is_undefined(item) || got[item] == expected[item]), "{text}: {got:?}");
    }
}

#[test]
fn uniform_operations_of_both_scopes() {
    let rows: [Row<'_>; 14] = [
        ("bool", "GroupAll SCOPE %positive", [0; 4]),
        ("bool", "GroupAny SCOPE %positive", [1; 4]),
        ("uchar", "GroupBroadcast SCOPE %byte %uint_1", [-2; 4]),
        ("uint2", "GroupBroadcast SCOPE %pair %uint_2", [7; 4]),
        ("uint", "GroupIAdd SCOPE Reduce %word", [11; 4]),
        ("uint2", "GroupIAdd SCOPE ExclusiveScan %pair", [0, 5, 3, 10]),
        ("float", "GroupFAdd SCOPE InclusiveScan %real", [5, 3, 10, 11]),
        ("uint", "GroupSMin SCOPE Reduce %word", [-2; 4]),
        ("uint", "GroupUMin SCOPE Reduce %word", [1; 4]),
        ("uint", "GroupUMax SCOPE InclusiveScan %word", [5, -2, -2, -2]),
        ("uchar", "GroupSMax SCOPE ExclusiveScan %byte", [-128, 5, 5, 7]),
        ("uchar", "GroupSMin SCOPE ExclusiveScan %byte", [127, 5, -2, -2]),
        ("float", "GroupFMin SCOPE Reduce %real", [-2; 4]),
        ("float", "GroupFMax SCOPE Reduce %real", [7; 4]),
    ];
    for scope in ["%uint_2", "%uint_3"] {
        let texts = rows.map(|row| row.1.replace("SCOPE", scope));
        check(&rows.iter().zip(&texts).map(|(row, text)| (row.0, &**text, row.2)).collect::<Vec<_>>());
    }
}

#[test]
fn operations_of_sub_groups_only() {
    const ANY: i64 = i64::MIN;
    check(&[
        ("bool", "GroupNonUniformElect %uint_3", [1, 0, 0, 0]),
        ("bool", "GroupNonUniformAll %uint_3 %positive", [0; 4]),
        ("bool", "GroupNonUniformAny %uint_3 %positive", [1; 4]),
        ("bool", "GroupNonUniformAllEqual %uint_3 %pair", [0; 4]),
        ("bool", "GroupNonUniformAllEqual %uint_3 %ballot", [1; 4]),
        ("float", "GroupNonUniformBroadcast %uint_3 %real %uint_2", [7; 4]),
        ("uchar", "GroupNonUniformBroadcastFirst %uint_3 %byte", [5; 4]),
        ("uint4", "GroupNonUniformBallot %uint_3 %positive", [13; 4]),
        ("bool", "GroupNonUniformInverseBallot %uint_3 %ballot", [0, 1, 1, 0]),
        ("bool", "GroupNonUniformBallotBitExtract %uint_3 %ballot %uint_2", [1; 4]),
        ("uint", "GroupNonUniformBallotBitCount %uint_3 InclusiveScan %ballot", [0, 1, 2, 2]),
        ("uint", "GroupNonUniformBallotFindLSB %uint_3 %ballot", [1; 4]),
        ("uint", "GroupNonUniformBallotFindMSB %uint_3 %ballot", [2; 4]),
        ("bool", "GroupNonUniformShuffle %uint_3 %positive %uint_2", [1; 4]),
        ("uint", "GroupNonUniformShuffleXor %uint_3 %word %uint_1", [-2, 5, 1, 7]),
        ("uint", "GroupNonUniformShuffleUp %uint_3 %word %uint_1", [ANY, 5, -2, 7]),
        ("uint", "GroupNonUniformShuffleDown %uint_3 %word %uint_1", [-2, 7, 1, ANY]),
        ("uint", "GroupNonUniformIMul %uint_3 InclusiveScan %word", [5, -10, -70, -70]),
        ("uint", "GroupNonUniformSMax %uint_3 ClusteredReduce %word %uint_2", [5, 5, 7, 7]),
        ("uchar", "GroupNonUniformBitwiseXor %uint_3 Reduce %byte", [5 ^ -2 ^ 7 ^ 1; 4]),
        ("bool", "GroupNonUniformLogicalAnd %uint_3 InclusiveScan %positive", [1, 0, 0, 0]),
        ("uint", "GroupNonUniformQuadBroadcast %uint_3 %word %uint_1", [-2; 4]),
        ("uint", "GroupNonUniformQuadSwap %uint_3 %word %uint_2", [1, 7, -2, 5]),
        ("uint", "GroupNonUniformRotateKHR %uint_3 %word %uint_1", [-2, 7, 1, 5]),
        ("uint", "GroupNonUniformRotateKHR %uint_3 %word %uint_1 %uint_2", [-2, 5, 1, 7]),
        ("float", "GroupFMulKHR %uint_3 Reduce %real", [-70; 4]),
        ("uchar", "SubgroupShuffleINTEL %byte %uint_1", [-2; 4]),
        ("float", "SubgroupShuffleDownINTEL %real %real %uint_1", [-2, 7, 1, 5]),
        ("uint", "SubgroupBlockReadINTEL %in", [5, -2, 7, 1]),
    ]);
}

#[test]
fn dont_inline_is_dropped_where_work_group_variables_are_passed() {
    for (body, is_kept) in [("", true), ("OpStore %shared %uint_1", false)] {
        let kernel = writing(body).replace(" None ", " DontInline ");
        let source = translate(&format!("%shared = OpVariable %l_uint Workgroup\n{kernel}")).source;
        assert_eq!(source.contains("noinline"), is_kept, "{source}");
    }
}

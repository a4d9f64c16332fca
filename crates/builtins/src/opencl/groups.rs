//! Work-group and sub-group functions.

use module::spirv::{GroupOperation, Op, Scope};
use module::table::{self, Class, Kind};

use super::{ByType, find};

/// A function that becomes one instruction: the scope, the operation if there is one, then the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub scope: Scope,
    pub ops: ByType<Op>,
    pub operation: Option<GroupOperation>,
}

pub const SCOPES: [(&str, Scope); 2] = [("work_group_", Scope::Workgroup), ("sub_group_", Scope::Subgroup)];

/// After a scope's prefix.
pub const PLAIN: [(&str, Op); 20] = [
    ("all", Op::GroupAll),
    ("any", Op::GroupAny),
    ("broadcast", Op::GroupBroadcast),
    ("elect", Op::GroupNonUniformElect),
    ("non_uniform_all", Op::GroupNonUniformAll),
    ("non_uniform_any", Op::GroupNonUniformAny),
    ("non_uniform_all_equal", Op::GroupNonUniformAllEqual),
    ("non_uniform_broadcast", Op::GroupNonUniformBroadcast),
    ("broadcast_first", Op::GroupNonUniformBroadcastFirst),
    ("ballot", Op::GroupNonUniformBallot),
    ("inverse_ballot", Op::GroupNonUniformInverseBallot),
    ("ballot_bit_extract", Op::GroupNonUniformBallotBitExtract),
    ("ballot_find_lsb", Op::GroupNonUniformBallotFindLSB),
    ("ballot_find_msb", Op::GroupNonUniformBallotFindMSB),
    ("shuffle", Op::GroupNonUniformShuffle),
    ("shuffle_xor", Op::GroupNonUniformShuffleXor),
    ("shuffle_up", Op::GroupNonUniformShuffleUp),
    ("shuffle_down", Op::GroupNonUniformShuffleDown),
    ("rotate", Op::GroupNonUniformRotateKHR),
    ("clustered_rotate", Op::GroupNonUniformRotateKHR),
];

/// After a scope's prefix; all are OpGroupNonUniformBallotBitCount.
pub const BALLOT_COUNTS: [(&str, GroupOperation); 3] = [
    ("ballot_bit_count", GroupOperation::Reduce),
    ("ballot_inclusive_scan", GroupOperation::InclusiveScan),
    ("ballot_exclusive_scan", GroupOperation::ExclusiveScan),
];

/// After a scope's prefix and before an operator. The flag says that every work-item takes part.
pub const OPERATIONS: [(&str, GroupOperation, bool); 7] = [
    ("reduce_", GroupOperation::Reduce, true),
    ("scan_inclusive_", GroupOperation::InclusiveScan, true),
    ("scan_exclusive_", GroupOperation::ExclusiveScan, true),
    ("non_uniform_reduce_", GroupOperation::Reduce, false),
    ("non_uniform_scan_inclusive_", GroupOperation::InclusiveScan, false),
    ("non_uniform_scan_exclusive_", GroupOperation::ExclusiveScan, false),
    ("clustered_reduce_", GroupOperation::ClusteredReduce, false),
];

/// Each operator with its uniform and its non-uniform instructions.
#[rustfmt::skip]
pub const OPERATORS: [(&str, ByType<Op>, ByType<Op>); 10] = {
    use Op::*;
    [
        ("add", ByType::new(GroupIAdd, GroupIAdd, GroupFAdd), ByType::new(GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd)),
        ("min", ByType::new(GroupSMin, GroupUMin, GroupFMin), ByType::new(GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin)),
        ("max", ByType::new(GroupSMax, GroupUMax, GroupFMax), ByType::new(GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax)),
        ("mul", ByType::new(GroupIMulKHR, GroupIMulKHR, GroupFMulKHR), ByType::new(GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul)),
        ("and", ByType::all(GroupBitwiseAndKHR), ByType::all(GroupNonUniformBitwiseAnd)),
        ("or", ByType::all(GroupBitwiseOrKHR), ByType::all(GroupNonUniformBitwiseOr)),
        ("xor", ByType::all(GroupBitwiseXorKHR), ByType::all(GroupNonUniformBitwiseXor)),
        ("logical_and", ByType::all(GroupLogicalAndKHR), ByType::all(GroupNonUniformLogicalAnd)),
        ("logical_or", ByType::all(GroupLogicalOrKHR), ByType::all(GroupNonUniformLogicalOr)),
        ("logical_xor", ByType::all(GroupLogicalXorKHR), ByType::all(GroupNonUniformLogicalXor)),
    ]
};

/// Whether the instruction's value operand, and whether its result, is a bool where OpenCL C has an `int`.
pub fn booleans(op: Op) -> (bool, bool) {
    let row = table::of(op);
    (row.operands.iter().any(|rule| rule.takes_only(Kind::Bool)), row.result.takes_only(Kind::Bool))
}

/// The function of that name, if OpenCL C or one of Khronos's extensions of it has one.
pub fn named(name: &str) -> Option<Group> {
    let group = spelled(name)?;
    let is_uniform = table::of(group.ops.signed).class == Class::Group;
    // cl_khr_work_group_uniform_arithmetic adds these, and only for work-groups.
    let is_later_operator = (Op::GroupIMulKHR..=Op::GroupLogicalXorKHR).contains(&group.ops.signed);
    (if group.scope == Scope::Workgroup { is_uniform } else { !is_later_operator }).then_some(group)
}

/// Reads any combination of the tables' words.
fn spelled(name: &str) -> Option<Group> {
    let (name, scope) =
        SCOPES.iter().find_map(|&(prefix, scope)| Some((name.strip_prefix(prefix)?, scope)))?;
    if let Some(op) = find(&PLAIN, name) {
        return Some(Group { scope, ops: ByType::all(op), operation: None });
    }
    if let operation @ Some(_) = find(&BALLOT_COUNTS, name) {
        return Some(Group { scope, ops: ByType::all(Op::GroupNonUniformBallotBitCount), operation });
    }
    OPERATIONS.iter().find_map(|&(prefix, operation, is_uniform)| {
        let operator = name.strip_prefix(prefix)?;
        let &(_, uniform, non_uniform) = OPERATORS.iter().find(|row| row.0 == operator)?;
        Some(Group { scope, ops: if is_uniform { uniform } else { non_uniform }, operation: Some(operation) })
    })
}

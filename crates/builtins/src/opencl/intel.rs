//! The functions of Intel's OpenCL extensions. `motion` has those of device-side motion estimation.

use module::spirv::{MemorySemantics, Op};

use super::{Builtin, find, groups, motion};
use crate::signature::split_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// Reads or writes a block of a buffer or of an image.
    Block {
        buffer: Op,
        image: Op,
    },
    /// By the bytes for each work-item.
    Prefetch(u32),
    /// Takes the image last, whereas its instruction does first.
    MediaBlock(Op),
    /// Half a barrier, and the order that it has.
    SplitBarrier(Op, MemorySemantics),
    Motion,
}

pub const SHUFFLES: [(&str, Op); 4] = [
    ("intel_sub_group_shuffle", Op::SubgroupShuffleINTEL),
    ("intel_sub_group_shuffle_down", Op::SubgroupShuffleDownINTEL),
    ("intel_sub_group_shuffle_up", Op::SubgroupShuffleUpINTEL),
    ("intel_sub_group_shuffle_xor", Op::SubgroupShuffleXorINTEL),
];

/// Each is followed by one of [`BLOCK_ELEMENTS`], and by the number of elements if there are several.
pub const BLOCKS: [(&str, Function); 5] = [
    (
        "intel_sub_group_block_read",
        Function::Block { buffer: Op::SubgroupBlockReadINTEL, image: Op::SubgroupImageBlockReadINTEL },
    ),
    (
        "intel_sub_group_block_write",
        Function::Block { buffer: Op::SubgroupBlockWriteINTEL, image: Op::SubgroupImageBlockWriteINTEL },
    ),
    ("intel_sub_group_block_prefetch", Function::Prefetch(0)),
    ("intel_sub_group_media_block_read", Function::MediaBlock(Op::SubgroupImageMediaBlockReadINTEL)),
    ("intel_sub_group_media_block_write", Function::MediaBlock(Op::SubgroupImageMediaBlockWriteINTEL)),
];

/// The ending for each width in bits. No ending is another way to say 32.
pub const BLOCK_ELEMENTS: [(&str, u32); 5] = [("_uc", 8), ("_us", 16), ("_ui", 32), ("_ul", 64), ("", 32)];

pub const SPLIT_BARRIERS: [(&str, Function); 2] = [
    (
        "intel_work_group_barrier_arrive",
        Function::SplitBarrier(Op::ControlBarrierArriveINTEL, MemorySemantics::RELEASE),
    ),
    (
        "intel_work_group_barrier_wait",
        Function::SplitBarrier(Op::ControlBarrierWaitINTEL, MemorySemantics::ACQUIRE),
    ),
];

/// The two parts of a name. The number of lanes follows each, if there are several.
pub const BFLOAT_CONVERSIONS: [(&str, &str, Op); 2] = [
    ("intel_convert_bfloat16", "_as_ushort", Op::ConvertFToBF16INTEL),
    ("intel_convert_as_bfloat16", "_float", Op::ConvertBF16ToFINTEL),
];

pub(super) fn named(name: &str) -> Option<Builtin> {
    let plain = name.strip_prefix("intel_")?;
    let converts = |row: &&(&str, &str, Op)| {
        name.strip_prefix(row.0)
            .and_then(|rest| split_number(rest).1.strip_prefix(row.1))
            .is_some_and(|rest| split_number(rest).1.is_empty())
    };
    let direct = find(&SHUFFLES, name).or_else(|| BFLOAT_CONVERSIONS.iter().find(converts).map(|row| row.2));
    let motion = || motion::is_function(name).then_some(Function::Motion);
    (direct.map(|op| Builtin::Direct { op, scope: None }))
        .or_else(|| block(name).or_else(|| find(&SPLIT_BARRIERS, name)).or_else(motion).map(Builtin::Intel))
        .or_else(|| groups::named(plain).filter(has_intel_name).map(Builtin::Group))
}

/// cl_intel_subgroups_short and cl_intel_subgroups_char repeat the broadcast, the reductions and the scans.
fn has_intel_name(group: &groups::Group) -> bool {
    let row = module::table::of(group.ops.signed);
    group.scope == module::spirv::Scope::Subgroup
        && row.class == module::table::Class::Group
        && row.exchange.is_some()
}

fn block(name: &str) -> Option<Function> {
    let (rest, function) = BLOCKS.iter().find_map(|row| Some((name.strip_prefix(row.0)?, row.1)))?;
    let (rest, bits) = BLOCK_ELEMENTS.iter().find_map(|row| Some((rest.strip_prefix(row.0)?, row.1)))?;
    match (split_number(rest), function) {
        ((count, ""), Function::Prefetch(_)) => {
            Some(Function::Prefetch(count.unwrap_or(1).checked_mul(bits / 8)?))
        }
        ((_, ""), _) => Some(function),
        _ => None,
    }
}

//! Takes a finished program down to the lowest version that has its instructions.
//!
//! Some drivers stop at SPIR-V 1.0, 1.2 or 1.3. Nearly every optimized kernel has a hint that only 1.4 can state,
//! so the hints that nobody wrote by hand do not hold the version up, and are left out below theirs.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Requirements;
use crate::grammar::{Enumerant, OperandKind};
use crate::spirv::{Decoration, ImageOperands, LinkageType, MemoryAccess, Op};
use crate::{Extension, Id, Instruction, Module, Target, Version, extension};

const WRAPS: [u32; 2] = [Decoration::NoSignedWrap as u32, Decoration::NoUnsignedWrap as u32];
const ALIGNED: u32 = MemoryAccess::ALIGNED.bits();
/// Without it a driver takes texels as signed anyway.
const SIGN_EXTEND: u32 = ImageOperands::SIGN_EXTEND.bits();

/// The extensions that are known to ask for no more than SPIR-V 1.0. The grammar does not say.
const FOR_ANY_VERSION: &[Extension] = &[
    "SPV_EXT_optnone",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_INTEL_optnone",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_shader_clock",
    extension::ATOMIC_FLOAT_ADD,
    extension::ATOMIC_FLOAT_MIN_MAX,
    extension::EXPECT_ASSUME,
    extension::LINK_ONCE_ODR,
    super::RELAXED_PRINTF,
];

pub(super) fn version_for_extension(name: Extension) -> Version {
    if FOR_ANY_VERSION.contains(&name) { Version::V1_0 } else { Version::DEFAULT }
}

/// Whether to lower the module's version. One that is to be linked keeps it, since linkers want equal versions.
pub(super) fn applies(module: &Module, target: &Target) -> bool {
    const LINKAGE: u32 = Decoration::LinkageAttributes as u32;
    const IMPORT: u32 = LinkageType::Import as u32;
    const BUILT_IN: u32 = Decoration::BuiltIn as u32;
    if !target.seeks_lowest_version {
        return false;
    }
    let (mut has_kernel, mut imports, mut built_ins) = (false, FxHashSet::default(), FxHashSet::default());
    for instruction in module.instructions().take_while(|instruction| instruction.opcode() != Op::Function) {
        match (instruction.op(), instruction.operands) {
            (Some(Op::EntryPoint), _) => has_kernel = true,
            (Some(Op::Decorate), &[id, LINKAGE, .., IMPORT]) => _ = imports.insert(id),
            (Some(Op::Decorate), &[id, BUILT_IN, _]) => _ = built_ins.insert(id),
            _ => {}
        }
    }
    has_kernel && imports.is_subset(&built_ins)
}

/// Whether [`edits`] can take the enumerant out.
pub(super) fn is_dispensable(row: &Enumerant) -> bool {
    match row.kind {
        OperandKind::Decoration => {
            WRAPS.contains(&row.value) || row.value == Decoration::MaxByteOffset as u32
        }
        OperandKind::ImageOperands => row.value == SIGN_EXTEND,
        _ => false,
    }
}

/// Whether the instruction has a form that 1.4 added and that the grammar does not tell from the older ones.
pub(super) fn needs_1_4(module: &Module, instruction: Instruction<'_>) -> bool {
    let has_two_masks =
        |rest: &[u32]| rest.len() > 1 + rest.first().map_or(0, |mask| usize::from(mask & ALIGNED != 0));
    match (instruction.op(), instruction.operands) {
        (Some(Op::Select), &[condition, ..]) => !is_lane_wise(module, condition, instruction.result_type),
        (Some(Op::CopyMemorySized), all @ [_, _, _, rest @ ..]) => {
            has_two_masks(rest) && with_one_mask(all).is_none()
        }
        (Some(Op::CopyMemory), [_, _, rest @ ..]) => has_two_masks(rest),
        // Until then a variable of a function could not have it.
        (Some(Op::Decorate), &[_, kind]) => kind == Decoration::NonWritable as u32,
        _ => false,
    }
}

/// Before 1.4, OpSelect takes a pointer, a scalar, or a vector with as many lanes as the condition.
fn is_lane_wise(module: &Module, condition: Id, ty: Id) -> bool {
    let is_vector = |ty: Instruction<'_>| matches!(ty.op(), Some(Op::TypeVector | Op::TypeVectorIdEXT));
    module.definition(ty).is_some_and(|ty| match ty.op() {
        _ if is_vector(ty) => module.type_of(condition).is_some_and(is_vector),
        op => matches!(op, Some(Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypePointer)),
    })
}

/// The operands of an OpCopyMemorySized that has two alignments, with the lesser for both pointers.
fn with_one_mask(operands: &[u32]) -> Option<Vec<u32>> {
    let &[to, from, size, mask, first, same, second] = operands else { return None };
    (mask == same && mask & ALIGNED != 0).then(|| vec![to, from, size, mask, first.min(second)])
}

/// A stretch of a module's words, and what stands in its place.
pub(crate) type Edit = (Range<usize>, Vec<u32>);

/// Whether an extension keeps the module's wrap decorations below 1.4.
pub(super) fn keeps_wraps(module: &Module, target: &Target) -> bool {
    let is_wrap = |it: Instruction<'_>| matches!((it.op(), it.operands), (Some(Op::Decorate), [_, kind]) if WRAPS.contains(kind));
    target.has(extension::NO_WRAP_DECORATION) && module.instructions().any(is_wrap)
}

/// In order, what takes out the hints that a lowered module cannot have.
pub(crate) fn edits(module: &Module, requirements: &Requirements) -> Vec<Edit> {
    let (version, mut edits) = (requirements.version, Vec::new());
    let keeps_wraps = requirements.extensions.contains(&extension::NO_WRAP_DECORATION);
    for instruction in module.instructions() {
        let without_sign = |at: usize| {
            let mut operands = instruction.operands.to_vec();
            operands[at] &= !SIGN_EXTEND;
            operands.truncate(if operands[at] == 0 { at } else { operands.len() });
            Some(operands)
        };
        let operands = match (instruction.op(), instruction.operands) {
            (Some(Op::Decorate), [_, kind]) if WRAPS.contains(kind) && !keeps_wraps => None,
            (Some(Op::Decorate), &[_, kind, _])
                if kind == Decoration::MaxByteOffset as u32 && version < Version::V1_1 =>
            {
                None
            }
            (Some(Op::CopyMemorySized), operands) if let Some(fewer) = with_one_mask(operands) => Some(fewer),
            (Some(Op::ImageRead | Op::ImageSampleExplicitLod), &[_, _, mask, ..])
                if mask & SIGN_EXTEND != 0 =>
            {
                without_sign(2)
            }
            (Some(Op::ImageWrite), &[_, _, _, mask, ..]) if mask & SIGN_EXTEND != 0 => without_sign(3),
            _ => continue,
        };
        let ids = [instruction.result_type, instruction.result];
        let ids = &ids[..if instruction.form.has_result { 2 } else { 0 }];
        let encode = |operands: Vec<u32>| {
            let length = (1 + ids.len() + operands.len()) as u32;
            [&[length << 16 | u32::from(instruction.opcode().0)], ids, &operands].concat()
        };
        let end = instruction.offset + 1 + ids.len() + instruction.operands.len();
        edits.push((instruction.offset..end, operands.map(encode).unwrap_or_default()));
    }
    edits
}

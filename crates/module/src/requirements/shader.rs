//! Capabilities that depend on types, where a shader needs others than a kernel.

use crate::spirv::{Capability, Dim, Op, StorageClass};
use crate::{Instruction, Module};

/// The Sampled operand of an image that is used without a sampler.
const STORAGE: u32 = 2;

/// Tells `need` what `instruction` needs, and returns whether the rules of kernels no longer apply to it.
pub(super) fn settles(
    module: &Module,
    instruction: Instruction<'_>,
    need: &mut impl FnMut(Capability),
) -> bool {
    match (instruction.op(), instruction.operands) {
        (Some(Op::TypeImage), &[_, dim, _, arrayed, multisampled, sampled, ..]) => {
            match (Dim::from_u32(dim), sampled == STORAGE) {
                (Some(Dim::Dim1D), true) => need(Capability::Image1D),
                (Some(Dim::DimBuffer), true) => need(Capability::ImageBuffer),
                (_, true) if multisampled != 0 => {
                    need(Capability::StorageImageMultisample);
                    (arrayed != 0).then(|| need(Capability::ImageMSArray));
                }
                _ => {}
            }
        }
        (Some(Op::ImageRead), _) => need(Capability::StorageImageReadWithoutFormat),
        (Some(Op::ImageWrite), _) => need(Capability::StorageImageWriteWithoutFormat),
        (
            Some(Op::TypeSampler | Op::ImageSampleExplicitLod | Op::ImageQuerySizeLod | Op::ImageQueryLevels),
            _,
        ) => {}
        (Some(Op::TypePointer), &[class, pointee]) if class == StorageClass::PhysicalStorageBuffer as u32 => {
            let mut held = module.definition(pointee);
            while let Some(whole) =
                held.filter(|ty| ty.opcode() == Op::TypeVector || ty.opcode() == Op::TypeStruct)
            {
                held = whole.operands.first().and_then(|&part| module.definition(part));
            }
            match held.and_then(|number| number.operands.first()) {
                Some(8) => need(Capability::StorageBuffer8BitAccess),
                Some(16) => need(Capability::StorageBuffer16BitAccess),
                _ => {}
            }
        }
        _ => return false,
    }
    true
}

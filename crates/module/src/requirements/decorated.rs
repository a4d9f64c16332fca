//! Capabilities that depend on what a decoration is applied to.

use crate::grammar::preview::capability::ROUNDED_DIVIDE_SQRT;
use crate::spirv::{Capability, Decoration, Op};
use crate::{Instruction, Module, Version};

#[inline]
pub(super) fn capability(module: &Module, instruction: Instruction<'_>) -> Option<u32> {
    let (true, &[target, kind, _]) = (instruction.opcode() == Op::Decorate, instruction.operands) else {
        return None;
    };
    let decorated = || module.definition(target)?.op();
    match Decoration::from_u32(kind)? {
        Decoration::FPRoundingMode => {
            matches!(decorated()?, Op::FDiv | Op::ExtInst).then_some(ROUNDED_DIVIDE_SQRT)
        }
        Decoration::FPFastMathMode if module.version() < Version::V1_6 => {
            let is_binary =
                matches!(decorated()?, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod);
            (!is_binary).then_some(Capability::FloatControls2 as u32)
        }
        _ => None,
    }
}

//! What an instruction says by its form alone.

use std::borrow::Cow;

use module::spirv::Op;
use module::{Diagnostic, Id, Instruction, Module, Opcode};

use crate::Result;

/// The instructions before the first function.
pub fn declarations(module: &Module) -> impl Iterator<Item = Instruction<'_>> {
    module.instructions().take_while(|instruction| instruction.opcode() != Op::Function)
}

/// The operands of `instruction`, with those of the instructions that continue it past the longest length.
pub fn continued_operands<'m>(module: &'m Module, instruction: Instruction<'m>) -> Cow<'m, [u32]> {
    use Op::*;
    let mut operands = Cow::Borrowed(instruction.operands);
    if let Some(TypeStruct | ConstantComposite | SpecConstantComposite | CompositeConstruct) =
        instruction.op()
    {
        for continuation in
            module.instructions_from(instruction.end()).take_while(Instruction::is_continuation)
        {
            operands.to_mut().extend(continuation.operands);
        }
    }
    operands
}

/// The ordinary instruction that an OpSpecConstantOp stands for. Any other stands for itself.
pub fn operation(instruction: Instruction<'_>) -> Result<Instruction<'_>> {
    if instruction.opcode() != Op::SpecConstantOp {
        return Ok(instruction);
    }
    let form = Opcode(instruction.operands[0] as u16).form();
    let form = form.ok_or_else(|| Diagnostic::invalid("the operation is unknown"))?;
    Ok(Instruction { form, operands: &instruction.operands[1..], ..instruction })
}

/// The function, its captures, their size and their alignment, and what follows.
pub fn block_operands(instruction: Instruction<'_>) -> Option<&[Id]> {
    let start = match instruction.op()? {
        Op::EnqueueKernel => 6,
        Op::GetKernelNDrangeSubGroupCount | Op::GetKernelNDrangeMaxSubGroupSize => 1,
        Op::GetKernelWorkGroupSize | Op::GetKernelPreferredWorkGroupSizeMultiple => 0,
        _ => return None,
    };
    Some(&instruction.operands[start..])
}

pub fn is_undefined(instruction: Instruction<'_>) -> bool {
    instruction.opcode() == Op::Undef || instruction.opcode() == module::grammar::preview::opcode::POISON
}

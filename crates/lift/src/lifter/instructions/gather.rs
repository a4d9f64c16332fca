//! Loads and stores through a vector of pointers.

use ir::Value;
use module::Instruction;
use module::spirv::Op;

use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::words::alignment;

impl<'a> Lifter<'a> {
    pub(super) fn gather_or_scatter(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let (operands, is_gather) = (instruction.operands, op == Op::MaskedGatherINTEL);
        let (pointers, stated_alignment, mask, data) = match is_gather {
            true => (operands[0], operands[1], operands[2], operands[3]),
            false => (operands[1], operands[2], operands[3], operands[0]),
        };
        let (pointers, mask, mut data) = (self.value(pointers)?, self.value(mask)?, self.value(data)?);
        let ty = if is_gather { self.types.sized(instruction.result_type)? } else { data.ty() };
        let has_lanes = |other: ir::Type<'a>| other.is_vector() && other.lanes() == ty.lanes();
        let is_fit = [ty, pointers.ty(), mask.ty()].into_iter().all(has_lanes)
            && pointers.ty().scalar().is_pointer()
            && mask.ty().is_bool();
        require(is_fit, &[ty, pointers.ty(), mask.ty()])?;
        // The specification has one value for all lanes that are off, and producers a vector.
        if data.ty() != ty {
            data = self.build.splat(data, ty)?;
        }
        let bytes = alignment(stated_alignment).unwrap_or(self.output.layout().alignment(ty.scalar()));
        Ok(match is_gather {
            true => self.build.llvm().masked_access("masked.gather", ty, &[pointers, mask, data], 0, bytes),
            false => self.build.llvm().masked_access("masked.scatter", ty, &[data, pointers, mask], 1, bytes),
        })
    }
}

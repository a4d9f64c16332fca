//! Loads and stores through a vector of pointers.

use ir::Value;
use module::Instruction;
use module::spirv::Op;

use crate::build::require;
use crate::declarations::alignment;
use crate::{Lifter, Result};

impl<'a> Lifter<'a> {
    pub(super) fn gather_or_scatter(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let (operands, is_gather) = (instruction.operands, op == Op::MaskedGatherINTEL);
        let first = usize::from(!is_gather);
        let (pointers, mask) = (self.value(operands[first])?, self.value(operands[first + 2])?);
        let mut data = self.value(operands[if is_gather { 3 } else { 0 }])?;
        let ty = if is_gather { self.sized(instruction.result_type)? } else { data.ty() };
        let has_lanes = |other: ir::Type<'a>| other.is_vector() && other.lanes() == ty.lanes();
        let is_fit = [ty, pointers.ty(), mask.ty()].into_iter().all(has_lanes)
            && pointers.ty().scalar().is_pointer()
            && mask.ty().is_bool();
        require(is_fit, &[ty, pointers.ty(), mask.ty()])?;
        // The specification has one value for all lanes that are off, and producers a vector.
        if data.ty() != ty {
            data = self.splat(data, ty)?;
        }
        let bytes = alignment(operands[first + 1]).unwrap_or(self.output.layout().alignment(ty.scalar()));
        Ok(match is_gather {
            true => self.builder.masked_access("masked.gather", ty, &[pointers, mask, data], 0, bytes),
            false => self.builder.masked_access("masked.scatter", ty, &[data, pointers, mask], 1, bytes),
        })
    }
}

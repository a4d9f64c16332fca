//! Lanes of vectors and members of aggregates.

use ir::{Instruction, Opcode};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::Op;

use super::Body;
use crate::{Result, Typed};

const UNDEFINED_LANE: u32 = u32::MAX;

impl<'c> Body<'_, 'c> {
    pub(super) fn lane(&mut self, instruction: Instruction<'c>) -> Result<Typed> {
        let (ty, vector) = (self.emitter.ty(instruction.ty())?, self.operand(instruction.operand(0))?);
        let index = instruction.operand(instruction.operand_count() - 1);
        let inserted = (instruction.opcode() == Opcode::InsertElement)
            .then(|| self.operand(instruction.operand(1)))
            .transpose()?;
        Ok(match (index.as_uint(), inserted) {
            (Some(lane), None) => self.push(Op::CompositeExtract, ty, &[vector, LiteralBit32(lane as u32)]),
            (Some(lane), Some(value)) => {
                self.push(Op::CompositeInsert, ty, &[value, vector, LiteralBit32(lane as u32)])
            }
            (None, None) => {
                self.operand(index).map(|index| self.push(Op::VectorExtractDynamic, ty, &[vector, index]))?
            }
            (None, Some(value)) => self
                .operand(index)
                .map(|index| self.push(Op::VectorInsertDynamic, ty, &[vector, value, index]))?,
        })
    }

    pub(super) fn member(&mut self, instruction: Instruction<'c>) -> Result<Typed> {
        let (ty, whole) = (self.emitter.ty(instruction.ty())?, self.operand(instruction.operand(0))?);
        let (op, mut operands) = (Op::CompositeExtract, vec![whole]);
        operands.extend(instruction.indices().into_iter().map(LiteralBit32));
        if instruction.opcode() == Opcode::ExtractValue {
            return Ok(self.push(op, ty, &operands));
        }
        let member_type = self.emitter.ty(instruction.operand(1).ty())?;
        operands.insert(0, IdRef(self.value_as(instruction.operand(1), member_type)?));
        Ok(self.push(Op::CompositeInsert, ty, &operands))
    }

    pub(super) fn shuffle(&mut self, instruction: Instruction<'c>) -> Result<Typed> {
        let ty = self.emitter.ty(instruction.ty())?;
        let mut operands = vec![self.operand(instruction.operand(0))?, self.operand(instruction.operand(1))?];
        operands.extend(
            instruction.shuffle_mask().into_iter().map(|lane| LiteralBit32(lane.unwrap_or(UNDEFINED_LANE))),
        );
        Ok(self.push(Op::VectorShuffle, ty, &operands))
    }
}

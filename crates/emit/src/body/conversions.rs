//! Casts.

use ir::{Instruction, Opcode};
use module::Diagnostic;
use module::Operand::IdRef;

use super::Body;
use crate::opcodes::cast_op;
use crate::{Result, Typed};

impl<'c> Body<'_, 'c> {
    pub(super) fn cast(&mut self, instruction: Instruction<'c>, opcode: Opcode) -> Result<Typed> {
        let source = self.value(instruction.operand(0))?;
        if opcode != Opcode::AddrSpaceCast {
            let (op, ty) = (
                cast_op(opcode).ok_or_else(|| Diagnostic::internal("not a cast"))?,
                self.inferred_type(instruction)?,
            );
            return Ok(self.push(op, ty, &[IdRef(source.id)]));
        }
        let (pointee, from) = (self.emitter.pointee_types[&source.ty], instruction.operand(0).ty().space());
        // A typed pointer among untyped ones, such as a `byval` parameter, becomes untyped first.
        let plain = self.emitter.pointer_type(from, pointee);
        let source = Typed { id: self.value_as(instruction.operand(0), plain)?, ty: plain };
        Ok(self.emitter.space_casts(from, instruction.ty().space()).into_iter().fold(
            source,
            |pointer, (op, space)| {
                let ty = self.emitter.pointer_type(space, pointee);
                self.push(op, ty, &[IdRef(pointer.id)])
            },
        ))
    }
}

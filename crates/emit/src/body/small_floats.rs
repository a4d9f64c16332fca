//! Conversions of the numbers of 8 and 4 bits, which have their own types only for the length of one instruction.

use builtins::small_floats::{Format, SmallConversion};
use ir::{Instruction, Type, TypeKind};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{Decoration, Op};
use module::{Diagnostic, Id};

use super::Body;
use crate::{Result, Typed};

impl<'c> Body<'_, 'c> {
    pub(super) fn small_conversion(
        &mut self,
        call: Instruction<'c>,
        conversion: SmallConversion,
    ) -> Result<Typed> {
        let lanes = passes::small_float_lanes(conversion, call)
            .ok_or_else(|| Diagnostic::internal("not a legal conversion"))?;
        let arguments = call.arguments();
        let from = self.true_type(conversion, conversion.from, arguments[0].ty(), lanes)?;
        let mut operands = vec![IdRef(self.value_as(arguments[0], from)?)];
        for &seed in &arguments[1..] {
            let word = self.emitter.ty(self.emitter.module.context().int(32))?;
            operands.push(if seed.ty().is_pointer() {
                self.pointer_to(seed, word)?
            } else {
                self.operand(seed)?
            });
        }
        let (to, ty) =
            (self.true_type(conversion, conversion.to, call.ty(), lanes)?, self.emitter.ty(call.ty())?);
        let result = self.push(conversion.opcode(), to, &operands);
        if conversion.is_clamped && matches!(conversion.to, Format::E4M3 | Format::E5M2) {
            self.emitter.decorate(result.id, Decoration::SaturatedToLargestFloat8NormalConversionEXT, &[]);
        }
        Ok(if to == ty { result } else { self.push(Op::Bitcast, ty, &[IdRef(result.id)]) })
    }

    /// The type that a value of type `held` stands for.
    fn true_type(
        &mut self,
        conversion: SmallConversion,
        format: Format,
        held: Type<'c>,
        lanes: u32,
    ) -> Result<Id> {
        let (op, detail) = match conversion.encoding_row(format, self.emitter.target) {
            Some((encoding, _)) => (Op::TypeFloat, encoding),
            None if format.is_int() => (Op::TypeInt, 0),
            None => return self.emitter.ty(held),
        };
        let lane = self.emitter.out.intern(op, None, &[LiteralBit32(format.bits()), LiteralBit32(detail)]);
        if held.kind() != TypeKind::TargetExtension {
            return Ok(if lanes == 1 { lane } else { self.emitter.vector_type(lane, lanes) });
        }
        let mut operands = vec![IdRef(lane)];
        for number in held.integer_parameters() {
            operands.push(self.operand(self.emitter.module.context().int(32).uint(number.into()))?);
        }
        Ok(self.emitter.out.intern(Op::TypeCooperativeMatrixKHR, None, &operands))
    }
}

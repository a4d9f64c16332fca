//! Conversions between numbers, and the casts that keep every bit.

use builtins::friendly::Conversion;
use module::Instruction;
use module::spirv::Op;

use super::arithmetic::from_signed;
use crate::Result;
use crate::function::{Body, Value, matched, mismatch};
use crate::types::{Kind, Num, Ty};

impl Body<'_, '_> {
    pub fn convert(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        use Kind::{Float, Integer, Signed};
        let (from_kind, to_kind) = match op {
            Op::ConvertFToU => (Float, Integer),
            Op::ConvertFToS => (Float, Signed),
            Op::ConvertUToF => (Integer, Float),
            Op::ConvertSToF => (Signed, Float),
            Op::UConvert => (Integer, Integer),
            Op::SConvert => (Signed, Signed),
            Op::SatConvertSToU => (Signed, Integer),
            Op::SatConvertUToS => (Integer, Signed),
            _ => (Float, Float),
        };
        let held = |kind| if kind == Signed { Integer } else { kind };
        let result = self.result_number(instruction, held(to_kind))?;
        let (operand, value) = self.lanes_like(instruction.operands[0], held(from_kind), result)?;
        let (from, to) = (operand.with_kind(from_kind), result.with_kind(to_kind));
        let decorations = self.program.annotations.of(instruction.result);
        // Out of range, a float must still give some integer. Clang makes poison of any other conversion.
        let is_saturated = decorations.is_saturated
            || from_kind == Float
            || matches!(op, Op::SatConvertSToU | Op::SatConvertUToS);
        let suffix = Conversion {
            saturated: is_saturated && to_kind != Float,
            rounding: decorations.rounding.filter(|_| from_kind == Float || to_kind == Float),
        }
        .suffix();
        let value = operand.reinterpret(&value, from);
        let converted = if suffix.is_empty() {
            from.convert(&value, to)
        } else {
            format!("convert_{to}{suffix}({value})")
        };
        Ok(if to_kind == Signed { from_signed(result, &converted) } else { converted })
    }

    pub fn cast(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        let (to, operand) = (self.result_type(instruction)?, instruction.operands[0]);
        let value = self.value(operand)?;
        let is_copy =
            matches!(op, Op::CopyObject | Op::ExpectKHR | Op::ArithmeticFenceEXT | Op::FPGARegALTERA);
        let text = match (value.ty, to) {
            (Ty::Pointer(from), Ty::Pointer(to)) => {
                let to =
                    if op == Op::PtrCastToGeneric { to } else { self.derived_pointer(operand, from, to) };
                let types = &self.program.types;
                self.rely_on_width_if_punned(types.pointee(from), types.pointee(to));
                let text = self.cast_space(&value.text, from.space, to)?;
                return self.declare(instruction.result, Ty::Pointer(to), &text, value.origin).map(drop);
            }
            _ if is_copy => self.typed(operand, to)?.to_string(),
            _ if op == Op::Bitcast => self.bitcast(&value, to)?,
            _ => return Err(mismatch("the operand or the result is not a pointer")),
        };
        self.define(instruction, &text).map(drop)
    }

    /// Nothing here gives poison but memory that was never written. No compiler looks through a volatile read.
    pub fn freeze(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (types, ty) = (&self.program.types, self.result_type(instruction)?);
        let (spelled, alias) = (types.spell(ty)?, types.alias(ty, types.layout(ty)?.alignment)?);
        let place = format!("*(volatile private {alias} *)&{}", self.temporary(spelled, ""));
        self.line(format_args!("{place} = {};", self.typed(instruction.operands[0], ty)?));
        self.define(instruction, &place).map(drop)
    }

    /// `value` as `to`, where at most one of them is a pointer.
    pub fn bitcast(&self, value: &Value, to: Ty) -> Result<String> {
        let types = &self.program.types;
        if value.ty == to {
            return Ok(value.text.to_string());
        }
        let bits = |ty: Ty| match ty {
            Ty::Pointer(_) => Ok(types.size_type()),
            Ty::Number(number) if number.kind != Kind::Bool => Ok(number),
            _ => types.layout(ty).and(Err(mismatch("only numbers and pointers have bits to cast"))),
        };
        let (from_bits, to_bits) = (bits(value.ty)?, bits(to)?);
        let width = |ty: Num| u32::from(ty.bits) * u32::from(ty.lanes);
        matched(width(from_bits) == width(to_bits), "the operand and the result differ in size")?;
        let text = if value.ty.pointer().is_some() {
            self.address_as(value, from_bits)
        } else {
            value.text.to_string()
        };
        let text = from_bits.reinterpret(&text, to_bits);
        if to.pointer().is_some() { self.pointer_from(&text, to) } else { Ok(text) }
    }
}

//! Conversions between numbers, and between numbers and pointers.

use builtins::friendly::Conversion;
use ir::{Opcode, Type, Value};
use module::Instruction;
use module::spirv::{Decoration, FPRoundingMode, Op};

use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::types::Sign;

/// How a conversion reads its operand and writes its result: as an integer with this sign, else as a float.
#[inline]
pub(crate) fn numeric_conversion(op: Op) -> Option<(Option<Sign>, Option<Sign>)> {
    let (signed, unsigned, float) = (Some(Sign::Signed), Some(Sign::Unsigned), None);
    Some(match op {
        Op::ConvertFToU => (float, unsigned),
        Op::ConvertFToS => (float, signed),
        Op::ConvertUToF => (unsigned, float),
        Op::ConvertSToF => (signed, float),
        Op::FConvert => (float, float),
        Op::UConvert => (unsigned, unsigned),
        Op::SConvert => (signed, signed),
        Op::SatConvertSToU => (signed, unsigned),
        Op::SatConvertUToS => (unsigned, signed),
        _ => return None,
    })
}

impl<'a> Lifter<'a> {
    pub(super) fn conversion(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        use Op::*;
        let cast = match op {
            PtrCastToGeneric | GenericCastToPtr => Some(Opcode::AddrSpaceCast),
            PtrCastToCrossWorkgroupALTERA | CrossWorkgroupCastToPtrALTERA => Some(Opcode::AddrSpaceCast),
            ConvertPtrToU => Some(Opcode::PtrToInt),
            ConvertUToPtr => Some(Opcode::IntToPtr),
            Bitcast | QuantizeToF16 => None,
            _ if numeric_conversion(op).is_some() => None,
            _ => return Ok(None),
        };
        let ([value], to) = (self.operands(instruction)?, self.types.sized(instruction.result_type)?);
        Ok(Some(match (op, cast) {
            (ConvertPtrToU, _) if value.ty().kind() == ir::TypeKind::TargetExtension => {
                self.friendly_call(instruction)?
            }
            (_, Some(cast)) => {
                require(value.ty().scalar().is_pointer() || to.scalar().is_pointer(), &[value.ty(), to])?;
                self.build.cast(cast, value, to)?
            }
            (Bitcast, _) => self.build.reinterpret(value, to)?,
            (QuantizeToF16, _) => self.build.quantize(value)?,
            _ => self.convert_number(instruction, op, value, to)?,
        }))
    }

    /// What the decorations on a conversion ask for.
    pub(crate) fn conversion_modes(&self, instruction: Instruction<'a>) -> Conversion {
        let (survey, id) = (self.survey, instruction.result);
        let rounding = survey.literal(id, Decoration::FPRoundingMode).and_then(FPRoundingMode::from_u32);
        Conversion { saturated: survey.has(id, Decoration::SaturatedConversion), rounding }
    }

    fn convert_number(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
        value: Value<'a>,
        to: Type<'a>,
    ) -> Result<Value<'a>> {
        if let Some(call) = self.convert_small_float(instruction)? {
            return Ok(call);
        }
        if self.types.is_cooperative(instruction.result_type) {
            return self.friendly_call(instruction);
        }
        let (from, (reads, writes)) = (value.ty(), numeric_conversion(op).unwrap_or_default());
        let is_of =
            |ty: Type<'_>, sign: Option<Sign>| if sign.is_some() { ty.is_int() } else { ty.is_float() };
        require(is_of(from, reads) && is_of(to, writes) && from.with_int(1) == to.with_int(1), &[from, to])?;
        let asked = self.conversion_modes(instruction);
        let modes = Conversion {
            saturated: writes.is_some()
                && (asked.saturated || matches!(op, Op::SatConvertSToU | Op::SatConvertUToS)),
            rounding: asked.rounding.filter(|_| reads.is_none() || writes.is_none()),
        };
        if modes != Conversion::default() {
            return match self.opencl_conversion((value, reads), (to, writes), modes)? {
                Some(call) => Ok(call),
                None => self.friendly_call(instruction),
            };
        }
        match (reads, writes) {
            (Some(sign), Some(_)) => self.build.resize(value, to, sign == Sign::Signed),
            (Some(Sign::Signed), None) => self.build.cast(Opcode::SIToFP, value, to),
            (Some(Sign::Unsigned), None) => self.build.cast(Opcode::UIToFP, value, to),
            (None, Some(sign)) => self.float_to_integer(value, to, sign == Sign::Signed),
            (None, None) => self.build.resize_float(value, to),
        }
    }
}

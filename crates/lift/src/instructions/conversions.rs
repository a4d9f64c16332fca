//! Conversions between numbers, and between numbers and pointers.

use builtins::friendly::Conversion;
use ir::{FloatPredicate, Opcode, Type, Value};
use module::Instruction;
use module::spirv::{Decoration, FPRoundingMode, Op};

use crate::build::require;
use crate::library::Sign;
use crate::{Lifter, Result};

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
        let ([value], to) = (self.operands(instruction)?, self.sized(instruction.result_type)?);
        Ok(Some(match (op, cast) {
            (ConvertPtrToU, _) if value.ty().kind() == ir::TypeKind::TargetExtension => {
                self.friendly_call(instruction)?
            }
            (_, Some(cast)) => {
                require(value.ty().scalar().is_pointer() || to.scalar().is_pointer(), &[value.ty(), to])?;
                self.cast(cast, value, to)?
            }
            (Bitcast, _) => self.reinterpret(value, to)?,
            (QuantizeToF16, _) => self.quantize(value)?,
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
        if self.is_cooperative(instruction.result_type) {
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
            (Some(sign), Some(_)) => self.resize(value, to, sign == Sign::Signed),
            (Some(Sign::Signed), None) => self.cast(Opcode::SIToFP, value, to),
            (Some(Sign::Unsigned), None) => self.cast(Opcode::UIToFP, value, to),
            (None, Some(sign)) => self.float_to_integer(value, to, sign == Sign::Signed),
            (None, None) => self.resize_float(value, to),
        }
    }

    fn resize_float(&self, mut value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        if value.ty() != to && value.ty().bits() == to.bits() {
            // Between half and bfloat; float holds both exactly.
            value = self.cast(Opcode::FPExt, value, to.with_scalar(self.context.float(32)))?;
        }
        self.cast(if to.bits() < value.ty().bits() { Opcode::FPTrunc } else { Opcode::FPExt }, value, to)
    }

    /// Rounds to half and back. What would be a denormal half becomes a zero.
    fn quantize(&self, value: Value<'a>) -> Result<Value<'a>> {
        const LEAST_NORMAL_HALF: f64 = 1.0 / 16384.0;
        let ty = value.ty();
        require(ty.is_float(), &[ty])?;
        let rounded =
            self.resize_float(self.resize_float(value, ty.with_scalar(self.context.float(16)))?, ty)?;
        let magnitude = self.float_intrinsic("fabs", &[rounded])?;
        let is_tiny = self.fcmp(FloatPredicate::Olt, magnitude, ty.real(LEAST_NORMAL_HALF))?;
        self.select(is_tiny, self.float_intrinsic("copysign", &[ty.zero(), rounded])?, rounded)
    }

    /// The same bits as another type. Pointers go through integers of their width.
    pub(crate) fn reinterpret(&self, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        let from = value.ty();
        let as_numbers = |ty: Type<'a>| match ty.scalar().is_pointer() {
            true => ty.with_int(self.output.layout().pointer_bits(ty.space())),
            false => ty,
        };
        // PoCL 7 crashes on a work-group variable that a function passes straight to a call, so this cast stays.
        if from == to && value.as_global().is_some() && from.space() == builtins::space::LOCAL {
            return Ok(self.builder.try_cast(Opcode::BitCast, value, to).unwrap_or(value));
        }
        if from.scalar().is_pointer() && to.scalar().is_pointer() && from.with_int(1) == to.with_int(1) {
            return self.cast(Opcode::AddrSpaceCast, value, to);
        }
        let bits = self.cast(Opcode::PtrToInt, value, as_numbers(from))?;
        self.cast(Opcode::IntToPtr, self.cast(Opcode::BitCast, bits, as_numbers(to))?, to)
    }
}

//! Conversions of the floats that LLVM holds as integers, and those that clamp or round stochastically.

use builtins::small_floats::{ENCODINGS, Format, SmallConversion};
use ir::{Opcode, TypeKind, Value};
use module::grammar::preview::opcode;
use module::spirv::{Decoration, FPRoundingMode, Op};
use module::{Diagnostic, Id, Instruction};

use super::Effect;
use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::types::Sign;

/// The instructions of SPV_INTEL_fp_conversions: whether each clamps, and whether it rounds stochastically.
const VENDOR_CONVERSIONS: [(module::Opcode, bool, bool); 5] = [
    (opcode::CLAMP_CONVERT_F_TO_F, true, false),
    (opcode::CLAMP_CONVERT_F_TO_S, true, false),
    (opcode::STOCHASTIC_ROUND_F_TO_F, false, true),
    (opcode::CLAMP_STOCHASTIC_ROUND_F_TO_F, true, true),
    (opcode::CLAMP_STOCHASTIC_ROUND_F_TO_S, true, true),
];

impl<'a> Lifter<'a> {
    /// `None` for any other instruction, and for one that has LLVM's own types and so its `__spirv_` function.
    pub(super) fn vendor_conversion(
        &mut self,
        instruction: Instruction<'a>,
        _: Op,
    ) -> Result<Option<Value<'a>>> {
        if instruction.opcode() == module::grammar::preview::opcode::BITCAST_EXTRACT {
            return self.extract_bits(instruction).map(Some);
        }
        let Some(&(_, is_clamped, is_stochastic)) =
            VENDOR_CONVERSIONS.iter().find(|row| row.0 == instruction.opcode())
        else {
            return Ok(None);
        };
        match self.small_conversion(instruction, is_clamped, is_stochastic)? {
            None if self.has_small_float(instruction)? => Err(no_function()),
            call => Ok(call),
        }
    }

    /// A core conversion from or to a float that LLVM holds as an integer. `None` if this is not one.
    pub(crate) fn convert_small_float(&mut self, instruction: Instruction<'a>) -> Result<Option<Value<'a>>> {
        if !self.has_small_float(instruction)? {
            return Ok(None);
        }
        let modes = self.conversion_modes(instruction);
        let is_plain = matches!(instruction.op(), Some(Op::FConvert | Op::ConvertSToF))
            && !modes.saturated
            && modes.rounding.is_none_or(|mode| mode == FPRoundingMode::RTE);
        let call = if is_plain { self.small_conversion(instruction, false, false)? } else { None };
        call.map(Some).ok_or_else(no_function)
    }

    pub(crate) fn has_small_float(&self, instruction: Instruction<'a>) -> Result<bool> {
        let [from, to] = [self.types.type_id(instruction.operands[0]), instruction.result_type];
        Ok(self.types.facts(from)?.small_float.or(self.types.facts(to)?.small_float).is_some())
    }

    fn small_conversion(
        &mut self,
        instruction: Instruction<'a>,
        is_clamped: bool,
        is_stochastic: bool,
    ) -> Result<Option<Value<'a>>> {
        let types = [self.types.type_id(instruction.operands[0]), instruction.result_type];
        let [Some(from), Some(to)] = types.map(|ty| self.format(ty)) else { return Ok(None) };
        let is_clamped = is_clamped
            || self.survey.has(instruction.result, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
        let is_intel = is_clamped || is_stochastic || [from.1, to.1].contains(&"INTEL");
        let vendor = if is_intel { "INTEL" } else { "EXT" };
        let name = SmallConversion { from: from.0, to: to.0, is_clamped, is_stochastic, vendor }.name();
        let arguments =
            instruction.operands.iter().map(|&id| self.friendly_argument(instruction, id, Sign::Signed));
        let (arguments, effect) =
            (arguments.collect::<Result<_>>()?, if is_stochastic { Effect::Memory } else { Effect::None });
        self.call_mangled(&name, self.types.sized(types[1])?, arguments, effect).map(Some)
    }

    /// The format of a type's lanes, and the vendor that its functions' names have.
    fn format(&self, id: Id) -> Option<(Format, &'static str)> {
        let lane = if self.types.is_cooperative(id) { self.survey.definition(id).operands[0] } else { id };
        let facts = self.types.facts(lane).ok()?;
        if let Some(encoding) = facts.small_float {
            return ENCODINGS.iter().find(|row| row.1 == encoding).map(|row| (row.0, row.2));
        }
        Some(match facts.ty.scalar().kind() {
            TypeKind::Half => (Format::FP16, "EXT"),
            TypeKind::BFloat => (Format::BF16, "EXT"),
            TypeKind::Int if facts.ty.bits() == 4 => (Format::Int4, "INTEL"),
            TypeKind::Int if facts.ty.bits() == 8 => (Format::Int8, "INTEL"),
            _ => return None,
        })
    }

    fn extract_bits(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let ([base, offset], to) = (self.operands(instruction)?, self.types.sized(instruction.result_type)?);
        let types = [base.ty(), to];
        require(types.iter().all(|ty| ty.is_int() || ty.is_float()), &types)?;
        let bits = self.build.cast(Opcode::BitCast, base, base.ty().as_int())?;
        let offset = self.build.resize(offset, bits.ty().scalar(), false)?;
        let offset = if bits.ty().is_vector() { self.build.splat(offset, bits.ty())? } else { offset };
        self.build.cast(
            Opcode::BitCast,
            self.build.cast(Opcode::Trunc, self.build.binary(Opcode::LShr, bits, offset)?, to.as_int())?,
            to,
        )
    }
}

fn no_function() -> Diagnostic {
    Diagnostic::unsupported("LLVM IR has no function for this conversion of a small float")
        .with_help("E4M3, E5M2 and E2M1 convert to and from each other, half and bfloat, rounding to nearest")
}

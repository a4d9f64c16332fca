//! Keeps LLVM's poison and undefined behaviour out of the places where SPIR-V only has some unspecified value.
//!
//! Poison spreads: `and poison, 0` is poison, and a branch on it may delete the code around it. So the operands are
//! kept in range instead, which costs less than a `freeze` that is written as SPIR-V again.

use ir::{IntPredicate, Opcode, Value, ValueKind};
use module::Instruction;

use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;

/// Whether `amount` is plainly less than `limit` in each lane, as in the shifts that clang writes for OpenCL C.
fn is_below(amount: Value<'_>, limit: u32) -> bool {
    let is_small =
        |lane: Option<Value<'_>>| lane.and_then(Value::as_uint).is_some_and(|lane| lane < limit.into());
    let is_small_constant = |value: Value<'_>| match value.ty().is_vector() {
        true => {
            value.is_constant() && (0..value.ty().lanes()).all(|lane| is_small(value.member(lane.into())))
        }
        false => is_small(Some(value)),
    };
    let bits = amount.ty().bits();
    match amount.as_instruction().map(|source| source.opcode()) {
        _ if bits < 32 && 1 << bits <= limit => true,
        Some(Opcode::And) => amount.operands().any(is_small_constant),
        _ => is_small_constant(amount),
    }
}

/// Zero for a scalar OpUndef that may steer a branch, where LLVM's `undef` would be undefined behaviour.
pub(super) fn settled(value: Value<'_>) -> Value<'_> {
    let ty = value.ty();
    if value.kind() == ValueKind::Undefined && ty.is_int() && !ty.is_vector() { ty.zero() } else { value }
}

impl<'a> Lifter<'a> {
    pub(super) fn freeze(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let [value] = self.operands(instruction)?;
        require(value.ty().is_sized(), &[value.ty()])?;
        Ok(self.build.llvm().freeze(value))
    }

    /// A shift's count or a lane's index, with any value below `limit` in place of one that is not.
    pub(super) fn below(&self, amount: Value<'a>, limit: u32) -> Result<Value<'a>> {
        let ty = amount.ty();
        require(ty.is_int(), &[ty])?;
        self.survey.budget.spend(u64::from(ty.lanes()) / 16)?;
        if self.survey.has_arithmetic_poison() || is_below(amount, limit) {
            return Ok(amount);
        }
        // Hardware masks a count in the same way, so code generators drop this again.
        if limit.is_power_of_two() {
            return self.build.binary(Opcode::And, amount, ty.uint((limit - 1).into()));
        }
        self.build.select(
            self.build.icmp(IntPredicate::Ult, amount, ty.uint(limit.into()))?,
            amount,
            ty.zero(),
        )
    }

    /// OpenCL's SPIR-V environment, "Out-of-Range Conversions": the result is implementation-defined. Ours saturates.
    pub(super) fn float_to_integer(
        &self,
        value: Value<'a>,
        to: ir::Type<'a>,
        is_signed: bool,
    ) -> Result<Value<'a>> {
        let (opcode, name) =
            if is_signed { (Opcode::FPToSI, "fptosi.sat") } else { (Opcode::FPToUI, "fptoui.sat") };
        match self.survey.has_arithmetic_poison() {
            true => self.build.cast(opcode, value, to),
            false => Ok(self.build.llvm().intrinsic(name, &[to, value.ty()], &[value])),
        }
    }

    /// An integer division or remainder. With ArithmeticPoisonKHR a bad divisor only gives poison, so LLVM must not
    /// see one: zero, poison, or for signed numbers the -1 that can overflow.
    pub(super) fn divide(
        &self,
        opcode: Opcode,
        dividend: Value<'a>,
        divisor: Value<'a>,
    ) -> Result<Value<'a>> {
        let (ty, is_signed) = (divisor.ty(), matches!(opcode, Opcode::SDiv | Opcode::SRem));
        let is_harmless = divisor.as_int().is_some_and(|known| known != 0 && known != -1);
        if !self.survey.has_arithmetic_poison() || is_harmless || !ty.is_int() {
            return self.build.binary(opcode, dividend, divisor);
        }
        let divisor = if divisor.as_int().is_some() { divisor } else { self.build.llvm().freeze(divisor) };
        let is_bad = match is_signed {
            true => self.build.icmp(
                IntPredicate::Ule,
                self.build.binary(Opcode::Add, divisor, ty.uint(1))?,
                ty.uint(1),
            )?,
            false => self.build.icmp(IntPredicate::Eq, divisor, ty.zero())?,
        };
        let result = self.build.binary(opcode, dividend, self.build.select(is_bad, ty.uint(1), divisor)?)?;
        match opcode {
            Opcode::SDiv => {
                self.build.select(is_bad, self.build.binary(Opcode::Sub, ty.zero(), result)?, result)
            }
            _ => Ok(result),
        }
    }
}

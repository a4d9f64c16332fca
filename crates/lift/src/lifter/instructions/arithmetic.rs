//! Arithmetic, bitwise and logical operations, and comparisons.

use ir::{FloatPredicate, IntPredicate, Metadata, Opcode, Value};
use module::spirv::{Decoration, Op};
use module::{Id, Instruction};

use crate::Result;
use crate::checks::{mismatch, require};
use crate::lifter::Lifter;

/// An instruction with two operands that LLVM has as well.
enum Native {
    Binary(Opcode),
    /// The count may have another width than the value.
    Shift(Opcode),
    IntComparison(IntPredicate),
    FloatComparison(FloatPredicate),
}

#[inline]
fn native(op: Op) -> Option<Native> {
    use {FloatPredicate as F, IntPredicate as I, Native::*};
    Some(match op {
        Op::IAdd => Binary(Opcode::Add),
        Op::ISub => Binary(Opcode::Sub),
        Op::IMul => Binary(Opcode::Mul),
        Op::UDiv => Binary(Opcode::UDiv),
        Op::SDiv => Binary(Opcode::SDiv),
        Op::UMod => Binary(Opcode::URem),
        Op::SRem => Binary(Opcode::SRem),
        Op::FAdd => Binary(Opcode::FAdd),
        Op::FSub => Binary(Opcode::FSub),
        Op::FMul => Binary(Opcode::FMul),
        Op::FDiv => Binary(Opcode::FDiv),
        Op::FRem => Binary(Opcode::FRem),
        Op::BitwiseAnd | Op::LogicalAnd => Binary(Opcode::And),
        Op::BitwiseOr | Op::LogicalOr => Binary(Opcode::Or),
        Op::BitwiseXor => Binary(Opcode::Xor),
        Op::ShiftLeftLogical => Shift(Opcode::Shl),
        Op::ShiftRightLogical => Shift(Opcode::LShr),
        Op::ShiftRightArithmetic => Shift(Opcode::AShr),
        Op::IEqual | Op::LogicalEqual | Op::PtrEqual => IntComparison(I::Eq),
        Op::INotEqual | Op::LogicalNotEqual | Op::PtrNotEqual => IntComparison(I::Ne),
        Op::UGreaterThan => IntComparison(I::Ugt),
        Op::UGreaterThanEqual => IntComparison(I::Uge),
        Op::ULessThan => IntComparison(I::Ult),
        Op::ULessThanEqual => IntComparison(I::Ule),
        Op::SGreaterThan => IntComparison(I::Sgt),
        Op::SGreaterThanEqual => IntComparison(I::Sge),
        Op::SLessThan => IntComparison(I::Slt),
        Op::SLessThanEqual => IntComparison(I::Sle),
        Op::Ordered => FloatComparison(F::Ord),
        Op::Unordered => FloatComparison(F::Uno),
        Op::FOrdEqual => FloatComparison(F::Oeq),
        Op::FOrdNotEqual | Op::LessOrGreater => FloatComparison(F::One),
        Op::FOrdGreaterThan => FloatComparison(F::Ogt),
        Op::FOrdGreaterThanEqual => FloatComparison(F::Oge),
        Op::FOrdLessThan => FloatComparison(F::Olt),
        Op::FOrdLessThanEqual => FloatComparison(F::Ole),
        Op::FUnordEqual => FloatComparison(F::Ueq),
        Op::FUnordNotEqual => FloatComparison(F::Une),
        Op::FUnordGreaterThan => FloatComparison(F::Ugt),
        Op::FUnordGreaterThanEqual => FloatComparison(F::Uge),
        Op::FUnordLessThan => FloatComparison(F::Ult),
        Op::FUnordLessThanEqual => FloatComparison(F::Ule),
        _ => return None,
    })
}

impl<'a> Lifter<'a> {
    #[inline]
    pub(super) fn arithmetic(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        if let Some(native) = native(op) {
            let [left, right] = self.operands(instruction)?;
            return self.native(instruction, native, left, right).map(Some);
        }
        Ok(Some(match op {
            Op::Select => {
                let [condition, yes, no] = self.operands(instruction)?;
                self.build.select(condition, yes, no)?
            }
            Op::SNegate | Op::Not | Op::LogicalNot | Op::BitReverse | Op::BitCount => {
                self.integer_unary(instruction, op)?
            }
            Op::FNegate => {
                let [value] = self.operands(instruction)?;
                let negated = self.build.llvm().try_fneg(value).ok_or_else(|| mismatch(&[value.ty()]))?;
                self.with_fast_math(instruction, negated, value)?
            }
            Op::SMod => self.signed_modulo(instruction)?,
            Op::FMod => self.float_modulo(instruction)?,
            Op::IAddCarry => self.with_carry(instruction, "uadd.with.overflow")?,
            Op::ISubBorrow => self.with_carry(instruction, "usub.with.overflow")?,
            Op::FmaKHR => {
                let operands: [_; 3] = self.operands(instruction)?;
                self.with_fast_math(instruction, self.build.float_intrinsic("fma", &operands)?, operands[0])?
            }
            Op::ArithmeticFenceEXT => {
                let [value] = self.operands(instruction)?;
                self.build.float_intrinsic("arithmetic.fence", &[value])?
            }
            _ => return Ok(None),
        }))
    }

    #[inline]
    fn native(
        &self,
        instruction: Instruction<'a>,
        native: Native,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Result<Value<'a>> {
        match native {
            Native::Binary(opcode) if opcode.is_float_binary() => {
                let built = self.build.binary(opcode, left, right)?;
                if opcode == Opcode::FDiv {
                    self.allow_division_error(instruction.result, built);
                }
                self.with_fast_math(instruction, built, left)
            }
            Native::Binary(opcode @ (Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem)) => {
                self.divide(opcode, left, right)
            }
            Native::Binary(opcode) => self.integer_binary(instruction, opcode, left, right),
            Native::Shift(opcode) => {
                require(left.ty().is_int(), &[left.ty()])?;
                let count = self.build.resize(self.below(right, left.ty().bits())?, left.ty(), false)?;
                self.integer_binary(instruction, opcode, left, count)
            }
            Native::IntComparison(predicate) => self.build.icmp(predicate, left, right),
            Native::FloatComparison(predicate) => {
                self.with_fast_math(instruction, self.build.fcmp(predicate, left, right)?, left)
            }
        }
    }

    /// LLVM's division is correctly rounded unless `!fpmath` says otherwise. By OpenCL's SPIR-V environment, "Relative
    /// Error as ULPs", so is that of halves and doubles, and any with a rounding mode.
    fn allow_division_error(&self, id: Id, quotient: Value<'a>) {
        const FLOAT_ULPS: f32 = 2.5;
        let float = self.context.float(32);
        let stated = self.survey.literal(id, Decoration::FPMaxErrorDecorationINTEL).map(f32::from_bits);
        let allowed = stated.or((quotient.ty().scalar() == float).then_some(FLOAT_ULPS));
        let is_rounded = self.survey.has(id, Decoration::FPRoundingMode);
        if let Some(ulps) = allowed.filter(|&ulps| ulps > 0.5 && ulps.is_finite() && !is_rounded) {
            quotient
                .set_metadata("fpmath", self.context.metadata_node(&[Metadata::of(float.real(ulps.into()))]));
        }
    }

    #[inline]
    fn integer_binary(
        &self,
        instruction: Instruction<'a>,
        opcode: Opcode,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Result<Value<'a>> {
        let built = self.build.binary(opcode, left, right)?;
        let can_wrap = matches!(opcode, Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl);
        if can_wrap && !self.survey.decorations(instruction.result).is_empty() {
            let has = |decoration| self.survey.has(instruction.result, decoration);
            let (signed, unsigned) = (has(Decoration::NoSignedWrap), has(Decoration::NoUnsignedWrap));
            built.as_instruction().inspect(|built| built.set_no_wrap(signed, unsigned));
        }
        Ok(built)
    }

    fn integer_unary(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let [value] = self.operands(instruction)?;
        let ty = value.ty();
        require(ty.is_int(), &[ty])?;
        match op {
            Op::SNegate => self.integer_binary(instruction, Opcode::Sub, ty.zero(), value),
            Op::BitReverse => Ok(self.build.llvm().intrinsic("bitreverse", &[ty], &[value])),
            Op::BitCount => self.build.resize(
                self.build.llvm().intrinsic("ctpop", &[ty], &[value]),
                self.types.get(instruction.result_type)?,
                false,
            ),
            _ => self.build.binary(Opcode::Xor, value, ty.int(-1)),
        }
    }

    /// The remainder, plus the divisor where their signs differ.
    fn signed_modulo(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let [dividend, divisor] = self.operands(instruction)?;
        let remainder = self.divide(Opcode::SRem, dividend, divisor)?;
        let signs = self.build.binary(Opcode::Xor, remainder, divisor)?;
        let signs_differ = self.build.icmp(IntPredicate::Slt, signs, signs.ty().zero())?;
        let is_off = self.build.binary(Opcode::And, signs_differ, self.build.is_not_zero(remainder)?)?;
        self.build.select(is_off, self.build.binary(Opcode::Add, remainder, divisor)?, remainder)
    }

    /// Like [`Self::signed_modulo`]. A zero takes the divisor's sign too.
    fn float_modulo(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let [dividend, divisor] = self.operands(instruction)?;
        let remainder =
            self.with_fast_math(instruction, self.build.binary(Opcode::FRem, dividend, divisor)?, dividend)?;
        let with_sign = self.build.float_intrinsic("copysign", &[remainder, divisor])?;
        let is_off = self.build.fcmp(FloatPredicate::One, remainder, with_sign)?;
        self.build.select(is_off, self.build.binary(Opcode::FAdd, remainder, divisor)?, with_sign)
    }

    fn with_carry(&mut self, instruction: Instruction<'a>, intrinsic: &str) -> Result<Value<'a>> {
        let [left, right] = self.operands(instruction)?;
        let ty = left.ty();
        require(ty.is_int() && right.ty() == ty, &[ty, right.ty()])?;
        let pair = self.build.llvm().intrinsic(intrinsic, &[ty], &[left, right]);
        let members =
            [self.build.extract(pair, &[0])?, self.build.resize(self.build.extract(pair, &[1])?, ty, false)?];
        self.build.compose(self.types.get(instruction.result_type)?, &members)
    }
}

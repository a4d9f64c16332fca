//! Arithmetic, logic, comparisons and select.

use ir::{FastMath, FloatPredicate, Instruction, IntPredicate, Opcode};
use module::Operand::IdRef;
use module::spirv::{Decoration, Op};
use module::{Diagnostic, Version, extension};

use super::Body;
use crate::opcodes::integer_op;
use crate::{Result, Typed};

impl<'c> Body<'_, 'c> {
    pub(super) fn integer_arithmetic(
        &mut self,
        instruction: Instruction<'c>,
        opcode: Opcode,
    ) -> Result<Typed> {
        let op = match opcode {
            Opcode::And if instruction.ty().is_bool() => Op::LogicalAnd,
            Opcode::Or if instruction.ty().is_bool() => Op::LogicalOr,
            Opcode::Xor if instruction.ty().is_bool() => Op::LogicalNotEqual,
            _ => integer_op(opcode).ok_or_else(|| Diagnostic::internal("not an integer operation"))?,
        };
        let (result, target) = (self.push_like(op, instruction)?, self.emitter.target);
        if matches!(opcode, Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl) {
            let (signed, unsigned) = instruction.no_wrap();
            for (is_set, decoration) in
                [(signed, Decoration::NoSignedWrap), (unsigned, Decoration::NoUnsignedWrap)]
            {
                if is_set && (target.version >= Version::V1_4 || target.has(extension::NO_WRAP_DECORATION)) {
                    self.emitter.decorate(result.id, decoration, &[]);
                }
            }
        }
        Ok(result)
    }

    pub(super) fn float_arithmetic(&mut self, instruction: Instruction<'c>, opcode: Opcode) -> Result<Typed> {
        let op = match opcode {
            Opcode::FAdd => Op::FAdd,
            Opcode::FSub => Op::FSub,
            Opcode::FMul => Op::FMul,
            Opcode::FDiv => Op::FDiv,
            Opcode::FNeg => return self.push_like(Op::FNegate, instruction),
            _ => return Err(Diagnostic::internal("not a legal float operation")),
        };
        let (result, flags) = (self.push_like(op, instruction)?, instruction.fast_math());
        if matches!(op, Op::FAdd | Op::FSub | Op::FMul) {
            self.summary.has_fusable |= flags.contains(FastMath::CONTRACT);
            self.summary.has_unfusable |= !flags.contains(FastMath::CONTRACT);
        }
        Ok(result)
    }

    pub(super) fn compare_integers(&mut self, instruction: Instruction<'c>) -> Result<Typed> {
        let compared = instruction.operand(0).ty();
        let op = comparison(instruction);
        if !compared.is_pointer() {
            return self.push_like(op, instruction);
        }
        // As integers, pointers compare in every version and in every way.
        let size_type = self.emitter.layout.size_type();
        let (size, ty) = (self.emitter.ty(size_type)?, self.emitter.ty(instruction.ty())?);
        let mut address = |position| match instruction.operand(position) {
            null if null.is_zero() => self.operand(size_type.zero()),
            pointer => {
                self.operand(pointer).map(|pointer| IdRef(self.push(Op::ConvertPtrToU, size, &[pointer]).id))
            }
        };
        let operands = [address(0)?, address(1)?];
        Ok(self.push(op, ty, &operands))
    }

    pub(super) fn compare_floats(&mut self, instruction: Instruction<'c>) -> Result<Typed> {
        let op = match instruction.float_predicate() {
            FloatPredicate::False => return self.value(instruction.ty().uint(0)),
            FloatPredicate::True => return self.value(instruction.ty().uint(1)),
            FloatPredicate::Ord => Op::Ordered,
            FloatPredicate::Uno => Op::Unordered,
            FloatPredicate::Oeq => Op::FOrdEqual,
            FloatPredicate::One => Op::FOrdNotEqual,
            FloatPredicate::Ogt => Op::FOrdGreaterThan,
            FloatPredicate::Oge => Op::FOrdGreaterThanEqual,
            FloatPredicate::Olt => Op::FOrdLessThan,
            FloatPredicate::Ole => Op::FOrdLessThanEqual,
            FloatPredicate::Ueq => Op::FUnordEqual,
            FloatPredicate::Une => Op::FUnordNotEqual,
            FloatPredicate::Ugt => Op::FUnordGreaterThan,
            FloatPredicate::Uge => Op::FUnordGreaterThanEqual,
            FloatPredicate::Ult => Op::FUnordLessThan,
            FloatPredicate::Ule => Op::FUnordLessThanEqual,
        };
        self.push_like(op, instruction)
    }

    pub(super) fn select(&mut self, instruction: Instruction<'c>) -> Result<Typed> {
        let (ty, condition) = (self.inferred_type(instruction)?, self.operand(instruction.operand(0))?);
        let (yes, no) =
            (self.value_as(instruction.operand(1), ty)?, self.value_as(instruction.operand(2), ty)?);
        Ok(self.push(Op::Select, ty, &[condition, IdRef(yes), IdRef(no)]))
    }
}

/// The instruction for an `icmp`.
pub(super) fn comparison(instruction: Instruction<'_>) -> Op {
    let compared = instruction.operand(0).ty();
    match instruction.int_predicate() {
        IntPredicate::Eq if compared.is_bool() => Op::LogicalEqual,
        IntPredicate::Ne if compared.is_bool() => Op::LogicalNotEqual,
        IntPredicate::Eq => Op::IEqual,
        IntPredicate::Ne => Op::INotEqual,
        IntPredicate::Ugt => Op::UGreaterThan,
        IntPredicate::Uge => Op::UGreaterThanEqual,
        IntPredicate::Ult => Op::ULessThan,
        IntPredicate::Ule => Op::ULessThanEqual,
        IntPredicate::Sgt => Op::SGreaterThan,
        IntPredicate::Sge => Op::SGreaterThanEqual,
        IntPredicate::Slt => Op::SLessThan,
        IntPredicate::Sle => Op::SLessThanEqual,
    }
}

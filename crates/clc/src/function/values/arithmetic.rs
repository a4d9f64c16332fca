//! Integer and floating-point arithmetic.

use module::Instruction;
use module::spirv::Op;

use crate::Result;
use crate::constants::number_literal;
use crate::function::{Body, Text, matched, mismatch};
use crate::syntax::primary;
use crate::types::{Kind, Num};

/// `value` as the left operand of an operator that can overflow. C would promote a narrow scalar to `int`.
pub(super) fn unpromoted(ty: Num, value: &str) -> String {
    if ty.bits < 32 && !ty.is_vector() { ty.convert(value, Num::UINT) } else { value.into() }
}

/// The result of a signed operation, for a variable of the unsigned type `ty`.
pub(super) fn from_signed(ty: Num, value: &str) -> String {
    if ty.is_vector() { ty.signed().reinterpret(value, ty) } else { value.into() }
}

impl Body<'_, '_> {
    pub fn arithmetic(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        use Op::*;
        match op {
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.two_results(instruction, op),
            SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod => {
                self.integer_arithmetic(instruction, op)
            }
            _ => self.float_arithmetic(instruction, op),
        }
    }

    fn integer_arithmetic(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        let ty = self.result_number(instruction, Kind::Integer)?;
        if op == Op::SNegate {
            return Ok(format!("-{}", self.typed(instruction.operands[0], ty)?));
        }
        let (mut left, mut right) = self.pair(instruction, ty)?;
        if self.program.annotations.has_arithmetic_poison && !matches!(op, Op::IAdd | Op::ISub | Op::IMul) {
            (left, right) = self.harmless_division(op, ty, left, right);
        }
        let signed = |operator| format!("{} {operator} {}", ty.as_signed(&left), ty.as_signed(&right));
        Ok(match op {
            Op::IAdd => format!("{left} + {right}"),
            Op::ISub => format!("{left} - {right}"),
            Op::IMul => format!("{} * {right}", unpromoted(ty, &left)),
            Op::UDiv => format!("{left} / {right}"),
            Op::UMod => format!("{left} % {right}"),
            Op::SDiv => from_signed(ty, &signed("/")),
            Op::SRem => from_signed(ty, &signed("%")),
            _ => {
                let (remainder, divisor) = (self.temporary(ty.signed(), &signed("%")), ty.as_signed(&right));
                let zero = ty.signed().splat("0");
                let differs = format!("{remainder} != {zero} && ({remainder} ^ {divisor}) < {zero}");
                from_signed(ty, &format!("{remainder} + ({differs} ? {divisor} : {zero})"))
            }
        })
    }

    /// With ArithmeticPoisonKHR a division by zero, or one that overflows, only gives poison. C must not see either,
    /// so both divide by one instead.
    fn harmless_division(&mut self, op: Op, ty: Num, left: Text, right: Text) -> (Text, Text) {
        let one = number_literal(ty, &[1]);
        let is_bad = match op {
            Op::UDiv | Op::UMod => format!("{right} < {one}"),
            _ => format!("({ty})({right} + {one}) <= {one}"),
        };
        let divisor = self.temporary(ty, &format!("{is_bad} ? {one} : {right}")).into();
        match op {
            Op::SDiv => (self.temporary(ty, &format!("{is_bad} ? -{left} : {left}")).into(), divisor),
            _ => (left, divisor),
        }
    }

    fn float_arithmetic(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        let (ty, operands) = (self.result_number(instruction, Kind::Float)?, instruction.operands);
        let left = self.typed(operands[0], ty)?;
        if op == Op::FNegate {
            return Ok(format!("-{}", primary(&left)));
        }
        let right = self.typed(operands[1], if op == Op::VectorTimesScalar { ty.lane() } else { ty })?;
        Ok(match op {
            Op::FAdd => format!("{left} + {right}"),
            Op::FSub => format!("{left} - {right}"),
            Op::FMul | Op::VectorTimesScalar => format!("{left} * {right}"),
            Op::FDiv => format!("{left} / {right}"),
            Op::FRem => format!("fmod({left}, {right})"),
            Op::FmaKHR => format!("fma({left}, {right}, {})", self.typed(operands[2], ty)?),
            // OpFMod takes the sign of the divisor.
            _ => {
                let (remainder, zero) =
                    (self.temporary(ty, &format!("fmod({left}, {right})")), number_literal(ty, &[0]));
                let differs =
                    format!("{remainder} != {zero} && ({remainder} < {zero}) != ({right} < {zero})");
                format!("copysign({differs} ? {remainder} + {right} : {remainder}, {right})")
            }
        })
    }

    /// The low half and the high half, as the initializer of a struct.
    fn two_results(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        let (types, result) = (&self.program.types, self.result_type(instruction)?);
        let ty = types.part(result, 0)?.ty.number().filter(|ty| ty.kind == Kind::Integer);
        let ty = ty.ok_or_else(|| mismatch("the result is not a struct of integers"))?;
        let is_pair = types.part_count(result)? == 2 && types.element(result)?.is_none();
        matched(
            is_pair && types.part(result, 1)?.ty == ty.into(),
            "the result is not a struct of two equal types",
        )?;
        let (left, right) = self.pair(instruction, ty)?;
        let flag = |test: String| match ty.is_vector() {
            true => ty.signed().reinterpret(&format!("-({test})"), ty),
            false => test,
        };
        let product = || format!("{} * {right}", unpromoted(ty, &left));
        let (low, high) = match op {
            Op::IAddCarry => (format!("{left} + {right}"), flag(format!("{left} > ({ty})(~{right})"))),
            Op::ISubBorrow => (format!("{left} - {right}"), flag(format!("{left} < {right}"))),
            Op::UMulExtended => (product(), format!("mul_hi({left}, {right})")),
            _ => (
                product(),
                from_signed(ty, &format!("mul_hi({}, {})", ty.as_signed(&left), ty.as_signed(&right))),
            ),
        };
        Ok(format!("{{{low}, {high}}}"))
    }
}

//! OpenCL C's functions for the core instructions on numbers that LLVM lacks.

use builtins::friendly::Conversion;
use builtins::opencl::math::{BIT_FIELDS, RELATIONAL, TOP_BITS, function_name};
use ir::{Opcode, Type, Value};
use module::Instruction;
use module::spirv::{Op, OpenclStd100Op as Std};

use super::{Effect, name_in};
use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::types::{Sign, is_opencl};

impl<'a> Lifter<'a> {
    pub(super) fn number_function(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        use Op::*;
        match op {
            IsNan | IsInf | IsFinite | IsNormal | SignBitSet | Any | All => self.predicate(instruction, op),
            Dot => self.float_dot(instruction).map(Some),
            SMulExtended => self.extended_product(instruction, Std::s_mul_hi, Sign::Signed),
            UMulExtended => self.extended_product(instruction, Std::u_mul_hi, Sign::Unsigned),
            BitFieldInsert | BitFieldSExtract | BitFieldUExtract => self.bit_field(instruction, op),
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => self.integer_dot(instruction, op),
            _ => Ok(None),
        }
    }

    /// OpenCL C answers with an `int`, or with a lane as wide as the operand's for each of a vector's.
    fn predicate(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        let ([mut value], int) = (self.operands(instruction)?, self.context.int(32));
        let over_lanes = name_in(&TOP_BITS, |row| row == op);
        require(
            if over_lanes.is_some() { value.ty().is_bool() } else { value.ty().is_float() },
            &[value.ty()],
        )?;
        let operand_type = if over_lanes.is_some() { value.ty().with_int(8) } else { value.ty() };
        let Some(name) =
            over_lanes.or(name_in(&RELATIONAL, |row| row == op)).filter(|_| is_opencl(operand_type))
        else {
            return Ok(None);
        };
        value = self.build.cast(Opcode::SExt, value, operand_type)?;
        let returned =
            if over_lanes.is_none() && operand_type.is_vector() { operand_type.as_int() } else { int };
        let answer = self.call_mangled(
            name,
            returned,
            vec![self.number_argument(value, Sign::Signed)?],
            Effect::None,
        )?;
        self.build.is_not_zero(answer).map(Some)
    }

    fn float_dot(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let [left, right] = self.operands(instruction)?;
        let ty = left.ty();
        require(ty.is_float() && ty.is_vector() && right.ty() == ty, &[ty, right.ty()])?;
        if !is_opencl(ty) || ty.lanes() > 4 {
            return self.build.dot(left, right);
        }
        let arguments =
            vec![self.number_argument(left, Sign::Signed)?, self.number_argument(right, Sign::Signed)?];
        let call = self.call_mangled("dot", ty.scalar(), arguments, Effect::None)?;
        self.with_fast_math(instruction, call, left)
    }

    fn extended_product(
        &mut self,
        instruction: Instruction<'a>,
        high: Std,
        sign: Sign,
    ) -> Result<Option<Value<'a>>> {
        let [left, right] = self.operands(instruction)?;
        if !is_opencl(left.ty()) {
            return Ok(None);
        }
        let low = self.build.binary(Opcode::Mul, left, right)?;
        let arguments = vec![self.number_argument(left, sign)?, self.number_argument(right, sign)?];
        let high = self.call_mangled(&function_name(high), left.ty(), arguments, Effect::None)?;
        self.build.compose(self.types.get(instruction.result_type)?, &[low, high]).map(Some)
    }

    fn bit_field(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        let (ty, (data, bounds)) = (
            self.types.get(instruction.result_type)?,
            instruction.operands.split_at(instruction.operands.len() - 2),
        );
        let Some(name) = name_in(&BIT_FIELDS, |row| row == op).filter(|_| is_opencl(ty)) else {
            return Ok(None);
        };
        let mut arguments = Vec::new();
        for value in self.values_of(data)? {
            require(ty.is_int() && value.ty() == ty, &[value.ty(), ty])?;
            arguments.push(self.number_argument(value, Sign::unsigned_if(op == Op::BitFieldUExtract))?);
        }
        for &bound in bounds {
            arguments.push(self.integer_argument(bound, 32, Sign::Unsigned)?);
        }
        self.call_mangled(name, ty, arguments, Effect::None).map(Some)
    }

    /// cl_khr_integer_dot_product has four bytes, as a vector or packed, and a result of 32 bits.
    fn integer_dot(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        let ([left, right], int) = (self.operands(instruction)?, self.context.int(32));
        let is_packed = left.ty() == int;
        let has_four_bytes =
            (is_packed || left.ty() == self.context.int(8).vector(4)) && right.ty() == left.ty();
        if !has_four_bytes || self.types.get(instruction.result_type)? != int {
            return Ok(None);
        }
        let (first, second, ending) = match op {
            Op::UDot | Op::UDotAccSat => (Sign::Unsigned, Sign::Unsigned, "_4x8packed_uu_uint"),
            Op::SDot | Op::SDotAccSat => (Sign::Signed, Sign::Signed, "_4x8packed_ss_int"),
            _ => (Sign::Signed, Sign::Unsigned, "_4x8packed_su_int"),
        };
        let factor = |value, sign| self.number_argument(value, if is_packed { Sign::Unsigned } else { sign });
        let (mut name, mut arguments) =
            (String::from("dot"), vec![factor(left, first)?, factor(right, second)?]);
        if matches!(op, Op::UDotAccSat | Op::SDotAccSat | Op::SUDotAccSat) {
            name += "_acc_sat";
            arguments.push(self.integer_argument(instruction.operands[2], 32, first)?);
        }
        name += if is_packed { ending } else { "" };
        self.call_mangled(&name, int, arguments, Effect::None).map(Some)
    }

    /// `convert_<type>` with `_sat` or a rounding mode. A float has no sign.
    pub(crate) fn opencl_conversion(
        &mut self,
        (value, reads): (Value<'a>, Option<Sign>),
        (to, writes): (Type<'a>, Option<Sign>),
        modes: Conversion,
    ) -> Result<Option<Value<'a>>> {
        let has_function = self.settings.targets_opencl() && is_opencl(value.ty()) && is_opencl(to);
        let Some(name) = writes.unwrap_or(Sign::Signed).type_name(to).filter(|_| has_function) else {
            return Ok(None);
        };
        let argument = self.number_argument(value, reads.unwrap_or(Sign::Signed))?;
        self.call_mangled(&format!("convert_{name}{}", modes.suffix()), to, vec![argument], Effect::None)
            .map(Some)
    }
}

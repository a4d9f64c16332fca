//! Shifts, bitwise operations and bit fields, with no need for an extension.

use module::spirv::Op;
use module::{Id, Instruction};

use super::arithmetic::{from_signed, unpromoted};
use crate::Result;
use crate::constants::number_literal;
use crate::function::Body;
use crate::types::{Kind, Num};

impl Body<'_, '_> {
    pub fn bitwise(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        let (ty, operands) = (self.result_number(instruction, Kind::Integer)?, instruction.operands);
        if op == Op::BitCount {
            let (from, value) = self.lanes_like(operands[0], Kind::Integer, ty)?;
            return Ok(from.convert(&format!("popcount({value})"), ty));
        }
        let base = self.typed(operands[0], ty)?;
        Ok(match op {
            Op::Not => format!("~{base}"),
            Op::BitwiseOr => format!("{base} | {}", self.typed(operands[1], ty)?),
            Op::BitwiseXor => format!("{base} ^ {}", self.typed(operands[1], ty)?),
            Op::BitwiseAnd => format!("{base} & {}", self.typed(operands[1], ty)?),
            Op::ShiftLeftLogical => {
                format!("{} << {}", unpromoted(ty, &base), self.shift_count(operands[1], ty)?)
            }
            Op::ShiftRightLogical => format!("{base} >> {}", self.shift_count(operands[1], ty)?),
            Op::ShiftRightArithmetic => {
                let count = self.shift_count(operands[1], ty)?;
                let count = if ty.is_vector() { ty.as_signed(&count) } else { count };
                from_signed(ty, &format!("{} >> {count}", ty.as_signed(&base)))
            }
            Op::BitReverse => self.reverse(ty, &base),
            Op::BitFieldInsert => self.insert_field(ty, &base, operands)?,
            _ => self.extract_field(ty, &base, operands, op == Op::BitFieldSExtract)?,
        })
    }

    fn insert_field(&mut self, ty: Num, base: &str, operands: &[Id]) -> Result<String> {
        let (insert, offset) = (self.typed(operands[1], ty)?, self.integer(operands[2])?);
        let ones = self.low_ones(ty, operands[3])?;
        let mask = self.temporary(ty.lane(), &format!("{} << {offset}", unpromoted(ty.lane(), &ones)));
        let moved = format!("{} << {}", unpromoted(ty, &insert), in_lanes(ty, &offset));
        let mask = in_lanes(ty, &mask);
        Ok(format!("({base} & ~{mask}) | (({moved}) & {mask})"))
    }

    fn extract_field(&mut self, ty: Num, base: &str, operands: &[Id], is_signed: bool) -> Result<String> {
        let (offset, ones) = (self.integer(operands[1])?, self.low_ones(ty, operands[2])?);
        let field = format!("({base} >> {}) & {}", in_lanes(ty, &offset), in_lanes(ty, &ones));
        if !is_signed {
            return Ok(field);
        }
        // The field's top bit, or none if it is empty.
        let sign = in_lanes(ty, &self.temporary(ty.lane(), &format!("{ones} ^ ({ones} >> 1)")));
        Ok(format!("(({field}) ^ {sign}) - {sign}"))
    }

    fn shift_count(&self, id: Id, ty: Num) -> Result<String> {
        let (from, count) = self.lanes_like(id, Kind::Integer, ty)?;
        Ok(if ty.is_vector() { from.convert(&count, ty) } else { count.to_string() })
    }

    /// A lane of `ty` with its lowest `count` bits set. C would shift by the full width as by zero.
    fn low_ones(&mut self, ty: Num, count: Id) -> Result<String> {
        let (count, ones) = (self.integer(count)?, number_literal(ty.lane(), &[ty.all_ones()]));
        Ok(self.temporary(ty.lane(), &format!("{count} == 0 ? 0 : {ones} >> ({} - {count})", ty.bits)))
    }

    /// Swaps neighbouring bits, then pairs, and so on.
    fn reverse(&mut self, ty: Num, base: &str) -> String {
        let value = self.temporary(ty, base);
        for width in (0..ty.bits.ilog2()).map(|step| 1u64 << step) {
            let mask = number_literal(ty, &[ty.all_ones() / ((1 << width) + 1)]);
            let shift = number_literal(ty, &[width]);
            self.line(format_args!(
                "{value} = (({value} >> {shift}) & {mask}) | (({value} & {mask}) << {shift});"
            ));
        }
        value
    }
}

fn in_lanes(ty: Num, scalar: &str) -> String {
    if ty.is_vector() { ty.splat(&format!("({}){scalar}", ty.lane())) } else { scalar.into() }
}

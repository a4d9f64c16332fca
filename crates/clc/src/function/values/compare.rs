//! Comparisons, logical operations and selection.

use builtins::opencl::math::RELATIONAL;
use module::Instruction;
use module::spirv::Op;

use crate::Result;
use crate::function::{Body, matched, mismatch, no_equivalent};
use crate::types::{Kind, Num};

/// Each of C's operators with its unsigned, signed and ordered instruction, and the unordered instruction
/// that is its negation.
#[rustfmt::skip]
const ORDERINGS: [(&str, [Op; 3], Op); 5] = {
    use Op::*;
    [
        ("==", [IEqual, IEqual, FOrdEqual], FUnordNotEqual),
        ("<", [ULessThan, SLessThan, FOrdLessThan], FUnordGreaterThanEqual),
        ("<=", [ULessThanEqual, SLessThanEqual, FOrdLessThanEqual], FUnordGreaterThan),
        (">", [UGreaterThan, SGreaterThan, FOrdGreaterThan], FUnordLessThanEqual),
        (">=", [UGreaterThanEqual, SGreaterThanEqual, FOrdGreaterThanEqual], FUnordLessThan),
    ]
};

impl Body<'_, '_> {
    pub fn compare(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        use Op::*;
        let (result, operands) = (self.result_number(instruction, Kind::Bool)?, instruction.operands);
        let kind = match op {
            Any | All => {
                let (ty, vector) = self.number(operands[0], Kind::Bool)?;
                matched(ty.is_vector() && !result.is_vector(), "a vector must give a scalar")?;
                return Ok(format!("{}({vector})", if op == Any { "any" } else { "all" }));
            }
            LogicalNot | LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd => Kind::Bool,
            _ if (IEqual..=SLessThanEqual).contains(&op) => Kind::Integer,
            _ => Kind::Float,
        };
        let (ty, left) = self.lanes_like(operands[0], kind, result)?;
        let right = self.typed(operands[operands.len() - 1], ty)?;
        let ordering = ORDERINGS.iter().find(|row| row.1.contains(&op) || row.2 == op);
        let test = match (op, ordering) {
            (LogicalNot, _) => format!("!{left}"),
            (LogicalOr, _) => format!("{left} | {right}"),
            (LogicalAnd, _) => format!("{left} & {right}"),
            (LogicalEqual, _) => format!("{left} == {right}"),
            (LogicalNotEqual | INotEqual | FUnordNotEqual, _) => format!("{left} != {right}"),
            (FOrdNotEqual | LessOrGreater, _) => format!("({left} < {right}) | ({left} > {right})"),
            (FUnordEqual, _) => format!("!(({left} < {right}) | ({left} > {right}))"),
            (_, Some((operator, _, negation))) if op == *negation => format!("!({left} {operator} {right})"),
            (_, Some((operator, [unsigned, signed, _], _))) if op == *signed && op != *unsigned => {
                format!("{} {operator} {}", ty.as_signed(&left), ty.as_signed(&right))
            }
            (_, Some((operator, ..))) => format!("{left} {operator} {right}"),
            _ => {
                let (name, _) =
                    RELATIONAL.iter().find(|row| row.1 == op).ok_or_else(|| no_equivalent(instruction))?;
                if operands.len() == 1 {
                    format!("{name}({left})")
                } else {
                    format!("{name}({left}, {right})")
                }
            }
        };
        // A vector's answer is as wide as its operands.
        Ok(if ty.is_vector() && ty.bits > 8 { ty.signed().convert(&test, result) } else { test })
    }

    pub fn select(&mut self, instruction: Instruction<'_>) -> Result<String> {
        let (ty, operands) = (self.result_type(instruction)?, instruction.operands);
        let (mask, condition) = self.number(operands[0], Kind::Bool)?;
        let (yes, no) = (self.typed(operands[1], ty)?, self.typed(operands[2], ty)?);
        if mask == Num::BOOL {
            return Ok(format!("{condition} ? {yes} : {no}"));
        }
        let ty = ty.number().filter(|ty| ty.lanes == mask.lanes);
        let ty = ty.ok_or_else(|| mismatch("the condition and the result differ in their lanes"))?;
        Ok(format!("select({no}, {yes}, {})", mask.signed().convert(&condition, ty.signed())))
    }
}

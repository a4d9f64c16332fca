//! Linear algebra.

use ir::Value;
use module::Instruction;
use module::spirv::Op;

use crate::Result;
use crate::lifter::Lifter;

impl<'a> Lifter<'a> {
    pub(super) fn matrix(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        use Op::*;
        let scales = matches!(op, VectorTimesScalar | MatrixTimesScalar);
        let multiplies =
            matches!(op, VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct);
        if !(scales || multiplies || op == Transpose) {
            return Ok(None);
        }
        let (ty, operands) =
            (self.types.sized(instruction.result_type)?, self.values_of(instruction.operands)?);
        let (left, right) = (operands[0], operands[operands.len() - 1]);
        let members: Result<Vec<_>> = match op {
            VectorTimesScalar => {
                return self.with_fast_math(instruction, self.build.scale(left, right)?, left).map(Some);
            }
            MatrixTimesVector => return self.build.combine(&self.build.columns(left)?, right).map(Some),
            MatrixTimesScalar => {
                self.build.columns(left)?.into_iter().map(|column| self.build.scale(column, right)).collect()
            }
            VectorTimesMatrix => {
                self.build.columns(right)?.into_iter().map(|column| self.build.dot(left, column)).collect()
            }
            OuterProduct => {
                self.build.members(right)?.into_iter().map(|lane| self.build.scale(left, lane)).collect()
            }
            MatrixTimesMatrix => {
                let columns = self.build.columns(left)?;
                self.build
                    .columns(right)?
                    .into_iter()
                    .map(|weights| self.build.combine(&columns, weights))
                    .collect()
            }
            _ => self.build.rows(left),
        };
        self.build.compose(ty, &members?).map(Some)
    }

    /// Whether this looks inside a cooperative matrix, which only a call can.
    pub(super) fn needs_cooperation(&self, instruction: Instruction<'a>, op: Op) -> bool {
        let first = || self.types.type_id(instruction.operands[0]);
        match op {
            Op::CopyObject | Op::Select => false,
            Op::CompositeExtract | Op::VectorExtractDynamic => self.types.is_cooperative(first()),
            Op::AccessChain | Op::InBoundsAccessChain => {
                self.types.pointee(first()).is_some_and(|ty| self.types.is_cooperative(ty))
            }
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                self.types.is_cooperative(instruction.operands[0])
            }
            _ if super::numeric_conversion(op).is_some() => false,
            _ => self.types.is_cooperative(instruction.result_type),
        }
    }
}

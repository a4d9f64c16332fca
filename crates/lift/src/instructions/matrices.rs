//! Linear algebra. A matrix is an array of columns, and its operations are written out.

use ir::{Opcode, Type, TypeKind, Value};
use module::Instruction;
use module::spirv::Op;

use crate::build::{mismatch, require};
use crate::{Lifter, Result};

impl<'a> Lifter<'a> {
    pub(super) fn matrix(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        use Op::*;
        let scales = matches!(op, VectorTimesScalar | MatrixTimesScalar);
        let multiplies =
            matches!(op, VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct);
        if !(scales || multiplies || op == Transpose) {
            return Ok(None);
        }
        let (ty, operands) = (self.sized(instruction.result_type)?, self.values(instruction.operands)?);
        let (left, right) = (operands[0], operands[operands.len() - 1]);
        let members: Result<Vec<_>> = match op {
            VectorTimesScalar => {
                return self.with_fast_math(instruction, self.scale(left, right)?, left).map(Some);
            }
            MatrixTimesVector => return self.combine(&self.columns(left)?, right).map(Some),
            MatrixTimesScalar => {
                self.columns(left)?.into_iter().map(|column| self.scale(column, right)).collect()
            }
            VectorTimesMatrix => {
                self.columns(right)?.into_iter().map(|column| self.dot(left, column)).collect()
            }
            OuterProduct => self.members(right)?.into_iter().map(|lane| self.scale(left, lane)).collect(),
            MatrixTimesMatrix => {
                let columns = self.columns(left)?;
                self.columns(right)?.into_iter().map(|weights| self.combine(&columns, weights)).collect()
            }
            _ => self.rows(left),
        };
        self.compose(ty, &members?).map(Some)
    }

    fn columns(&self, matrix: Value<'a>) -> Result<Vec<Value<'a>>> {
        let is_matrix = |ty: Type<'_>| ty.kind() == TypeKind::Array && ty.element().is_vector();
        require(
            is_matrix(matrix.ty()) && (1..=u64::from(u16::MAX)).contains(&matrix.ty().length()),
            &[matrix.ty()],
        )?;
        self.members(matrix)
    }

    fn rows(&self, matrix: Value<'a>) -> Result<Vec<Value<'a>>> {
        let columns = self.columns(matrix)?.into_iter().map(|column| self.members(column));
        let (columns, column_type) = (columns.collect::<Result<Vec<_>>>()?, matrix.ty().element());
        let row_type = column_type.scalar().vector(columns.len() as u32);
        let row = |index: usize| {
            self.compose(row_type, &columns.iter().map(|lanes| lanes[index]).collect::<Vec<_>>())
        };
        (0..column_type.lanes() as usize).map(row).collect()
    }

    fn scale(&self, vector: Value<'a>, scalar: Value<'a>) -> Result<Value<'a>> {
        self.binary(Opcode::FMul, vector, self.splat(scalar, vector.ty())?)
    }

    /// The sum of the columns, each times its lane of `weights`.
    fn combine(&self, columns: &[Value<'a>], weights: Value<'a>) -> Result<Value<'a>> {
        require(weights.ty().is_vector() && weights.ty().lanes() as usize == columns.len(), &[weights.ty()])?;
        let terms =
            columns.iter().zip(self.members(weights)?).map(|(&column, weight)| self.scale(column, weight));
        self.sum(&terms.collect::<Result<Vec<_>>>()?)
    }

    pub(crate) fn dot(&self, left: Value<'a>, right: Value<'a>) -> Result<Value<'a>> {
        self.sum(&self.members(self.binary(Opcode::FMul, left, right)?)?)
    }

    fn sum(&self, terms: &[Value<'a>]) -> Result<Value<'a>> {
        let (&first, rest) = terms.split_first().ok_or_else(|| mismatch(&[]))?;
        rest.iter().try_fold(first, |sum, &term| self.binary(Opcode::FAdd, sum, term))
    }

    pub(crate) fn is_cooperative(&self, ty: module::Id) -> bool {
        self.has_cooperative_matrices
            && self.survey.input.definition(ty).is_some_and(|ty| ty.opcode() == Op::TypeCooperativeMatrixKHR)
    }

    /// Whether this looks inside a cooperative matrix, which only a call can.
    pub(super) fn needs_cooperation(&self, instruction: Instruction<'a>, op: Op) -> bool {
        let first = || self.type_id(instruction.operands[0]);
        match op {
            Op::CopyObject | Op::Select => false,
            Op::CompositeExtract | Op::VectorExtractDynamic => self.is_cooperative(first()),
            Op::AccessChain | Op::InBoundsAccessChain => {
                self.pointee(first()).is_some_and(|ty| self.is_cooperative(ty))
            }
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                self.is_cooperative(instruction.operands[0])
            }
            _ if super::numeric_conversion(op).is_some() => false,
            _ => self.is_cooperative(instruction.result_type),
        }
    }
}

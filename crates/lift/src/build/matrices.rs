//! Products of vectors and matrices, written out. A matrix is an array of columns.

use ir::{Opcode, Type, TypeKind, Value};

use super::Build;
use crate::Result;
use crate::checks::{mismatch, require};

impl<'a> Build<'a> {
    pub(crate) fn columns(&self, matrix: Value<'a>) -> Result<Vec<Value<'a>>> {
        let is_matrix = |ty: Type<'_>| ty.kind() == TypeKind::Array && ty.element().is_vector();
        require(
            is_matrix(matrix.ty()) && (1..=u64::from(u16::MAX)).contains(&matrix.ty().length()),
            &[matrix.ty()],
        )?;
        self.members(matrix)
    }

    pub(crate) fn rows(&self, matrix: Value<'a>) -> Result<Vec<Value<'a>>> {
        let columns = self.columns(matrix)?.into_iter().map(|column| self.members(column));
        let (columns, column_type) = (columns.collect::<Result<Vec<_>>>()?, matrix.ty().element());
        let row_type = column_type.scalar().vector(columns.len() as u32);
        let row = |index: usize| {
            self.compose(row_type, &columns.iter().map(|lanes| lanes[index]).collect::<Vec<_>>())
        };
        (0..column_type.lanes() as usize).map(row).collect()
    }

    pub(crate) fn scale(&self, vector: Value<'a>, scalar: Value<'a>) -> Result<Value<'a>> {
        self.binary(Opcode::FMul, vector, self.splat(scalar, vector.ty())?)
    }

    /// The sum of the columns, each times its lane of `weights`.
    pub(crate) fn combine(&self, columns: &[Value<'a>], weights: Value<'a>) -> Result<Value<'a>> {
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
}

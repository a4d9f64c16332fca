//! Matrices, which LLVM keeps in one vector, column after column.

use ir::Opcode;

use super::{Call, Expansion};
use crate::support::addresses::alignment_at;
use crate::support::calls::argument_alignment;

pub(super) fn transpose<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let (rows, columns) = (call.immediate(1), call.immediate(2));
    Ok(call
        .swizzle(call.arguments[0], (0..rows * columns).map(|lane| lane % columns * rows + lane / columns)))
}

/// Sums, over the inner dimension, a column of the left matrix times a row of the right.
pub(super) fn multiply<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let ([left, right], rows, inner) = (call.take(), call.immediate(2), call.immediate(3));
    let (add, mul) =
        if call.ty.is_float() { (Opcode::FAdd, Opcode::FMul) } else { (Opcode::Add, Opcode::Mul) };
    let lanes = || 0..call.ty.lanes();
    let terms = (0..inner).map(|step| {
        let column = call.swizzle(left, lanes().map(|lane| step * rows + lane % rows));
        call.binary(mul, column, call.swizzle(right, lanes().map(|lane| lane / rows * inner + step)))
    });
    Ok(terms.reduce(|sum, term| call.binary(add, sum, term)).unwrap_or(call.ty.zero()))
}

/// A load or a store, one column at a time.
pub(super) fn access<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let is_store = call.ty.is_void();
    let first = usize::from(is_store);
    let mut matrix = if is_store { call.arguments[0] } else { call.ty.poison() };
    let (element, rows, columns) =
        (matrix.ty().scalar(), call.immediate(first + 3), call.immediate(first + 4));
    let stride = call.zext_or_trunc(call.arguments[first + 1], call.layout.size_type());
    let alignment =
        alignment_at(argument_alignment(call.instruction, first as u32), call.layout.size(element));
    for column in 0..columns {
        let address =
            call.gep(element, call.arguments[first], &[call.mul(stride, call.size(column.into()))], false);
        let access = match is_store {
            true => call.store(call.swizzle(matrix, column * rows..(column + 1) * rows), address, alignment),
            false => call.load(element.vector(rows), address, alignment),
        };
        access.set_volatile(!call.arguments[first + 2].is_zero());
        if !is_store {
            matrix = call.with_lanes(matrix, column * rows, *access);
        }
    }
    Ok(matrix)
}

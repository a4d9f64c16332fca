//! The rules of SPV_KHR_cooperative_matrix that depend on a matrix's parameters or a layout's value.

use super::{Checked, Typed, Values, ensure, ensure_of_input};
use crate::Id;
use crate::spirv::{CooperativeMatrixLayout as Layout, CooperativeMatrixUse as Use, ExecutionMode, Op};
use crate::table::{Class, RESULT};

/// The operands of OpTypeCooperativeMatrixKHR.
const SCOPE: usize = 1;
const ROWS: usize = 2;
const COLUMNS: usize = 3;
const USE: usize = 4;

pub(super) fn check(typed: Typed<'_, '_>) -> Checked {
    let values = typed.values;
    let has_stride = |layout: usize| {
        let is_strided =
            values.number(typed.operands[layout]).is_some_and(|given| given <= Layout::ColumnMajorKHR as u64);
        ensure(!is_strided || typed.operands.len() > layout + 1, "a layout by rows or columns needs a stride")
    };
    match typed.op {
        Some(Op::CooperativeMatrixLoadKHR) => has_stride(1),
        Some(Op::CooperativeMatrixStoreKHR) => has_stride(2),
        Some(Op::CooperativeMatrixMulAddKHR) => {
            let parameter =
                |slot, which: usize| values.number(*values.parameters(&typed.ty(slot).shape).get(which)?);
            let agree = |parameters: &[(usize, usize)]| {
                let mut known = parameters.iter().filter_map(|&(slot, which)| parameter(slot, which));
                known.next().is_none_or(|first| known.all(|other| other == first))
            };
            let uses =
                [Use::MatrixAccumulatorKHR, Use::MatrixAKHR, Use::MatrixBKHR, Use::MatrixAccumulatorKHR];
            let are_used_so = (0..)
                .zip(uses)
                .all(|(slot, wanted)| parameter(slot, USE).is_none_or(|given| given == wanted as u64));
            ensure(are_used_so, "it takes an A, a B and an accumulator, and gives an accumulator")?;
            ensure(
                agree(&[RESULT, 1, 2, 3].map(|slot| (slot, SCOPE)))
                    && agree(&[(RESULT, ROWS), (1, ROWS), (3, ROWS)])
                    && agree(&[(RESULT, COLUMNS), (2, COLUMNS), (3, COLUMNS)])
                    && agree(&[(1, COLUMNS), (2, ROWS)]),
                "the matrices' scopes and sizes must agree",
            )
        }
        _ => Ok(()),
    }
}

/// A matrix that a work-group holds needs the size of the work-group, in every kernel of its module.
pub(super) fn has_group_size(values: &Values<'_>, kernel: Id) -> Checked {
    if !values.has_work_group_matrix {
        return Ok(());
    }
    let sizes = [ExecutionMode::LocalSize as u32, ExecutionMode::LocalSizeId as u32];
    let mut preamble = values.module.instructions().take_while(|next| next.form.row.class == Class::Preamble);
    let is_stated = preamble.any(|mode| {
        matches!(mode.op(), Some(Op::ExecutionMode | Op::ExecutionModeId))
            && matches!(mode.operands, [function, which, ..] if *function == kernel && sizes.contains(which))
    });
    ensure_of_input(
        is_stated,
        "a cooperative matrix of the scope Workgroup needs the kernel's reqd_work_group_size",
    )
}

//! The vector loads and stores of OpenCL.std.

use builtins::friendly::Conversion;
use builtins::opencl::math::{Pointee, pointer_operand};
use builtins::opencl::memory::VECTOR_ACCESSES;
use module::Instruction;
use module::spirv::{FPRoundingMode, OpenclStd100Op as Std};

use crate::Result;
use crate::function::{Body, matched, mismatch, no_equivalent};
use crate::types::{Kind, Num};

impl Body<'_, '_> {
    /// `position` is that of the pointer, which the offset precedes.
    pub fn vector_access(
        &mut self,
        instruction: Instruction<'_>,
        function: Std,
        position: usize,
    ) -> Result<()> {
        // Only a store has its data before the offset.
        let (operands, is_store) = (&instruction.operands[2..], position == 2);
        let row = VECTOR_ACCESSES.iter().find(|row| row.3 == function);
        let &(mut stem, has_lanes, is_rounded, _) = row.ok_or_else(|| no_equivalent(instruction))?;
        let data = is_store.then(|| self.value(operands[0])).transpose()?;
        let ty = data.as_ref().map_or_else(|| self.result_type(instruction), |data| Ok(data.ty))?;
        self.program.types.layout(ty)?;
        let ty = ty
            .number()
            .filter(|ty| ty.kind != Kind::Bool)
            .ok_or_else(|| mismatch("the data is not a number"))?;
        let is_half = pointer_operand(function) == Some((position, Pointee::Half));
        let takes_half = ty.kind == Kind::Float && (ty.bits == 32 || ty.bits == 64 && is_store);
        matched(
            if is_half { takes_half && (has_lanes || !ty.is_vector()) } else { ty.is_vector() },
            "the data has the wrong type",
        )?;
        matched(
            is_store || !has_lanes || operands[2] == ty.lanes.into(),
            "the result has another number of lanes",
        )?;
        // `vloada_half` and `vstorea_half` have no scalar form, and one half is aligned anyway.
        if !ty.is_vector() {
            stem = if is_store { "vstore_half" } else { "vload_half" };
        }
        let rounding =
            operands.get(3).filter(|_| is_rounded).and_then(|&mode| FPRoundingMode::from_u32(mode));
        let name =
            format!("{stem}{}{}", ty.lane_suffix(), Conversion { saturated: false, rounding }.suffix());
        let pointer = self.pointing_to(operands[position], if is_half { Num::HALF } else { ty.lane() })?;
        let place = format!("{}, {pointer}", self.integer(operands[position - 1])?);
        match data {
            Some(data) => {
                self.check_writable(operands[position])?;
                self.line(format_args!("{name}({}, {place});", data.text));
            }
            None => _ = self.define(instruction, &format!("{name}({place})"))?,
        }
        Ok(())
    }
}

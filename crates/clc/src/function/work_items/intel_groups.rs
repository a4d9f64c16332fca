//! The shuffles and the block reads and writes of SPV_INTEL_subgroups.

use module::Instruction;
use module::spirv::Op;

use crate::Result;
use crate::function::{Body, Text, matched, mismatch};
use crate::types::{Kind, Num};

impl Body<'_, '_> {
    pub fn intel_sub_group(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        let (dialect, operands) = (&self.program.dialect, instruction.operands);
        dialect.need_sub_groups()?;
        dialect.need_extension("cl_intel_subgroups");
        let ty = if instruction.form.has_type {
            self.result_type(instruction)?
        } else {
            self.value(operands[1])?.ty
        };
        let ty = ty
            .number()
            .filter(|ty| ty.kind != Kind::Bool)
            .ok_or_else(|| mismatch("the data is not a number"))?;
        let shuffle = match op {
            Op::SubgroupShuffleINTEL => "",
            Op::SubgroupShuffleDownINTEL => "_down",
            Op::SubgroupShuffleUpINTEL => "_up",
            Op::SubgroupShuffleXorINTEL => "_xor",
            _ => return self.block_access(instruction, ty),
        };
        let (data, index) = operands.split_at(operands.len() - 1);
        let (data, index) =
            (data.iter().map(|&id| self.typed(id, ty)).collect::<Result<Vec<_>>>()?, self.integer(index[0])?);
        // Scalars of 32 and 64 bits need no further extension.
        let (bits, wide) = (ty.lane().unsigned(), Num::integer(ty.bits.max(32)));
        let lanes = (0..ty.lanes).map(|lane| {
            let own =
                |vector: &Text| bits.convert(&ty.lane().reinterpret(&ty.component(vector, lane), bits), wide);
            let own: Vec<_> = data.iter().map(own).collect();
            let answer = format!("intel_sub_group_shuffle{shuffle}({}, (uint){index})", own.join(", "));
            bits.reinterpret(&wide.convert(&answer, bits), ty.lane())
        });
        self.define(instruction, &ty.gather(lanes)).map(drop)
    }

    fn block_access(&mut self, instruction: Instruction<'_>, ty: Num) -> Result<()> {
        matched(ty.kind == Kind::Integer && ty.lanes != 3, "a block holds 1, 2, 4, 8 or 16 integers")?;
        let (width, extension) = match ty.bits {
            8 => ("_uc", "cl_intel_subgroups_char"),
            16 => ("_us", "cl_intel_subgroups_short"),
            32 => ("", "cl_intel_subgroups"),
            _ => ("_ul", "cl_intel_subgroups_long"),
        };
        self.program.dialect.need_extension(extension);
        let (ending, pointer) =
            (format!("{width}{}", ty.lane_suffix()), self.pointing_to(instruction.operands[0], ty.lane())?);
        match instruction.operands.get(1) {
            Some(&data) => self.line(format_args!(
                "intel_sub_group_block_write{ending}({pointer}, {});",
                self.typed(data, ty)?
            )),
            None => {
                _ = self.define(instruction, &format!("intel_sub_group_block_read{ending}({pointer})"))?
            }
        }
        Ok(())
    }
}

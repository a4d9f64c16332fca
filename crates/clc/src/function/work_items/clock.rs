//! Reads the clocks of cl_khr_kernel_clock.

use module::Instruction;
use module::spirv::Scope;

use crate::function::{Body, matched};
use crate::types::{Kind, Num};
use crate::{Result, inexpressible};

impl Body<'_, '_> {
    pub fn read_clock(&mut self, instruction: Instruction<'_>) -> Result<String> {
        let result = self.result_number(instruction, Kind::Integer)?;
        matched(
            result == Num::ULONG || result == Num::UINT.with_lanes(2),
            "the result does not have 64 bits",
        )?;
        let scope = match self.scope(instruction.operands[0])? {
            Some(Scope::Device) => "device",
            Some(Scope::Workgroup) => "work_group",
            Some(Scope::Subgroup) => "sub_group",
            _ => return Err(inexpressible("a clock of this scope")),
        };
        self.program.dialect.need_extension("cl_khr_kernel_clock");
        Ok(format!("clock_read_{}{scope}()", if result.is_vector() { "hilo_" } else { "" }))
    }
}

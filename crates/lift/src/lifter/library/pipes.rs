//! Pipes, as the unmangled functions that clang calls.

use builtins::opencl::groups::SCOPES;
use builtins::opencl::pipes::FUNCTIONS;
use ir::Value;
use module::Instruction;
use module::spirv::Op;

use super::{Effect, name_in};
use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::types::access_suffix;

impl<'a> Lifter<'a> {
    pub(super) fn pipe_function(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        let (ty, mut ids) = (self.types.result_type(instruction)?, instruction.operands);
        if op == Op::IsValidReserveId {
            let reservation = self.handle_argument(ids[0], Op::TypeReserveId)?;
            return self
                .call_mangled("is_valid_reserve_id", self.context.int(1), vec![reservation], Effect::Memory)
                .map(Some);
        }
        let Some(stem) = name_in(&FUNCTIONS, |row| row == op) else { return Ok(None) };
        let mut prefix = "";
        if instruction.form.row.is_convergent() {
            let scope = self.constant_scope(ids[0])?;
            let Some(of_scope) = name_in(&SCOPES, |row| Some(row) == scope) else { return Ok(None) };
            (prefix, ids) = (of_scope, &ids[1..]);
        }
        let mut values = self.values_of(ids)?;
        for (value, &id) in values.iter_mut().zip(ids).filter(|(value, _)| value.ty().is_pointer()) {
            *value = self.generic_pointer(id)?;
        }
        let pipe = self.survey.definition(self.types.type_id(ids[0]));
        require(pipe.opcode() == Op::TypePipe, &[values[0].ty()])?;
        let name = match op {
            Op::GetNumPipePackets | Op::GetMaxPipePackets => {
                format!("__{stem}_{}", access_suffix(pipe.operands[0]))
            }
            _ => format!("__{prefix}{stem}"),
        };
        self.call_unmangled(&name, ty, &values, super::friendly::effect(instruction)).map(Some)
    }
}

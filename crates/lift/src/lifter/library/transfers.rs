//! Asynchronous copies, and the functions that ask where a generic pointer points.

use builtins::opencl::memory::{FENCE_FLAGS, FUNCTIONS, Function};
use builtins::{Type as Spelling, space};
use ir::Value;
use module::spirv::{Op, Scope};
use module::{Id, Instruction};

use super::{Argument, Effect, name_in};
use crate::Result;
use crate::lifter::Lifter;
use crate::types::{Sign, opencl_handle};
use options::Environment;

fn name_of(function: Function) -> Option<&'static str> {
    name_in(&FUNCTIONS, |row| row == function)
}

impl<'a> Lifter<'a> {
    pub(super) fn transfer(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        let operands = instruction.operands;
        let is_collective =
            matches!(op, Op::GroupAsyncCopy | Op::UntypedGroupAsyncCopyKHR | Op::GroupWaitEvents);
        if is_collective && self.constant_scope(operands[0])? != Some(Scope::Workgroup) {
            return Ok(None);
        }
        match op {
            Op::GroupAsyncCopy => {
                // Only the pointers' type tells the size of an element, and a guess would copy other bytes.
                let typed =
                    if self.types.pointee_of(operands[1]).is_ok() { operands[1] } else { operands[2] };
                self.types.pointee_of(typed)?;
                let spelling = self.element_spelling(typed);
                self.async_copy(instruction, spelling, &operands[3..])
            }
            Op::UntypedGroupAsyncCopyKHR => {
                let spelling = self.element_of_size(operands[3])?;
                self.async_copy(instruction, spelling, &operands[4..])
            }
            Op::GroupWaitEvents => {
                let events = match self.settings.environment {
                    Environment::OpenCl12 => self.pointer(operands[2])?,
                    _ => self.generic_pointer(operands[2])?,
                };
                let count = self.integer_argument(operands[1], 32, Sign::Signed)?;
                let arguments = vec![count, Argument::pointer(events, opencl_handle(Op::TypeEvent), false)];
                let name = name_of(Function::WaitGroupEvents).unwrap_or_default();
                self.call_mangled(name, self.context.void(), arguments, Effect::Convergent).map(Some)
            }
            Op::GenericCastToPtrExplicit => {
                let to = self.types.address_space(operands[1])?;
                let Some(name) = name_of(Function::ToSpace(to)) else { return Ok(None) };
                let pointer = self.generic_pointer(operands[0])?;
                self.call_unmangled(&format!("__{name}"), self.context.pointer(to), &[pointer], Effect::None)
                    .map(Some)
            }
            Op::GenericPtrMemSemantics => {
                let pointer = Argument::pointer(self.generic_pointer(operands[0])?, Spelling::Void, false);
                let name = name_of(Function::GetFence).unwrap_or_default();
                let flags = self.call_mangled(name, self.context.int(32), vec![pointer], Effect::None)?;
                Ok(Some(self.map_bits(flags, FENCE_FLAGS.iter().map(|row| (row.0, row.1.bits())))))
            }
            _ => Ok(None),
        }
    }

    /// Some type of as many bytes as the constant `id` says. A copy does not care which.
    fn element_of_size(&mut self, id: Id) -> Result<Option<Spelling>> {
        const BYTES_OF_LONG16: u64 = 128;
        let bytes =
            self.value(id)?.as_uint().filter(|&bytes| bytes.is_power_of_two() && bytes <= BYTES_OF_LONG16);
        let element = bytes.map(|bytes| {
            self.context.int(8 * bytes.min(8) as u32).vector_or_scalar(bytes.div_ceil(8) as u32)
        });
        element.map(|element| Sign::Signed.spell(element)).transpose()
    }

    /// `rest` are the number of elements, the stride and the event.
    fn async_copy(
        &mut self,
        instruction: Instruction<'a>,
        element: Option<Spelling>,
        rest: &[Id],
    ) -> Result<Option<Value<'a>>> {
        let (target, source) =
            (self.pointer(instruction.operands[1])?, self.pointer(instruction.operands[2])?);
        let crosses = matches!(
            (target.ty().space(), source.ty().space()),
            (space::LOCAL, space::GLOBAL) | (space::GLOBAL, space::LOCAL)
        );
        let Some(element) = element.filter(|_| crosses) else { return Ok(None) };
        let arguments = vec![
            Argument::pointer(target, element.clone(), false),
            Argument::pointer(source, element, true),
            self.size_argument(rest[0])?,
            self.size_argument(rest[1])?,
            self.handle_argument(rest[2], Op::TypeEvent)?,
        ];
        let name = name_of(Function::AsyncStridedCopy).unwrap_or_default();
        self.call_mangled(name, self.types.result_type(instruction)?, arguments, Effect::Convergent).map(Some)
    }
}

//! Device-side enqueue: kernels, their ranges and their events, as clang calls them.

use builtins::opencl::enqueue::{EVENT_FUNCTIONS, KERNEL_QUERIES};
use builtins::{Type as Spelling, space};
use ir::{Attribute, List, Slot, TypeKind, Value};
use module::spirv::Op;
use module::{Id, Instruction};

use super::{Argument, Effect, name_in};
use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::types::{Sign, opencl_handle};

impl<'a> Lifter<'a> {
    pub(super) fn kernel_query(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        let Some(name) = name_in(&KERNEL_QUERIES, |row| row == op) else { return Ok(None) };
        let (range, block) = instruction.operands.split_at(instruction.operands.len() - 4);
        let mut values = range.iter().map(|&range| self.by_reference(range)).collect::<Result<List<_>>>()?;
        values.extend(self.block(block)?);
        self.call_unmangled(name, self.context.int(32), &values, Effect::Memory).map(Some)
    }

    pub(super) fn enqueue_function(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        let (operands, mut arguments) = (instruction.operands, Vec::new());
        let name = match op {
            Op::EnqueueKernel => return self.enqueue_kernel(operands).map(Some),
            Op::BuildNDRange => return self.build_range(instruction).map(Some),
            Op::EnqueueMarker => {
                let event = opencl_handle(Op::TypeDeviceEvent);
                arguments.push(self.handle_argument(operands[0], Op::TypeQueue)?);
                arguments.push(self.integer_argument(operands[1], 32, Sign::Unsigned)?);
                arguments.push(Argument::pointer(self.generic_pointer(operands[2])?, event.clone(), true));
                arguments.push(Argument::pointer(self.generic_pointer(operands[3])?, event, false));
                "enqueue_marker"
            }
            _ => {
                let Some(name) = name_in(&EVENT_FUNCTIONS, |row| row == op) else { return Ok(None) };
                for (position, &id) in operands.iter().enumerate() {
                    arguments.push(match position {
                        0 => self.handle_argument(id, Op::TypeDeviceEvent)?,
                        1 => self.integer_argument(id, 32, Sign::Signed)?,
                        _ => Argument::pointer(self.pointer(id)?, Spelling::Void, false),
                    });
                }
                name
            }
        };
        self.call_mangled(name, self.types.result_type(instruction)?, arguments, Effect::Memory).map(Some)
    }

    /// The address of `id`. The specification passes ranges by value, but producers also pass their address.
    fn by_reference(&mut self, id: Id) -> Result<Value<'a>> {
        let value = self.value(id)?;
        if value.ty().is_pointer() {
            self.build.in_space(value, space::PRIVATE)
        } else {
            self.build.spill(value)
        }
    }

    /// The kernel and its block literal, from the operands Invoke and Param.
    fn block(&mut self, operands: &[Id]) -> Result<[Value<'a>; 2]> {
        let kernel = self.enqueued_function(operands[0])?.value();
        Ok([kernel.constant_cast(self.context.pointer(space::GENERIC)), self.generic_pointer(operands[1])?])
    }

    fn enqueue_kernel(&mut self, operands: &[Id]) -> Result<Value<'a>> {
        let (queue, flags) = (
            self.handle_argument(operands[0], Op::TypeQueue)?,
            self.integer_argument(operands[1], 32, Sign::Signed)?,
        );
        let mut values = vec![queue.value, flags.value, self.by_reference(operands[2])?];
        let has_events = !self.value(operands[3])?.is_zero() || !self.value(operands[5])?.is_zero();
        if has_events {
            values.push(self.integer_argument(operands[3], 32, Sign::Unsigned)?.value);
            values.extend([self.generic_pointer(operands[4])?, self.generic_pointer(operands[5])?]);
        }
        values.extend(self.block(&operands[6..])?);
        let (size_type, mut sizes) = (self.output.layout().size_type(), Vec::new());
        for size in self.values_of(&operands[10..])? {
            let size = if size.ty().is_pointer() { self.build.reload(size_type, size) } else { size };
            sizes.push(self.build.resize(size, size_type, false)?);
        }
        if !sizes.is_empty() {
            let list = self.build.compose(size_type.array(sizes.len() as u64), &sizes)?;
            values.extend([self.build.i32(sizes.len() as u32), self.build.spill(list)?]);
        }
        let form = match (has_events, sizes.is_empty()) {
            (false, true) => "basic",
            (true, true) => "basic_events",
            (false, false) => "varargs",
            (true, false) => "events_varargs",
        };
        self.call_unmangled(
            &format!("__enqueue_kernel_{form}"),
            self.context.int(32),
            &values,
            Effect::Memory,
        )
    }

    pub(super) fn range_dimensions(&self, build: Instruction<'a>) -> Result<u64> {
        let sizes = self.types.type_id(build.operands[0]);
        let ty = self.types.get(self.types.pointee(sizes).unwrap_or(sizes))?;
        let dimensions = if ty.kind() == TypeKind::Array { ty.length() } else { 1 };
        require((1..=3).contains(&dimensions), &[ty]).map(|()| dimensions)
    }

    fn build_range(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (dimensions, ty) =
            (self.range_dimensions(instruction)?, self.types.sized(instruction.result_type)?);
        let size = Sign::Unsigned.spell(self.output.layout().size_type())?;
        let range = self.build.temporary(ty)?;
        let (mut values, mut parameters) = (vec![*range], Vec::new());
        // OpenCL C has the offset first.
        for id in [2, 0, 1].map(|position| instruction.operands[position]) {
            let argument = match dimensions {
                1 => self.size_argument(id)?,
                _ => Argument::pointer(self.by_reference(id)?, size.clone(), true),
            };
            values.push(argument.value);
            parameters.push(argument.spelling);
        }
        let name = builtins::Signature { name: format!("ndrange_{dimensions}D"), parameters }.mangle();
        let signature = super::signature_of(self.context.void(), &values, false);
        let callee = self.library_function(name, signature, Effect::Memory, &[]);
        callee.set_attribute(Slot::Parameter(0), "sret", Attribute::Type(ty));
        self.call_library(callee, &values);
        Ok(self.build.reload(ty, *range))
    }
}

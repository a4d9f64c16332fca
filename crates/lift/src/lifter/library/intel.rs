//! The functions of Intel's OpenCL extensions, and those of FPGA compilers.

use builtins::arbitrary;
use builtins::opencl::intel::{
    BFLOAT_CONVERSIONS, BLOCK_ELEMENTS, BLOCKS, Function, SHUFFLES, SPLIT_BARRIERS,
};
use builtins::space;
use ir::{Attribute, Slot, Value};
use module::spirv::{Op, Scope};
use module::{Id, Instruction, grammar};

use super::{Argument, Effect, name_in};
use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::types::{ImageShape, Sign, is_opencl};
use options::Environment;

/// A function's name and its arguments.
type Call<'a> = (String, Vec<Argument<'a>>);

fn lane_count(ty: ir::Type<'_>) -> String {
    if ty.is_vector() { ty.lanes().to_string() } else { String::new() }
}

impl<'a> Lifter<'a> {
    pub(super) fn intel_function(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        let ty = self.types.result_type(instruction)?;
        if let Some(&(stem, ending, _)) = BFLOAT_CONVERSIONS.iter().find(|row| row.2 == op && is_opencl(ty)) {
            let ([value], count) = (self.operands(instruction)?, lane_count(ty));
            let arguments = vec![self.number_argument(value, Sign::Unsigned)?];
            return self
                .call_mangled(&format!("{stem}{count}{ending}{count}"), ty, arguments, Effect::None)
                .map(Some);
        }
        let splits = |function| matches!(function, Function::SplitBarrier(own, _) if own == op);
        let call = if let Some(name) = name_in(&SHUFFLES, |row| row == op).filter(|_| is_opencl(ty)) {
            Some((name.into(), self.shuffle_arguments(instruction.operands)?))
        } else if let Some(name) = name_in(&SPLIT_BARRIERS, splits) {
            self.split_barrier_arguments(instruction.operands)?.map(|arguments| (name.into(), arguments))
        } else if op == Op::SubgroupBlockPrefetchINTEL {
            self.block_prefetch(instruction)?
        } else {
            self.block_function(instruction, op)?
        };
        call.map(|(name, arguments)| self.call_mangled(&name, ty, arguments, Effect::Convergent)).transpose()
    }

    fn shuffle_arguments(&mut self, operands: &[Id]) -> Result<Vec<Argument<'a>>> {
        let ((data, index), mut arguments) = (operands.split_at(operands.len() - 1), Vec::new());
        for value in self.values_of(data)? {
            arguments.push(self.number_argument(value, Sign::Signed)?);
        }
        arguments.push(self.integer_argument(index[0], 32, Sign::Unsigned)?);
        Ok(arguments)
    }

    /// `None` for scopes that OpenCL C cannot state.
    fn split_barrier_arguments(&mut self, operands: &[Id]) -> Result<Option<Vec<Argument<'a>>>> {
        let (execution, memory, semantics) = (operands[0], operands[1], operands[2]);
        let has_scopes = self.settings.environment != Environment::OpenCl12;
        if self.constant_scope(execution)? != Some(Scope::Workgroup)
            || !has_scopes && !self.is_within_work_group(memory)?
        {
            return Ok(None);
        }
        let mut arguments = vec![self.fence_flags(semantics)?];
        arguments.extend(has_scopes.then(|| self.memory_scope(memory)).transpose()?);
        Ok(Some(arguments))
    }

    /// Any elements with the right number of bytes will do.
    fn block_prefetch(&mut self, instruction: Instruction<'a>) -> Result<Option<Call<'a>>> {
        let (pointer, bytes) =
            (self.pointer(instruction.operands[0])?, self.value(instruction.operands[1])?.as_uint());
        let Some(bytes) = bytes.filter(|bytes| bytes.is_power_of_two() && *bytes <= 64) else {
            return Ok(None);
        };
        // No vector has more than 16 lanes.
        let bits = if bytes <= 16 { 8 } else { 64 };
        let ending = name_in(&BLOCK_ELEMENTS, |row| row == bits).unwrap_or_default();
        let data = self.context.int(bits).vector_or_scalar(8 * bytes as u32 / bits);
        let stem = name_in(&BLOCKS, |row| matches!(row, Function::Prefetch(_))).unwrap_or_default();
        let argument = Argument::pointer(pointer, Sign::Unsigned.spell(data.scalar())?, true);
        Ok(Some((format!("{stem}{ending}{}", lane_count(data)), vec![argument])))
    }

    /// Reads or writes a block.
    fn block_function(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Call<'a>>> {
        let does = |function| match function {
            Function::Block { buffer, image } => buffer == op || image == op,
            other => other == Function::MediaBlock(op),
        };
        let Some(&(stem, function)) = BLOCKS.iter().find(|row| does(row.1)) else { return Ok(None) };
        let (operands, writes) = (instruction.operands, !instruction.form.has_type);
        let stored = writes.then(|| self.value(operands[operands.len() - 1])).transpose()?;
        let data = stored.map_or_else(|| self.types.get(instruction.result_type), |value| Ok(value.ty()))?;
        // Only the plain names exist without cl_intel_subgroups_short.
        let is_media = matches!(function, Function::MediaBlock(_));
        let mut endings =
            BLOCK_ELEMENTS.iter().filter(|row| data.is_int() && is_opencl(data) && row.1 == data.bits());
        let Some(ending) = (if is_media { endings.next() } else { endings.next_back() }) else {
            return Ok(None);
        };
        let Some(source) = self.block_source(operands[0], data, writes)? else { return Ok(None) };
        let mut arguments = vec![source];
        for value in self.values_of(&operands[1..operands.len() - usize::from(writes)])? {
            arguments.push(self.number_argument(value, Sign::Signed)?);
        }
        arguments.extend(stored.map(|value| self.number_argument(value, Sign::Unsigned)).transpose()?);
        // A media block's image comes last.
        arguments.rotate_left(is_media.into());
        Ok(Some((format!("{stem}{}{}", ending.0, lane_count(data)), arguments)))
    }

    fn block_source(&mut self, id: Id, data: ir::Type<'a>, writes: bool) -> Result<Option<Argument<'a>>> {
        let value = self.value(id)?;
        Ok(match value.ty().is_pointer() {
            true => Some(Argument::pointer(value, Sign::Unsigned.spell(data.scalar())?, !writes)),
            false => ImageShape::of(self.survey.definition(self.types.type_id(id)))
                .map(|image| Argument { value, spelling: image.spelling() }),
        })
    }

    /// Such as `intel_arbitrary_float_add.i14.i13.i15`. A result of more than 64 bits comes back through a pointer.
    pub(super) fn arbitrary_precision(
        &mut self,
        instruction: Instruction<'a>,
        _: Op,
    ) -> Result<Option<Value<'a>>> {
        let Some(mut name) = arbitrary::function_name(instruction.form) else { return Ok(None) };
        let (ty, mut arguments) = (self.types.sized(instruction.result_type)?, Vec::new());
        let mut types = vec![ty];
        for (position, (operand, &word)) in
            instruction.form.operands.iter().zip(instruction.operands).enumerate()
        {
            arguments.push(match grammar::is_id(operand.kind) {
                true => self.value(word).inspect(|value| types.push(value.ty()))?,
                false if arbitrary::sign_position(instruction.form) == Some(position) => {
                    self.context.int(1).uint((word != 0).into())
                }
                false => self.build.i32(word),
            });
        }
        require(types.iter().all(|ty| ty.is_int() && !ty.is_vector()), &types)?;
        name.extend(types.iter().map(|ty| format!(".{ty}")));
        if ty.bits() <= 64 {
            return self.call_unmangled(&name, ty, &arguments, Effect::None).map(Some);
        }
        let variable = *self.build.temporary(ty)?;
        arguments.insert(0, self.build.in_space(variable, space::GENERIC)?);
        let call = self.call_unmangled(&name, self.context.void(), &arguments, Effect::Memory)?;
        let callee = call.as_instruction().map(ir::Instruction::called_value);
        callee
            .into_iter()
            .chain([call])
            .for_each(|holder| holder.set_attribute(Slot::Parameter(0), "sret", Attribute::Type(ty)));
        Ok(Some(self.build.reload(ty, variable)))
    }
}

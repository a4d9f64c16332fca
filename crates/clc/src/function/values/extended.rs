//! The OpenCL.std instructions that are functions of numbers.

use builtins::opencl::math::{OVERLOADED, Pointee, function_name, is_lanewise, pointer_operand};
use module::grammar::OPENCL_STD;
use module::spirv::OpenclStd100Op as Std;
use module::{Id, Instruction};

use super::arithmetic::from_signed;
use crate::function::memory::access::Access;
use crate::function::{Body, matched, mismatch};
use crate::types::{Kind, Num, Space};
use crate::{Result, inexpressible};

fn is_signed(function: Std) -> bool {
    OVERLOADED.iter().any(|row| row.1.signed == function)
}

/// The type that C needs for the operand at `position`, given the type of the result and that of the first
/// operand. `None` if the function has no such result.
fn operand_type(function: Std, position: usize, result: Num, first: Num, own: Num) -> Option<Num> {
    use Std::*;
    let is_integer = (s_abs..=u_mul24).contains(&function) || function >= u_abs;
    let only_if = |holds: bool, ty: Num| holds.then_some(ty);
    let is_float = result.kind == Kind::Float;
    match (function, position) {
        (ilogb, _) => {
            only_if(result == Num::UINT.with_lanes(first.lanes) && first.kind == Kind::Float, first)
        }
        (nan, _) => only_if(is_float, result.unsigned()),
        (ldexp | pown | rootn, 1) => Some(Num::INT.with_lanes(result.lanes)),
        (select, 2) | (shuffle, 1) | (shuffle2, 2) => Some(result.unsigned()),
        (select | bitselect, _) => Some(result),
        (shuffle | shuffle2, _) => only_if(
            first.lanes.is_power_of_two() && own.is_vector() && result.lanes != 3,
            result.with_lanes(first.lanes),
        ),
        (distance | length | fast_distance | fast_length, _) => {
            only_if(is_float && !result.is_vector() && first.lanes <= 4, result.with_lanes(first.lanes))
        }
        (s_upsample | u_upsample, _) => {
            let half = result.with_bits(result.bits / 2).signed_if(function == s_upsample && position == 0);
            only_if(result.kind == Kind::Integer && result.bits > 8, half)
        }
        _ if is_integer => only_if(result.kind == Kind::Integer, result.signed_if(is_signed(function))),
        _ => only_if(is_float, result),
    }
}

impl Body<'_, '_> {
    pub fn extended(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let set = self.program.module.extended_set(instruction.operands[0]).unwrap_or_default();
        let function = Std::from_u32(instruction.operands[1]).filter(|_| set == OPENCL_STD);
        let function =
            function.ok_or_else(|| inexpressible(format_args!("the instructions of the set {set:?}")))?;
        let operands = &instruction.operands[2..];
        match (function, pointer_operand(function)) {
            (Std::printf, _) => self.printf(instruction, operands),
            (Std::prefetch, _) => self.prefetch(operands),
            (_, Some((position, Pointee::Lane | Pointee::Half))) => {
                self.vector_access(instruction, function, position)
            }
            (_, output) => {
                let text = self.function_of_numbers(instruction, function, output)?;
                self.define(instruction, &text).map(drop)
            }
        }
    }

    fn function_of_numbers(
        &mut self,
        instruction: Instruction<'_>,
        function: Std,
        output: Option<(usize, Pointee)>,
    ) -> Result<String> {
        let result = self.result_type(instruction)?;
        self.program.types.layout(result)?;
        let result = result
            .number()
            .filter(|ty| ty.kind != Kind::Bool)
            .ok_or_else(|| mismatch("the result is not a number"))?;
        let operands = &instruction.operands[2..];
        let declared =
            module::grammar::extended(OPENCL_STD, function as u32).map_or(0, |row| row.operands.len());
        matched(operands.len() == declared, "the number of operands is wrong")?;
        let inputs = &operands[..output.map_or(operands.len(), |(position, _)| position)];
        let mut arguments = self.arguments(function, inputs, result)?;
        let name = function_name(function);
        if let Some((position, pointee)) = output {
            // Through a variable, the pointer may have any address space and alias anything.
            let held = if pointee == Pointee::Ints { Num::UINT.with_lanes(result.lanes) } else { result };
            let given = held.signed_if(pointee == Pointee::Ints);
            let second = self.temporary(given, "");
            arguments.push(format!("&{second}"));
            let first = self.temporary(result, &format!("{name}({})", arguments.join(", ")));
            self.write(
                operands[position],
                held.into(),
                &given.reinterpret(&second, held),
                Access::default(),
            )?;
            return Ok(first);
        }
        let (call, value) = (format!("{name}({})", arguments.join(", ")), &arguments[0]);
        Ok(match function {
            // OpenCL C 1.2 lacks it.
            Std::ctz => format!("popcount(({result})(~{value} & ({value} - {})))", result.splat("1")),
            Std::s_abs | Std::s_abs_diff => call,
            _ if is_signed(function) || function == Std::ilogb => from_signed(result, &call),
            _ => call,
        })
    }

    fn arguments(&self, function: Std, inputs: &[Id], result: Num) -> Result<Vec<String>> {
        let wrong = || mismatch(format_args!("{function:?} does not take these operands"));
        let mut first = None;
        let argument = |(position, &id)| {
            let value = self.value(id)?;
            let own = value.ty.number().ok_or_else(wrong)?;
            let wanted =
                operand_type(function, position, result, *first.get_or_insert(own), own).ok_or_else(wrong)?;
            let held = if wanted.kind == Kind::Signed { wanted.unsigned() } else { wanted };
            match own {
                _ if own == held => Ok(own.reinterpret(&value.text, wanted)),
                // OpenCL C has these overloads, and some producers leave the scalar as it is.
                _ if own == held.lane() && is_lanewise(function) => {
                    Ok(wanted.splat(&own.reinterpret(&value.text, wanted.lane())))
                }
                _ => Err(wrong()),
            }
        };
        inputs.iter().enumerate().map(argument).collect()
    }

    fn prefetch(&mut self, operands: &[Id]) -> Result<()> {
        let (types, (pointer, _)) = (&self.program.types, self.pointer(operands[0])?);
        if pointer.space == Space::Global {
            let size = types.layout(types.pointee(pointer)).map_or(1, |layout| layout.size);
            let (bytes, count) = (self.pointing_to(operands[0], "const uchar")?, self.integer(operands[1])?);
            self.line(format_args!("prefetch({bytes}, (size_t){count} * {size});"));
        }
        Ok(())
    }
}

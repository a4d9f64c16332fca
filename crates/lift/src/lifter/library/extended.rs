//! OpenCL.std.

use builtins::friendly::{Conversion, extended_name};
use builtins::opencl::math::{OVERLOADED, Pointee, function_name, pointer_operand};
use builtins::opencl::memory::VECTOR_ACCESSES;
use builtins::{Number, Signature, Type as Spelling, space};
use ir::{Type, Value};
use module::grammar::{self, OPENCL_STD, OperandKind};
use module::spirv::{FPRoundingMode, OpenclStd100Op as Std};
use module::{Diagnostic, Id, Instruction};

use super::{Argument, Effect, signature_of};
use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::types::{CHAR, Sign, is_opencl};

/// Whether operand `position` is read as unsigned.
fn reads_unsigned(number: Std, position: usize) -> bool {
    match number {
        Std::nan => true,
        Std::s_upsample | Std::shuffle => position == 1,
        Std::shuffle2 => position == 2,
        _ => OVERLOADED.iter().any(|row| row.1.unsigned == number),
    }
}

/// The position of the operand that is a `size_t`.
fn size_operand(number: Std) -> Option<usize> {
    match pointer_operand(number)? {
        (_, Pointee::Any) => Some(1),
        (position, Pointee::Lane | Pointee::Half) => Some(position - 1),
        _ => None,
    }
}

/// Whether this is a `vload`, whose offset comes first.
fn is_load(number: Std) -> bool {
    size_operand(number) == Some(0)
}

impl<'a> Lifter<'a> {
    pub(super) fn extended_instruction(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (set, operands) =
            (self.survey.input.extended_set(instruction.operands[0]), &instruction.operands[2..]);
        let known = Std::from_u32(instruction.operands[1])
            .zip(grammar::extended(OPENCL_STD, instruction.operands[1]));
        let (number, form) = known.filter(|_| set == Some(OPENCL_STD)).ok_or_else(|| {
            Diagnostic::unsupported(format!(
                "the instruction set '{}' is not supported",
                set.unwrap_or_default()
            ))
        })?;
        let ty = self.types.result_type(instruction)?;
        if number == Std::printf {
            return self.printf(ty, operands);
        }
        if operands.len() != form.operands.len() {
            return Err(Diagnostic::invalid(format!(
                "{} takes {} operands",
                form.opname,
                form.operands.len()
            )));
        }
        // A lane count or a rounding mode may come last.
        let has_literal = form.operands.last().is_some_and(|last| last.kind != OperandKind::IdRef);
        let (ids, literal) = operands.split_at(operands.len() - usize::from(has_literal));
        let mut arguments = Vec::with_capacity(operands.len());
        for position in 0..ids.len() {
            arguments.push(self.extended_argument(number, ty, ids, position)?);
        }
        let first = arguments[0].value;
        let is_plain = |ty: Type<'_>| ty.is_void() || ty.is_pointer() || is_opencl(ty);
        let has_opencl = self.settings.targets_opencl()
            && !self.is_rounded_for_opencl(instruction)
            && is_plain(ty)
            && arguments.iter().all(|argument| is_plain(argument.value.ty()));
        let effect = if pointer_operand(number).is_some() { Effect::Memory } else { Effect::None };
        let call = match number {
            // A NaN or an infinity gives some value, where `nnan` and `ninf` would give poison.
            Std::fmin_common if has_opencl => {
                self.build.float_intrinsic("minnum", &[first, arguments[1].value])?
            }
            Std::fmax_common if has_opencl => {
                self.build.float_intrinsic("maxnum", &[first, arguments[1].value])?
            }
            _ if has_opencl => {
                let name = opencl_name(number, if ty.is_void() { first.ty() } else { ty }, literal);
                self.call_mangled(&name, ty, arguments, effect)?
            }
            _ => {
                for &literal in literal {
                    arguments.push(self.number_argument(self.build.i32(literal), Sign::Signed)?);
                }
                let name = self.friendly_extended_name(number, instruction.result_type)?;
                self.call_mangled(&name, ty, arguments, effect)?
            }
        };
        self.with_fast_math(instruction, call, first)
    }

    /// It tells the result's type where the arguments do not.
    fn friendly_extended_name(&self, number: Std, result: Id) -> Result<String> {
        let mut name = extended_name(number);
        if is_load(number) || (number == Std::nan && !is_opencl(self.types.get(result)?)) {
            name += &self.result_ending(result, Sign::Signed)?;
        }
        Ok(name)
    }

    fn extended_argument(
        &mut self,
        number: Std,
        result: Type<'a>,
        ids: &[Id],
        position: usize,
    ) -> Result<Argument<'a>> {
        let id = ids[position];
        if size_operand(number) == Some(position) {
            return self.size_argument(id);
        }
        let Some((_, pointee)) = pointer_operand(number).filter(|operand| operand.0 == position) else {
            let value = self.value(id)?;
            return self.number_argument(value, Sign::unsigned_if(reads_unsigned(number, position)));
        };
        let spelling = match pointee {
            Pointee::Result => Sign::Signed.spell(result)?,
            Pointee::Ints => Sign::Signed.spell(result.with_int(32))?,
            Pointee::Lane if is_load(number) => Sign::Signed.spell(result.scalar())?,
            Pointee::Lane => Sign::Signed.spell(self.value(ids[0])?.ty().scalar())?,
            Pointee::Half => Spelling::Scalar(Number::Float(16)),
            _ => self.element_spelling(id).unwrap_or(CHAR),
        };
        Ok(Argument::pointer(self.pointer(id)?, spelling, is_load(number) || pointee == Pointee::Any))
    }

    /// What the pointer `id` points to, if that is a type of OpenCL C's numbers.
    pub(super) fn element_spelling(&self, id: Id) -> Option<Spelling> {
        let element = self.types.get(self.infer_pointee(id)?).ok().filter(|&element| is_opencl(element))?;
        Sign::Signed.spell(element).ok()
    }

    fn printf(&mut self, ty: Type<'a>, operands: &[Id]) -> Result<Value<'a>> {
        let (format, values) = (self.pointer(operands[0])?, self.values_of(operands)?);
        require(ty == self.context.int(32), &[ty])?;
        let name = if self.settings.targets_opencl() && format.ty().space() == space::CONSTANT {
            function_name(Std::printf)
        } else {
            let parameters = vec![Argument::pointer(format, CHAR, false).spelling, Spelling::Ellipsis];
            Signature { name: extended_name(Std::printf), parameters }.mangle()
        };
        let callee = self.library_function(name, signature_of(ty, &[format], true), Effect::Memory, &[]);
        Ok(self.call_library(callee, &values))
    }

    /// Counts bytes, so it prefetches `char`s.
    pub(super) fn untyped_prefetch(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (pointer, bytes) =
            (self.pointer(instruction.operands[0])?, self.size_argument(instruction.operands[1])?);
        let name = if self.settings.targets_opencl() {
            function_name(Std::prefetch)
        } else {
            extended_name(Std::prefetch)
        };
        self.call_mangled(
            &name,
            self.context.void(),
            vec![Argument::pointer(pointer, CHAR, true), bytes],
            Effect::Memory,
        )
    }
}

/// `data` is the type that a vector access loads or stores; its `literal` may be a rounding mode.
fn opencl_name(number: Std, data: Type<'_>, literal: &[u32]) -> String {
    let Some(&(stem, has_lanes, is_rounded, _)) = VECTOR_ACCESSES.iter().find(|row| row.3 == number) else {
        return function_name(number);
    };
    let lanes = if has_lanes && data.is_vector() { data.lanes().to_string() } else { String::new() };
    let rounding = literal.first().filter(|_| is_rounded).and_then(|&mode| FPRoundingMode::from_u32(mode));
    format!("{stem}{lanes}{}", Conversion { saturated: false, rounding }.suffix())
}

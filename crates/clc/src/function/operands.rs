//! Operands as text, with their types checked.

use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};

use super::{Body, Text, Value, matched, mismatch};
use crate::constants::Data;
use crate::instructions::declarations;
use crate::types::{Kind, Num, Pointer, Space, Ty};
use crate::{Result, inexpressible};

impl Body<'_, '_> {
    pub(super) fn value(&self, id: Id) -> Result<Value> {
        if let Some(value) = self.values.get(&id) {
            return Ok(value.clone());
        }
        let program = self.program;
        let Some(constant) = program.constants.get(id).filter(|constant| !constant.is_computed) else {
            return Err(self.why_no_value(id));
        };
        let ty = constant.ty;
        program.types.layout(ty)?;
        let text = match (&constant.data, ty) {
            (Data::Parts(_), Ty::Aggregate(_)) => {
                let address =
                    self.object_address(id, &program.name(id, "c"), ty, Space::Constant, Some(id))?;
                address.strip_prefix('&').map_or_else(|| format!("*{address}"), String::from)
            }
            _ => program.literal(constant, ty)?,
        };
        Ok(Value::new(ty, text))
    }

    fn why_no_value(&self, id: Id) -> Diagnostic {
        let (program, types) = (self.program, &self.program.types);
        let ty = types.of_value(id).unwrap_or(Ty::Void);
        let held = ty.pointer().map_or(ty, |pointer| types.pointee(pointer));
        match program.module.definition(id) {
            _ if held.is_handle() || matches!(held, Ty::SampledImage(_)) => {
                inexpressible("this use of an image, sampler or pipe")
            }
            Some(found) if found.opcode() == Op::Function => inexpressible("a pointer to a function"),
            Some(found) if found.form.has_type && Some(found.offset) < self.function.body => {
                let is_local =
                    matches!(found.op(), Some(Op::FunctionParameter | Op::Phi)) || self.is_in_a_function(id);
                let text = program.module.place(found).instruction.unwrap_or_default();
                match is_local {
                    true => Diagnostic::invalid(format!("%{id} belongs to another function")),
                    false => inexpressible(format_args!("the operand {text}")),
                }
            }
            _ => Diagnostic::invalid(format!("%{id} is not a value that is defined before its use")),
        }
    }

    fn is_in_a_function(&self, id: Id) -> bool {
        !declarations(self.program.module).any(|next| next.result == id)
    }

    /// In a function, the type of a handle that can be one of several is that of its selector.
    pub(super) fn result_type(&self, instruction: Instruction<'_>) -> Result<Ty> {
        match self.handles.has_selector(instruction.result) {
            true => Ok(Num::UINT.into()),
            false => self.program.types.get(instruction.result_type),
        }
    }

    pub(super) fn result_number(&self, instruction: Instruction<'_>, kind: Kind) -> Result<Num> {
        self.number_type(self.result_type(instruction)?, kind, "the result")
    }

    pub(super) fn result_pointer(&self, instruction: Instruction<'_>) -> Result<Pointer> {
        let ty = self.result_type(instruction)?;
        self.program.types.layout(ty)?;
        ty.pointer().ok_or_else(|| mismatch("the result is not a pointer"))
    }

    /// Checks that the result is a scalar of `kind`.
    pub(super) fn result_scalar(&self, instruction: Instruction<'_>, kind: Kind) -> Result<Num> {
        let result = self.result_number(instruction, kind)?;
        matched(!result.is_vector(), "the result is a vector")?;
        Ok(result)
    }

    fn number_type(&self, ty: Ty, kind: Kind, what: impl std::fmt::Display) -> Result<Num> {
        self.program.types.layout(ty)?;
        let number = ty.number().filter(|number| number.kind == kind);
        number.ok_or_else(|| mismatch(format_args!("{what} is no {} scalar or vector", kind.described())))
    }

    /// The operand `id`, which must have the type `ty`, apart from what a pointer points to.
    pub(super) fn typed(&self, id: Id, ty: impl Into<Ty>) -> Result<Text> {
        let (value, ty) = (self.value(id)?, ty.into());
        match (value.ty, ty) {
            _ if value.ty == ty => Ok(value.text),
            (Ty::Pointer(from), Ty::Pointer(to)) if from.space == to.space => {
                Ok(format!("({}){}", self.program.types.spell(ty)?, value.text).into())
            }
            _ if self.program.types.of_value(id) == Some(ty) => {
                Err(inexpressible("this use of a built-in that is declared outside the Input storage class"))
            }
            _ => Err(mismatch(format_args!("%{id} is not of type {}", self.program.types.spell(ty)?))),
        }
    }

    /// The first two operands, both of type `ty`.
    pub(super) fn pair(&self, instruction: Instruction<'_>, ty: Num) -> Result<(Text, Text)> {
        Ok((self.typed(instruction.operands[0], ty)?, self.typed(instruction.operands[1], ty)?))
    }

    pub(super) fn number(&self, id: Id, kind: Kind) -> Result<(Num, Text)> {
        let value = self.value(id)?;
        Ok((self.number_type(value.ty, kind, format_args!("%{id}"))?, value.text))
    }

    /// An operand of `kind` with as many lanes as `like`.
    pub(super) fn lanes_like(&self, id: Id, kind: Kind, like: Num) -> Result<(Num, Text)> {
        let (number, text) = self.number(id, kind)?;
        matched(number.lanes == like.lanes, "the operands and the result differ in their lanes")?;
        Ok((number, text))
    }

    /// A scalar integer of any width.
    pub(super) fn integer(&self, id: Id) -> Result<Text> {
        Ok(self.lanes_like(id, Kind::Integer, Num::UINT)?.1)
    }

    /// A scalar integer of any width, taken as signed.
    pub(super) fn signed_integer(&self, id: Id) -> Result<String> {
        let (number, text) = self.lanes_like(id, Kind::Integer, Num::UINT)?;
        let known = self.program.constants.known_signed(id).filter(|&value| value != i64::MIN);
        Ok(known.map_or_else(|| number.as_signed(&text), |value| value.to_string()))
    }

    pub(super) fn pointer(&self, id: Id) -> Result<(Pointer, Value)> {
        let value = self.value(id)?;
        let pointer = value.ty.pointer().ok_or_else(|| mismatch(format_args!("%{id} is not a pointer")))?;
        Ok((pointer, value))
    }

    /// The pointer `id`, cast to point to the type that is spelled `pointee`.
    pub(super) fn pointing_to(&self, id: Id, pointee: impl std::fmt::Display) -> Result<String> {
        let (pointer, value) = self.pointer(id)?;
        Ok(format!("({} {pointee} *){}", pointer.space.keyword(), value.text))
    }

    /// A pointer that can become a generic one, cast to point to the type that is spelled `pointee`.
    pub(super) fn generic_pointer(&self, id: Id, pointee: &str) -> Result<String> {
        let (pointer, value) = self.pointer(id)?;
        matched(pointer.space != Space::Constant, "the pointer is not generic")?;
        Ok(format!("(generic {pointee} *){}", value.text))
    }
}

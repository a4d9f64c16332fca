//! The arguments of mangled calls, converted to the types that the library declares.

use builtins::{Type as Spelling, space};
use ir::Value;
use module::Id;
use module::spirv::Op;

use crate::Result;
use crate::checks::mismatch;
use crate::lifter::Lifter;
use crate::types::{Sign, opencl_handle};

/// A value, with its type as the callee's mangled name has it.
#[derive(Clone)]
pub(crate) struct Argument<'a> {
    pub(super) value: Value<'a>,
    pub(super) spelling: Spelling,
}

impl<'a> Argument<'a> {
    pub(super) fn pointer(value: Value<'a>, pointee: Spelling, is_const: bool) -> Self {
        Self { value, spelling: Spelling::qualified_pointer(pointee, value.ty().space(), is_const, false) }
    }
}

impl<'a> Lifter<'a> {
    pub(crate) fn number_argument(&self, value: Value<'a>, sign: Sign) -> Result<Argument<'a>> {
        Ok(Argument { value, spelling: sign.spell(value.ty())? })
    }

    /// The integer `id` as a scalar of `bits` bits.
    pub(super) fn integer_argument(&mut self, id: Id, bits: u32, sign: Sign) -> Result<Argument<'a>> {
        let value = self.value(id)?;
        self.number_argument(self.build.resize(value, self.context.int(bits), sign == Sign::Signed)?, sign)
    }

    pub(super) fn size_argument(&mut self, id: Id) -> Result<Argument<'a>> {
        self.integer_argument(id, self.output.layout().pointer_bits(0), Sign::Unsigned)
    }

    /// An opaque value of the type that `op` declares.
    pub(super) fn handle_argument(&mut self, id: Id, op: Op) -> Result<Argument<'a>> {
        let value = self.value(id)?;
        match self.survey.definition(self.types.type_id(id)).opcode() == op {
            true => Ok(Argument { value, spelling: opencl_handle(op) }),
            false => Err(mismatch(&[value.ty()])),
        }
    }

    /// The pointer `id`, cast to the generic address space.
    pub(super) fn generic_pointer(&mut self, id: Id) -> Result<Value<'a>> {
        let pointer = self.pointer(id)?;
        self.build.in_space(pointer, space::GENERIC)
    }
}

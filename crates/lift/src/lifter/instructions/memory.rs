//! Loads, stores, copies and the stack.

use builtins::space;
use ir::{Type, TypeKind, Value};
use module::spirv::{MemoryAccess, Op};
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::metadata::Nodes;
use crate::words::{after_memory_operands, alignment};

/// How one pointer is accessed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Access {
    alignment: Option<u32>,
    is_volatile: bool,
    is_nontemporal: bool,
}

impl<'a> Lifter<'a> {
    /// Reads the memory operands at the start of `words`.
    #[inline]
    fn access(&self, pointer: Id, words: &[u32]) -> Access {
        let mask = MemoryAccess::from_bits_retain(words.first().copied().unwrap_or(0));
        let stated = if mask.contains(MemoryAccess::ALIGNED) { alignment(words[1]) } else { None };
        Access {
            alignment: stated.or(self.survey.accesses.may_be_unaligned(pointer).then_some(1)),
            is_volatile: mask.contains(MemoryAccess::VOLATILE) || self.survey.accesses.is_volatile(pointer),
            is_nontemporal: mask.contains(MemoryAccess::NONTEMPORAL),
        }
    }

    #[inline]
    fn finish_access(&self, built: ir::Instruction<'a>, access: Access) -> Value<'a> {
        if access.is_volatile {
            built.set_volatile(true);
        }
        if access.is_nontemporal {
            built.set_metadata("nontemporal", self.context.metadata_node(&[self.context.number_node(1)]));
        }
        *built
    }

    /// The address `id`, which if it is typed must point to `ty`.
    #[inline]
    fn pointer_to(&mut self, id: Id, ty: Type<'a>) -> Result<Value<'a>> {
        let pointer = self.pointer(id)?;
        match self.types.pointee(self.types.type_id(id)).map(|pointee| self.types.get(pointee)).transpose()? {
            Some(pointee) if pointee != ty => {
                Err(Diagnostic::invalid(format!("mismatched types: %{id} points to {pointee}, not to {ty}")))
            }
            _ => Ok(pointer),
        }
    }

    pub(super) fn load(&mut self, instruction: Instruction<'a>) -> Result<Option<Value<'a>>> {
        let (id, ty) = (instruction.operands[0], self.types.sized(instruction.result_type)?);
        if self.values.is_late(id) {
            if let Some(sampler) = self.constant_sampler(id) {
                return self.sampler(sampler).map(Some);
            }
            if self.is_read_by_call(id) && self.built_in_type(id)? == ty {
                if !self.is_read_by_lane(id)? {
                    return self.read_built_in(id).map(Some);
                }
                self.values.postpone(instruction.result);
                return Ok(None);
            }
        }
        let (pointer, access) = (self.pointer_to(id, ty)?, self.access(id, &instruction.operands[1..]));
        let alignment = access.alignment.unwrap_or_else(|| self.output.layout().alignment(ty));
        let load = self.finish_access(self.build.llvm().load(ty, pointer, alignment), access);
        self.scopes.attach_stated(load, &instruction.operands[1..]);
        Ok(Some(load))
    }

    pub(super) fn store(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (id, value) = (instruction.operands[0], self.value(instruction.operands[1])?);
        let (pointer, access) =
            (self.pointer_to(id, value.ty())?, self.access(id, &instruction.operands[2..]));
        let alignment = access.alignment.unwrap_or_else(|| self.output.layout().alignment(value.ty()));
        let store = self.finish_access(self.build.llvm().store(value, pointer, alignment), access);
        self.scopes.attach_stated(store, &instruction.operands[2..]);
        Ok(store)
    }

    pub(super) fn copy_memory(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let (operands, layout) = (instruction.operands, self.output.layout());
        let (target, source) = (self.pointer(operands[0])?, self.pointer(operands[1])?);
        let (bytes, natural, words) = if op == Op::CopyMemorySized {
            (self.value(operands[2])?, 1, &operands[3..])
        } else {
            let ty = self.types.pointee_of(operands[0]).or_else(|_| self.types.pointee_of(operands[1]))?;
            self.pointer_to(operands[1], ty)?;
            (layout.size_type().uint(layout.store_size(ty)), layout.alignment(ty), &operands[2..])
        };
        require(bytes.ty().kind() == TypeKind::Int, &[bytes.ty()])?;
        // One set of memory operands holds for both pointers.
        let second = Some(after_memory_operands(words)).filter(|rest| !rest.is_empty()).unwrap_or(words);
        let (write, read) = (self.access(operands[0], words), self.access(operands[1], second));
        let copy = self.copy((target, write), (source, read), bytes, natural);
        if second == words {
            self.scopes.attach_stated(*copy, words);
        }
        Ok(*copy)
    }

    /// `natural` is the alignment of a side that has no other.
    fn copy(
        &self,
        (target, write): (Value<'a>, Access),
        (source, read): (Value<'a>, Access),
        bytes: Value<'a>,
        natural: u32,
    ) -> ir::Instruction<'a> {
        let aligned = |pointer, access: Access| (pointer, access.alignment.unwrap_or(natural));
        let copy = self.build.llvm().memcpy(aligned(target, write), aligned(source, read), bytes);
        if write.is_volatile || read.is_volatile {
            const IS_VOLATILE: u32 = 3;
            copy.set_operand(IS_VOLATILE, self.context.int(1).uint(1));
        }
        copy
    }

    /// What to pass for the ByVal `parameter`. LLVM's own copy is not volatile, and takes its source to be aligned.
    pub(super) fn by_value(&mut self, argument: Id, parameter: Id) -> Result<Value<'a>> {
        let (pointer, read) = (self.pointer(argument)?, self.access(argument, &[]));
        if read == Access::default() {
            return Ok(pointer);
        }
        let (ty, layout) = (self.types.pointee_of(parameter)?, self.output.layout());
        let copy = self.build.temporary(ty)?;
        copy.set_alignment(copy.alignment().max(self.values.stated_alignment(parameter)?.unwrap_or(1)));
        let bytes = layout.size_type().uint(layout.store_size(ty));
        self.copy((*copy, Access::default()), (pointer, read), bytes, layout.alignment(ty));
        self.build.in_space(*copy, pointer.ty().space())
    }

    /// Variable-length arrays.
    pub(super) fn dynamic_stack(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let (operands, private) = (instruction.operands, self.context.pointer(space::PRIVATE));
        let (element, length) = match op {
            Op::SaveMemoryINTEL => return Ok(self.build.llvm().intrinsic("stacksave", &[private], &[])),
            Op::RestoreMemoryINTEL => {
                let saved = self.pointer(operands[0])?;
                return Ok(self.build.llvm().intrinsic("stackrestore", &[saved.ty()], &[saved]));
            }
            Op::VariableLengthArrayINTEL => {
                (self.types.pointee_of(instruction.result)?, self.value(operands[0])?)
            }
            _ => (self.types.sized(operands[0])?, self.value(operands[1])?),
        };
        require(length.ty().kind() == TypeKind::Int, &[length.ty()])?;
        let stated = self.values.stated_alignment(instruction.result)?;
        Ok(*self.build.llvm().alloca(
            element,
            Some(length),
            stated.unwrap_or(self.output.layout().alignment(element)),
        ))
    }
}

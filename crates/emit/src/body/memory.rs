//! Variables, addresses, loads, stores and copies.

use ir::{Attribute, Instruction, List, Slot, Type, TypeKind};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{Decoration, MemoryAccess, Op, StorageClass};
use module::{Id, Operand, Version};

use super::{Body, NOTHING};
use crate::pointees::indexed_type;
use crate::{Result, Typed};

fn access(is_volatile: bool, alignment: u32) -> [Operand; 2] {
    let mask =
        if is_volatile { MemoryAccess::ALIGNED | MemoryAccess::VOLATILE } else { MemoryAccess::ALIGNED };
    [mask.into(), LiteralBit32(alignment)]
}

/// A driver aligns a scalar or a vector to its size without being told.
fn is_natural_alignment(ty: Type<'_>, size: u64, alignment: u32) -> bool {
    !ty.is_aggregate() && size == u64::from(alignment)
}

impl<'c> Body<'_, 'c> {
    pub(super) fn variable(&mut self, alloca: Instruction<'c>) -> Result<Typed> {
        let contents = alloca.allocated_type();
        let shape = self.pointees.shape(*alloca);
        let variable = if alloca.operand(0).as_uint() != Some(1) {
            self.counted_variable(alloca)?
        } else if contents.is_pointer() && shape.is_known() {
            let ty = self.emitter.shaped_type(alloca.ty(), &shape)?;
            self.push(Op::Variable, ty, &[StorageClass::Function.into()])
        } else {
            self.emitter.ty(contents).map(|contents| self.variable_of(contents))?
        };
        if !is_natural_alignment(contents, self.emitter.layout.size(contents), alloca.alignment()) {
            self.emitter.decorate(variable.id, Decoration::Alignment, &[LiteralBit32(alloca.alignment())]);
        }
        Ok(variable)
    }

    fn variable_of(&mut self, contents: Id) -> Typed {
        let ty = self.emitter.pointer_type(builtins::space::PRIVATE, contents);
        match self.emitter.is_untyped {
            true => self.push(Op::UntypedVariableKHR, ty, &[StorageClass::Function.into(), IdRef(contents)]),
            false => self.push(Op::Variable, ty, &[StorageClass::Function.into()]),
        }
    }

    /// An array whose length is a specialization constant, or is known only at run time.
    fn counted_variable(&mut self, alloca: Instruction<'c>) -> Result<Typed> {
        let (element, count) = (self.emitter.ty(alloca.allocated_type())?, alloca.operand(0));
        if let Some(call) = passes::specialized_count(self.emitter.analyses, alloca) {
            let length = self.specialization_constant(call)?.id;
            let array = self.emitter.out.intern(Op::TypeArray, None, &[IdRef(element), IdRef(length)]);
            return Ok(self.variable_of(array));
        }
        let (ty, count) =
            (self.emitter.pointer_type(builtins::space::PRIVATE, element), self.operand(count)?);
        Ok(match self.emitter.is_untyped {
            true => self.push(Op::UntypedVariableLengthArrayINTEL, ty, &[IdRef(element), count]),
            false => self.push(Op::VariableLengthArrayINTEL, ty, &[count]),
        })
    }

    pub(super) fn load(&mut self, load: Instruction<'c>) -> Result<Typed> {
        let ty = self.inferred_type(load)?;
        let address = self.pointer_id(load.operand(0), ty)?;
        let ([mask, alignment], scopes) = self.memory_operands(load);
        let id = self.emitter.out.id();
        self.push_access(Op::Load, [ty, id, address, mask, alignment], &scopes);
        Ok(Typed { id, ty })
    }

    pub(super) fn store(&mut self, store: Instruction<'c>) -> Result<Typed> {
        let (stored, address) = (store.operand(0), store.operand(1));
        // Null can be given the type that is there, which saves a cast of the address.
        let held = (stored.ty().is_pointer() && stored.is_zero())
            .then(|| self.emitter.pointee_types.get(&self.values.get(&address)?.ty).copied());
        let ty = match held.flatten().filter(|&held| self.emitter.is_pointer_in(held, stored.ty().space())) {
            Some(held) => held,
            None => self.value(stored)?.ty,
        };
        let (value, address) = (self.value_as(stored, ty)?, self.pointer_id(address, ty)?);
        let ([mask, alignment], scopes) = self.memory_operands(store);
        self.push_access(Op::Store, [address, value, mask, alignment], &scopes);
        Ok(NOTHING)
    }

    fn push_access<const COUNT: usize>(&mut self, op: Op, words: [u32; COUNT], scopes: &[Operand]) {
        if scopes.is_empty() { self.code.push_words(op, words) } else { self.code.push(op, &words, scopes) }
    }

    pub(super) fn access_chain(&mut self, gep: Instruction<'c>) -> Result<Typed> {
        let (source, indexed) = (self.emitter.ty(gep.source_type())?, self.emitter.ty(indexed_type(gep))?);
        let mut operands = List::from_iter([self.pointer_to(gep.operand(0), source)?]);
        let mut outer: Option<Type<'c>> = None;
        for index in gep.operands().skip(1) {
            // A member's number must be an OpConstant, even where other zeros are OpConstantNull.
            operands.push(match outer.filter(|outer| outer.kind() == TypeKind::Struct && index.is_zero()) {
                Some(_) => IdRef(self.emitter.literal_zero(index.ty())?),
                None => self.operand(index)?,
            });
            outer = Some(outer.map_or(gep.source_type(), |outer| outer.member(index.as_uint().unwrap_or(0))));
        }
        if self.emitter.is_untyped {
            // The base type of an untyped chain must not be a pointer. An integer has the same stride.
            let is_table = gep.source_type().is_pointer();
            let size = self.emitter.ty(self.emitter.layout.size_type())?;
            operands.insert(0, IdRef(if is_table { size } else { source }));
        }
        let ty = self.emitter.pointer_type(gep.ty().space(), indexed);
        Ok(self.push(self.emitter.chain_op(gep.is_in_bounds()), ty, &operands))
    }

    /// `llvm.memcpy`. Before SPIR-V 1.4 one alignment must do for both pointers.
    pub(super) fn copy(&mut self, call: Instruction<'c>) -> Result<Typed> {
        let alignment = |position| {
            call.attribute(Slot::Parameter(position), "align")
                .and_then(Attribute::number)
                .map_or(1, |bytes| bytes.min(1 << 30) as u32)
        };
        let (to, from, is_volatile) = (alignment(0), alignment(1), !call.operand(3).is_zero());
        let mut operands =
            call.operands().take(3).map(|value| self.operand(value)).collect::<Result<Vec<_>>>()?;
        if to != from && self.emitter.target.version >= Version::V1_4 {
            operands.extend(access(is_volatile, to).into_iter().chain(access(is_volatile, from)));
        } else {
            operands.extend(access(is_volatile, to.min(from)));
        }
        self.code.push(Op::CopyMemorySized, &[], &operands);
        Ok(NOTHING)
    }
}

//! Loads, stores, copies and the stack.

use builtins::space;
use ir::{Opcode, Type, TypeKind, Value};
use module::grammar::{Enumerant, OperandKind, enumerant_values};
use module::spirv::{MemoryAccess, Op};
use module::{Diagnostic, Id, Instruction};

use crate::build::require;
use crate::declarations::alignment;
use crate::{Lifter, Result};

/// How one pointer is accessed.
#[derive(Clone, Copy)]
struct Access {
    alignment: Option<u32>,
    is_volatile: bool,
    is_nontemporal: bool,
}

/// The lifetime markers of one function.
#[derive(Default)]
pub(super) struct Lifetimes<'a> {
    markers: Vec<Value<'a>>,
    /// LLVM marks whole variables only. One marker that it cannot have may pair with any other.
    are_incomplete: bool,
}

impl<'a> Lifter<'a> {
    /// Reads the memory operands at the start of `words`.
    #[inline]
    fn access(&self, pointer: Id, words: &[u32]) -> Access {
        let mask = MemoryAccess::from_bits_retain(words.first().copied().unwrap_or(0));
        let stated = if mask.contains(MemoryAccess::ALIGNED) { alignment(words[1]) } else { None };
        let slot = self.slots[pointer as usize];
        Access {
            alignment: stated.or(slot.is_unaligned.then_some(1)),
            is_volatile: mask.contains(MemoryAccess::VOLATILE) || slot.is_volatile,
            is_nontemporal: mask.contains(MemoryAccess::NONTEMPORAL),
        }
    }

    #[inline]
    fn finish_access(&self, built: ir::Instruction<'a>, access: Access) -> Value<'a> {
        if access.is_volatile {
            built.set_volatile(true);
        }
        if access.is_nontemporal {
            built.set_metadata("nontemporal", self.context.metadata_node(&[self.number_node(1)]));
        }
        *built
    }

    /// The address `id`, which if it is typed must point to `ty`.
    #[inline]
    fn pointer_to(&mut self, id: Id, ty: Type<'a>) -> Result<Value<'a>> {
        let pointer = self.pointer(id)?;
        match self.pointee(self.type_id(id)).map(|pointee| self.ty(pointee)).transpose()? {
            Some(pointee) if pointee != ty => {
                Err(Diagnostic::invalid(format!("mismatched types: %{id} points to {pointee}, not to {ty}")))
            }
            _ => Ok(pointer),
        }
    }

    pub(super) fn load(&mut self, instruction: Instruction<'a>) -> Result<Option<Value<'a>>> {
        let (id, ty) = (instruction.operands[0], self.sized(instruction.result_type)?);
        if self.slot(id).is_late {
            if let Some(sampler) = self.constant_sampler(id) {
                return self.sampler(sampler).map(Some);
            }
            if self.is_read_by_call(id) && self.built_in_type(id)? == ty {
                if !self.is_read_by_lane(id)? {
                    return self.read_built_in(id).map(Some);
                }
                self.postpone(instruction);
                return Ok(None);
            }
        }
        let (pointer, access) = (self.pointer_to(id, ty)?, self.access(id, &instruction.operands[1..]));
        let alignment = access.alignment.unwrap_or_else(|| self.output.layout().alignment(ty));
        let load = self.finish_access(self.builder.load(ty, pointer, alignment), access);
        self.scopes_from_operands(load, &instruction.operands[1..]);
        Ok(Some(load))
    }

    pub(super) fn store(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (id, value) = (instruction.operands[0], self.value(instruction.operands[1])?);
        let (pointer, access) =
            (self.pointer_to(id, value.ty())?, self.access(id, &instruction.operands[2..]));
        let alignment = access.alignment.unwrap_or_else(|| self.output.layout().alignment(value.ty()));
        let store = self.finish_access(self.builder.store(value, pointer, alignment), access);
        self.scopes_from_operands(store, &instruction.operands[2..]);
        Ok(store)
    }

    pub(super) fn copy_memory(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let (operands, layout) = (instruction.operands, self.output.layout());
        let (target, source) = (self.pointer(operands[0])?, self.pointer(operands[1])?);
        let (bytes, natural, words) = if op == Op::CopyMemorySized {
            (self.value(operands[2])?, 1, &operands[3..])
        } else {
            let ty = self.pointee_of(operands[0]).or_else(|_| self.pointee_of(operands[1]))?;
            self.pointer_to(operands[1], ty)?;
            (layout.size_type().uint(layout.store_size(ty)), layout.alignment(ty), &operands[2..])
        };
        require(bytes.ty().kind() == TypeKind::Int, &[bytes.ty()])?;
        // One set of memory operands holds for both pointers.
        let second = Some(after_memory_operands(words)).filter(|rest| !rest.is_empty()).unwrap_or(words);
        let (write, read) = (self.access(operands[0], words), self.access(operands[1], second));
        let aligned = |pointer, access: Access| (pointer, access.alignment.unwrap_or(natural));
        let copy = self.builder.memcpy(aligned(target, write), aligned(source, read), bytes);
        if write.is_volatile || read.is_volatile {
            copy.set_operand(3, self.context.int(1).uint(1));
        }
        if second == words {
            self.scopes_from_operands(*copy, words);
        }
        Ok(*copy)
    }

    pub(super) fn lifetime_marker(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        const MOST_CASTS: usize = 8;
        let is_cast = |value: &Value<'a>| {
            value.as_instruction().is_some_and(|cast| cast.opcode() == Opcode::AddrSpaceCast)
        };
        let pointer = self.pointer(instruction.operands[0])?;
        let base = std::iter::successors(Some(pointer), |value| is_cast(value).then(|| value.operand(0)));
        let variable = base.take(MOST_CASTS).last().and_then(Value::as_instruction).filter(|variable| {
            variable.opcode() == Opcode::Alloca && variable.operand(0).as_uint() == Some(1)
        });
        let covered = match instruction.operands[1] {
            0 => {
                self.pointee_of(instruction.operands[0]).map_or(u64::MAX, |ty| self.output.layout().size(ty))
            }
            bytes => bytes.into(),
        };
        let whole =
            variable.filter(|variable| covered >= self.output.layout().store_size(variable.allocated_type()));
        let Some(variable) = whole else {
            self.body.lifetimes.are_incomplete = true;
            return Ok(None);
        };
        let name = if op == Op::LifetimeStart { "lifetime.start" } else { "lifetime.end" };
        let marker = self.builder.intrinsic(name, &[variable.ty()], &[*variable]);
        self.body.lifetimes.markers.push(marker);
        Ok(Some(marker))
    }

    pub(super) fn settle_lifetimes(&self) {
        let Lifetimes { markers, are_incomplete: true } = &self.body.lifetimes else { return };
        markers
            .iter()
            .filter_map(|marker| marker.as_instruction())
            .for_each(|marker| self.output.erase(marker));
    }

    /// Variable-length arrays.
    pub(super) fn dynamic_stack(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let (operands, private) = (instruction.operands, self.context.pointer(space::PRIVATE));
        let (element, length) = match op {
            Op::SaveMemoryINTEL => return Ok(self.builder.intrinsic("stacksave", &[private], &[])),
            Op::RestoreMemoryINTEL => {
                let saved = self.pointer(operands[0])?;
                return Ok(self.builder.intrinsic("stackrestore", &[saved.ty()], &[saved]));
            }
            Op::VariableLengthArrayINTEL => (self.pointee_of(instruction.result)?, self.value(operands[0])?),
            _ => (self.sized(operands[0])?, self.value(operands[1])?),
        };
        require(length.ty().kind() == TypeKind::Int, &[length.ty()])?;
        let stated = self.stated_alignment(instruction.result)?;
        self.note_low_alignment(instruction.result, element);
        Ok(*self.builder.alloca(
            element,
            Some(length),
            stated.unwrap_or(self.output.layout().alignment(element)),
        ))
    }
}

/// What follows a mask of memory operands and its parameters.
fn after_memory_operands(words: &[u32]) -> &[u32] {
    let Some((&mask, rest)) = words.split_first() else { return words };
    let kind = OperandKind::MemoryAccess;
    let bits = enumerant_values(kind, mask).filter_map(|bit| Enumerant::find(kind, bit));
    rest.get(bits.map(|bit| bit.parameters.len()).sum()..).unwrap_or_default()
}

//! Addresses as integers, and the accesses through them.

use builtins::space::{CONSTANT, PRIVATE};
use builtins::vulkan::Call;
use ir::{Global, Instruction, Opcode, Value};
use module::Id;
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{MemoryAccess, Op, StorageClass};
use passes::analysis::Callee;

use super::Shader;
use crate::body::NOTHING;
use crate::vulkan::{Cell, Launched};
use crate::{Result, Typed};

impl<'c> Shader<'_, 'c> {
    /// What a function does first: a kernel copies what all get, and each finds the variables that it mentions.
    pub(super) fn receive(&mut self, globals: &[Global<'c>]) -> Result<()> {
        for (from, to) in std::mem::take(&mut self.passed.copies) {
            let (value, address) = (self.load_cell(from)?, self.cell_address(to, None)?);
            self.body.code.push(Op::Store, &[address, value.id], &[]);
        }
        for &variable in globals {
            if !self.body.values.contains_key(&*variable) {
                let (buffer, offset) = self.resources.plan.places[&variable];
                let start = self.launched(Launched {
                    offset: self.resources.plan.interface.buffers[buffer].offset,
                    bits: 64,
                })?;
                let address = self.with_constant(Op::IAdd, start, offset.into())?;
                self.body.values.insert(*variable, address);
            }
        }
        Ok(())
    }

    /// An `index` stands in for the cell's member.
    pub(super) fn cell_address(&mut self, cell: Cell, index: Option<Id>) -> Result<Id> {
        let listed = &mut self.body.summary.inputs;
        listed.extend((listed.last() != Some(&cell.variable)).then_some(cell.variable));
        let Some(index) = index.or(cell.member.map(|member| self.body.emitter.word(member)).transpose()?)
        else {
            return Ok(cell.variable);
        };
        let ty = self.body.emitter.pointer_in(cell.class, cell.ty);
        Ok(self.body.push(Op::AccessChain, ty, &[IdRef(cell.variable), IdRef(index)]).id)
    }

    pub(super) fn load_cell(&mut self, cell: Cell) -> Result<Typed> {
        self.cell_address(cell, None).map(|address| self.body.push(Op::Load, cell.ty, &[IdRef(address)]))
    }

    pub(super) fn launched(&mut self, which: Launched) -> Result<Typed> {
        self.resources.launched(self.body.emitter, which).and_then(|cell| self.load_cell(cell))
    }

    fn with_constant(&mut self, op: Op, value: Typed, number: u64) -> Result<Typed> {
        if number == u64::from(op == Op::IMul) {
            return Ok(value);
        }
        let constant = self.body.operand(self.body.emitter.layout.size_type().uint(number))?;
        Ok(self.body.push(op, value.ty, &[IdRef(value.id), constant]))
    }

    pub(super) fn address(&mut self, gep: Instruction<'c>) -> Result<Typed> {
        let (mut sum, mut fixed) = (self.body.value(gep.operand(0))?, 0u64);
        for (index, stride) in passes::address_steps(self.body.emitter.layout, *gep) {
            match index.map_or(Ok(1), |index| index.as_int().ok_or(index)) {
                Ok(count) => fixed = fixed.wrapping_add(stride.wrapping_mul(count as u64)),
                Err(index) => {
                    let count = self.resized(Op::SConvert, index, sum.ty)?;
                    let bytes = self.with_constant(Op::IMul, count, stride)?;
                    sum = self.body.push(Op::IAdd, sum.ty, &[IdRef(sum.id), IdRef(bytes.id)]);
                }
            }
        }
        self.with_constant(Op::IAdd, sum, fixed)
    }

    fn resized(&mut self, op: Op, value: Value<'c>, ty: Id) -> Result<Typed> {
        let own = self.body.value(value)?;
        Ok(if own.ty == ty { own } else { self.body.push(op, ty, &[IdRef(own.id)]) })
    }

    pub(super) fn pointer_cast(&mut self, cast: Instruction<'c>) -> Result<Typed> {
        self.body.emitter.ty(cast.ty()).and_then(|ty| self.resized(Op::UConvert, cast.operand(0), ty))
    }

    fn is_element(&self, address: Value<'c>) -> bool {
        let source =
            address.as_instruction().and_then(|call| self.body.emitter.analyses.callees.called_by(call));
        matches!(source, Some(Callee::Vulkan(Call::Element)))
    }

    /// `address` as a pointer of SPIR-V's.
    pub(super) fn pointer(&mut self, address: Value<'c>, pointee: Id) -> Result<Id> {
        let own = self.body.value(address)?;
        if self.is_element(address) {
            return Ok(own.id);
        }
        let ty = self.body.emitter.pointer_in(StorageClass::PhysicalStorageBuffer, pointee);
        Ok(self.body.push(Op::ConvertUToPtr, ty, &[IdRef(own.id)]).id)
    }

    pub(super) fn access(&mut self, access: Instruction<'c>) -> Result<Typed> {
        let (address, stored) =
            (access.address(), (access.opcode() == Opcode::Store).then(|| access.operand(0)));
        let ty = self.body.emitter.ty(stored.map_or(access.ty(), Value::ty))?;
        let mut mask = MemoryAccess::NONE;
        mask.set(MemoryAccess::VOLATILE, access.is_volatile());
        mask.set(MemoryAccess::ALIGNED, !self.is_element(address));
        // In Vulkan's memory model, barriers and atomics order only the accesses that say so.
        mask.set(
            MemoryAccess::NON_PRIVATE_POINTER,
            self.resources.synchronizes && !matches!(address.ty().space(), PRIVATE | CONSTANT),
        );
        let mut operands = ir::List::from_iter([IdRef(self.pointer(address, ty)?)]);
        operands.extend(stored.map(|value| self.body.operand(value)).transpose()?);
        operands.extend((!mask.is_empty()).then(|| mask.into()));
        operands.extend(mask.contains(MemoryAccess::ALIGNED).then(|| LiteralBit32(access.alignment())));
        if stored.is_none() {
            return Ok(self.body.push(Op::Load, ty, &operands));
        }
        self.body.code.push(Op::Store, &[], &operands);
        Ok(NOTHING)
    }
}

//! Atomics and barriers, with OpenCL's scopes and semantics in the terms of Vulkan's memory model.

use ir::Instruction;
use module::Diagnostic;
use module::Operand::IdRef;
use module::grammar::{Form, OperandKind};
use module::spirv::{MemorySemantics as Semantics, Op, Scope};
use module::table::Class;

use super::Shader;
use crate::body::NOTHING;
use crate::{Result, Typed};

impl<'c> Shader<'_, 'c> {
    pub(super) fn ordered(&mut self, form: &Form, call: Instruction<'c>) -> Result<Typed> {
        let (given, mut operands) = (call.arguments(), Vec::new());
        let cell = if call.ty().is_void() {
            given.last().map_or(call.ty(), |stored| stored.ty())
        } else {
            call.ty()
        };
        let unfit = || {
            Diagnostic::invalid(format!(
                "these are not the operands of Op{}, or its scope is not constant",
                form.name
            ))
        };
        if given.len() != form.operands.len() {
            return Err(unfit());
        }
        for (position, (expected, &value)) in form.operands.iter().zip(&given).enumerate() {
            let stated = || value.as_uint().map(|number| number as u32).ok_or_else(unfit);
            operands.push(IdRef(match expected.kind {
                OperandKind::IdScope if form.opcode == Op::ControlBarrier && position == 0 => {
                    let waits =
                        if stated()? == Scope::Subgroup as u32 { Scope::Subgroup } else { Scope::Workgroup };
                    self.body.emitter.word(waits as u32)?
                }
                OperandKind::IdScope => self.body.emitter.word(memory_scope(stated()?) as u32)?,
                OperandKind::IdMemorySemantics => {
                    let semantics = semantics(form, position, Semantics::from_bits_retain(stated()?));
                    if semantics.is_empty() && form.opcode == Op::MemoryBarrier {
                        return Ok(NOTHING);
                    }
                    self.body.emitter.word(semantics.bits())?
                }
                _ if value.ty().is_pointer() => {
                    self.body.emitter.ty(cell).and_then(|cell| self.pointer(value, cell))?
                }
                _ => self.body.value(value)?.id,
            }));
        }
        if form.has_type {
            return self.body.emitter.ty(call.ty()).map(|ty| self.body.push(form.opcode, ty, &operands));
        }
        self.body.code.push(form.opcode, &[], &operands);
        Ok(NOTHING)
    }
}

/// All work-items of a launch are in one queue family. That scope needs no further feature, and neither does Workgroup.
fn memory_scope(stated: u32) -> Scope {
    match Scope::from_u32(stated) {
        Some(Scope::Invocation | Scope::Subgroup | Scope::Workgroup) => Scope::Workgroup,
        _ => Scope::QueueFamily,
    }
}

/// Vulkan has no SequentiallyConsistent, wants an order exactly where there is memory to order, and makes writes
/// available and visible only when asked.
fn semantics(form: &Form, position: usize, stated: Semantics) -> Semantics {
    let mut memories = stated & (Semantics::WORKGROUP_MEMORY | Semantics::IMAGE_MEMORY);
    memories.set(Semantics::UNIFORM_MEMORY, stated.contains(Semantics::CROSS_WORKGROUP_MEMORY));
    if form.row.class == Class::Atomic && memories.is_empty() {
        memories = Semantics::UNIFORM_MEMORY | Semantics::WORKGROUP_MEMORY;
    }
    let does_both = stated.intersects(Semantics::ACQUIRE_RELEASE | Semantics::SEQUENTIALLY_CONSISTENT)
        || form.opcode == Op::ControlBarrier;
    let only_loads =
        form.opcode == Op::AtomicLoad || form.opcode == Op::AtomicCompareExchange && position == 3;
    let acquires = (does_both || stated.contains(Semantics::ACQUIRE)) && form.opcode != Op::AtomicStore;
    let releases = (does_both || stated.contains(Semantics::RELEASE)) && !only_loads;
    match (acquires, releases) {
        _ if memories.is_empty() => Semantics::empty(),
        (true, true) => {
            memories | Semantics::ACQUIRE_RELEASE | Semantics::MAKE_VISIBLE | Semantics::MAKE_AVAILABLE
        }
        (true, false) => memories | Semantics::ACQUIRE | Semantics::MAKE_VISIBLE,
        (false, true) => memories | Semantics::RELEASE | Semantics::MAKE_AVAILABLE,
        (false, false) => Semantics::empty(),
    }
}

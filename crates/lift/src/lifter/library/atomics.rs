//! Atomics, as the functions of OpenCL C 1.2 or those that 2.0 took from C11.

use builtins::opencl::atomics::{C11, LEGACY};
use builtins::{Type as Spelling, space};
use ir::{List, Type, Value};
use module::spirv::{MemorySemantics as Semantics, Op};
use module::table::Class;
use module::{Id, Instruction};

use super::{Argument, Effect, name_in};
use crate::Result;
use crate::checks::{expect_type, require};
use crate::lifter::Lifter;
use crate::types::{Sign, is_opencl};
use options::Environment;

const ALWAYS_ORDERED: Semantics = Semantics::ACQUIRE_RELEASE.union(Semantics::SEQUENTIALLY_CONSISTENT);

/// The operands of an atomic instruction.
struct Atomic<'a> {
    op: Op,
    /// Of the memory.
    ty: Type<'a>,
    sign: Sign,
    pointer: Value<'a>,
    scope: Id,
    /// Two for a comparison: if it succeeds, and if it fails.
    semantics: &'a [Id],
    /// For a comparison, the new value and then the expected one.
    data: List<Value<'a>>,
}

impl<'a> Lifter<'a> {
    /// The id of the type that an atomic instruction works on, where its result or value says.
    pub(super) fn atomic_type(&self, instruction: Instruction<'a>) -> Option<Id> {
        match instruction.op()? {
            Op::AtomicStore => Some(self.types.type_id(instruction.operands[3])),
            Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => None,
            _ => (instruction.form.row.class == Class::Atomic).then_some(instruction.result_type),
        }
    }

    pub(super) fn atomic(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        if instruction.form.row.class != Class::Atomic {
            return Ok(None);
        }
        // A weak comparison cannot report a spurious failure, so SPIR-V gives it the strong one's meaning.
        let op = if op == Op::AtomicCompareExchangeWeak { Op::AtomicCompareExchange } else { op };
        let ty = self.atomic_type(instruction).map_or(Ok(self.context.int(32)), |ty| self.types.get(ty))?;
        let operands = instruction.operands;
        let (semantics, data) = operands[2..].split_at(if op == Op::AtomicCompareExchange { 2 } else { 1 });
        let (pointer, data) = (self.pointer(operands[0])?, self.values_of(data)?);
        data.iter().try_for_each(|&value| expect_type("the value", value, ty))?;
        let only_moves = matches!(op, Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange);
        let is_for_floats = matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT);
        let space = pointer.ty().space();
        if op == Op::AtomicLoad && space == space::CONSTANT {
            // Nothing stores there, so there is nothing to order either.
            let ty = self.types.sized(instruction.result_type)?;
            return Ok(Some(*self.build.llvm().load(ty, pointer, self.output.layout().alignment(ty))));
        }
        if ty.is_vector() || !is_opencl(ty) || (ty.is_int() && ty.bits() < 32) || space == space::CONSTANT {
            return Ok(None);
        }
        require(only_moves || is_for_floats == ty.is_float(), &[ty])?;
        let sign = Sign::unsigned_if(matches!(op, Op::AtomicUMin | Op::AtomicUMax));
        let atomic = Atomic { op, ty, sign, pointer, scope: operands[1], semantics, data };
        let has_legacy = matches!(space, space::GLOBAL | space::LOCAL) && ty.bits() >= 32 && !is_for_floats;
        match has_legacy && self.settings.environment == Environment::OpenCl12 {
            true if op == Op::AtomicLoad => self.relaxed_load(atomic, operands[0]).map(Some),
            true => self.legacy_atomic(atomic),
            false => self.c11_atomic(atomic),
        }
    }

    /// Each function of OpenCL C 1.2 writes, which read-only memory does not allow. So this is LLVM's own load.
    fn relaxed_load(&mut self, atomic: Atomic<'a>, pointer: Id) -> Result<Value<'a>> {
        let Atomic { ty, scope, semantics, .. } = atomic;
        self.fence_if(Semantics::RELEASE | ALWAYS_ORDERED, scope, semantics)?;
        let load = self.build.llvm().relaxed_load(ty, atomic.pointer, ty.bits() / 8);
        load.set_volatile(self.survey.accesses.is_volatile(pointer));
        self.fence_if(Semantics::ACQUIRE | ALWAYS_ORDERED, scope, semantics)?;
        Ok(*load)
    }

    /// These functions are relaxed, so fences around them give the order.
    fn legacy_atomic(&mut self, atomic: Atomic<'a>) -> Result<Option<Value<'a>>> {
        let Atomic { ty, sign, pointer, scope, semantics, .. } = atomic;
        let is_float_exchange = atomic.op == Op::AtomicExchange && ty == self.context.float(32);
        let held = if is_float_exchange { ty } else { ty.as_int() };
        let (op, data) = match atomic.op {
            Op::AtomicStore => (Op::AtomicExchange, atomic.data),
            Op::AtomicFlagTestAndSet => (Op::AtomicExchange, List::from_slice(&[held.uint(1)])),
            Op::AtomicFlagClear => (Op::AtomicExchange, List::from_slice(&[held.zero()])),
            op => (op, atomic.data),
        };
        let Some(name) = name_in(&LEGACY, |ops| ops.contains(op)) else { return Ok(None) };
        let spelling = Spelling::qualified_pointer(sign.spell(held)?, pointer.ty().space(), false, true);
        let mut arguments = vec![Argument { value: pointer, spelling }];
        for &value in data.iter().rev() {
            arguments.push(self.number_argument(self.build.reinterpret(value, held)?, sign)?);
        }
        let name = format!("{}_{name}", if ty.bits() == 64 { "atom" } else { "atomic" });
        self.fence_if(Semantics::RELEASE | ALWAYS_ORDERED, scope, semantics)?;
        let old = self.call_mangled(&name, held, arguments, Effect::Memory)?;
        self.fence_if(Semantics::ACQUIRE | ALWAYS_ORDERED, scope, semantics)?;
        match atomic.op {
            Op::AtomicFlagTestAndSet => self.build.is_not_zero(old).map(Some),
            _ => self.build.reinterpret(old, ty).map(Some),
        }
    }

    fn c11_atomic(&mut self, atomic: Atomic<'a>) -> Result<Option<Value<'a>>> {
        let Atomic { ty, sign, .. } = atomic;
        let (op, data) = match atomic.op {
            Op::AtomicIIncrement => (Op::AtomicIAdd, List::from_slice(&[ty.uint(1)])),
            Op::AtomicIDecrement => (Op::AtomicISub, List::from_slice(&[ty.uint(1)])),
            op => (op, atomic.data),
        };
        let Some(name) = name_in(&C11, |ops| ops.contains(op)) else { return Ok(None) };
        let object = Spelling::Atomic(Box::new(sign.spell(ty)?));
        let spelling = Spelling::qualified_pointer(object, space::GENERIC, false, true);
        let mut arguments =
            vec![Argument { value: self.build.in_space(atomic.pointer, space::GENERIC)?, spelling }];
        // A comparison leaves the old value where the expected one was.
        let expected = data.get(1).map(|&expected| self.build.spill(expected)).transpose()?;
        if let Some(expected) = expected {
            arguments.push(Argument::pointer(
                self.build.in_space(expected, space::GENERIC)?,
                sign.spell(ty)?,
                false,
            ));
        }
        if let Some(&value) = data.first() {
            arguments.push(self.number_argument(value, sign)?);
        }
        for &semantics in atomic.semantics {
            arguments.push(self.memory_order(semantics)?);
        }
        arguments.push(self.memory_scope(atomic.scope)?);
        let returned = match op {
            Op::AtomicStore | Op::AtomicFlagClear => self.context.void(),
            Op::AtomicCompareExchange | Op::AtomicFlagTestAndSet => self.context.int(1),
            _ => ty,
        };
        let call =
            self.call_mangled(&format!("atomic_{name}_explicit"), returned, arguments, Effect::Memory)?;
        Ok(Some(expected.map_or(call, |expected| self.build.reload(ty, expected))))
    }
}

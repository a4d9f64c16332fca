//! Barriers and fences, and scopes and semantics as OpenCL C has them.

use builtins::Type as Spelling;
use builtins::opencl::memory::{FENCE_FLAGS, FUNCTIONS, Function, MEMORY_ORDERS, MEMORY_SCOPES};
use ir::{IntPredicate, Value};
use module::spirv::{MemorySemantics, Op, Scope};
use module::{Id, Instruction};

use super::{Argument, Effect, name_in};
use crate::Result;
use crate::lifter::Lifter;
use crate::types::Sign;
use options::Environment;

/// `memory_scope_all_svm_devices`, which stands for any scope that OpenCL C lacks.
const WIDEST_SCOPE: u32 = 3;

impl<'a> Lifter<'a> {
    pub(super) fn barrier(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        let (function, scope, semantics) = match (op, instruction.operands) {
            (Op::MemoryBarrier, &[scope, semantics]) => (Function::WorkItemFence, scope, semantics),
            (Op::ControlBarrier, &[execution, scope, semantics]) => match self.constant_scope(execution)? {
                Some(execution @ (Scope::Workgroup | Scope::Subgroup)) => {
                    (Function::Barrier(execution), scope, semantics)
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let mut arguments = vec![self.fence_flags(semantics)?];
        // Without a memory scope, a sub-group's barrier orders nothing beyond the sub-group.
        let needs_scope = function == Function::Barrier(Scope::Subgroup)
            && self.constant_scope(scope)? != Some(Scope::Subgroup);
        if needs_scope || self.settings.environment != Environment::OpenCl12 {
            if function == Function::WorkItemFence {
                arguments.push(self.memory_order(semantics)?);
            }
            arguments.push(self.memory_scope(scope)?);
            // The later of two names for one function is that of OpenCL C 2.0.
            let name = FUNCTIONS.iter().rfind(|row| row.1 == function).map_or("", |row| row.0);
            return self.call_mangled(name, self.context.void(), arguments, Effect::Convergent).map(Some);
        }
        let reaches_further = !self.is_within_work_group(scope)? && !arguments[0].value.is_zero();
        if reaches_further {
            self.build.llvm().full_fence();
        }
        if function == Function::WorkItemFence {
            return self.mem_fence(arguments).map(Some);
        }
        let name = name_in(&FUNCTIONS, |row| row == function).unwrap_or_default();
        let call = self.call_mangled(name, self.context.void(), arguments, Effect::Convergent)?;
        Ok(Some(if reaches_further { self.build.llvm().full_fence() } else { call }))
    }

    fn mem_fence(&mut self, flags: Vec<Argument<'a>>) -> Result<Value<'a>> {
        let name = name_in(&FUNCTIONS, |row| row == Function::Fence(MemorySemantics::ACQUIRE_RELEASE));
        self.call_mangled(name.unwrap_or_default(), self.context.void(), flags, Effect::Convergent)
    }

    /// A fence for OpenCL C 1.2, whose own fences end at the work-group, if `semantics` has any of `orders`.
    pub(super) fn fence_if(&mut self, orders: MemorySemantics, scope: Id, semantics: &[Id]) -> Result<()> {
        let is_ordered =
            |value: &Value<'_>| value.as_uint().is_none_or(|bits| bits & u64::from(orders.bits()) != 0);
        if !self.values_of(semantics)?.iter().any(is_ordered) {
            return Ok(());
        }
        if self.is_within_work_group(scope)? {
            let local_and_global = self.build.i32(FENCE_FLAGS[0].0 | FENCE_FLAGS[1].0);
            self.mem_fence(vec![self.number_argument(local_and_global, Sign::Unsigned)?])?;
        } else {
            self.build.llvm().full_fence();
        }
        Ok(())
    }

    pub(super) fn constant_scope(&mut self, id: Id) -> Result<Option<Scope>> {
        Ok(self.value(id)?.as_uint().and_then(|scope| Scope::from_u32(scope.try_into().ok()?)))
    }

    pub(super) fn is_within_work_group(&mut self, scope: Id) -> Result<bool> {
        Ok(matches!(
            self.constant_scope(scope)?,
            Some(Scope::Workgroup | Scope::Subgroup | Scope::Invocation)
        ))
    }

    // These build with the folding builder, so a constant operand gives a constant and any other gives code.

    fn word(&mut self, id: Id) -> Result<Value<'a>> {
        Ok(self.integer_argument(id, 32, Sign::Unsigned)?.value)
    }

    fn has_bits(&self, word: Value<'a>, bits: u32) -> Value<'a> {
        self.build.llvm().is_not_zero(self.build.llvm().and(word, self.build.i32(bits)))
    }

    /// Translates flags: each row is a flag of `word`, and the flag of the result that it sets.
    pub(super) fn map_bits(&self, word: Value<'a>, rows: impl Iterator<Item = (u32, u32)>) -> Value<'a> {
        rows.fold(self.build.i32(0), |mapped, (from, to)| {
            self.build.llvm().or(
                mapped,
                self.build.llvm().select(self.has_bits(word, from), self.build.i32(to), self.build.i32(0)),
            )
        })
    }

    pub(super) fn fence_flags(&mut self, semantics: Id) -> Result<Argument<'a>> {
        let semantics = self.word(semantics)?;
        self.number_argument(
            self.map_bits(semantics, FENCE_FLAGS.iter().map(|row| (row.1.bits(), row.0))),
            Sign::Unsigned,
        )
    }

    /// The strongest order that `semantics` names.
    pub(super) fn memory_order(&mut self, semantics: Id) -> Result<Argument<'a>> {
        let semantics = self.word(semantics)?;
        let value =
            MEMORY_ORDERS[1..].iter().fold(self.build.i32(MEMORY_ORDERS[0].0), |weaker, &(order, bit)| {
                self.build.llvm().select(self.has_bits(semantics, bit.bits()), self.build.i32(order), weaker)
            });
        Ok(Argument { value, spelling: Spelling::Named("memory_order".into()) })
    }

    pub(super) fn memory_scope(&mut self, scope: Id) -> Result<Argument<'a>> {
        let scope = self.word(scope)?;
        let value = MEMORY_SCOPES.iter().fold(self.build.i32(WIDEST_SCOPE), |other, &(number, named)| {
            self.build.llvm().select(
                self.build.llvm().icmp(IntPredicate::Eq, scope, self.build.i32(named as u32)),
                self.build.i32(number),
                other,
            )
        });
        Ok(Argument { value, spelling: Spelling::Named("memory_scope".into()) })
    }
}

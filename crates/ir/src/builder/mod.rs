//! Builds instructions.
//!
//! Operations on plain constants fold. They never fold to a constant expression, since that would hide work
//! from whoever reads [`Builder::take_created`].

mod allowance;
mod arithmetic;
mod checked;
mod composite;
mod control;
mod memory;

use std::cell::{Cell, RefCell};
use std::ffi::c_char;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::*;

use crate::{Block, Instruction, Module, Opcode, Value, ValueKind, shim};

const UNNAMED: *const c_char = c"".as_ptr();

pub struct Builder<'c> {
    pub(crate) raw: LLVMBuilderRef,
    pub(crate) module: Module<'c>,
    /// `None` if nobody asked for the list.
    created: Option<RefCell<Vec<Instruction<'c>>>>,
    /// How much more may be built.
    allowance: Cell<u64>,
}

impl<'c> Builder<'c> {
    pub fn new(module: Module<'c>) -> Self {
        Self {
            raw: llvm!(LLVMCreateBuilderInContext(module.context.raw)),
            module,
            created: None,
            allowance: Cell::new(u64::MAX),
        }
    }

    /// A builder that lists what it creates.
    pub fn recording(module: Module<'c>) -> Self {
        let mut builder = Self::new(module);
        builder.created = Some(RefCell::default());
        builder
    }

    /// The instructions made, or passed to [`Self::record`], since the last call. Some may be erased.
    pub fn take_created(&self) -> Vec<Instruction<'c>> {
        self.created.as_ref().map(RefCell::take).unwrap_or_default()
    }

    /// Lists an instruction that was changed in place as if it were new.
    pub fn record(&self, instruction: Instruction<'c>) {
        if let Some(created) = &self.created {
            created.borrow_mut().push(instruction);
        }
    }

    /// Builds before `instruction`, with its source location.
    pub fn position_before(&self, instruction: Instruction<'c>) {
        assert!(!instruction.is_erased());
        llvm!(LLVMPositionBuilderBefore(self.raw, instruction.raw()));
        llvm!(LLVMSetCurrentDebugLocation2(self.raw, LLVMInstructionGetDebugLoc(instruction.raw())));
    }

    /// Builds at the end of `block`. The source location stays while the function does.
    pub fn position_at_end(&self, block: Block<'c>) {
        let function = |block: Block<'c>| llvm!(LLVMGetBasicBlockParent(block.raw()));
        if Block::optional(llvm!(LLVMGetInsertBlock(self.raw))).map(function) != Some(function(block)) {
            llvm!(LLVMSetCurrentDebugLocation2(self.raw, std::ptr::null_mut()));
        }
        llvm!(LLVMPositionBuilderAtEnd(self.raw, block.raw()));
    }

    /// The block that is being built.
    pub fn block(&self) -> Block<'c> {
        Block::new(llvm!(LLVMGetInsertBlock(self.raw)))
    }

    /// Computes a constant by instructions if it [`Value::is_computed`]; returns any other value as it is.
    pub fn materialize(&self, value: Value<'c>) -> Value<'c> {
        if !value.is_computed() {
            return value;
        }
        if value.kind() == ValueKind::Expression {
            let instruction = Instruction(Value::new(llvm!(shim::SpvAsInstruction(value.raw()))));
            for (index, operand) in (0..).zip(value.operands()) {
                instruction.set_operand(index, self.materialize(operand));
            }
            return *self.insert(instruction.raw());
        }
        let is_late = |member: &Value<'c>| member.as_global().is_some() || member.is_computed();
        let plain: Vec<_> = value
            .operands()
            .map(|member| if is_late(&member) { member.ty().poison() } else { member })
            .collect();
        let late = (0..).zip(value.operands()).filter(|(_, member)| is_late(member));
        late.fold(value.ty().composite(&plain), |whole, (index, member)| {
            *self.insert(llvm!(shim::SpvInsertMember(whole.raw(), self.materialize(member).raw(), &index, 1)))
        })
    }

    /// A copy of `instruction`, with its flags and metadata.
    pub fn copy(&self, instruction: Instruction<'c>) -> Instruction<'c> {
        self.insert(llvm!(LLVMInstructionClone(instruction.raw())))
    }

    /// A copy of `instruction` with other operands and another result type, which must suit each other.
    pub fn copy_with(
        &self,
        instruction: Instruction<'c>,
        operands: &[Value<'c>],
        ty: crate::Type<'c>,
    ) -> Instruction<'c> {
        let copy = self.copy(instruction);
        (0..).zip(operands).for_each(|(index, &operand)| copy.set_operand(index, operand));
        llvm!(shim::SpvSetType(copy.raw(), ty.raw()));
        copy
    }

    /// The operation of `model` on other operands. The result's type follows from them, except for a cast's.
    /// Covers what works lane by lane: arithmetic, comparisons, casts, `select` and `freeze`.
    pub fn repeat(
        &self,
        model: Instruction<'c>,
        operands: &[Value<'c>],
        cast_to: crate::Type<'c>,
    ) -> Option<Value<'c>> {
        let result = match (model.opcode(), operands) {
            (Opcode::FNeg, &[value]) => self.fneg(value),
            (Opcode::Freeze, &[value]) => self.freeze(value),
            (Opcode::ICmp, &[left, right]) => self.icmp(model.int_predicate(), left, right),
            (Opcode::FCmp, &[left, right]) => self.fcmp(model.float_predicate(), left, right),
            (Opcode::Select, &[condition, yes, no]) => self.select(condition, yes, no),
            (opcode, &[value]) if opcode.is_cast() => self.cast(opcode, value, cast_to),
            (opcode, &[left, right]) if opcode.is_int_binary() || opcode.is_float_binary() => {
                self.binary(opcode, left, right)
            }
            _ => return None,
        };
        if let Some(new) = result.as_instruction().filter(|_| !operands.contains(&result)) {
            new.add_fast_math(model.fast_math());
        }
        Some(result)
    }

    fn insert(&self, unlinked: LLVMValueRef) -> Instruction<'c> {
        self.block();
        llvm!(LLVMInsertIntoBuilder(self.raw, unlinked));
        self.instruction(unlinked)
    }

    /// Takes what a builder function that never folds has returned.
    fn instruction(&self, raw: LLVMValueRef) -> Instruction<'c> {
        let instruction = Instruction(Value::new(raw));
        self.spend(1);
        self.record(instruction);
        instruction
    }

    /// Takes what a builder function that may fold has returned.
    fn value(&self, raw: LLVMValueRef) -> Value<'c> {
        let value = Value::new(raw);
        self.spend(1);
        value.as_instruction().inspect(|&instruction| self.record(instruction));
        self.materialize(value)
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        llvm!(LLVMDisposeBuilder(self.raw));
    }
}

//! Basic blocks.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::debug::{SpvFirstInstruction, SpvNextInstruction};
use crate::module::chain;
use crate::{Function, Global, Instruction, Opcode, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block<'c>(Value<'c>);

impl<'c> Block<'c> {
    pub(crate) fn new(raw: LLVMBasicBlockRef) -> Self {
        Self::optional(raw).expect("LLVM gave no block")
    }

    pub(crate) fn optional(raw: LLVMBasicBlockRef) -> Option<Self> {
        Value::optional(llvm!(LLVMBasicBlockAsValue(raw))).map(Self)
    }

    pub(crate) fn raw(self) -> LLVMBasicBlockRef {
        llvm!(LLVMValueAsBasicBlock(self.0.raw()))
    }

    pub fn value(self) -> Value<'c> {
        self.0
    }

    pub fn function(self) -> Function<'c> {
        Function(Global(Value::new(llvm!(LLVMGetBasicBlockParent(self.raw())))))
    }

    /// The instruction last returned may be erased; no later one may.
    #[inline]
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'c>> {
        chain(llvm!(SpvFirstInstruction(self.raw())), SpvNextInstruction).map(Instruction)
    }

    pub fn phis(self) -> impl Iterator<Item = Instruction<'c>> {
        self.instructions().take_while(|instruction| instruction.opcode() == Opcode::Phi)
    }

    /// Panics on a block that is still being built.
    pub fn terminator(self) -> Instruction<'c> {
        Instruction(Value::new(llvm!(LLVMGetBasicBlockTerminator(self.raw()))))
    }
}

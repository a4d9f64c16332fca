//! LLVM's utilities for control flow: dominators, cloning and inlining.

use std::ffi::c_void;
use std::marker::PhantomData;

use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};

use crate::{Block, Builder, Function, Global, Instruction, Linkage, Value};

unsafe extern "C" {
    fn SpvDominators(function: LLVMValueRef) -> *mut c_void;
    fn SpvFreeDominators(tree: *mut c_void);
    fn SpvDominates(tree: *mut c_void, upper: LLVMBasicBlockRef, lower: LLVMBasicBlockRef) -> bool;
    fn SpvDuplicate(function: LLVMValueRef) -> LLVMValueRef;
    fn SpvInline(call: LLVMValueRef) -> bool;
}

/// Which blocks of a function dominate which, as of the time when this was made.
pub struct Dominators<'c>(*mut c_void, PhantomData<Function<'c>>);

impl<'c> Dominators<'c> {
    pub fn of(function: Function<'c>) -> Self {
        assert!(!function.is_declaration());
        Self(llvm!(SpvDominators(function.raw())), PhantomData)
    }

    /// Whether every path to `lower` passes `upper`. A block dominates itself.
    pub fn dominates(&self, upper: Block<'c>, lower: Block<'c>) -> bool {
        llvm!(SpvDominates(self.0, upper.raw(), lower.raw()))
    }
}

impl Drop for Dominators<'_> {
    fn drop(&mut self) {
        llvm!(SpvFreeDominators(self.0));
    }
}

impl<'c> Builder<'c> {
    /// An internal copy of a function, at the end of the module.
    pub fn duplicate(&self, function: Function<'c>) -> Function<'c> {
        assert!(!function.is_erased() && !function.is_declaration());
        self.spend(function.instructions().count() as u64);
        let copy = Function(Global(Value::new(llvm!(SpvDuplicate(function.raw())))));
        copy.set_linkage(Linkage::Internal);
        copy.instructions().for_each(|instruction| self.record(instruction));
        copy
    }

    /// Replaces a direct call by its callee's body, and returns whether LLVM could. The new instructions are
    /// not recorded, and the builder must be positioned again.
    pub fn inline(&self, call: Instruction<'c>) -> bool {
        let callee = call.callee().filter(|callee| !callee.is_declaration()).expect("a body to inline");
        self.spend(callee.instructions().count() as u64);
        // LLVM frees the call that it inlines, so it gets one to which no handle is kept.
        self.position_before(call);
        let stand_in = llvm!(llvm_sys::core::LLVMInstructionClone(call.raw()));
        llvm!(llvm_sys::core::LLVMInsertIntoBuilder(self.raw, stand_in));
        call.replace_uses(Value::new(stand_in));
        self.module.erase(call);
        llvm!(llvm_sys::core::LLVMClearInsertionPosition(self.raw));
        llvm!(SpvInline(stand_in))
    }
}

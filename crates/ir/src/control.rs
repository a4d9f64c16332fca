//! LLVM's utilities for control flow: dominators, cloning, inlining and evaluating.

use std::ffi::c_void;
use std::marker::PhantomData;

use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};

use crate::{Block, Builder, Function, Global, Instruction, Linkage, Value};

unsafe extern "C" {
    fn SpvDominators(function: LLVMValueRef) -> *mut c_void;
    fn SpvFreeDominators(tree: *mut c_void);
    fn SpvDominates(tree: *mut c_void, upper: LLVMBasicBlockRef, lower: LLVMBasicBlockRef) -> bool;
    fn SpvDuplicate(function: LLVMValueRef) -> LLVMValueRef;
    fn SpvPromote(function: LLVMValueRef);
    fn SpvReplaceByScalars(function: LLVMValueRef);
    fn SpvEvaluate(function: LLVMValueRef, forbidden_space: u32) -> bool;
    fn SpvBlockAddress(block: LLVMBasicBlockRef) -> LLVMValueRef;
    fn SpvForgetAddress(block: LLVMBasicBlockRef);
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

impl<'c> Block<'c> {
    /// Its `blockaddress`, if the module has one.
    pub fn address(self) -> Option<Value<'c>> {
        Value::optional(llvm!(SpvBlockAddress(self.raw())))
    }

    /// Frees that constant if nothing uses it, so keep no handle to it.
    pub fn forget_address(self) {
        llvm!(SpvForgetAddress(self.raw()));
    }
}

impl Function<'_> {
    /// Runs a function without parameters now, and makes what it stores the initializers of those variables. Returns
    /// false, and changes nothing, if LLVM cannot or if a variable in `forbidden_space` would be written.
    pub fn evaluate(self, forbidden_space: u32) -> bool {
        let is_plain = !self.is_declaration() && self.parameters().next().is_none();
        is_plain && llvm!(SpvEvaluate(self.raw(), forbidden_space))
    }
}

impl<'c> Builder<'c> {
    /// An internal copy of a function, at the end of the module.
    pub fn duplicate(&self, function: Function<'c>) -> Function<'c> {
        self.duplicate_with(function, |_| {})
    }

    /// Likewise, with values in the place of the variables that are only loaded and stored.
    pub fn duplicate_in_registers(&self, function: Function<'c>) -> Function<'c> {
        self.duplicate_with(function, |copy| llvm!(SpvPromote(copy.raw())))
    }

    /// Splits the variables of `function`, and keeps in registers those that can be. All its instructions may be
    /// freed, so keep no handle to any.
    pub fn replace_variables_by_scalars(&self, function: Function<'c>) {
        assert!(!function.is_erased() && !function.is_declaration());
        llvm!(llvm_sys::core::LLVMClearInsertionPosition(self.raw));
        self.take_created();
        llvm!(SpvReplaceByScalars(function.raw()));
    }

    /// `change` may free instructions, since there is no handle to any yet.
    fn duplicate_with(&self, function: Function<'c>, change: impl FnOnce(Function<'c>)) -> Function<'c> {
        assert!(!function.is_erased() && !function.is_declaration());
        self.spend(function.instructions().count() as u64);
        let copy = Function(Global(Value::new(llvm!(SpvDuplicate(function.raw())))));
        copy.set_linkage(Linkage::Internal);
        change(copy);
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

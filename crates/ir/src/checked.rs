//! What a module needs that is built from untrusted input: names that may clash, intrinsics that may not
//! fit, folding on request, and the place of a fault.

use std::ffi::c_char;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{
    Block, Context, Function, Global, Instruction, Metadata, Module, Opcode, Type, TypeKind, Value, shim,
};

unsafe extern "C" {
    fn SpvFoldBlock(scratch: LLVMBasicBlockRef, result: LLVMValueRef) -> LLVMValueRef;
    fn SpvClaimName(global: LLVMValueRef, name: *const c_char, size: usize) -> bool;
    fn SpvMatchIntrinsic(
        module: LLVMModuleRef,
        name: *const c_char,
        size: usize,
        ty: LLVMTypeRef,
    ) -> LLVMValueRef;
    fn SpvRepeatCalleeAttributes(call: LLVMValueRef);
    fn SpvLoopNode(context: LLVMContextRef, hints: *mut LLVMMetadataRef, count: usize) -> LLVMMetadataRef;
    fn SpvVerifyFunction(function: LLVMValueRef) -> *mut c_char;
    fn SpvFirstUndominating(function: LLVMValueRef) -> LLVMValueRef;
}

impl<'c> Block<'c> {
    pub fn last_instruction(self) -> Option<Instruction<'c>> {
        Value::optional(llvm!(LLVMGetLastInstruction(self.raw()))).map(Instruction)
    }

    /// The constant that `result` is, if this block's instructions fold. They stay in the block.
    pub fn fold(self, result: Value<'c>) -> Option<Value<'c>> {
        assert!(!self.function().is_erased());
        Value::optional(llvm!(SpvFoldBlock(self.raw(), result.raw())))
    }
}

impl Global<'_> {
    /// Takes exactly `name`, if need be from an internal global, which gets a suffix. Where an external one
    /// has it, this gets the suffix and the answer is `false`.
    pub fn claim_name(self, name: &str) -> bool {
        assert!(!self.is_erased());
        llvm!(SpvClaimName(self.raw(), name.as_ptr().cast(), name.len()))
    }

    /// Puts this in `llvm.metadata`, the section that is never emitted.
    pub fn set_metadata_section(self) {
        assert_eq!(self.kind(), crate::ValueKind::Variable);
        llvm!(LLVMSetSection(self.raw(), c"llvm.metadata".as_ptr()));
    }
}

impl<'c> Module<'c> {
    pub fn variable_named(self, name: &str) -> Option<Global<'c>> {
        Value::optional(llvm!(LLVMGetNamedGlobal(self.raw, shim::c_string(name).as_ptr()))).map(Global)
    }

    /// Declares the intrinsic that `name` starts with, if it has an overload of this signature.
    pub fn matching_intrinsic(self, name: &str, signature: Type<'c>) -> Option<Function<'c>> {
        assert_eq!(signature.kind(), TypeKind::Function);
        let raw = llvm!(SpvMatchIntrinsic(self.raw, name.as_ptr().cast(), name.len(), signature.raw()));
        Value::optional(raw)?.as_function().filter(|function| function.signature() == signature)
    }
}

impl Instruction<'_> {
    /// Gives a direct call the attributes of its callee's result and parameters, on which the ABI depends.
    pub fn repeat_callee_attributes(self) {
        assert_eq!(self.opcode(), Opcode::Call);
        llvm!(SpvRepeatCalleeAttributes(self.raw()));
    }

    /// Sets the calling convention of a call to `spir_func`.
    pub fn set_spir_convention(self) {
        assert_eq!(self.opcode(), Opcode::Call);
        llvm!(LLVMSetInstructionCallConv(self.raw(), llvm_sys::LLVMCallConv::LLVMSPIRFUNCCallConv as u32));
    }
}

impl Context {
    /// The node for `!llvm.loop`: itself, then `hints`.
    pub fn loop_node<'c>(&'c self, hints: &[Metadata<'c>]) -> Metadata<'c> {
        let mut raw: Vec<_> = hints.iter().map(|hint| hint.0).collect();
        Metadata::optional(llvm!(SpvLoopNode(self.raw, raw.as_mut_ptr(), raw.len())))
            .expect("LLVM gave no node")
    }
}

impl<'c> Function<'c> {
    /// Runs LLVM's verifier on this function alone.
    pub fn verify(self) -> Result<(), String> {
        assert!(!self.is_erased());
        let faults = llvm!(SpvVerifyFunction(self.raw()));
        if faults.is_null() { Ok(()) } else { Err(shim::take_message(faults).trim_end().into()) }
    }

    /// The first instruction that does not dominate all its uses. Every block must have its terminator.
    pub fn first_undominating(self) -> Option<Value<'c>> {
        self.blocks().for_each(|block| _ = block.terminator());
        self.blocks().next().and_then(|_| Value::optional(llvm!(SpvFirstUndominating(self.raw()))))
    }
}

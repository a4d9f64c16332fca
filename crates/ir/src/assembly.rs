//! Inline assembly, in the AT&T dialect.

use std::ffi::c_char;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Type, TypeKind, Value, ValueKind};

unsafe extern "C" {
    fn SpvTryInlineAssembly(
        signature: LLVMTypeRef,
        text: *const c_char,
        text_size: usize,
        constraints: *const c_char,
        constraints_size: usize,
        has_side_effects: bool,
        indirect: *mut u64,
    ) -> LLVMValueRef;
}

pub struct Assembly {
    pub text: String,
    pub constraints: String,
    pub has_side_effects: bool,
}

impl Assembly {
    /// What a call can call, and a bit for each argument that needs an `elementtype`. `None` if the constraints do
    /// not suit `signature`.
    pub fn as_callee<'c>(&self, signature: Type<'c>) -> Option<(Value<'c>, u64)> {
        assert_eq!(signature.kind(), TypeKind::Function);
        let (text, constraints, mut indirect) = (&self.text, &self.constraints, 0);
        let made = llvm!(SpvTryInlineAssembly(
            signature.raw(),
            text.as_ptr().cast(),
            text.len(),
            constraints.as_ptr().cast(),
            constraints.len(),
            self.has_side_effects,
            &mut indirect
        ));
        Some((Value::optional(made)?, indirect))
    }
}

impl Value<'_> {
    pub fn as_assembly(self) -> Option<Assembly> {
        let read = |getter: unsafe extern "C" fn(LLVMValueRef, *mut usize) -> *const c_char| {
            let mut length = 0;
            let start = llvm!(getter(self.raw(), &mut length));
            String::from_utf8_lossy(llvm!(std::slice::from_raw_parts(start.cast(), length))).into_owned()
        };
        (self.kind() == ValueKind::InlineAssembly).then(|| Assembly {
            text: read(LLVMGetInlineAsmAsmString),
            constraints: read(LLVMGetInlineAsmConstraintString),
            has_side_effects: llvm!(LLVMGetInlineAsmHasSideEffects(self.raw())) != 0,
        })
    }
}

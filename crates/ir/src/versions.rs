//! Makes LLVM 18 to 23 look like 22, so that no other crate asks which one it has.
//!
//! `llvm-sys` only declares functions here, and LLVM keeps its C API stable, so the declarations for 22 serve all
//! six as long as nothing newer than 18 is called. `cpp/versions.cpp` stands in for the rest.

use std::ffi::{c_char, c_uint};

use llvm_sys::prelude::*;

use crate::{Attribute, Function, Instruction, List, Module, Slot, Value};

unsafe extern "C" {
    fn SpvMajorVersion() -> c_uint;
    pub(crate) fn SpvConstantBytes(context: LLVMContextRef, data: *const c_char, size: usize)
    -> LLVMValueRef;
    pub(crate) fn SpvTargetTypeName(ty: LLVMTypeRef, size: *mut usize) -> *const c_char;
    pub(crate) fn SpvTargetTypeIntegers(ty: LLVMTypeRef, count: *mut usize) -> *const c_uint;
    pub(crate) fn SpvCaseValue(switch: LLVMValueRef, successor: c_uint) -> LLVMValueRef;
    pub(crate) fn SpvAtomicOperation(atomic: LLVMValueRef) -> c_uint;
    fn SpvReplaceByteTypes(module: LLVMModuleRef);

    // `llvm-sys` declares these with Rust's enums, which must not hold a value that they lack.
    pub(crate) fn LLVMGetTypeKind(ty: LLVMTypeRef) -> c_uint;
    fn LLVMGetValueKind(value: LLVMValueRef) -> c_uint;
    pub(crate) fn LLVMGetInstructionOpcode(instruction: LLVMValueRef) -> c_uint;
    pub(crate) fn LLVMGetConstOpcode(expression: LLVMValueRef) -> c_uint;
    pub(crate) fn LLVMGetICmpPredicate(comparison: LLVMValueRef) -> c_uint;
    pub(crate) fn LLVMGetFCmpPredicate(comparison: LLVMValueRef) -> c_uint;
    pub(crate) fn LLVMGetOrdering(access: LLVMValueRef) -> c_uint;
    pub(crate) fn LLVMGetCmpXchgSuccessOrdering(exchange: LLVMValueRef) -> c_uint;
    pub(crate) fn LLVMGetCmpXchgFailureOrdering(exchange: LLVMValueRef) -> c_uint;
    pub(crate) fn LLVMGetLinkage(global: LLVMValueRef) -> c_uint;
}

/// The major version of the LLVM that this was built for.
pub fn llvm_version() -> u32 {
    llvm!(SpvMajorVersion())
}

/// The kind of a value, as LLVM 22 numbers it. LLVM 23 has put its constant bytes before the floats.
#[inline]
pub(crate) fn value_kind(value: Value<'_>) -> c_uint {
    const CONSTANT_BYTE: c_uint = llvm_sys::LLVMValueKind::LLVMConstantFPValueKind as c_uint;
    match llvm!(LLVMGetValueKind(value.raw())) {
        number if number < CONSTANT_BYTE || llvm_version() < 23 => number,
        CONSTANT_BYTE => c_uint::MAX,
        number => number - 1,
    }
}

impl Module<'_> {
    /// Turns LLVM 23's byte types, such as `b32`, into the integers of their widths. Call it before keeping any handle.
    pub fn replace_byte_types(self) {
        llvm!(SpvReplaceByteTypes(self.raw));
    }
}

/// Intrinsics that have since lost the prefix `experimental.`.
const ONCE_EXPERIMENTAL: [&str; 6] = [
    "stepvector",
    "vector.deinterleave2",
    "vector.interleave2",
    "vector.partial.reduce.add",
    "vector.reverse",
    "vector.splice",
];

/// The name that an intrinsic has in LLVM 22.
pub(crate) fn current_intrinsic_name(name: &str) -> &str {
    name.strip_prefix("experimental.").filter(|rest| ONCE_EXPERIMENTAL.contains(rest)).unwrap_or(name)
}

/// The name that this LLVM has for an attribute. A plain `captures` is `captures(none)`.
pub(crate) fn native_attribute_name(name: &str) -> &str {
    if name == "captures" && llvm_version() < 21 { "nocapture" } else { name }
}

/// The arguments that this LLVM wants for an intrinsic that takes `arguments` in LLVM 22.
pub(crate) fn native_arguments<'c>(callee: Function<'c>, arguments: &[Value<'c>]) -> List<Value<'c>> {
    let mut native = List::from(arguments);
    if llvm_version() < 22 && matches!(callee.intrinsic_name(), Some("lifetime.start" | "lifetime.end")) {
        // The size of the whole object.
        native.insert(0, callee.signature().parameters()[0].int(-1));
    }
    native
}

impl<'c> Instruction<'c> {
    /// Where a call has a size or an alignment that LLVM 22 no longer passes.
    fn retired_argument(self) -> Option<u32> {
        if llvm_version() >= 22 {
            return None;
        }
        match self.callee()?.intrinsic_name()? {
            "lifetime.start" | "lifetime.end" => Some(0),
            "masked.load" | "masked.gather" => Some(1),
            "masked.store" | "masked.scatter" => Some(2),
            _ => None,
        }
    }

    /// The arguments of a call to an intrinsic, as LLVM 22 has them.
    pub fn intrinsic_arguments(self) -> List<Value<'c>> {
        let mut arguments = self.arguments();
        if let Some(position) = self.retired_argument() {
            arguments.remove(position as usize);
        }
        arguments
    }

    /// The alignment that a call states for its pointer argument at `position`.
    pub fn argument_alignment(self, position: u32) -> Option<u64> {
        if self.retired_argument() == Some(position + 1) {
            return self.operand(position + 1).as_uint().filter(|&bytes| bytes != 0);
        }
        self.attribute(Slot::Parameter(position), "align").and_then(Attribute::number)
    }
}

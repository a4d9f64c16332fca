//! The functions of `cpp/`, and strings that cross the boundary.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_uint, c_void};

use llvm_sys::core::LLVMDisposeMessage;
use llvm_sys::prelude::*;

/// Bytes that someone else owns.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Text {
    pub(crate) data: *const c_char,
    pub(crate) size: usize,
}

impl Text {
    pub(crate) fn new(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { data: bytes.as_ref().as_ptr().cast(), size: bytes.as_ref().len() }
    }

    /// Calls a function that returns a pointer and stores a length.
    pub(crate) fn fetch(get: impl FnOnce(*mut usize) -> *const c_char) -> Self {
        let mut size = 0;
        Self { data: get(&mut size), size }
    }

    /// The bytes, which must be used before LLVM changes their owner.
    pub(crate) fn bytes<'a>(self) -> Option<&'a [u8]> {
        // SAFETY: LLVM gave `data` and `size` together.
        (!self.data.is_null()).then(|| unsafe { std::slice::from_raw_parts(self.data.cast(), self.size) })
    }

    pub(crate) fn string<'a>(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes().unwrap_or_default())
    }
}

/// Copies a NUL-terminated string of LLVM's; null gives an empty one.
pub(crate) fn copy_string(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: callers pass what LLVM has just returned as a C string.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// Copies and frees a string that LLVM allocated for us.
pub(crate) fn take_message(message: *mut c_char) -> String {
    let text = copy_string(message);
    llvm!(LLVMDisposeMessage(message));
    text
}

/// For the C functions that take no length. The string ends at its first NUL.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

pub(crate) type LayoutChooser = extern "C" fn(*mut c_void, Text, Text) -> Text;

#[repr(C)]
pub(crate) struct TypePair(pub(crate) LLVMTypeRef, pub(crate) LLVMTypeRef);

unsafe extern "C" {
    pub(crate) fn SpvParse(
        context: LLVMContextRef,
        source: Text,
        name: Text,
        kernels: Text,
        choose: LayoutChooser,
        state: *mut c_void,
        is_verified: *mut bool,
        message: *mut *mut c_char,
    ) -> LLVMModuleRef;
    pub(crate) fn SpvLayoutOfBitcode(context: LLVMContextRef, source: Text) -> *mut c_char;
    pub(crate) fn SpvVerify(module: LLVMModuleRef) -> *mut c_char;
    pub(crate) fn SpvValueClass(value: LLVMValueRef) -> u8;
    pub(crate) fn SpvConstantWords(number: LLVMValueRef, words: *mut u64, count: usize);
    pub(crate) fn SpvUpperBound(module: LLVMModuleRef, integer: LLVMValueRef) -> u64;
    pub(crate) fn SpvSyncScopeName(atomic: LLVMValueRef) -> Text;
    pub(crate) fn SpvIntrinsicName(id: c_uint) -> Text;
    pub(crate) fn SpvIsTargetIntrinsic(id: c_uint) -> bool;
    pub(crate) fn SpvHasSideEffects(instruction: LLVMValueRef) -> bool;
    pub(crate) fn SpvOperand(owner: LLVMValueRef, index: u32) -> LLVMValueRef;
    pub(crate) fn SpvOperandPosition(operand: LLVMUseRef) -> c_uint;
    pub(crate) fn SpvParameterPosition(parameter: LLVMValueRef) -> c_uint;
    pub(crate) fn SpvPlainOperandTypes(instruction: LLVMValueRef) -> TypePair;
    pub(crate) fn SpvHasCompoundConstant(instruction: LLVMValueRef) -> bool;
    pub(crate) fn SpvAttachment(owner: LLVMValueRef, kind: Text) -> LLVMMetadataRef;
    pub(crate) fn SpvHasMetadataKind(context: LLVMContextRef, kind: Text) -> bool;
    pub(crate) fn SpvNodeSize(node: LLVMMetadataRef) -> c_uint;
    pub(crate) fn SpvNodeOperand(node: LLVMMetadataRef, index: c_uint) -> LLVMMetadataRef;
    pub(crate) fn SpvMetadataString(node: LLVMMetadataRef) -> Text;
    pub(crate) fn SpvMetadataValue(node: LLVMMetadataRef) -> LLVMValueRef;
    pub(crate) fn SpvHasAttachments(instruction: LLVMValueRef) -> bool;
    pub(crate) fn SpvVariableStringAttribute(variable: LLVMValueRef, key: Text) -> Text;

    pub(crate) fn SpvUnlink(value: LLVMValueRef);
    pub(crate) fn SpvFree(unlinked: LLVMValueRef);
    pub(crate) fn SpvTakeName(to: LLVMValueRef, from: LLVMValueRef);
    pub(crate) fn SpvIsLeftoverUse(operand: LLVMUseRef) -> bool;
    pub(crate) fn SpvFunctionLike(model: LLVMValueRef, signature: LLVMTypeRef) -> LLVMValueRef;
    pub(crate) fn SpvMoveBody(to: LLVMValueRef, from: LLVMValueRef);
    pub(crate) fn SpvCopyGlobalMetadata(to: LLVMValueRef, from: LLVMValueRef);
    pub(crate) fn SpvVariableLike(model: LLVMValueRef, contents: LLVMTypeRef, space: c_uint) -> LLVMValueRef;
    pub(crate) fn SpvCopyCallSite(to: LLVMValueRef, from: LLVMValueRef);
    pub(crate) fn SpvStopUnwinding(invoke: LLVMValueRef);
    pub(crate) fn SpvAsInstruction(expression: LLVMValueRef) -> LLVMValueRef;
    pub(crate) fn SpvInsertMember(
        whole: LLVMValueRef,
        member: LLVMValueRef,
        path: *const c_uint,
        length: usize,
    ) -> LLVMValueRef;
    pub(crate) fn SpvExtractMember(whole: LLVMValueRef, path: *const c_uint, length: usize) -> LLVMValueRef;
    pub(crate) fn SpvSplitBefore(first: LLVMValueRef) -> LLVMBasicBlockRef;
    pub(crate) fn SpvRemoveIncoming(phi: LLVMValueRef, index: c_uint);
    pub(crate) fn SpvMoveBefore(moved: LLVMValueRef, next: LLVMValueRef);
    pub(crate) fn SpvSetType(unused: LLVMValueRef, result: LLVMTypeRef);
    pub(crate) fn SpvDropPoisonFlags(instruction: LLVMValueRef);
    pub(crate) fn SpvSetVariableStringAttribute(variable: LLVMValueRef, key: Text, value: Text);
    pub(crate) fn SpvEmptyDistinctNode(context: LLVMContextRef) -> LLVMMetadataRef;
}

//! All the attributes and metadata of a function or variable, for carrying them through SPIR-V.

use std::ffi::c_void;

use llvm_sys::prelude::*;

use super::Node;
use crate::Global;
use crate::shim::Text;

unsafe extern "C" {
    fn SpvListAttributes(
        owner: LLVMValueRef,
        report: extern "C" fn(*mut c_void, Text, Text),
        state: *mut c_void,
    );
    fn SpvRestoreAttribute(owner: LLVMValueRef, name: Text, value: Text);
    fn SpvListAttachments(
        owner: LLVMValueRef,
        report: extern "C" fn(*mut c_void, Text, Node<'_>),
        state: *mut c_void,
    );
}

impl<'c> Global<'c> {
    /// Keys and values. One of LLVM's own attributes is a key as in IR text, such as `memory(read)`, with no value.
    pub fn spelled_attributes(self) -> Vec<(String, String)> {
        extern "C" fn add(state: *mut c_void, name: Text, value: Text) {
            // SAFETY: this is the `found` below, which outlives the walk.
            let found = unsafe { &mut *state.cast::<Vec<(String, String)>>() };
            found.push((name.string().into_owned(), value.string().into_owned()));
        }
        let mut found = Vec::new();
        llvm!(SpvListAttributes(self.raw(), add, (&raw mut found).cast()));
        found
    }

    /// Adds one of [`Self::spelled_attributes`], unless there is one of its kind.
    pub fn restore_attribute(self, name: &str, value: &str) {
        llvm!(SpvRestoreAttribute(self.raw(), Text::new(name), Text::new(value)));
    }

    /// The plain lists that are attached, each with its kind.
    pub fn attached_lists(self) -> Vec<(String, Node<'c>)> {
        extern "C" fn add<'a>(state: *mut c_void, kind: Text, list: Node<'a>) {
            // SAFETY: this is the `found` below, which outlives the walk.
            let found = unsafe { &mut *state.cast::<Vec<(String, Node<'a>)>>() };
            found.push((kind.string().into_owned(), list));
        }
        let mut found = Vec::new();
        llvm!(SpvListAttachments(self.raw(), add, (&raw mut found).cast()));
        found
    }
}

//! What ties debug info to code: `!dbg`, and the records that say where a variable is.

use std::ffi::{c_uint, c_void};

use llvm_sys::prelude::*;

use super::Node;
use crate::{Block, Builder, Function, Global, Instruction, Module, Value};

type Report = extern "C" fn(*mut c_void, LLVMValueRef, &Record<'_>);

unsafe extern "C" {
    pub(crate) fn SpvFirstInstruction(block: LLVMBasicBlockRef) -> LLVMValueRef;
    pub(crate) fn SpvNextInstruction(instruction: LLVMValueRef) -> LLVMValueRef;
    pub(crate) fn SpvDropDebugRecords(block: LLVMBasicBlockRef);
    fn SpvDebugRecords(function: LLVMValueRef, report: Report, state: *mut c_void);
    fn SpvAppendDebugRecord(block: LLVMBasicBlockRef, record: *const Record<'_>);
    fn SpvIsInDebugRecord(value: LLVMValueRef) -> bool;
    fn SpvMoveDebugRecords(value: LLVMValueRef, pieces: *const Piece<'_>, count: usize);
    fn SpvDebugAttachment(owner: LLVMValueRef, index: c_uint) -> LLVMMetadataRef;
    fn SpvAttachDebugNode(owner: LLVMValueRef, node: Node<'_>);
    fn SpvSetLocation(builder: LLVMBuilderRef, location: Option<Node<'_>>);
    fn SpvLocateCalls(function: LLVMValueRef);
}

/// A `#dbg_declare` or `#dbg_value`, or the intrinsic that older versions of LLVM have for it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Record<'c> {
    pub variable: Node<'c>,
    pub expression: Node<'c>,
    pub location: Node<'c>,
    /// `None` if the variable's value is unknown from here on, or follows from several operands.
    pub operand: Option<Value<'c>>,
    /// Whether the variable lives at `operand`, throughout its scope.
    pub is_address: bool,
}

/// A value that holds some bits of another.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Piece<'c> {
    pub value: Value<'c>,
    pub offset: u32,
    pub size: u32,
}

impl<'c> Value<'c> {
    /// An instruction's location, or a function's subprogram.
    #[inline]
    pub fn debug_node(self) -> Option<Node<'c>> {
        Node::optional(llvm!(SpvDebugAttachment(self.raw(), 0)))
    }

    #[inline]
    pub fn is_in_debug_record(self) -> bool {
        llvm!(SpvIsInDebugRecord(self.raw()))
    }

    /// Has the variables that this instruction or parameter holds be held by `pieces`, lowest first. A single
    /// piece stands for the whole, whatever its type. What cannot be divided stays with this value.
    pub fn move_debug_records(self, pieces: &[Piece<'c>]) {
        assert!(!self.is_constant() && !pieces.is_empty());
        llvm!(SpvMoveDebugRecords(self.raw(), pieces.as_ptr(), pieces.len()));
    }
}

impl<'c> Global<'c> {
    /// A variable may stand for several of the source.
    pub fn debug_nodes(self) -> impl Iterator<Item = Node<'c>> {
        (0..).map_while(move |index| Node::optional(llvm!(SpvDebugAttachment(self.raw(), index))))
    }

    /// Gives a function its subprogram, or a variable one more global expression.
    pub fn attach_debug_node(self, node: Node<'c>) {
        llvm!(SpvAttachDebugNode(self.raw(), node));
    }
}

impl<'c> Function<'c> {
    /// Each record with the instruction that it precedes, which is never a phi or an `alloca`. An operand from
    /// another block dominates the record.
    pub fn debug_records(self) -> Vec<(Instruction<'c>, Record<'c>)> {
        extern "C" fn add<'a>(state: *mut c_void, next: LLVMValueRef, record: &Record<'a>) {
            // SAFETY: this is the `found` below, which outlives the walk.
            let found = unsafe { &mut *state.cast::<Vec<(Instruction<'a>, Record<'a>)>>() };
            found.push((Instruction(Value::new(next)), *record));
        }
        let mut found = Vec::new();
        llvm!(SpvDebugRecords(self.raw(), add, (&raw mut found).cast()));
        found
    }
}

impl<'c> Block<'c> {
    /// Adds a record to a block that is being built, after its phis. One that LLVM would refuse is left out.
    pub fn append_debug_record(self, record: &Record<'c>) {
        assert!(!self.function().is_erased());
        llvm!(SpvAppendDebugRecord(self.raw(), record));
    }
}

impl<'c> Builder<'c> {
    /// The source location of what is built from now on.
    pub fn set_location(&self, location: Option<Node<'c>>) {
        llvm!(SpvSetLocation(self.raw, location));
    }
}

impl Module<'_> {
    /// LLVM wants a location on each call between functions that have debug info. This gives line 0 to those without.
    pub fn locate_calls(self) {
        if !self.compile_units().is_empty() {
            self.functions().into_iter().for_each(|function| llvm!(SpvLocateCalls(function.raw())));
        }
    }
}

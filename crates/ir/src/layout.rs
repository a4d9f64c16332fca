//! Sizes, alignments and offsets by a module's data layout.

use llvm_sys::target::*;

use crate::{Context, Module, Type, TypeKind};

#[derive(Clone, Copy)]
pub struct Layout<'c> {
    raw: LLVMTargetDataRef,
    context: &'c Context,
}

impl<'c> Module<'c> {
    pub fn layout(self) -> Layout<'c> {
        Layout { raw: llvm!(LLVMGetModuleDataLayout(self.raw)), context: self.context }
    }
}

impl<'c> Layout<'c> {
    /// The distance between the elements of an array of `ty`.
    pub fn size(self, ty: Type<'c>) -> u64 {
        assert!(ty.is_sized(), "{ty} has no size");
        llvm!(LLVMABISizeOfType(self.raw, ty.raw()))
    }

    /// The number of bytes that a store of `ty` writes.
    pub fn store_size(self, ty: Type<'c>) -> u64 {
        assert!(ty.is_sized(), "{ty} has no size");
        llvm!(LLVMStoreSizeOfType(self.raw, ty.raw()))
    }

    pub fn alignment(self, ty: Type<'c>) -> u32 {
        assert!(ty.is_sized(), "{ty} has no size");
        llvm!(LLVMABIAlignmentOfType(self.raw, ty.raw()))
    }

    /// Where member `index` of a struct or an array starts.
    pub fn offset(self, aggregate: Type<'c>, index: u64) -> u64 {
        if aggregate.kind() != TypeKind::Struct {
            return index * self.size(aggregate.element());
        }
        assert!(aggregate.is_sized() && index < aggregate.length());
        llvm!(LLVMOffsetOfElement(self.raw, aggregate.raw(), index as u32))
    }

    pub fn pointer_bits(self, space: u32) -> u32 {
        8 * llvm!(LLVMPointerSizeForAS(self.raw, space))
    }

    /// The integer as wide as a pointer.
    pub fn size_type(self) -> Type<'c> {
        self.context.int(self.pointer_bits(0))
    }
}

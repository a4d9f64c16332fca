//! Functions.

use std::ops::Deref;

use llvm_sys::LLVMCallConv;
use llvm_sys::core::*;

use crate::module::chain;
use crate::{Block, Global, Instruction, Type, TypeKind, Value, shim};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function<'c>(pub(crate) Global<'c>);

impl<'c> Deref for Function<'c> {
    type Target = Global<'c>;

    fn deref(&self) -> &Global<'c> {
        &self.0
    }
}

impl<'c> Function<'c> {
    pub fn value(self) -> Value<'c> {
        *self.0
    }

    pub fn signature(self) -> Type<'c> {
        self.value_type()
    }

    pub fn parameters(self) -> impl Iterator<Item = Value<'c>> {
        chain(llvm!(LLVMGetFirstParam(self.raw())), LLVMGetNextParam)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'c>> {
        let first = Block::optional(llvm!(LLVMGetFirstBasicBlock(self.raw())));
        std::iter::successors(first, |block| Block::optional(llvm!(LLVMGetNextBasicBlock(block.raw()))))
    }

    /// Panics on a declaration.
    pub fn entry(self) -> Block<'c> {
        Block::new(llvm!(LLVMGetFirstBasicBlock(self.raw())))
    }

    pub fn instructions(self) -> impl Iterator<Item = Instruction<'c>> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The reachable blocks, each after its dominators, and otherwise close to the order of the branches.
    pub fn reverse_post_order(self) -> Vec<Block<'c>> {
        let Some(entry) = self.blocks().next() else { return Vec::new() };
        let mut seen = rustc_hash::FxHashSet::from_iter([entry]);
        let (mut order, mut path) = (Vec::new(), vec![(entry, entry.terminator().successors())]);
        while let Some((block, successors)) = path.last_mut() {
            match successors.rfind(|&next| seen.insert(next)) {
                Some(next) => path.push((next, next.terminator().successors())),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    pub fn add_block(self, name: &str) -> Block<'c> {
        let context = llvm!(LLVMGetTypeContext(self.ty().raw()));
        Block::new(llvm!(LLVMAppendBasicBlockInContext(context, self.raw(), shim::c_string(name).as_ptr())))
    }

    pub fn is_kernel(self) -> bool {
        llvm!(LLVMGetFunctionCallConv(self.raw())) == LLVMCallConv::LLVMSPIRKERNELCallConv as u32
    }

    /// Whether it is a kernel for NVIDIA's or AMD's back end.
    pub fn is_foreign_kernel(self) -> bool {
        use LLVMCallConv::{LLVMAMDGPUKERNELCallConv as AMD, LLVMPTXKernelCallConv as NVIDIA};
        [AMD as u32, NVIDIA as u32].contains(&llvm!(LLVMGetFunctionCallConv(self.raw())))
    }

    /// Sets the calling convention to `spir_kernel` or `spir_func`.
    pub fn set_kernel(self, is_kernel: bool) {
        let convention =
            if is_kernel { LLVMCallConv::LLVMSPIRKERNELCallConv } else { LLVMCallConv::LLVMSPIRFUNCCallConv };
        llvm!(LLVMSetFunctionCallConv(self.raw(), convention as u32));
    }

    /// An intrinsic's name without `llvm.` and without the types: `ctlz` for `llvm.ctlz.i32`.
    pub fn intrinsic_name(self) -> Option<&'static str> {
        intrinsic_name(llvm!(LLVMGetIntrinsicID(self.raw())))
    }

    /// A nameless declaration beside this function, with its linkage and calling convention, and with its
    /// attributes where the types agree.
    pub fn sibling(self, signature: Type<'c>) -> Self {
        assert!(signature.kind() == TypeKind::Function && !self.is_erased());
        Self(Global(Value::new(llvm!(shim::SpvFunctionLike(self.raw(), signature.raw())))))
    }

    /// Moves the blocks of `other` here. They still use its parameters.
    pub fn take_body(self, other: Self) {
        llvm!(shim::SpvMoveBody(self.raw(), other.raw()));
    }

    /// Moves the name, metadata, body and callers of `other` here. They still use its parameters and type.
    pub fn take_over(self, other: Self) {
        self.take_body(other);
        self.take_place(other);
    }

    /// Likewise, for a function that has the body already.
    pub fn take_place(self, other: Self) {
        self.take_name(other.value());
        llvm!(shim::SpvCopyGlobalMetadata(self.raw(), other.raw()));
        other.replace_uses(self.value());
    }
}

fn intrinsic_name(id: u32) -> Option<&'static str> {
    let name = std::str::from_utf8(llvm!(shim::SpvIntrinsicName(id)).bytes()?).ok()?;
    name.strip_prefix("llvm.").map(crate::versions::current_intrinsic_name)
}

/// The names, as [`Function::intrinsic_name`] gives them, of all intrinsics that belong to no target.
pub fn intrinsic_names() -> impl Iterator<Item = &'static str> {
    (1..).take_while(|&id| !llvm!(shim::SpvIsTargetIntrinsic(id))).map_while(intrinsic_name)
}

//! Metadata: nodes, strings and constants, attached or named.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::shim::{self, Text};
use crate::{Context, Instruction, Module, Value, ValueKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Metadata<'c>(pub(crate) LLVMMetadataRef, PhantomData<&'c Context>);

impl<'c> Metadata<'c> {
    pub(crate) fn optional(raw: LLVMMetadataRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    /// A constant as metadata, or the metadata that an intrinsic's argument wraps.
    pub fn of(value: Value<'c>) -> Self {
        Self(llvm!(LLVMValueAsMetadata(value.raw())), PhantomData)
    }

    /// Operand `index` of a node; `None` if it is null or there is no such operand.
    pub fn operand(self, index: u32) -> Option<Self> {
        (index < llvm!(shim::SpvNodeSize(self.0)))
            .then(|| Self::optional(llvm!(shim::SpvNodeOperand(self.0, index))))?
    }

    /// A node's operands, without the null ones.
    pub fn operands(self) -> impl Iterator<Item = Self> {
        (0..llvm!(shim::SpvNodeSize(self.0))).filter_map(move |index| self.operand(index))
    }

    pub fn string(self) -> Option<String> {
        llvm!(shim::SpvMetadataString(self.0))
            .bytes()
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    pub fn value(self) -> Option<Value<'c>> {
        Value::optional(llvm!(shim::SpvMetadataValue(self.0)))
    }

    pub fn uint(self) -> Option<u64> {
        self.value()?.as_uint()
    }

    fn as_node_value(self, context: LLVMContextRef) -> LLVMValueRef {
        assert!(self.string().is_none() && self.value().is_none(), "only nodes can be attached");
        llvm!(LLVMMetadataAsValue(context, self.0))
    }
}

impl Context {
    /// False only if nothing has metadata of this kind.
    pub fn has_metadata_kind(&self, kind: &str) -> bool {
        llvm!(shim::SpvHasMetadataKind(self.raw, Text::new(kind)))
    }

    pub fn metadata_string(&self, text: &str) -> Metadata<'_> {
        Metadata(llvm!(LLVMMDStringInContext2(self.raw, text.as_ptr().cast(), text.len())), PhantomData)
    }

    /// A new `distinct !{}`.
    pub fn distinct_node(&self) -> Metadata<'_> {
        Metadata(llvm!(shim::SpvEmptyDistinctNode(self.raw)), PhantomData)
    }

    pub fn metadata_node<'c>(&'c self, operands: &[Metadata<'c>]) -> Metadata<'c> {
        let mut raw: Vec<_> = operands.iter().map(|operand| operand.0).collect();
        Metadata(llvm!(LLVMMDNodeInContext2(self.raw, raw.as_mut_ptr(), raw.len())), PhantomData)
    }
}

impl<'c> Value<'c> {
    /// The node that an instruction, function or variable has as `!kind`.
    pub fn metadata(self, kind: &str) -> Option<Metadata<'c>> {
        Metadata::optional(llvm!(shim::SpvAttachment(self.raw(), Text::new(kind))))
    }

    pub fn set_metadata(self, kind: &str, node: Metadata<'c>) {
        let context = llvm!(LLVMGetTypeContext(self.ty().raw()));
        let kind = llvm!(LLVMGetMDKindIDInContext(context, kind.as_ptr().cast(), kind.len() as u32));
        let wrapped = node.as_node_value(context);
        match self.kind() {
            ValueKind::Instruction => llvm!(LLVMSetMetadata(self.raw(), kind, wrapped)),
            ValueKind::Function | ValueKind::Variable => {
                llvm!(LLVMGlobalSetMetadata(self.raw(), kind, node.0))
            }
            other => panic!("a value of kind {other:?} has no metadata"),
        }
    }
}

impl Instruction<'_> {
    /// Whether there is any metadata but a source location.
    #[inline]
    pub fn has_attachments(self) -> bool {
        llvm!(shim::SpvHasAttachments(self.raw()))
    }

    /// Takes what `from` has of these kinds of metadata.
    pub fn take_attachments(self, from: Self, kinds: &[&str]) {
        for kind in kinds.iter().filter(|_| from.has_attachments()) {
            from.metadata(kind).inspect(|&node| self.set_metadata(kind, node));
        }
    }
}

impl<'c> Module<'c> {
    /// The nodes of `!name`, or `None` if the module has no such list.
    pub fn named_metadata(self, name: &str) -> Option<Vec<Metadata<'c>>> {
        if llvm!(LLVMGetNamedMetadata(self.raw, name.as_ptr().cast(), name.len())).is_null() {
            return None;
        }
        let name = shim::c_string(name);
        let mut nodes = vec![
            std::ptr::null_mut();
            llvm!(LLVMGetNamedMetadataNumOperands(self.raw, name.as_ptr())) as usize
        ];
        llvm!(LLVMGetNamedMetadataOperands(self.raw, name.as_ptr(), nodes.as_mut_ptr()));
        Some(nodes.into_iter().map(|node| Metadata::of(Value::new(node))).collect())
    }

    /// Appends `nodes` to `!name`, which exists afterwards even if it is empty.
    pub fn add_named_metadata(self, name: &str, nodes: &[Metadata<'c>]) {
        let name = shim::c_string(name);
        llvm!(LLVMGetOrInsertNamedMetadata(self.raw, name.as_ptr(), name.count_bytes()));
        for node in nodes {
            llvm!(LLVMAddNamedMetadataOperand(self.raw, name.as_ptr(), node.as_node_value(self.context.raw)));
        }
    }
}

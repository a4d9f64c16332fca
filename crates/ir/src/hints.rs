//! What carries hints: attributes of variables, distinct nodes, and metadata that passes on to a replacement.

use llvm_sys::prelude::*;

use crate::shim::Text;
use crate::{Builder, Context, FastMath, Global, Instruction, Metadata, Value, ValueKind};

unsafe extern "C" {
    fn SpvVariableStringAttribute(variable: LLVMValueRef, key: Text) -> Text;
    fn SpvSetVariableStringAttribute(variable: LLVMValueRef, key: Text, value: Text);
    fn SpvHasAttachments(instruction: LLVMValueRef) -> bool;
    fn SpvEmptyDistinctNode(context: LLVMContextRef) -> LLVMMetadataRef;
}

impl Global<'_> {
    /// The value of a variable's `"key"="value"`.
    pub fn variable_string(self, key: &str) -> Option<String> {
        assert_eq!(self.kind(), ValueKind::Variable);
        let value = llvm!(SpvVariableStringAttribute(self.raw(), Text::new(key)));
        value.bytes().map(|_| value.string().into_owned())
    }

    pub fn set_variable_string(self, key: &str, value: &str) {
        assert_eq!(self.kind(), ValueKind::Variable);
        llvm!(SpvSetVariableStringAttribute(self.raw(), Text::new(key), Text::new(value)));
    }
}

impl Instruction<'_> {
    /// Whether there is any metadata but a source location.
    #[inline]
    pub fn has_attachments(self) -> bool {
        llvm!(SpvHasAttachments(self.raw()))
    }

    pub fn has_one_use(self) -> bool {
        let first = llvm!(llvm_sys::core::LLVMGetFirstUse(self.raw()));
        !first.is_null() && llvm!(llvm_sys::core::LLVMGetNextUse(first)).is_null()
    }

    /// Takes what `from` has of these kinds of metadata.
    pub fn take_attachments(self, from: Self, kinds: &[&str]) {
        for kind in kinds.iter().filter(|_| from.has_attachments()) {
            from.metadata(kind).inspect(|&node| self.set_metadata(kind, node));
        }
    }
}

impl Context {
    /// A new `distinct !{}`.
    pub fn distinct_node(&self) -> Metadata<'_> {
        Metadata::optional(llvm!(SpvEmptyDistinctNode(self.raw))).expect("a node")
    }
}

impl<'c> Builder<'c> {
    /// A new instruction that gives the address `pointer`, even if that is a constant.
    pub fn same_address(&self, pointer: Value<'c>) -> Instruction<'c> {
        let module = self.module();
        let (byte, zero) = (module.context().int(8), module.context().int(32).zero());
        // A `getelementptr` of a constant would fold, so it starts out on a stand-in.
        let stand_in = self.load(pointer.ty(), pointer, 1);
        let address = self.gep(byte, *stand_in, &[zero], false).as_instruction().expect("an instruction");
        address.set_operand(0, pointer);
        module.erase(stand_in);
        address
    }
}

impl FastMath {
    /// By its keyword in IR text. Panics on any other word.
    pub fn named(keyword: &str) -> Self {
        match keyword {
            "nnan" => Self::NO_NANS,
            "ninf" => Self::NO_INFINITIES,
            "nsz" => Self::NO_SIGNED_ZEROS,
            "arcp" => Self::RECIPROCAL,
            "contract" => Self::CONTRACT,
            "reassoc" => Self::REASSOCIATE,
            "fast" => Self::ALL,
            _ => panic!("there is no flag {keyword}"),
        }
    }
}

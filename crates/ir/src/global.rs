//! What variables, functions and aliases share, and what variables add.

use std::ops::Deref;

use llvm_sys::core::*;
use llvm_sys::{LLVMLinkage, LLVMUnnamedAddr};

use crate::shim::{self, Text};
use crate::{Type, Value, ValueKind};

/// A variable, a function or an alias.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Global<'c>(pub(crate) Value<'c>);

impl<'c> Deref for Global<'c> {
    type Target = Value<'c>;

    fn deref(&self) -> &Value<'c> {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// `internal` or `private`.
    Internal,
    AvailableExternally,
    /// `linkonce_odr` or `weak_odr`.
    LinkOnceOdr,
    /// `weak`, `linkonce` or `extern_weak`.
    Weak,
    Common,
    Appending,
}

impl<'c> Global<'c> {
    fn variable(self) -> llvm_sys::prelude::LLVMValueRef {
        assert_eq!(self.kind(), ValueKind::Variable);
        self.raw()
    }

    pub fn is_erased(self) -> bool {
        llvm!(LLVMGetGlobalParent(self.raw())).is_null()
    }

    /// The type of a variable's contents, or a function's signature.
    pub fn value_type(self) -> Type<'c> {
        Type::new(llvm!(LLVMGlobalGetValueType(self.raw())))
    }

    pub fn is_declaration(self) -> bool {
        llvm!(LLVMIsDeclaration(self.raw())) != 0
    }

    pub fn linkage(self) -> Linkage {
        match_number!(llvm!(crate::versions::LLVMGetLinkage(self.raw())), LLVMLinkage {
            LLVMInternalLinkage | LLVMPrivateLinkage => Linkage::Internal,
            LLVMAvailableExternallyLinkage => Linkage::AvailableExternally,
            LLVMLinkOnceODRLinkage | LLVMWeakODRLinkage => Linkage::LinkOnceOdr,
            LLVMLinkOnceAnyLinkage | LLVMWeakAnyLinkage | LLVMExternalWeakLinkage => Linkage::Weak,
            LLVMCommonLinkage => Linkage::Common,
            LLVMAppendingLinkage => Linkage::Appending,
        } else Linkage::External)
    }

    /// Whether no other module can rely on this definition: it is internal, `linkonce` or `available_externally`.
    pub fn is_discardable(self) -> bool {
        match_number!(llvm!(crate::versions::LLVMGetLinkage(self.raw())), LLVMLinkage {
            LLVMInternalLinkage | LLVMPrivateLinkage | LLVMAvailableExternallyLinkage => true,
            LLVMLinkOnceODRLinkage | LLVMLinkOnceAnyLinkage => true,
        } else false)
    }

    pub fn set_linkage(self, linkage: Linkage) {
        use LLVMLinkage::*;
        let raw = match linkage {
            Linkage::External => LLVMExternalLinkage,
            Linkage::Internal => LLVMInternalLinkage,
            Linkage::AvailableExternally => LLVMAvailableExternallyLinkage,
            Linkage::LinkOnceOdr => LLVMLinkOnceODRLinkage,
            Linkage::Weak => LLVMWeakAnyLinkage,
            Linkage::Common => LLVMCommonLinkage,
            Linkage::Appending => LLVMAppendingLinkage,
        };
        llvm!(LLVMSetLinkage(self.raw(), raw));
    }

    /// Whether anything but a leftover constant expression mentions this.
    pub fn is_referenced(self) -> bool {
        self.raw_uses().next().is_some()
    }

    /// A variable's initializer, or what an alias stands for.
    pub fn initializer(self) -> Option<Value<'c>> {
        match self.kind() {
            ValueKind::Variable => Value::optional(llvm!(LLVMGetInitializer(self.raw()))),
            ValueKind::Alias => Value::optional(llvm!(LLVMAliasGetAliasee(self.raw()))),
            _ => None,
        }
    }

    pub fn set_initializer(self, value: Value<'c>) {
        assert!(value.is_constant() && value.ty() == self.value_type());
        llvm!(LLVMSetInitializer(self.variable(), value.raw()));
    }

    /// Makes a variable a declaration.
    pub fn remove_initializer(self) {
        llvm!(LLVMSetInitializer(self.raw(), std::ptr::null_mut()));
    }

    /// Whether a variable always holds its initializer. A `constant` that the host fills in does not.
    pub fn is_read_only(self) -> bool {
        llvm!(LLVMIsGlobalConstant(self.variable())) != 0 && !self.is_filled_by_host()
    }

    /// Whether a variable is `externally_initialized`.
    pub fn is_filled_by_host(self) -> bool {
        llvm!(LLVMIsExternallyInitialized(self.variable())) != 0
    }

    pub fn set_read_only(self, is_read_only: bool) {
        llvm!(LLVMSetGlobalConstant(self.variable(), is_read_only.into()));
    }

    pub fn is_thread_local(self) -> bool {
        llvm!(LLVMIsThreadLocal(self.variable())) != 0
    }

    /// Says that only the contents matter, not the address.
    pub fn set_unnamed_address(self) {
        llvm!(LLVMSetUnnamedAddress(self.raw(), LLVMUnnamedAddr::LLVMGlobalUnnamedAddr));
    }

    /// The alignment that a variable states, if any.
    pub fn alignment(self) -> Option<u32> {
        Some(llvm!(LLVMGetAlignment(self.variable()))).filter(|&bytes| bytes != 0)
    }

    pub fn set_alignment(self, bytes: u32) {
        assert!(bytes.is_power_of_two());
        llvm!(LLVMSetAlignment(self.variable(), bytes));
    }

    /// The value of a variable's `"key"="value"`.
    pub fn variable_string(self, key: &str) -> Option<String> {
        let value = llvm!(shim::SpvVariableStringAttribute(self.variable(), Text::new(key)));
        value.bytes().map(|_| value.string().into_owned())
    }

    pub fn set_variable_string(self, key: &str, value: &str) {
        llvm!(shim::SpvSetVariableStringAttribute(self.variable(), Text::new(key), Text::new(value)));
    }

    /// A new variable beside this one that takes its name, linkage and metadata, and has no initializer.
    pub fn successor(self, contents: Type<'c>, space: u32) -> Self {
        let new = Self(Value::new(llvm!(shim::SpvVariableLike(self.variable(), contents.raw(), space))));
        new.take_name(self.0);
        new
    }
}

//! Attributes of functions and calls, by their names in IR text.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::shim::Text;
use crate::{Opcode, Type, Value, ValueKind};

/// What an attribute is attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Function,
    Result,
    Parameter(u32),
}

impl Slot {
    fn index(self) -> u32 {
        match self {
            Self::Function => llvm_sys::LLVMAttributeFunctionIndex,
            Self::Result => llvm_sys::LLVMAttributeReturnIndex,
            Self::Parameter(position) => position + 1,
        }
    }
}

/// An attribute's argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute<'c> {
    /// Zero for a plain flag.
    Number(u64),
    Type(Type<'c>),
}

impl<'c> Attribute<'c> {
    pub const FLAG: Self = Self::Number(0);

    pub fn number(self) -> Option<u64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn ty(self) -> Option<Type<'c>> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }
}

/// Zero for a name that this LLVM does not know.
fn kind(name: &str) -> u32 {
    let name = crate::versions::native_attribute_name(name);
    llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()))
}

/// These work on functions and on calls.
impl<'c> Value<'c> {
    fn is_call_site(self) -> bool {
        let is_call = self.operation() == Some(Opcode::Call);
        assert!(is_call || self.kind() == ValueKind::Function, "only functions and calls have attributes");
        is_call
    }

    pub fn attribute(self, slot: Slot, name: &str) -> Option<Attribute<'c>> {
        let get =
            if self.is_call_site() { LLVMGetCallSiteEnumAttribute } else { LLVMGetEnumAttributeAtIndex };
        let raw = llvm!(get(self.raw(), slot.index(), kind(name)));
        (!raw.is_null()).then(|| match llvm!(LLVMIsTypeAttribute(raw)) {
            0 => Attribute::Number(llvm!(LLVMGetEnumAttributeValue(raw))),
            _ => Attribute::Type(Type::new(llvm!(LLVMGetTypeAttributeValue(raw)))),
        })
    }

    pub fn has_attribute(self, slot: Slot, name: &str) -> bool {
        self.attribute(slot, name).is_some()
    }

    pub fn set_attribute(self, slot: Slot, name: &str, argument: Attribute<'c>) {
        let (context, kind) = (llvm!(LLVMGetTypeContext(self.ty().raw())), kind(name));
        assert!(kind != 0, "there is no attribute {name}");
        self.attach(
            slot,
            match argument {
                Attribute::Number(number) => llvm!(LLVMCreateEnumAttribute(context, kind, number)),
                Attribute::Type(ty) => llvm!(LLVMCreateTypeAttribute(context, kind, ty.raw())),
            },
        );
    }

    pub fn remove_attribute(self, slot: Slot, name: &str) {
        let remove = if self.is_call_site() {
            LLVMRemoveCallSiteEnumAttribute
        } else {
            LLVMRemoveEnumAttributeAtIndex
        };
        llvm!(remove(self.raw(), slot.index(), kind(name)));
    }

    /// The value of `"key"="value"`.
    pub fn string_attribute(self, slot: Slot, key: &str) -> Option<String> {
        let get =
            if self.is_call_site() { LLVMGetCallSiteStringAttribute } else { LLVMGetStringAttributeAtIndex };
        let raw = llvm!(get(self.raw(), slot.index(), key.as_ptr().cast(), key.len() as u32));
        (!raw.is_null()).then(|| {
            let mut size = 0;
            let data = llvm!(LLVMGetStringAttributeValue(raw, &mut size));
            Text { data, size: size as usize }.string().into_owned()
        })
    }

    pub fn set_string_attribute(self, slot: Slot, key: &str, value: &str) {
        let (context, key, value) =
            (llvm!(LLVMGetTypeContext(self.ty().raw())), Text::new(key), Text::new(value));
        self.attach(
            slot,
            llvm!(LLVMCreateStringAttribute(
                context,
                key.data,
                key.size as u32,
                value.data,
                value.size as u32
            )),
        );
    }

    fn attach(self, slot: Slot, attribute: LLVMAttributeRef) {
        let add = if self.is_call_site() { LLVMAddCallSiteAttribute } else { LLVMAddAttributeAtIndex };
        llvm!(add(self.raw(), slot.index(), attribute));
    }
}

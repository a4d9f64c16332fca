//! What all values share: a type, a name, operands and users.

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::OnceLock;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMValue, LLVMValueKind};

use crate::shim::{self, Text};
use crate::{Context, Function, Global, Instruction, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'c>(NonNull<LLVMValue>, PhantomData<&'c Context>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Argument,
    Instruction,
    Block,
    Function,
    Variable,
    Alias,
    /// An integer or float constant.
    Number,
    /// `null`, `zeroinitializer` or `none`.
    Null,
    /// `undef` or `poison`.
    Undefined,
    /// A constant array or vector of plain numbers.
    Data,
    /// Any other constant array, vector or struct.
    Composite,
    Expression,
    Metadata,
    InlineAssembly,
    /// Block addresses, signed pointers and the like.
    Other,
}

/// Answers that depend only on a value's C++ class. They are asked of every instruction, and the C API takes long ways.
pub(crate) struct ByClass<T>([OnceLock<T>; 256]);

impl<T: Copy> ByClass<T> {
    pub(crate) const fn new() -> Self {
        Self([const { OnceLock::new() }; 256])
    }

    #[inline]
    pub(crate) fn of(&self, value: Value<'_>, answer: impl FnOnce() -> T) -> T {
        *self.0[usize::from(llvm!(shim::SpvValueClass(value.raw())))].get_or_init(answer)
    }
}

impl<'c> Value<'c> {
    #[inline]
    pub(crate) fn new(raw: LLVMValueRef) -> Self {
        Self::optional(raw).expect("LLVM gave no value")
    }

    #[inline]
    pub(crate) fn optional(raw: LLVMValueRef) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    #[inline]
    pub(crate) fn raw(self) -> LLVMValueRef {
        self.0.as_ptr()
    }

    /// The C API reads such lists, although it takes them as mutable.
    pub(crate) fn raw_list(values: &[Self]) -> *mut LLVMValueRef {
        values.as_ptr().cast_mut().cast()
    }

    #[inline]
    pub fn ty(self) -> Type<'c> {
        Type::new(llvm!(LLVMTypeOf(self.raw())))
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        static KINDS: ByClass<ValueKind> = ByClass::new();
        KINDS.of(self, || self.uncached_kind())
    }

    fn uncached_kind(self) -> ValueKind {
        match_number!(crate::versions::value_kind(self), LLVMValueKind {
            LLVMArgumentValueKind => ValueKind::Argument,
            LLVMBasicBlockValueKind => ValueKind::Block,
            LLVMFunctionValueKind => ValueKind::Function,
            LLVMGlobalVariableValueKind => ValueKind::Variable,
            LLVMGlobalAliasValueKind => ValueKind::Alias,
            LLVMConstantIntValueKind | LLVMConstantFPValueKind => ValueKind::Number,
            LLVMConstantAggregateZeroValueKind | LLVMConstantPointerNullValueKind => ValueKind::Null,
            LLVMConstantTokenNoneValueKind | LLVMConstantTargetNoneValueKind => ValueKind::Null,
            LLVMUndefValueValueKind | LLVMPoisonValueKind => ValueKind::Undefined,
            LLVMConstantDataArrayValueKind | LLVMConstantDataVectorValueKind => ValueKind::Data,
            LLVMConstantArrayValueKind | LLVMConstantStructValueKind | LLVMConstantVectorValueKind => ValueKind::Composite,
            LLVMConstantExprValueKind => ValueKind::Expression,
            LLVMMetadataAsValueValueKind => ValueKind::Metadata,
            LLVMInlineAsmValueKind => ValueKind::InlineAssembly,
            // The C API calls every kind that it has no name for an instruction.
            LLVMInstructionValueKind if self.as_instruction().is_some() => ValueKind::Instruction,
        } else ValueKind::Other)
    }

    #[inline]
    pub fn as_instruction(self) -> Option<Instruction<'c>> {
        Self::optional(llvm!(LLVMIsAInstruction(self.raw()))).map(Instruction)
    }

    pub fn as_global(self) -> Option<Global<'c>> {
        matches!(self.kind(), ValueKind::Function | ValueKind::Variable | ValueKind::Alias)
            .then_some(Global(self))
    }

    pub fn as_function(self) -> Option<Function<'c>> {
        (self.kind() == ValueKind::Function).then_some(Function(Global(self)))
    }

    /// The function that this is a parameter of, and its position there.
    pub fn as_parameter(self) -> Option<(Function<'c>, u32)> {
        (self.kind() == ValueKind::Argument).then(|| {
            let function = Function(Global(Self::new(llvm!(LLVMGetParamParent(self.raw())))));
            (function, llvm!(shim::SpvParameterPosition(self.raw())))
        })
    }

    pub fn is_constant(self) -> bool {
        llvm!(LLVMIsConstant(self.raw())) != 0
    }

    /// Bytes that are not UTF-8 are replaced.
    pub fn name(self) -> String {
        Text::fetch(|size| llvm!(LLVMGetValueName2(self.raw(), size))).string().into_owned()
    }

    pub fn name_bytes(self) -> Vec<u8> {
        Text::fetch(|size| llvm!(LLVMGetValueName2(self.raw(), size))).bytes().unwrap_or_default().to_vec()
    }

    /// Does nothing to constants and to instructions without a result.
    pub fn set_name(self, name: &str) {
        if !self.ty().is_void() {
            llvm!(LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()));
        }
    }

    /// Moves the name of `other` here.
    pub fn take_name(self, other: Self) {
        if self != other {
            llvm!(shim::SpvTakeName(self.raw(), other.raw()));
        }
    }

    /// Zero for a value that can have no operands.
    #[inline]
    pub fn operand_count(self) -> u32 {
        if llvm!(LLVMIsAUser(self.raw())).is_null() {
            0
        } else {
            llvm!(LLVMGetNumOperands(self.raw())) as u32
        }
    }

    #[inline]
    pub fn operand(self, index: u32) -> Self {
        Self::new(llvm!(shim::SpvOperand(self.raw(), index)))
    }

    #[inline]
    pub fn operands(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (0..self.operand_count()).map(move |index| Self::new(llvm!(LLVMGetOperand(self.raw(), index))))
    }

    /// One entry for each use. The order depends on how the module was made, so output must not.
    pub fn users(self) -> Vec<Self> {
        self.raw_uses().map(|raw| Self::new(llvm!(LLVMGetUser(raw)))).collect()
    }

    /// Likewise, with the position of each use among its user's operands.
    pub fn uses(self) -> Vec<(Self, u32)> {
        let place = |raw| (Self::new(llvm!(LLVMGetUser(raw))), llvm!(shim::SpvOperandPosition(raw)));
        self.raw_uses().map(place).collect()
    }

    /// LLVM keeps a constant expression after its last use is gone. Those are left out.
    pub(crate) fn raw_uses(self) -> impl Iterator<Item = LLVMUseRef> {
        let present = |raw: LLVMUseRef| (!raw.is_null()).then_some(raw);
        std::iter::successors(present(llvm!(LLVMGetFirstUse(self.raw()))), move |&raw| {
            present(llvm!(LLVMGetNextUse(raw)))
        })
        .filter(|&raw| !llvm!(shim::SpvIsLeftoverUse(raw)))
    }

    pub fn is_used(self) -> bool {
        !llvm!(LLVMGetFirstUse(self.raw())).is_null()
    }

    pub fn has_one_use(self) -> bool {
        let first = llvm!(LLVMGetFirstUse(self.raw()));
        !first.is_null() && llvm!(LLVMGetNextUse(first)).is_null()
    }

    /// For a global, LLVM also replaces and frees the constants that mention it, so keep no handle to those.
    pub fn replace_uses(self, with: Self) {
        assert_eq!(self.ty(), with.ty(), "replacing {self}");
        // The address of a block is the one other constant that LLVM can replace.
        let is_replaceable = self.as_global().is_some() || self.kind() == ValueKind::Other;
        assert!(!self.is_constant() || (is_replaceable && with.is_constant()));
        if self != with {
            llvm!(LLVMReplaceAllUsesWith(self.raw(), with.raw()));
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(shim::take_message(llvm!(LLVMPrintValueToString(self.raw()))).trim())
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

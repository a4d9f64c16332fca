//! A module, and the edits that need its context.

use std::fmt;

use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::shim::{self, Text};
use crate::{Block, Context, Function, Global, Instruction, Type, TypeKind, Value};

#[derive(Clone, Copy)]
pub struct Module<'c> {
    pub(crate) raw: LLVMModuleRef,
    pub(crate) context: &'c Context,
}

/// Walks one of LLVM's linked lists. The current item may be erased.
pub(crate) fn chain<'c>(
    first: LLVMValueRef,
    next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef,
) -> impl Iterator<Item = Value<'c>> {
    std::iter::successors(Value::optional(first), move |value| Value::optional(llvm!(next(value.raw()))))
}

impl<'c> Module<'c> {
    pub fn context(self) -> &'c Context {
        self.context
    }

    pub fn name(self) -> String {
        Text::fetch(|size| llvm!(LLVMGetModuleIdentifier(self.raw, size))).string().into_owned()
    }

    pub fn triple(self) -> String {
        shim::copy_string(llvm!(LLVMGetTarget(self.raw)))
    }

    pub fn set_triple(self, triple: &str) {
        llvm!(LLVMSetTarget(self.raw, shim::c_string(triple).as_ptr()));
    }

    pub fn layout_string(self) -> String {
        shim::copy_string(llvm!(LLVMGetDataLayoutStr(self.raw)))
    }

    /// `layout` must be well formed.
    pub fn set_layout_string(self, layout: &str) {
        llvm!(LLVMSetDataLayout(self.raw, shim::c_string(layout).as_ptr()));
    }

    pub fn has_inline_assembly(self) -> bool {
        Text::fetch(|size| llvm!(LLVMGetModuleInlineAsm(self.raw, size))).size > 0
    }

    pub fn remove_inline_assembly(self) {
        llvm!(LLVMSetModuleInlineAsm2(self.raw, c"".as_ptr(), 0));
    }

    /// Runs LLVM's verifier. Broken debug info is removed instead of reported.
    pub fn verify(self) -> Result<(), String> {
        let faults = crate::crash::reading(|| llvm!(shim::SpvVerify(self.raw)));
        if faults.is_null() { Ok(()) } else { Err(shim::take_message(faults).trim_end().into()) }
    }

    pub fn bitcode(self) -> Vec<u8> {
        let buffer = llvm!(LLVMWriteBitcodeToMemoryBuffer(self.raw));
        let text = Text { data: llvm!(LLVMGetBufferStart(buffer)), size: llvm!(LLVMGetBufferSize(buffer)) };
        let bytes = text.bytes().unwrap_or_default().to_vec();
        llvm!(LLVMDisposeMemoryBuffer(buffer));
        bytes
    }

    pub fn functions(self) -> Vec<Function<'c>> {
        chain(llvm!(LLVMGetFirstFunction(self.raw)), LLVMGetNextFunction)
            .map(|value| Function(Global(value)))
            .collect()
    }

    pub fn variables(self) -> Vec<Global<'c>> {
        chain(llvm!(LLVMGetFirstGlobal(self.raw)), LLVMGetNextGlobal).map(Global).collect()
    }

    pub fn aliases(self) -> Vec<Global<'c>> {
        chain(llvm!(LLVMGetFirstGlobalAlias(self.raw)), LLVMGetNextGlobalAlias).map(Global).collect()
    }

    /// The variables, the functions and the aliases.
    pub fn globals(self) -> Vec<Global<'c>> {
        let functions = self.functions().into_iter().map(|function| *function);
        self.variables().into_iter().chain(functions).chain(self.aliases()).collect()
    }

    /// Functions whose address a resolver picks at load time.
    pub fn indirect_functions(self) -> Vec<Value<'c>> {
        chain(llvm!(LLVMGetFirstGlobalIFunc(self.raw)), LLVMGetNextGlobalIFunc).collect()
    }

    pub fn function(self, name: &str) -> Option<Function<'c>> {
        Value::optional(llvm!(LLVMGetNamedFunction(self.raw, shim::c_string(name).as_ptr())))?.as_function()
    }

    /// Declares an external function. A name that is taken gets a suffix.
    pub fn add_function(self, name: &str, signature: Type<'c>) -> Function<'c> {
        assert_eq!(signature.kind(), TypeKind::Function);
        Function(Global(Value::new(llvm!(LLVMAddFunction(
            self.raw,
            shim::c_string(name).as_ptr(),
            signature.raw()
        )))))
    }

    /// Declares an external variable. A name that is taken gets a suffix.
    pub fn add_variable(self, name: &str, contents: Type<'c>, space: u32) -> Global<'c> {
        let name = shim::c_string(name);
        Global(Value::new(llvm!(LLVMAddGlobalInAddressSpace(self.raw, contents.raw(), name.as_ptr(), space))))
    }

    /// Declares the intrinsic called `name` (`llvm.ctlz`) for the types that it is overloaded on.
    pub fn intrinsic(self, name: &str, overloads: &[Type<'c>]) -> Function<'c> {
        let id = llvm!(LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()));
        assert!(id != 0, "{name} is no intrinsic");
        assert_eq!(llvm!(LLVMIntrinsicIsOverloaded(id)) != 0, !overloads.is_empty(), "overloads of {name}");
        let raw =
            llvm!(LLVMGetIntrinsicDeclaration(self.raw, id, Type::raw_list(overloads), overloads.len()));
        Function(Global(Value::new(raw)))
    }

    /// A number that the unsigned integer `value` never exceeds.
    pub fn upper_bound(self, value: Value<'c>) -> u64 {
        assert_eq!(value.ty().kind(), TypeKind::Int);
        llvm!(shim::SpvUpperBound(self.raw, value.raw()))
    }

    /// Removes an instruction. Remaining uses become poison.
    pub fn erase(self, instruction: Instruction<'c>) {
        if !instruction.is_erased() {
            self.context.unlink(*instruction);
        }
    }

    /// Removes blocks that only each other's terminators name.
    pub fn erase_blocks(self, blocks: &[Block<'c>]) {
        blocks.iter().flat_map(|block| block.instructions()).for_each(|instruction| self.erase(instruction));
        for block in blocks {
            assert!(
                block.value().users().into_iter().all(Value::is_constant),
                "an erased block is still a branch target"
            );
            llvm!(crate::debug::SpvDropDebugRecords(block.raw()));
            self.context.unlink(block.value());
        }
    }

    /// Removes a function, variable or alias. Remaining uses become poison.
    pub fn erase_global(self, global: Global<'c>) {
        if let Some(function) = global.as_function() {
            self.erase_blocks(&function.blocks().collect::<Vec<_>>());
        }
        if !global.is_erased() {
            self.context.unlink(*global);
        }
    }
}

impl fmt::Display for Module<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&shim::take_message(llvm!(LLVMPrintModuleToString(self.raw))))
    }
}

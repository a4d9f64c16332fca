//! The owner of all IR.

use std::cell::RefCell;
use std::ffi::c_void;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::shim::{self, Text};
use crate::{Module, Value};

/// A module that has been read, and that may be broken.
pub struct Parsed<'c> {
    pub module: Module<'c>,
    /// Bitcode with debug info cannot be read without that.
    is_verified: bool,
}

impl Parsed<'_> {
    /// [`Module::verify`], unless reading has done it.
    pub fn verify(&self) -> Result<(), String> {
        if self.is_verified { Ok(()) } else { self.module.verify() }
    }
}

/// Owns modules, types and constants, and whatever was erased from them.
pub struct Context {
    pub(crate) raw: LLVMContextRef,
    is_owned: bool,
    unlinked: RefCell<Vec<LLVMValueRef>>,
}

impl Default for Context {
    fn default() -> Self {
        // LLVM's own handler prints, and exits on an error.
        extern "C" fn ignore(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}
        let raw = llvm!(LLVMContextCreate());
        llvm!(LLVMContextSetDiagnosticHandler(raw, Some(ignore), std::ptr::null_mut()));
        Self { raw, is_owned: true, unlinked: RefCell::default() }
    }
}

impl Context {
    /// Lends `work` a module that belongs to a host.
    ///
    /// # Safety
    /// `module` must be a live `llvm::Module` that nothing else uses until this returns.
    pub unsafe fn with_host_module<T>(module: *mut c_void, work: impl FnOnce(Module<'_>) -> T) -> T {
        let raw = llvm!(LLVMGetModuleContext(module.cast()));
        let context = Self { raw, is_owned: false, unlinked: RefCell::default() };
        work(Module { raw: module.cast(), context: &context })
    }

    pub fn module(&self, name: &str) -> Module<'_> {
        let raw = llvm!(LLVMModuleCreateWithNameInContext(shim::c_string(name).as_ptr(), self.raw));
        Module { raw, context: self }
    }

    /// Reads text or bitcode. Default alignments depend on the data layout, so
    /// `choose_layout` settles it first, from the input's triple and layout.
    pub fn parse(
        &self,
        source: &[u8],
        name: &str,
        choose_layout: &dyn Fn(&str, &str) -> String,
    ) -> Result<Parsed<'_>, String> {
        self.parse_reached(source, name, None, choose_layout)
    }

    /// Likewise, but if there are `kernels`, a function in bitcode that they do not reach is left a declaration. An
    /// empty list stands for the functions that have a kernel's convention.
    pub fn parse_reached(
        &self,
        source: &[u8],
        name: &str,
        kernels: Option<&[String]>,
        choose_layout: &dyn Fn(&str, &str) -> String,
    ) -> Result<Parsed<'_>, String> {
        let names = kernels.map(|names| names.iter().flat_map(|name| [name, "\0"]).collect::<String>());
        let kernels = names.as_ref().map_or(Text { data: std::ptr::null(), size: 0 }, Text::new);
        type State<'a> = (&'a dyn Fn(&str, &str) -> String, String);
        extern "C" fn choose(state: *mut c_void, triple: Text, layout: Text) -> Text {
            // SAFETY: this is the `state` below, which outlives the parse.
            let (choose_layout, chosen) = unsafe { &mut *state.cast::<State<'_>>() };
            *chosen = choose_layout(&triple.string(), &layout.string());
            Text::new(chosen)
        }
        let mut state: State<'_> = (choose_layout, String::new());
        let (state, mut is_verified, mut message) = ((&raw mut state).cast(), false, std::ptr::null_mut());
        let raw = crate::crash::parsing(source.len(), || {
            let (source, name) = (Text::new(source), Text::new(name));
            llvm!(shim::SpvParse(
                self.raw,
                source,
                name,
                kernels,
                choose,
                state,
                &mut is_verified,
                &mut message
            ))
        });
        let message = shim::take_message(message);
        if raw.is_null() {
            Err(message)
        } else {
            Ok(Parsed { module: Module { raw, context: self }, is_verified })
        }
    }

    /// The data layout that bitcode states, without reading its functions. Empty if there is none.
    pub fn layout_of_bitcode(&self, source: &[u8]) -> String {
        shim::take_message(llvm!(shim::SpvLayoutOfBitcode(self.raw, Text::new(source))))
    }

    /// Gives up freeing the IR, which takes a tenth of a compile. For a process that is about to end.
    pub fn leak(self) {
        std::mem::forget(self);
    }

    pub(crate) fn unlink(&self, value: Value<'_>) {
        llvm!(shim::SpvUnlink(value.raw()));
        self.unlinked.borrow_mut().push(value.raw());
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        for value in self.unlinked.take() {
            llvm!(shim::SpvFree(value));
        }
        if self.is_owned {
            llvm!(LLVMContextDispose(self.raw));
        }
    }
}

//! What a called function is. Each declaration is demangled once.

use std::cell::RefCell;
use std::rc::Rc;

use builtins::Signature;
use builtins::friendly::Friendly;
use builtins::handles::Handle;
use builtins::opencl::Builtin;
use builtins::small_floats::SmallConversion;
use ir::{Function, Instruction};
use module::spirv::OpenclStd100Op as Std;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub enum Callee {
    /// A function that the module defines or imports.
    Ordinary,
    Intrinsic(&'static str, Lowering),
    OpenCl(Builtin, Rc<Signature>),
    Friendly(Friendly, Rc<Signature>),
    /// A `__spirv_` name that stands for no known instruction.
    UnknownFriendly(Rc<Signature>),
    /// A built-in that takes an image, a sampler or an event as a plain pointer, as LLVM 16 and older wrote them.
    UntypedHandles(Rc<[(u32, Handle)]>),
    SmallFloat(SmallConversion),
    SamplerInitializer,
    Vulkan(builtins::vulkan::Call),
}

/// What becomes of an intrinsic.
#[derive(Clone, Copy)]
pub enum Lowering<Expander = usize> {
    Hint(Hint),
    Trap,
    /// The plain `llvm.memcpy`, which is legal.
    Copy,
    Transfer,
    Native(Std),
    /// By the row of the table of intrinsics that has the function which builds it.
    Expand(Expander),
    Refused(&'static str),
}

#[derive(Clone, Copy)]
pub enum Hint {
    Drop,
    FirstArgument,
    Zero,
    One,
    IsConstant,
    ObjectSize,
    /// A token that calls name in an operand bundle.
    Convergence,
}

/// Tells what a declaration is, given the prefixes of the intrinsics that are imported.
pub(crate) type Identify = fn(Function<'_>, &[String]) -> Callee;

pub struct Callees<'c> {
    identify: Identify,
    known: RefCell<FxHashMap<Function<'c>, Callee>>,
    foreign_intrinsics: Vec<String>,
    is_for_vulkan: bool,
    pub(crate) may_be_indirect: bool,
    pub(crate) may_be_assembly: bool,
}

impl<'c> Callees<'c> {
    pub(super) fn new(target: &module::Target, identify: Identify) -> Self {
        Self {
            identify,
            known: RefCell::default(),
            foreign_intrinsics: target.foreign_intrinsics.clone(),
            is_for_vulkan: target.environment == module::Environment::Vulkan,
            may_be_indirect: target.has(module::extension::FUNCTION_POINTERS),
            may_be_assembly: target.has(module::extension::INLINE_ASSEMBLY),
        }
    }

    pub fn of(&self, function: Function<'c>) -> Callee {
        match function.is_declaration() {
            true => self
                .known
                .borrow_mut()
                .entry(function)
                .or_insert_with(|| {
                    let own =
                        self.is_for_vulkan.then(|| builtins::vulkan::Call::parse(&function.name())).flatten();
                    own.map_or_else(|| (self.identify)(function, &self.foreign_intrinsics), Callee::Vulkan)
                })
                .clone(),
            false => Callee::Ordinary,
        }
    }

    /// Whether the target can take the address of `function`.
    pub(crate) fn has_address(&self, function: Function<'c>) -> bool {
        self.may_be_indirect && matches!(self.of(function), Callee::Ordinary)
    }

    /// Whether the target can make a call that does not name a function of the call's own signature.
    pub(crate) fn can_call_indirectly(&self, call: Instruction<'c>) -> bool {
        !call.called_type().is_variadic()
            && match call.called_value() {
                callee if callee.kind() == ir::ValueKind::InlineAssembly => self.may_be_assembly,
                callee => {
                    callee.as_function().map_or(self.may_be_indirect, |function| self.has_address(function))
                }
            }
    }

    /// Whether `instruction` is a built-in, which may have a function as an operand without taking its address.
    pub(crate) fn names_functions(&self, instruction: Instruction<'c>) -> bool {
        matches!(self.called_by(instruction), Some(Callee::Friendly(Friendly::Core { form, .. }, _))
            if form.row.class == module::table::Class::Invocation)
    }

    /// `None` unless `instruction` is a direct call.
    pub fn called_by(&self, instruction: Instruction<'c>) -> Option<Callee> {
        instruction.callee().map(|function| self.of(function))
    }
}

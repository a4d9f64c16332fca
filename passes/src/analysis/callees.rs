//! What a called function is. Each declaration is demangled once.

use std::cell::RefCell;
use std::rc::Rc;

use builtins::Signature;
use builtins::friendly::{self, Friendly};
use builtins::handles::Handle;
use builtins::opencl::Builtin;
use builtins::small_floats::SmallConversion;
use ir::{Function, Instruction};
use rustc_hash::FxHashMap;

use crate::builtin_calls::opencl;
use crate::intrinsics::{self, Lowering};
use crate::values::handles;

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
}

pub struct Callees<'c> {
    known: RefCell<FxHashMap<Function<'c>, Callee>>,
    foreign_intrinsics: Vec<String>,
    pub(crate) may_be_indirect: bool,
    pub(crate) may_be_assembly: bool,
}

impl<'c> Callees<'c> {
    pub(super) fn new(target: &module::Target) -> Self {
        Self {
            known: RefCell::default(),
            foreign_intrinsics: target.foreign_intrinsics.clone(),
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
                .or_insert_with(|| identify(function, &self.foreign_intrinsics))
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

    /// `None` unless `instruction` is a direct call.
    pub fn called_by(&self, instruction: Instruction<'c>) -> Option<Callee> {
        instruction.callee().map(|function| self.of(function))
    }
}

fn identify(function: Function<'_>, foreign_intrinsics: &[String]) -> Callee {
    let symbol = function.name();
    if symbol.starts_with("llvm.") {
        let name = function.intrinsic_name().unwrap_or_default();
        let is_foreign = foreign_intrinsics.iter().any(|prefix| symbol.starts_with(prefix));
        return match intrinsics::lowering(name) {
            None | Some(Lowering::Refused(_)) if is_foreign => Callee::Ordinary,
            lowering => Callee::Intrinsic(name, lowering.unwrap_or(intrinsics::UNKNOWN)),
        };
    }
    let (builtin, signature) = match builtins::demangle(&symbol) {
        Some(signature) => (Builtin::named(&signature.name), signature),
        None => {
            // LLVM tells declarations of one name apart by a dot and a number.
            let name = symbol.split('.').next().unwrap_or_default();
            (Builtin::unmangled(name), Signature { name: name.into(), parameters: Vec::new() })
        }
    };
    let friendly = Friendly::parse(&signature.name);
    let untyped = handles::stated::of_builtin(&signature, builtin, friendly, function.signature());
    match (builtin, friendly) {
        _ if !untyped.is_empty() => Callee::UntypedHandles(untyped.into()),
        _ if signature.name == friendly::SAMPLER_INITIALIZER => Callee::SamplerInitializer,
        _ if let Some(conversion) = SmallConversion::parse(&signature.name) => Callee::SmallFloat(conversion),
        (Some(builtin), _) if opencl::fits(builtin, &signature, function.signature()) => {
            Callee::OpenCl(builtin, signature.into())
        }
        (_, Some(friendly)) => Callee::Friendly(friendly, signature.into()),
        _ if signature.name.starts_with(friendly::PREFIX) => Callee::UnknownFriendly(signature.into()),
        _ => Callee::Ordinary,
    }
}

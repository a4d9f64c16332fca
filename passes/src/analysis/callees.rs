//! What a called function is. Each declaration is demangled once.

use std::cell::RefCell;
use std::rc::Rc;

use builtins::Signature;
use builtins::friendly::{self, Friendly};
use builtins::opencl::Builtin;
use ir::{Function, Instruction};
use rustc_hash::FxHashMap;

use crate::builtin_calls::opencl;
use crate::intrinsics::{self, Lowering};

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
    UntypedHandles,
    SamplerInitializer,
}

#[derive(Default)]
pub struct Callees<'c>(RefCell<FxHashMap<Function<'c>, Callee>>);

impl<'c> Callees<'c> {
    pub fn of(&self, function: Function<'c>) -> Callee {
        match function.is_declaration() {
            true => self.0.borrow_mut().entry(function).or_insert_with(|| identify(function)).clone(),
            false => Callee::Ordinary,
        }
    }

    /// `None` unless `instruction` is a direct call.
    pub fn called_by(&self, instruction: Instruction<'c>) -> Option<Callee> {
        instruction.callee().map(|function| self.of(function))
    }
}

fn identify(function: Function<'_>) -> Callee {
    let symbol = function.name();
    if symbol.starts_with("llvm.") {
        let name = function.intrinsic_name().unwrap_or_default();
        return Callee::Intrinsic(name, intrinsics::lowering(name).unwrap_or(intrinsics::UNKNOWN));
    }
    if symbol == friendly::SAMPLER_INITIALIZER {
        return Callee::SamplerInitializer;
    }
    let (builtin, signature) = match builtins::demangle(&symbol) {
        Some(signature) => (Builtin::named(&signature.name), signature),
        None => {
            // LLVM tells declarations of one name apart by a dot and a number.
            let name = symbol.split('.').next().unwrap_or_default();
            (Builtin::unmangled(name), Signature { name: name.into(), parameters: Vec::new() })
        }
    };
    let is_untyped = |(mangled, ty): (&builtins::Type, ir::Type<'_>)| {
        ty.is_pointer() && matches!(mangled, builtins::Type::Named(name) if name.starts_with("ocl_"))
    };
    let has_untyped_handles =
        signature.parameters.iter().zip(function.signature().parameters()).any(is_untyped);
    match (builtin, Friendly::parse(&signature.name)) {
        (Some(_), _) | (_, Some(_)) if has_untyped_handles => Callee::UntypedHandles,
        (Some(builtin), _) if opencl::fits(builtin, &signature, function.signature()) => {
            Callee::OpenCl(builtin, signature.into())
        }
        (_, Some(friendly)) => Callee::Friendly(friendly, signature.into()),
        _ if signature.name.starts_with(friendly::PREFIX) => Callee::UnknownFriendly(signature.into()),
        _ => Callee::Ordinary,
    }
}

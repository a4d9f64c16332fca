//! What others know of a function without its body: its id, its type and its address.

use std::rc::Rc;

use builtins::space;
use ir::{Function, Global};
use module::Operand::IdRef;
use module::spirv::Op;
use module::{Diagnostic, ErrorKind, Id};
use passes::MAX_PARAMETERS;

use crate::pointees::{Pointees, Shape};
use crate::{Emitter, Result, Typed};

/// A function whose id and signature are settled.
#[derive(Clone)]
pub(crate) struct Declared<'c> {
    pub(crate) id: Id,
    /// The result, then the parameters.
    pub(crate) types: Rc<[Id]>,
    /// In the same order, what each pointer points to.
    pub(crate) shapes: Rc<[Shape<'c>]>,
}

/// What an entry point needs to know of each function that it reaches.
#[derive(Default)]
pub(crate) struct Summary<'c> {
    pub(crate) callees: Vec<Function<'c>>,
    pub(crate) variables: Vec<Global<'c>>,
    pub(crate) inputs: Vec<Id>,
    /// Whether there is a float addition or multiplication that may, and one that may not, be fused.
    pub(crate) has_fusable: bool,
    pub(crate) has_unfusable: bool,
}

impl<'c> Emitter<'c> {
    /// The function's signature. A recursive call may have settled it before the body was looked at.
    pub(crate) fn declare(
        &mut self,
        function: Function<'c>,
        pointees: &Pointees<'c>,
    ) -> Result<Declared<'c>> {
        if let Some(known) = self.functions.get(&function) {
            return Ok(known.clone());
        }
        let parts = function.signature().parts();
        if parts.len() > MAX_PARAMETERS + 1 {
            let cause = format!("{} is past SPIR-V's limit of {MAX_PARAMETERS} parameters", function.name());
            return Err(Diagnostic::error(ErrorKind::Limit, cause).with_help("pass them in a struct"));
        }
        let holders = [function.value()].into_iter().chain(function.parameters());
        let shapes: Rc<[_]> = holders.map(|holder| pointees.shape(holder)).collect();
        let types = parts
            .into_iter()
            .zip(shapes.iter())
            .map(|(ty, shape)| self.shaped_type(ty, shape))
            .collect::<Result<_>>()?;
        let declared = Declared { id: self.out.id(), types, shapes };
        self.functions.insert(function, declared.clone());
        Ok(declared)
    }

    pub(crate) fn function_pointer_type(&mut self, types: &[Id]) -> Id {
        let signature =
            self.out.intern(Op::TypeFunction, None, &types.iter().map(|&ty| IdRef(ty)).collect::<Vec<_>>());
        self.typed_pointer_type(space::CODE, signature)
    }

    /// SPIR-V has a storage class for code and no cast out of it, so other address spaces get the pointer's bits.
    pub(crate) fn function_address(&mut self, function: Function<'c>) -> Result<Typed> {
        let declared = self.declare(function, &Pointees::of_declaration(self, function))?;
        let ty = self.function_pointer_type(&declared.types);
        let id = self.out.intern(Op::ConstantFunctionPointerINTEL, Some(ty), &[IdRef(declared.id)]);
        if function.ty().space() == space::CODE {
            return Ok(Typed { id, ty });
        }
        let (size, plain) = (self.ty(self.layout.size_type())?, self.ty(function.ty())?);
        let bits = self.operation(Op::ConvertPtrToU, size, &[id]).id;
        Ok(self.operation(Op::ConvertUToPtr, plain, &[bits]))
    }
}

//! Calls of functions.

use ir::{Function, Instruction};
use module::Diagnostic;
use module::Operand::IdRef;
use module::spirv::Op;
use passes::analysis::Callee;

use super::Body;
use crate::pointees::Pointees;
use crate::signatures::Declared;
use crate::{Result, Typed};

impl<'c> Body<'_, 'c> {
    pub(super) fn call(&mut self, call: Instruction<'c>) -> Result<Typed> {
        let not_legal = || Diagnostic::internal("a call that is not legal has reached the emitter");
        let Some(function) = call.callee().filter(|function| function.signature() == call.called_type())
        else {
            return match call.called_value().as_assembly() {
                Some(assembly) => self.assembly_call(call, &assembly),
                None => self.indirect_call(call),
            };
        };
        match self.emitter.analyses.callees.of(function) {
            Callee::Ordinary => self.function_call(call, function),
            Callee::Friendly(meaning, signature) => self.builtin(call, meaning, &signature),
            Callee::SmallFloat(conversion) => self.small_conversion(call, conversion),
            Callee::SamplerInitializer => self.sampler(call),
            Callee::Intrinsic(_, passes::analysis::Lowering::Trap) => self.abort(call),
            Callee::Intrinsic("memcpy", _) => self.copy(call),
            _ => Err(not_legal()),
        }
    }

    pub(super) fn declared(&mut self, function: Function<'c>) -> Result<Declared<'c>> {
        match self.emitter.functions.get(&function) {
            Some(known) => Ok(known.clone()),
            None => self.emitter.declare(function, &Pointees::of_declaration(self.emitter, function)),
        }
    }

    fn function_call(&mut self, call: Instruction<'c>, function: Function<'c>) -> Result<Typed> {
        let declared = self.declared(function)?;
        let mut operands = vec![IdRef(declared.id)];
        for (argument, &ty) in call.arguments().into_iter().zip(&declared.types[1..]) {
            operands.push(IdRef(self.value_as(argument, ty)?));
        }
        Ok(self.push(Op::FunctionCall, declared.types[0], &operands))
    }
}

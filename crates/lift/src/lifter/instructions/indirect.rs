//! Calls through function pointers, and of inline assembly.

use ir::{Assembly, Attribute, List, Slot, Type, TypeKind, Value};
use module::grammar::preview::ARGUMENT_ATTRIBUTE;
use module::spirv::{Decoration, FunctionParameterAttribute as Kind, Op};
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::lifter::Lifter;
use crate::words::{split_text, text};

impl<'a> Lifter<'a> {
    fn call_signature(&self, instruction: Instruction<'a>, arguments: &[Value<'a>]) -> Result<Type<'a>> {
        let types: List<_> = arguments.iter().map(|argument| argument.ty()).collect();
        Ok(self.types.result_type(instruction)?.function(&types, false))
    }

    /// What the pointer `id` points to, as far as that is known.
    fn referent(&self, id: Id) -> Option<Type<'a>> {
        self.types.sized(self.infer_pointee(id)?).ok()
    }

    pub(super) fn indirect_call(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (&callee, ids) = (instruction.operands.split_first())
            .ok_or_else(|| Diagnostic::invalid("the function pointer is missing"))?;
        let (callee, arguments) = (self.pointer(callee)?, self.values_of(ids)?);
        let call =
            self.build.llvm().call_pointer(self.call_signature(instruction, &arguments)?, callee, &arguments);
        call.set_spir_convention();
        for applied in self
            .survey
            .decorations(instruction.result)
            .iter()
            .filter(|applied| applied.kind == ARGUMENT_ATTRIBUTE)
        {
            let (position, kind) = (applied.parameters[0], Kind::from_u32(applied.parameters[1]));
            let argument = ids.get(position as usize).zip(arguments.get(position as usize));
            let (&id, argument) = argument
                .ok_or_else(|| Diagnostic::invalid(format!("the call has no argument {position}")))?;
            let pointee = || {
                self.referent(id)
                    .map(Attribute::Type)
                    .ok_or_else(|| Diagnostic::invalid(format!("what %{id} points to is not known")))
            };
            let (name, attribute) = match (argument.ty().kind(), kind) {
                (TypeKind::Int, Some(Kind::Zext)) => ("zeroext", Attribute::FLAG),
                (TypeKind::Int, Some(Kind::Sext)) => ("signext", Attribute::FLAG),
                (TypeKind::Pointer, Some(Kind::ByVal)) => ("byval", pointee()?),
                (TypeKind::Pointer, Some(Kind::Sret)) => ("sret", pointee()?),
                (TypeKind::Pointer, Some(Kind::NoAlias)) => ("noalias", Attribute::FLAG),
                (TypeKind::Pointer, Some(Kind::NoCapture)) => ("captures", Attribute::FLAG),
                (TypeKind::Pointer, Some(Kind::NoWrite)) => ("readonly", Attribute::FLAG),
                _ => continue,
            };
            call.set_attribute(Slot::Parameter(position), name, attribute);
        }
        Ok(*call)
    }

    pub(super) fn assembly_call(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (declaration, ids) =
            (self.survey.definition(instruction.operands[0]), &instruction.operands[1..]);
        if declaration.opcode() != Op::AsmINTEL {
            return Err(Diagnostic::invalid(format!("%{} is no inline assembly", declaration.result)));
        }
        self.survey.budget.spend(declaration.operands.len() as u64 / 16)?;
        let (code, rest) = split_text(&declaration.operands[2..]);
        let has_side_effects = self.survey.has(declaration.result, Decoration::SideEffectsINTEL);
        let arguments = self.values_of(ids)?;
        let signature = self.call_signature(instruction, &arguments)?;
        let (callee, indirect) = Assembly { text: code, constraints: text(rest), has_side_effects }
            .as_callee(signature)
            .ok_or_else(|| {
                Diagnostic::invalid(format!("the assembly's constraints do not suit {signature}"))
            })?;
        let call = self.build.llvm().call_pointer(signature, callee, &arguments);
        for (position, &id) in (0..u64::BITS).zip(ids).filter(|(position, _)| indirect >> position & 1 == 1) {
            let pointee = self.referent(id).unwrap_or(self.context.int(8));
            call.set_attribute(Slot::Parameter(position), "elementtype", Attribute::Type(pointee));
        }
        Ok(*call)
    }
}

//! Function pointers, and inline assembly.

use ir::{Attribute, Instruction, Slot, Type};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::preview::ARGUMENT_ATTRIBUTE;
use module::spirv::{Decoration, FunctionParameterAttribute as Kind, Op};
use module::{Id, Operand, Section};

use super::Body;
use crate::{Result, Typed, symbols};

/// The attributes of an indirect call's arguments. The flag says that the callee depends on it.
const ARGUMENT_ATTRIBUTES: [(&str, Kind, bool); 7] = [
    ("zeroext", Kind::Zext, true),
    ("signext", Kind::Sext, true),
    ("byval", Kind::ByVal, true),
    ("sret", Kind::Sret, true),
    ("noalias", Kind::NoAlias, false),
    ("captures", Kind::NoCapture, false),
    ("readonly", Kind::NoWrite, false),
];

impl<'c> Body<'_, 'c> {
    /// The result's type and the parameters', and the arguments in those types.
    fn signature_and_arguments(&mut self, call: Instruction<'c>) -> Result<(Vec<Id>, Vec<Operand>)> {
        let (mut types, mut arguments) = (vec![self.emitter.ty(call.ty())?], Vec::new());
        for (position, argument) in (0..).zip(call.arguments()) {
            let stated = |name| call.attribute(Slot::Parameter(position), name).and_then(Attribute::ty);
            let is_laid_out = |ty: &Type<'c>| self.emitter.analyses.types.is_laid_out(*ty);
            let ty = match stated("byval")
                .or_else(|| stated("sret").or_else(|| stated("elementtype")).filter(is_laid_out))
            {
                Some(pointee) => {
                    let pointee = self.emitter.ty(pointee)?;
                    self.emitter.typed_pointer_type(argument.ty().space(), pointee)
                }
                None => self.emitter.ty(argument.ty())?,
            };
            types.push(ty);
            arguments.push(IdRef(self.value_as(argument, ty)?));
        }
        Ok((types, arguments))
    }

    pub(super) fn indirect_call(&mut self, call: Instruction<'c>) -> Result<Typed> {
        let ((types, mut operands), callee) = (self.signature_and_arguments(call)?, call.called_value());
        let ty = self.emitter.function_pointer_type(&types);
        let pointer = if callee.ty().space() == builtins::space::CODE {
            self.value_as(callee, ty)?
        } else {
            let (size, pointer) = (self.emitter.ty(self.emitter.layout.size_type())?, self.operand(callee)?);
            let bits = self.push(Op::ConvertPtrToU, size, &[pointer]).id;
            self.push(Op::ConvertUToPtr, ty, &[IdRef(bits)]).id
        };
        operands.insert(0, IdRef(pointer));
        let result = self.push(Op::FunctionPointerCallINTEL, types[0], &operands);
        self.decorate_arguments(result.id, call);
        Ok(result)
    }

    /// Validators do not know the decoration, so hints alone are not worth it.
    fn decorate_arguments(&mut self, id: Id, call: Instruction<'c>) {
        let of_argument = |position: u32| {
            let is_set = move |name| {
                matches!(
                    call.attribute(Slot::Parameter(position), name),
                    Some(Attribute::FLAG | Attribute::Type(_))
                )
            };
            ARGUMENT_ATTRIBUTES.iter().filter(move |row| is_set(row.0)).map(move |row| (position, row))
        };
        let attributes: Vec<_> = (0..call.arguments().len() as u32).flat_map(of_argument).collect();
        for (position, row) in attributes.iter().filter(|_| attributes.iter().any(|(_, row)| row.2)) {
            let operands =
                [IdRef(id), LiteralBit32(ARGUMENT_ATTRIBUTE), LiteralBit32(*position), row.1.into()];
            self.emitter.out.push(Section::Annotations, Op::Decorate, &operands);
        }
    }

    pub(super) fn assembly_call(&mut self, call: Instruction<'c>, assembly: &ir::Assembly) -> Result<Typed> {
        let (types, mut operands) = self.signature_and_arguments(call)?;
        let out = &mut self.emitter.out;
        let signature =
            out.intern(Op::TypeFunction, None, &types.iter().map(|&ty| IdRef(ty)).collect::<Vec<_>>());
        let target = out.intern(Op::AsmTargetINTEL, None, &[symbols::literal(&self.emitter.module.triple())]);
        let [text, constraints] = [&assembly.text, &assembly.constraints].map(|text| symbols::literal(text));
        let id =
            out.define(Op::AsmINTEL, Some(types[0]), &[IdRef(signature), IdRef(target), text, constraints]);
        if assembly.has_side_effects {
            self.emitter.decorate(id, Decoration::SideEffectsINTEL, &[]);
        }
        operands.insert(0, IdRef(id));
        Ok(self.push(Op::AsmCallINTEL, types[0], &operands))
    }
}

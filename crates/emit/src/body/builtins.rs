//! `__spirv_` calls, whose arguments become operands as the instruction's grammar directs.

use std::collections::VecDeque;

use builtins::Signature;
use builtins::friendly::{Conversion, Friendly};
use builtins::opencl::images::Sampler;
use builtins::variables::Variable;
use ir::{Instruction, Type, Value};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::preview::opcode;
use module::grammar::{self, Enumerant, Form, LogicalOperand, OPENCL_STD, OperandKind, OperandQuantifier};
use module::requirements::Requirements;
use module::spirv::{Decoration, MemoryAccess, Op};
use module::table::{Class, Pointee};
use module::{Diagnostic, Operand};

use super::{Body, NOTHING};
use crate::pointees::builtin_pointee;
use crate::types::NO_POINTEE;
use crate::{Result, Typed};

/// These two would need an execution mode on every kernel.
fn is_callable(form: &Form) -> bool {
    form.row.is_operation() && ![opcode::POISON, opcode::FREEZE].contains(&form.opcode)
}

/// Whether it changes a pointer's storage class, and keeps its pointee.
fn is_pointer_cast(form: &Form) -> bool {
    form.row.operands.first().is_some_and(|first| first.pointee == Pointee::Kept)
}

/// A call's arguments that have not yet become operands, with what each pointer must point to.
type Arguments<'c> = VecDeque<(Value<'c>, Option<Type<'c>>)>;

impl<'c> Body<'_, 'c> {
    pub(super) fn builtin(
        &mut self,
        call: Instruction<'c>,
        meaning: Friendly,
        signature: &Signature,
    ) -> Result<Typed> {
        if let Some(result) = self.irregular(call, meaning, signature)? {
            return Ok(result);
        }
        let pointee = |position, argument: Value<'c>| {
            argument
                .ty()
                .is_pointer()
                .then(|| builtin_pointee(self.emitter, meaning, signature, call, position))?
        };
        let mut arguments: Arguments<'c> = call
            .arguments()
            .into_iter()
            .enumerate()
            .map(|(at, argument)| (argument, pointee(at, argument)))
            .collect();
        let (mut operands, name) = (Vec::new(), &signature.name);
        let grammar = match meaning {
            Friendly::Variable(variable) => return self.read_variable(call, variable),
            Friendly::Extended(instruction) => {
                operands.extend([
                    IdRef(self.emitter.out.import(OPENCL_STD)),
                    Operand::LiteralExtInstInteger(instruction as u32),
                ]);
                grammar::extended(OPENCL_STD, instruction as u32).map_or(&[][..], |row| row.operands)
            }
            // Intel's CPU driver cannot build one that nothing reads, as is left when its users get copies.
            Friendly::Core { form, .. } if form.opcode == Op::SampledImage && !call.is_used() => {
                return Ok(NOTHING);
            }
            Friendly::Core { form, .. } if form.row.class == Class::Foreign => {
                return Err(Diagnostic::unsupported(format!("Op{} is no instruction of kernels", form.name)));
            }
            Friendly::Core { form, .. } if is_callable(form) => {
                Requirements::check_form(form, self.emitter.target)?;
                form.operands
            }
            Friendly::Core { form, .. } => {
                return Err(Diagnostic::unsupported(format!("Op{} cannot be written as a call", form.name)));
            }
        };
        self.operands(grammar, &mut arguments, &mut operands)
            .map_err(|fault| Diagnostic::invalid(format!("{name}: {}", fault.message)))?;
        if !arguments.is_empty() {
            return Err(Diagnostic::invalid(format!(
                "{name} has more arguments than its instruction has operands"
            )));
        }
        match meaning {
            Friendly::Core { form, conversion, .. } => {
                self.core_instruction(call, form, conversion, &operands)
            }
            _ => self.emitter.ty(call.ty()).map(|ty| self.push(Op::ExtInst, ty, &operands)),
        }
    }

    fn core_instruction(
        &mut self,
        call: Instruction<'c>,
        form: &Form,
        conversion: Conversion,
        operands: &[Operand],
    ) -> Result<Typed> {
        if !form.has_type && (form.has_result || !call.ty().is_void()) {
            return Err(Diagnostic::invalid(format!("Op{} has no result", form.name)));
        }
        if !form.has_type {
            self.code.push(form.opcode, &[], operands);
            return Ok(NOTHING);
        }
        let ty = match call.arguments().first() {
            _ if form.opcode == Op::GenericCastToPtrExplicit && call.ty().is_pointer() => {
                let byte = self.emitter.ty(self.emitter.module.context().int(8))?;
                self.emitter.pointer_type(call.ty().space(), byte)
            }
            Some(&source) if is_pointer_cast(form) && call.ty().is_pointer() && source.ty().is_pointer() => {
                let source = self.value(source)?;
                let pointee = self.emitter.pointee_types[&source.ty];
                match pointee == NO_POINTEE {
                    true => self.emitter.ty(call.ty())?,
                    false => self.emitter.typed_pointer_type(call.ty().space(), pointee),
                }
            }
            _ => self.emitter.ty(call.ty())?,
        };
        let result = self.push(form.opcode, ty, operands);
        let gives_integers =
            call.ty().is_int() || call.ty().parts().first().is_some_and(|lane| lane.is_int());
        if conversion.saturated && gives_integers {
            self.emitter.decorate(result.id, Decoration::SaturatedConversion, &[]);
        }
        if let Some(mode) = conversion.rounding {
            self.emitter.decorate(result.id, Decoration::FPRoundingMode, &[mode.into()]);
        }
        Ok(result)
    }

    fn operands(
        &mut self,
        grammar: &[LogicalOperand],
        arguments: &mut Arguments<'c>,
        operands: &mut Vec<Operand>,
    ) -> Result<()> {
        for expected in grammar {
            if expected.quantifier == OperandQuantifier::One && arguments.is_empty() {
                return Err(Diagnostic::invalid(format!("an argument ({:?}) is missing", expected.kind)));
            }
            while let Some((value, pointee)) = arguments.pop_front() {
                let is_optional = expected.quantifier == OperandQuantifier::ZeroOrOne && arguments.is_empty();
                if is_optional && expected.kind == OperandKind::MemoryAccess && value.is_zero() {
                    // It says nothing, and Khronos's reader takes it for an id in some instructions.
                } else if let Some(function) = value.as_function() {
                    operands.push(IdRef(self.declared(function)?.id));
                } else if grammar::is_id(expected.kind) {
                    let pointee = pointee.map(|pointee| self.emitter.ty(pointee)).transpose()?;
                    operands.push(if let Some(pointee) = pointee {
                        self.pointer_to(value, pointee)?
                    } else {
                        self.operand(value)?
                    });
                } else {
                    self.literal(expected.kind, value, arguments, operands)?;
                }
                if expected.quantifier != OperandQuantifier::ZeroOrMore {
                    break;
                }
            }
        }
        Ok(())
    }

    /// A literal, or an enumerant and the parameters that it calls for.
    fn literal(
        &mut self,
        kind: OperandKind,
        value: Value<'c>,
        arguments: &mut Arguments<'c>,
        operands: &mut Vec<Operand>,
    ) -> Result<()> {
        let word =
            value.as_uint().filter(|_| kind == OperandKind::LiteralInteger || grammar::is_enumerant(kind));
        let word = word.ok_or_else(|| {
            Diagnostic::invalid(format!("an argument ({kind:?}) must be a constant integer"))
        })? as u32;
        operands.push(LiteralBit32(word));
        for number in grammar::enumerant_values(kind, word).filter(|_| grammar::is_enumerant(kind)) {
            let enumerant = Enumerant::find(kind, number)
                .ok_or_else(|| Diagnostic::invalid(format!("{number} is no known {kind:?}")))?;
            self.operands(enumerant.parameters, arguments, operands)?;
        }
        Ok(())
    }

    fn read_variable(&mut self, call: Instruction<'c>, variable: &Variable) -> Result<Typed> {
        let input = self.emitter.builtin_variable(variable)?;
        if !self.summary.inputs.contains(&input.id) {
            self.summary.inputs.push(input.id);
        }
        let alignment = LiteralBit32(variable.shape.lane_bits(self.emitter.target.pointer_bits) / 8);
        let whole =
            self.push(Op::Load, input.ty, &[IdRef(input.id), MemoryAccess::ALIGNED.into(), alignment]);
        let Some(&index) = call.arguments().first() else { return Ok(whole) };
        let ty = self.emitter.ty(call.ty())?;
        Ok(match index.as_uint() {
            Some(lane) => self.push(Op::CompositeExtract, ty, &[IdRef(whole.id), LiteralBit32(lane as u32)]),
            None => self
                .operand(index)
                .map(|index| self.push(Op::VectorExtractDynamic, ty, &[IdRef(whole.id), index]))?,
        })
    }

    pub(super) fn sampler(&mut self, call: Instruction<'c>) -> Result<Typed> {
        let flags = call
            .arguments()
            .first()
            .and_then(|flags| flags.as_uint())
            .filter(|_| call.ty().name() == "spirv.Sampler");
        let sampler = flags.and_then(|flags| Sampler::from_flags(flags as u32)).ok_or_else(|| {
            Diagnostic::unsupported(
                "a sampler must be a target(\"spirv.Sampler\") made from constant CLK_ flags",
            )
            .with_help("pass the sampler as a kernel argument")
        })?;
        let ty = self.emitter.ty(call.ty())?;
        let operands =
            [sampler.addressing.into(), LiteralBit32(sampler.is_normalized.into()), sampler.filter.into()];
        Ok(Typed { id: self.emitter.out.intern(Op::ConstantSampler, Some(ty), &operands), ty })
    }
}

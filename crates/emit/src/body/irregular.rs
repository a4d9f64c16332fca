//! The `__spirv_` calls whose arguments are not quite their instruction's operands.

use builtins::Signature;
use builtins::friendly::Friendly;
use builtins::handles::Handle;
use ir::{Instruction, Opcode, Type, TypeKind, Value};
use module::Operand::{IdRef, LiteralBit32};
use module::requirements::Requirements;
use module::spirv::{Op, OpenclStd100Op as Std};
use module::{Diagnostic, Operand, extension};

use super::{Body, NOTHING};
use crate::pointees::{builtin_pointee, indexed_type};
use crate::{Result, Typed};

impl<'c> Body<'_, 'c> {
    /// `None` for a regular call.
    pub(super) fn irregular(
        &mut self,
        call: Instruction<'c>,
        meaning: Friendly,
        signature: &Signature,
    ) -> Result<Option<Typed>> {
        let (is_untyped, arguments) = (self.emitter.is_untyped, call.arguments());
        let op = match meaning {
            Friendly::Extended(Std::fma) if self.emitter.target.prefers(extension::FMA) => Op::FmaKHR,
            Friendly::Extended(Std::prefetch) if is_untyped => Op::UntypedPrefetchKHR,
            Friendly::Core { form, .. } if let Some(op) = form.opcode.op() => op,
            _ => return Ok(None),
        };
        let element_bytes = |position| {
            let element = builtin_pointee(self.emitter, meaning, signature, call, position);
            element.map_or(1, |ty| self.emitter.layout.size(ty))
        };
        Ok(Some(match (op, &arguments[..]) {
            (Op::SpecConstant, _) => self.specialization_constant(call)?,
            (Op::SpecConstantComposite, _) => self.specialization_composite(call)?,
            (Op::FmaKHR, &[_, _, _]) => self.push_on(op, call, &arguments)?,
            (Op::UntypedPrefetchKHR, &[pointer, count]) if matches!(meaning, Friendly::Extended(_)) => {
                let size = count.ty().uint(element_bytes(0));
                let (ty, factors) =
                    (self.emitter.ty(count.ty())?, [self.operand(count)?, self.operand(size)?]);
                let operands = [self.plain_operand(pointer)?, IdRef(self.push(Op::IMul, ty, &factors).id)];
                self.code.push(op, &[], &operands);
                NOTHING
            }
            (Op::GroupAsyncCopy, &[scope, to, from, count, stride, event]) if is_untyped => {
                let size = self.emitter.module.context().int(32).uint(element_bytes(1));
                self.push_on(
                    Op::UntypedGroupAsyncCopyKHR,
                    call,
                    &[scope, to, from, size, count, stride, event],
                )?
            }
            // Untyped pointers would be a number of bytes apart.
            (Op::PtrDiff, &[first, second])
                if is_untyped && first.ty().is_pointer() && first.ty() == second.ty() =>
            {
                let element = builtin_pointee(self.emitter, meaning, signature, call, 0);
                let element = self.emitter.ty(element.unwrap_or(self.emitter.module.context().int(8)))?;
                let pointer = self.emitter.typed_pointer_type(first.ty().space(), element);
                let operands = [self.value_as(first, pointer)?, self.value_as(second, pointer)?].map(IdRef);
                self.emitter.ty(call.ty()).map(|ty| self.push(op, ty, &operands))?
            }
            (Op::CooperativeMatrixLengthKHR, &[matrix]) => {
                let (ty, matrix) = (self.emitter.ty(call.ty())?, self.emitter.ty(matrix.ty())?);
                self.push(op, ty, &[IdRef(matrix)])
            }
            (Op::AccessChain, &[base, index]) if base.ty().is_pointer() => {
                self.matrix_element(base, index, signature)?
            }
            (Op::MaskedGatherINTEL, &[addresses, alignment, mask, fill, null]) => {
                let pointers = self.pointers(op, addresses, null, call.ty())?;
                let (ty, rest) = (self.emitter.ty(call.ty())?, [self.operand(mask)?, self.operand(fill)?]);
                self.push(op, ty, &[&[pointers, literal(alignment)?], &rest[..]].concat())
            }
            (Op::MaskedScatterINTEL, &[values, addresses, alignment, mask, null]) => {
                let pointers = self.pointers(op, addresses, null, values.ty())?;
                let operands = [self.operand(values)?, pointers, literal(alignment)?, self.operand(mask)?];
                self.code.push(op, &[], &operands);
                NOTHING
            }
            _ => return Ok(None),
        }))
    }

    fn plain_operand(&mut self, value: Value<'c>) -> Result<Operand> {
        let ty = self.emitter.ty(value.ty())?;
        self.value_as(value, ty).map(IdRef)
    }

    fn push_on(&mut self, op: Op, call: Instruction<'c>, values: &[Value<'c>]) -> Result<Typed> {
        let operands = values.iter().map(|&value| self.plain_operand(value)).collect::<Result<Vec<_>>>()?;
        self.emitter.ty(call.ty()).map(|ty| self.push(op, ty, &operands))
    }

    /// The vector of pointers to the lanes of `data` that has these bits, in the address space of `null`.
    fn pointers(&mut self, op: Op, addresses: Value<'c>, null: Value<'c>, data: Type<'c>) -> Result<Operand> {
        let form =
            module::Opcode::from(op).form().filter(|_| null.ty().is_pointer() && addresses.ty().is_vector());
        Requirements::check_form(
            form.ok_or_else(|| Diagnostic::invalid("it takes a vector of pointers"))?,
            self.emitter.target,
        )?;
        let lane = self.emitter.ty(data.scalar())?;
        let pointer = self.emitter.typed_pointer_type(null.ty().space(), lane);
        let (ty, bits) =
            (self.emitter.vector_type(pointer, addresses.ty().lanes()), self.operand(addresses)?);
        Ok(IdRef(self.push(Op::ConvertUToPtr, ty, &[bits]).id))
    }

    /// `__spirv_AccessChain`, by which a work-item reaches one of its components of a cooperative matrix.
    fn matrix_element(&mut self, base: Value<'c>, index: Value<'c>, signature: &Signature) -> Result<Typed> {
        let matrix = matrix_at(base).or_else(|| {
            let mangled =
                std::iter::successors(signature.parameters.first(), |pointer| pointer.pointee()).last()?;
            let builtins::Type::Named(name) = mangled else { return None };
            Some(passes::handle_type(self.emitter.module.context(), &Handle::named(name)?))
        });
        let (matrix, lane) =
            matrix.and_then(|matrix| Some((matrix, *matrix.parts().first()?))).ok_or_else(|| {
                Diagnostic::unsupported(
                    "__spirv_AccessChain takes the address of a cooperative matrix whose type is known",
                )
                .with_help("pass the variable itself, or a member of it")
            })?;
        let (matrix, lane) = (self.emitter.ty(matrix)?, self.emitter.ty(lane)?);
        let (ty, operands) = (
            self.emitter.pointer_type(base.ty().space(), lane),
            [self.pointer_to(base, matrix)?, self.operand(index)?],
        );
        Ok(match self.emitter.is_untyped {
            true => self.push(Op::UntypedAccessChainKHR, ty, &[&[IdRef(matrix)], &operands[..]].concat()),
            false => self.push(Op::AccessChain, ty, &operands),
        })
    }
}

fn literal(value: Value<'_>) -> Result<Operand> {
    let number =
        value.as_uint().ok_or_else(|| Diagnostic::invalid("the alignment must be a constant integer"))?;
    Ok(LiteralBit32(number as u32))
}

/// The matrix at the start of what `pointer` is declared to point to.
fn matrix_at(mut pointer: Value<'_>) -> Option<Type<'_>> {
    while pointer.operation() == Some(Opcode::AddrSpaceCast) {
        pointer = pointer.operand(0);
    }
    let source = pointer.as_instruction()?;
    let whole = match source.opcode() {
        Opcode::Alloca => source.allocated_type(),
        Opcode::GetElementPtr => indexed_type(source),
        _ => return None,
    };
    let first =
        std::iter::successors(Some(whole), |ty| (ty.is_aggregate() && ty.length() > 0).then(|| ty.member(0)));
    first.last().filter(|ty| ty.kind() == TypeKind::TargetExtension)
}

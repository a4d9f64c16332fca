//! Constants. Those that hold an address, which only initializers do, become specialization constants.

use builtins::space;
use ir::{Opcode, Type, TypeKind, Value, ValueKind};
use module::Operand::{IdRef, LiteralBit32, LiteralSpecConstantOpInteger};
use module::spirv::Op;
use module::{Diagnostic, Id, Operand};

use crate::opcodes::{cast_op, integer_op};
use crate::{Emitter, Result, Typed};

impl<'c> Emitter<'c> {
    #[inline]
    pub(crate) fn constant(&mut self, value: Value<'c>) -> Result<Typed> {
        if let Some(&known) = self.constants.get(&value) {
            return Ok(known);
        }
        let made = self.declare_constant(value)?;
        self.constants.insert(value, made);
        Ok(made)
    }

    fn declare_constant(&mut self, value: Value<'c>) -> Result<Typed> {
        if value.kind() == ValueKind::Expression {
            return self.expression(value);
        }
        if let Some(function) = value.as_function() {
            return self.function_address(function);
        }
        let (llvm_type, ty) = (value.ty(), self.ty(value.ty())?);
        let (op, operands) = match (value.kind(), value.words()) {
            (ValueKind::Null | ValueKind::Undefined, _) => {
                return Ok(Typed { id: self.blank(value, ty), ty });
            }
            (_, Some(words)) if llvm_type.is_bool() => {
                (if words[0] == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, vec![])
            }
            (_, Some(_)) if llvm_type.is_int() && value.is_zero() => (Op::ConstantNull, vec![]),
            (_, Some(words)) => (Op::Constant, number(llvm_type, &words).collect()),
            (ValueKind::Number | ValueKind::Data | ValueKind::Composite, None) => {
                let members = (0..llvm_type.length()).filter_map(|index| value.member(index));
                let operands =
                    members.map(|member| self.constituent(member).map(IdRef)).collect::<Result<_>>()?;
                (
                    if value.is_computed() { Op::SpecConstantComposite } else { Op::ConstantComposite },
                    operands,
                )
            }
            _ => return Err(Diagnostic::unsupported(format!("SPIR-V has no constant for {value}"))),
        };
        let id = self
            .continued(op, Some(ty), &operands)
            .unwrap_or_else(|| self.out.intern(op, Some(ty), &operands));
        Ok(Typed { id, ty })
    }

    pub(crate) fn literal_zero(&mut self, int: Type<'c>) -> Result<Id> {
        let ty = self.ty(int)?;
        Ok(self.out.intern(Op::Constant, Some(ty), &number(int, &[0]).collect::<Vec<_>>()))
    }

    /// A null or undefined `value`, as any type.
    pub(crate) fn blank(&mut self, value: Value<'c>, ty: Id) -> Id {
        // Images and samplers have no null.
        let is_handle = value.ty().kind() == TypeKind::TargetExtension;
        let lacks_null =
            is_handle && (value.ty().name().contains("Image") || value.ty().name().contains("Sampler"));
        let op =
            if value.kind() == ValueKind::Undefined || lacks_null { Op::Undef } else { Op::ConstantNull };
        self.out.intern(op, Some(ty), &[])
    }

    /// A constant in exactly the type that `ty` gives it, fit to be a member or an initializer.
    pub(crate) fn constituent(&mut self, value: Value<'c>) -> Result<Id> {
        let (made, wanted) = (self.constant(value)?, self.ty(value.ty())?);
        // A variable is no constant itself, even where its type is the one wanted.
        let is_fit = made.ty == wanted && value.kind() != ValueKind::Variable;
        Ok(if is_fit { made.id } else { self.operation(Op::Bitcast, wanted, &[made.id]).id })
    }

    pub(crate) fn operation(&mut self, op: Op, ty: Id, operands: &[Id]) -> Typed {
        let operands: Vec<_> = [LiteralSpecConstantOpInteger(op)]
            .into_iter()
            .chain(operands.iter().map(|&id| IdRef(id)))
            .collect();
        Typed { id: self.out.intern(Op::SpecConstantOp, Some(ty), &operands), ty }
    }

    fn expression(&mut self, value: Value<'c>) -> Result<Typed> {
        let unsupported = || {
            Diagnostic::unsupported(format!("an initializer cannot compute {value}"))
                .with_help("compute it in a kernel")
        };
        let (opcode, ty) = (value.operation().ok_or_else(unsupported)?, self.ty(value.ty())?);
        let first = value.operand(0);
        match opcode {
            Opcode::GetElementPtr => {
                let offset = passes::constant_offset(self.layout, value).ok_or_else(unsupported)?;
                let operands =
                    [self.constituent(first)?, self.constant(self.layout.size_type().uint(offset))?.id];
                let byte = self.ty(self.module.context().int(8))?;
                let operands = [self.is_untyped.then_some(byte).as_slice(), &operands].concat();
                Ok(self.operation(self.chain_op(value.is_in_bounds()), ty, &operands))
            }
            Opcode::AddrSpaceCast if first.is_zero() => self.constant(value.ty().zero()),
            Opcode::AddrSpaceCast => self.address_in(first, value.ty().space()),
            _ if value.ty().is_bool() || first.ty().is_bool() => Err(unsupported()),
            _ => {
                let op = if opcode.is_cast() { cast_op(opcode) } else { integer_op(opcode) }
                    .ok_or_else(unsupported)?;
                let operands = value
                    .operands()
                    .map(|operand| Ok(self.constant(operand)?.id))
                    .collect::<Result<Vec<_>>>()?;
                Ok(self.operation(op, ty, &operands))
            }
        }
    }

    /// An untyped chain has the type that it steps through as its first operand.
    pub(crate) fn chain_op(&self, is_in_bounds: bool) -> Op {
        match (self.is_untyped, is_in_bounds) {
            (false, false) => Op::PtrAccessChain,
            (false, true) => Op::InBoundsPtrAccessChain,
            (true, false) => Op::UntypedPtrAccessChainKHR,
            (true, true) => Op::UntypedInBoundsPtrAccessChainKHR,
        }
    }

    /// Casts an address by the rules of the `pointer-casts` pass.
    fn address_in(&mut self, pointer: Value<'c>, to: u32) -> Result<Typed> {
        let context = self.module.context();
        let (mut from, mut id) = (pointer.ty().space(), self.constituent(pointer)?);
        if !passes::is_native_cast(from, to) {
            from = if to == space::GENERIC { space::GLOBAL } else { to };
            let (size, retyped) = (self.ty(self.layout.size_type())?, self.ty(context.pointer(from))?);
            let number = self.operation(Op::ConvertPtrToU, size, &[id]).id;
            id = self.operation(Op::ConvertUToPtr, retyped, &[number]).id;
        }
        for (op, space) in self.space_casts(from, to) {
            let ty = self.ty(context.pointer(space))?;
            id = self.operation(op, ty, &[id]).id;
        }
        Ok(Typed { id, ty: self.ty(context.pointer(to))? })
    }
}

/// The literal for a number of type `ty`, from its bits, lowest word first.
pub(crate) fn number(ty: Type<'_>, bits: &[u64]) -> impl Iterator<Item = Operand> {
    let halves = bits.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    halves.take(ty.bits().div_ceil(32) as usize).map(LiteralBit32)
}

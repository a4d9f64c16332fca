//! Specialization constants, which IR writes as calls.

use ir::Instruction;
use module::Diagnostic;
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{Decoration, Op};

use super::Body;
use crate::constants::number;
use crate::{Result, Typed};

impl<'c> Body<'_, 'c> {
    /// `__spirv_SpecConstant(id, default)`. All calls with one id and type are one constant.
    pub(super) fn specialization_constant(&mut self, call: Instruction<'c>) -> Result<Typed> {
        let given = match call.arguments()[..] {
            [key, default] if default.ty() == call.ty() || call.ty().is_bool() => {
                key.as_uint().zip(default.words())
            }
            _ => None,
        };
        let (key, default) = given.ok_or_else(|| {
            Diagnostic::invalid("__spirv_SpecConstant takes a constant id and a constant number")
        })?;
        let ty = self.emitter.ty(call.ty())?;
        if let Some(&id) = self.emitter.specialization_constants.get(&(key, ty)) {
            return Ok(Typed { id, ty });
        }
        let id = match (call.ty().is_bool(), default[0]) {
            (true, 0) => self.emitter.out.define(Op::SpecConstantFalse, Some(ty), &[]),
            (true, _) => self.emitter.out.define(Op::SpecConstantTrue, Some(ty), &[]),
            (false, _) => self.emitter.out.define(
                Op::SpecConstant,
                Some(ty),
                &number(call.ty(), &default).collect::<Vec<_>>(),
            ),
        };
        self.emitter.decorate(id, Decoration::SpecId, &[LiteralBit32(key as u32)]);
        self.emitter.specialization_constants.insert((key, ty), id);
        self.emitter.specialized.insert(id);
        Ok(Typed { id, ty })
    }

    /// `__spirv_SpecConstantComposite(members…)`, built in the function if a member is no constant.
    pub(super) fn specialization_composite(&mut self, call: Instruction<'c>) -> Result<Typed> {
        let (whole, members) = (call.ty(), call.arguments());
        let is_composite =
            (whole.is_aggregate() || whole.is_vector()) && whole.length() == members.len() as u64;
        if !is_composite || (0..).zip(&members).any(|(index, member)| member.ty() != whole.member(index)) {
            return Err(Diagnostic::invalid("__spirv_SpecConstantComposite takes the members of its result"));
        }
        let (mut operands, mut is_constant) = (Vec::new(), true);
        for member in members {
            let ty = self.emitter.ty(member.ty())?;
            let id = self.value_as(member, ty)?;
            is_constant &=
                member.is_constant() && !member.ty().is_pointer() || self.emitter.specialized.contains(&id);
            operands.push(IdRef(id));
        }
        let ty = self.emitter.ty(whole)?;
        if !is_constant {
            return Ok(self.push(Op::CompositeConstruct, ty, &operands));
        }
        let id = self.emitter.out.intern(Op::SpecConstantComposite, Some(ty), &operands);
        self.emitter.specialized.insert(id);
        Ok(Typed { id, ty })
    }
}

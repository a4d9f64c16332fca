//! LLVM's instructions, with an error for operands whose types do not fit.

use ir::{FloatPredicate, IntPredicate, List, Opcode, Type, TypeKind, Value};
use module::Diagnostic;

use crate::{Lifter, Result};

#[cold]
pub(crate) fn mismatch(types: &[Type<'_>]) -> Diagnostic {
    let types: Vec<String> = types.iter().map(Type::to_string).collect();
    Diagnostic::invalid(format!("mismatched types: the instruction cannot work on {}", types.join(" and ")))
}

/// Fails with [`mismatch`] unless `fits`.
#[inline]
pub(crate) fn require(fits: bool, types: &[Type<'_>]) -> Result<()> {
    if fits { Ok(()) } else { Err(mismatch(types)) }
}

/// A vector, an array or a struct with a body.
pub(crate) fn has_members(ty: Type<'_>) -> bool {
    ty.is_vector() || (ty.is_aggregate() && !ty.is_opaque())
}

impl<'a> Lifter<'a> {
    pub(crate) fn i32(&self, value: u32) -> Value<'a> {
        self.context.int(32).uint(value.into())
    }

    #[inline]
    pub(crate) fn binary(&self, opcode: Opcode, left: Value<'a>, right: Value<'a>) -> Result<Value<'a>> {
        self.builder.try_binary(opcode, left, right).ok_or_else(|| mismatch(&[left.ty(), right.ty()]))
    }

    pub(crate) fn icmp(
        &self,
        predicate: IntPredicate,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Result<Value<'a>> {
        self.builder.try_icmp(predicate, left, right).ok_or_else(|| mismatch(&[left.ty(), right.ty()]))
    }

    pub(crate) fn fcmp(
        &self,
        predicate: FloatPredicate,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Result<Value<'a>> {
        self.builder.try_fcmp(predicate, left, right).ok_or_else(|| mismatch(&[left.ty(), right.ty()]))
    }

    pub(crate) fn is_not_zero(&self, integer: Value<'a>) -> Result<Value<'a>> {
        require(integer.ty().is_int(), &[integer.ty()])?;
        self.icmp(IntPredicate::Ne, integer, integer.ty().zero())
    }

    pub(crate) fn select(&self, condition: Value<'a>, yes: Value<'a>, no: Value<'a>) -> Result<Value<'a>> {
        self.builder
            .try_select(condition, yes, no)
            .ok_or_else(|| mismatch(&[condition.ty(), yes.ty(), no.ty()]))
    }

    /// Returns `value` itself if it has type `to`.
    pub(crate) fn cast(&self, opcode: Opcode, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        if value.ty() == to {
            return Ok(value);
        }
        self.builder.try_cast(opcode, value, to).ok_or_else(|| mismatch(&[value.ty(), to]))
    }

    /// Truncates or extends an integer. A scalar constant stays one.
    pub(crate) fn resize(&self, value: Value<'a>, to: Type<'a>, is_signed: bool) -> Result<Value<'a>> {
        let from = value.ty();
        require(from.is_int() && to.is_int(), &[from, to])?;
        if from == to {
            return Ok(value);
        }
        if !to.is_vector() && value.as_uint().is_some() {
            return Ok(self.builder.resize(value, to, is_signed));
        }
        let extend = if is_signed { Opcode::SExt } else { Opcode::ZExt };
        self.cast(if to.bits() < from.bits() { Opcode::Trunc } else { extend }, value, to)
    }

    /// A pointer in another address space.
    pub(crate) fn in_space(&self, pointer: Value<'a>, space: u32) -> Result<Value<'a>> {
        self.cast(Opcode::AddrSpaceCast, pointer, self.context.pointer(space))
    }

    /// Calls an intrinsic that is overloaded on the one type that all its float arguments have.
    pub(crate) fn float_intrinsic(&self, name: &str, arguments: &[Value<'a>]) -> Result<Value<'a>> {
        let types: List<_> = arguments.iter().map(|argument| argument.ty()).collect();
        require(types.iter().all(|&ty| ty.is_float() && ty == types[0]), &types)?;
        Ok(self.builder.intrinsic(name, &types[..1], arguments))
    }

    pub(crate) fn extract_lane(&self, vector: Value<'a>, index: Value<'a>) -> Result<Value<'a>> {
        self.builder.try_extract_element(vector, index).ok_or_else(|| mismatch(&[vector.ty(), index.ty()]))
    }

    pub(crate) fn insert_lane(
        &self,
        vector: Value<'a>,
        lane: Value<'a>,
        index: Value<'a>,
    ) -> Result<Value<'a>> {
        let built = self.builder.try_insert_element(vector, lane, index);
        built.ok_or_else(|| mismatch(&[vector.ty(), lane.ty(), index.ty()]))
    }

    /// The part of a vector, an array or a struct that `path` leads to.
    pub(crate) fn extract(&self, whole: Value<'a>, path: &[u32]) -> Result<Value<'a>> {
        let (outer, lane) = split_lane(whole.ty(), path)?;
        let part = self.builder.try_extract_value(whole, outer).unwrap_or(whole);
        lane.map_or(Ok(part), |lane| self.extract_lane(part, self.i32(lane)))
    }

    pub(crate) fn insert(&self, whole: Value<'a>, mut part: Value<'a>, path: &[u32]) -> Result<Value<'a>> {
        let (outer, lane) = split_lane(whole.ty(), path)?;
        if let Some(lane) = lane {
            part = self.insert_lane(self.extract(whole, outer)?, part, self.i32(lane))?;
        }
        if outer.is_empty() {
            return Ok(part);
        }
        self.builder.try_insert_value(whole, part, outer).ok_or_else(|| mismatch(&[whole.ty(), part.ty()]))
    }

    pub(crate) fn members(&self, whole: Value<'a>) -> Result<Vec<Value<'a>>> {
        require(has_members(whole.ty()), &[whole.ty()])?;
        self.survey.budget.spend(whole.ty().length())?;
        (0..whole.ty().length() as u32).map(|index| self.extract(whole, &[index])).collect()
    }

    /// The lanes of a vector; anything else is its own lane.
    pub(crate) fn lanes(&self, value: Value<'a>) -> Result<Vec<Value<'a>>> {
        if value.ty().is_vector() { self.members(value) } else { Ok(vec![value]) }
    }

    pub(crate) fn compose(&self, ty: Type<'a>, members: &[Value<'a>]) -> Result<Value<'a>> {
        expect_length(ty, members.len())?;
        (0..)
            .zip(members)
            .try_fold(ty.poison(), |whole, (index, &member)| self.insert(whole, member, &[index]))
    }

    /// `u32::MAX` picks poison.
    pub(crate) fn shuffle(&self, first: Value<'a>, second: Value<'a>, mask: &[u32]) -> Result<Value<'a>> {
        self.survey.budget.spend(mask.len() as u64 / 16)?;
        self.builder.try_shuffle(first, second, mask).ok_or_else(|| mismatch(&[first.ty(), second.ty()]))
    }

    /// `vector` cut to `lanes` lanes, or padded with the first lane of `filler`.
    pub(crate) fn with_lanes(
        &self,
        vector: Value<'a>,
        lanes: u32,
        filler: Option<Value<'a>>,
    ) -> Result<Value<'a>> {
        let own = vector.ty().lanes();
        if own == lanes {
            return Ok(vector);
        }
        let beyond = if filler.is_some() { own } else { u32::MAX };
        let mask: Vec<u32> = (0..lanes).map(|lane| if lane < own { lane } else { beyond }).collect();
        self.shuffle(vector, filler.unwrap_or(vector.ty().poison()), &mask)
    }

    /// `scalar` in every lane of `ty`.
    pub(crate) fn splat(&self, scalar: Value<'a>, ty: Type<'a>) -> Result<Value<'a>> {
        let first = self.insert_lane(ty.poison(), scalar, self.i32(0))?;
        self.shuffle(first, ty.poison(), &vec![0; ty.lanes() as usize])
    }

    /// Stores `value` in a variable of its own, and returns the address.
    pub(crate) fn spill(&mut self, value: Value<'a>) -> Result<Value<'a>> {
        let variable = self.temporary(value.ty())?;
        self.builder.store(value, *variable, variable.alignment());
        Ok(*variable)
    }

    /// An `alloca` at the start of the function.
    pub(crate) fn temporary(&mut self, ty: Type<'a>) -> Result<ir::Instruction<'a>> {
        require(ty.is_sized(), &[ty])?;
        self.in_prologue(|lifter| Ok(lifter.builder.alloca(ty, None, lifter.output.layout().alignment(ty))))
    }

    /// Loads from a [`Self::temporary`].
    pub(crate) fn reload(&self, ty: Type<'a>, variable: Value<'a>) -> Value<'a> {
        *self.builder.load(ty, variable, self.output.layout().alignment(ty))
    }
}

pub(crate) fn expect_length(ty: Type<'_>, length: usize) -> Result<()> {
    require(has_members(ty), &[ty])?;
    if ty.length() == length as u64 {
        return Ok(());
    }
    Err(Diagnostic::invalid(format!("{ty} has {} members, but {length} are given", ty.length())))
}

/// Checks `path`, and splits off its last step if that picks a lane, which LLVM does by another instruction.
fn split_lane<'p>(whole: Type<'_>, path: &'p [u32]) -> Result<(&'p [u32], Option<u32>)> {
    let mut ty = whole;
    for (position, &index) in path.iter().enumerate() {
        if !has_members(ty) || u64::from(index) >= ty.length() {
            return Err(Diagnostic::invalid(format!("{ty} has no member {index}")));
        }
        if ty.kind() == TypeKind::Vector && position + 1 == path.len() {
            return Ok((&path[..position], Some(index)));
        }
        ty = ty.member(index.into());
    }
    Ok((path, None))
}

//! Vectors, arrays and structs.

use ir::{Type, TypeKind, Value};
use module::Diagnostic;

use super::Build;
use crate::Result;
use crate::checks::{expect_length, has_members, mismatch, require};

impl<'a> Build<'a> {
    pub(crate) fn extract_lane(&self, vector: Value<'a>, index: Value<'a>) -> Result<Value<'a>> {
        self.llvm().try_extract_element(vector, index).ok_or_else(|| mismatch(&[vector.ty(), index.ty()]))
    }

    pub(crate) fn insert_lane(
        &self,
        vector: Value<'a>,
        lane: Value<'a>,
        index: Value<'a>,
    ) -> Result<Value<'a>> {
        let built = self.llvm().try_insert_element(vector, lane, index);
        built.ok_or_else(|| mismatch(&[vector.ty(), lane.ty(), index.ty()]))
    }

    /// The part of a vector, an array or a struct that `path` leads to.
    pub(crate) fn extract(&self, whole: Value<'a>, path: &[u32]) -> Result<Value<'a>> {
        let (outer, lane) = split_lane(whole.ty(), path)?;
        let part = self.llvm().try_extract_value(whole, outer).unwrap_or(whole);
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
        self.llvm().try_insert_value(whole, part, outer).ok_or_else(|| mismatch(&[whole.ty(), part.ty()]))
    }

    pub(crate) fn members(&self, whole: Value<'a>) -> Result<Vec<Value<'a>>> {
        require(has_members(whole.ty()), &[whole.ty()])?;
        self.budget.spend(whole.ty().length())?;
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
        self.budget.spend(mask.len() as u64 / 16)?;
        self.llvm().try_shuffle(first, second, mask).ok_or_else(|| mismatch(&[first.ty(), second.ty()]))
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

    /// For types whose layouts may differ. Recursion is bounded by the limit on the nesting of types.
    pub(crate) fn copy_members(&self, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        let from = value.ty();
        if from == to {
            return Ok(value);
        }
        if !from.is_aggregate() || from.kind() != to.kind() || from.length() != to.length() {
            return Err(mismatch(&[from, to]));
        }
        let mut members = self.members(value)?;
        for (index, member) in (0..).zip(&mut members) {
            *member = self.copy_members(*member, to.member(index))?;
        }
        self.compose(to, &members)
    }

    /// Cuts a scalar or a vector to `lanes` lanes, or pads it with zeros.
    pub(crate) fn fit_lanes(&self, value: Value<'a>, lanes: u32) -> Result<Value<'a>> {
        let ty = value.ty();
        require(ty.is_int() || ty.is_float(), &[ty])?;
        match (ty.is_vector(), lanes) {
            (false, 1) => Ok(value),
            (false, _) => self.insert(ty.vector(lanes).zero(), value, &[0]),
            (true, 1) => self.extract(value, &[0]),
            (true, _) => self.with_lanes(value, lanes, Some(ty.zero())),
        }
    }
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

//! Folds the OpSpecConstantOp instructions on composites and addresses.
//!
//! C needs array lengths and initializers to be constant expressions, which few of these operations are there.

use module::spirv::Op;
use module::{Id, Instruction};

use super::{Folder, lanes};
use crate::chains::Chain;
use crate::constants::{Constant, Data, retyped};
use crate::types::{Kind, Num, Ty};
use crate::{Result, ensure};

impl Folder<'_> {
    pub(super) fn fold(&self, operation: Instruction<'_>, ty: Ty) -> Result<Data> {
        use Op::*;
        let op = operation.op().unwrap_or(Nop);
        if let Some(chain) = Chain::of(operation) {
            return self.fold_chain(&chain, ty);
        }
        let decorations = self.annotations.of(operation.result);
        if decorations.rounding.is_some() || decorations.is_saturated {
            // Only OpenCL C's own conversions have these modes.
            return Ok(Data::Unfolded);
        }
        let folded = match (op, operation.operands) {
            (CompositeExtract, [composite, path @ ..]) => {
                let whole = self.constants.expect(*composite)?.clone();
                Some(retyped(&path.iter().try_fold(whole, |whole, &index| self.part_of(&whole, index))?, ty)?)
            }
            (CompositeInsert, [part, composite, path @ ..]) => {
                Some(self.insert(*part, *composite, path, ty)?)
            }
            (VectorShuffle, [first, second, picks @ ..]) => self.shuffle([*first, *second], picks, ty)?,
            (Select, &[condition, yes, no]) => self.select(condition, [yes, no], ty)?,
            (_, ids) => {
                ensure(is_foldable(op), "the operation is not allowed in a constant")?;
                let operands = ids.iter().map(|&id| self.constants.expect(id)).collect::<Result<Vec<_>>>()?;
                if operands.iter().any(|operand| operand.is_computed || operand.ty.number().is_none())
                    || ty.number().is_none()
                {
                    return Ok(self.fold_address(op, &operands, ty).unwrap_or(Data::Unfolded));
                }
                ty.number().and_then(|number| lanes::fold(op, &operands, number))
            }
        };
        Ok(folded.map_or(Data::Unfolded, |constant| constant.data))
    }

    fn part_of(&self, composite: &Constant, index: u32) -> Result<Constant> {
        let ty = self.types.part(composite.ty, index.into())?.ty;
        Ok(match &composite.data {
            Data::Parts(parts) => parts[index as usize].clone(),
            Data::Zero => Constant::new(ty, Data::Zero),
            _ => Constant::new(ty, Data::Unfolded),
        })
    }

    fn parts_of(&self, composite: &Constant) -> Result<Vec<Constant>> {
        let count = self.types.part_count(composite.ty)?;
        self.budget.spend(usize::try_from(count).unwrap_or(usize::MAX))?;
        (0..count as u32).map(|index| self.part_of(composite, index)).collect()
    }

    fn insert(&self, part: Id, composite: Id, path: &[u32], ty: Ty) -> Result<Constant> {
        let (mut current, mut enclosing) = (retyped(self.constants.expect(composite)?, ty)?, Vec::new());
        for &index in path {
            let inner = self.part_of(&current, index)?;
            enclosing.push((std::mem::replace(&mut current, inner), index));
        }
        let part = retyped(self.constants.expect(part)?, current.ty)?;
        enclosing.into_iter().rev().try_fold(part, |part, (whole, index)| {
            let mut parts = self.parts_of(&whole)?;
            parts[index as usize] = part;
            Ok(Constant::new(whole.ty, Data::Parts(parts.into())))
        })
    }

    fn shuffle(&self, sources: [Id; 2], picks: &[u32], ty: Ty) -> Result<Option<Constant>> {
        let Some(vector) = ty.number().filter(|ty| ty.is_vector() && usize::from(ty.lanes) == picks.len())
        else {
            return Ok(None);
        };
        let lanes = [
            self.parts_of(self.constants.expect(sources[0])?)?,
            self.parts_of(self.constants.expect(sources[1])?)?,
        ]
        .concat();
        let undefined = Constant::new(vector.lane().into(), Data::Zero);
        let pick = |&pick: &u32| retyped(lanes.get(pick as usize).unwrap_or(&undefined), undefined.ty);
        Ok(Some(Constant::new(ty, Data::Parts(picks.iter().map(pick).collect::<Result<_>>()?))))
    }

    fn select(&self, condition: Id, [yes, no]: [Id; 2], ty: Ty) -> Result<Option<Constant>> {
        let (yes, no) = (retyped(self.constants.expect(yes)?, ty)?, retyped(self.constants.expect(no)?, ty)?);
        Ok(match self.constants.expect(condition)?.lanes().as_deref() {
            Some(&[only]) => Some(if only != 0 { yes } else { no }),
            Some(lanes) if ty.number().is_some_and(|vector| usize::from(vector.lanes) == lanes.len()) => {
                let pick = |(index, &lane)| self.part_of(if lane != 0 { &yes } else { &no }, index);
                Some(Constant::new(ty, Data::Parts((0..).zip(lanes).map(pick).collect::<Result<_>>()?)))
            }
            _ => None,
        })
    }

    fn fold_chain(&self, chain: &Chain<'_>, ty: Ty) -> Result<Data> {
        let base = self.constants.expect(chain.base)?;
        chain
            .indices
            .iter()
            .chain(&chain.element)
            .try_for_each(|&index| self.constants.expect(index).map(drop))?;
        ensure(ty.pointer().is_some(), "the result is not a pointer")?;
        let offset = chain.walk(base.ty, self.types, self.constants)?.constant_offset(self.constants);
        Ok(offset.and_then(|offset| self.displaced(base, offset)).unwrap_or(Data::Unfolded))
    }

    fn displaced(&self, base: &Constant, distance: i64) -> Option<Data> {
        Some(match base.data {
            Data::Address { variable, offset } => {
                Data::Address { variable, offset: offset.wrapping_add(distance) }
            }
            _ => Data::Bits(base.bits()?.wrapping_add_signed(distance) & self.types.size_type().all_ones()),
        })
    }

    /// What is still an address plus a constant, or plain bits.
    fn fold_address(&self, op: Op, operands: &[&Constant], ty: Ty) -> Option<Data> {
        use Op::*;
        let size_type = self.types.size_type();
        let is_wide = |ty: Ty| ty.pointer().is_some() || ty == size_type.into();
        let distance = |constant: &self::Constant| Some(size_type.sign_extend(constant.bits()?));
        let are_wide = is_wide(ty) && operands.iter().all(|operand| is_wide(operand.ty));
        match (op, operands) {
            (Bitcast | PtrCastToGeneric | GenericCastToPtr | ConvertPtrToU | ConvertUToPtr, [only]) => {
                match (only.bits(), ty) {
                    (Some(0), Ty::Pointer(_)) => Some(Data::Zero),
                    (Some(bits), Ty::Pointer(_)) => Some(Data::Bits(bits & size_type.all_ones())),
                    (Some(bits), Ty::Number(number @ Num { kind: Kind::Integer, lanes: 1, .. })) => {
                        Some(Data::Bits(bits & number.all_ones()))
                    }
                    _ => self.displaced(only, 0).filter(|_| are_wide),
                }
            }
            _ if !are_wide => None,
            (IAdd, [left, right]) if left.is_computed => self.displaced(left, distance(right)?),
            (IAdd, [left, right]) => self.displaced(right, distance(left)?),
            (ISub, [left, right]) => match (&left.data, &right.data) {
                (Data::Address { variable, offset }, Data::Address { variable: other, offset: start }) => {
                    (variable == other)
                        .then(|| Data::Bits(offset.wrapping_sub(*start) as u64 & size_type.all_ones()))
                }
                _ => self.displaced(left, distance(right)?.wrapping_neg()),
            },
            _ => None,
        }
    }
}

/// Conversions, arithmetic, comparisons and bitwise operations: all take only values and have no effects.
fn is_foldable(op: Op) -> bool {
    (Op::ConvertFToU..=Op::Not).contains(&op) && op != Op::GenericCastToPtrExplicit
}

//! Folds the OpSpecConstantOp instructions on numbers. A conversion saturates, and any other undefined result is zero.

use module::spirv::Op;

use crate::constants::{Constant, float_bits, float_value};
use crate::types::{Kind, Num};

/// `None` leaves the operation to the function that uses it, which also checks its types.
pub fn fold(op: Op, operands: &[&Constant], result: Num) -> Option<Constant> {
    let (first, last) = (operands.first()?, operands.last()?);
    let (from, left, right) = (first.ty.number()?, first.lanes()?, last.lanes()?);
    let lanes = match op {
        Op::Bitcast => regroup(&left, from, result)?,
        _ if left.len() != right.len() => return None,
        _ => left
            .iter()
            .zip(right)
            .map(|(&left, right)| lane(op, from, left, right, result))
            .collect::<Option<_>>()?,
    };
    (lanes.len() == usize::from(result.lanes)).then(|| Constant::from_lanes(result, &lanes))
}

fn regroup(lanes: &[u64], from: Num, to: Num) -> Option<Vec<u64>> {
    let bytes = lanes.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(usize::from(from.bits / 8)));
    let bytes: Vec<u8> = bytes.collect();
    let fits = bytes.len() * 8 == usize::from(to.bits) * usize::from(to.lanes);
    let lane = |bytes: &[u8]| bytes.iter().rev().fold(0, |lane, &byte| lane << 8 | u64::from(byte));
    (fits && from.kind != Kind::Bool && to.kind != Kind::Bool)
        .then(|| bytes.chunks(usize::from(to.bits / 8)).map(lane).collect())
}

fn lane(op: Op, from: Num, left: u64, right: u64, to: Num) -> Option<u64> {
    let is_same = from.lane() == to.lane();
    match (from.kind, to.kind) {
        (Kind::Integer, Kind::Integer) if op == Op::UConvert => Some(left),
        (Kind::Integer, Kind::Integer) if op == Op::SConvert => Some(from.sign_extend(left) as u64),
        (Kind::Integer, Kind::Integer) if is_same => integer(op, from, left, right),
        (Kind::Integer | Kind::Bool, Kind::Bool) => compare(op, from, left, right).map(u64::from),
        (Kind::Integer, Kind::Float) => {
            let value = match op {
                Op::ConvertSToF => i128::from(from.sign_extend(left)),
                Op::ConvertUToF => i128::from(left),
                _ => return None,
            };
            // Going through a double would round twice.
            Some(float_bits(to, if to.bits == 32 { (value as f32).into() } else { value as f64 }))
        }
        (Kind::Float, Kind::Integer) if op == Op::ConvertFToS => {
            let most = (to.all_ones() >> 1) as i64;
            Some((float_value(from, left) as i64).clamp(-most - 1, most) as u64)
        }
        (Kind::Float, Kind::Integer) if op == Op::ConvertFToU => {
            Some((float_value(from, left) as u64).min(to.all_ones()))
        }
        (Kind::Float, Kind::Float) if op == Op::FNegate && is_same => Some(left ^ 1 << (from.bits - 1)),
        (Kind::Float, Kind::Float) => {
            Some(float_bits(to, float(op, float_value(from, left), float_value(from, right))?))
        }
        _ => None,
    }
}

fn integer(op: Op, number: Num, left: u64, right: u64) -> Option<u64> {
    let (signed_left, signed_right) = (number.sign_extend(left), number.sign_extend(right));
    let remainder = signed_left.checked_rem(signed_right).unwrap_or(0);
    let shift = (right % u64::from(number.bits)) as u32;
    Some(match op {
        Op::SNegate => left.wrapping_neg(),
        Op::Not => !left,
        Op::IAdd => left.wrapping_add(right),
        Op::ISub => left.wrapping_sub(right),
        Op::IMul => left.wrapping_mul(right),
        Op::UDiv => left.checked_div(right).unwrap_or(0),
        Op::UMod => left.checked_rem(right).unwrap_or(0),
        Op::SDiv => signed_left.checked_div(signed_right).unwrap_or(0) as u64,
        Op::SMod if remainder != 0 && (remainder < 0) != (signed_right < 0) => {
            (remainder + signed_right) as u64
        }
        Op::SRem | Op::SMod => remainder as u64,
        Op::ShiftLeftLogical => left << shift,
        Op::ShiftRightLogical => left >> shift,
        Op::ShiftRightArithmetic => (signed_left >> shift) as u64,
        Op::BitwiseOr => left | right,
        Op::BitwiseXor => left ^ right,
        Op::BitwiseAnd => left & right,
        _ => return None,
    })
}

fn compare(op: Op, number: Num, left: u64, right: u64) -> Option<bool> {
    let (signed_left, signed_right) = (number.sign_extend(left), number.sign_extend(right));
    Some(match op {
        Op::LogicalNot => left == 0,
        Op::LogicalOr => left | right != 0,
        Op::LogicalAnd => left & right != 0,
        Op::IEqual | Op::LogicalEqual => left == right,
        Op::INotEqual | Op::LogicalNotEqual => left != right,
        Op::ULessThan => left < right,
        Op::ULessThanEqual => left <= right,
        Op::UGreaterThan => left > right,
        Op::UGreaterThanEqual => left >= right,
        Op::SLessThan => signed_left < signed_right,
        Op::SLessThanEqual => signed_left <= signed_right,
        Op::SGreaterThan => signed_left > signed_right,
        Op::SGreaterThanEqual => signed_left >= signed_right,
        _ => return None,
    })
}

/// A double has more than twice the digits of the narrower types, so rounding its result again is exact.
fn float(op: Op, left: f64, right: f64) -> Option<f64> {
    let remainder = left % right;
    let result = match op {
        Op::FConvert => left,
        Op::FAdd => left + right,
        Op::FSub => left - right,
        Op::FMul => left * right,
        Op::FDiv => left / right,
        Op::FRem => remainder,
        Op::FMod if remainder != 0.0 && (remainder < 0.0) != (right < 0.0) => remainder + right,
        Op::FMod => remainder.copysign(right),
        _ => return None,
    };
    // The sign of a computed NaN depends on the host.
    Some(if result.is_nan() { f64::NAN } else { result })
}

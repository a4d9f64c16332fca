//! Values that are likely to show a fault: limits, powers of two, ties, zeros and infinities.

use super::Random;
use crate::features::Feature;
use crate::types::{Scalar, Shape, Type, list};

/// Pointers lie this many bytes into the table at most.
pub(crate) const MAX_OFFSET: u32 = 63;

impl Random {
    /// One lane as its carrier holds it, lowest byte first.
    pub(crate) fn lane_bytes(&self, shape: Shape) -> Vec<u8> {
        match shape.lane().carrier().bytes() as usize {
            _ if shape.is_pointer() => vec![self.between(0, MAX_OFFSET) as u8],
            bytes if shape.is_float() => self.float_bits(shape).to_le_bytes()[..bytes].into(),
            _ => self.int_bytes(shape.bits()),
        }
    }

    fn int_bytes(&self, width: u32) -> Vec<u8> {
        let (style, edge, is_inverted) = (self.below(8), self.below(width), self.one_in(3));
        let bit = |position: u32| match style {
            0 => position < edge,
            1 => position == edge,
            2 => position + 1 == width,
            3 => position < 2 && self.one_in(2),
            4 => position <= edge && self.one_in(2),
            // A tie, or nearly one, when it is rounded to some float.
            5 => {
                position == edge
                    || [8, 11, 24, 53].contains(&(edge.wrapping_sub(position)))
                    || self.one_in(width)
            }
            _ => self.one_in(2),
        };
        let mut bytes = vec![0; width.div_ceil(8) as usize];
        for position in (0..width).filter(|&position| bit(position) != is_inverted) {
            bytes[position as usize / 8] |= 1 << (position % 8);
        }
        bytes
    }

    /// The only NaN is the quiet one without a payload, since an operation may change any other.
    fn float_bits(&self, shape: Shape) -> u64 {
        let fraction_bits = shape.fraction_bits();
        let top = (1 << (shape.bits() - fraction_bits - 1)) - 1;
        let all = (1u64 << fraction_bits) - 1;
        let fraction = match self.below(6) {
            0 => 0,
            1 => all,
            2 | 3 => self.word() & all & all << self.below(fraction_bits) | u64::from(self.one_in(4)),
            _ => self.word() & all,
        };
        let (exponent, fraction) = match self.below(20) {
            0 | 1 => (0, 0),
            2 => (top, 0),
            3 => (top, 1 << (fraction_bits - 1)),
            4 => (self.pick(&[0, 0, 1, top - 1]), fraction),
            5..8 => (self.below(top), fraction),
            8..11 => ((top / 2 + self.below(130)).min(top - 1), fraction),
            _ => (top / 2 - 3 + self.below(12), fraction),
        };
        let fraction = if exponent == 0 && self.flushes(shape) { 0 } else { fraction };
        u64::from(self.one_in(2)) << (shape.bits() - 1) | u64::from(exponent) << fraction_bits | fraction
    }

    /// Whether the device may take a subnormal number of this type for zero.
    pub(crate) fn flushes(&self, shape: Shape) -> bool {
        !self.has(Feature::Subnormals) && shape.scalar != Scalar::Half
    }

    /// A constant without its type, which has no pointers.
    pub(crate) fn constant(&self, ty: &Type) -> String {
        let members =
            || list(ty.members().iter().map(|member| format!("{member} {}", self.constant(member))));
        match *ty {
            _ if self.one_in(12) => "zeroinitializer".into(),
            Type::Plain(shape) if shape.is_vector() => {
                let lane = || format!("{} {}", shape.lane(), self.constant(&shape.lane().into()));
                match self.one_in(4) {
                    true => format!("splat ({})", lane()),
                    false => format!("<{}>", list((0..shape.lanes()).map(|_| lane()))),
                }
            }
            Type::Plain(shape) => {
                let digits: String =
                    self.lane_bytes(shape).iter().rev().map(|byte| format!("{byte:02X}")).collect();
                match shape.is_float() {
                    true => format!("bitcast ({} u0x{digits} to {shape})", shape.as_int()),
                    false => format!("u0x{digits}"),
                }
            }
            Type::Array(0, _) => "zeroinitializer".into(),
            Type::Array(..) => format!("[{}]", members()),
            Type::Struct { is_packed: false, .. } => format!("{{ {} }}", members()),
            Type::Struct { is_packed: true, .. } => format!("<{{ {} }}>", members()),
        }
    }
}

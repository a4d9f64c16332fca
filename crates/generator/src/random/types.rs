//! How often each type is chosen.

use super::Random;
use crate::types::{FLOATS, Shape, Type, int, pointer};

/// The most bits in one vector, which keeps the legalized code small.
const MAX_VECTOR_BITS: u32 = 640;

impl Random {
    /// An integer with the lanes of `like`.
    pub(crate) fn int_like(&self, like: Shape) -> Shape {
        let bits = match self.below(20) {
            0..2 => 1,
            2..9 => self.pick(&[8, 16, 32, 64]),
            9..12 => self.pick(&[2, 3, 4, 7, 9, 24, 31, 33, 48, 63]),
            12..16 => self.between(2, 63),
            16..19 => self.pick(&[65, 72, 96, 127, 128, 128, 129, 192, 256]),
            _ => self.between(65, 320),
        };
        let fits = bits * like.lanes() <= MAX_VECTOR_BITS && (bits <= 64 || like.lanes() <= 3);
        if fits || bits <= 8 { like.with_int(bits) } else { self.int_like(like) }
    }

    pub(crate) fn float_like(&self, like: Shape) -> Shape {
        like.with(self.pick(&FLOATS))
    }

    /// A vector of the lanes of `like`.
    pub(crate) fn vector_of(&self, like: Shape) -> Shape {
        let length = match self.below(16) {
            0..8 => self.pick(&[2, 2, 3, 3, 4, 4, 8, 16]),
            8..15 => self.pick(&[1, 1, 5, 5, 6, 7, 9, 12]),
            _ => self.pick(&[17, 19, 24, 32, 35, 64]),
        };
        let fits = length * like.bits() <= MAX_VECTOR_BITS && (like.bits() <= 64 || length <= 3);
        if fits || length == 1 { like.vector(length) } else { self.vector_of(like) }
    }

    pub(crate) fn shape(&self) -> Shape {
        let lane = match self.below(16) {
            0 => pointer(self.pick(&[1, 1, self.generic_space()])),
            1..6 => self.float_like(int(1)),
            _ => self.int_like(int(1)),
        };
        if self.below(5) < 2 { self.vector_of(lane) } else { lane }
    }

    /// Now and then an aggregate, nested at most `depth` deep.
    pub(crate) fn ty(&self, depth: u32) -> Type {
        match self.below(12) {
            0 if depth > 0 => Type::Array(self.below(4), self.ty(depth - 1).into()),
            1 if depth > 0 => {
                let members = (0..self.below(4)).map(|_| self.ty(depth - 1)).collect();
                Type::Struct { members, is_packed: self.one_in(3) }
            }
            _ => self.shape().into(),
        }
    }
}

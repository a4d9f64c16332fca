//! Floats taken apart as integers.

use ir::{FloatPredicate, Opcode, Type, TypeKind, Value};

use crate::session::Session;

/// The fields of an IEEE format.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(crate) bits: u32,
    pub(crate) fraction_bits: u32,
}

impl Format {
    pub(crate) fn of(ty: Type<'_>) -> Self {
        let fraction_bits = match ty.scalar().kind() {
            TypeKind::BFloat => 7,
            TypeKind::Half => 10,
            TypeKind::Float => 23,
            _ => 52,
        };
        Self { bits: ty.bits(), fraction_bits }
    }

    /// Also the largest exponent of a finite number.
    pub(crate) fn bias(self) -> u32 {
        (1 << (self.bits - self.fraction_bits - 2)) - 1
    }

    pub(crate) fn infinity(self) -> u64 {
        u64::from(2 * self.bias() + 1) << self.fraction_bits
    }
}

impl<'c> Session<'c> {
    pub(crate) fn is_nan(&self, value: Value<'c>) -> Value<'c> {
        self.fcmp(FloatPredicate::Uno, value, value)
    }

    /// The same value by way of a volatile variable, across which no driver can reassociate. Flags cannot say that,
    /// since those of the later operation alone let it fold `(a + b) - a`.
    pub(crate) fn hide_origin(&self, value: Value<'c>) -> Value<'c> {
        let (variable, alignment) = self.temporary(value.ty());
        self.store(value, variable, alignment).set_volatile(true);
        let load = self.load(value.ty(), variable, alignment);
        load.set_volatile(true);
        *load
    }

    /// Narrows a float toward zero. Returns the result's bits, and whether something was lost.
    pub(crate) fn truncate_toward_zero(&self, value: Value<'c>, to: Type<'c>) -> (Value<'c>, Value<'c>) {
        let nearest = self.cast(Opcode::FPTrunc, value, to);
        let back = self.cast(Opcode::FPExt, nearest, value.ty());
        let overshot =
            self.fcmp(FloatPredicate::Ogt, self.llvm("fabs", &[back]), self.llvm("fabs", &[value]));
        let bits = self.sub(self.to_bits(nearest), self.zext_or_trunc(overshot, to.as_int()));
        (bits, self.fcmp(FloatPredicate::One, back, value))
    }

    /// Narrows a float, and sets the lowest bit if something was lost. Rounding that to at least two bits fewer gives
    /// what rounding `value` would.
    pub(crate) fn truncate_to_odd(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let (bits, is_inexact) = self.truncate_toward_zero(value, to);
        self.bitcast(self.or(bits, self.zext_or_trunc(is_inexact, bits.ty())), to)
    }

    /// `fma`, rounded likewise, of floats that were bfloats. Their product is exact, so what the sum lost
    /// can be found by subtraction.
    pub(crate) fn fused_to_odd(&self, left: Value<'c>, right: Value<'c>, addend: Value<'c>) -> Value<'c> {
        self.sum_to_odd(self.llvm("fma", &[left, right, addend]), self.fmul(left, right), addend)
    }

    /// The `sum` of an exact `product` and `addend`, rounded to odd instead.
    pub(crate) fn sum_to_odd(&self, sum: Value<'c>, product: Value<'c>, addend: Value<'c>) -> Value<'c> {
        let addend_part = self.fsub(sum, product);
        let lost = self.fadd(self.fsub(product, self.fsub(sum, addend_part)), self.fsub(addend, addend_part));
        let bits = self.to_bits(sum);
        let overshot = self.lshr_by(self.xor(bits, self.to_bits(lost)), sum.ty().bits() - 1);
        let odd = self.or(self.sub(bits, overshot), bits.ty().uint(1));
        let is_inexact = self.fcmp(FloatPredicate::One, lost, lost.ty().zero());
        self.bitcast(self.select(is_inexact, odd, bits), sum.ty())
    }

    /// Shortens an unsigned integer to its top `keep` bits, the lowest of which also stands for all that were
    /// dropped. Rounding that to fewer bits gives what rounding the whole would. Returns it and the shift.
    pub(crate) fn shorten_with_sticky_bit(&self, value: Value<'c>, keep: u32) -> (Value<'c>, Value<'c>) {
        let ty = value.ty();
        let spare = ty.uint((ty.bits() - keep).into());
        let shift = self.llvm("usub.sat", &[spare, self.leading_zeros(value)]);
        let top = self.lshr(value, shift);
        let is_inexact = self.icmp(ir::IntPredicate::Ne, self.shl(top, shift), value);
        (self.or(top, self.zext_or_trunc(is_inexact, ty)), shift)
    }
}

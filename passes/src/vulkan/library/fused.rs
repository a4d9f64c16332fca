//! A fused multiply-add in integers, for a device whose Fma may round the product.

use ir::{Function, IntPredicate, Linkage, Type, Value};

use crate::session::Session;
use crate::support::floats::Format;

/// The helper for one scalar type. It leaves the builder elsewhere.
pub(super) fn helper<'c>(session: &Session<'c>, ty: Type<'c>) -> Function<'c> {
    let function = session.declare(format!("spirv.fma.{ty}"), ty.function(&[ty; 3], false));
    if function.is_declaration() {
        function.set_linkage(Linkage::Internal);
        session.position_at_end(function.add_block("entry"));
        let (exit, given) = (session.ret(Some(ty.poison())), function.parameters().collect::<Vec<_>>());
        session.position_before(exit);
        let fused = Fused { session, ty, format: Format::of(ty), wide: session.int(2 * ty.bits()) };
        exit.set_operand(0, fused.build([given[0], given[1], given[2]]));
    }
    function
}

/// A magnitude whose highest bit would have the biased `exponent`, if it stood at the third bit from the top.
#[derive(Clone, Copy)]
struct Term<'c> {
    is_negative: Value<'c>,
    digits: Value<'c>,
    exponent: Value<'c>,
}

struct Fused<'a, 'c> {
    session: &'a Session<'c>,
    ty: Type<'c>,
    format: Format,
    /// It holds a product, and has room for a carry and a sign.
    wide: Type<'c>,
}

impl<'c> Fused<'_, 'c> {
    fn build(&self, [left, right, addend]: [Value<'c>; 3]) -> Value<'c> {
        let (session, fraction) = (self.session, self.format.fraction_bits as i64);
        let ([a, b, c], top) =
            ([left, right, addend].map(|value| self.parts(value)), self.wide.bits() as i64 - 3);
        let product = Term {
            is_negative: session.xor(a.is_negative, b.is_negative),
            digits: session.mul(a.digits, b.digits),
            exponent: self
                .moved(session.add(a.exponent, b.exponent), top - 2 * fraction - self.format.bias() as i64),
        };
        let addend_term = Term { exponent: self.moved(c.exponent, top - fraction), ..c };
        let ordinary = self.rounded(self.sum([product, addend_term].map(|term| self.normalized(term, 2))));
        // Where a factor is zero or not finite the product is exact, and a finite one does not change an infinity.
        let is_finite = |value| {
            session.icmp(
                IntPredicate::Ult,
                self.magnitude(value),
                self.ty.as_int().uint(self.format.infinity()),
            )
        };
        let has_digits =
            session.and(session.and(is_finite(left), is_finite(right)), session.is_not_zero(product.digits));
        session.select(
            has_digits,
            session.select(is_finite(addend), ordinary, addend),
            session.fadd(session.fmul(left, right), addend),
        )
    }

    fn magnitude(&self, value: Value<'c>) -> Value<'c> {
        self.session.and(self.session.to_bits(value), self.ty.as_int().mask(0..self.format.bits - 1))
    }

    fn moved(&self, exponent: Value<'c>, by: i64) -> Value<'c> {
        self.session.add(exponent, exponent.ty().int(by))
    }

    /// Its digits are still at the bottom.
    fn parts(&self, value: Value<'c>) -> Term<'c> {
        let (session, magnitude, fraction) = (self.session, self.magnitude(value), self.format.fraction_bits);
        let field = session.llvm("umax", &[session.lshr_by(magnitude, fraction), magnitude.ty().uint(1)]);
        let digits = session.sub(magnitude, session.shl_by(self.moved(field, -1), fraction));
        Term {
            is_negative: session.is_negative(session.to_bits(value)),
            digits: session.zext_or_trunc(digits, self.wide),
            exponent: session.zext_or_trunc(field, session.int(32)),
        }
    }

    /// Leaves `room` zeros above the highest bit. Zero gets an exponent below all others.
    fn normalized(&self, term: Term<'c>, room: i64) -> Term<'c> {
        const BELOW_ALL: i64 = -1 << 16;
        let session = self.session;
        let shift =
            self.moved(session.zext_or_trunc(session.leading_zeros(term.digits), session.int(32)), -room);
        let exponent = session.select(
            session.is_zero(term.digits),
            shift.ty().int(BELOW_ALL),
            session.sub(term.exponent, shift),
        );
        Term { digits: session.shl(term.digits, session.zext_or_trunc(shift, self.wide)), exponent, ..term }
    }

    /// The lowest bit of the result stands for all that were dropped.
    fn shifted_down(&self, digits: Value<'c>, amount: Value<'c>) -> Value<'c> {
        let session = self.session;
        let amount = session
            .zext_or_trunc(session.llvm("umin", &[amount, session.i32(self.wide.bits() - 1)]), self.wide);
        let kept = session.lshr(digits, amount);
        session.or(
            kept,
            session
                .zext_or_trunc(session.icmp(IntPredicate::Ne, session.shl(kept, amount), digits), self.wide),
        )
    }

    fn sum(&self, terms: [Term<'c>; 2]) -> Term<'c> {
        let session = self.session;
        let exponent = session.llvm("smax", &terms.map(|term| term.exponent));
        let [first, second] = terms.map(|term| {
            let aligned = self.shifted_down(term.digits, session.sub(exponent, term.exponent));
            session.select(term.is_negative, session.neg(aligned), aligned)
        });
        let sum = session.add(first, second);
        let is_negative = session.is_negative(sum);
        Term { is_negative, digits: session.select(is_negative, session.neg(sum), sum), exponent }
    }

    fn rounded(&self, sum: Term<'c>) -> Value<'c> {
        let (session, wide, fraction) = (self.session, self.wide, self.format.fraction_bits);
        // One place higher, the exponent is one less than the biased one. Adding the leading one makes up for that.
        let Term { digits, exponent, .. } = self.normalized(sum, 1);
        let field = session.llvm("smax", &[exponent, session.i32(0)]);
        let (digits, dropped) =
            (self.shifted_down(digits, session.sub(field, exponent)), wide.bits() - 2 - fraction);
        let is_odd = session.and(session.lshr_by(digits, dropped), wide.uint(1));
        let kept =
            session.lshr_by(session.add(session.add(digits, wide.mask(0..dropped - 1)), is_odd), dropped);
        let (bits, infinity) = (self.ty.as_int(), self.format.infinity());
        let field = session
            .zext_or_trunc(session.llvm("umin", &[field, session.i32((infinity >> fraction) as u32)]), bits);
        let magnitude = session.add(session.shl_by(field, fraction), session.zext_or_trunc(kept, bits));
        let sign = session.shl_by(session.zext_or_trunc(sum.is_negative, bits), self.format.bits - 1);
        session.bitcast(session.or(session.llvm("umin", &[magnitude, bits.uint(infinity)]), sign), self.ty)
    }
}

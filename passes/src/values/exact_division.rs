//! Rounds `fdiv` and `llvm.sqrt` correctly, as LLVM defines them, where the driver may be 2.5 or 3 ulps off.
//!
//! ```text
//! fdiv float %a, %b              →  call @spirv.divide.float(%a, %b)
//! llvm.sqrt.f16(%x)              →  fptrunc (call @spirv.sqrt.float(fpext %x))
//! fdiv float %a, %b, !fpmath 2.5    stays
//! ```
//!
//! The helpers work on significands as integers. The driver's result is only a guess, whose remainder is small and
//! so exact in one integer; dividing that corrects the guess. For float they neither add nor multiply floats, so they need no
//! `fma`, contraction cannot touch them, and subnormals are right on a device that flushes them.
//!
//! Float has twice the digits of half and bfloat and two more, so rounding again changes no result. Double is exact
//! already in OpenCL: its SPIR-V Environment Specification, "Relative Error as ULPs". Vulkan promises it only the
//! accuracy of float, so there the guess is first improved by Newton's method.

use builtins::hints::MAX_ERROR;
use ir::{FastMath, Function, Instruction, IntPredicate, Linkage, Opcode, Type, TypeKind, Value};
use module::spirv::{Decoration, OpenclStd100Op as Std};
use module::{Quirk, extension};

use crate::config::Config;
use crate::decorations;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};
use crate::support::floats::Format;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`fdiv` and `llvm.sqrt` that must be correctly rounded, to calls of a helper",
    only_if: |config| {
        config.target.has_quirk(Quirk::InexactDivision)
            || config.target.has_quirk(Quirk::InexactDoubleDivision)
    },
    triggers: &[
        Trigger::Opcode(&[Opcode::FDiv], |site| applies(site.config, site.instruction)),
        Trigger::Intrinsic(|site, name, _| name == "sqrt" && applies(site.config, site.instruction)),
    ],
    emulates: Emulates::All("fdiv and sqrt, rounded correctly by a helper"),
    ..Pass::new("spirv-exact-division", Phase::Values, Body::Each(rewrite))
};

/// What OpenCL allows the instructions, in ulps.
const DIVISION_ERROR: f32 = 2.5;
const ROOT_ERROR: f32 = 3.0;

/// A guess is lowered by this many ulps, so that its remainder is positive. It may be as far off.
const MARGIN: u64 = 16;

/// For an `fdiv`, or a call of `llvm.sqrt`.
fn applies(config: &Config, instruction: Instruction<'_>) -> bool {
    let (target, flags) = (&config.target, instruction.fast_math());
    let is_division = instruction.opcode() == Opcode::FDiv;
    let allows_error =
        flags.contains(FastMath::APPROXIMATE) || is_division && flags.contains(FastMath::RECIPROCAL);
    // `accuracy` has checked the last two, and the emitter hands them to the driver.
    let is_bounded = || {
        let needed = if is_division { DIVISION_ERROR } else { ROOT_ERROR };
        allowed_error(instruction).is_some_and(|ulps| ulps >= needed || target.has(extension::MAX_ERROR))
            || instruction.metadata(MAX_ERROR).is_some()
            || decorations::of(*instruction).any(|stated| stated.is(Decoration::FPRoundingMode))
    };
    !allows_error
        && match instruction.ty().scalar().kind() {
            TypeKind::Double => target.has_quirk(Quirk::InexactDoubleDivision),
            _ => target.has_quirk(Quirk::InexactDivision) && !(instruction.has_attachments() && is_bounded()),
        }
}

fn allowed_error(instruction: Instruction<'_>) -> Option<f32> {
    let ulps = instruction.metadata("fpmath")?.operand(0)?.value()?;
    Some(f32::from_bits(ulps.words()?[0] as u32))
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let (ty, float) = (old.ty(), session.context.float(old.ty().bits().max(32)));
    let (helper, operands) = match old.opcode() {
        Opcode::FDiv => (
            Helper::define(session, float, "divide", 2, Helper::divide),
            vec![old.operand(0), old.operand(1)],
        ),
        _ => (Helper::define(session, float, "sqrt", 1, Helper::root), vec![old.operand(0)]),
    };
    session.position_before(old);
    let convert =
        |opcode, value: Value<'c>, to| if ty.bits() >= 32 { value } else { session.cast(opcode, value, to) };
    let widened = operands.into_iter().map(|operand| convert(Opcode::FPExt, operand, ty.with_scalar(float)));
    let operands: Vec<_> = widened.map(|operand| session.lanes(operand)).collect();
    let lane = |at: usize| *session.call(helper, &operands.iter().map(|lanes| lanes[at]).collect::<Vec<_>>());
    let lanes: Vec<_> = (0..operands[0].len()).map(lane).collect();
    Ok(convert(Opcode::FPTrunc, session.join_lanes(ty.with_scalar(float), &lanes), ty).into())
}

/// Builds a helper's body, from the bits of floats to the bits of a float. It has no branch for the rare cases,
/// which would keep a CPU's driver from running work-items as the lanes of a vector.
struct Helper<'a, 'c> {
    session: &'a Session<'c>,
    float: Type<'c>,
    format: Format,
}

impl<'c> std::ops::Deref for Helper<'_, 'c> {
    type Target = Session<'c>;

    fn deref(&self) -> &Session<'c> {
        self.session
    }
}

impl<'a, 'c> Helper<'a, 'c> {
    fn define(
        session: &'a Session<'c>,
        float: Type<'c>,
        name: &str,
        arity: usize,
        body: fn(&Self, &[Value<'c>]) -> Value<'c>,
    ) -> Function<'c> {
        let function =
            session.declare(format!("spirv.{name}.{float}"), float.function(&vec![float; arity], false));
        if function.is_declaration() {
            function.set_linkage(Linkage::Internal);
            session.position_at_end(function.add_block("entry"));
            let exit = session.ret(Some(float.poison()));
            session.position_before(exit);
            let operands: Vec<_> = function.parameters().map(|operand| session.to_bits(operand)).collect();
            exit.set_operand(
                0,
                session.bitcast(body(&Self { session, float, format: Format::of(float) }, &operands), float),
            );
        }
        function
    }

    fn divide(&self, operands: &[Value<'c>]) -> Value<'c> {
        let [a, b] = [0, 1].map(|at| self.and(operands[at], self.float.as_int().mask(0..self.top())));
        let [top, bottom] = [a, b].map(|bits| self.normalize(bits));
        let [dividend, divisor] = [top, bottom].map(|bits| self.significand(bits));

        // The quotient gets one bit more than is kept.
        let is_less =
            self.zext_or_trunc(self.icmp(IntPredicate::Ult, dividend, divisor), self.float.as_int());
        let doubled = self.shl(dividend, is_less);
        let (numerator, denominator) =
            (self.scaled(doubled, self.format.fraction_bits + 1), self.to_float(divisor));
        let guess = self.sub(self.first_quotient(numerator, denominator), self.number(2 * MARGIN));
        let remainder =
            self.sub(self.shl_by(doubled, self.format.fraction_bits + 1), self.mul(guess, divisor));
        let step =
            self.rough_quotient(self.to_float(self.add(remainder, self.lshr_by(divisor, 1))), denominator);
        // The step is to the nearest, so what is left is about half of the divisor at most, of either sign.
        let left = self.sub(remainder, self.mul(step, divisor));
        let quotient = self.add(self.add(guess, step), self.ashr_by(left, self.top()));

        // One less than the biased exponent, since the significand's leading one is added to it.
        let difference = self.sub(
            self.ashr_by(top, self.format.fraction_bits),
            self.ashr_by(bottom, self.format.fraction_bits),
        );
        let exponent =
            self.sub(self.add(difference, self.number(u64::from(self.format.bias()) - 1)), is_less);
        let magnitude = self.special_quotient(a, b, self.round(quotient, self.is_not_zero(left), exponent));
        self.or(magnitude, self.and(self.xor(operands[0], operands[1]), self.number(1 << self.top())))
    }

    /// Rounds those digits to the nearest even float, which may be subnormal or infinite.
    fn round(&self, digits: Value<'c>, has_more: Value<'c>, exponent: Value<'c>) -> Value<'c> {
        let (one, digits) = (
            self.number(1),
            self.or(self.shl_by(digits, 1), self.zext_or_trunc(has_more, self.float.as_int())),
        );
        let field = self.llvm("smax", &[exponent, self.number(0)]);
        let dropped = self.add(
            self.llvm(
                "umin",
                &[self.sub(field, exponent), self.number(u64::from(self.format.fraction_bits) + 2)],
            ),
            self.number(2),
        );
        let below_half = self.sub(self.shl(one, self.sub(dropped, one)), one);
        let is_odd = self.and(self.lshr(digits, dropped), one);
        let rounded = self.lshr(self.add(self.add(digits, below_half), is_odd), dropped);
        self.llvm(
            "umin",
            &[
                self.add(self.shl_by(field, self.format.fraction_bits), rounded),
                self.number(self.format.infinity()),
            ],
        )
    }

    /// `ordinary`, unless one of the magnitudes `a` and `b` is zero, infinite or NaN.
    fn special_quotient(&self, a: Value<'c>, b: Value<'c>, ordinary: Value<'c>) -> Value<'c> {
        let has_nan =
            self.icmp(IntPredicate::Ugt, self.llvm("umax", &[a, b]), self.number(self.format.infinity()));
        let is_nan = self.or(has_nan, self.icmp(IntPredicate::Eq, a, b));
        let extreme = self.select(
            self.icmp(IntPredicate::Ugt, a, b),
            self.number(self.format.infinity()),
            self.number(0),
        );
        let is_ordinary = self
            .and(self.is_within(a, 1, self.format.infinity()), self.is_within(b, 1, self.format.infinity()));
        self.select(is_ordinary, ordinary, self.select(is_nan, self.number(self.quiet_nan()), extreme))
    }

    fn root(&self, operands: &[Value<'c>]) -> Value<'c> {
        let (bits, one) = (operands[0], self.number(1));
        let normal = self.normalize(bits);
        // The root gets the bits that are kept. The significand takes a factor of two from an odd exponent.
        let exponent = self.add(
            self.ashr_by(normal, self.format.fraction_bits),
            self.number(u64::from(self.format.bias()) - 2),
        );
        let doubled = self.shl(self.significand(normal), self.and(exponent, one));
        let square = self.shl_by(doubled, self.format.fraction_bits);
        let rough = self.first_root(self.scaled(doubled, self.format.fraction_bits));
        let guess = self.sub(self.cast(Opcode::FPToSI, rough, self.float.as_int()), self.number(MARGIN));
        let remainder = self.sub(square, self.mul(guess, guess));
        // Newton's step, cut off. The nearest integer is then this or the next, as the square is past (low + ½)².
        let low = self.add(guess, self.rough_quotient(self.to_float(self.lshr_by(remainder, 1)), rough));
        let is_past = self.lshr_by(self.sub(self.mul(low, self.add(low, one)), square), self.top());
        let ordinary = self
            .add(self.shl_by(self.lshr_by(exponent, 1), self.format.fraction_bits), self.add(low, is_past));

        let is_own_root = self.or(
            self.is_zero(self.shl_by(bits, 1)),
            self.icmp(IntPredicate::Eq, bits, self.number(self.format.infinity())),
        );
        self.select(
            self.is_within(bits, 1, self.format.infinity()),
            ordinary,
            self.select(is_own_root, bits, self.number(self.quiet_nan())),
        )
    }

    /// The same number with a leading one. The exponent of a subnormal becomes zero or negative.
    fn normalize(&self, bits: Value<'c>) -> Value<'c> {
        // As a number, a subnormal's bits are its value times a power of two, exactly.
        let shifted = self.sub(
            self.to_bits(self.to_float(bits)),
            self.number(
                u64::from(self.format.bias() + self.format.fraction_bits - 1) << self.format.fraction_bits,
            ),
        );
        self.select(self.icmp(IntPredicate::Ult, bits, self.number(self.leading_one())), shifted, bits)
    }

    fn significand(&self, normal: Value<'c>) -> Value<'c> {
        self.or(self.and(normal, self.number(self.leading_one() - 1)), self.number(self.leading_one()))
    }

    fn to_float(&self, integer: Value<'c>) -> Value<'c> {
        self.cast(Opcode::SIToFP, integer, self.float)
    }

    /// `integer` times 2^`power`, as a float.
    fn scaled(&self, integer: Value<'c>, power: u32) -> Value<'c> {
        let float = self.to_float(integer);
        self.bitcast(
            self.add(self.to_bits(float), self.number(u64::from(power) << self.format.fraction_bits)),
            float.ty(),
        )
    }

    fn is_double(&self) -> bool {
        self.format.bits == 64
    }

    /// The driver's own division.
    fn loose(&self, dividend: Value<'c>, divisor: Value<'c>) -> Value<'c> {
        let quotient = self.fdiv(dividend, divisor);
        match quotient.as_instruction().filter(|_| self.is_double()) {
            Some(division) => division.add_fast_math(FastMath::RECIPROCAL),
            None => {
                let ulps = ir::Metadata::of(quotient.ty().real(DIVISION_ERROR.into()));
                quotient.set_metadata("fpmath", self.context.metadata_node(&[ulps]));
            }
        }
        quotient
    }

    /// That, cut off to an integer.
    fn rough_quotient(&self, dividend: Value<'c>, divisor: Value<'c>) -> Value<'c> {
        self.cast(Opcode::FPToSI, self.loose(dividend, divisor), self.float.as_int())
    }

    /// Two of Newton's steps take the digits of a float to those of a double.
    fn improved(
        &self,
        guess: Value<'c>,
        slope: Value<'c>,
        miss: impl Fn(Value<'c>) -> Value<'c>,
    ) -> Value<'c> {
        (0..2).fold(guess, |guess, _| self.fadd(guess, self.fmul(miss(guess), slope)))
    }

    fn first_quotient(&self, dividend: Value<'c>, divisor: Value<'c>) -> Value<'c> {
        if !self.is_double() {
            return self.rough_quotient(dividend, divisor);
        }
        let inverse = self.loose(self.float.real(1.0), divisor);
        let miss = |guess| self.fsub(dividend, self.fmul(guess, divisor));
        self.cast(
            Opcode::FPToSI,
            self.improved(self.fmul(dividend, inverse), inverse, miss),
            self.float.as_int(),
        )
    }

    fn first_root(&self, square: Value<'c>) -> Value<'c> {
        if !self.is_double() {
            return self.extended(Std::sqrt, &[square]);
        }
        let inverse = self.extended(Std::native_rsqrt, &[square]);
        let miss = |guess| self.fsub(square, self.fmul(guess, guess));
        self.improved(self.fmul(square, inverse), self.fmul(inverse, self.float.real(0.5)), miss)
    }

    fn number(&self, bits: u64) -> Value<'c> {
        self.float.as_int().uint(bits)
    }

    /// The position of the sign.
    fn top(&self) -> u32 {
        self.format.bits - 1
    }

    fn leading_one(&self) -> u64 {
        1 << self.format.fraction_bits
    }

    fn quiet_nan(&self) -> u64 {
        self.format.infinity() | self.leading_one() >> 1
    }

    fn is_within(&self, bits: Value<'c>, least: u64, end: u64) -> Value<'c> {
        self.icmp(IntPredicate::Ult, self.sub(bits, self.number(least)), self.number(end - least))
    }
}

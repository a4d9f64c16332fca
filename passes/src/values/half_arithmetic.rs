//! Computes on half through float, where Float16 is avoided. Afterwards half is only moved, and converted to
//! and from float.
//!
//! ```text
//! fmul half %a, %b            →  fptrunc (fmul float (fpext %a), (fpext %b))
//! __spirv_ocl_sin(half %a)    →  fptrunc (__spirv_ocl_sin(fpext %a))
//! ```
//!
//! Float has twice the digits and two more, so the second rounding changes no result of `+`, `-`, `*`, `/` or
//! `sqrt`. Where it could, in `fma` and from double, the float is rounded to odd. An integer that float cannot
//! hold is far past the largest half.

use builtins::friendly::{Conversion, Friendly, extended_name};
use builtins::opencl::math::{Pointee, pointer_operand};
use ir::{FloatPredicate, Instruction, IntPredicate, Opcode, Type, TypeKind, Value};
use module::grammar::Form;
use module::spirv::{FPRoundingMode, Op, OpenclStd100Op as Std};

use super::bfloat_arithmetic::is_bfloat;
use crate::analysis::Facts;
use crate::analysis::{Analyses, Callee};
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Operations on half, through float, if Float16 is avoided",
    triggers: &[Trigger::Typed(&[], Facts::ABSENT_HALF, |site| applies(site.analyses, site.instruction))],
    emulates: Emulates::All("arithmetic on half, through float"),
    ..Pass::new("spirv-half-arithmetic", Phase::Values, Body::Each(rewrite))
};

pub(super) const SIGN: u64 = 0x8000;
pub(super) const INFINITY: u64 = 0x7C00;
pub(super) const QUIET_NAN: u64 = 0x7E00;
pub(super) const LEAST_NORMAL: u64 = 0x400;
/// The largest half that `fract` may give.
const JUST_BELOW_ONE: f64 = 1.0 - 1.0 / 2048.0;

pub(super) fn is_half(ty: Type<'_>) -> bool {
    ty.scalar().kind() == TypeKind::Half
}

/// For an instruction that holds a half.
fn applies<'c>(analyses: &Analyses<'c>, instruction: Instruction<'c>) -> bool {
    use Opcode::*;
    match (instruction.opcode(), analyses.callees.called_by(instruction)) {
        (FPExt, _) => instruction.ty().bits() != 32,
        (FPTrunc, _) => instruction.operand(0).ty().bits() != 32,
        (FNeg | FCmp | FPToUI | FPToSI | UIToFP | SIToFP, _) => true,
        (_, Some(Callee::Friendly(Friendly::Extended(function), _))) => function != Std::printf,
        (_, Some(Callee::Friendly(Friendly::Core { form, .. }, _))) => {
            let mut types = instruction.arguments().into_iter().map(Value::ty).chain([instruction.ty()]);
            works_on_values(form) && !types.any(|ty| ty.is_pointer() || ty.is_aggregate())
        }
        (opcode, _) => opcode.is_float_binary(),
    }
}

/// Whether the instruction does the same to a float as to the half of that value.
fn works_on_values(form: &Form) -> bool {
    use Op::*;
    let ranges = [ConvertFToU..=FConvert, FNegate..=Dot, IsNan..=FUnordGreaterThanEqual];
    form.opcode.op().is_some_and(|op| ranges.iter().any(|range| range.contains(&op)))
        || form.opcode == FmaKHR
        || form.row.class == module::table::Class::Image
        || form.row.exchange.is_some()
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let halves = Halves { session, ty: old.ty() };
    let given = if old.opcode() == Opcode::Call { old.arguments() } else { old.operands().collect() };
    Ok(match (old.opcode(), session.analyses.callees.called_by(old)) {
        (_, Some(Callee::Friendly(Friendly::Extended(function), _))) => halves.extended(function, &given),
        (_, Some(Callee::Friendly(Friendly::Core { form, conversion, .. }, signature))) => {
            halves.core(form, conversion, &signature.name, &given)
        }
        (Opcode::FNeg, _) => halves.with_sign(given[0], session.not(session.to_bits(given[0]))),
        (Opcode::FPTrunc, _) => halves.narrow(given[0]),
        _ => halves.narrow(session.repeat(old, &halves.widen(&given), halves.wide(old.ty())).unwrap_or(*old)),
    }
    .into())
}

/// Builds what replaces an instruction whose result is a `ty`.
pub(crate) struct Halves<'a, 'c> {
    pub(crate) session: &'a Session<'c>,
    pub(crate) ty: Type<'c>,
}

impl<'c> Halves<'_, 'c> {
    fn wide(&self, ty: Type<'c>) -> Type<'c> {
        if is_half(ty) { ty.with_scalar(self.session.context.float(32)) } else { ty }
    }

    fn widen(&self, values: &[Value<'c>]) -> Vec<Value<'c>> {
        let widen = |&value: &Value<'c>| match is_half(value.ty()) {
            true => self.session.cast(Opcode::FPExt, value, self.wide(value.ty())),
            false => value,
        };
        values.iter().map(widen).collect()
    }

    /// Rounds a float or a double to the nearest half, if that is what the result holds.
    pub(super) fn narrow(&self, mut value: Value<'c>) -> Value<'c> {
        let (session, float) = (self.session, self.wide(self.ty));
        if !is_half(self.ty) {
            return value;
        }
        if value.ty() != float {
            value = session.truncate_to_odd(value, float);
        }
        session.cast(Opcode::FPTrunc, value, self.ty)
    }

    /// Rounds a float or a double to half in any mode.
    pub(crate) fn round(&self, value: Value<'c>, mode: Option<FPRoundingMode>) -> Value<'c> {
        let session = self.session;
        let outward = match mode {
            None | Some(FPRoundingMode::RTE) => return session.cast(Opcode::FPTrunc, value, self.ty),
            Some(FPRoundingMode::RTZ) => None,
            Some(FPRoundingMode::RTP) => Some(IntPredicate::Sge),
            Some(FPRoundingMode::RTN) => Some(IntPredicate::Slt),
        };
        let (inner, is_inexact) = session.truncate_toward_zero(value, self.ty);
        let step = outward.map_or(inner.ty().zero(), |side| {
            let goes_outward = session.and(is_inexact, session.icmp(side, inner, inner.ty().zero()));
            session.zext_or_trunc(goes_outward, inner.ty())
        });
        session.bitcast(session.add(inner, step), self.ty)
    }

    /// Sign operations keep every other bit, even of a NaN.
    fn with_sign(&self, value: Value<'c>, sign: Value<'c>) -> Value<'c> {
        let session = self.session;
        session.bitcast(session.or(self.magnitude(value), session.and(sign, sign.ty().uint(SIGN))), self.ty)
    }

    fn magnitude(&self, value: Value<'c>) -> Value<'c> {
        self.session.and(self.session.to_bits(value), value.ty().as_int().uint(SIGN - 1))
    }

    pub(crate) fn fused(&self, given: &[Value<'c>]) -> Value<'c> {
        let wide = self.widen(given);
        // Float holds every product of halves.
        let product = self.session.fmul(wide[0], wide[1]);
        self.narrow(self.session.sum_to_odd(self.session.fadd(product, wide[2]), product, wide[2]))
    }

    fn core(&self, form: &Form, conversion: Conversion, name: &str, given: &[Value<'c>]) -> Value<'c> {
        let (session, wide) = (self.session, self.wide(self.ty));
        let from_integer = |opcode| self.round(session.cast(opcode, given[0], wide), conversion.rounding);
        match (form.opcode.op(), given) {
            (Some(Op::FConvert), &[value]) if is_half(self.ty) && is_bfloat(value.ty()) => {
                self.round(session.cast(Opcode::FPExt, value, wide), conversion.rounding)
            }
            (Some(Op::FConvert), &[value]) if is_half(self.ty) => self.round(value, conversion.rounding),
            (Some(Op::FConvert), &[value]) if value.ty().bits() < self.ty.bits() => {
                session.cast(Opcode::FPExt, value, self.ty)
            }
            (Some(Op::ConvertSToF), [_]) => from_integer(Opcode::SIToFP),
            (Some(Op::ConvertUToF), [_]) => from_integer(Opcode::UIToFP),
            (Some(Op::FNegate), &[value]) => session.fneg(value),
            (Some(Op::FmaKHR), [_, _, _]) => self.fused(given),
            (Some(Op::IsNormal), &[value]) => {
                let int = value.ty().as_int();
                let above_least = session.sub(self.magnitude(value), int.uint(LEAST_NORMAL));
                session.icmp(IntPredicate::Ult, above_least, int.uint(INFINITY - LEAST_NORMAL))
            }
            _ => self.narrow(session.builtin(name.into(), session.int(8), wide, &self.widen(given))),
        }
    }

    fn extended(&self, function: Std, given: &[Value<'c>]) -> Value<'c> {
        let (session, wide, name) = (self.session, self.wide(self.ty), extended_name(function));
        match (function, given) {
            (Std::fabs, &[value]) => self.with_sign(value, self.ty.as_int().zero()),
            (Std::copysign, &[value, sign]) => self.with_sign(value, session.to_bits(sign)),
            (Std::fma | Std::mad, [_, _, _]) => self.fused(given),
            (Std::nextafter, &[from, to]) => self.next_after(from, to),
            (Std::nan, _) => session.bitcast(self.ty.as_int().uint(QUIET_NAN), self.ty),
            (Std::select | Std::bitselect | Std::shuffle | Std::shuffle2 | Std::vloadn | Std::vstoren, _) => {
                let as_bits =
                    |&value: &Value<'c>| if is_half(value.ty()) { session.to_bits(value) } else { value };
                let result = if self.ty.is_void() { self.ty } else { self.ty.as_int() };
                let moved = session.builtin(
                    name,
                    session.int(16),
                    result,
                    &given.iter().map(as_bits).collect::<Vec<_>>(),
                );
                if self.ty.is_void() { moved } else { session.bitcast(moved, self.ty) }
            }
            (_, &[value, pointer]) if pointer_operand(function) == Some((1, Pointee::Result)) => {
                let (second, alignment) = session.temporary(wide);
                let first = session.builtin(name, wide, wide, &self.widen(&[value, second]));
                let stored = self.narrow(*session.load(wide, second, alignment));
                session.store(stored, pointer, session.layout.alignment(self.ty));
                let bound = wide.real(JUST_BELOW_ONE);
                self.narrow(match function {
                    Std::fract => {
                        session.select(session.fcmp(FloatPredicate::Ogt, first, bound), bound, first)
                    }
                    _ => first,
                })
            }
            _ => {
                let pointee = if self.ty.is_void() { session.int(8) } else { wide.with_int(32) };
                self.narrow(session.builtin(name, pointee, wide, &self.widen(given)))
            }
        }
    }

    fn next_after(&self, from: Value<'c>, to: Value<'c>) -> Value<'c> {
        let (session, int) = (self.session, self.ty.as_int());
        let (bits, is_rising) = (session.to_bits(from), session.fcmp(FloatPredicate::Olt, from, to));
        let grows = session.xor(is_rising, session.is_negative(bits));
        let stepped =
            session.bitcast(session.add(bits, session.select(grows, int.uint(1), int.int(-1))), self.ty);
        let least = self.with_sign(session.bitcast(int.uint(1), self.ty), session.to_bits(to));
        let moved = session.select(session.is_zero(self.magnitude(from)), least, stepped);
        let ordered = session.select(session.fcmp(FloatPredicate::Oeq, from, to), to, moved);
        session.select(session.fcmp(FloatPredicate::Uno, from, to), session.fadd(from, to), ordered)
    }
}

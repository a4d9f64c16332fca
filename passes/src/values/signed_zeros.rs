//! Keeps the sign of zero under [`Quirk::LosesSignedZeros`], where the emitter's decorations cannot ask for it.
//!
//! - Mesa 25.0 makes a conversion of the condition out of a select between one and zero, and takes either zero for
//!   the one that its rule names. Its values have no types, so integers with those bits are hit too.
//! - llvmpipe drops the addition of a constant zero, and folds a division that has one, even where that gives a NaN.
//! - On doubles, `rint`, `round` and `trunc` take -0.25 to 0.0, and leave numbers from 2^24 on as they are.
//!
//! ```text
//! select i1 %c, float -1.0, float 0.0   →  bitcast (and (sext %c), 0xBF800000)
//! fadd float %x, 0.0                    →  fadd %x, (bitcast (zext (the number of groups == 0)))
//! __spirv_ocl_trunc(double %x)          →  copysign(floor(fabs(%x)), %x)
//! ```

use builtins::friendly::Friendly;
use ir::{FastMath, FloatPredicate, Instruction, Opcode, Value};
use module::Quirk;
use module::spirv::OpenclStd100Op as Std;

use crate::analysis::Callee;
use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `loses-signed-zeros`: selects, sums and quotients that have a constant zero, and \
        roundings of doubles",
    only_if: |config| config.target.has_quirk(Quirk::LosesSignedZeros),
    triggers: &[
        Trigger::Opcode(&[Opcode::Select], |site| applies_to_select(site.config, site.instruction)),
        Trigger::Opcode(&[Opcode::FAdd, Opcode::FSub, Opcode::FDiv], |site| {
            applies_to_arithmetic(site.config, site.instruction)
        }),
        Trigger::Friendly(|site, meaning| applies_to_call(site.config, meaning, site.instruction)),
    ],
    ..Pass::new("spirv-signed-zeros", Phase::Values, Body::Each(rewrite))
};

/// The bits of a constant's lane.
fn lane_bits(value: Value<'_>, lane: u32) -> Option<u64> {
    Some(value.member(lane.into()).unwrap_or(value).words()?[0])
}

fn applies_to_select(config: &Config, select: Instruction<'_>) -> bool {
    if !config.target.has_quirk(Quirk::LosesSignedZeros) || !select.ty().is_float() && !select.ty().is_int() {
        return false;
    }
    let (one, sign) = match select.ty().bits() {
        16 => (0x3C00, 1 << 15),
        32 => (1f32.to_bits().into(), 1 << 31),
        64 => (1f64.to_bits(), 1 << 63),
        _ => return false,
    };
    let pairs = (0..select.ty().lanes())
        .filter_map(|lane| lane_bits(select.operand(1), lane).zip(lane_bits(select.operand(2), lane)));
    pairs.into_iter().any(|(yes, no)| yes ^ no == one | sign && (yes & !sign == 0 || no & !sign == 0))
}

/// For `fadd`, `fsub` and `fdiv`.
fn applies_to_arithmetic(config: &Config, operation: Instruction<'_>) -> bool {
    config.target.has_quirk(Quirk::LosesSignedZeros)
        && (operation.opcode() == Opcode::FDiv || !operation.fast_math().contains(FastMath::NO_SIGNED_ZEROS))
        && operation.operands().any(has_zero)
}

fn has_zero(value: Value<'_>) -> bool {
    // The shift drops the sign.
    let is_zero = |lane| lane_bits(value, lane).is_some_and(|bits| bits << (65 - value.ty().bits()) == 0);
    value.is_constant() && value.ty().bits() <= 64 && (0..value.ty().lanes()).any(is_zero)
}

fn applies_to_call(config: &Config, meaning: Friendly, call: Instruction<'_>) -> bool {
    matches!(meaning, Friendly::Extended(Std::rint | Std::round | Std::trunc))
        && config.target.has_quirk(Quirk::LosesSignedZeros)
        && call.ty().bits() == 64
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    Ok(match (old.opcode(), session.analyses.callees.called_by(old)) {
        (Opcode::Select, _) => select_by_mask(session, old).into(),
        (_, Some(Callee::Friendly(Friendly::Extended(function), _))) => {
            round(session, function, old.operand(0)).into()
        }
        _ => {
            for side in [0, 1].into_iter().filter(|&side| has_zero(old.operand(side))) {
                old.set_operand(side, disguise(session, old.operand(side)));
            }
            Rewrite::Keep
        }
    })
}

fn select_by_mask<'c>(session: &Session<'c>, old: Instruction<'c>) -> Value<'c> {
    let (int, [yes, no]) = (old.ty().as_int(), [1, 2].map(|index| session.to_bits(old.operand(index))));
    let condition = match old.operand(0) {
        lanes if lanes.ty().is_vector() => lanes,
        whole => session.splat(whole, int),
    };
    let change = session.and(session.cast(Opcode::SExt, condition, int), session.xor(yes, no));
    session.bitcast(session.xor(change, no), old.ty())
}

/// The same value, but no constant.
fn disguise<'c>(session: &Session<'c>, constant: Value<'c>) -> Value<'c> {
    let int = constant.ty().as_int();
    let zero = session.splat(session.zext_or_trunc(session.never(), int.scalar()), int);
    session.bitcast(session.or(session.to_bits(constant), zero), constant.ty())
}

/// `trunc`, `round` or `rint` of doubles, without any of the three.
pub(crate) fn round<'c>(session: &Session<'c>, function: Std, value: Value<'c>) -> Value<'c> {
    let magnitude = session.extended(Std::fabs, &[value]);
    let ty = value.ty();
    let rounded = match function {
        Std::trunc => session.extended(Std::floor, &[magnitude]),
        Std::round => {
            let below = session.extended(Std::floor, &[magnitude]);
            let goes_up = session.fcmp(FloatPredicate::Oge, session.fsub(magnitude, below), ty.real(0.5));
            session.select(goes_up, session.fadd(below, ty.real(1.0)), below)
        }
        _ => {
            // From here on every double is whole, so adding it rounds.
            let whole = ty.real(2f64.powi(52));
            let is_small = session.fcmp(FloatPredicate::Olt, magnitude, whole);
            session.select(is_small, session.fsub(session.fadd(magnitude, whole), whole), magnitude)
        }
    };
    session.extended(Std::copysign, &[rounded, value])
}

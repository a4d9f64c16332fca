//! Keeps half as `i16` where Float16 is avoided.
//!
//! ```text
//! fpext half %h to float     →  the fields of %h, moved to where a float has them
//! fptrunc float %f to half   →  the reverse, rounded to nearest even; a NaN stays one
//! ```
//!
//! No float on the way is subnormal, so a device that flushes those gives the same bits.

use ir::{Instruction, IntPredicate, Opcode, Type, Value};
use module::Error;
use module::spirv::Capability;

use super::half_arithmetic::{INFINITY, LEAST_NORMAL, QUIET_NAN, SIGN, is_half};
use crate::analysis::Callee;
use crate::analysis::Facts;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::retype::{Retyped, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "half, to `i16`, if Float16 is avoided",
    triggers: &[Trigger::Type(Facts::ABSENT_HALF)],
    emulates: Emulates::Type(Facts::ABSENT_HALF, "half, as 16-bit integers"),
    ..Pass::new("spirv-half-bits", Phase::Values, Body::Module(run))
};

/// How many more bits a float's fraction has.
const EXTRA_BITS: u32 = 13;
/// The difference of the biases, in a float's exponent field.
const REBIAS: u64 = (127 - 15) << 23;
const FLOAT_INFINITY: u64 = 0xFF << 23;
/// The least subnormal half is two to the minus this.
const SUBNORMAL_SCALE: i32 = 24;

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let is_absent = !session.config.target.can(Capability::Float16);
    if is_absent { retype(session, &Bits(session), work) } else { Ok(()) }
}

struct Bits<'a, 'c>(&'a Session<'c>);

impl<'c> Retyping<'c> for Bits<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        is_half(ty).then(|| ty.as_int())
    }

    fn leaf_constant(&self, constant: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.0.bitcast(constant, to)
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c> {
        let session = self.0;
        Ok(Some(match (old.opcode(), session.analyses.callees.called_by(old)) {
            (Opcode::FPExt, _) => self.extend(operands[0], to),
            (Opcode::FPTrunc, _) => session.zext_or_trunc(self.truncate(operands[0]), to),
            (Opcode::Select, _) => session.select(operands[0], operands[1], operands[2]),
            (_, Some(Callee::Friendly(_, signature))) => {
                return Err(session
                    .config
                    .target
                    .lacks(&format!("{} on half", signature.name), Capability::Float16 as u32));
            }
            _ => return Ok(None),
        }))
    }
}

impl<'c> Bits<'_, 'c> {
    fn extend(&self, half: Value<'c>, float: Type<'c>) -> Value<'c> {
        let (session, int) = (self.0, float.as_int());
        let bits = session.zext_or_trunc(half, int);
        let magnitude = session.and(bits, int.uint(SIGN - 1));
        let is_below = |bound| session.icmp(IntPredicate::Ult, magnitude, int.uint(bound));
        let rebias = session.select(is_below(INFINITY), int.uint(REBIAS), int.uint(2 * REBIAS));
        let normal = session.add(session.shl_by(magnitude, EXTRA_BITS), rebias);
        let subnormal = session
            .fmul(session.cast(Opcode::SIToFP, magnitude, float), float.real(2f64.powi(-SUBNORMAL_SCALE)));
        let unsigned = session.select(is_below(LEAST_NORMAL), session.to_bits(subnormal), normal);
        session.bitcast(session.or(unsigned, session.shl_by(session.and(bits, int.uint(SIGN)), 16)), float)
    }

    /// The half's bits, in the low end of an `i32`.
    fn truncate(&self, float: Value<'c>) -> Value<'c> {
        let (session, int) = (self.0, float.ty().as_int());
        let bits = session.to_bits(float);
        let magnitude = session.and(bits, int.mask(0..31));
        let is_below = |bound| session.icmp(IntPredicate::Ult, magnitude, int.uint(bound));
        let is_subnormal = is_below(REBIAS + (LEAST_NORMAL << EXTRA_BITS));

        // A subnormal result shows the leading one, and loses one more bit for each step that the exponent falls.
        let significand = session.or(session.and(bits, int.mask(0..23)), int.uint(1 << 23));
        let lost = session.sub(int.uint(127 + 23 - SUBNORMAL_SCALE as u64), session.lshr_by(magnitude, 23));
        let lost = session.select(session.icmp(IntPredicate::Ult, lost, int.uint(31)), lost, int.uint(31));
        let exact = session.select(is_subnormal, significand, session.sub(magnitude, int.uint(REBIAS)));
        let shift = session.select(is_subnormal, lost, int.uint(EXTRA_BITS.into()));

        let below_half = session.lshr(int.mask(0..31), session.sub(int.uint(32), shift));
        let to_even = session.add(below_half, session.and(session.lshr(exact, shift), int.uint(1)));
        let rounded = session.lshr(session.add(exact, to_even), shift);
        let number = session.select(is_below(REBIAS + (INFINITY << EXTRA_BITS)), rounded, int.uint(INFINITY));
        let nan =
            session.or(session.and(session.lshr_by(bits, EXTRA_BITS), int.mask(0..10)), int.uint(QUIET_NAN));
        let unsigned = session.select(is_below(FLOAT_INFINITY + 1), number, nan);
        session.or(unsigned, session.and(session.lshr_by(bits, 16), int.uint(SIGN)))
    }
}

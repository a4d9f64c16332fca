//! Keeps bfloat as `i16` where SPV_KHR_bfloat16 is off. A bfloat is the upper half of a float.
//!
//! ```text
//! fpext bfloat %b to float     →  bitcast (shl (zext %b), 16)
//! fptrunc float %f to bfloat   →  the upper half of %f, rounded to nearest even; a NaN stays one
//! ```

use ir::{Instruction, Opcode, Type, TypeKind, Value};
use module::Error;

use crate::analysis::Facts;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::retype::{Retyped, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "bfloat, to `i16`, unless SPV_KHR_bfloat16 is enabled",
    triggers: &[Trigger::Type(Facts::ABSENT_BFLOAT)],
    emulates: Emulates::Type(Facts::ABSENT_BFLOAT, "bfloat, as 16-bit integers"),
    ..Pass::new("spirv-bfloat-bits", Phase::Values, Body::Module(run))
};

/// How many more bits a float's fraction has.
const DROPPED_BITS: u32 = 16;
const QUIET_BIT: u64 = 0x40;

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let is_absent = session.analyses.types.of(session.context.bfloat()).contains(Facts::ABSENT_BFLOAT);
    if is_absent { retype(session, &Bits(session), work) } else { Ok(()) }
}

struct Bits<'a, 'c>(&'a Session<'c>);

impl<'c> Retyping<'c> for Bits<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        (ty.scalar().kind() == TypeKind::BFloat).then(|| ty.as_int())
    }

    fn leaf_constant(&self, constant: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.0.bitcast(constant, to)
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c> {
        let session = self.0;
        Ok(Some(match old.opcode() {
            Opcode::FPExt => session
                .bitcast(session.shl_by(session.zext_or_trunc(operands[0], to.as_int()), DROPPED_BITS), to),
            Opcode::FPTrunc => {
                let bits = session.to_bits(operands[0]);
                let (upper, int) = (session.lshr_by(bits, DROPPED_BITS), bits.ty());
                let rounding = session.add(session.and(upper, int.uint(1)), int.mask(0..DROPPED_BITS - 1));
                let rounded = session.lshr_by(session.add(bits, rounding), DROPPED_BITS);
                let quiet = session.or(upper, int.uint(QUIET_BIT));
                session.zext_or_trunc(session.select(session.is_nan(operands[0]), quiet, rounded), to)
            }
            Opcode::Select => session.select(operands[0], operands[1], operands[2]),
            _ => return Ok(None),
        }))
    }
}

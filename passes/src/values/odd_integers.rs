//! Keeps an integer of an odd width in the next wider of 8, 16, 32 and a multiple of 64 bits.
//!
//! The spare bits are always zero. An operation that can set them is followed by a mask, and one that reads
//! the sign first copies it into them:
//!
//! ```text
//! add i12 %a, %b        →  and (add i16 %a, %b), 0xFFF
//! icmp slt i12 %a, %b   →  icmp slt i16 (ashr (shl %a, 4), 4), (ashr (shl %b, 4), 4)
//! ```

use ir::{Instruction, Opcode, Type, Value};
use module::Error;

use crate::analysis::Facts;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::retype::{Retyped, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Integers of odd widths, to the next legal one",
    triggers: &[Trigger::Type(Facts::ODD_INT)],
    emulates: Emulates::Type(Facts::ODD_INT, "integers of odd widths, in the next legal width"),
    ..Pass::new("spirv-odd-integers", Phase::Values, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    retype(session, &Promote(session), work)
}

struct Promote<'a, 'c>(&'a Session<'c>);

impl<'c> Retyping<'c> for Promote<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        let bits =
            (ty.is_int() && self.0.analyses.types.of(ty).contains(Facts::ODD_INT)).then(|| ty.bits())?;
        let container = if bits > 64 { bits.next_multiple_of(64) } else { bits.next_power_of_two().max(8) };
        Some(ty.with_int(container))
    }

    fn leaf_constant(&self, constant: Value<'c>, to: Type<'c>) -> Value<'c> {
        let widen = |lane: Option<Value<'c>>| {
            to.scalar().with_words(&lane.and_then(Value::words).unwrap_or_default())
        };
        match to.is_vector() {
            true => {
                to.composite(&(0..to.length()).map(|lane| widen(constant.member(lane))).collect::<Vec<_>>())
            }
            false => widen(Some(constant)),
        }
    }

    /// Any other value could have spare bits set.
    fn undefined(&self, to: Type<'c>) -> Value<'c> {
        to.zero()
    }

    fn admit(&self, value: Value<'c>, was: Type<'c>) -> Value<'c> {
        if value.ty() == was { value } else { self.0.and(value, value.ty().mask(0..was.bits())) }
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c> {
        use Opcode::*;
        let (session, opcode) = (self.0, old.opcode());
        let masked = |value| self.admit(value, old.ty());
        let signed = |position: u32| {
            let value = operands[position as usize];
            let spare = value.ty().bits() - old.operand(position).ty().bits();
            session.ashr_by(session.shl_by(value, spare), spare)
        };
        Ok(Some(match opcode {
            Add | Sub | Mul | Shl => masked(session.binary(opcode, operands[0], operands[1])),
            SDiv | SRem => masked(session.binary(opcode, signed(0), signed(1))),
            AShr => masked(session.ashr(signed(0), operands[1])),
            ICmp if old.int_predicate().is_signed() => {
                session.icmp(old.int_predicate(), signed(0), signed(1))
            }
            ZExt => session.zext_or_trunc(operands[0], to),
            Trunc => masked(session.zext_or_trunc(operands[0], to)),
            SExt => masked(session.sext_or_trunc(signed(0), to)),
            SIToFP => session.cast(opcode, signed(0), to),
            FPToUI | FPToSI | PtrToInt | PtrToAddr => masked(session.cast(opcode, operands[0], to)),
            Switch => {
                let widen = |(value, target)| (self.leaf_constant(value, operands[0].ty()), target);
                let cases: Vec<_> = old.cases().into_iter().map(widen).collect();
                *session.switch(operands[0], old.successors().next().expect("a default"), &cases)
            }
            _ => return Ok(None),
        }))
    }
}

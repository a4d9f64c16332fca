//! Saturates bytes and shorts in 32 bits, under [`Quirk::FoldsWithoutSaturation`].
//!
//! Where Mesa finds that both operands are constants, it looks for the overflow in a C `int`, finds none, and wraps.
//!
//! ```text
//! __spirv_ocl_s_add_sat(i16 %a, i16 %b)  →  trunc (smax (smin (sext %a + sext %b, 32767), -32768))
//! ```

use builtins::friendly::Friendly;
use ir::Instruction;
use module::Quirk;
use module::spirv::OpenclStd100Op as Std;

use crate::analysis::Callee;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `folds-without-saturation`: saturating sums and differences of bytes and shorts, in 32 bits",
    triggers: &[Trigger::Friendly(|site, meaning| {
        matches!(meaning, Friendly::Extended(Std::s_add_sat | Std::u_add_sat | Std::s_sub_sat))
            && matches!(site.instruction.ty().bits(), 8 | 16)
            && site.config.target.has_quirk(Quirk::FoldsWithoutSaturation)
    })],
    ..Pass::new("spirv-narrow-saturation", Phase::Values, Body::Each(rewrite))
};

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Friendly(Friendly::Extended(operation), _)) = session.analyses.callees.called_by(call)
    else {
        return Ok(Rewrite::Keep);
    };
    let (bits, wide, is_signed) = (call.ty().bits(), call.ty().with_int(32), operation != Std::u_add_sat);
    let [left, right] = [0, 1].map(|index| session.resize(call.operand(index), wide, is_signed));
    let exact = if operation == Std::s_sub_sat { session.sub(left, right) } else { session.add(left, right) };
    let clamped = if is_signed {
        let below = session.extended(Std::s_min, &[exact, wide.mask(0..bits - 1)]);
        session.extended(Std::s_max, &[below, wide.mask(bits - 1..32)])
    } else {
        session.extended(Std::u_min, &[exact, wide.mask(0..bits)])
    };
    Ok(session.zext_or_trunc(clamped, call.ty()).into())
}

//! Drops the intrinsics that only inform an optimizer, and answers those that ask it something.
//!
//! ```text
//! llvm.lifetime.start(%p), llvm.assume(%c)   →  nothing
//! llvm.expect(%x, 1)                         →  %x
//! llvm.objectsize(%p, false, …)              →  -1, which means unknown
//! ```

use ir::{Instruction, Value, ValueKind};

use crate::analysis::Callee;
use crate::analysis::{Hint, Lowering};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Intrinsics that only inform or ask an optimizer",
    triggers: &[Trigger::Intrinsic(|_, _, lowering| matches!(lowering, Lowering::Hint(_)))],
    ..Pass::new("spirv-hints", Phase::Calls, Body::Each(rewrite))
};

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Intrinsic(_, Lowering::Hint(hint))) = session.analyses.callees.called_by(call) else {
        return Ok(Rewrite::Keep);
    };
    let ty = call.ty();
    Ok(match hint {
        Hint::Drop => Rewrite::Erase,
        Hint::FirstArgument => call.operand(0).into(),
        Hint::Zero => ty.zero().into(),
        Hint::One => ty.uint(1).into(),
        Hint::IsConstant => {
            use ValueKind::*;
            let is_known = matches!(call.operand(0).kind(), Number | Null | Data | Composite);
            ty.uint(is_known.into()).into()
        }
        Hint::ObjectSize => ty.int(if call.operand(1).is_zero() { -1 } else { 0 }).into(),
        Hint::Convergence => {
            for user in call.users().into_iter().filter_map(Value::as_instruction) {
                if let Some(callee) = user.callee().filter(|_| user.ty() != ty) {
                    session.position_before(user);
                    session.replace(user, *session.call_like(user, callee, &user.arguments()));
                }
            }
            Rewrite::Erase
        }
    })
}

//! Shields a variable from uses that see it as another type. llc takes such a use to say what the variable
//! is, and may shrink it to a single byte.
//!
//! ```text
//! %slots = alloca [2 x ptr]
//! getelementptr i8, ptr %slots, i64 8   →   %whole = getelementptr [2 x ptr], ptr %slots, i64 0
//!                                           getelementptr i8, ptr %whole, i64 8
//! ```

use ir::{Instruction, Opcode, Type};

use crate::analysis::accessing::accessed_type;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `portable`: uses that would make llc shrink an alloca",
    only_if: |config| config.is_portable,
    triggers: &[Trigger::Opcode(&[Opcode::Load, Opcode::Store, Opcode::GetElementPtr], |site| {
        applies(site.instruction)
    })],
    ..Pass::new("spirv-portable-variables", Phase::Finish, Body::Each(rewrite))
};

/// The position of the address, and the type of its variable, if `user` sees that as something else.
fn misread_variable(user: Instruction<'_>) -> Option<(u32, Type<'_>)> {
    let (position, seen_as) = match user.opcode() {
        Opcode::Load => (0, accessed_type(user)),
        Opcode::Store => (1, accessed_type(user)),
        Opcode::GetElementPtr => (0, user.source_type()),
        _ => return None,
    };
    let variable =
        user.operand(position).as_instruction().filter(|source| source.opcode() == Opcode::Alloca)?;
    (variable.allocated_type() != seen_as).then_some((position, variable.allocated_type()))
}

fn applies(user: Instruction<'_>) -> bool {
    misread_variable(user).is_some()
}

fn rewrite<'c>(session: &Session<'c>, user: Instruction<'c>) -> Outcome<'c> {
    if let Some((position, contents)) = misread_variable(user) {
        user.set_operand(position, session.gep(contents, user.operand(position), &[session.size(0)], true));
    }
    Ok(Rewrite::Keep)
}

//! Turns constant expressions in functions into instructions, so that no other pass needs to look inside them.
//!
//! ```text
//! load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @g, i64 4)
//! →
//! %p = getelementptr i8, ptr addrspace(1) @g, i64 4
//! load i32, ptr addrspace(1) %p
//! ```
//!
//! A constant that is too long for one instruction is loaded from a variable, which `globals` can split. An
//! aggregate gets its null pointers inserted where the emitter must compute those.

use ir::{Instruction, Opcode, Value};
use rustc_hash::FxHashMap;

use crate::analysis::TypeFacts;
use crate::analysis::sizes::is_too_long;
use crate::analysis::sizes::leaf_count;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Constant expressions in functions, to instructions; constants too long for one instruction, \
        to loads",
    triggers: &[Trigger::Operand(|site, operand| applies(&site.analyses.types, operand))],
    splits_values: false,
    ..Pass::new("spirv-constant-expressions", Phase::FrontEnds, Body::Each(rewrite))
};

/// Past this many scalars, an aggregate of zeros is made in memory.
const MOST_INSERTED: u64 = 32;

fn applies<'c>(types: &TypeFacts<'c>, constant: Value<'c>) -> bool {
    constant.is_computed() || is_too_long(types, constant) || holds_null(types, constant)
}

fn holds_null<'c>(types: &TypeFacts<'c>, value: Value<'c>) -> bool {
    value.is_constant() && value.ty().is_aggregate() && types.holds_own_null(value)
}

fn rewrite<'c>(session: &Session<'c>, user: Instruction<'c>) -> Outcome<'c> {
    if user.opcode() == Opcode::Phi {
        // A predecessor with several edges must give each the same value.
        let mut computed = FxHashMap::default();
        for (index, (value, from)) in (0..).zip(user.incoming()) {
            session.position_before(from.terminator());
            user.set_operand(
                index,
                *computed.entry(from).or_insert_with(|| computed_in_place(session, value)),
            );
        }
    } else {
        (0..)
            .zip(user.operands())
            .for_each(|(index, operand)| user.set_operand(index, computed_in_place(session, operand)));
    }
    Ok(Rewrite::Keep)
}

fn computed_in_place<'c>(session: &Session<'c>, value: Value<'c>) -> Value<'c> {
    if !is_too_long(&session.analyses.types, value) {
        return with_nulls_inserted(session, value);
    }
    *session.load(
        value.ty(),
        *session.constant_variable("constant", value),
        session.layout.alignment(value.ty()),
    )
}

fn with_nulls_inserted<'c>(session: &Session<'c>, value: Value<'c>) -> Value<'c> {
    let (types, ty) = (&session.analyses.types, value.ty());
    if !holds_null(types, value) {
        return session.materialize(value);
    }
    if value.is_zero() && leaf_count(ty) > MOST_INSERTED {
        let (variable, alignment) = session.temporary(ty);
        let arguments =
            [variable, session.int(8).zero(), session.size(session.layout.size(ty)), session.int(1).zero()];
        session.intrinsic("memset", &[variable.ty(), session.layout.size_type()], &arguments);
        return *session.load(ty, variable, alignment);
    }
    let members: Vec<_> = (0..ty.length()).filter_map(|index| value.member(index)).collect();
    let plain = members
        .iter()
        .map(|&member| if types.holds_own_null(member) { member.ty().poison() } else { member });
    let whole = session.materialize(ty.composite(&plain.collect::<Vec<_>>()));
    let nulls = (0..).zip(members).filter(|&(_, member)| types.holds_own_null(member));
    nulls.fold(whole, |whole, (index, member)| {
        session.insert_value(whole, &[index], with_nulls_inserted(session, member))
    })
}

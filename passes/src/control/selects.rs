//! Rewrites the selects and phis that SPIR-V lacks.
//!
//! From SPIR-V 1.4 on, OpSelect takes aggregates, and one condition for a whole vector. Before that:
//!
//! ```text
//! select i1 %c, { i32, float } %a, { i32, float } %b   →  a select for each member
//! select i1 %c, <4 x i8> %a, <4 x i8> %b               →  select <4 x i1> splat(%c), %a, %b
//! ```
//!
//! A very large aggregate takes a branch instead. Images and samplers can be in neither a select nor a phi,
//! so they go through a variable. Portable output has no phi of an aggregate either.

use ir::{Instruction, Opcode, Type, TypeKind, Value};
use module::Version;

use crate::analysis::Facts;
use crate::analysis::sizes::leaf_count;
use crate::config::Config;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Selects that the version lacks, and selects and phis of images and samplers",
    triggers: &[Trigger::Opcode(&[Opcode::Select, Opcode::Phi], |site| {
        applies(site.config, site.instruction, site.result)
    })],
    emulates: Emulates::All("selects that the version lacks, by parts or branches"),
    splits_values: false,
    ..Pass::new("spirv-selects", Phase::Finish, Body::Each(rewrite))
};

/// Past this many scalars, a branch is smaller than their selects.
const MAX_MEMBERWISE: u64 = 256;

fn applies(config: &Config, instruction: Instruction<'_>, result: Facts) -> bool {
    let ty = instruction.ty();
    let is_select = instruction.opcode() == Opcode::Select;
    match ty.kind() {
        TypeKind::TargetExtension => true,
        TypeKind::Array | TypeKind::Struct => {
            config.is_portable
                || is_select && (config.target.version < Version::V1_4 || result.contains(Facts::HANDLE))
        }
        TypeKind::Vector if is_select && !instruction.operand(0).ty().is_vector() => {
            config.is_portable || config.target.version < Version::V1_4
        }
        _ => false,
    }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let is_memberwise = old.ty().is_aggregate() && leaf_count(old.ty()) <= MAX_MEMBERWISE;
    if old.opcode() == Opcode::Phi {
        return Ok(if is_memberwise {
            phi_by_member(session, old)
        } else {
            session.phi_through_variable(old)
        }
        .into());
    }
    let (condition, yes, no) = (old.operand(0), old.operand(1), old.operand(2));
    Ok(if is_memberwise {
        let pairs = session.members(yes).into_iter().zip(session.members(no));
        session
            .compose(old.ty(), &pairs.map(|(yes, no)| session.select(condition, yes, no)).collect::<Vec<_>>())
    } else if old.ty().is_vector() {
        session.select(session.splat(condition, old.ty()), yes, no)
    } else {
        session.choose(old, condition, |_| Some(yes), |_| Some(no)).unwrap_or(yes)
    }
    .into())
}

fn phi_by_member<'c>(session: &Session<'c>, old: Instruction<'c>) -> Value<'c> {
    let ty: Type<'c> = old.ty();
    let phis: Vec<_> = (0..ty.length()).map(|index| session.phi(ty.member(index))).collect();
    // A predecessor with several edges must give each the same value.
    let mut members = rustc_hash::FxHashMap::default();
    for (value, from) in old.incoming() {
        session.position_before(from.terminator());
        let members = members.entry(from).or_insert_with(|| session.members(value));
        phis.iter().zip(members).for_each(|(phi, member)| phi.add_incoming(*member, from));
    }
    session.position_after(old);
    session.compose(ty, &phis.iter().map(|phi| **phi).collect::<Vec<_>>())
}

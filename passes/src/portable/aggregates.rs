//! Takes aggregate values apart. llc crashes on most uses of one, above all of one inside another.
//!
//! ```text
//! %v = load { i32, [2 x i16] }, ptr %p     →   three loads
//! %inner = extractvalue %v, 1                  (nothing)
//! call void @f([2 x i16] %inner)               call void @f(insertvalue (insertvalue undef, …), …)
//! ```
//!
//! Signatures stay, so an aggregate is put together, scalar by scalar, just before a call or a return.

use ir::{Function, Instruction, Opcode, Type, Value};
use module::Error;
use rustc_hash::FxHashMap;

use crate::analysis::call_graph::functions_of;
use crate::analysis::sizes::leaf_count;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::pieces::Access;

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `portable`: aggregate values, to their scalars",
    only_if: |config| config.is_portable,
    triggers: &[Trigger::Opcode(
        &[Opcode::Load, Opcode::Store, Opcode::ExtractValue, Opcode::InsertValue],
        |site| applies(site.instruction),
    )],
    ..Pass::new("spirv-portable-aggregates", Phase::Finish, Body::All(run))
};

/// Larger aggregates are only ever copied whole, which llc can do.
const MAX_LEAVES: u64 = 256;

fn is_taken_apart(ty: Type<'_>) -> bool {
    ty.is_aggregate() && leaf_count(ty) <= MAX_LEAVES
}

fn applies(instruction: Instruction<'_>) -> bool {
    match instruction.opcode() {
        Opcode::Load => is_taken_apart(instruction.ty()),
        Opcode::Store => is_taken_apart(instruction.operand(0).ty()),
        Opcode::ExtractValue => {
            is_taken_apart(instruction.operand(0).ty()) && instruction.ty().is_aggregate()
        }
        Opcode::InsertValue => is_taken_apart(instruction.ty()) && instruction.operand(1).ty().is_aggregate(),
        _ => false,
    }
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    functions_of(session.module, work).into_iter().for_each(|function| take_apart(session, function));
    Ok(())
}

/// A scalar or a vector inside an aggregate.
struct Leaf<'c> {
    path: Vec<u32>,
    ty: Type<'c>,
    offset: u64,
}

fn leaves_of<'c>(session: &Session<'c>, ty: Type<'c>) -> Vec<Leaf<'c>> {
    if !ty.is_aggregate() {
        return vec![Leaf { path: Vec::new(), ty, offset: 0 }];
    }
    let within = |index: u64| {
        let start = session.layout.offset(ty, index);
        let leaves = leaves_of(session, ty.member(index)).into_iter();
        leaves.map(move |leaf| Leaf {
            path: [&[index as u32], &leaf.path[..]].concat(),
            offset: start + leaf.offset,
            ..leaf
        })
    };
    (0..ty.length()).flat_map(within).collect()
}

fn take_apart<'c>(session: &Session<'c>, function: Function<'c>) {
    let mut parts: FxHashMap<Value<'c>, Vec<Value<'c>>> = FxHashMap::default();
    let mut superseded = Vec::new();
    for old in function.reverse_post_order().into_iter().flat_map(ir::Block::instructions).collect::<Vec<_>>()
    {
        session.position_before(old);
        let values_of = |whole: Value<'c>| {
            let read = |leaf: Leaf<'c>| match whole.is_constant() || leaf.path.is_empty() {
                true => session.nested_member(whole, &leaf.path),
                false => session.extract_value(whole, &leaf.path),
            };
            parts
                .get(&whole)
                .cloned()
                .unwrap_or_else(|| leaves_of(session, whole.ty()).into_iter().map(read).collect())
        };
        let places = |ty| leaves_of(session, ty).into_iter();
        let is_selected = |leaf: &Leaf<'c>| leaf.path.starts_with(&old.indices());
        let values: Vec<_> = match (old.opcode(), old.operands().next()) {
            (Opcode::Load, _) if is_taken_apart(old.ty()) => {
                places(old.ty()).map(|leaf| Access::of(session, old).load(leaf.ty, leaf.offset)).collect()
            }
            (Opcode::Store, Some(whole)) if is_taken_apart(whole.ty()) => places(whole.ty())
                .zip(values_of(whole))
                .map(|(leaf, value)| Access::of(session, old).store(value, leaf.offset))
                .collect(),
            (Opcode::ExtractValue, Some(whole)) if is_taken_apart(whole.ty()) => places(whole.ty())
                .zip(values_of(whole))
                .filter(|(leaf, _)| is_selected(leaf))
                .map(|(_, value)| value)
                .collect(),
            (Opcode::InsertValue, Some(whole)) if is_taken_apart(whole.ty()) => {
                let mut inserted = values_of(old.operand(1)).into_iter();
                let choose = |(leaf, kept): (Leaf<'c>, _)| {
                    is_selected(&leaf).then(|| inserted.next()).flatten().unwrap_or(kept)
                };
                places(whole.ty()).zip(values_of(whole)).map(choose).collect()
            }
            _ => {
                for (index, operand) in
                    (0..).zip(old.operands()).filter(|(_, operand)| parts.contains_key(operand))
                {
                    let leaves = places(operand.ty()).zip(values_of(operand));
                    old.set_operand(
                        index,
                        leaves.fold(operand.ty().undef(), |whole, (leaf, value)| {
                            session.insert_value(whole, &leaf.path, value)
                        }),
                    );
                }
                continue;
            }
        };
        if old.ty().is_aggregate() {
            parts.insert(*old, values);
        } else if !old.ty().is_void() {
            old.replace_uses(values[0]);
        }
        superseded.push(old);
    }
    superseded.into_iter().for_each(|old| session.module.erase(old));
}

//! Keeps types that SPIR-V would lay out differently away from memory.
//!
//! A SPIR-V kernel cannot state offsets: the driver lays types out by OpenCL's rules. Where that differs from
//! the data layout, or the type does not exist, memory is declared as plain words and addressed by bytes:
//!
//! ```text
//! %p = alloca { i1, i24 }                            →  %p = alloca [2 x i32]
//! getelementptr { i1, i24 }, ptr %p, i64 0, i32 1    →  getelementptr i8, ptr %p, i64 4
//! ```
//!
//! The same goes for `byval` parameters. `globals` does it for variables, and `accesses` for loads and stores.

use ir::{Attribute, Function, Instruction, Opcode, Slot, Type};
use module::Error;

use crate::analysis::call_graph::calls_of;
use crate::analysis::{Facts, TypeFacts};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Allocas, `byval` and `getelementptr` on such types, to words and byte offsets",
    triggers: &[
        Trigger::Opcode(&[Opcode::Alloca], |site| {
            site.analyses.types.of(site.instruction.allocated_type()).contains(Facts::MISLAID)
        }),
        Trigger::Opcode(&[Opcode::GetElementPtr], |site| {
            applies_to_address(&site.analyses.types, site.instruction, site.held)
        }),
        Trigger::Function(|session, function| applies_to_function(&session.analyses.types, function)),
    ],
    ..Pass::new("spirv-layout", Phase::Memory, Body::Module(run))
};

/// `held` are the facts of the operands. A vector of addresses is first split by `values::vectors`.
fn applies_to_address<'c>(types: &TypeFacts<'c>, gep: Instruction<'c>, held: Facts) -> bool {
    let has_odd_index =
        held.intersects(Facts::NO_VALUE | Facts::BOOL | Facts::UNUSUAL) || gep.operand_count() == 1;
    (has_odd_index || !types.is_laid_out(gep.source_type())) && !gep.ty().is_vector()
}

fn applies_to_function<'c>(types: &TypeFacts<'c>, function: Function<'c>) -> bool {
    !mislaid_copies(types, function).is_empty()
}

fn mislaid_copies<'c>(types: &TypeFacts<'c>, function: Function<'c>) -> Vec<(Slot, Type<'c>)> {
    let pointers = (0..).zip(function.parameters()).filter(|(_, parameter)| parameter.ty().is_pointer());
    let slots = pointers.map(|(position, _)| Slot::Parameter(position));
    let copies = slots.filter_map(|slot| Some((slot, function.attribute(slot, "byval")?.ty()?)));
    copies.filter(|&(_, ty)| !types.is_laid_out(ty)).collect()
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    for function in session.module.functions() {
        for (slot, ty) in mislaid_copies(&session.analyses.types, function) {
            let contents = Attribute::Type(session.context.structure(&[storage_type(session, ty)], false));
            let alignment = function
                .attribute(slot, "align")
                .unwrap_or(Attribute::Number(session.layout.alignment(ty).into()));
            for holder in calls_of(function).into_iter().map(|call| *call).chain([function.value()]) {
                holder.set_attribute(slot, "byval", contents);
                holder.set_attribute(slot, "align", alignment);
            }
        }
    }
    for &old in work {
        session.position_before(old);
        let new = match old.opcode() {
            Opcode::Alloca => *session.alloca(
                storage_type(session, old.allocated_type()),
                Some(old.operand(0)),
                old.alignment(),
            ),
            _ => match session.byte_offset(old) {
                offset if offset.is_zero() => old.operand(0),
                offset => session.gep(session.int(8), old.operand(0), &[offset], old.is_in_bounds()),
            },
        };
        session.replace(old, new);
    }
    Ok(())
}

/// Words that cover `ty`, as wide as its alignment allows. SPIR-V has no empty arrays, so there is at least one.
pub(crate) fn storage_type<'c>(session: &Session<'c>, ty: Type<'c>) -> Type<'c> {
    let word_bytes = session.layout.alignment(ty).min(8);
    let word = session.int(8 * word_bytes);
    match session.layout.size(ty) / u64::from(word_bytes) {
        0 | 1 => word,
        count => word.array(count),
    }
}

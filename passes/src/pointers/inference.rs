//! Gives a generic pointer the one address space that it can point into. Mesa has no generic pointers, and other
//! drivers test them at run time.
//!
//! ```text
//! %g = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
//! %p = getelementptr i32, ptr addrspace(4) %g, i64 %i     →   %p = getelementptr i32, ptr addrspace(3) %tile, i64 %i
//! load i32, ptr addrspace(4) %p                               load i32, ptr addrspace(3) %p
//! ```
//!
//! `analysis::spaces` finds the spaces, across calls and through variables, and `narrowing` changes the types. For a
//! target without generic pointers, `cloning` first copies the functions whose callers disagree.

use builtins::space::GENERIC;
use ir::{Instruction, Slot};
use module::Error;
use module::spirv::Capability;

use super::{cloning, narrowing};
use crate::analysis::Facts;
use crate::analysis::call_graph::calls_of;
use crate::analysis::pointer_flow::{is_blank, is_copied};
use crate::analysis::spaces::{Spaces, is_generic};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;
use ir::Opcode;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Generic pointers, to the one address space that they can point into",
    triggers: &[Trigger::Typed(
        &[Opcode::Load, Opcode::Store, Opcode::GetElementPtr],
        Facts::GENERIC_POINTER,
        |site| goes_through_cast(site.instruction),
    )],
    looks_at: &[Trigger::Typed(&[], Facts::GENERIC_POINTER, |_| true)],
    splits_values: false,
    ..Pass::new("spirv-infer-address-spaces", Phase::Pointers, Body::All(run))
};

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    // Tools that were written for typed pointers leave these, and the analysis would lose its trail there.
    for &cast in work.iter().filter(|cast| !cast.is_erased() && cast.opcode() == Opcode::BitCast) {
        if cast.ty() == cast.operand(0).ty() {
            session.replace(cast, cast.operand(0));
        }
    }
    copy_in_callees(session);
    let spaces = match session.config.target.can(Capability::GenericPointer) {
        true => Spaces::solve(session.module, session.analyses),
        false => cloning::specialize(session),
    };
    narrowing::narrow(session, GENERIC, &spaces.functions, &spaces.flow, &|node| spaces.of(node).only());
    Ok(())
}

/// The copy that `byval` makes is in private memory, whichever space the argument is in.
fn copy_in_callees(session: &Session<'_>) {
    for function in session.module.functions().into_iter().filter(|function| !function.is_declaration()) {
        for (position, parameter) in (0..).zip(function.parameters()) {
            if is_generic(parameter.ty()) && is_copied(function, position) {
                session.copy_parameter(function, position);
                for holder in calls_of(function).into_iter().map(|call| *call).chain([function.value()]) {
                    holder.remove_attribute(Slot::Parameter(position), "byval");
                }
            }
        }
    }
}

/// The plainest case, which later passes make too.
fn goes_through_cast(user: Instruction<'_>) -> bool {
    let address = user.operand((user.opcode() == Opcode::Store).into());
    is_generic(address.ty())
        && !user.ty().is_vector()
        && narrowing::uncast(address).is_some_and(|source| !is_blank(source))
}

//! Packs the parameters of a function that has more than SPIR-V's 255.
//!
//! ```text
//! define i32 @f(i32 %a0, …, i32 %a299)   →   define i32 @f(i32 %a0, …, i32 %a253, { i32, …, i32 } %rest)
//! ```
//!
//! A kernel's parameters are the host's to set, so a kernel with too many stays and is refused.

use ir::{Function, Instruction, Slot};
use module::Error;

use crate::analysis::Callee;
use crate::analysis::call_graph::calls_of;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Parameters past the 255th, into one struct",
    triggers: &[Trigger::Function(applies)],
    ..Pass::new("spirv-long-signatures", Phase::Finish, Body::Module(run))
};

/// The specification's universal limit.
pub const MAX_PARAMETERS: usize = 255;
const KEPT: usize = MAX_PARAMETERS - 1;

fn applies<'c>(session: &Session<'c>, function: Function<'c>) -> bool {
    let count = function.signature().parameters().len();
    let copies = |position| function.has_attribute(Slot::Parameter(position as u32), "byval");
    count > MAX_PARAMETERS
        && !function.is_kernel()
        && matches!(session.analyses.callees.of(function), Callee::Ordinary)
        && !(KEPT..count).any(copies)
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let functions = session.module.functions().into_iter();
    functions.filter(|&function| applies(session, function)).for_each(|function| pack(session, function));
    Ok(())
}

fn pack<'c>(session: &Session<'c>, old: Function<'c>) {
    let types = old.signature().parameters();
    let rest = session.context.structure(&types[KEPT..], false);
    let new = old.sibling(old.signature().result().function(&[&types[..KEPT], &[rest]].concat(), false));
    new.take_over(old);
    if !new.is_declaration() {
        session.position_at_start(new);
        let mut values: Vec<_> = new.parameters().collect();
        let packed = values.pop().expect("the struct");
        old.parameters()
            .zip(values.into_iter().chain(session.members(packed)))
            .for_each(|(before, after)| before.replace_uses(after));
    }
    for call in calls_of(new) {
        session.position_before(call);
        let arguments = call.arguments();
        let packed = session.compose(rest, &arguments[KEPT..]);
        session.replace(call, *session.call_like(call, new, &[&arguments[..KEPT], &[packed]].concat()));
    }
    session.module.erase_global(*old);
}

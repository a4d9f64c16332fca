//! Gives each kernel a single return. Intel's CPU driver runs only one work-item of each group if a kernel that
//! it does not optimize has several.
//!
//! ```text
//! early: ret void        early: br label %return
//! late:  ret void   →    late:  br label %return
//!                        return: ret void
//! ```

use ir::{Function, Instruction};
use module::{Error, Quirk};

use crate::analysis::call_graph::returns_of;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "A kernel's returns, to a single one",
    only_if: |config| config.target.has_quirk(Quirk::OneReturn),
    triggers: &[Trigger::Function(|_, function| applies(function))],
    ..Pass::new("spirv-returns", Phase::Finish, Body::Module(run))
};

/// The host can turn optimization off too, so `optnone` is not asked for.
fn applies(function: Function<'_>) -> bool {
    function.is_kernel() && returns_of(function).nth(1).is_some()
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    for kernel in session.module.functions().into_iter().filter(|&kernel| applies(kernel)) {
        let (returns, exit): (Vec<_>, _) = (returns_of(kernel).collect(), kernel.add_block("return"));
        for old in returns {
            session.position_before(old);
            session.branch(exit);
            session.module.erase(old);
        }
        session.position_at_end(exit);
        session.ret(None);
    }
    Ok(())
}

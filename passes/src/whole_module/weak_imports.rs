//! Makes null of a weak import that a program does not define, as a linker would.
//!
//! ```text
//! declare extern_weak void @hook()
//! icmp ne ptr @hook, null             →   icmp ne ptr null, null
//! ```
//!
//! A library keeps its imports for the program that it will be linked to.

use ir::{Global, Instruction, Linkage};
use module::Error;
use module::extension::WEAK_LINKAGE;

use crate::analysis::call_graph::has_kernel;
use crate::analysis::imports;
use crate::pass::{Body, Pass, Phase};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`extern_weak` that a program does not define, to null",
    only_if: |config| config.program.is_whole() || !config.target.prefers(WEAK_LINKAGE),
    has_work: Some(|session, _| !undefined(session).is_empty()),
    ..Pass::new("spirv-weak-imports", Phase::Cleanup, Body::Module(run))
};

fn undefined<'c>(session: &Session<'c>) -> Vec<Global<'c>> {
    let mut found = imports(session.module, session.analyses);
    found.retain(|import| import.linkage() == Linkage::Weak);
    if !found.is_empty() && has_kernel(session.module) { found } else { Vec::new() }
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    undefined(session).into_iter().for_each(|import| session.replace_global(import, import.ty().zero()));
    Ok(())
}

//! Gives each kernel a single return. Intel's CPU driver runs only one work-item of each group if a kernel that
//! it does not optimize has several.
//!
//! ```text
//! early: ret void        early: br label %return
//! late:  ret void   →    late:  br label %return
//!                        return: ret void
//! ```

use ir::{Function, Instruction, Opcode};
use module::{Error, Quirk};

use crate::Config;
use crate::session::Session;

pub(crate) fn returns_of(function: Function<'_>) -> impl Iterator<Item = Instruction<'_>> {
    function.blocks().map(ir::Block::terminator).filter(|last| last.opcode() == Opcode::Ret)
}

/// The host can turn optimization off too, so `optnone` is not asked for.
pub(crate) fn applies(config: &Config, function: Function<'_>) -> bool {
    config.target.has_quirk(Quirk::OneReturn) && function.is_kernel() && returns_of(function).nth(1).is_some()
}

pub(crate) fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    for kernel in session.module.functions().into_iter().filter(|&kernel| applies(session.config, kernel)) {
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

//! Moves allocas from address space 4 to 0, where SPIR-V has its private memory.
//!
//! ```text
//! alloca i32, addrspace(4)   →   addrspacecast (alloca i32) to ptr addrspace(4)
//! ```
//!
//! A data layout with `A4`, as AdaptiveCpp writes, says that 4 is private and 0 is generic. Private pointers are
//! generic ones too, so 4 can stay as it is, and `address_spaces` is told to make 0 generic as well.

use ir::{Instruction, Opcode, Value};
use module::Error;

use crate::analysis::Callee;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Allocas in address space 4, as AdaptiveCpp writes them",
    triggers: &[Trigger::Opcode(&[Opcode::Alloca], |site| {
        site.instruction.ty().space() == builtins::space::GENERIC
    })],
    ..Pass::new("spirv-private-space", Phase::FrontEnds, Body::Module(run))
};

const PRIVATE_IS_4: &str = "A4";

fn run<'c>(session: &Session<'c>, allocas: &[Instruction<'c>]) -> Result<(), Error> {
    let layout = session.module.layout_string();
    if layout.split('-').any(|item| item.starts_with('A')) {
        session.has_flat_pointers.set(layout.split('-').any(|item| item == PRIVATE_IS_4));
        session.module.set_layout_string(
            &layout.split('-').filter(|item| !item.starts_with('A')).collect::<Vec<_>>().join("-"),
        );
    }
    for &old in allocas {
        // These may take only an alloca itself.
        let is_marker = |user: &Instruction<'c>| {
            matches!(
                session.analyses.callees.called_by(*user),
                Some(Callee::Intrinsic("lifetime.start" | "lifetime.end", _))
            )
        };
        old.users()
            .into_iter()
            .filter_map(Value::as_instruction)
            .filter(is_marker)
            .for_each(|marker| session.module.erase(marker));
        session.position_before(old);
        let private = session.alloca(old.allocated_type(), Some(old.operand(0)), old.alignment());
        session.replace(old, session.cast(Opcode::AddrSpaceCast, *private, old.ty()));
    }
    Ok(())
}

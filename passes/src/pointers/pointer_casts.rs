//! Rewrites the casts between address spaces that SPIR-V lacks.
//!
//! SPIR-V casts only to and from generic pointers, and never constant ones. The others keep the address:
//!
//! ```text
//! addrspacecast null to ptr addrspace(1)                    →  null
//! addrspacecast ptr addrspace(2) %p to ptr addrspace(1)     →  inttoptr (ptrtoint %p)
//! addrspacecast ptr addrspace(2) %p to ptr addrspace(4)     →  the same, then a cast from global to generic
//! ```
//!
//! A store to constant memory is valid IR but not valid SPIR-V, so it gets such a cast to global memory.

use builtins::space::{CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE, is_global};
use ir::{Instruction, Opcode};

use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::copies::writable;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Casts between address spaces that SPIR-V lacks, and stores to constant memory",
    triggers: &[
        Trigger::Opcode(&[Opcode::AddrSpaceCast], |site| applies(site.instruction)),
        Trigger::Opcode(&[Opcode::Store], |site| {
            writes_constant_memory(site.instruction) && !site.is_atomic()
        }),
    ],
    emulates: Emulates::All("casts between address spaces, through integers"),
    ..Pass::new("spirv-pointer-casts", Phase::Memory, Body::Each(rewrite))
};

fn applies(cast: Instruction<'_>) -> bool {
    let source = cast.operand(0);
    !cast.ty().is_vector() && (source.is_zero() || !is_native(source.ty().space(), cast.ty().space()))
}

fn writes_constant_memory(store: Instruction<'_>) -> bool {
    store.operand(1).ty().space() == CONSTANT
}

/// Whether the emitter has an instruction, or needs none, for a cast between two address spaces.
pub fn is_native(from: u32, to: u32) -> bool {
    match (from, to) {
        (GENERIC, other) | (other, GENERIC) => is_global(other) || matches!(other, PRIVATE | LOCAL),
        _ => is_global(from) && is_global(to),
    }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    if old.opcode() == Opcode::Store {
        old.set_operand(1, writable(session, old.address()));
        // The cast of a variable is a constant expression, which the survey must see.
        session.record(old);
        return Ok(Rewrite::Keep);
    }
    let (source, to, global) = (old.operand(0), old.ty(), session.context.pointer(GLOBAL));
    let same_address = |pointer, ty| session.bits_as(session.to_bits(pointer), ty);
    Ok(match (source.ty().space(), to.space()) {
        _ if source.is_zero() => to.zero(),
        (_, GENERIC) => session.cast(Opcode::AddrSpaceCast, same_address(source, global), to),
        (GENERIC, CONSTANT) => same_address(session.cast(Opcode::AddrSpaceCast, source, global), to),
        _ => same_address(source, to),
    }
    .into())
}

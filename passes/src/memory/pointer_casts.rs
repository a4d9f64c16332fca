//! Rewrites the casts between address spaces that SPIR-V lacks.
//!
//! SPIR-V casts only to and from generic pointers, and never constant ones. The others keep the address:
//!
//! ```text
//! addrspacecast null to ptr addrspace(1)                    →  null
//! addrspacecast ptr addrspace(2) %p to ptr addrspace(1)     →  inttoptr (ptrtoint %p)
//! addrspacecast ptr addrspace(2) %p to ptr addrspace(4)     →  the same, then a cast from global to generic
//! ```

use builtins::space::{CONSTANT, DEVICE_ONLY, GENERIC, GLOBAL, HOST_ONLY, LOCAL, PRIVATE};
use ir::{Instruction, Opcode};

use crate::session::{Outcome, Session};

pub(crate) fn applies(cast: Instruction<'_>) -> bool {
    let source = cast.operand(0);
    !cast.ty().is_vector() && (source.is_zero() || !is_native(source.ty().space(), cast.ty().space()))
}

/// Whether the emitter has an instruction, or needs none, for a cast between two address spaces.
pub fn is_native(from: u32, to: u32) -> bool {
    let is_global = |space| matches!(space, GLOBAL | DEVICE_ONLY | HOST_ONLY);
    match (from, to) {
        (GENERIC, other) | (other, GENERIC) => is_global(other) || matches!(other, PRIVATE | LOCAL),
        _ => is_global(from) && is_global(to),
    }
}

pub(crate) fn rewrite<'c>(session: &Session<'c>, cast: Instruction<'c>) -> Outcome<'c> {
    let (source, to, global) = (cast.operand(0), cast.ty(), session.context.pointer(GLOBAL));
    let same_address = |pointer, ty| session.bits_as(session.to_bits(pointer), ty);
    Ok(match (source.ty().space(), to.space()) {
        _ if source.is_zero() => to.zero(),
        (_, GENERIC) => session.cast(Opcode::AddrSpaceCast, same_address(source, global), to),
        (GENERIC, CONSTANT) => same_address(session.cast(Opcode::AddrSpaceCast, source, global), to),
        _ => same_address(source, to),
    }
    .into())
}

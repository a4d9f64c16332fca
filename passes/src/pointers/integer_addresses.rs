//! Changes the casts between pointers and integers that Mesa cannot take, by way of a condition that never holds.
//!
//! - Under [`Quirk::SeesThroughIntegers`] a pointer that comes back from an integer in another address space keeps
//!   the optimizer busy for ever. Only constant and global memory share addresses.
//! - Under [`Quirk::NeedsPrivateVariable`] an access to private memory crashes the compiler in a kernel that keeps no
//!   variable there, even if it is never reached. A branch on a tagged pointer has such an access.
//!
//! ```text
//! ptrtoint ptr addrspace(2) %p to i64   →  select %never, 0, (ptrtoint %p)
//! inttoptr i64 %bits to ptr             →  inttoptr (select %never, (ptrtoint %spare.variable), %bits)
//! ```

use builtins::space::{CONSTANT, PRIVATE};
use ir::{Instruction, Opcode};
use module::{Error, Quirk};
use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `sees-through-integers` or `needs-private-variable`: casts between integers and constant \
        or private pointers, through a select",
    looks_at: &[Trigger::Opcode(&[Opcode::PtrToInt, Opcode::IntToPtr], |site| {
        applies(site.config, site.instruction)
    })],
    has_work: Some(|_, casts| !casts.iter().copied().all(is_behind_select)),
    ..Pass::new("spirv-integer-addresses", Phase::Finish, Body::All(run))
};

fn is_behind_select(cast: Instruction<'_>) -> bool {
    let is_select = |value: ir::Value<'_>| value.operation() == Some(Opcode::Select);
    match cast.opcode() {
        Opcode::IntToPtr => is_select(cast.operand(0)),
        _ => cast.users().into_iter().all(is_select),
    }
}

fn applies(config: &Config, cast: Instruction<'_>) -> bool {
    let makes_pointer = cast.opcode() == Opcode::IntToPtr;
    let pointer = if makes_pointer { cast.ty() } else { cast.operand(0).ty() };
    match pointer.space() {
        _ if pointer.is_vector() => false,
        CONSTANT => config.target.has_quirk(Quirk::SeesThroughIntegers),
        PRIVATE => makes_pointer && config.target.has_quirk(Quirk::NeedsPrivateVariable),
        _ => false,
    }
}

fn run<'c>(session: &Session<'c>, casts: &[Instruction<'c>]) -> Result<(), Error> {
    let mut spares = FxHashMap::default();
    for &old in casts {
        let (source, function) = (old.operand(0), old.function());
        let spare = (old.ty().is_pointer() && old.ty().space() == PRIVATE).then(|| {
            *spares.entry(function).or_insert_with(|| session.variable(function, session.int(32), 4))
        });
        session.position_before(old);
        if old.opcode() == Opcode::IntToPtr {
            let other =
                spare.map_or(source.ty().zero(), |spare| session.cast(Opcode::PtrToInt, spare, source.ty()));
            old.set_operand(0, session.select(session.never(), other, source));
        } else {
            let bits = session.cast(Opcode::PtrToInt, source, old.ty());
            session.replace(old, session.select(session.never(), old.ty().zero(), bits));
        }
    }
    Ok(())
}

//! Handles IR that uses address space 0 for more than private memory, as front ends for CPUs and CUDA do.
//!
//! A global cannot be private or generic, so it moves to constant or global memory. Loads and stores through
//! a cast to address space 0 then use the real address space:
//!
//! ```text
//! @table = constant [4 x i16] …             @table = addrspace(2) constant [4 x i16] …
//! %p = getelementptr i16, ptr @table, …  →  %p = getelementptr i16, ptr addrspace(2) @table, …
//! load i16, ptr %p                          load i16, ptr addrspace(2) %p
//! ```
//!
//! If such a pointer goes anywhere else, it may meet private ones, and `flat_pointers` makes them all generic.

use builtins::space::{CONSTANT, GENERIC, GLOBAL, PRIVATE};
use ir::{Global, Instruction, Linkage, Opcode, Value};
use module::{Diagnostic, Error};

use super::flat_pointers;
use crate::analysis::Callee;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, place_of};
use crate::support::copies;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Globals and casts that use address space 0 for shared memory",
    triggers: &[
        Trigger::Opcode(&[Opcode::Alloca], |site| site.instruction.ty().space() != PRIVATE),
        Trigger::Opcode(&[Opcode::AddrSpaceCast], |site| applies(site.instruction)),
        Trigger::Variable(|_, variable| applies_to_variable(variable)),
    ],
    // It follows the uses of a global only through instructions.
    prepared_by: Some("spirv-constant-expressions"),
    ..Pass::new("spirv-address-spaces", Phase::Pointers, Body::Module(run))
};

fn applies(cast: Instruction<'_>) -> bool {
    let (source, to) = (cast.operand(0), cast.ty().space());
    let from = source.ty().space();
    !source.is_zero() && (to == PRIVATE && from != GENERIC || to == GENERIC && from == CONSTANT)
}

fn applies_to_variable(variable: Global<'_>) -> bool {
    matches!(variable.ty().space(), PRIVATE | GENERIC)
}

fn run<'c>(session: &Session<'c>, casts: &[Instruction<'c>]) -> Result<(), Error> {
    let mut needs_flat_pointers = session.has_flat_pointers.take();
    for old in session.module.variables().into_iter().filter(|&variable| applies_to_variable(variable)) {
        if !old.is_referenced() && (old.linkage() == Linkage::Internal || old.is_declaration()) {
            session.module.erase_global(old);
            continue;
        }
        let is_direct = is_only_accessed(session, *old);
        let is_constant = is_direct && old.is_read_only() && old.linkage() == Linkage::Internal;
        let new = old.successor(old.value_type(), if is_constant { CONSTANT } else { GLOBAL });
        old.initializer().inspect(|&value| new.set_initializer(value));
        if is_direct {
            redirect(session, *old, *new);
        }
        needs_flat_pointers |= !is_direct && old.ty().space() == PRIVATE;
        session.replace_global(old, new.constant_cast(old.ty()));
    }
    for &cast in casts.iter().filter(|cast| !cast.is_erased()) {
        if cast.opcode() == Opcode::Alloca {
            make_private(session, cast).map_err(|fault| fault.at(place_of(cast)))?;
        } else if is_only_accessed(session, *cast) {
            redirect(session, *cast, cast.operand(0));
            session.module.erase(cast);
        } else {
            needs_flat_pointers |= cast.ty().space() == PRIVATE;
        }
    }
    let mut initializers = session.module.variables().into_iter().filter_map(Global::initializer);
    if needs_flat_pointers || initializers.any(casts_to_private) {
        flat_pointers::convert(session)
    } else {
        Ok(())
    }
}

/// No other work-item can see memory whose address goes nowhere, so it may as well be private.
fn make_private<'c>(session: &Session<'c>, old: Instruction<'c>) -> Result<(), Diagnostic> {
    if !is_only_accessed(session, *old) {
        return Err(Diagnostic::unsupported("a kernel cannot express an alloca outside address space 0")
            .with_help("allocate in address space 0, and cast the pointer"));
    }
    session.position_before(old);
    redirect(session, *old, *session.alloca(old.allocated_type(), Some(old.operand(0)), old.alignment()));
    session.module.erase(old);
    Ok(())
}

fn casts_to_private(constant: Value<'_>) -> bool {
    let is_cast = constant.operation() == Some(Opcode::AddrSpaceCast) && constant.ty().space() == PRIVATE;
    is_cast && !constant.operand(0).is_zero()
        || constant.as_global().is_none() && constant.operands().any(casts_to_private)
}

/// Whether `pointer`, and every address computed from it, is only read and written through.
fn is_only_accessed<'c>(session: &Session<'c>, pointer: Value<'c>) -> bool {
    let mut pending = vec![pointer];
    while let Some(pointer) = pending.pop() {
        for user in pointer.users() {
            let Some(user) = user.as_instruction() else { return false };
            match user.opcode() {
                Opcode::GetElementPtr if !user.ty().is_vector() => pending.push(*user),
                Opcode::Load => {}
                Opcode::Store if user.operand(0) != pointer => {}
                Opcode::AtomicRmw | Opcode::CmpXchg
                    if user.operands().skip(1).all(|value| value != pointer) => {}
                _ if matches!(
                    session.analyses.callees.called_by(user),
                    Some(Callee::Intrinsic("memcpy", _))
                ) => {}
                _ => return false,
            }
        }
    }
    true
}

/// Makes the accesses through `old` go through `new`.
fn redirect<'c>(session: &Session<'c>, old: Value<'c>, new: Value<'c>) {
    let (mut pending, mut superseded) = (vec![(old, new)], Vec::new());
    while let Some((old, new)) = pending.pop() {
        for user in old.users().into_iter().filter_map(Value::as_instruction).filter(|user| !user.is_erased())
        {
            let operands: Vec<_> =
                user.operands().map(|operand| if operand == old { new } else { operand }).collect();
            session.position_before(user);
            match user.opcode() {
                Opcode::GetElementPtr => {
                    pending.push((*user, *session.copy_with(user, &operands, new.ty())));
                    superseded.push(user);
                }
                Opcode::Call => session
                    .replace(user, *copies::copy(session, user, [operands[0], operands[1]], operands[2])),
                opcode => {
                    user.set_operand((opcode == Opcode::Store).into(), new);
                    // Other rules hold in this address space: it may now write to constant memory.
                    session.record(user);
                }
            }
        }
    }
    superseded.into_iter().for_each(|gep| session.module.erase(gep));
}

//! Lets the address of a built-in variable go through phis, selects, calls and memory.
//!
//! Such an address may meet real ones of its address space, so it cannot point to a private copy. Instead it
//! becomes a number in the last page of memory, where nothing is allocated, and each load that it may reach
//! tests for that:
//!
//! ```text
//! load i64, ptr addrspace(1) %p   →   %offset = sub (ptrtoint %p), FIRST_ADDRESS
//!                                     if %offset is small: load it from a private copy of the variables
//!                                     else: load i64, ptr addrspace(1) %p
//! ```

use ir::{Instruction, IntPredicate, Opcode, Value, ValueKind};
use module::{Diagnostic, Error};
use rustc_hash::FxHashSet;

use super::variables::{Declared, SLOT_BYTES, private_slots};
use crate::analysis::Callee;
use crate::analysis::call_graph::calls_of;
use crate::memory::transfers::copy_by_loop;
use crate::session::{Session, place_of};
use crate::support::addresses::base_of;

const FIRST_ADDRESS: i64 = -4096;

pub(super) fn emulate<'c>(session: &Session<'c>, variables: &[Declared<'c>]) -> Result<(), Error> {
    let instructions =
        || session.module.functions().into_iter().flat_map(ir::Function::instructions).collect::<Vec<_>>();
    let reach = Reach::of(session, variables)?;
    for call in instructions() {
        let is_copy = matches!(session.analyses.callees.called_by(call), Some(Callee::Intrinsic(name, _)) if is_copy(name));
        if is_copy && reach.may_be(call.operand(1)) {
            copy_by_loop(session, call);
        }
    }
    let reach = Reach::of(session, variables)?;
    for load in instructions().into_iter().filter(|load| load.opcode() == Opcode::Load) {
        if reach.may_be(load.address()) {
            guard(session, load, variables);
        }
    }
    for (slot, variable) in (0..).zip(variables) {
        let address = session.layout.size_type().int(FIRST_ADDRESS + slot * SLOT_BYTES as i64);
        session.replace_global(variable.global, address.constant_cast(variable.global.ty()));
    }
    Ok(())
}

fn is_copy(intrinsic: &str) -> bool {
    intrinsic.starts_with("memcpy") || intrinsic.starts_with("memmove")
}

fn guard<'c>(session: &Session<'c>, load: Instruction<'c>, variables: &[Declared<'c>]) {
    session.position_before(load);
    // A cast to another address space may change the number, so the first address takes the same cast.
    let first = session.bits_as(session.layout.size_type().int(FIRST_ADDRESS), variables[0].global.ty());
    let first = match load.address().ty().space() {
        builtins::space::GENERIC => {
            session.to_bits(session.cast(Opcode::AddrSpaceCast, first, load.address().ty()))
        }
        _ => session.layout.size_type().int(FIRST_ADDRESS),
    };
    let offset = session.sub(session.to_bits(load.address()), first);
    let from_copy = |_| {
        let copy = private_slots(session, variables.len() as u64);
        (0..).zip(variables).for_each(|(slot, variable)| {
            variable.copy_to(session, session.offset_by(copy, slot * SLOT_BYTES))
        });
        Some(*session.load(load.ty(), session.offset(copy, offset), load.alignment().min(SLOT_BYTES as u32)))
    };
    let is_variable =
        session.icmp(IntPredicate::Ult, offset, session.size(variables.len() as u64 * SLOT_BYTES));
    if let Some(loaded) = session.choose(load, is_variable, from_copy, |_| Some(*session.copy(load))) {
        session.replace(load, loaded);
    }
}

/// The pointers that may hold a variable's address.
struct Reach<'c> {
    pointers: FxHashSet<Value<'c>>,
    /// The address spaces in which one went into memory, an integer or an aggregate, and was lost from view.
    lost_in: FxHashSet<u32>,
}

impl<'c> Reach<'c> {
    fn of(session: &Session<'c>, variables: &[Declared<'c>]) -> Result<Self, Error> {
        let mut pending: Vec<_> = variables.iter().map(|variable| *variable.global).collect();
        let mut reach = Self { pointers: pending.iter().copied().collect(), lost_in: FxHashSet::default() };
        while let Some(pointer) = pending.pop() {
            for user in pointer.users() {
                match onward(session, pointer, user)? {
                    Some(next) => {
                        pending.extend(next.into_iter().filter(|&next| reach.pointers.insert(next)))
                    }
                    None => reach.lost_in.extend([pointer.ty().space(), builtins::space::GENERIC]),
                }
            }
        }
        Ok(reach)
    }

    fn may_be(&self, pointer: Value<'c>) -> bool {
        let base = base_of(pointer);
        let is_known = base.kind() == ValueKind::Variable || base.operation() == Some(Opcode::Alloca);
        self.pointers.contains(&pointer) || self.lost_in.contains(&pointer.ty().space()) && !is_known
    }
}

/// The pointers that `user` makes of `pointer`, or `None` if they cannot be told.
fn onward<'c>(
    session: &Session<'c>,
    pointer: Value<'c>,
    user: Value<'c>,
) -> Result<Option<Vec<Value<'c>>>, Error> {
    let Some(user) = user.as_instruction() else { return Ok(None) };
    Ok(match (user.opcode(), session.analyses.callees.called_by(user), user.callee()) {
        (
            Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast | Opcode::Phi | Opcode::Select,
            ..,
        ) if user.ty().is_pointer() => Some(vec![*user]),
        (Opcode::Load | Opcode::ICmp, ..) => Some(Vec::new()),
        (Opcode::Ret, ..) => Some(calls_of(user.function()).into_iter().map(|call| *call).collect()),
        (_, Some(Callee::Intrinsic(name, _)), _) if is_copy(name) => Some(Vec::new()),
        (_, _, Some(callee)) if !callee.is_declaration() => Some(
            callee
                .parameters()
                .zip(user.arguments())
                .filter(|pair| pair.1 == pointer)
                .map(|pair| pair.0)
                .collect(),
        ),
        (Opcode::Call, ..) => {
            let fault = Diagnostic::unsupported(
                "a built-in variable's address cannot be passed to a function outside the module",
            );
            return Err(fault
                .with_help("load the value, and pass the address of a copy")
                .at(place_of(user))
                .into());
        }
        _ => None,
    })
}

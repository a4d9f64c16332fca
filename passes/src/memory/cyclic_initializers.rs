//! Breaks cycles among initializers. In SPIR-V an initializer can mention only earlier variables.
//!
//! ```text
//! @ring = addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) @ring, i32 7 }
//! →
//! @ring = addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) UNSET, i32 7 }
//! ```
//!
//! Every kernel starts by exchanging each such placeholder for its address, atomically. So it happens once,
//! whichever work-item comes first, and never undoes a later store. The variable moves to global memory if it
//! was in constant memory.

use builtins::space::GLOBAL;
use ir::{Global, Instruction, Value, ValueKind};
use module::spirv::{MemorySemantics, Op, Scope};
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use crate::analysis::call_graph::is_entry_point;
use crate::analysis::dependencies::{mentioned_by, mentioned_in, post_order};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, place_of_global};
use crate::support::addresses::alignment_at;
use module::Quirk;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Initializers that mention each other, to a patch at each kernel's start",
    // `relocations` leaves no address to be in a cycle.
    only_if: |config| !config.target.has_quirk(Quirk::NoAddressesInInitializers),
    triggers: &[Trigger::Module(first_in_cycle)],
    ..Pass::new("spirv-cyclic-initializers", Phase::Memory, Body::Module(run))
};

/// The last address of memory, which no variable has.
const UNSET: i64 = -1;

/// An address that is filled in at run time.
struct Patch<'c> {
    variable: Global<'c>,
    offset: u64,
    value: Value<'c>,
}

impl<'c> Patch<'c> {
    fn apply(&self, session: &Session<'c>) {
        let address = session.offset_by(*self.variable, self.offset);
        let value = session.to_bits(session.materialize(self.value));
        let (scope, relaxed) =
            (session.i32(Scope::Device as u32), session.i32(MemorySemantics::RELAXED.bits()));
        let operands = [address, scope, relaxed, relaxed, value, value.ty().int(UNSET)];
        session.spirv_on(Op::AtomicCompareExchange, value.ty(), value.ty(), &operands);
    }
}

/// Each variable's place in an order that has as few forward mentions as a depth-first walk leaves.
fn positions<'c>(session: &Session<'c>) -> (Vec<Global<'c>>, FxHashMap<Global<'c>, usize>) {
    let order = post_order(&session.module.variables(), mentioned_by);
    let positions = order.iter().copied().zip(0..).collect();
    (order, positions)
}

fn first_in_cycle<'c>(session: &Session<'c>) -> Option<Global<'c>> {
    let (order, position) = positions(session);
    order
        .into_iter()
        .find(|&variable| mentioned_by(variable).iter().any(|other| position[other] >= position[&variable]))
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let (mut order, mut position) = positions(session);
    let cyclic: Vec<_> = (0..order.len())
        .filter(|&at| mentioned_by(order[at]).iter().any(|other| position[other] >= at))
        .collect();
    for &at in &cyclic {
        order[at] = writable(session, order[at]);
        position.insert(order[at], at);
    }
    let mut kernels = session.module.functions();
    kernels.retain(|&function| is_entry_point(function));
    let mut patches = Vec::new();
    for at in cyclic {
        let (variable, first) = (order[at], patches.len());
        let is_late = |constant| mentioned_in(constant).iter().any(|other| position[other] >= at);
        variable.initializer().inspect(|&value| {
            variable.set_initializer(without_late(session, variable, value, 0, &is_late, &mut patches))
        });
        let alignment = variable.alignment().unwrap_or(session.layout.alignment(variable.value_type()));
        let is_atomic = |patch: &Patch<'c>| {
            let bytes = session.layout.size(patch.value.ty());
            matches!(bytes, 4 | 8) && u64::from(alignment_at(alignment, patch.offset)) >= bytes
        };
        if kernels.is_empty() || !patches[first..].iter().all(is_atomic) {
            let fault = Diagnostic::unsupported(
                "a cycle among initializers needs a kernel to complete it, and aligned addresses",
            );
            return Err(fault
                .with_help("link the variables to each other in a kernel")
                .at(place_of_global(variable))
                .into());
        }
    }
    if !patches.is_empty() {
        for kernel in kernels {
            session.position_after_variables(kernel);
            patches.iter().for_each(|patch| patch.apply(session));
        }
    }
    Ok(())
}

fn writable<'c>(session: &Session<'c>, old: Global<'c>) -> Global<'c> {
    old.set_read_only(false);
    if old.ty().space() == GLOBAL {
        return old;
    }
    let new = old.successor(old.value_type(), GLOBAL);
    old.initializer().inspect(|&value| new.set_initializer(value));
    session.replace_global(old, new.constant_cast(old.ty()));
    new
}

/// `constant`, at `offset` in `variable`, with a placeholder for each member that `is_late`.
fn without_late<'c>(
    session: &Session<'c>,
    variable: Global<'c>,
    constant: Value<'c>,
    offset: u64,
    is_late: &dyn Fn(Value<'c>) -> bool,
    patches: &mut Vec<Patch<'c>>,
) -> Value<'c> {
    let ty = constant.ty();
    if constant.kind() == ValueKind::Composite {
        let members = (0..).zip(constant.operands()).map(|(index, member)| {
            without_late(
                session,
                variable,
                member,
                offset + session.layout.offset(ty, index),
                is_late,
                patches,
            )
        });
        return ty.composite(&members.collect::<Vec<_>>());
    }
    if !is_late(constant) {
        return constant;
    }
    patches.push(Patch { variable, offset, value: constant });
    if ty.is_pointer() { session.layout.size_type().int(UNSET).constant_cast(ty) } else { ty.int(UNSET) }
}

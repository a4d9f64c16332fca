//! Finds the pointers in address space 0 that may point to shared memory without any cast that says so.
//!
//! ```text
//! %data = load ptr, ptr addrspace(1) %slice     an address that the host wrote
//! %p = inttoptr i64 %address to ptr             likewise
//! atomicrmw add ptr %parameter, i32 1           an atomic on memory that is not proved private
//! ```
//!
//! It changes nothing. If it finds one, `address_spaces` makes address space 0 generic.

use builtins::space::PRIVATE;
use ir::{Instruction, Opcode, Value};
use module::Error;

use crate::analysis::accessing::{Access, access_at};
use crate::analysis::dependencies::post_order;
use crate::analysis::pointer_flow::{Flow, Node, is_blank, is_own_variable};
use crate::analysis::{Analyses, Facts};
use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::Session;
use crate::support::addresses::base_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Nothing: finds the pointers in address space 0 that may point to shared memory",
    looks_at: &[Trigger::Typed(
        &[
            Opcode::Load,
            Opcode::Store,
            Opcode::AtomicRmw,
            Opcode::CmpXchg,
            Opcode::Call,
            Opcode::IntToPtr,
            Opcode::PtrToInt,
        ],
        Facts::PRIVATE_POINTER,
        applies,
    )],
    has_work: Some(has_work),
    ..Pass::new("spirv-host-pointers", Phase::Pointers, Body::All(run))
};

/// Front ends that state their language thus have a generic address space, and keep 0 for private memory.
const LANGUAGE_LISTS: [&str; 2] = ["opencl.ocl.version", "spirv.Source"];

fn applies(site: &Site<'_, '_>) -> bool {
    let (instruction, result) = (site.instruction, site.result);
    let may_be_atomic = site.opcode == Opcode::Call || site.is_atomic();
    match site.opcode {
        _ if may_be_atomic && atomic_address(site.analyses, instruction).is_some() => true,
        Opcode::IntToPtr => result.contains(Facts::PRIVATE_POINTER),
        Opcode::PtrToInt => instruction.operand(0).ty().space() == PRIVATE,
        Opcode::Load if result.contains(Facts::PRIVATE_POINTER) => {
            let variable =
                instruction.address().as_instruction().filter(|own| own.opcode() == Opcode::Alloca);
            variable.is_none_or(|alloca| !alloca.allocated_type().is_pointer())
        }
        _ => false,
    }
}

fn atomic_address<'c>(analyses: &Analyses<'c>, user: Instruction<'c>) -> Option<Value<'c>> {
    let position = u32::from(user.opcode() == Opcode::Store);
    let address = (access_at(analyses, user, position) == Access::Atomic).then(|| user.operand(position))?;
    (address.ty().is_pointer() && address.ty().space() == PRIVATE).then_some(address)
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    if may_be_shared(session, work) {
        session.has_flat_pointers.set(true);
    }
    Ok(())
}

/// Later passes make private pointers of integers themselves, so those say nothing about IR that may be legal.
fn has_work<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> bool {
    let mut accesses = work.to_vec();
    accesses.retain(|instruction| instruction.opcode() != Opcode::IntToPtr);
    may_be_shared(session, &accesses)
}

fn may_be_shared<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> bool {
    let flow = Flow::default();
    // `address_spaces` sees the globals and the casts for itself.
    let is_explained = |origin: Value<'c>| {
        is_own_variable(origin)
            || is_blank(origin)
            || origin.as_global().is_some()
            || origin.operation() == Some(Opcode::AddrSpaceCast)
    };
    let atomics = work.iter().filter_map(|&user| atomic_address(session.analyses, user));
    let is_stated = LANGUAGE_LISTS.iter().any(|list| session.module.named_metadata(list).is_some());
    !flow.origins(atomics).into_iter().all(is_explained)
        || !is_stated && is_followed(session, &flow, &from_host(session, &flow, work))
}

/// Those of `work` that may give an address that the host has passed.
fn from_host<'c>(session: &Session<'c>, flow: &Flow<'c>, work: &[Instruction<'c>]) -> Vec<Node<'c>> {
    let having = |opcode| work.iter().copied().filter(move |instruction| instruction.opcode() == opcode);
    let addresses: Vec<_> = having(Opcode::Load).map(|load| Node::Value(load.address())).collect();
    let is_filled = flow.spread(&addresses, |node, _| match node {
        Node::Value(address) => u32::from(is_filled_by_host(session, address)),
        _ => 0,
    });
    let loads = having(Opcode::Load).filter(|load| is_filled[&Node::Value(load.address())] != 0);

    let has_private_integers = having(Opcode::PtrToInt).next().is_some();
    let casts = having(Opcode::IntToPtr).filter(|cast| {
        let terms = terms_of(cast.operand(0));
        let is_address = |term: &Value<'c>| term.operation() == Some(Opcode::PtrToInt);
        let is_shared = |term: &Value<'c>| match term.as_instruction() {
            Some(source) if source.opcode() == Opcode::Load => {
                is_filled_by_host(session, base_of(source.address()))
            }
            _ => is_address(term) || term.as_parameter().is_some_and(|(function, _)| function.is_kernel()),
        };
        !terms.iter().any(|term| is_address(term) && term.operand(0).ty().space() == PRIVATE)
            && terms.iter().any(|term| !term.is_constant() && (!has_private_integers || is_shared(term)))
    });
    loads.chain(casts).map(|source| Node::Value(*source)).collect()
}

/// Whether `address` is shared memory, a kernel's parameter, or a variable that is copied from one of those.
fn is_filled_by_host<'c>(session: &Session<'c>, address: Value<'c>) -> bool {
    let is_passed = |address: Value<'c>| {
        address.ty().space() != PRIVATE
            || address.as_parameter().is_some_and(|(function, _)| function.is_kernel())
    };
    let is_copy = |(user, position): (Value<'c>, u32)| {
        user.as_instruction().is_some_and(|call| {
            let is_memcpy = call.callee().and_then(ir::Function::intrinsic_name) == Some("memcpy");
            is_memcpy
                && access_at(session.analyses, call, position) == Access::Write
                && is_passed(base_of(call.operand(1)))
        })
    };
    is_passed(address)
        || address.operation() == Some(Opcode::Alloca) && address.uses().into_iter().any(is_copy)
}

/// The values that an integer is computed from, as far as a short walk finds them.
fn terms_of(integer: Value<'_>) -> Vec<Value<'_>> {
    const MOST_STEPS: usize = 64;
    let (mut terms, mut steps) = (Vec::new(), 0);
    post_order(&[integer], |value| {
        use Opcode::*;
        steps += 1;
        let is_step =
            |opcode: Opcode| opcode.is_int_binary() || matches!(opcode, Phi | Select | ZExt | SExt | Trunc);
        if value.operation().is_some_and(is_step) && steps <= MOST_STEPS {
            return value.operands().filter(|operand| !operand.ty().is_bool()).collect();
        }
        terms.push(value);
        Vec::new()
    });
    terms
}

/// Whether memory may be reached through one of `pointers`. The address of a function is only compared or called.
fn is_followed<'c>(session: &Session<'c>, flow: &Flow<'c>, pointers: &[Node<'c>]) -> bool {
    let keeps_functions = session.analyses.callees.may_be_indirect;
    flow.reach(pointers).into_iter().flat_map(|node| flow.uses(node).1).any(
        |(user, position)| match access_at(session.analyses, user, position) {
            Access::Compare => false,
            Access::Escape | Access::Cast => !keeps_functions && user.opcode() != Opcode::PtrToInt,
            _ => true,
        },
    )
}

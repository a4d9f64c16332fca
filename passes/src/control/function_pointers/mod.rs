//! Replaces the addresses of functions by numbers, and indirect calls by a switch over them.
//!
//! ```text
//! store ptr @draw, ptr %slot        →   store ptr inttoptr (i64 16), ptr %slot
//! call void %method(i32 %x)         →   call void @spirv.dispatch(i32 %x, ptr %method)
//! ```
//!
//! The dispatcher calls whichever function has the number, of those that `targets` finds for the call, and traps if none
//! has. A number means nothing in another module. So where `crossing` finds that an address could get there, all is left
//! for the emitter, or refused without SPV_INTEL_function_pointers. It is also left if that is asked for by name.

mod crossing;
mod targets;

use ir::{Function, Global, Instruction, Linkage, Opcode, Slot, Type, Value, ValueKind};
use module::extension::FUNCTION_POINTERS;
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use self::targets::Targets;
use crate::analysis::call_graph::{calls_of, is_address_taken, takes_address};
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Session, place_of, place_of_global};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Addresses of functions, to numbers, and indirect calls, to a switch",
    triggers: &[Trigger::Call(|site, callee| {
        callee.is_none() && !site.analyses.callees.may_be_indirect && is_indirect(site.instruction)
    })],
    has_work: Some(has_work),
    emulates: Emulates::All("function pointers, as numbers and switches"),
    splits_values: false,
    ..Pass::new("spirv-function-pointers", Phase::FrontEnds, Body::Module(run))
};

/// The distance between numbers. C++ keeps a flag in the lowest bit of a pointer to a member function.
const SPACING: u64 = 16;

fn taken_functions<'c>(session: &Session<'c>) -> Vec<Function<'c>> {
    let mut functions = session.module.functions();
    functions.retain(|&function| is_address_taken(session.analyses, function));
    functions
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let taken = taken_functions(session);
    if taken.is_empty() && work.is_empty() {
        return Ok(());
    }
    let instructions = session.module.functions().into_iter().flat_map(Function::instructions);
    let calls: Vec<_> = instructions.filter(|&call| is_indirect(call)).collect();
    let gate = crossing::gate(session);
    if session.config.target.prefers(FUNCTION_POINTERS)
        || gate.is_some() && session.analyses.callees.may_be_indirect
    {
        calls.into_iter().for_each(|call| call_known_choice(session, call));
        return Ok(());
    }
    if let Some(gate) = gate {
        let place = calls.first().map_or_else(|| place_of_global(*taken[0]), |&call| place_of(call));
        return Err(may_cross(gate).at(place).into());
    }
    let finder = Targets::new(session, &taken);
    let reached: Vec<_> = calls.iter().map(|&call| finder.of(call)).collect();
    let numbers: FxHashMap<_, _> =
        taken.iter().copied().zip((1..).map(|position| session.size(position * SPACING))).collect();
    taken.iter().for_each(|function| replace_address(session, *function, numbers[function]));
    let mut dispatchers = FxHashMap::default();
    for (call, targets) in calls.into_iter().zip(reached) {
        let (signature, pointer) = (call.called_type(), call.called_value());
        if let Some(variadic) = targets.iter().find(|target| target.signature().is_variadic()) {
            let cause = format!("the variadic import {} cannot be called through a pointer", variadic.name());
            return Err(Diagnostic::unsupported(cause).at(place_of(call)).into());
        }
        if targets.is_empty() && !pointer.is_zero() {
            // Such a call is mostly dead, like Rust's of a destructor that no type in the module has.
            let message = format!("this call traps: it can reach no function of type {signature}");
            session.warn(Diagnostic::warning(message).at(place_of(call)));
        }
        let dispatcher = *dispatchers
            .entry((signature, targets))
            .or_insert_with_key(|(_, targets)| dispatcher(session, signature, targets, &numbers));
        session.position_before(call);
        let number = session.zext_or_trunc(session.to_bits(pointer), session.layout.size_type());
        session.replace(call, *session.call(dispatcher, &[&call.arguments()[..], &[number]].concat()));
    }
    Ok(())
}

fn may_cross(gate: Global<'_>) -> Diagnostic {
    let (name, role) =
        (module::demangle(&gate.name()), if gate.is_declaration() { "import" } else { "export" });
    Diagnostic::unsupported(format!(
        "a kernel cannot express function pointers that may lead outside the module, as through the {role} {name}"
    ))
    .with_help(format!("link the program's modules in one compile, or pass --spirv-ext=+{FUNCTION_POINTERS}"))
    .allowed_by(FUNCTION_POINTERS)
}

/// Replacing all uses is the only way into constants, so those that name the function are put back afterwards.
fn replace_address<'c>(session: &Session<'c>, function: Function<'c>, number: Value<'c>) {
    let mut named: Vec<_> =
        calls_of(function).into_iter().map(|call| (call, call.operand_count() - 1)).collect();
    for user in function.users().into_iter().filter_map(Value::as_instruction) {
        if !takes_address(session.analyses, user, function) {
            let positions = (0..user.operand_count()).filter(|&at| user.operand(at) == function.value());
            named.extend(positions.map(|position| (user, position)));
        }
    }
    session.record_users(function.value());
    function.replace_uses(number.constant_cast(function.ty()));
    named.into_iter().for_each(|(user, position)| user.set_operand(position, function.value()));
}

fn is_indirect(call: Instruction<'_>) -> bool {
    call.opcode() == Opcode::Call
        && call.callee().is_none()
        && call.called_value().kind() != ValueKind::InlineAssembly
}

/// An indirect call that copies an argument needs a decoration that validators reject. So one through a select of
/// functions becomes a choice of direct calls.
fn call_known_choice<'c>(session: &Session<'c>, call: Instruction<'c>) {
    let (pointer, arguments) = (call.called_value(), call.arguments());
    let copies =
        (0..arguments.len() as u32).any(|position| call.has_attribute(Slot::Parameter(position), "byval"));
    let fits = |arm: Value<'c>| {
        arm.is_zero() || arm.as_function().is_some_and(|arm| arm.signature() == call.called_type())
    };
    if !copies || pointer.operation() != Some(Opcode::Select) || !pointer.operands().skip(1).all(fits) {
        return;
    }
    let arm = |position| match pointer.operand(position).as_function() {
        Some(function) => {
            Some(*session.call_like(call, function, &arguments)).filter(|_| !call.ty().is_void())
        }
        None => (!call.ty().is_void()).then(|| call.ty().poison()),
    };
    session.position_before(call);
    let result = session.choose(call, pointer.operand(0), |_| arm(1), |_| arm(2));
    session.replace(call, result.unwrap_or(pointer));
}

fn dispatcher<'c>(
    session: &Session<'c>,
    signature: Type<'c>,
    targets: &[Function<'c>],
    numbers: &FxHashMap<Function<'c>, Value<'c>>,
) -> Function<'c> {
    let parameters = [&signature.parameters()[..], &[session.layout.size_type()]].concat();
    let function =
        session.module.add_function("spirv.dispatch", signature.result().function(&parameters, false));
    function.set_kernel(false);
    function.set_linkage(Linkage::Internal);
    let mut arguments: Vec<_> = function.parameters().collect();
    let (number, entry) = (arguments.pop().expect("the number"), function.add_block("entry"));
    let case = |target: &Function<'c>| {
        let block = function.add_block("");
        session.position_at_end(block);
        session.return_as(*session.call_converting(*target, &arguments), signature.result());
        (numbers[target], block)
    };
    let (cases, unknown): (Vec<_>, _) = (targets.iter().map(case).collect(), function.add_block("unknown"));
    session.position_at_end(unknown);
    session.trap();
    session.position_at_end(entry);
    session.switch(number, unknown, &cases);
    function
}

fn has_work<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> bool {
    !session.config.target.prefers(FUNCTION_POINTERS)
        && !taken_functions(session).is_empty()
        && crossing::gate(session).is_none()
}

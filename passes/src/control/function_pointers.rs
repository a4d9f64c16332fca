//! Replaces the addresses of functions by numbers, and indirect calls by a switch over them.
//!
//! ```text
//! store ptr @draw, ptr %slot        →   store ptr inttoptr (i64 16), ptr %slot
//! call void %method(i32 %x)         →   call void @spirv.dispatch(i32 %x, ptr %method)
//! ```
//!
//! The dispatcher calls whichever function of that signature has the number, and traps if none has. A number
//! means nothing in another module, so where an address could cross over, all is left for the emitter, or without
//! SPV_INTEL_function_pointers for `refuse`. So it is if that extension is asked for by name.

use ir::{Function, Instruction, Linkage, Opcode, Slot, Type, Value, ValueKind};
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use crate::analysis::Callee;
use crate::analysis::call_graph::calls_of;
use crate::analysis::call_graph::is_entry_point;
use crate::analysis::call_graph::{is_address_taken, takes_address};
use crate::pass::{Body, Emulates, Pass, Phase};
use crate::session::{Session, place_of};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Addresses of functions, to numbers, and indirect calls, to a switch",
    has_work: Some(has_work),
    emulates: Emulates::All("function pointers, as numbers and switches"),
    ..Pass::new("spirv-function-pointers", Phase::FrontEnds, Body::Module(run))
};

/// The distance between numbers. C++ keeps a flag in the lowest bit of a pointer to a member function.
const SPACING: u64 = 16;

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let functions = session.module.functions();
    let taken: Vec<_> =
        functions.iter().copied().filter(|&function| is_address_taken(session.analyses, function)).collect();
    if taken.is_empty() {
        return Ok(());
    }
    let calls: Vec<_> = functions
        .iter()
        .flat_map(|function| function.instructions())
        .filter(|&call| is_indirect(call))
        .collect();
    if !gives_numbers(session, &functions) {
        calls.into_iter().for_each(|call| call_known_choice(session, call));
        return Ok(());
    }
    let mut targets: FxHashMap<Type<'c>, Vec<_>> = FxHashMap::default();
    for (number, &function) in (1..).map(|position| session.size(position * SPACING)).zip(&taken) {
        replace_address(session, function, number);
        targets.entry(function.signature()).or_default().push((number, function));
    }
    let mut dispatchers = FxHashMap::default();
    for call in calls.into_iter().filter(|call| call.callee().is_none()) {
        let (signature, pointer) = (call.called_type(), call.called_value());
        let targets = targets.get(&signature).map_or(&[][..], Vec::as_slice);
        if signature.is_variadic() || targets.is_empty() && session.analyses.callees.may_be_indirect {
            continue;
        }
        if targets.is_empty() {
            // Such a call is mostly dead, like Rust's of a destructor that no type in the module has.
            let message = format!("this call traps: no function of type {signature} has its address taken");
            session.warn(Diagnostic::warning(message).at(place_of(call)));
        }
        let dispatcher =
            *dispatchers.entry(signature).or_insert_with(|| dispatcher(session, signature, targets));
        session.position_before(call);
        let arguments = [
            &call.arguments()[..],
            &[session.zext_or_trunc(session.to_bits(pointer), session.layout.size_type())],
        ]
        .concat();
        session.replace(call, *session.call(dispatcher, &arguments));
    }
    Ok(())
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

/// A module with kernels is run, not linked against, unless it imports something that could take an address.
fn is_whole_program<'c>(session: &Session<'c>, functions: &[Function<'c>]) -> bool {
    let is_import = |&function: &Function<'c>| {
        function.is_declaration()
            && !calls_of(function).is_empty()
            && matches!(session.analyses.callees.of(function), Callee::Ordinary)
    };
    functions.iter().any(|&function| is_entry_point(function)) && !functions.iter().any(is_import)
}

fn dispatcher<'c>(
    session: &Session<'c>,
    signature: Type<'c>,
    targets: &[(Value<'c>, Function<'c>)],
) -> Function<'c> {
    let parameters = [&signature.parameters()[..], &[session.layout.size_type()]].concat();
    let function =
        session.module.add_function("spirv.dispatch", signature.result().function(&parameters, false));
    function.set_kernel(false);
    function.set_linkage(Linkage::Internal);
    let mut arguments: Vec<_> = function.parameters().collect();
    let (number, entry) = (arguments.pop().expect("the number"), function.add_block("entry"));
    let case = |&(number, target): &(Value<'c>, Function<'c>)| {
        let block = function.add_block("");
        session.position_at_end(block);
        session.return_call(target, &arguments);
        (number, block)
    };
    let (cases, unknown): (Vec<_>, _) = (targets.iter().map(case).collect(), function.add_block("unknown"));
    session.position_at_end(unknown);
    session.intrinsic("trap", &[], &[]);
    session.unreachable();
    session.position_at_end(entry);
    session.switch(number, unknown, &cases);
    function
}

fn has_work<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> bool {
    let functions = session.module.functions();
    functions.iter().any(|&function| is_address_taken(session.analyses, function))
        && gives_numbers(session, &functions)
}

fn gives_numbers<'c>(session: &Session<'c>, functions: &[Function<'c>]) -> bool {
    !session.config.target.prefers(module::extension::FUNCTION_POINTERS)
        && is_whole_program(session, functions)
}

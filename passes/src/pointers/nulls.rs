//! Keeps private and local variables away from address 0 where the program could mistake them for null.
//!
//! ```text
//! %a = alloca i32                  %padded = alloca <{ [4 x i8], i32 }>
//! icmp eq ptr %p, null        →    %a = getelementptr <{ [4 x i8], i32 }>, ptr %padded, i32 0, i32 1
//! ```
//!
//! In LLVM IR null has no bit set, so programs make it with `memset` and test it as an integer. On Mesa OpConstantNull
//! has every bit set in these two spaces, and the first variable is at 0. So the emitter writes null as the integer 0,
//! and this pads the variables whose addresses may be compared with it, become integers, or go out of sight.

use builtins::space::{LOCAL, PRIVATE};
use ir::{Function, Global, Instruction, Linkage, Opcode, Type, Value, ValueKind};
use module::Error;
use module::spirv::{MemorySemantics, Op, Scope};
use rustc_hash::FxHashSet;

use crate::analysis::Facts;
use crate::analysis::call_graph::is_entry_point;
use crate::analysis::dependencies::mentioned_by;
use crate::analysis::pointer_flow::{Flow, Node, is_own_variable};
use crate::analysis::{Analyses, Callee};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Private and local variables that could be mistaken for null, away from address 0",
    only_if: |config| config.target.has_quirk(module::Quirk::NullIsNotZero),
    looks_at: &[Trigger::Typed(
        &[
            Opcode::Store,
            Opcode::PtrToInt,
            Opcode::PtrToAddr,
            Opcode::ICmp,
            Opcode::InsertValue,
            Opcode::Call,
        ],
        Facts::OWN_NULL,
        |site| !shown_by(site.analyses, site.instruction).is_empty(),
    )],
    has_work: Some(has_work),
    ..Pass::new("spirv-null-pointers", Phase::Finish, Body::Module(run))
};

/// The pointers whose bits `user` may see, or let others see.
fn shown_by<'c>(analyses: &Analyses<'c>, user: Instruction<'c>) -> ir::List<Value<'c>> {
    let shown = match user.opcode() {
        Opcode::Store | Opcode::PtrToInt | Opcode::PtrToAddr => 0..1,
        Opcode::ICmp | Opcode::InsertValue => 0..2,
        Opcode::Call => {
            let is_import = |callee: Function<'c>| {
                callee.is_declaration() && matches!(analyses.callees.of(callee), Callee::Ordinary)
            };
            0..if user.callee().is_none_or(is_import) { user.operand_count() - 1 } else { 0 }
        }
        _ => 0..0,
    };
    let is_offset =
        |pointer: &Value<'c>| pointer.ty().is_pointer() && matches!(pointer.ty().space(), PRIVATE | LOCAL);
    shown.map(|position| user.operand(position)).filter(is_offset).collect()
}

fn has_work<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> bool {
    let origins = at_risk(session, work);
    origins.iter().any(|&origin| origin.operation() == Some(Opcode::Alloca) || origin.as_global().is_some())
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let origins = at_risk(session, work);
    if origins.is_empty() {
        return Ok(());
    }
    session
        .module
        .variables()
        .into_iter()
        .filter(|old| origins.contains(old))
        .for_each(|old| pad_local(session, old));
    for function in session.module.functions().into_iter().filter(|function| !function.is_declaration()) {
        let is_exposed =
            |alloca: &Instruction<'c>| alloca.opcode() == Opcode::Alloca && origins.contains(alloca);
        let mut variables: Vec<_> = function.entry().instructions().filter(is_exposed).collect();
        let parameters =
            (0..).zip(function.parameters()).filter(|(_, parameter)| origins.contains(parameter));
        let (copied, passed): (Vec<_>, Vec<_>) =
            parameters.partition(|&(_, parameter)| is_own_variable(parameter));
        variables.extend(copied.into_iter().map(|(position, _)| session.copy_parameter(function, position)));
        variables.into_iter().for_each(|alloca| pad_private(session, alloca));
        if function.is_kernel() && !passed.is_empty() {
            occupy_start_of_local_memory(session, function);
        }
    }
    Ok(())
}

/// The variables and parameters whose addresses may be 0, and must not be.
fn at_risk<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> FxHashSet<Value<'c>> {
    let flow = Flow::default();
    let mut origins: FxHashSet<_> = flow.origins(exposed(session, &flow, work)).into_iter().collect();
    origins.extend(session.module.variables().into_iter().flat_map(mentioned_by).map(|variable| *variable));
    let is_program = session.module.functions().into_iter().any(is_entry_point);
    origins.retain(|&origin| match (origin.as_instruction(), origin.as_global()) {
        (Some(source), _) => source.opcode() == Opcode::Alloca && !is_padded(origin, source.allocated_type()),
        (_, Some(variable)) => {
            let is_ours =
                !variable.is_declaration() && (is_program || variable.linkage() == Linkage::Internal);
            origin.ty().space() == LOCAL && is_ours && !is_padded(origin, variable.value_type())
        }
        _ => origin.as_parameter().is_some(),
    });
    origins
}

/// Whether a variable is used only from its second member on.
fn is_padded<'c>(variable: Value<'c>, contents: Type<'c>) -> bool {
    let skips_room = |user: Value<'c>| {
        user.operation() == Some(Opcode::GetElementPtr)
            && user.source_type() == contents
            && user.operands().skip(1).map(Value::as_uint).eq([Some(0), Some(1)])
    };
    contents.kind() == ir::TypeKind::Struct
        && contents.is_packed()
        && variable.users().into_iter().filter(|user| user.is_used()).all(skips_room)
        && variable.users().into_iter().all(|user| !user.ty().is_void())
}

/// The pointers of `work` that must differ from null in their bits.
fn exposed<'c>(session: &Session<'c>, flow: &Flow<'c>, work: &[Instruction<'c>]) -> Vec<Value<'c>> {
    let (mut exposed, mut compared) = (Vec::new(), Vec::new());
    for &user in work {
        match (user.opcode(), &shown_by(session.analyses, user)[..]) {
            (Opcode::ICmp, &[left, right]) => {
                // Pointers are ordered only within one variable.
                let may_differ = user.int_predicate().is_equality() || left.is_zero() || right.is_zero();
                compared.extend(may_differ.then_some([(left, right), (right, left)]).into_iter().flatten());
            }
            (Opcode::Store, _) if flow.destination(user, 0).is_some() => {}
            (Opcode::PtrToInt | Opcode::PtrToAddr, _) if user.users().into_iter().all(hides_address) => {}
            (_, pointers) => exposed.extend(pointers),
        }
    }
    let others: Vec<_> = compared.iter().map(|&(_, other)| Node::Value(other)).collect();
    let may_be_null = flow.spread(&others, |node, has_sources| match node {
        Node::Value(origin) if !has_sources || flow.is_open_parameter(origin) => {
            let is_passed = origin.as_parameter().is_some_and(|(function, _)| function.is_kernel());
            u32::from(!is_own_variable(origin) && !is_passed && origin.kind() != ValueKind::Variable)
        }
        _ => 0,
    });
    compared.retain(|&(_, other)| may_be_null[&Node::Value(other)] != 0);
    exposed.extend(compared.into_iter().map(|(pointer, _)| pointer));
    exposed
}

/// A test of alignment and the distance between two pointers come out the same wherever the variable is.
fn hides_address(user: Value<'_>) -> bool {
    const MOST_ALIGNMENT: u64 = 1 << 12;
    match user.operation() {
        Some(Opcode::And) => user.operand(1).as_uint().is_some_and(|mask| mask < MOST_ALIGNMENT),
        Some(Opcode::Sub) => user.operands().all(|term| term.operation() == Some(Opcode::PtrToInt)),
        _ => false,
    }
}

/// The type of a variable with room in front, and the indices that lead to its contents.
fn padded<'c>(session: &Session<'c>, contents: Type<'c>, alignment: u32) -> (Type<'c>, [Value<'c>; 2]) {
    let room = session.int(8).array(alignment.into());
    (session.context.structure(&[room, contents], true), [session.i32(0), session.i32(1)])
}

fn pad_private<'c>(session: &Session<'c>, old: Instruction<'c>) {
    let (ty, path) = padded(session, old.allocated_type(), old.alignment());
    session.position_before(old);
    // With a count, the room is that of the first element, and the contents run on into the others.
    let variable = session.alloca(ty, Some(old.operand(0)), old.alignment());
    session.replace(old, session.gep(ty, *variable, &path, true));
}

fn pad_local<'c>(session: &Session<'c>, old: Global<'c>) {
    let alignment = old.alignment().unwrap_or(session.layout.alignment(old.value_type()));
    let (ty, path) = padded(session, old.value_type(), alignment);
    let new = old.successor(ty, LOCAL);
    new.set_initializer(ty.undef());
    new.set_alignment(alignment);
    new.set_linkage(Linkage::Internal);
    session.replace_global(old, new.constant_gep(ty, &path));
}

/// The local memory that the host passes comes after the kernel's own variables. An atomic keeps this one alive.
fn occupy_start_of_local_memory<'c>(session: &Session<'c>, kernel: Function<'c>) {
    let word = session.int(32);
    let variable = session.module.add_variable("spirv.first", word, LOCAL);
    variable.set_initializer(word.undef());
    variable.set_linkage(Linkage::Internal);
    session.position_after_variables(kernel);
    let [scope, order] =
        [Scope::Workgroup as u32, MemorySemantics::RELAXED.bits()].map(|own| session.i32(own));
    session.spirv_on(Op::AtomicIAdd, word, word, &[*variable, scope, order, word.uint(1)]);
}

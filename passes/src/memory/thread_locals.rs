//! Gives each work-item its own copy of the thread-local variables, in its kernel's private memory.
//!
//! ```text
//! @count = thread_local global i32 5
//! define void @f() { load @count }     →   define void @f(ptr %own) { load %own }
//!                                          and in the kernel:  %own = alloca;  store 5, %own
//! ```
//!
//! The copies start afresh in each launch.

use builtins::space::{GENERIC, GLOBAL, PRIVATE};
use ir::{Function, Global, Instruction, Linkage, Opcode, Value};
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use crate::analysis::call_graph::functions_reaching;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Session, instruction_users, place_of, place_of_global};
use crate::support::threading::{close, hand_down};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Thread-local variables, to private memory that each kernel hands down",
    triggers: &[Trigger::Variable(|_, variable| variable.is_thread_local())],
    emulates: Emulates::All("thread-local variables, in private memory"),
    prepared_by: Some("spirv-constant-expressions"),
    ..Pass::new("spirv-thread-locals", Phase::FrontEnds, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let mut variables = session.module.variables();
    variables.retain(|variable| variable.is_thread_local());
    if variables.is_empty() {
        return Ok(());
    }
    let (mut placed, mut bytes, mut strictest) = (Vec::new(), 0u64, 4);
    for &variable in variables.iter().filter(|variable| variable.is_referenced()) {
        let is_own = !variable.users().into_iter().any(Value::is_constant);
        let contents = variable.initializer().filter(|_| is_own).ok_or_else(|| {
            let cause = "a thread-local variable must be defined in its module, and be in no initializer";
            Diagnostic::unsupported(cause).at(place_of_global(variable))
        })?;
        let alignment = variable.alignment().unwrap_or(session.layout.alignment(contents.ty()));
        let offset = bytes.next_multiple_of(alignment.into());
        (bytes, strictest) = (offset + session.layout.size(contents.ty()), strictest.max(alignment));
        placed.push((variable, model_of(session, variable, contents, alignment), offset, alignment));
    }
    let users: Vec<_> = placed.iter().flat_map(|entry| instruction_users(*entry.0)).collect();
    let functions = functions_reaching(session.module, &users);
    close(session, &functions, "a thread-local variable")?;
    let holders = hand_down(session, &functions, &[session.context.pointer(PRIVATE)], |kernel| {
        let own = session.variable(kernel, session.int(32).array(bytes.div_ceil(4).max(1)), strictest);
        for &(_, model, offset, alignment) in &placed {
            let size = session.size(session.layout.size(model.value_type()));
            session.memcpy((session.offset_by(own, offset), alignment), (*model, alignment), size);
        }
        vec![own]
    });
    let blocks: FxHashMap<_, _> = holders.values().map(|holder| (holder.function, holder.state[0])).collect();
    for &(variable, _, offset, _) in &placed {
        for function in
            crate::analysis::call_graph::functions_of(session.module, &instruction_users(*variable))
        {
            let block = blocks[&function];
            match block.as_instruction() {
                Some(_) => _ = session.position_after_variables(function),
                None => session.position_at_start(function),
            }
            redirect(session, function, *variable, session.offset_by(block, offset))?;
        }
    }
    variables.into_iter().for_each(|variable| session.module.erase_global(variable));
    Ok(())
}

/// A constant that holds the first value of `variable`.
fn model_of<'c>(
    session: &Session<'c>,
    variable: Global<'c>,
    contents: Value<'c>,
    alignment: u32,
) -> Global<'c> {
    let model = session.module.add_variable(&format!("{}.first", variable.name()), contents.ty(), GLOBAL);
    model.set_initializer(contents);
    model.set_read_only(true);
    model.set_linkage(Linkage::Internal);
    model.set_alignment(alignment);
    model
}

/// Has `function` use the private pointer `new` for `old`, whose type may say that it is global.
fn redirect<'c>(
    session: &Session<'c>,
    function: Function<'c>,
    old: Value<'c>,
    new: Value<'c>,
) -> Result<(), Diagnostic> {
    let is_general = matches!(old.ty().space(), PRIVATE | GENERIC);
    let mut moved =
        FxHashMap::from_iter([(old, if is_general { session.reinterpret(new, old.ty()) } else { new })]);
    let mut superseded = Vec::new();
    for user in
        function.reverse_post_order().into_iter().flat_map(ir::Block::instructions).collect::<Vec<_>>()
    {
        if !user.operands().any(|operand| moved.contains_key(&operand)) {
            continue;
        }
        let operands: Vec<_> =
            user.operands().map(|given| moved.get(&given).copied().unwrap_or(given)).collect();
        let intrinsic = user.callee().and_then(Function::intrinsic_name);
        let is_only_address =
            |position| (0..).zip(user.operands()).all(|(at, it)| moved.contains_key(&it) == (at == position));
        session.position_before(user);
        match user.opcode() {
            _ if intrinsic == Some("threadlocal.address") && is_general => session.replace(user, operands[0]),
            _ if intrinsic == Some("threadlocal.address") => _ = moved.insert(*user, operands[0]),
            _ if is_general => {
                (0..).zip(operands).for_each(|(position, operand)| user.set_operand(position, operand))
            }
            Opcode::GetElementPtr => _ = moved.insert(*user, *session.copy_with(user, &operands, new.ty())),
            Opcode::AddrSpaceCast => session.replace(user, session.reinterpret(operands[0], user.ty())),
            Opcode::Store if is_only_address(1) => {
                session.replace(user, *session.copy_with(user, &operands, user.ty()))
            }
            Opcode::Load | Opcode::AtomicRmw | Opcode::CmpXchg if is_only_address(0) => {
                session.replace(user, *session.copy_with(user, &operands, user.ty()))
            }
            _ if let Some(name) = intrinsic.filter(|_| user.ty().is_void())
                && let Some(call) =
                    session.intrinsic_like(user, name, user.ty(), &operands[..operands.len() - 1]) =>
            {
                session.replace(user, call)
            }
            _ => return Err(stays_global(user)),
        }
        superseded.extend(moved.contains_key(&*user).then_some(user));
    }
    // A phi comes before what flows back into it.
    if let Some(phi) = superseded.iter().flat_map(|old| old.users()).find(|user| !moved.contains_key(user)) {
        return Err(stays_global(phi.as_instruction().expect("a user of an instruction")));
    }
    superseded.into_iter().rev().for_each(|old| session.module.erase(old));
    Ok(())
}

fn stays_global(user: Instruction<'_>) -> Diagnostic {
    Diagnostic::unsupported("a thread-local variable is private, but its address is used as a global pointer")
        .with_help("cast the address to a generic pointer first")
        .at(place_of(user))
}

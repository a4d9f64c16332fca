//! Hands a work-item's own state from its kernel down to the functions that need it, as more parameters.
//!
//! SPIR-V has no variable that is private to a work-item and seen by all functions.

use ir::{Function, Instruction, Linkage, Opcode, Slot, Type, Value};
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use crate::analysis::call_graph::{has_kernel, is_address_taken};
use crate::session::{Session, place_of_global};

/// A function whose body has the state.
pub(crate) struct Holder<'c> {
    pub(crate) function: Function<'c>,
    pub(crate) state: Vec<Value<'c>>,
}

/// `functions` must hold all their callers. `begin` makes the state at the start of each function that is entered from
/// outside: a kernel, or the wrapper that keeps an export's signature. Returns what has become of each function.
pub(crate) fn hand_down<'c>(
    session: &Session<'c>,
    functions: &[Function<'c>],
    types: &[Type<'c>],
    mut begin: impl FnMut(Function<'c>) -> Vec<Value<'c>>,
) -> FxHashMap<Function<'c>, Holder<'c>> {
    let mut holders = FxHashMap::default();
    for &old in functions {
        ["memory", "speculatable"].iter().for_each(|promise| old.remove_attribute(Slot::Function, promise));
        let holder = if old.is_kernel() {
            session.position_after_variables(old);
            Holder { function: old, state: begin(old) }
        } else {
            let function = session.with_more_parameters(old, types);
            function.set_linkage(Linkage::Internal);
            Holder { function, state: function.parameters().skip(old.parameters().count()).collect() }
        };
        holders.insert(old, holder);
    }
    for Holder { function, state } in functions.iter().map(|old| &holders[old]) {
        for call in function.instructions().collect::<Vec<_>>() {
            let Some(callee) = call.callee().and_then(|callee| holders.get(&callee)) else { continue };
            session.position_before(call);
            let new = session.call_like(call, callee.function, &[&call.arguments()[..], state].concat());
            new.remove_attribute(Slot::Function, "memory");
            session.replace(call, *new);
        }
    }
    for &old in functions.iter().filter(|old| !old.is_kernel()) {
        let new = holders[&old].function;
        if old.linkage() == Linkage::Internal && !old.is_referenced() {
            new.take_name(old.value());
            session.module.erase_global(*old);
            continue;
        }
        new.set_name(&format!("{}.inner", old.name()));
        session.position_at_end(old.add_block("entry"));
        let end = session.unreachable();
        session.position_before(end);
        let state = begin(old);
        session.position_before(end);
        session.return_call(new, &old.parameters().chain(state).collect::<Vec<_>>());
        session.module.erase(end);
    }
    holders
}

/// For state that only a kernel can make, so that no function that needs it can be entered from outside. `what` says
/// what they use.
pub(crate) fn close<'c>(session: &Session<'c>, functions: &[Function<'c>], what: &str) -> Result<(), Error> {
    let is_program = has_kernel(session.module);
    for &function in functions.iter().filter(|function| !function.is_kernel()) {
        let cause =
            format!("{} uses {what}, so only the kernels of its own module can call it", function.name());
        let advised = |said: Diagnostic| {
            said.with_help("link the program's modules in one compile").at(place_of_global(*function))
        };
        if !is_program || is_address_taken(session.analyses, function) {
            return Err(advised(Diagnostic::unsupported(cause)).into());
        }
        if !function.is_discardable() {
            session.warn(advised(Diagnostic::warning(cause)));
        }
        function.set_linkage(Linkage::Internal);
    }
    Ok(())
}

/// Puts `new` in the place of the variable that `alloca` makes. Markers of its lifetime take nothing but an alloca.
pub(crate) fn replace_variable<'c>(session: &Session<'c>, alloca: Instruction<'c>, new: Value<'c>) {
    for user in alloca.users().into_iter().filter_map(Value::as_instruction) {
        let name = user.callee().and_then(Function::intrinsic_name);
        if user.opcode() == Opcode::Call && name.is_some_and(|name| name.starts_with("lifetime.")) {
            session.module.erase(user);
        }
    }
    alloca.replace_uses(new);
    session.module.erase(alloca);
}

//! Moves private and local variables into arrays of words. A shader has no pointers into that memory that it can cast,
//! choose among or store.
//!
//! ```text
//! %a = alloca [8 x float]                         %a = inttoptr (the array's number << 32 | its place there)
//! %p = getelementptr float, ptr %a, i64 %i    →   %e = call ptr @spirv.vulkan.element(i32 %i)
//! load float, ptr %p                              bitcast (load i32, ptr %e)
//! ```
//!
//! `classes` finds the variables that one pointer may point into. Each such class gets an array, so that a varying
//! index into one keeps no other out of registers. `layout` places the variables, and `elements` rewrites the accesses.

mod classes;
mod elements;
mod layout;

use builtins::friendly::Friendly;
use builtins::space::{LOCAL, PRIVATE};
use ir::{Function, Instruction, Opcode, Value};
use module::table::Class as Family;
use module::{Diagnostic, Error};
use rustc_hash::{FxHashMap, FxHashSet};

use self::classes::{Classes, address_of, is_in};
use crate::analysis::call_graph::{functions_called_from, functions_reaching, is_entry_point};
use crate::analysis::dependencies::post_order;
use crate::analysis::{Callee, accessing};
use crate::memory::atomics;
use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::{Rewrite, Session, place_of_global};
use crate::support::reach::drop_unreached;

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: private and local variables, to arrays of words, and accesses to them, to elements",
    triggers: &[
        Trigger::Opcode(&[Opcode::Alloca], |_| true),
        Trigger::Opcode(&[Opcode::Load, Opcode::Store], needs_array),
        Trigger::Core(|site, form| form.row.class == Family::Atomic && needs_array(site)),
        Trigger::Variable(|_, variable| variable.ty().space() == LOCAL),
        Trigger::Function(|_, function| local_arguments(function).any(Value::is_used)),
    ],
    splits_values: false,
    ..super::pass("spirv-vulkan-arrays", Phase::Vulkan, Body::Module(run))
};

fn needs_array(site: &Site<'_, '_>) -> bool {
    address_of(site.analyses, site.instruction)
        .is_some_and(|address| is_in(address, PRIVATE) || is_in(address, LOCAL))
}

fn local_arguments(function: Function<'_>) -> impl Iterator<Item = Value<'_>> {
    function.parameters().filter(move |&parameter| function.is_kernel() && is_in(parameter, LOCAL))
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    // A function whose last call has gone belongs to no kernel, and so to no array.
    drop_unreached(session, &[]);
    for functions in separate_kernels(session) {
        lower(session, &functions, LOCAL)?;
    }
    for variable in session.module.variables().into_iter().filter(|variable| variable.ty().space() == LOCAL) {
        if variable.is_referenced() {
            let fault = Diagnostic::unsupported(
                "on Vulkan the address of a local variable cannot be in an initializer",
            );
            return Err(fault.with_help("store it in a kernel").at(place_of_global(variable)).into());
        }
        session.module.erase_global(variable);
    }
    let mut functions = functions_called_from(&session.module.functions());
    functions.retain(|function| !function.is_declaration());
    Ok(lower(session, &functions, PRIVATE)?)
}

/// For each kernel that uses local memory, the functions that do so for it alone, with the kernel last. Local memory is
/// scarce, so a kernel must not pay for the variables of another.
fn separate_kernels<'c>(session: &Session<'c>) -> Vec<Vec<Function<'c>>> {
    let all = session.module.functions();
    let mentions =
        |user: &Instruction<'c>| is_in(**user, LOCAL) || user.operands().any(|operand| is_in(operand, LOCAL));
    let users: Vec<_> = all.iter().filter_map(|function| function.instructions().find(mentions)).collect();
    let mut involved = FxHashSet::from_iter(functions_reaching(session.module, &users));
    let kernels: Vec<_> =
        all.into_iter().filter(|own| is_entry_point(*own) && involved.contains(own)).collect();
    let mut taken = FxHashSet::default();
    let mut separate = |kernel| {
        let mut own = FxHashMap::default();
        post_order(&[kernel], |caller: Function<'c>| {
            let mut callees = Vec::new();
            for call in caller.instructions() {
                let Some(callee) = call.callee().filter(|callee| involved.contains(callee)) else { continue };
                let copy = *own.entry(callee).or_insert_with(|| {
                    if taken.contains(&callee) { session.duplicate(callee) } else { callee }
                });
                taken.insert(copy);
                involved.insert(copy);
                call.set_operand(call.operand_count() - 1, copy.value());
                callees.push(copy);
            }
            callees
        })
    };
    kernels.into_iter().map(&mut separate).collect()
}

/// `functions` have each callee before its callers.
fn lower<'c>(session: &Session<'c>, functions: &[Function<'c>], space: u32) -> Result<(), Diagnostic> {
    let mut found = Classes::find(session, functions, space);
    if widen_atomics(session, &found)? {
        found = Classes::find(session, functions, space);
    }
    let (mut arrays, mut places, depths) = (Vec::new(), FxHashMap::default(), layout::depths(functions));
    for (number, class) in (1u64..).zip(&found.classes) {
        let placed = layout::place(session, class, element_bytes(session, class, space), &depths)?;
        arrays.push(placed.array);
        places.extend(placed.starts.into_iter().map(|(variable, start)| (variable, (number, start))));
    }
    // Each function gets one instruction for the address of each variable that it mentions.
    let (mut addresses, mut starts) = (FxHashMap::default(), FxHashMap::default());
    for &(user, position, variable) in &found.mentions {
        let (number, start) = &places[&variable];
        let address = *addresses.entry((variable, user.function())).or_insert_with(|| {
            session.position_at_start(user.function());
            let address = session.add(
                session.size(number << 32),
                session.zext_or_trunc(start.build(session), session.int(64)),
            );
            session.materialize(session.bits_as(address, variable.ty()))
        });
        starts.insert(address, start);
        user.set_operand(position, address);
    }
    for (array, class) in arrays.iter().zip(&found.classes) {
        elements::rewrite(session, array, &starts, space, &class.accesses);
    }
    for variable in found.classes.iter().flat_map(|class| &class.variables) {
        variable.as_instruction().inspect(|&alloca| session.module.erase(alloca));
    }
    // Recorded, the steps are erased once nothing uses them.
    found.steps.into_iter().for_each(|step| session.record(step));
    Ok(())
}

/// An atomic works on whole elements. Else they are words, unless all accesses are narrower or all are wider.
fn element_bytes<'c>(session: &Session<'c>, class: &classes::Class<'c>, space: u32) -> u32 {
    let (mut least, mut most, mut atomic) = (8, 1, None);
    for &access in &class.accesses {
        if access.opcode() == Opcode::Call {
            atomic = atomic.max(Some(atomics::called_type(access).bits() / 8));
        } else {
            let bytes = session.layout.size(accessing::accessed_type(access).scalar()) as u32;
            (least, most) = (least.min(bytes).min(access.alignment()), most.max(bytes));
        }
    }
    atomic.unwrap_or(match (least, most) {
        (8, _) => 8,
        (_, 4..) => 4,
        // Work-items share local memory, so a store to part of an element would need atomics.
        _ if space == LOCAL => least,
        _ => most,
    })
}

/// Rewrites the atomics that are narrower than the elements of their array, or are on floats. Returns whether there were any.
fn widen_atomics<'c>(session: &Session<'c>, found: &Classes<'c>) -> Result<bool, Diagnostic> {
    let mut has_changed = false;
    for class in &found.classes {
        let word = session.int(8 * element_bytes(session, class, LOCAL));
        for &call in &class.accesses {
            let Some(Callee::Friendly(Friendly::Core { form, .. }, _)) =
                session.analyses.callees.called_by(call)
            else {
                continue;
            };
            if atomics::called_type(call) != word {
                session.position_before(call);
                match atomics::rewrite_call(session, form, call, Some(word))? {
                    Rewrite::Replace(value) => session.replace(call, value),
                    _ => session.module.erase(call),
                }
                has_changed = true;
            }
        }
    }
    Ok(has_changed)
}

//! Defines the imports that a run-time library would supply, since a driver has none.
//!
//! ```text
//! declare float @sinf(float)   →   define internal float @sinf.import(float %x) { __spirv_ocl_sin(%x) }
//! declare ptr @malloc(i64)     →   define internal ptr @malloc.import(i64 %n) { the routine in library/heap.ll }
//! ```
//!
//! The import keeps its types, and calls the routine, which has C's. `names` says which routine an import
//! is, `math` builds those of libm, and `library` loads the others from IR text.

mod guards;
pub(crate) mod library;
mod math;
mod names;

use ir::{Function, Global, Instruction, Linkage, Opcode, Slot, Type};
use module::Error;

use self::library::Wish;
use crate::analysis::call_graph::calls_of;
use crate::analysis::{Facts, imports};
use crate::pass::{Body, Pass, Phase};
use crate::session::Session;
use crate::support::addresses::base_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Imports such as `sinf`, `strlen` and `malloc`, to routines of the run-time library",
    only_if: |config| config.program.links_runtime,
    has_work: Some(has_work),
    ..Pass::new("spirv-runtime", Phase::Cleanup, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    session
        .module
        .functions()
        .into_iter()
        .filter(|&own| is_idle_panic(own))
        .for_each(|own| trap(session, own));
    let (mut wishes, mut wanted_by) = (Vec::new(), Vec::new());
    for import in imports(session.module, session.analyses) {
        match import.as_function() {
            None if names::is_abi_variable(&import.name()) => define_variable(session, import),
            None => {}
            Some(import) if let Some(routine) = math::build(session, import) => {
                stand_in(session, import, routine)
            }
            Some(import) => {
                let Some(wish) = wish_for(session, import) else { continue };
                wishes.push(wish);
                wanted_by.push(import);
            }
        }
    }
    // Every class with a virtual destructor mentions `delete`, which alone is no reason for a heap.
    if !wishes.iter().any(Wish::allocates) {
        wishes
            .iter_mut()
            .filter(|wish| wish.name == "free")
            .for_each(|wish| wish.name = "spirv.nothing".into());
    }
    for (import, routine) in wanted_by.into_iter().zip(library::load(session, &wishes)?) {
        if import.name() == guards::ACQUIRE {
            guards::add_waits(session, import)?;
        }
        stand_in(session, import, routine);
    }
    Ok(())
}

fn has_work<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> bool {
    imports(session.module, session.analyses).into_iter().any(|import| match import.as_function() {
        Some(import) => math::knows(import) || wish_for(session, import).is_some(),
        None => names::is_abi_variable(&import.name()),
    })
}

/// Whether the first parameter says where the result goes. Clang says so only in its calls of helpers.
fn stores_result(import: Function<'_>) -> bool {
    let first = Slot::Parameter(0);
    import.parameters().next().is_some()
        && (import.has_attribute(first, "sret")
            || calls_of(import).iter().any(|call| call.has_attribute(first, "sret")))
}

/// The parameters that C gives an import, without one for its result.
fn own_parameters(import: Function<'_>) -> Vec<Type<'_>> {
    let skipped = usize::from(stores_result(import));
    import.signature().parameters().into_iter().skip(skipped).collect()
}

/// `None` for a function that is the user's own, by its name or by its parameters.
fn wish_for<'c>(session: &Session<'c>, import: Function<'c>) -> Option<Wish> {
    let (name, parameters) = (import.name(), own_parameters(import));
    let other_name = names::routine_for(session, import, &name);
    let routine = other_name.unwrap_or(&name);
    let pointers: Vec<_> = parameters.iter().map(|ty| ty.is_pointer()).collect();
    // C without prototypes says nothing of the parameters.
    let is_unstated = parameters.is_empty() && import.signature().is_variadic();
    let fits = library::pointer_parameters(routine)
        .is_some_and(|own| own == pointers || is_unstated || other_name.is_some());
    let is_plain = !session.analyses.types.of(import.signature()).intersects(Facts::HANDLE | Facts::REFUSED);
    let spaces = parameters.iter().filter(|ty| ty.is_pointer()).map(|ty| ty.space());
    (fits && is_plain).then(|| Wish::new(routine, spaces))
}

/// Replaces `import` by a function that calls `routine`.
fn stand_in<'c>(session: &Session<'c>, import: Function<'c>, routine: Function<'c>) {
    // Each call of it has types of its own, to which `call_signatures` fits it.
    if import.signature().is_variadic() {
        return session.replace_global(*import, routine.value());
    }
    let function = import.sibling(import.signature());
    // A driver may turn a built-in into a call of C's function by that name, which must not be this one.
    function.set_name(&format!("{}.import", import.name()));
    session.replace_global(*import, function.value());
    function.set_linkage(Linkage::Internal);
    session.position_at_end(function.add_block("entry"));
    let mut arguments: Vec<_> = function.parameters().collect();
    let result_at = stores_result(function).then(|| arguments.remove(0));
    let result = *session.call_converting(routine, &arguments);
    result_at.filter(|_| !result.ty().is_void()).inspect(|&address| _ = session.store(result, address, 1));
    session.return_as(result, function.signature().result());
}

/// Two words stand before the address point of a vtable.
fn define_variable<'c>(session: &Session<'c>, import: Global<'c>) {
    let contents = session.layout.size_type().array(3);
    let variable = import.successor(contents, import.ty().space());
    variable.set_initializer(contents.zero());
    variable.set_linkage(Linkage::Internal);
    variable.set_read_only(true);
    session.replace_global(import, *variable);
}

/// Whether it is one of Rust's panics with a handler such as `loop {}` inside, which would hang the device.
fn is_idle_panic(function: Function<'_>) -> bool {
    let is_idle = |step: Instruction<'_>| match step.opcode() {
        Opcode::Store => base_of(step.address()).operation() == Some(Opcode::Alloca),
        Opcode::Call => step.callee().and_then(Function::intrinsic_name).is_some_and(|name| {
            name.starts_with("lifetime.") || name.starts_with("dbg.") || name == "sideeffect"
        }),
        _ => !step.has_side_effects(),
    };
    !function.is_declaration()
        && function.has_attribute(Slot::Function, "noreturn")
        && names::is_of_rust(&function.name())
        && function.instructions().all(is_idle)
}

fn trap<'c>(session: &Session<'c>, function: Function<'c>) {
    session.module.erase_blocks(&function.blocks().collect::<Vec<_>>());
    session.position_at_end(function.add_block("entry"));
    session.trap();
}

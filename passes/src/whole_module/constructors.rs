//! Runs global constructors at compile time where LLVM can, and turns the others and the destructors into the kernels
//! that SPIR-V has for them.
//!
//! ```text
//! @llvm.global_ctors = [{ i32 200, ptr @late, … }, { i32 100, ptr @early, … }]
//! →
//! define spir_kernel void @spirv_initializer() { call void @early()  call void @late()  ret void }
//! !spirv.ExecutionMode = !{!{ptr @spirv_initializer, i32 33}}
//! ```
//!
//! A lone constructor that is a kernel already, as C++ for OpenCL writes it, keeps its name for the host, even if
//! nothing is left for it to do.

use ir::{Function, Global, Instruction, Metadata};
use module::spirv::ExecutionMode;
use module::{Diagnostic, Error, Version};

use crate::pass::{Body, Pass, Phase};
use crate::session::{Session, place_of_global};
use crate::support::addresses::base_of;
use crate::support::reach::drop_unreached;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Global constructors, to the values that they store; others and destructors, to Initializer and \
        Finalizer kernels",
    has_work: Some(|session, _| LISTS.iter().any(|row| session.module.variable_named(row.0).is_some())),
    ..Pass::new("spirv-constructors", Phase::FrontEnds, Body::Module(run))
};

/// Khronos's reader, and so Intel's driver, would take a leading `spirv.` off a kernel's name.
const LISTS: [(&str, &str, ExecutionMode); 2] = [
    ("llvm.global_ctors", "spirv_initializer", ExecutionMode::Initializer),
    ("llvm.global_dtors", "spirv_finalizer", ExecutionMode::Finalizer),
];

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let mut has_evaluated = false;
    for list in session.module.variables() {
        let Some(&(_, name, mode)) = LISTS.iter().find(|row| row.0 == list.name()) else { continue };
        let mut functions = by_priority(list);
        if functions.iter().any(|function| function.parameters().next().is_some()) {
            return Err(Diagnostic::invalid("a constructor or destructor cannot take arguments")
                .at(place_of_global(list))
                .into());
        }
        if mode == ExecutionMode::Finalizer {
            functions.reverse();
        }
        session.module.erase_global(list);
        if mode == ExecutionMode::Initializer {
            let evaluated = functions.iter().take_while(|function| evaluate(session, **function)).count();
            functions.drain(..evaluated);
            has_evaluated = evaluated > 0;
        }
        let kernel = match functions[..] {
            [] => continue,
            [only] if only.is_kernel() && !only.is_declaration() => only,
            _ => kernel_calling(session, name, &functions),
        };
        if session.config.target.max_version >= Version::V1_1 {
            let node =
                session.context.metadata_node(&[kernel.value(), session.i32(mode as u32)].map(Metadata::of));
            session.module.add_named_metadata("spirv.ExecutionMode", &[node]);
        }
        let warning = Diagnostic::warning(format!(
            "the module's {mode:?} is the kernel {}, which many drivers do not run",
            kernel.name()
        ));
        let when = if mode == ExecutionMode::Initializer { "before" } else { "after" };
        session.warn(
            warning.with_help(format!("enqueue it once, with one work-item, {when} all other kernels")),
        );
    }
    if has_evaluated {
        drop_unreached(session, &[]);
    }
    Ok(())
}

/// Returns whether the variables now start as `constructor` would leave them.
fn evaluate<'c>(session: &Session<'c>, constructor: Function<'c>) -> bool {
    // Each launch gets local memory afresh.
    let is_done = !constructor.is_referenced() && constructor.evaluate(builtins::space::LOCAL);
    if is_done && constructor.is_kernel() {
        session.module.erase_blocks(&constructor.blocks().collect::<Vec<_>>());
        session.position_at_end(constructor.add_block("entry"));
        session.ret(None);
    }
    is_done
}

fn by_priority(list: Global<'_>) -> Vec<Function<'_>> {
    let entries = (0..).map_while(|index| list.initializer()?.member(index));
    let mut found: Vec<_> = entries
        .filter_map(|entry| Some((entry.member(0)?.as_uint()?, base_of(entry.member(1)?).as_function()?)))
        .collect();
    found.sort_by_key(|entry| entry.0);
    found.into_iter().map(|entry| entry.1).collect()
}

fn kernel_calling<'c>(session: &Session<'c>, name: &str, functions: &[Function<'c>]) -> Function<'c> {
    let kernel = session.module.add_function(name, session.context.void().function(&[], false));
    kernel.set_kernel(true);
    session.position_at_end(kernel.add_block("entry"));
    functions.iter().for_each(|&function| _ = session.call(function, &[]));
    session.ret(None);
    kernel
}

//! Keeps private variables in registers, before the others lose their types and are merged into arrays.
//!
//! ```text
//! %pair = alloca { i32, i32 }
//! call void @fill(ptr %pair)        →   the body of @fill, on two values
//! %x = load i32, ptr %pair
//! ```
//!
//! LLVM's SROA does the work. It stops at calls, so functions that take such pointers are inlined first, as far as a
//! budget goes. The variables that are passed to one parameter of a function that is left will share an array.

use builtins::space::{GENERIC, PRIVATE};
use ir::{Function, Instruction, Opcode};
use module::Error;
use rustc_hash::FxHashSet;

use crate::analysis::call_graph::{calls_of, cycles, functions_called_from};
use crate::pass::{Body, Pass, Phase};
use crate::session::Session;
use crate::support::reach::drop_unreached;

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: private variables, to values, after inlining functions that take their addresses",
    ..super::pass("spirv-vulkan-promotion", Phase::Cleanup, Body::Module(run))
};

/// Inlining may copy this many instructions. One function may take half of what is left.
const BUDGET: usize = 8_000;

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let recursive: FxHashSet<_> = cycles(session.module).into_iter().flatten().collect();
    let (mut inlined, mut budget) = (FxHashSet::default(), BUDGET);
    let callees_first = functions_called_from(&session.module.functions());
    for function in callees_first.into_iter().filter(|function| !function.is_declaration()) {
        let is_inlined = |call: &Instruction<'c>| {
            call.opcode() == Opcode::Call
                && call
                    .callee()
                    .is_some_and(|own| inlined.contains(&own) && own.signature() == call.called_type())
        };
        for call in function.instructions().filter(is_inlined).collect::<Vec<_>>() {
            session.inline(call);
        }
        session.remove_unreachable_blocks(function);
        if function.entry().instructions().any(|first| first.opcode() == Opcode::Alloca) {
            session.replace_variables_by_scalars(function);
        }
        if takes_variables(function) && !recursive.contains(&function) {
            let cost = function.instructions().count().saturating_mul(calls_of(function).len());
            if cost <= budget / 2 {
                budget -= cost;
                inlined.insert(function);
            }
        }
    }
    drop_unreached(session, &[]);
    Ok(())
}

fn takes_variables(function: Function<'_>) -> bool {
    let mut types = function.signature().parameters().into_iter();
    !function.is_kernel()
        && !function.signature().is_variadic()
        && types.any(|ty| ty.is_pointer() && matches!(ty.space(), PRIVATE | GENERIC))
}

//! Makes CUDA's `extern __shared__` arrays a last parameter of each kernel that reaches one.
//!
//! ```text
//! @shared = external addrspace(3) global [0 x i32]
//! define spir_kernel void @k(i32 %n)                 →   define spir_kernel void @k(i32 %n, ptr addrspace(3) %shared)
//! ```
//!
//! The host gives the size as for any local argument. All such arrays begin at the same address, as in CUDA.

use ir::{Instruction, Value};
use module::{Diagnostic, Error};

use crate::analysis::call_graph::functions_reaching;
use crate::analysis::is_dynamic_local;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, instruction_users, place_of_global};
use crate::support::threading::{close, hand_down};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Local arrays whose length the launch gives, to a last parameter of the kernel",
    triggers: &[Trigger::Variable(|_, variable| is_dynamic_local(variable))],
    prepared_by: Some("spirv-constant-expressions"),
    ..Pass::new("spirv-dynamic-locals", Phase::FrontEnds, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let mut arrays = session.module.variables();
    arrays.retain(|&variable| is_dynamic_local(variable));
    let Some(pointer) = arrays.first().map(|array| array.ty()) else { return Ok(()) };
    if let Some(&array) = arrays.iter().find(|array| array.users().into_iter().any(Value::is_constant)) {
        let cause = "the address of an array whose length the launch gives cannot be in an initializer";
        return Err(Diagnostic::unsupported(cause).at(place_of_global(array)).into());
    }
    let users = || arrays.iter().flat_map(|array| instruction_users(**array)).collect::<Vec<_>>();
    let mut functions = functions_reaching(session.module, &users());
    close(session, &functions, "local memory whose size the launch gives")?;
    for kernel in functions.iter_mut().filter(|function| function.is_kernel()) {
        let old = std::mem::replace(kernel, session.with_more_parameters(*kernel, &[pointer]));
        kernel.take_place(old);
        session.module.erase_global(*old);
    }
    let holders =
        hand_down(session, &functions, &[pointer], |kernel| Vec::from_iter(kernel.parameters().last()));
    let addresses: rustc_hash::FxHashMap<_, _> =
        holders.values().map(|own| (own.function, own.state[0])).collect();
    for array in arrays {
        for (user, position) in
            array.uses().into_iter().filter_map(|(user, at)| Some((user.as_instruction()?, at)))
        {
            user.set_operand(position, addresses[&user.function()]);
        }
        session.module.erase_global(array);
    }
    Ok(())
}

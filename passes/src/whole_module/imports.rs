//! Reports what is left for a driver to find, and a module in which it would find nothing.
//!
//! It changes nothing. An import is an error in a whole program. Beside kernels it gets a warning, since a driver
//! builds such a module only if the host links it with others.

use ir::{Global, Instruction, Linkage};
use module::{Diagnostic, Error, Place};

use crate::analysis::call_graph::{functions_of, has_kernel};
use crate::analysis::imports;
use crate::pass::{Body, Pass, Phase};
use crate::places::MOST_FAULTS;
use crate::session::{Session, instruction_users, place_of, place_of_global};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Nothing: reports imports that are left, and a module that offers nothing",
    has_work: Some(|session, _| session.config.program.is_whole() && !missing(session).is_empty()),
    ..Pass::new("spirv-imports", Phase::Finish, Body::Module(run))
};

/// How the names begin that SYCL, OpenMP, HIP, AdaptiveCpp and Intel's drivers supply when they build a module.
const SUPPLIED: &str = "__devicelib_ __itt_ __asan_ __msan_ __tsan_ __sycl_ __imf_ __kmpc_ omp_ __chip_ __ockl_ \
    __ocml_ __acpp_ __hipsycl_ __builtin_IB_";
const MOST_NAMED: usize = 5;

/// The intrinsics among them are those that the user has let through.
fn missing<'c>(session: &Session<'c>) -> Vec<Global<'c>> {
    let mut found = imports(session.module, session.analyses);
    found.retain(|import| !import.name().starts_with("llvm."));
    found
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let (module, mut missing) = (session.module, missing(session));
    let name = |import: &Global<'c>| module::demangle(&import.name());
    if session.config.program.is_whole() {
        let fault = |import: &Global<'c>| {
            let help = match import.name().starts_with("_R") && name(import).contains("core::") {
                true => "have rustc link its own library, with -Clto --crate-type=cdylib --emit=llvm-bc,link",
                false => "add the input that defines it",
            };
            Diagnostic::invalid(format!("the program does not define {}", name(import)))
                .with_help(help)
                .at(first_use(session, *import))
        };
        return Error::from_all(missing.iter().take(MOST_FAULTS).map(fault).collect());
    }
    missing.retain(|import| !SUPPLIED.split_whitespace().any(|start| name(import).starts_with(start)));
    let is_exported = |global: Global<'c>| !global.is_declaration() && global.linkage() != Linkage::Internal;
    if !has_kernel(module) && !module.globals().into_iter().any(is_exported) {
        let warning = Diagnostic::warning("the module has no kernel, and exports nothing");
        session
            .warn(warning.with_help("give a function the convention spir_kernel, or name it with --kernel"));
    } else if has_kernel(module) && !missing.is_empty() {
        let mut list = missing.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
        if missing.len() > MOST_NAMED {
            list += &format!(" and {} more", missing.len() - MOST_NAMED);
        }
        let warning = Diagnostic::warning(format!("the module has kernels, but imports {list}"))
            .with_help("add the inputs that define them, or link this module with others before it runs");
        session.warn(warning.at(first_use(session, missing[0])));
    }
    Ok(())
}

fn first_use<'c>(session: &Session<'c>, import: Global<'c>) -> Place {
    let users = instruction_users(*import);
    let first = functions_of(session.module, &users).first().and_then(|function| {
        let users: rustc_hash::FxHashSet<_> = users.iter().collect();
        function.instructions().find(|user| users.contains(user))
    });
    first.map_or_else(|| place_of_global(import), place_of)
}

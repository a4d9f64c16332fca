//! Settles which functions are kernels, and drops what nothing can come to.
//!
//! ```text
//! define ptx_kernel void @k()                         →   define spir_kernel void @k()
//! define i32 @plain(ptr %p), with --kernel=plain      →   define spir_kernel void @plain(ptr %p)
//! define linkonce_odr void @unused()                  →   nothing
//! ```
//!
//! It runs first, so that nothing is refused for the sake of code that never runs. In a whole program only the kernels
//! are left exported, and the variables that the host fills in.

use ir::{Function, Global, Instruction, Linkage, Slot, ValueKind};
use module::{Diagnostic, Error, ErrorKind};

use super::cleanup::is_tool_list;
use crate::analysis::call_graph::{calls_of, has_kernel, is_entry_point};
use crate::pass::{Body, Pass, Phase};
use crate::places::body_name;
use crate::session::{Session, place_of_global};
use crate::support::addresses::uncast;
use crate::support::reach::drop_unreached;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`ptx_kernel`, `amdgpu_kernel` and what `--kernel` names, to kernels; unreached code, to nothing",
    has_work: Some(|session, _| session.module.functions().into_iter().any(Function::is_foreign_kernel)),
    ..Pass::new("spirv-roots", Phase::Cleanup, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let (module, program) = (session.module, &session.config.program);
    module.functions().into_iter().filter(|function| function.is_foreign_kernel()).for_each(make_kernel);
    let names =
        if program.kernels.is_empty() { exports_as_kernels(session) } else { program.kernels.clone() };
    let picked: Vec<_> = names.iter().map(|name| pick(session, name)).collect::<Result<_, _>>()?;
    let mut passed_over = module.functions();
    passed_over.retain(|&kernel| !picked.is_empty() && is_entry_point(kernel) && !picked.contains(&kernel));
    if program.is_whole() {
        if !has_kernel(module) {
            let fault = Diagnostic::invalid("a whole program needs a kernel, and the module has none");
            return Err(fault.with_help("name the functions that the host launches with --kernel").into());
        }
        module.remove_inline_assembly();
        for global in module.globals().into_iter().filter(|global| !global.is_declaration()) {
            match global.kind() {
                ValueKind::Variable if is_tool_list(global) => module.erase_global(global),
                ValueKind::Variable
                    if global.linkage() == Linkage::Appending || global.is_filled_by_host() => {}
                _ if global.as_function().is_some_and(Function::is_kernel) => {}
                _ => global.set_linkage(Linkage::Internal),
            }
        }
    }
    drop_unreached(session, &passed_over.iter().map(|kernel| **kernel).collect::<Vec<_>>());
    // One that is enqueued, or is a constructor, must stay a kernel.
    for kernel in passed_over.into_iter().filter(|kernel| !kernel.is_erased()) {
        let calls = calls_of(kernel);
        if calls.len() == kernel.users().len() {
            kernel.set_kernel(false);
            kernel.set_linkage(Linkage::Internal);
            calls.into_iter().for_each(Instruction::set_spir_convention);
        }
    }
    Ok(())
}

/// Where nothing can be linked, a module without kernels is of use only if the host launches what it exports.
fn exports_as_kernels(session: &Session<'_>) -> Vec<String> {
    if session.config.target.environment.has_linker() || has_kernel(session.module) {
        return Vec::new();
    }
    let is_exported =
        |own: &Function<'_>| !own.is_declaration() && !own.is_discardable() && !own.signature().is_variadic();
    let names: Vec<_> =
        session.module.functions().into_iter().filter(is_exported).map(|own| own.name()).collect();
    if !names.is_empty() {
        let warning =
            Diagnostic::warning("the module has no kernel, so each function that it exports becomes one");
        session.warn(warning.with_help("name the functions that the host launches with --kernel"));
    }
    names
}

fn make_kernel(function: Function<'_>) {
    function.set_kernel(true);
    for slot in (0..function.parameters().count() as u32).map(Slot::Parameter) {
        // AMD's kernels take a struct in place, but the host passes its bytes all the same.
        if let Some(contents) = function.attribute(slot, "byref") {
            function.remove_attribute(slot, "byref");
            function.set_attribute(slot, "byval", contents);
        }
        function.remove_attribute(slot, "sret");
    }
}

/// The kernel for a name that the user gave.
fn pick<'c>(session: &Session<'c>, name: &str) -> Result<Function<'c>, Diagnostic> {
    let alias = || session.module.aliases().into_iter().find(|alias| alias.name() == name);
    let named = session.module.function(name).map(|function| *function).or_else(alias);
    let found = named.and_then(|named| Some((named, body_of(named)?)));
    let (named, function) = found.ok_or_else(|| undefined(session, name))?;
    if function.signature().is_variadic() {
        return Err(Diagnostic::unsupported(format!("{name} is variadic, so it cannot be a kernel"))
            .at(place_of_global(*function)));
    }
    if function.is_kernel() && named == *function {
        return Ok(function);
    }
    // The function stays as it is for those that call it. A kernel has no result, so that is dropped.
    let kernel = function.sibling(session.context.void().function(&function.signature().parameters(), false));
    named.set_name(&body_name(name));
    kernel.set_name(name);
    kernel.set_linkage(Linkage::External);
    for kind in KERNEL_METADATA {
        function.metadata(kind).inspect(|&node| kernel.set_metadata(kind, node));
    }
    make_kernel(kernel);
    session.position_at_end(kernel.add_block("entry"));
    session.call_passing_by_value(function, &kernel.parameters().collect::<Vec<_>>());
    session.ret(None);
    Ok(kernel)
}

const KERNEL_METADATA: [&str; 3] =
    ["reqd_work_group_size", "work_group_size_hint", "intel_reqd_sub_group_size"];

/// rustc makes an alias of a function that is equal to another.
fn body_of(mut named: Global<'_>) -> Option<Function<'_>> {
    while named.kind() == ValueKind::Alias {
        named = uncast(named.initializer()?).as_global()?;
    }
    named.as_function().filter(|function| !function.is_declaration())
}

fn undefined(session: &Session<'_>, name: &str) -> Diagnostic {
    let defined = session.module.functions().into_iter().filter(|function| !function.is_declaration());
    let symbols: Vec<_> = defined.map(|function| function.name()).collect();
    let is_meant = |symbol: &&String| {
        let path = module::demangle(symbol);
        path.split('(').next().and_then(|path| path.rsplit("::").next()) == Some(name)
    };
    let fault = Diagnostic::error(
        ErrorKind::InvalidOption,
        format!("the module defines no function called '{name}'"),
    );
    match symbols.iter().find(is_meant) {
        Some(symbol) => fault.with_help(format!(
            "its name is mangled as {symbol}; pass that, or declare it extern \"C\" and, in Rust, no_mangle"
        )),
        None => fault.suggesting(name, symbols.iter().map(String::as_str)),
    }
}

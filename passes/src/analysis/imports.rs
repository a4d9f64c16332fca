//! What a module needs from others.

use ir::{Global, Module};

use super::{Analyses, Callee};

/// The functions and variables that are used but not defined, and that no driver supplies.
pub fn imports<'c>(module: Module<'c>, analyses: &Analyses<'c>) -> Vec<Global<'c>> {
    let is_import = |global: &Global<'c>| match global.as_function() {
        // One function uses another only as its personality, which is not written.
        Some(function) => {
            matches!(analyses.callees.of(function), Callee::Ordinary)
                && function.users().into_iter().any(|user| user.as_function().is_none())
        }
        None => !global.name().contains(builtins::friendly::PREFIX) && !is_dynamic_local(*global),
    };
    let declared =
        module.globals().into_iter().filter(|global| global.is_declaration() && global.is_referenced());
    declared.filter(is_import).collect()
}

/// Whether it is CUDA's `extern __shared__` array, whose length the launch gives.
pub(crate) fn is_dynamic_local(variable: Global<'_>) -> bool {
    let ty = variable.value_type();
    variable.is_declaration()
        && variable.ty().space() == builtins::space::LOCAL
        && ty.kind() == ir::TypeKind::Array
        && ty.length() == 0
}

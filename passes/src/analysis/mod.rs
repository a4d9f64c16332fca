//! Questions about a module that change nothing. The emitter asks some of them too.

pub(crate) mod accessing;
pub(crate) mod call_graph;
mod callees;
pub mod dependencies;
mod extent;
mod imports;
mod needed_types;
pub(crate) mod pointer_flow;
pub(crate) mod sizes;
pub(crate) mod spaces;
pub(crate) mod stores;
pub mod structure;
pub(crate) mod types;

pub(crate) use callees::Identify;
pub use callees::{Callee, Callees, Hint, Lowering};
pub use imports::imports;
pub(crate) use imports::is_dynamic_local;
pub use needed_types::insist_on_needed_types;
pub use types::{Facts, TypeFacts, has_own_null};

/// The answers that are kept, by type and by declaration.
pub struct Analyses<'c> {
    pub types: TypeFacts<'c>,
    pub callees: Callees<'c>,
}

impl<'c> Analyses<'c> {
    pub(crate) fn new(module: ir::Module<'c>, target: &module::Target, identify: Identify) -> Self {
        Self { types: TypeFacts::new(module.layout(), target), callees: Callees::new(target, identify) }
    }
}

//! What work-items do together, and the scopes that say which of them.

mod atomic_access;
mod atomics;
pub mod barriers;
mod clock;
pub mod groups;
mod intel_groups;

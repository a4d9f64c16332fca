//! Legalization: passes from LLVM IR to the subset of it that maps plainly to SPIR-V.
//!
//! `registry` lists the passes in order. `analysis::survey` walks the module once and hands each instruction
//! to the passes that must rewrite it; `driver` runs them until no work is left. IR for which the survey finds
//! no work is legal, which is what [`check`] tests. docs/passes.md describes that subset.

pub mod analysis;
mod builtin_calls;
mod config;
mod control;
pub mod data_layout;
mod driver;
mod intrinsics;
mod limits;
mod memory;
pub mod metadata;
mod places;
mod pointers;
mod portable;
mod registry;
mod session;
mod support;
mod values;
mod watch;
mod whole_module;

pub use builtin_calls::small_floats::small_float_lanes;
pub use config::Config;
pub use driver::{check, check_legalized, legalize, legalize_watched, run_pass};
pub use intrinsics::{Support, intrinsic_support};
pub use memory::allocas::specialized_count;
pub use places::{MOST_FAULTS, name_kernels, place_of, place_of_global};
pub use pointers::pointer_casts::is_native as is_native_cast;
pub use registry::Pass;
pub use support::addresses::constant_offset;
pub use support::calls::llvm_type;
pub use values::handles::stated::handle_type;
pub use watch::{Printer, Watch};
pub use whole_module::long_signatures::MAX_PARAMETERS;

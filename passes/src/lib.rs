//! Legalization: passes from LLVM IR to the subset of it that maps plainly to SPIR-V.
//!
//! Each pass describes itself, as `pass` says how, and `list` has them in order. The `manager` walks the module once,
//! hands each instruction to the passes that want it, and runs them until no work is left. IR in which it finds no
//! work is legal, which is what [`check`] tests. docs/internals/passes.md describes that subset.

pub mod analysis;
mod builtin_calls;
mod config;
mod control;
pub mod data_layout;
pub mod decorations;
mod identify;
mod intrinsics;
mod list;
mod manager;
mod memory;
mod metadata;
mod pass;
mod places;
mod pointers;
mod portable;
mod runtime;
mod session;
mod support;
mod values;
mod vulkan;
mod whole_module;

use ir::Module;
use module::{Diagnostic, Error, Reason, Target};

pub use builtin_calls::small_floats::small_float_lanes;
pub use config::Config;
pub use intrinsics::{Support, intrinsic_support};
pub use list::PASSES;
pub use manager::watch::{Printer, Watch};
pub use memory::allocas::specialized_count;
pub use metadata::accuracy::is_division_or_root;
pub use pass::{Pass, Phase};
pub use places::{MOST_FAULTS, name_kernels, place_of, place_of_global};
pub use pointers::pointer_casts::is_native as is_native_cast;
pub use support::addresses::{constant_offset, steps as address_steps};
pub use support::calls::llvm_type;
pub use values::handles::stated::handle_type;
pub use vulkan::data::{Data, lay_out_data};
pub use whole_module::long_signatures::MAX_PARAMETERS;

use manager::{Pipeline, driver};

static PIPELINE: Pipeline = Pipeline { passes: PASSES, identify: identify::identify };

/// Makes a verified module legal. Returns the warnings, and what was emulated if it `explains`. After an
/// error the module is only partly rewritten: it is valid IR, unless it outgrew its limit.
pub fn legalize(
    module: Module<'_>,
    config: &Config,
    watch: &Watch,
    explains: bool,
) -> Result<(Vec<Diagnostic>, Vec<Reason>), Error> {
    driver::drive(&PIPELINE, module, config, None, watch, explains)
}

/// Runs one pass. The instructions that it rewrites first go through the earlier passes that they need.
pub fn run_pass(module: Module<'_>, config: &Config, pass: &Pass) -> Result<Vec<Diagnostic>, Error> {
    Ok(driver::drive(&PIPELINE, module, config, PIPELINE.position(pass.name), &Watch::default(), false)?.0)
}

/// Fails on every instruction, signature and global that is not legal.
pub fn check(module: Module<'_>, config: &Config) -> Result<(), Error> {
    manager::check::check(&PIPELINE, module, config)
}

pub fn analyses<'c>(module: Module<'c>, target: &Target) -> analysis::Analyses<'c> {
    PIPELINE.analyses(module, target)
}

impl Pass {
    pub fn names() -> impl Iterator<Item = &'static str> {
        PASSES.iter().map(|pass| pass.name)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        PIPELINE.position(name).map(|position| PASSES[position])
    }
}

impl Watch {
    /// Has the module printed after the passes in a list of names or, for `None`, after all that run.
    pub fn print_after(&mut self, list: Option<&str>, printer: Printer) -> Result<(), Error> {
        self.add_printing(&PIPELINE, list, printer)
    }
}

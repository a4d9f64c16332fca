//! Reads SPIR-V into LLVM IR.
//!
//! A `survey` gathers names, decorations and the outline of each function. Then the `lifter` takes each instruction
//! once, in order. It keeps no state itself but in parts that know nothing of it: the tables of `types`, `values` and
//! `functions`, the `build`er, `metadata` and `debug` info. LLVM's verifier comes last.
//!
//! Nothing here trusts the input. Operands reach LLVM only through `build`, or after a check of their types.

mod build;
mod checks;
mod debug;
mod functions;
mod lifter;
mod limits;
mod metadata;
mod report;
mod specialization;
mod survey;
mod symbols;
mod types;
mod values;
mod variants;
mod verify;
mod words;

use module::{Diagnostic, ErrorKind};
use options::Reading;

pub use options::{BuiltinFormat, Environment, VariantDevice};
pub use report::{Report, report};
pub use specialization::{ScalarType, SpecializationConstant, specialization_constants};
pub use variants::select_variants;

use survey::Survey;
use words::text;

type Result<T> = std::result::Result<T, Diagnostic>;

/// Fills the empty module `output`. If that succeeds, it has passed LLVM's verifier.
pub fn lift(input: &module::Module, settings: &Reading, output: ir::Module<'_>) -> Result<()> {
    let survey = Survey::of(input)?;
    check_allowed(&survey, settings)?;
    specialization::check_requests(&survey, settings)?;
    lifter::run(&survey, settings, output)
}

fn check_allowed(survey: &Survey<'_>, settings: &Reading) -> Result<()> {
    let version = survey.input.version();
    if version > settings.max_version {
        let cause =
            format!("the module is SPIR-V {version}, but at most {} is allowed", settings.max_version);
        return Err(Diagnostic::error(ErrorKind::NeedsVersion, cause)
            .with_help(format!("pass --spirv-max-version={version}")));
    }
    variants::refuse(survey)?;
    let Some(allowed) = &settings.extensions else { return Ok(()) };
    for &declaration in &survey.extensions {
        let name = text(declaration.operands);
        if !allowed.contains(&name) {
            return Err(Diagnostic::needs_extension("the module", &name).at(survey.input.place(declaration)));
        }
    }
    Ok(())
}

//! Reads SPIR-V into LLVM IR.
//!
//! A `survey` gathers names, decorations and the outline of each function. Then each instruction is lifted
//! once, in order: `declarations` outside functions, `instructions` inside them, with calls into the
//! `library` for what LLVM has no instruction for. `metadata` comes last, and LLVM's verifier after it.
//!
//! Nothing here trusts the input. Operands reach LLVM only through `build`, or after a check of their types.

mod build;
mod debug;
mod declarations;
mod instructions;
mod library;
mod lifter;
mod limits;
mod metadata;
mod options;
mod report;
mod specialization;
mod survey;
mod variants;
mod verify;

use module::{Diagnostic, ErrorKind, Instruction};

pub use options::{BuiltinFormat, Environment, Settings};
pub use report::{Report, report};
pub use specialization::{ScalarType, SpecializationConstant, specialization_constants};
pub use variants::{VariantDevice, select_variants};

use lifter::Lifter;
use survey::Survey;

type Result<T> = std::result::Result<T, Diagnostic>;

/// Stands in the dispatch for an instruction that rspirv has no name for. All of those become calls.
const PREVIEW: module::spirv::Op = module::spirv::Op::Nop;

/// Fills the empty module `output`. If that succeeds, it has passed LLVM's verifier.
pub fn lift(input: &module::Module, settings: &Settings, output: ir::Module<'_>) -> Result<()> {
    let survey = Survey::of(input)?;
    check_allowed(&survey, settings)?;
    specialization::check_requests(&survey, settings)?;
    let mut lifter = Lifter::new(&survey, settings, output);
    lifter.set_target()?;
    lifter.declare_all()?;
    lifter.read_debug_info();
    for outline in &survey.functions {
        lifter.lift_body(outline)?;
    }
    lifter.describe_kernels()?;
    lifter.describe_module()?;
    lifter.finish_debug_info();
    if settings.restores_auxiliary_data {
        lifter.restore_auxiliary_data()?;
    }
    lifter.verify()
}

fn check_allowed(survey: &Survey<'_>, settings: &Settings) -> Result<()> {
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

/// The literal string at the start of `words`.
fn text(words: &[u32]) -> String {
    split_text(words).0
}

/// The literal string at the start of `words`, and the words after it.
fn split_text(words: &[u32]) -> (String, &[u32]) {
    let (bytes, rest) = module::literal_string(words).unwrap_or_default();
    (String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into()), rest)
}

fn unsupported(instruction: Instruction<'_>) -> Diagnostic {
    Diagnostic::unsupported(format!("Op{} is not supported here", instruction.form.name))
}

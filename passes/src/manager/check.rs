//! Tests that IR is legal: that no pass has work in it.

use ir::{Function, Instruction, Module};
use module::{Diagnostic, Error};

use super::survey::Survey;
use super::{Pipeline, limits};
use crate::config::Config;
use crate::places::{MOST_FAULTS, place_of, place_of_global};
use crate::session::Session;

/// Fails on every instruction, signature and global that is not legal.
pub(crate) fn check(pipeline: &Pipeline, module: Module<'_>, config: &Config) -> Result<(), Error> {
    let analyses = pipeline.analyses(module, &config.target);
    limits::admit(&analyses, module)?;
    let session = Session::new(module, config, &analyses);
    let survey = Survey::new(pipeline, &session);
    let mut looked_at = vec![Vec::new(); pipeline.passes.len()];
    let all = module.functions().into_iter().flat_map(Function::instructions);
    let mut faults = faults_in(pipeline, &session, &survey, all, |pass, seen| looked_at[pass].push(seen))?;
    let globals = survey.of_globals(&session).into_iter().take(MOST_FAULTS);
    faults.extend(globals.map(|(pass, global)| not_legal(pipeline, &[pass]).at(place_of_global(global))));
    for (position, pass) in pipeline.passes.iter().enumerate().filter(|(_, pass)| (pass.only_if)(config)) {
        if pass.has_work.is_some_and(|has_work| has_work(&session, &looked_at[position])) {
            faults.push(not_legal(pipeline, &[position]));
        }
    }
    Error::from_all(faults)
}

/// Likewise at the end of the driver's run, which has seen to the limits and the globals. Only `handled` is checked,
/// the instructions that some pass was given, since all others were legal when they were surveyed. A debug build, as
/// the tests use, checks them all.
pub(super) fn check_legalized<'c>(
    pipeline: &Pipeline,
    session: &Session<'c>,
    survey: &Survey,
    mut handled: Vec<Instruction<'c>>,
) -> Result<(), Error> {
    let _span = tracing::info_span!("check").entered();
    if cfg!(debug_assertions) {
        handled = session.module.functions().into_iter().flat_map(Function::instructions).collect();
    }
    let left = handled.into_iter().filter(|instruction| !instruction.is_erased());
    Error::from_all(faults_in(pipeline, session, survey, left, |_, _| {})?)
}

/// `look` is told of each legal instruction that a pass looks at.
fn faults_in<'c>(
    pipeline: &Pipeline,
    session: &Session<'c>,
    survey: &Survey,
    instructions: impl Iterator<Item = Instruction<'c>>,
    mut look: impl FnMut(usize, Instruction<'c>),
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut faults = survey.faults(session);
    for instruction in instructions {
        let wants = survey.of_instruction(session, instruction);
        wants.iter().filter(|want| want.only_looks).for_each(|want| look(want.pass, instruction));
        if wants.iter().any(|want| !want.only_looks) && faults.len() < MOST_FAULTS {
            limits::admit_work(pipeline, session.analyses, instruction, &wants)?;
            let needed: Vec<_> = wants.iter().filter(|want| !want.only_looks).map(|want| want.pass).collect();
            faults.push(not_legal(pipeline, &needed).at(place_of(instruction)));
        }
    }
    Ok(faults)
}

fn not_legal(pipeline: &Pipeline, passes: &[usize]) -> Diagnostic {
    let names: Vec<_> = passes.iter().map(|&pass| pipeline.passes[pass].name).collect();
    Diagnostic::unsupported(format!("not legal IR: {} must run first", names.join(" and ")))
}

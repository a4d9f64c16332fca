//! Runs the passes over the work that the survey finds.

use ir::{Function, Instruction, Module};
use module::{Diagnostic, Error, Place, Reason};

use super::emulations::Emulations;
use super::queues::Queues;
use super::survey::Survey;
use super::watch::{Dumps, Watch};
use super::{Pipeline, limits};
use crate::analysis::Callee;
use crate::config::Config;
use crate::pass::{Body, Pass, Phase};
use crate::places::{MOST_FAULTS, name_kernels, place_of, unquoted_place};
use crate::session::{Rewrite, Session};

/// Expansions nest only a few levels deep, so more rounds than this mean that two passes undo each other.
const MAX_ROUNDS: usize = 1000;

/// Runs all passes, or `only` one. Returns the warnings, and what was emulated if it `explains`.
pub(crate) fn drive(
    pipeline: &Pipeline,
    module: Module<'_>,
    config: &Config,
    only: Option<usize>,
    watch: &Watch,
    explains: bool,
) -> Result<(Vec<Diagnostic>, Vec<Reason>), Error> {
    let analyses = pipeline.analyses(module, &config.target);
    let session = Session::new(module, config, &analyses);
    let outcome = limits::admit(&analyses, module).map_err(Error::from).and_then(|size| {
        let finished = session
            .within(limits::EXPANSION.given(size), || run_all(pipeline, &session, only, watch, explains));
        finished.unwrap_or_else(|| Err(limits::EXPANSION.exceeded().at(building_place(&session)).into()))
    });
    let mut warnings = session.warnings.take();
    match outcome {
        Ok(emulations) => {
            name_kernels(module, warnings.iter_mut().map(|warning| &mut *warning.place));
            Ok((warnings, emulations))
        }
        Err(mut error) => {
            name_kernels(module, error.diagnostics_mut().iter_mut().map(|fault| &mut *fault.place));
            Err(error)
        }
    }
}

/// New instructions have the source line of the one that they replace.
fn building_place(session: &Session<'_>) -> Place {
    let last = session.take_created().into_iter().rfind(|instruction| !instruction.is_erased());
    last.map_or_else(Place::default, |instruction| unquoted_place(*instruction))
}

/// Returns what was emulated, if it `explains`.
fn run_all<'c>(
    pipeline: &Pipeline,
    session: &Session<'c>,
    only: Option<usize>,
    watch: &Watch,
    explains: bool,
) -> Result<Vec<Reason>, Error> {
    let (module, survey) = (session.module, Survey::new(pipeline, session));
    let (mut queues, mut dumps) = (Queues::new(pipeline, session.config, only), Dumps::new(pipeline, watch));
    let mut emulations = explains.then(Emulations::default);
    let mut run_and_print = |position: usize, work: &[_]| {
        dumps.before(Some(position), module);
        run(session, pipeline.passes[position], work)?;
        dumps.after(position, module);
        verify(module, pipeline.passes[position])
    };
    let mut enqueue = |queues: &mut Queues<'c>, instruction, maker| {
        let wants = survey.of_instruction(session, instruction);
        if !wants.is_empty() {
            limits::admit_work(pipeline, session.analyses, instruction, &wants)?;
            let passes = wants.iter().map(|want| pipeline.passes[want.pass]);
            emulations.iter_mut().for_each(|found| found.note(session, instruction, passes.clone(), maker));
            queues.add(instruction, &wants);
        }
        Ok::<(), Diagnostic>(())
    };

    let mut early = pipeline.passes.iter().take_while(|pass| pass.phase == Phase::Cleanup).zip(0..);
    early.try_for_each(|(pass, position)| {
        let is_wanted = only.is_none_or(|only| only == position) && (pass.only_if)(session.config);
        if is_wanted { run_and_print(position, &[]) } else { Ok(()) }
    })?;
    // No pass expects unreachable code, even when it runs alone.
    if only.is_some() {
        module.functions().into_iter().for_each(|function| session.remove_unreachable_blocks(function));
    }
    session.take_created();
    let mut given = module.functions().into_iter().flat_map(Function::instructions);
    tracing::info_span!("survey").in_scope(|| given.try_for_each(|old| enqueue(&mut queues, old, None)))?;

    let mut handled = Vec::new();
    for _ in 0..MAX_ROUNDS {
        // A late pass may have made a global that an earlier one must rewrite.
        let next = queues.next().or_else(|| {
            let _span = tracing::info_span!("survey").entered();
            remove_unused_builtins(session);
            only.is_none()
                .then(|| survey.of_globals(session))?
                .into_iter()
                .for_each(|(pass, _)| queues.wake(pass));
            queues.next()
        });
        let Some((position, work)) = next else {
            dumps.before(None, module);
            module.locate_calls();
            if only.is_none() {
                super::check::check_legalized(pipeline, session, &survey, handled)?;
            }
            return Ok(emulations.map(Emulations::reasons).unwrap_or_default());
        };
        run_and_print(position, &work)?;
        let _span = tracing::info_span!("survey").entered();
        handled.extend(work.iter().filter(|instruction| !instruction.is_erased()));
        let (pass, created) = (pipeline.passes[position], surviving(session));
        tracing::debug!(pass = pass.name, rewritten = work.len(), created = created.len());
        created.into_iter().try_for_each(|new| enqueue(&mut queues, new, Some(pass)))?;
    }
    Err(Diagnostic::internal("the passes do not come to an end").into())
}

fn run<'c>(session: &Session<'c>, pass: &Pass, work: &[Instruction<'c>]) -> Result<(), Error> {
    let _span = tracing::info_span!("pass", name = pass.name, instructions = work.len()).entered();
    let rewrite = match pass.body {
        Body::All(run) | Body::Module(run) => return run(session, work),
        Body::Each(rewrite) => rewrite,
    };
    let mut faults = Vec::new();
    for &instruction in work.iter().filter(|instruction| !instruction.is_erased()) {
        if faults.len() >= MOST_FAULTS {
            break;
        }
        session.position_before(instruction);
        match rewrite(session, instruction) {
            Ok(Rewrite::Keep) => {}
            Ok(Rewrite::Erase) => session.module.erase(instruction),
            Ok(Rewrite::Replace(value)) => session.replace(instruction, value),
            Err(fault) => faults.push(fault.at(place_of(instruction))),
        }
    }
    Error::from_all(faults)
}

/// In a debug build, as the tests use, LLVM's verifier runs after each pass.
fn verify(module: Module<'_>, pass: &Pass) -> Result<(), Error> {
    /// The tests of the limits are timed, and have larger modules than this.
    const MOST_INSTRUCTIONS: usize = 5_000;
    let is_small = || {
        let mut instructions = module.functions().into_iter().flat_map(Function::instructions);
        instructions.nth(MOST_INSTRUCTIONS).is_none()
    };
    if !cfg!(debug_assertions) || !is_small() {
        return Ok(());
    }
    module.locate_calls();
    module
        .verify()
        .map_err(|log| Diagnostic::internal(format!("{} leaves invalid IR: {log}", pass.name)).into())
}

/// The instructions that the last pass made, less the by-products that nothing uses.
fn surviving<'c>(session: &Session<'c>) -> Vec<Instruction<'c>> {
    let replacements = session.replacements.take();
    let mut created = session.take_created();
    for &instruction in created.iter().rev() {
        let is_dead = !instruction.is_erased()
            && !instruction.is_used()
            && !instruction.is_terminator()
            && !instruction.has_side_effects();
        if is_dead && !replacements.contains(&*instruction) {
            session.module.erase(instruction);
        }
    }
    created.retain(|instruction| !instruction.is_erased());
    created
}

/// Passes leave behind the declarations of what they lowered, some with types that no other tool accepts.
fn remove_unused_builtins(session: &Session<'_>) {
    for function in session.module.functions().into_iter().filter(|function| !function.is_used()) {
        if !matches!(session.analyses.callees.of(function), Callee::Ordinary) {
            session.module.erase_global(*function);
        }
    }
}

//! Runs the passes over the work that the survey finds.

use ir::{Instruction, Module};
use module::{Diagnostic, Error, Place, Reason};
use rustc_hash::FxHashSet;

use crate::analysis::{Analyses, survey};
use crate::places::{MOST_FAULTS, name_kernels, place_of, unquoted_place};
use crate::registry::{Body, Passes};
use crate::session::{Rewrite, Session};
use crate::watch::{Dumps, Emulations};
use crate::whole_module::{cleanup, refuse};
use crate::{Config, Pass, Watch, limits};

/// Expansions nest only a few levels deep, so more rounds than this mean that two passes undo each other.
const MAX_ROUNDS: usize = 1000;

/// Makes a verified module legal, and returns the warnings. After an error the module is only partly
/// rewritten: it is valid IR, unless it outgrew its limit.
pub fn legalize(module: Module<'_>, config: &Config) -> Result<Vec<Diagnostic>, Error> {
    Ok(drive(module, config, None, &Watch::default())?.0)
}

/// Likewise, and also returns what was emulated if `watch` asks for that.
pub fn legalize_watched(
    module: Module<'_>,
    config: &Config,
    watch: &Watch,
) -> Result<(Vec<Diagnostic>, Vec<Reason>), Error> {
    drive(module, config, None, watch)
}

/// Runs one pass. The instructions that it rewrites first go through the earlier passes that they need.
pub fn run_pass(module: Module<'_>, config: &Config, pass: Pass) -> Result<Vec<Diagnostic>, Error> {
    Ok(drive(module, config, Some(pass), &Watch::default())?.0)
}

/// Fails on every instruction, signature and global that is not legal.
pub fn check(module: Module<'_>, config: &Config) -> Result<(), Error> {
    limits::admit(&Analyses::new(module, &config.target), module)?;
    check_legalized(module, config)
}

/// Likewise for a module that is known to be within the limits.
pub fn check_legalized(module: Module<'_>, config: &Config) -> Result<(), Error> {
    let _span = tracing::info_span!("check").entered();
    let analyses = Analyses::new(module, &config.target);
    let not_legal =
        |pass: Pass| Diagnostic::unsupported(format!("not legal IR: {} must run first", pass.name()));
    let mut faults = refuse::module_faults(module, &analyses);
    for global in module
        .variables()
        .into_iter()
        .chain(module.aliases())
        .chain(module.functions().into_iter().map(|function| *function))
    {
        let needed = survey::work_for_global(&analyses, config, global);
        faults.extend(needed.map(|pass| not_legal(pass).at(crate::place_of_global(global))));
    }
    for instruction in module.functions().into_iter().flat_map(ir::Function::instructions) {
        let work = survey::work_for(&analyses, config, instruction);
        if !work.is_empty() && faults.len() < MOST_FAULTS {
            limits::admit_work(&analyses, instruction, work)?;
            // Bit fields may stay, by the choice of their pass.
            let needed = work.iter().find(|&pass| pass != Pass::BitFields && !pass.only_looks());
            faults.extend(needed.map(|pass| not_legal(pass).at(place_of(instruction))));
        }
    }
    Error::from_all(faults)
}

fn drive(
    module: Module<'_>,
    config: &Config,
    only: Option<Pass>,
    watch: &Watch,
) -> Result<(Vec<Diagnostic>, Vec<Reason>), Error> {
    let analyses = Analyses::new(module, &config.target);
    let session = Session::new(module, config, &analyses);
    let outcome = limits::admit(&analyses, module).map_err(Error::from).and_then(|size| {
        let finished = session.within(limits::EXPANSION.given(size), || run_all(&session, only, watch));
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

/// Returns what was emulated, if `watch` asks for that.
fn run_all<'c>(session: &Session<'c>, only: Option<Pass>, watch: &Watch) -> Result<Vec<Reason>, Error> {
    let module = session.module;
    let (mut queues, mut dumps) = (Queues::new(only), Dumps::new(watch));
    let mut emulations = watch.explains.then(Emulations::default);
    let mut run_and_print = |pass, work: &[_]| {
        dumps.before(Some(pass), module);
        run(session, pass, work).map(|()| dumps.after(pass, module))
    };
    let mut enqueue = |queues: &mut Queues<'c>, instruction, maker| {
        let needed = survey::work_for(session.analyses, session.config, instruction);
        if !needed.is_empty() {
            limits::admit_work(session.analyses, instruction, needed)?;
            emulations.iter_mut().for_each(|found| found.note(session, instruction, needed, maker));
            queues.add(instruction, needed);
        }
        Ok::<(), Diagnostic>(())
    };
    // The survey must not see what the cleanup removes, and no pass expects unreachable code.
    match only {
        None | Some(Pass::Cleanup) => run_and_print(Pass::Cleanup, &[])?,
        Some(_) => module
            .functions()
            .into_iter()
            .for_each(|function| cleanup::remove_unreachable_blocks(session, function)),
    }
    session.take_created();
    let mut given = module.functions().into_iter().flat_map(ir::Function::instructions);
    tracing::info_span!("survey").in_scope(|| given.try_for_each(|old| enqueue(&mut queues, old, None)))?;
    for _ in 0..MAX_ROUNDS {
        let Some((pass, work)) = queues.next() else {
            dumps.before(None, module);
            cleanup::remove_unused_builtins(session);
            module.locate_calls();
            return Ok(emulations.map(Emulations::reasons).unwrap_or_default());
        };
        run_and_print(pass, &work)?;
        let _span = tracing::info_span!("survey").entered();
        let created = surviving(session);
        tracing::debug!(pass = pass.name(), rewritten = work.len(), created = created.len());
        created.into_iter().try_for_each(|new| enqueue(&mut queues, new, Some(pass)))?;
    }
    Err(Diagnostic::internal("the passes do not come to an end").into())
}

fn run<'c>(session: &Session<'c>, pass: Pass, work: &[Instruction<'c>]) -> Result<(), Error> {
    let _span = tracing::info_span!("pass", name = pass.name(), instructions = work.len()).entered();
    let rewrite = match pass.body() {
        Body::Once(_) if work.is_empty() => return Ok(()),
        Body::All(run) | Body::Module(run) | Body::Once(run) => return run(session, work),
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

/// The work that each pass has left.
struct Queues<'c> {
    /// By pass; `None` if it need not run.
    work: Vec<Option<Vec<Instruction<'c>>>>,
    only: Option<Pass>,
}

impl<'c> Queues<'c> {
    fn new(only: Option<Pass>) -> Self {
        let runs_anyway = |pass: Pass| {
            matches!(pass.body(), Body::Module(_) | Body::Once(_))
                && pass != Pass::Cleanup
                && only.is_none_or(|only| only == pass)
        };
        Self { work: Pass::ALL.iter().map(|&pass| runs_anyway(pass).then(Vec::new)).collect(), only }
    }

    fn add(&mut self, instruction: Instruction<'c>, needed: Passes) {
        // These two start from globals, whose uses they can follow only through instructions.
        let follows_globals = matches!(self.only, Some(Pass::BuiltinVariables | Pass::AddressSpaces));
        let is_prerequisite = follows_globals && needed.contains(Pass::ConstantExpressions);
        if is_prerequisite || self.only.is_none_or(|only| needed.contains(only)) {
            for pass in needed.iter().filter(|&pass| self.only.is_none_or(|only| pass <= only)) {
                match &mut self.work[pass as usize] {
                    None if pass.only_looks() => {}
                    queue => queue.get_or_insert_default().push(instruction),
                }
            }
        }
    }

    /// The earliest pass that has work. So a pass can leave what it builds to any other, even an earlier one.
    fn next(&mut self) -> Option<(Pass, Vec<Instruction<'c>>)> {
        let (pass, mut work) =
            Pass::ALL.iter().find_map(|&pass| Some((pass, self.work[pass as usize].take()?)))?;
        let mut seen = FxHashSet::default();
        work.retain(|&instruction| !instruction.is_erased() && seen.insert(instruction));
        Some((pass, work))
    }
}

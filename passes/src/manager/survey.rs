//! Finds the passes that want an instruction or a global. What none must rewrite is legal.

use builtins::friendly::Friendly;
use ir::{Global, Instruction, Opcode, Value, ValueKind};

use super::Pipeline;
use crate::analysis::{Callee, Facts};
use crate::pass::{Site, Test, Trigger};
use crate::session::Session;

/// A pass that wants something.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Want {
    pub(super) pass: usize,
    /// Whether the thing is legal as it is.
    pub(super) only_looks: bool,
}

pub(super) type Wants = ir::List<Want>;

/// The triggers of all passes that the target needs, sorted by when they are worth asking.
#[derive(Default)]
pub(super) struct Survey {
    /// By opcode. Empty facts ask for none.
    by_opcode: Vec<Vec<(Want, Facts, Test)>>,
    by_facts: Vec<(Want, Facts, Test)>,
    /// All facts of `by_facts`, which few instructions hold.
    rare_facts: Facts,
    for_operands: Vec<(Want, Trigger)>,
    for_calls: Vec<(Want, Trigger)>,
    for_intrinsics: Vec<(Want, Trigger)>,
    for_builtins: Vec<(Want, Trigger)>,
    for_globals: Vec<(Want, Trigger)>,
}

impl Survey {
    pub(super) fn new(pipeline: &Pipeline, session: &Session<'_>) -> Self {
        let mut survey = Self::default();
        for (position, pass) in
            pipeline.passes.iter().enumerate().filter(|(_, pass)| (pass.only_if)(session.config))
        {
            for (only_looks, triggers) in [(false, pass.triggers), (true, pass.looks_at)] {
                triggers.iter().for_each(|&trigger| survey.add(Want { pass: position, only_looks }, trigger));
            }
        }
        survey
    }

    fn add(&mut self, want: Want, trigger: Trigger) {
        match trigger {
            Trigger::Opcode(opcodes, test) => self.add(want, Trigger::Typed(opcodes, Facts::empty(), test)),
            Trigger::Typed([], facts, test) => {
                self.by_facts.push((want, facts, test));
                self.rare_facts |= facts;
            }
            Trigger::Typed(opcodes, facts, test) => {
                for &opcode in opcodes {
                    self.by_opcode.resize_with(self.by_opcode.len().max(opcode as usize + 1), Vec::new);
                    self.by_opcode[opcode as usize].push((want, facts, test));
                }
            }
            Trigger::Type(facts) => {
                self.add(want, Trigger::Typed(&[], facts, |_| true));
                self.for_globals.push((want, trigger));
            }
            Trigger::Operand(_) => self.for_operands.push((want, trigger)),
            Trigger::Alias
            | Trigger::Variable(_)
            | Trigger::Function(_)
            | Trigger::Module(_)
            | Trigger::Faults(_) => self.for_globals.push((want, trigger)),
            Trigger::Call(_) => self.for_calls.push((want, trigger)),
            Trigger::Intrinsic(_) => self.for_intrinsics.push((want, trigger)),
            Trigger::OpenCl(_) | Trigger::Friendly(_) | Trigger::Core(_) => {
                self.for_builtins.push((want, trigger))
            }
        }
    }

    /// In the order of the passes.
    #[inline]
    pub(super) fn of_instruction<'c>(&self, session: &Session<'c>, instruction: Instruction<'c>) -> Wants {
        let (analyses, types, mut wants) = (session.analyses, &session.analyses.types, Wants::new());
        let (opcode, own_type) = (instruction.opcode(), instruction.ty());
        let result = types.of(own_type);
        let mut site = Site { analyses, config: session.config, instruction, opcode, result, held: result };
        site.held |= match instruction.plain_operand_types() {
            Some((first, last)) if first == own_type && last == own_type => result,
            Some((first, last)) => types.of(first) | types.of(last),
            None => self.add_for_operands(&site, &mut wants),
        };
        let rare = if site.held.intersects(self.rare_facts) { &self.by_facts[..] } else { &[] };
        for entries in [self.by_opcode.get(opcode as usize).map_or(&[][..], Vec::as_slice), rare] {
            for &(want, facts, test) in entries {
                if (facts.is_empty() || site.held.intersects(facts)) && test(&site) {
                    wants.push(want);
                }
            }
        }
        if opcode == Opcode::Call {
            self.add_for_call(&site, &mut wants);
        }
        if wants.len() > 1 {
            wants.sort_unstable();
            wants.dedup_by_key(|want| want.pass);
        }
        wants
    }

    /// Returns the facts of the operands' types.
    fn add_for_operands<'c>(&self, site: &Site<'_, 'c>, wants: &mut Wants) -> Facts {
        let (instruction, mut held) = (site.instruction, Facts::empty());
        let callee_position = (site.opcode == Opcode::Call).then(|| instruction.operand_count() as usize - 1);
        let mut ask = |operand: Value<'c>| {
            let is_wanted = |trigger| matches!(trigger, Trigger::Operand(test) if test(site, operand));
            wants.extend(self.for_operands.iter().filter(|entry| is_wanted(entry.1)).map(|entry| entry.0));
        };
        for (position, operand) in instruction.operands().enumerate() {
            use ValueKind::*;
            match operand.kind() {
                Function
                    if Some(position) == callee_position
                        || site.analyses.callees.names_functions(instruction) =>
                {
                    continue;
                }
                Function | Other | Expression | Composite | Data | Null => ask(operand),
                _ => {}
            }
            held |= site.analyses.types.of(operand.ty());
        }
        held
    }

    #[inline(never)]
    fn add_for_call(&self, site: &Site<'_, '_>, wants: &mut Wants) {
        let call = site.instruction;
        let function = call.callee().filter(|function| function.signature() == call.called_type());
        let callee = function.map(|function| site.analyses.callees.of(function));
        let is_wanted = |entry: &&(Want, Trigger)| match (entry.1, &callee) {
            (Trigger::Call(test), _) => test(site, callee.as_ref()),
            (Trigger::Intrinsic(test), &Some(Callee::Intrinsic(name, lowering))) => {
                test(site, name, lowering)
            }
            (Trigger::OpenCl(test), &Some(Callee::OpenCl(builtin, _))) => test(site, builtin),
            (Trigger::Friendly(test), &Some(Callee::Friendly(meaning, _))) => test(site, meaning),
            (Trigger::Core(test), &Some(Callee::Friendly(Friendly::Core { form, .. }, _))) => {
                test(site, form)
            }
            _ => false,
        };
        let mut add = |entry: &(Want, Trigger)| wants.push(entry.0);
        self.for_calls.iter().filter(is_wanted).for_each(&mut add);
        match callee {
            None | Some(Callee::Ordinary) => {}
            Some(Callee::Intrinsic(..)) => {
                self.for_intrinsics.iter().find(is_wanted).into_iter().for_each(add)
            }
            Some(_) => self.for_builtins.iter().filter(is_wanted).for_each(add),
        }
    }

    /// Each global that a pass must rewrite, with that pass.
    pub(super) fn of_globals<'c>(&self, session: &Session<'c>) -> Vec<(usize, Global<'c>)> {
        let (module, mut found) = (session.module, Vec::new());
        let (variables, mut functions) = (module.variables(), module.functions());
        functions.retain(|own| (!own.is_declaration() || own.is_used()) && own.intrinsic_name().is_none());
        for &(want, trigger) in &self.for_globals {
            let mut add = |global| found.push((want.pass, global));
            let (variables, functions) = (variables.iter().copied(), functions.iter().copied());
            match trigger {
                Trigger::Alias => module.aliases().into_iter().for_each(add),
                Trigger::Variable(test) => {
                    variables.filter(|&variable| test(session, variable)).for_each(add)
                }
                Trigger::Function(test) => {
                    functions.filter(|&own| test(session, own)).for_each(|own| add(*own))
                }
                Trigger::Type(fact) => {
                    let holds = |function: &ir::Function<'c>| {
                        session.analyses.types.of(function.signature()).contains(fact)
                    };
                    functions.filter(holds).for_each(|function| add(*function))
                }
                Trigger::Module(test) => test(session).into_iter().for_each(add),
                _ => {}
            }
        }
        found
    }

    pub(super) fn faults(&self, session: &Session<'_>) -> Vec<module::Diagnostic> {
        let faults = self.for_globals.iter().flat_map(|entry| match entry.1 {
            Trigger::Faults(find) => find(session.module, session.analyses),
            _ => Vec::new(),
        });
        faults.collect()
    }
}

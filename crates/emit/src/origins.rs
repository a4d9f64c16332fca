//! Leads from a SPIR-V instruction back to the IR that it was written for, to say why a module needs something,
//! or whose fault it is that the verifier rejects it.
//!
//! Ids are handed out in order, so the last id before each piece of IR tells which types and constants it was
//! the first to need. Inside a function the position in the code tells.

use builtins::friendly::Friendly;
use ir::{Function, Value};
use module::requirements::Requirements;
use module::spirv::Op;
use module::{Diagnostic, Error, Id, Instruction, Module, Place, Reason, grammar, verify};
use passes::analysis::Callee;
use passes::{MOST_FAULTS, place_of, place_of_global};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Emitter;

pub(crate) struct Origin<'c> {
    /// An instruction or a global.
    value: Value<'c>,
    last_id_before: Id,
    /// Where an instruction's code starts, in words from the start of its function.
    position: usize,
}

impl<'c> Emitter<'c> {
    /// Says that what is written from now on is for `value`.
    #[inline]
    pub(crate) fn note_origin(&mut self, value: Value<'c>, position: usize) {
        if let Some(origins) = &mut self.origins {
            origins.push(Origin { value, last_id_before: self.out.last_id(), position });
        }
    }

    /// Why the module needs what it needs. Fails on each function that needs what the target does not allow, and
    /// then on each invalid instruction.
    pub(crate) fn reasons(&self) -> Result<Vec<Reason>, Error> {
        let Some(module) = self.out.draft() else { return Ok(Vec::new()) };
        let map = Map::new(self, &module);
        let mut faults = Vec::new();
        for (fault, needers) in Requirements::faults(&module, self.target)? {
            let firsts = map.first_in_each_function(&needers);
            let places = firsts.into_iter().map(place).take(MOST_FAULTS.saturating_sub(faults.len()));
            let located: Vec<Diagnostic> = places.map(|place| fault.clone().at(place)).collect();
            faults.extend(if located.is_empty() { vec![fault] } else { located });
        }
        Error::from_all(faults)?;
        let invalid = verify::faults(&module, self.target);
        Error::from_all(
            invalid.iter().map(|fault| self.blame(&module, fault, map.value(fault.instruction))).collect(),
        )?;
        let locate = |(mut reason, needers): (Reason, Vec<Instruction<'_>>)| {
            reason.place =
                map.first_in_each_function(&needers).first().copied().map(place).unwrap_or_default();
            reason
        };
        Ok(Requirements::causes(&module, self.target)?.into_iter().map(locate).collect())
    }

    /// The instruction of a `__spirv_` call has the types that the input chose. Any other should have been right.
    fn blame(&self, module: &Module, fault: &verify::Fault<'_>, origin: Option<Value<'c>>) -> Diagnostic {
        let callee =
            origin.and_then(Value::as_instruction).and_then(|call| self.analyses.callees.called_by(call));
        let is_own = |meaning| match meaning {
            Friendly::Core { form, .. } => form.row.class == fault.instruction.form.row.class,
            Friendly::Extended(_) => fault.instruction.opcode() != Op::Bitcast,
            Friendly::Variable(_) => false,
        };
        match callee {
            _ if fault.is_of_input => Diagnostic::unsupported(&fault.cause),
            Some(Callee::Friendly(meaning, signature)) if is_own(meaning) => {
                Diagnostic::invalid(format!("{}: {}", signature.name, fault.cause))
                    .with_help("make the declaration match the instruction")
            }
            _ => fault.as_internal(module),
        }
        .at(origin.map(place).unwrap_or_default())
    }
}

fn place(value: Value<'_>) -> Place {
    value.as_instruction().map(place_of).or(value.as_global().map(place_of_global)).unwrap_or_default()
}

struct Map<'a, 'c> {
    origins: &'a [Origin<'c>],
    /// For each function in the module's order, its offset and its stretch of `origins`.
    functions: Vec<(usize, std::ops::Range<usize>)>,
}

impl<'a, 'c> Map<'a, 'c> {
    fn new(emitter: &'a Emitter<'c>, module: &Module) -> Self {
        let origins = emitter.origins.as_deref().unwrap_or_default();
        let (mut stretches, mut start) = (FxHashMap::default(), 0);
        for stretch in origins.chunk_by(|_, next| next.value.as_instruction().is_some()) {
            let declared =
                stretch[0].value.as_function().and_then(|function| emitter.functions.get(&function));
            stretches.extend(declared.map(|declared| (declared.id, start..start + stretch.len())));
            start += stretch.len();
        }
        let starts = module.instructions().filter(|instruction| instruction.opcode() == Op::Function);
        let functions =
            starts.map(|start| (start.offset, stretches.remove(&start.result).unwrap_or_default()));
        Self { origins, functions: functions.collect() }
    }

    fn value(&self, instruction: Instruction<'_>) -> Option<Value<'c>> {
        self.origin(instruction).map(|at| self.origins[at].value)
    }

    /// An index into `origins`.
    fn origin(&self, instruction: Instruction<'_>) -> Option<usize> {
        let earlier = self.functions.partition_point(|function| function.0 <= instruction.offset);
        if let Some((start, stretch)) = self.functions[..earlier].last() {
            let position = instruction.offset - start;
            let before = self.origins[stretch.clone()].partition_point(|origin| origin.position <= position);
            return Some(stretch.start + before.checked_sub(1)?);
        }
        // A decoration or an execution mode goes with what it is about.
        let is_about = instruction.form.operands.first().is_some_and(|first| grammar::is_id(first.kind));
        let id = match instruction.form.has_result {
            true => instruction.result,
            false => *instruction.operands.first().filter(|_| is_about)?,
        };
        self.origins.partition_point(|origin| origin.last_id_before < id).checked_sub(1)
    }

    /// For each function, the first instruction among the origins of `needers`, or else the function itself.
    /// Likewise each variable.
    fn first_in_each_function(&self, needers: &[Instruction<'_>]) -> Vec<Value<'c>> {
        let mut found: Vec<_> = needers.iter().filter_map(|&needer| self.origin(needer)).collect();
        let instruction = |at: usize| self.origins[at].value.as_instruction();
        let rank = |at| instruction(at).map_or(2, |first| usize::from(first.source().is_none()));
        found.sort_by_key(|&at| (rank(at), at));
        let mut seen = FxHashSet::default();
        let owner = |at| instruction(at).map(ir::Instruction::function).map(Function::value);
        found.retain(|&at| seen.insert(owner(at).unwrap_or(self.origins[at].value)));
        found.sort_unstable();
        found.into_iter().map(|at| self.origins[at].value).collect()
    }
}

//! Images, samplers and pipes, which OpenCL C cannot assign.
//!
//! Every handle in a function is one of its parameters or a constant sampler: a source. Handles that meet in
//! a variable, a phi or a select form a set. Where a set has one source, every member is just that name.
//! Otherwise the members hold the id of a source, and each use tests that.

use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::constants::Data;
use crate::function::{Body, Value, matched};
use crate::program::{Function, Program};
use crate::sets::Sets;
use crate::types::{Num, Ty};
use crate::{Result, inexpressible, limits};

#[derive(Default)]
pub struct Handles {
    /// For each handle, and each variable that holds one, its set.
    sets: FxHashMap<Id, Id>,
    sources: FxHashMap<Id, Vec<Id>>,
    /// The members that are undefined.
    undefined: Vec<Id>,
    /// The image and the sampler of each sampled image.
    pub sampled: FxHashMap<Id, (Id, Id)>,
}

/// The type of the handle that `id` is, or that it points to.
fn handle_type(program: &Program<'_>, id: Id) -> Option<Ty> {
    let ty = program.types.of_value(id)?;
    Some(ty.pointer().map_or(ty, |pointer| program.types.pointee(pointer))).filter(|ty| ty.is_handle())
}

/// The pairs of ids between which `instruction` moves a handle.
pub fn moves(program: &Program<'_>, instruction: Instruction<'_>) -> Result<Vec<(Id, Id)>> {
    let (result, operands) = (instruction.result, instruction.operands);
    let is_handle = |id| program.types.of_value(id).is_some_and(Ty::is_handle);
    let (target, sources) = match instruction.op() {
        Some(Op::Store) if is_handle(operands[1]) => (operands[0], operands[1..2].to_vec()),
        Some(Op::Variable) if handle_type(program, result).is_some() => (result, operands[1..].to_vec()),
        _ if !is_handle(result) => return Ok(Vec::new()),
        Some(Op::Load | Op::CopyObject) => (result, operands[..1].to_vec()),
        Some(Op::Select) => (result, operands[1..].to_vec()),
        Some(Op::Phi) => (result, operands.iter().step_by(2).copied().collect()),
        Some(Op::Image | Op::Undef) => (result, Vec::new()),
        _ => return Err(inexpressible("an image, sampler or pipe that is computed")),
    };
    let is_held = |id| {
        is_handle(id) || program.module.definition(id).is_some_and(|found| found.opcode() == Op::Variable)
    };
    if !sources.iter().chain([&target]).all(|&id| is_held(id)) {
        return Err(inexpressible("an image, sampler or pipe in memory other than a variable of its own"));
    }
    let ty = handle_type(program, target);
    matched(sources.iter().all(|&id| handle_type(program, id) == ty), "the handles differ in type")?;
    Ok(sources.into_iter().chain([target]).map(|source| (target, source)).collect())
}

impl Handles {
    pub fn of(program: &Program<'_>, function: &Function) -> Result<Self> {
        let (mut handles, mut sets) = (Self::default(), Sets::default());
        if !program.types.has_handles {
            return Ok(handles);
        }
        for instruction in program.body(function) {
            let noted = handles.note(program, instruction, &mut sets);
            noted.map_err(|fault| fault.at(program.module.place(instruction)))?;
        }
        for id in &function.uses {
            let variable = program.variables.get(id).filter(|variable| variable.ty == Ty::Sampler);
            if let Some(start) = variable.and_then(|variable| variable.initializer) {
                sets.join(*id, start);
            }
        }
        handles.sets = sets.into_leaders();
        let mut members: Vec<(Id, Id)> = handles.sets.iter().map(|(&id, &set)| (id, set)).collect();
        members.sort_unstable();
        let parameters = function.parameters.iter().filter(|parameter| parameter.ty.is_handle());
        let parameters: FxHashSet<Id> = parameters.map(|parameter| parameter.id).collect();
        for (id, set) in members {
            match program.constants.get(id).map(|constant| &constant.data) {
                Some(Data::Zero) => handles.undefined.push(id),
                Some(Data::Sampler(_)) => handles.sources.entry(set).or_default().push(id),
                _ if parameters.contains(&id) => handles.sources.entry(set).or_default().push(id),
                _ => {}
            }
        }
        Ok(handles)
    }

    fn note<'m>(
        &mut self,
        program: &Program<'m>,
        instruction: Instruction<'m>,
        sets: &mut Sets,
    ) -> Result<()> {
        if program.is_debug_info(instruction) {
            return Ok(());
        }
        moves(program, instruction)?.into_iter().for_each(|(target, source)| sets.join(target, source));
        program.visit_ids(instruction, |id| {
            if program.types.of_value(id).is_some_and(Ty::is_handle) {
                sets.find(id);
            }
        })?;
        let sampled = instruction.operands.first().and_then(|first| self.sampled.get(first)).copied();
        match (instruction.op(), instruction.operands, sampled) {
            (Some(Op::SampledImage), &[image, sampler], _) => {
                _ = self.sampled.insert(instruction.result, (image, sampler))
            }
            (Some(Op::CopyObject), _, Some(both)) => _ = self.sampled.insert(instruction.result, both),
            (Some(Op::Image), _, Some((image, _))) => sets.join(instruction.result, image),
            (Some(Op::Image), ..) => return Err(inexpressible("a sampled image that is passed or stored")),
            _ => {}
        }
        Ok(())
    }

    fn sources(&self, id: Id) -> Option<&[Id]> {
        let set = self.sets.get(&id)?;
        Some(self.sources.get(set).map_or(&[], Vec::as_slice))
    }

    pub fn contains(&self, id: Id) -> bool {
        self.sets.contains_key(&id)
    }

    /// Whether `id` is a handle, or holds one, that needs no code.
    pub fn is_fixed(&self, id: Id) -> bool {
        self.sources(id).is_some_and(|sources| sources.len() < 2)
    }

    pub fn has_selector(&self, id: Id) -> bool {
        self.sources(id).is_some_and(|sources| sources.len() >= 2)
    }

    /// The value of each source, and each undefined member, of the sets that need selectors.
    pub fn selector_constants(&self) -> Vec<(Id, Value)> {
        let members =
            self.sources.values().flatten().chain(&self.undefined).filter(|&&id| self.has_selector(id));
        members.map(|&id| (id, Value::new(Num::UINT.into(), format!("{id}u")))).collect()
    }
}

impl Body<'_, '_> {
    /// Writes `instruction` if it only moves a handle in a way that ordinary code does not cover.
    pub fn move_handle(&mut self, instruction: Instruction<'_>, op: Op) -> Result<bool> {
        let (result, first) = (instruction.result, instruction.operands.first().copied().unwrap_or(0));
        let handles = &self.handles;
        let copied = match op {
            // Such a cast serves only to mark a lifetime.
            Op::Bitcast if handles.contains(first) => None,
            Op::Store if handles.is_fixed(first) => None,
            _ if handles.is_fixed(result) || handles.sampled.contains_key(&result) => None,
            Op::Image if handles.contains(result) => handles.sampled.get(&first).map(|&(image, _)| image),
            Op::Load if handles.contains(result) && self.program.variables.contains_key(&first) => {
                self.program.variables[&first].initializer
            }
            _ => return Ok(false),
        };
        if let Some(source) = copied {
            self.define(instruction, &self.typed(source, Num::UINT)?)?;
        }
        Ok(true)
    }

    /// Writes the expression that `build` makes from the names of the handles `ids`, as the value of
    /// `defined` if that is given.
    pub fn with_handles(
        &mut self,
        defined: Option<Instruction<'_>>,
        ids: &[Id],
        build: impl Fn(&[&str]) -> String,
    ) -> Result<()> {
        let (mut choices, mut count) = (Vec::new(), 1usize);
        for &id in ids {
            let sources = self.handles.sources(id).unwrap_or_default();
            if sources.is_empty() {
                return Err(Diagnostic::invalid(format!("%{id} is no image, sampler or pipe with a value")));
            }
            count = count.saturating_mul(sources.len());
            if count > limits::HANDLE_CHOICES {
                return Err(limits::exceeded(
                    "the number of images and samplers to choose from",
                    limits::HANDLE_CHOICES,
                ));
            }
            let selector = if sources.len() > 1 { Some(self.typed(id, Num::UINT)?) } else { None };
            let named = sources.iter().map(|&source| (source, self.source_name(source)));
            choices.push((selector, named.collect::<Vec<_>>()));
        }
        let mut target = String::new();
        if let Some(instruction) = defined.filter(|_| count > 1) {
            target = format!("{} = ", self.define(instruction, "")?);
        }
        for combination in 0..count {
            let (mut rest, mut tests, mut names) = (combination, Vec::new(), Vec::new());
            for (selector, sources) in &choices {
                let (source, name) = &sources[rest % sources.len()];
                rest /= sources.len();
                tests.extend(selector.as_ref().map(|selector| format!("{selector} == {source}u")));
                names.push(name.as_str());
            }
            let (value, otherwise) = (build(&names), if combination == 0 { "" } else { "else " });
            match defined {
                Some(instruction) if count == 1 => _ = self.define(instruction, &value)?,
                _ if combination + 1 == count => self.line(format_args!("{otherwise}{target}{value};")),
                _ => self.line(format_args!("{otherwise}if ({}) {target}{value};", tests.join(" && "))),
            }
            limits::check_output(self.code.len())?;
        }
        Ok(())
    }

    fn source_name(&self, source: Id) -> String {
        if self.program.constants.get(source).is_some() {
            self.program.mention_object(source);
            return self.program.name(source, "c");
        }
        self.program.name(source, "v")
    }
}

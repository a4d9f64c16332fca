//! Writes the steps of [`passes::analysis::structure`] as selections and loops.
//!
//! Phis, and values that are used outside the construct that makes them, go through variables. Drivers make registers
//! of those again.

use ir::{Block, Function, Instruction, Opcode, Value, ValueKind};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{LoopControl, Op, SelectionControl, StorageClass};
use module::{Id, Operand};
use passes::analysis::structure::Step;
use rustc_hash::FxHashMap;

use super::Shader;
use crate::body::loop_controls::controls;
use crate::constants::number;
use crate::{Result, Typed};

/// Each has the id of the variable, and the type that it holds.
#[derive(Default)]
pub(super) struct Variables<'c> {
    phis: FxHashMap<Value<'c>, Typed>,
    kept: FxHashMap<Value<'c>, Typed>,
    /// By block, the phis that it gives a value to, and those values.
    outgoing: FxHashMap<(Block<'c>, Block<'c>), Vec<(Typed, Value<'c>)>>,
    next: Option<Typed>,
    result: Option<Typed>,
}

/// A selection or a loop that has not ended.
struct Open<'c> {
    merge: Id,
    /// A loop's header and its continue target.
    repeat: Option<(Id, Id)>,
    arms: FxHashMap<Block<'c>, Id>,
}

impl<'c> Shader<'_, 'c> {
    pub(super) fn function(&mut self, function: Function<'c>, steps: &[Step<'c>]) -> Result<()> {
        // The one return of most functions needs no variable.
        let is_return = |step: &Step<'c>| matches!(step, Step::Edge { to: None, .. });
        let (steps, returned) = match steps {
            [rest @ .., Step::Edge { from, to: None, .. }] if !rest.iter().any(is_return) => {
                (rest, Some(from.terminator()))
            }
            _ => (steps, None),
        };
        let entry = self.body.emitter.out.id();
        self.label(entry);
        let globals = self.declare_variables(steps)?;
        if returned.is_none() && !function.signature().result().is_void() {
            self.variables.result = Some(self.variable(self.body.result_type));
        }
        self.receive(&globals)?;
        let (mut open, mut is_ended) = (Vec::new(), false);
        for step in steps {
            self.step(step, &mut open, is_ended)?;
            is_ended = matches!(step, Step::Break | Step::Select(_));
        }
        let value = match (returned.and_then(|last| last.operands().next()), self.variables.result) {
            (Some(value), _) => Some(self.fetched(value)?),
            (None, variable) => variable.map(|variable| IdRef(self.read(variable).id)),
        };
        self.body.code.push(
            if value.is_some() { Op::ReturnValue } else { Op::Return },
            &[],
            value.as_slice(),
        );
        Ok(())
    }

    fn variable(&mut self, ty: Id) -> Typed {
        let pointer = self.body.emitter.pointer_in(StorageClass::Function, ty);
        Typed { id: self.body.push(Op::Variable, pointer, &[StorageClass::Function.into()]).id, ty }
    }

    /// Returns the variables of the module that the function mentions.
    fn declare_variables(&mut self, steps: &[Step<'c>]) -> Result<Vec<ir::Global<'c>>> {
        // By block, its step and the step at which the construct around it ends.
        let (mut spans, mut nested) = (FxHashMap::default(), vec![Vec::new()]);
        for (at, step) in steps.iter().enumerate() {
            match step {
                Step::Code(block, _) => {
                    spans.insert(*block, at..steps.len());
                    nested.last_mut().into_iter().for_each(|own| own.push(*block));
                }
                Step::Arm(_) | Step::End => {
                    nested
                        .pop()
                        .into_iter()
                        .flatten()
                        .for_each(|block| _ = spans.entry(block).and_modify(|span| span.end = at));
                }
                Step::Edge { number: Some(_), .. } if self.variables.next.is_none() => {
                    self.variables.next = Some(self.body.emitter.word_type(32).map(|ty| self.variable(ty))?);
                }
                _ => {}
            }
            if matches!(step, Step::Select(_) | Step::Arm(_) | Step::If(_) | Step::Unless(_) | Step::Loop(_))
            {
                nested.push(Vec::new());
            }
        }
        let mut globals = Vec::new();
        for user in steps
            .iter()
            .filter_map(|step| if let Step::Code(block, _) = step { Some(block) } else { None })
            .flat_map(|block| block.instructions())
        {
            let (is_phi, home) = (user.opcode() == Opcode::Phi, user.block());
            if is_phi {
                let variable = self.body.emitter.ty(user.ty()).map(|ty| self.variable(ty))?;
                self.variables.phis.insert(*user, variable);
                for (value, from) in user.incoming().filter(|entry| entry.0.kind() != ValueKind::Undefined) {
                    let moves = self.variables.outgoing.entry((from, home)).or_default();
                    moves.extend((moves.last() != Some(&(variable, value))).then_some((variable, value)));
                }
            }
            for (position, operand) in (0..).zip(user.operands()) {
                globals.extend(operand.as_global().filter(|own| own.kind() == ValueKind::Variable));
                let Some(source) = operand.as_instruction().map(Instruction::block) else { continue };
                let place = if is_phi { user.incoming_block(position) } else { home };
                if source != place
                    && !spans[&source].contains(&spans[&place].start)
                    && !self.variables.kept.contains_key(&operand)
                {
                    let variable = self.body.emitter.ty(operand.ty()).map(|ty| self.variable(ty))?;
                    self.variables.kept.insert(operand, variable);
                }
            }
        }
        Ok(globals)
    }

    fn read(&mut self, variable: Typed) -> Typed {
        self.body.push(Op::Load, variable.ty, &[IdRef(variable.id)])
    }

    fn assign(&mut self, variable: Typed, value: Operand) {
        self.body.code.push(Op::Store, &[variable.id], &[value]);
    }

    pub(super) fn phi(&mut self, phi: Instruction<'c>) -> Result<Typed> {
        Ok(self.read(self.variables.phis[&*phi]))
    }

    /// Stores a new value, if it is needed beyond the construct that it is made in.
    pub(super) fn keep(&mut self, value: Value<'c>, made: Typed) {
        if let Some(&variable) = self.variables.kept.get(&value) {
            self.assign(variable, IdRef(made.id));
        }
    }

    /// Makes such a value available here.
    pub(super) fn fetch(&mut self, value: Value<'c>) {
        if let Some(&variable) = self.variables.kept.get(&value) {
            let loaded = self.read(variable);
            self.body.values.insert(value, loaded);
        }
    }

    fn fetched(&mut self, value: Value<'c>) -> Result<Operand> {
        self.fetch(value);
        self.body.operand(value)
    }

    fn label(&mut self, label: Id) {
        self.body.code.push(Op::Label, &[label], &[]);
        self.body.marks.iter_mut().for_each(crate::body::debug::Marks::begin_block);
    }

    fn jump(&mut self, target: Id) {
        self.body.code.push(Op::Branch, &[target], &[]);
    }

    /// `is_ended` says that the step before has ended its block.
    fn step(&mut self, step: &Step<'c>, open: &mut Vec<Open<'c>>, is_ended: bool) -> Result<()> {
        match step {
            Step::Code(block, depth) => {
                self.depth = *depth;
                block
                    .instructions()
                    .filter(|own| !own.is_terminator())
                    .try_for_each(|own| self.instruction(own))?;
            }
            &Step::Edge { from, to, number } => self.edge(from, to, number)?,
            Step::Select(block) => open.push(self.select(block.terminator())?),
            Step::If(_) | Step::Unless(_) => open.push(self.guard(step)?),
            Step::Loop(latches) => open.push(self.repeat(latches)),
            Step::Arm(target) => {
                let selection = open.last().expect("a selection");
                (!is_ended).then(|| self.jump(selection.merge));
                self.label(selection.arms[target]);
            }
            Step::Break => self.jump(open.iter().rfind(|own| own.repeat.is_some()).expect("a loop").merge),
            Step::End => {
                let Open { merge, repeat, .. } = open.pop().expect("a construct");
                (!is_ended).then(|| self.jump(repeat.map_or(merge, |labels| labels.1)));
                if let Some((header, onward)) = repeat {
                    self.label(onward);
                    self.jump(header);
                }
                self.label(merge);
            }
        }
        Ok(())
    }

    fn edge(&mut self, from: Block<'c>, to: Option<Block<'c>>, number: Option<u32>) -> Result<()> {
        let moves = match to {
            Some(to) => self.variables.outgoing.remove(&(from, to)).unwrap_or_default(),
            None => Vec::from_iter(self.variables.result.zip(from.terminator().operands().next())),
        };
        for (variable, value) in moves {
            self.fetched(value).map(|value| self.assign(variable, value))?;
        }
        if let Some((next, number)) = self.variables.next.zip(number) {
            self.body.emitter.word(number).map(|number| self.assign(next, IdRef(number)))?;
        }
        Ok(())
    }

    fn open_selection(&mut self) -> Open<'c> {
        let merge = self.body.emitter.out.id();
        self.body.code.push(Op::SelectionMerge, &[merge], &[SelectionControl::NONE.into()]);
        Open { merge, repeat: None, arms: FxHashMap::default() }
    }

    fn select(&mut self, terminator: Instruction<'c>) -> Result<Open<'c>> {
        let mut operands = vec![self.fetched(terminator.operand(0))?];
        let mut selection = self.open_selection();
        let mut label =
            |target| IdRef(*selection.arms.entry(target).or_insert_with(|| self.body.emitter.out.id()));
        let is_switch = terminator.opcode() == Opcode::Switch;
        operands.extend(terminator.successors().take(if is_switch { 1 } else { 2 }).map(&mut label));
        for (value, target) in if is_switch { terminator.cases() } else { Vec::new() } {
            operands.extend(number(value.ty(), &value.words().unwrap_or_default()).chain([label(target)]));
        }
        self.body.code.push(if is_switch { Op::Switch } else { Op::BranchConditional }, &[], &operands);
        Ok(selection)
    }

    fn guard(&mut self, step: &Step<'c>) -> Result<Open<'c>> {
        let (next, ty) =
            (self.read(self.variables.next.expect("an edge that sets it")), self.body.emitter.word_type(1)?);
        let mut apply = |op, ty, left: Typed, right| {
            self.body.emitter.word(right).map(|it| self.body.push(op, ty, &[IdRef(left.id), IdRef(it)]))
        };
        let holds = match *step {
            Step::Unless(ref numbers) => {
                let distance = apply(Op::ISub, next.ty, next, numbers.start)?;
                apply(Op::UGreaterThanEqual, ty, distance, numbers.len() as u32)?
            }
            Step::If(number) => apply(Op::IEqual, ty, next, number)?,
            _ => unreachable!("no guard"),
        };
        let (selection, inside) = (self.open_selection(), self.body.emitter.out.id());
        self.body.code.push(Op::BranchConditional, &[holds.id, inside, selection.merge], &[]);
        self.label(inside);
        Ok(selection)
    }

    fn repeat(&mut self, latches: &[Block<'c>]) -> Open<'c> {
        let [header, inside, onward, merge] = [(); 4].map(|()| self.body.emitter.out.id());
        let (hints, no_arrays) =
            (latches.iter().find_map(|latch| latch.terminator().metadata("llvm.loop")), FxHashMap::default());
        let stated =
            hints.map(|list| controls(list, self.body.emitter.target, &|| &no_arrays)).unwrap_or_default();
        let unrolling = [LoopControl::UNROLL, LoopControl::DONT_UNROLL]
            .into_iter()
            .find(|own| stated.contains_key(&own.bits()));
        self.jump(header);
        self.label(header);
        self.body.code.push(
            Op::LoopMerge,
            &[merge, onward],
            &[LiteralBit32(unrolling.map_or(0, |own| own.bits()))],
        );
        self.jump(inside);
        self.label(inside);
        Open { merge, repeat: Some((header, onward)), arms: FxHashMap::default() }
    }
}

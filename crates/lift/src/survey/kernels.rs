//! Entry points and their execution modes.
//!
//! An entry point may not be called, so producers wrap a kernel's code in one that does nothing but call it. Where
//! both have the same name, they become one function again.

use module::spirv::{ExecutionModel, FunctionParameterAttribute, Op};
use module::{Diagnostic, Id, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Outline, Survey};
use crate::Result;
use crate::words::text;

pub(crate) struct EntryPoint<'a> {
    pub(crate) declaration: Instruction<'a>,
    pub(crate) name: String,
    /// The function that the declaration and the execution modes name.
    pub(crate) id: Id,
    /// The function that has the code: another one if `id` only forwards to a namesake.
    pub(crate) function: Id,
}

#[derive(Default)]
pub(super) struct Kernels<'a> {
    /// By function, the positions of its entry points among all.
    positions: FxHashMap<Id, Vec<usize>>,
    names: FxHashSet<String>,
    modes: FxHashMap<Id, Vec<Instruction<'a>>>,
}

impl<'a> Survey<'a> {
    pub(super) fn note_entry_point(&mut self, declaration: Instruction<'a>) -> Result<()> {
        let (model, id) = (declaration.operands[0], declaration.operands[1]);
        if model != ExecutionModel::Kernel as u32 {
            return Err(Diagnostic::unsupported(
                "the entry point is a shader, and only kernels are supported",
            ));
        }
        let name = text(&declaration.operands[2..]);
        self.entry_points.push(EntryPoint { declaration, name, id, function: id });
        Ok(())
    }

    pub(super) fn note_mode(&mut self, mode: Instruction<'a>) {
        self.kernels.modes.entry(mode.operands[0]).or_default().push(mode);
    }

    pub(super) fn find_kernels(&mut self) -> Result<()> {
        for (position, entry) in self.entry_points.iter().enumerate() {
            if self.outline(entry.id).is_none_or(|outline| outline.labels.is_empty()) {
                let cause = format!("%{} is no function with a body", entry.id);
                return Err(Diagnostic::invalid(cause).at(self.input.place(entry.declaration)));
            }
            self.kernels.positions.entry(entry.id).or_default().push(position);
            self.kernels.names.insert(entry.name.clone());
        }
        (0..self.entry_points.len()).for_each(|position| self.merge_with_namesake(position));
        Ok(())
    }

    fn merge_with_namesake(&mut self, position: usize) {
        let Some(namesake) = self.forwarded_namesake(&self.entry_points[position]) else { return };
        let entry = &mut self.entry_points[position];
        entry.function = namesake;
        self.kernels.positions.remove(&entry.id);
        self.kernels.positions.insert(namesake, vec![position]);
        self.calls.entry(namesake).and_modify(|calls| *calls -= 1);
        self.function_positions.insert(entry.id, self.function_positions[&namesake]);
    }

    /// The function of the entry point's name that can take its place.
    fn forwarded_namesake(&self, entry: &EntryPoint<'a>) -> Option<Id> {
        let is_only_this_kernel = self.kernels.positions.get(&entry.id)?.len() == 1
            && !self.is_called(entry.id)
            && self.linkage(entry.id).is_none();
        let wrapper = self.outline(entry.id).filter(|_| is_only_this_kernel)?;
        let id = self.forwarded_to(wrapper)?;
        let callee = self.outline(id).filter(|callee| callee.header.result == id)?;
        let is_ordinary = !callee.labels.is_empty() && !self.kernels.positions.contains_key(&id);
        (is_ordinary && self.symbol(id)? == entry.name && self.can_stand_for(callee, wrapper)).then_some(id)
    }

    /// The function that `wrapper` hands its parameters to, if it does nothing else.
    fn forwarded_to(&self, wrapper: &Outline<'a>) -> Option<Id> {
        let &[label] = &wrapper.labels[..] else { return None };
        let mut code = self
            .input
            .instructions_from(self.definition(label).end())
            .filter(|next| !matches!(next.op(), Some(Op::Line | Op::NoLine)) && !self.is_non_semantic(*next));
        let call = code.next().filter(|call| call.opcode() == Op::FunctionCall)?;
        let (&callee, arguments) = call.operands.split_first()?;
        let parameters = wrapper.parameters.iter().map(|parameter| &parameter.result);
        (code.next()?.opcode() == Op::Return && arguments.iter().eq(parameters)).then_some(callee)
    }

    /// Whether the host passes the same arguments to both: they have one type, and no ByVal would be lost.
    fn can_stand_for(&self, callee: &Outline<'a>, wrapper: &Outline<'a>) -> bool {
        let is_by_value = |parameter: &Instruction<'_>| {
            self.has_attribute(parameter.result, FunctionParameterAttribute::ByVal)
        };
        let mut parameters = wrapper.parameters.iter().zip(&callee.parameters);
        callee.header.operands[1] == wrapper.header.operands[1]
            && parameters.all(|(outer, inner)| !is_by_value(outer) || is_by_value(inner))
    }

    pub(crate) fn is_merged_away(&self, outline: &Outline<'a>) -> bool {
        let id = outline.header.result;
        self.outline(id).is_some_and(|stand_in| stand_in.header.result != id)
    }

    pub(crate) fn kernels_of(&self, function: Id) -> impl Iterator<Item = &EntryPoint<'a>> {
        self.kernels
            .positions
            .get(&function)
            .into_iter()
            .flatten()
            .map(|&position| &self.entry_points[position])
    }

    pub(crate) fn is_kernel_name(&self, name: &str) -> bool {
        self.kernels.names.contains(name)
    }

    pub(crate) fn modes(&self, entry: &EntryPoint<'a>) -> &[Instruction<'a>] {
        self.kernels.modes.get(&entry.id).map_or(&[], Vec::as_slice)
    }
}

//! Orders the functions that are reached, and finds the variables that each needs from its kernel.
//!
//! OpenCL C declares work-group variables only inside kernels, so their addresses travel as parameters.

use module::Id;
use module::spirv::LinkageType;
use rustc_hash::{FxHashMap, FxHashSet};

use super::linkage::is_for_the_producer;
use super::{Home, Program};
use crate::{Result, inexpressible};

impl Program<'_> {
    pub(super) fn order_functions(&mut self) -> Result<()> {
        let is_exported = |&id: &Id| match &self.annotations.of(id).linkage {
            Some((name, LinkageType::Export | LinkageType::WeakAMD)) => !is_for_the_producer(name),
            _ => false,
        };
        let mut roots: Vec<Id> = self.functions.keys().copied().filter(is_exported).collect();
        roots.extend(self.entry_points.iter().map(|entry| entry.function));
        roots.sort_unstable_by_key(|id| std::cmp::Reverse((self.functions[id].body, *id)));
        let mut is_finished = FxHashMap::default();
        while let Some(root) = roots.pop() {
            if is_finished.contains_key(&root) {
                continue;
            }
            is_finished.insert(root, false);
            let mut path = vec![(root, 0)];
            while let Some((caller, position)) = path.pop() {
                let function = self.function(caller)?;
                let Some(&(callee, offset)) = function.calls.get(position) else {
                    roots.extend(function.blocks.iter().filter(|block| self.functions.contains_key(block)));
                    self.complete_uses(caller).map_err(|fault| self.at_definition(caller, fault))?;
                    is_finished.insert(caller, true);
                    continue;
                };
                let place =
                    || self.module.instructions_from(offset).next().map(|call| self.module.place(call));
                self.function(callee).map_err(|fault| fault.at(place().unwrap_or_default()))?;
                path.push((caller, position + 1));
                match is_finished.get(&callee) {
                    Some(true) => {}
                    Some(false) => return Err(inexpressible("recursion").at(place().unwrap_or_default())),
                    None => {
                        is_finished.insert(callee, false);
                        path.push((callee, 0));
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds what the constants and the callees of a function need to its own lists, and gives it its turn.
    fn complete_uses(&mut self, id: Id) -> Result<()> {
        let function = &self.functions[&id];
        let mut seen = FxHashSet::default();
        let mut pending: Vec<Id> = function.uses.iter().copied().filter(|&id| seen.insert(id)).collect();
        let mut uses = Vec::new();
        while let Some(definition) = pending.pop().and_then(|id| self.module.definition(id)) {
            uses.push((definition.offset, definition.result));
            if self.variables.contains_key(&definition.result) {
                continue;
            }
            let continuations = self
                .module
                .instructions_from(definition.end())
                .take_while(module::Instruction::is_continuation);
            for part in [definition].into_iter().chain(continuations) {
                self.budget.spend(part.operands.len())?;
                self.visit_ids(part, |id| {
                    if self.constants.is_computed(id) && seen.insert(id) {
                        pending.push(id);
                    }
                })?;
            }
        }
        uses.sort_unstable();
        let uses: Vec<Id> = uses.into_iter().map(|(_, id)| id).collect();
        let is_passed =
            |id: &Id| self.variables.get(id).is_some_and(|variable| variable.home == Home::Kernel);
        let mut passed: Vec<Id> = uses.iter().copied().filter(is_passed).collect();
        passed.extend(&function.passed);
        let mut waits_for_others = function.waits_for_others;
        for (callee, _) in &function.calls {
            waits_for_others |= self.functions[callee].waits_for_others;
            self.budget.spend(self.functions[callee].passed.len())?;
            passed.extend(&self.functions[callee].passed);
        }
        passed.sort_unstable();
        passed.dedup();
        // An abort can only return, and the rest of the group would wait for that work-item for ever.
        if waits_for_others && passed.contains(&self.abort_flag()) {
            return Err(inexpressible("an abort in code that also has a barrier or a function of a group"));
        }
        self.functions.entry(id).and_modify(|function| {
            (function.uses, function.passed, function.waits_for_others) = (uses, passed, waits_for_others)
        });
        self.order.push(id);
        Ok(())
    }
}

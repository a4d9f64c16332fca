//! Moves global variables that are only read into constant memory, where OpenCL C 1.2 allows them.
//!
//! Optimizers put their lookup tables in global memory, which would otherwise make plain kernels need 2.0.

use module::spirv::Op;
use module::table::Class;
use module::{Id, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use crate::Result;
use crate::chains::Chain;
use crate::instructions::operation;
use crate::types::{Space, Ty};

/// Half of the constant memory that every device has.
const CONSTANT_BYTES: u64 = 32 << 10;

impl<'m> Program<'m> {
    pub(super) fn move_read_only_variables(&mut self) -> Result<()> {
        let is_movable =
            |id: Id| self.variables[&id].space == Space::Global && self.annotations.of(id).linkage.is_none();
        // For each pointer, the variable that it is computed from.
        let mut roots: FxHashMap<Id, Id> =
            self.variables.keys().filter(|&&id| is_movable(id)).map(|&id| (id, id)).collect();
        if roots.is_empty() {
            return Ok(());
        }
        let (mut movable, mut escaping): (FxHashSet<Id>, _) = (roots.keys().copied().collect(), Vec::new());
        for instruction in self.module.instructions().skip_while(|next| next.form.row.class != Class::Type) {
            let instruction = operation(instruction)?;
            let (source, mut is_first) = (self.source_of_read(instruction), true);
            if let Some(&root) =
                source.and_then(|(pointer, is_derived)| roots.get(&pointer).filter(|_| is_derived))
            {
                roots.insert(instruction.result, root);
            }
            if self.is_debug_info(instruction) {
                continue;
            }
            // A phi may name a pointer before its definition.
            let is_phi = instruction.opcode() == Op::Phi;
            self.visit_ids(instruction, |id| {
                let is_read =
                    source.is_some_and(|(pointer, _)| pointer == id) && std::mem::take(&mut is_first);
                if !is_read && (is_phi || roots.contains_key(&id)) {
                    escaping.push(id);
                }
            })
            .map_err(|fault| fault.at(self.module.place(instruction)))?;
        }
        for root in escaping.iter().filter_map(|id| roots.get(id)) {
            movable.remove(root);
        }
        let sizes = movable.iter().filter_map(|id| self.types.layout(self.variables[id].ty).ok());
        let size = sizes.fold(0u64, |sum, layout| sum.saturating_add(layout.size));
        if !movable.is_empty() && size <= CONSTANT_BYTES && self.dialect.choose_legacy() {
            let moved = self.variables.iter_mut().filter(|(id, _)| movable.contains(id));
            moved.for_each(|(_, variable)| variable.space = Space::Constant);
        }
        Ok(())
    }

    /// The pointer that `instruction` only reads through, or computes its result from, and which of the two.
    fn source_of_read(&self, instruction: Instruction<'m>) -> Option<(Id, bool)> {
        let is_global = |ty: Ty| ty.pointer().is_some_and(|pointer| pointer.space == Space::Global);
        match (instruction.op()?, instruction.operands) {
            (Op::Load | Op::AtomicLoad, &[pointer, ..])
            | (Op::CopyMemory | Op::CopyMemorySized, &[_, pointer, ..]) => Some((pointer, false)),
            _ if !self.types.get(instruction.result_type).is_ok_and(is_global) => None,
            (Op::Bitcast | Op::CopyObject, &[pointer]) => Some((pointer, true)),
            _ => Some((Chain::of(instruction)?.base, true)),
        }
    }
}

//! Loop controls as `!llvm.loop`.

use std::collections::BTreeMap;

use builtins::hints::loops::{self, ENTRIES, Entry};
use ir::{Block, Function, Metadata, Opcode, Value};
use module::grammar::{Enumerant, OperandKind, enumerant_values};
use module::spirv::{LoopControl, Op};
use module::{Diagnostic, Id, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::lifter::Lifter;
use crate::metadata::Nodes;

/// A loop that names arrays, which may be defined after its header.
pub(crate) struct Indexed<'a> {
    header: Block<'a>,
    hints: Metadata<'a>,
    /// Each with its index group.
    arrays: Vec<(Id, Metadata<'a>)>,
}

impl<'a> Lifter<'a> {
    pub(super) fn loop_control(&mut self, instruction: Instruction<'a>, op: Op) -> Result<()> {
        let words = if op == Op::LoopMerge { &instruction.operands[2..] } else { instruction.operands };
        let Some((&mask, mut rest)) = words.split_first() else { return Ok(()) };
        let (all, mut entries, mut arrays) = (LoopControl::from_bits_retain(mask), Vec::new(), Vec::new());
        for bit in enumerant_values(OperandKind::LoopControl, mask) {
            // The parameters of controls after an unknown one cannot be found.
            let Some(enumerant) = Enumerant::find(OperandKind::LoopControl, bit) else { break };
            let control = LoopControl::from_bits_retain(bit);
            let count = match control {
                LoopControl::DEPENDENCY_ARRAY_ALTERA => {
                    1 + 2 * rest.first().map_or(0, |&pairs| pairs as usize)
                }
                _ => enumerant.parameters.len(),
            };
            let own = rest
                .split_off(..count)
                .ok_or_else(|| Diagnostic::invalid("a loop control lacks a parameter"))?;
            match (control, own) {
                (LoopControl::UNROLL, _) if all.contains(LoopControl::PARTIAL_COUNT) => {}
                (LoopControl::PARTIAL_COUNT, [0]) => {}
                (LoopControl::PARTIAL_COUNT, [1]) if all.contains(LoopControl::UNROLL) => {
                    entries.push(self.loop_entry(loops::UNROLL_FULL, []))
                }
                _ => self.loop_entries(control, own, &mut entries, &mut arrays),
            }
        }
        if !entries.is_empty() {
            let (header, hints) = (self.build.llvm().block(), self.context.loop_node(&entries));
            self.body.flow.set_loop_hints(hints);
            self.body.indexed_loops.extend((!arrays.is_empty()).then_some(Indexed { header, hints, arrays }));
        }
        Ok(())
    }

    fn loop_entries(
        &self,
        control: LoopControl,
        words: &[u32],
        entries: &mut Vec<Metadata<'a>>,
        arrays: &mut Vec<(Id, Metadata<'a>)>,
    ) {
        for &(_, name, entry) in ENTRIES.iter().filter(|row| row.0 == control) {
            match entry {
                Entry::Flag => entries.push(self.loop_entry(name, [])),
                Entry::Fixed(word) if words == [word] => return entries.push(self.loop_entry(name, [])),
                Entry::Fixed(_) => {}
                Entry::Count => entries.push(self.loop_entry(name, [self.context.number_node(words[0])])),
                Entry::Long(position) => {
                    let count = u64::from(words[2 * position]) | u64::from(words[2 * position + 1]) << 32;
                    let node = Metadata::of(self.context.int(64).uint(count));
                    entries.extend((count.cast_signed() >= 0).then(|| self.loop_entry(name, [node])));
                }
                Entry::Arrays => {
                    let mut by_distance = BTreeMap::<_, Vec<_>>::new();
                    for &[array, distance] in words[1..].as_chunks().0 {
                        let group = self.context.distinct_node();
                        by_distance.entry(distance).or_default().push(group);
                        arrays.push((array, group));
                    }
                    for (distance, groups) in by_distance {
                        let limit = (distance != 0).then(|| self.context.number_node(distance));
                        entries.push(self.loop_entry(name, groups.into_iter().chain(limit)));
                    }
                }
            }
        }
    }

    fn loop_entry(&self, name: &str, operands: impl IntoIterator<Item = Metadata<'a>>) -> Metadata<'a> {
        let name = self.context.metadata_string(&format!("{}{name}", loops::PREFIX));
        self.context.metadata_node(&[name].into_iter().chain(operands).collect::<Vec<_>>())
    }

    /// Puts each `getelementptr` into the index groups that the loops around it have for its array.
    pub(super) fn settle_index_groups(&mut self, function: Function<'a>) -> Result<()> {
        let indexed = std::mem::take(&mut self.body.indexed_loops);
        if indexed.is_empty() {
            return Ok(());
        }
        let (mut predecessors, mut steps) = (FxHashMap::<_, Vec<_>>::default(), 0);
        for block in function.reverse_post_order() {
            for target in block.terminator().successors() {
                predecessors.entry(target).or_default().push(block);
                steps += loops::STEPS_PER_EDGE;
            }
        }
        let by_array = addresses_by_array(function);
        let sources = |block| predecessors.get(&block).map_or(&[][..], Vec::as_slice);
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for Indexed { header, hints, arrays } in indexed {
            let is_latch = |source: &Block<'a>| source.terminator().metadata("llvm.loop") == Some(hints);
            let body =
                loops::body(header, sources(header).iter().copied().filter(is_latch), sources, &mut steps);
            let inside: FxHashSet<_> = body.unwrap_or_default().into_iter().collect();
            for (array, group) in arrays {
                let value = self.values.anywhere(array);
                let users = value.and_then(|value| by_array.get(&value)).map_or(&[][..], Vec::as_slice);
                self.survey.budget.spend(users.len() as u64)?;
                for &gep in users.iter().filter(|gep| inside.contains(&gep.block())) {
                    groups.entry(gep).or_default().push(group);
                }
            }
        }
        for gep in addresses(function) {
            match groups.get(&gep).map(Vec::as_slice) {
                Some(&[only]) => gep.set_metadata(loops::INDEX_GROUP, only),
                Some(several) => gep.set_metadata(loops::INDEX_GROUP, self.context.metadata_node(several)),
                None => {}
            }
        }
        Ok(())
    }
}

fn addresses(function: Function<'_>) -> impl Iterator<Item = ir::Instruction<'_>> {
    function.instructions().filter(|gep| gep.opcode() == Opcode::GetElementPtr)
}

fn addresses_by_array(function: Function<'_>) -> FxHashMap<Value<'_>, Vec<ir::Instruction<'_>>> {
    let mut by_array = FxHashMap::<_, Vec<_>>::default();
    for gep in addresses(function) {
        // Where a pointer is loaded, its variable stands for the array.
        let base = gep.operand(0);
        let variable = (base.operation() == Some(Opcode::Load)).then(|| base.operand(0));
        [base].into_iter().chain(variable).for_each(|array| by_array.entry(array).or_default().push(gep));
    }
    by_array
}

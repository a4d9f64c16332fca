//! Reads `!llvm.loop` as SPIR-V's loop controls. `loops` finds the place for them.

use std::collections::BTreeMap;

use builtins::hints::allows;
use builtins::hints::loops::{self, ENTRIES, Entry};
use ir::{Block, Metadata, Opcode, Value};
use module::Target;
use module::grammar::OperandKind;
use module::spirv::LoopControl as C;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub(super) enum Parameter<'c> {
    Word(u32),
    /// It may be defined after the header.
    Array(Value<'c>),
}
use Parameter::{Array, Word};

/// By bit, the parameters of each control.
pub(super) type Controls<'c> = BTreeMap<u32, Vec<Parameter<'c>>>;

/// By index group, the arrays that its `getelementptr`s index. Where a pointer is loaded, its variable is the array.
pub(super) fn indexed_arrays<'c>(blocks: &[Block<'c>]) -> FxHashMap<Metadata<'c>, Vec<Value<'c>>> {
    let mut arrays = FxHashMap::<_, Vec<_>>::default();
    for gep in blocks
        .iter()
        .flat_map(|block| block.instructions())
        .filter(|gep| gep.opcode() == Opcode::GetElementPtr)
    {
        let Some(node) = gep.metadata(loops::INDEX_GROUP) else { continue };
        let base = gep.operand(0);
        let array = if base.operation() == Some(Opcode::Load) { base.operand(0) } else { base };
        // A node without operands is a group, and any other a list of groups.
        for group in node.operands().chain(node.operand(0).is_none().then_some(node)) {
            arrays.entry(group).or_default().push(array);
        }
    }
    arrays
}

/// The controls of the `!llvm.loop` node `list` that `target` has.
pub(super) fn controls<'a, 'c: 'a>(
    list: Metadata<'c>,
    target: &Target,
    arrays: &impl Fn() -> &'a FxHashMap<Metadata<'c>, Vec<Value<'c>>>,
) -> Controls<'c> {
    let (mut controls, mut is_full, mut listed) = (Controls::new(), false, FxHashSet::default());
    for node in list.operands() {
        let name = node.operand(0).and_then(Metadata::string);
        let Some(name) = name.as_deref().and_then(|name| name.strip_prefix(loops::PREFIX)) else { continue };
        is_full |= name == loops::UNROLL_FULL;
        let Some(&(control, _, entry)) = ENTRIES.iter().find(|row| row.1 == name) else { continue };
        let (bit, number) = (control.bits(), node.operands().find_map(|operand| operand.value()?.as_int()));
        match (entry, number) {
            (Entry::Flag, _) => _ = controls.insert(bit, Vec::new()),
            (Entry::Fixed(word), _) => _ = controls.insert(bit, vec![Word(word)]),
            (Entry::Count, Some(count)) => _ = controls.insert(bit, vec![Word(count as u32)]),
            (Entry::Long(position), Some(count)) => {
                let words = controls.entry(bit).or_insert_with(|| vec![Word(u32::MAX); 6]);
                words[2 * position..][..2].copy_from_slice(&[Word(count as u32), Word((count >> 32) as u32)]);
            }
            (Entry::Arrays, distance) if allows(target, OperandKind::LoopControl, bit) => {
                let indexed = node.operands().filter_map(|group| arrays().get(&group)).flatten();
                for &array in indexed.filter(|&&array| listed.insert(array)) {
                    let words = controls.entry(bit).or_insert_with(|| vec![Word(0)]);
                    words.extend([Array(array), Word(distance.unwrap_or(0) as u32)]);
                    words[0] = Word(words.len() as u32 / 2);
                }
            }
            _ => {}
        }
    }
    settle_unrolling(&mut controls, is_full);
    if controls.contains_key(&C::DEPENDENCY_LENGTH.bits()) {
        controls.remove(&C::DEPENDENCY_INFINITE.bits());
    }
    controls.retain(|&bit, _| allows(target, OperandKind::LoopControl, bit));
    controls
}

/// Leaves what LLVM would follow: a ban before a count, and a count before a wish.
fn settle_unrolling(controls: &mut Controls<'_>, is_full: bool) {
    let [unroll, dont_unroll, partial] =
        [C::UNROLL, C::DONT_UNROLL, C::PARTIAL_COUNT].map(|control| control.bits());
    let count = controls
        .remove(&partial)
        .and_then(|words| if let [Word(count)] = words[..] { Some(count) } else { None });
    let (is_wished, is_banned) = (controls.remove(&unroll).is_some(), controls.contains_key(&dont_unroll));
    match count {
        _ if is_banned => {}
        Some(1) => controls.extend([(dont_unroll, Vec::new())]),
        Some(count @ 2..) => controls.extend([(partial, vec![Word(count)])]),
        _ if is_full => controls.extend([(unroll, Vec::new()), (partial, vec![Word(1)])]),
        _ => controls.extend(is_wished.then(|| (unroll, Vec::new()))),
    }
}

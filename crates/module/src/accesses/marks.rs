//! The pointers that Volatile, CPacked and Alignment are about.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::Shapes;
use super::{chain, operations};
use crate::spirv::{Decoration, Op};
use crate::{Id, Instruction, Module};

const VOLATILE: u32 = Decoration::Volatile as u32;
const PACKED: u32 = Decoration::CPacked as u32;
const ALIGNMENT: u32 = Decoration::Alignment as u32;
const ALIGNMENT_ID: u32 = Decoration::AlignmentId as u32;

#[derive(Clone, Copy)]
enum Alignment {
    Bytes(u32),
    Constant(Id),
}

#[derive(Default)]
pub(super) struct Decorations {
    volatile: FxHashSet<Id>,
    /// By struct and position.
    volatile_members: FxHashSet<(Id, u32)>,
    packed: FxHashSet<Id>,
    alignments: FxHashMap<Id, Alignment>,
}

/// The pointers that may reach the members of structs that have some mark.
#[derive(Default)]
pub(super) struct Marked {
    pub(super) pointers: Vec<Id>,
    /// The pointers through which an aggregate with such a member is accessed at once.
    pub(super) whole_accesses: Vec<Id>,
}

impl Decorations {
    pub(super) fn of(module: &Module) -> Self {
        let mut decorations = Self::default();
        let declarations = module.instructions().take_while(|next| next.opcode() != Op::Function);
        declarations.for_each(|next| decorations.note(next));
        decorations
    }

    fn note(&mut self, instruction: Instruction<'_>) {
        match (instruction.op(), instruction.operands) {
            (Some(Op::Decorate), &[target, VOLATILE]) => _ = self.volatile.insert(target),
            (Some(Op::Decorate), &[target, PACKED]) => _ = self.packed.insert(target),
            (Some(Op::Decorate), &[target, ALIGNMENT, bytes]) => {
                self.alignments.insert(target, Alignment::Bytes(bytes));
            }
            (Some(Op::DecorateId), &[target, ALIGNMENT_ID, constant]) => {
                self.alignments.insert(target, Alignment::Constant(constant));
            }
            (Some(Op::MemberDecorate), &[ty, member, VOLATILE]) => {
                self.volatile_members.insert((ty, member));
            }
            (Some(Op::GroupDecorate), [group, targets @ ..]) => {
                for decorated in [&mut self.volatile, &mut self.packed] {
                    if decorated.contains(group) {
                        decorated.extend(targets);
                    }
                }
                if let Some(&alignment) = self.alignments.get(group) {
                    self.alignments.extend(targets.iter().map(|&target| (target, alignment)));
                }
            }
            (Some(Op::GroupMemberDecorate), [group, targets @ ..]) if self.volatile.contains(group) => {
                self.volatile_members.extend(targets.as_chunks().0.iter().map(|&[ty, member]| (ty, member)))
            }
            _ => {}
        }
    }

    pub(super) fn has_volatile(&self) -> bool {
        !self.volatile.is_empty() || !self.volatile_members.is_empty()
    }

    pub(super) fn has_alignments(&self) -> bool {
        !self.packed.is_empty() || !self.alignments.is_empty()
    }

    pub(super) fn volatile(&self, shapes: &Shapes<'_>) -> Marked {
        let structs = self.volatile_members.iter().map(|member| member.0).collect();
        let mut marked = members(shapes, structs, |ty, member| self.volatile_members.contains(&(ty, member)));
        marked.pointers.extend(&self.volatile);
        marked
    }

    /// The pointers into packed structs, and those that are decorated with less than their type's alignment.
    pub(super) fn unaligned(&self, shapes: &Shapes<'_>) -> Vec<Id> {
        let mut pointers = members(shapes, self.packed.clone(), |ty, _| self.packed.contains(&ty)).pointers;
        let natural = shapes.alignments(&self.packed);
        for (&pointer, &alignment) in &self.alignments {
            let bytes = match alignment {
                Alignment::Bytes(bytes) => bytes,
                Alignment::Constant(id) => shapes.constant(id).unwrap_or(1),
            };
            // A multiple of any number is one of its lowest bit, and zero says nothing.
            if shapes.pointee(pointer).is_some_and(|ty| 1 << bytes.trailing_zeros() < natural(ty)) {
                pointers.push(pointer);
            }
        }
        pointers
    }
}

/// `structs` are those with a member that `is_marked`.
fn members(shapes: &Shapes<'_>, structs: FxHashSet<Id>, is_marked: impl Fn(Id, u32) -> bool) -> Marked {
    let mut marked = Marked::default();
    if structs.is_empty() {
        return marked;
    }
    let holders = shapes.holders(structs);
    let holds = |ty: Option<Id>| ty.is_some_and(|ty| holders.contains(&ty));
    let enters_member = |mut reached: Option<Id>, indices: &[Id]| {
        for &index in indices {
            let Some(outer) = reached.filter(|_| holds(reached)) else { break };
            let (member, inner) = shapes.step(outer, index);
            if member.is_some_and(|member| is_marked(outer, member)) {
                return true;
            }
            reached = inner;
        }
        false
    };
    for instruction in operations(shapes.module) {
        let result = instruction.result;
        if let Some((ty, base, indices)) = chain(instruction) {
            marked
                .pointers
                .extend(enters_member(ty.or_else(|| shapes.pointee(base)), indices).then_some(result));
        }
        let mut access = |pointer, ty| marked.whole_accesses.extend(holds(ty).then_some(pointer));
        match (instruction.op(), instruction.operands) {
            // As another type, any member may be reached.
            (Some(Op::Bitcast | Op::ConvertPtrToU), &[from])
                if holds(shapes.pointee(from)) && !holds(shapes.pointee(result)) =>
            {
                marked.pointers.push(result)
            }
            (Some(Op::Load), &[pointer, ..]) => access(pointer, Some(instruction.result_type)),
            (Some(Op::Store), &[pointer, value, ..]) => {
                access(pointer, shapes.module.type_of(value).map(|ty| ty.result))
            }
            (Some(Op::CopyMemory | Op::CopyMemorySized), &[target, source, ..]) => {
                access(target, shapes.pointee(target).or(shapes.pointee(source)));
                access(source, shapes.pointee(source).or(shapes.pointee(target)));
            }
            _ => {}
        }
    }
    marked
}

//! The decorations of ids and of struct members, with those of groups handed out to their targets.

use module::spirv::{Decoration, FunctionParameterAttribute, LinkageType, Op};
use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashMap;

use super::Survey;
use crate::words::split_text;
use crate::{Result, limits};

/// A decoration on some id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Applied<'a> {
    pub(crate) kind: u32,
    pub(crate) parameters: &'a [u32],
}

impl<'a> Applied<'a> {
    fn new(words: &'a [u32]) -> Self {
        Self { kind: words[0], parameters: &words[1..] }
    }

    pub(crate) fn is(self, decoration: Decoration) -> bool {
        self.kind == decoration as u32
    }
}

#[derive(Default)]
pub(super) struct Decorations<'a> {
    ids: FxHashMap<Id, Vec<Applied<'a>>>,
    /// By struct and member.
    members: FxHashMap<(Id, u32), Vec<Applied<'a>>>,
}

impl<'a> Survey<'a> {
    pub(super) fn note_decoration(&mut self, instruction: Instruction<'a>) -> Result<()> {
        self.decorate(instruction.operands[0], &[Applied::new(&instruction.operands[1..])])
    }

    pub(super) fn note_member_decoration(&mut self, instruction: Instruction<'a>) {
        let (member, words) =
            ((instruction.operands[0], instruction.operands[1]), &instruction.operands[2..]);
        self.decorated.members.entry(member).or_default().push(Applied::new(words));
    }

    fn decorate(&mut self, target: Id, applied: &[Applied<'a>]) -> Result<()> {
        let all = self.decorated.ids.entry(target).or_default();
        all.extend(applied);
        limits::DECORATIONS.check(all.len() as u64)
    }

    pub(super) fn apply_group(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let (group, targets) = (instruction.operands[0], &instruction.operands[1..]);
        if self.definition(group).opcode() != Op::DecorationGroup {
            return Err(Diagnostic::invalid(format!("%{group} is no decoration group")));
        }
        let applied = self.decorations(group).to_vec();
        self.budget.spend(applied.len() as u64 * (targets.len() as u64 + 1))?;
        if instruction.opcode() == Op::GroupDecorate {
            targets.iter().try_for_each(|&target| self.decorate(target, &applied))?;
        } else {
            for &[structure, member] in targets.as_chunks().0 {
                self.decorated.members.entry((structure, member)).or_default().extend(&applied);
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn decorations(&self, id: Id) -> &[Applied<'a>] {
        self.decorated.ids.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The parameters of each `decoration` on `id`.
    pub(crate) fn all(&self, id: Id, decoration: Decoration) -> impl Iterator<Item = &'a [u32]> {
        self.decorations(id)
            .iter()
            .filter(move |applied| applied.is(decoration))
            .map(|applied| applied.parameters)
    }

    pub(crate) fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.all(id, decoration).next().is_some()
    }

    pub(crate) fn has_attribute(&self, id: Id, attribute: FunctionParameterAttribute) -> bool {
        self.all(id, Decoration::FuncParamAttr).any(|parameters| parameters[0] == attribute as u32)
    }

    /// The first parameter of `decoration` on `id`.
    pub(crate) fn literal(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.all(id, decoration).next()?.first().copied()
    }

    pub(crate) fn linkage(&self, id: Id) -> Option<(String, LinkageType)> {
        let (name, rest) = split_text(self.all(id, Decoration::LinkageAttributes).next()?);
        // Producers export an unnamed global under an empty name, by which nothing can link to it.
        Some((name, LinkageType::from_u32(*rest.first()?)?)).filter(|linkage| !linkage.0.is_empty())
    }

    #[inline]
    pub(crate) fn has_member_decorations(&self) -> bool {
        !self.decorated.members.is_empty()
    }

    pub(crate) fn member_decorations(&self, structure: Id, member: u32) -> &[Applied<'a>] {
        self.decorated.members.get(&(structure, member)).map_or(&[], Vec::as_slice)
    }
}

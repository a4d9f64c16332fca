//! Builds each node after those that it needs, without recursion.
//!
//! An instruction is read by straight code that calls [`Reader::need`]. While something is missing, nothing is made,
//! and the instruction is read again once that is there.

use module::Id;
use module::debug::{Field, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::operands::Debug;
use super::{Built, Reader};

/// LLVM's verifier and printer recurse, so a longer chain of types, scopes or inlinings is cut.
const LONGEST_CHAIN: u32 = 512;

#[derive(Default)]
pub(super) struct Walk<'a> {
    /// `None` for what is left out, and for what is still being built.
    pub(super) done: FxHashMap<Id, Option<Built<'a>>>,
    missing: Vec<Id>,
    /// The greatest depth among what the current instruction has needed.
    deepest: u32,
    pub(super) mentioned: FxHashSet<Id>,
}

impl<'a> Reader<'a> {
    /// Builds `root`, if that has not been done.
    pub(super) fn build(&mut self, root: Option<Id>) -> Option<Built<'a>> {
        let root = root?;
        if let Some(&known) = self.walk.done.get(&root) {
            return known;
        }
        let mut pending = vec![(root, false)];
        while let Some((id, has_begun)) = pending.pop() {
            if !has_begun && self.walk.done.contains_key(&id) {
                continue;
            }
            self.walk.done.insert(id, None);
            self.walk.deepest = 0;
            let built = self.debug(id).and_then(|debug| self.read(debug));
            if self.walk.missing.is_empty() {
                self.walk.done.insert(id, built);
            } else {
                pending.push((id, true));
                pending.extend(self.walk.missing.drain(..).rev().map(|missing| (missing, false)));
            }
        }
        self.walk.deepest = 0;
        self.walk.done[&root]
    }

    /// `None` if `id` is absent, is left out, is part of a cycle, or is not there yet.
    pub(super) fn need(&mut self, id: Option<Id>) -> Option<Built<'a>> {
        self.walk.mentioned.insert(id?);
        let Some(&known) = self.walk.done.get(&id?) else {
            self.walk.missing.push(id?);
            return None;
        };
        self.walk.deepest = self.walk.deepest.max(known?.depth);
        known
    }

    /// `None` if no node can be made now.
    pub(super) fn depth_of_next(&self) -> Option<u32> {
        (self.walk.missing.is_empty() && self.walk.deepest < LONGEST_CHAIN).then_some(self.walk.deepest + 1)
    }

    /// Counts lists and other nodes that lie between the next node and what it needs.
    pub(super) fn count_between(&mut self, nodes: u32) {
        self.walk.deepest += nodes;
    }

    fn read(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        use Kind::*;
        match debug.kind {
            Source => self.source(debug),
            CompilationUnit => self.compile_unit(debug),
            TypeBasic => self.basic_type(debug),
            TypePointer => self.pointer(debug),
            TypeQualifier | Typedef => self.alias(debug),
            TypePtrToMember => self.pointer_to_member(debug),
            TypeArray | TypeArrayDynamic => self.array(debug),
            TypeVector | TypeMatrix => self.vector(debug),
            TypeSubrange => self.subrange(debug),
            TypeString => self.string_type(debug),
            TypeFunction => self.function_type(debug),
            TypeEnum => self.enumeration(debug),
            TypeComposite => self.composite(debug),
            TypeMember | TypeInheritance => self.member(debug),
            TypeTemplate => self.need(debug.get(Field::Type)),
            TypeTemplateParameter | TypeTemplateTemplateParameter | TypeTemplateParameterPack => {
                self.template_parameter(debug)
            }
            Function | FunctionDeclaration => self.subprogram(debug),
            LexicalBlock | LexicalBlockDiscriminator => self.block(debug),
            Module | ModuleIntel => self.module(debug),
            ImportedEntity => self.import(debug),
            InlinedAt => self.inlined_at(debug),
            GlobalVariable => self.global_variable(debug),
            LocalVariable => self.local_variable(debug),
            InlinedVariable => self.need(debug.get(Field::Variable)),
            Expression => self.expression(debug),
            _ => None,
        }
    }
}

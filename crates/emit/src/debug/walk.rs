//! Writes each node after those that it needs, without recursion.
//!
//! A node is described by straight code that calls [`Writer::need`]. While something is missing, nothing is written,
//! and the node is described again once that is there.

use ir::debug::{Kind as Class, Node};
use rustc_hash::FxHashMap;

use super::{Entry, Writer};

#[derive(Default)]
pub(super) struct Walk<'c> {
    /// `None` for what cannot be expressed.
    done: FxHashMap<Node<'c>, Option<Entry>>,
    /// The nodes that wait for others, each with how many composite types had been opened by then.
    waiting: FxHashMap<Node<'c>, usize>,
    missing: Vec<Node<'c>>,
}

impl<'c> Writer<'_, 'c> {
    /// Writes `root`, if that has not been done.
    pub(crate) fn entry(&mut self, root: Node<'c>) -> Option<Entry> {
        if let Some(&known) = self.walk.done.get(&root) {
            return known;
        }
        let mut pending = vec![root];
        while let Some(&node) = pending.last() {
            if self.walk.done.contains_key(&node) {
                pending.pop();
                continue;
            }
            let opened = self.composites.opened();
            self.walk.waiting.insert(node, opened);
            let entry = self.describe(node);
            if self.is_ready() {
                self.walk.waiting.remove(&node);
                self.walk.done.insert(node, entry);
            }
            pending.extend(self.walk.missing.drain(..).rev());
        }
        self.walk.done[&root]
    }

    /// `None` if the node is absent, cannot be expressed, is part of a cycle, or is not there yet.
    pub(super) fn need(&mut self, node: Option<Node<'c>>) -> Option<Entry> {
        let node = node?;
        if let Some(&known) = self.walk.done.get(&node) {
            return known;
        }
        if let Some(declaration) = self.forward_declaration(node) {
            return Some(declaration);
        }
        // A cycle through an open type ends at its forward declaration, so it is worth going round once more.
        if self.walk.waiting.get(&node).is_none_or(|&opened| opened < self.composites.opened()) {
            self.walk.missing.push(node);
        }
        None
    }

    /// Whether all that the current node has needed so far is there.
    pub(super) fn is_ready(&self) -> bool {
        self.walk.missing.is_empty()
    }

    /// What was written for `node`, without asking for it.
    pub(super) fn written(&self, node: Node<'c>) -> Option<Entry> {
        *self.walk.done.get(&node)?
    }

    fn describe(&mut self, node: Node<'c>) -> Option<Entry> {
        let fields = &node.fields();
        match fields.kind {
            Class::Unit => self.compile_unit(node, fields),
            Class::BasicType => self.basic_type(fields),
            Class::StringType => self.string_type(fields),
            Class::DerivedType => self.derived_type(node, fields),
            Class::CompositeType => self.composite_type(node, fields),
            Class::FunctionType => self.function_type(fields),
            Class::Subrange => self.subrange(fields),
            Class::TypeParameter | Class::ValueParameter => self.template_parameter(fields),
            Class::Subprogram => self.subprogram(node, fields),
            Class::Block | Class::BlockFile => self.block(fields),
            Class::Namespace => self.namespace(fields),
            Class::Module => self.module(fields),
            Class::GlobalVariable => self.global_variable(node, fields),
            Class::LocalVariable => self.local_variable(fields),
            Class::Import => self.import(fields),
            Class::Location => self.inlined_at(fields),
            Class::Other => self.other_type(fields),
            Class::File | Class::Enumerator | Class::GlobalExpression | Class::Expression => None,
        }
    }
}

//! One program: a tree of operations, each of which follows from its own seed.

use crate::batch::ROWS;
use crate::features::Feature;
use crate::random::Random;
use crate::types::Type;
use crate::writer::{MAX_ALIGNMENT, Writer};

/// An operation, with those that compute its operands.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) seed: u64,
    pub(crate) ty: Type,
    /// How many levels of operations may lie below it.
    pub(crate) depth: u32,
}

/// All that a program follows from.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub seed: u64,
    pub(crate) without: Vec<Feature>,
    /// Whether it has a kernel of its own, in which the work-items of one group take a row each.
    pub(crate) is_group: bool,
    pub(crate) is_unoptimized: bool,
    pub(crate) root: Node,
    /// The seeds of the nodes that inputs stand in for.
    pub(crate) pruned: Vec<u64>,
}

/// A function that reads and writes the memory that its one parameter points to.
#[derive(Clone, Debug)]
pub struct Program {
    pub recipe: Recipe,
    /// The function, after the globals and functions that it uses.
    pub(crate) text: String,
    /// What a group's kernel does before it calls the function.
    pub(crate) prologue: String,
    /// The memory before each run.
    pub(crate) rows: [Vec<u8>; ROWS],
    /// Operands before their users.
    nodes: Vec<Node>,
}

impl Recipe {
    pub fn new(seed: u64, without: &[Feature]) -> Self {
        let random = Random::without(seed, without);
        let [is_group, is_unoptimized] = [Feature::Groups, Feature::Unoptimized]
            .map(|feature| random.one_in(5) && !without.contains(&feature));
        let depth = if is_group { 2 } else { random.between(1, 2) };
        let root = Node { seed: random.word(), ty: random.ty(2), depth };
        Self { seed, without: without.into(), is_group, is_unoptimized, root, pruned: Vec::new() }
    }

    /// Those of all its functions, each after a space.
    pub(crate) fn attributes(&self) -> String {
        let attributes = [(self.is_group, " convergent"), (self.is_unoptimized, " noinline optnone")];
        attributes.iter().filter(|entry| entry.0).map(|entry| entry.1).collect()
    }

    pub(crate) fn function(&self) -> String {
        format!("@program{}", self.seed)
    }

    pub fn grow(self) -> Program {
        let writer = Writer::new(&self);
        writer.function(
            &format!("spir_func void {}(ptr addrspace(1) %data) noinline", self.function()),
            || {
                writer.grow(&self.root);
                writer.line("ret void");
            },
        );
        let size = writer.reserve(0, MAX_ALIGNMENT) as usize;
        let rows = writer.rows.take().map(|row| row[..size].into());
        let (text, prologue, nodes) = (writer.globals.take(), writer.prologue.take(), writer.nodes.take());
        Program { recipe: self, text, prologue, rows, nodes }
    }
}

impl Program {
    /// The programs with fewer operations: each subtree alone, and then the whole without each subtree.
    pub(crate) fn smaller(&self) -> impl Iterator<Item = Program> {
        let (recipe, inner) = (&self.recipe, &self.nodes[..self.nodes.len() - 1]);
        let alone = inner.iter().map(|node| Recipe { root: node.clone(), ..recipe.clone() });
        let without = inner
            .iter()
            .rev()
            .map(|node| Recipe { pruned: [&recipe.pruned[..], &[node.seed]].concat(), ..recipe.clone() });
        alone.chain(without).map(Recipe::grow).filter(|program| program.nodes.len() < self.nodes.len())
    }
}

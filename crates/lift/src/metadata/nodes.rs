//! Short ways to make metadata.

use ir::{Context, Metadata};

pub(crate) trait Nodes {
    fn number_node(&self, number: u32) -> Metadata<'_>;

    fn tuple<'a>(&'a self, operands: impl IntoIterator<Item = Metadata<'a>>) -> Metadata<'a>;

    fn numbers(&self, numbers: &[u32]) -> Metadata<'_> {
        self.tuple(numbers.iter().map(|&number| self.number_node(number)))
    }
}

impl Nodes for Context {
    fn number_node(&self, number: u32) -> Metadata<'_> {
        Metadata::of(self.int(32).uint(number.into()))
    }

    fn tuple<'a>(&'a self, operands: impl IntoIterator<Item = Metadata<'a>>) -> Metadata<'a> {
        self.metadata_node(&operands.into_iter().collect::<Vec<_>>())
    }
}

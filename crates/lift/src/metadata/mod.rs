//! What the IR says about the code rather than in it.

mod aliasing;
mod annotations;
mod attributes;
mod decorations;
mod execution_modes;
mod kernel_arguments;
mod lists;
mod target;

use ir::Metadata;

use crate::{Lifter, Result};

impl<'a> Lifter<'a> {
    pub(crate) fn number_node(&self, number: u32) -> Metadata<'a> {
        Metadata::of(self.i32(number))
    }

    pub(crate) fn string_node(&self, text: &str) -> Metadata<'a> {
        self.context.metadata_string(text)
    }

    fn tuple(&self, operands: impl IntoIterator<Item = Metadata<'a>>) -> Metadata<'a> {
        self.context.metadata_node(&operands.into_iter().collect::<Vec<_>>())
    }

    fn numbers(&self, numbers: &[u32]) -> Metadata<'a> {
        self.tuple(numbers.iter().map(|&number| self.number_node(number)))
    }

    pub(crate) fn describe_kernels(&mut self) -> Result<()> {
        let survey = self.survey;
        let mut overrides = self.argument_overrides();
        let mut modes = execution_modes::Gathered::default();
        for entry in &survey.entry_points {
            let kernel = self.kernels[&entry.declaration.offset];
            self.at(entry.declaration, |lifter| lifter.describe_arguments(entry, kernel, &mut overrides))?;
            for &mode in survey.modes(entry) {
                self.at(mode, |lifter| lifter.describe_mode(mode, kernel, &mut modes))?;
            }
        }
        self.finish_modes(modes)
    }
}

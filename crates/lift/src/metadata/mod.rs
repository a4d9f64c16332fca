//! What the IR says about the code rather than in it.

mod aliasing;
mod annotations;
mod attributes;
mod decorations;
mod execution_modes;
mod kernel_arguments;
mod lists;
mod nodes;
mod target;

use ir::{Context, Function};

pub(crate) use aliasing::AliasScopes;
pub(crate) use annotations::Annotations;
pub(crate) use decorations::is_always_kept;
pub(crate) use nodes::Nodes;

use crate::Result;
use crate::survey::{EntryPoint, Survey};
use crate::types::Types;
use crate::values::Values;
use options::Reading;

/// Writes the metadata that needs no state of its own, from what has been declared so far.
#[derive(Clone, Copy)]
pub(crate) struct Describer<'l, 'a> {
    survey: &'a Survey<'a>,
    settings: &'a Reading,
    context: &'a Context,
    output: ir::Module<'a>,
    types: &'l Types<'a>,
    values: &'l Values<'a>,
}

impl<'l, 'a> Describer<'l, 'a> {
    pub(crate) fn new(
        survey: &'a Survey<'a>,
        settings: &'a Reading,
        output: ir::Module<'a>,
        (types, values): (&'l Types<'a>, &'l Values<'a>),
    ) -> Self {
        Self { survey, settings, context: output.context(), output, types, values }
    }

    pub(crate) fn tables(&self) -> (&'l Types<'a>, &'l Values<'a>) {
        (self.types, self.values)
    }

    pub(crate) fn describe_kernels(&self, kernel_of: impl Fn(&EntryPoint<'a>) -> Function<'a>) -> Result<()> {
        let survey = self.survey;
        let mut overrides = self.argument_overrides();
        let mut modes = execution_modes::Gathered::default();
        for entry in &survey.entry_points {
            let kernel = kernel_of(entry);
            survey.at(entry.declaration, self.describe_arguments(entry, kernel, &mut overrides))?;
            for &mode in survey.modes(entry) {
                survey.at(mode, self.describe_mode(mode, kernel, &mut modes))?;
            }
        }
        self.finish_modes(modes)
    }
}

//! What a user can ask to see of the passes' work. None of it changes the result.

use ir::Module;
use module::{Diagnostic, Error, ErrorKind};

use super::Pipeline;

/// Takes a pass's name and the module after it; `None` if that is as it was last printed.
pub type Printer = fn(&str, Option<&str>);

#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// Printed even if they have no work.
    named: Vec<usize>,
    prints_all: bool,
    printer: Option<Printer>,
}

impl Watch {
    /// Has the module printed after the passes in a list of names or, for `None`, after all that run.
    pub(crate) fn add_printing(
        &mut self,
        pipeline: &Pipeline,
        list: Option<&str>,
        printer: Printer,
    ) -> Result<(), Error> {
        self.printer = Some(printer);
        self.prints_all |= list.is_none();
        for name in list.into_iter().flat_map(|list| list.split(',')) {
            let whole_name = format!("spirv-{}", name.trim_start_matches("spirv-"));
            self.named.push(pipeline.position(&whole_name).ok_or_else(|| {
                Diagnostic::error(ErrorKind::InvalidOption, format!("unknown pass '{name}'"))
                    .with_help("--list-passes lists them")
                    .suggesting(&whole_name, pipeline.passes.iter().map(|pass| pass.name))
            })?);
        }
        self.named.sort_unstable();
        self.named.dedup();
        Ok(())
    }
}

/// Prints the module between the passes of one run.
pub(crate) struct Dumps<'a> {
    pipeline: &'a Pipeline,
    watch: &'a Watch,
    /// The named passes whose turn has not come.
    waiting: &'a [usize],
    last: String,
}

impl<'a> Dumps<'a> {
    pub(crate) fn new(pipeline: &'a Pipeline, watch: &'a Watch) -> Self {
        Self { pipeline, watch, waiting: &watch.named, last: String::new() }
    }

    /// Prints for the named passes that were skipped on the way to `next`, which is `None` at the end.
    pub(crate) fn before(&mut self, next: Option<usize>, module: Module<'_>) {
        while let Some(&pass) = self.waiting.first().filter(|&&pass| next.is_none_or(|next| pass <= next)) {
            self.waiting = &self.waiting[1..];
            if Some(pass) != next {
                self.after(pass, module);
            }
        }
    }

    pub(crate) fn after(&mut self, pass: usize, module: Module<'_>) {
        let is_wanted = self.watch.prints_all || self.watch.named.contains(&pass);
        let Some(print) = self.watch.printer.filter(|_| is_wanted) else { return };
        let _span = tracing::info_span!("print").entered();
        let text = module.to_string();
        print(self.pipeline.passes[pass].name, (text != self.last).then_some(&text));
        self.last = text;
    }
}

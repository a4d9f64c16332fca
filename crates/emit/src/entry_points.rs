//! Entry points and their interfaces.

use ir::Function;
use passes::analysis::dependencies::{mentioned_by, post_order};
use passes::place_of_global;
use rustc_hash::FxHashMap;

use crate::signatures::Summary;
use crate::{Emitter, Result, symbols};

impl<'c> Emitter<'c> {
    pub(crate) fn entry_points(&mut self, summaries: &FxHashMap<Function<'c>, Summary<'c>>) -> Result<()> {
        let stated = self.stated_modes();
        let allows_fusing = self.module.named_metadata("opencl.enable.FP_CONTRACT").is_some();
        for kernel in self
            .module
            .functions()
            .into_iter()
            .filter(|function| function.is_kernel() && !function.is_declaration())
        {
            let id = self.functions[&kernel].id;
            let reached: Vec<_> = post_order(&[kernel], |caller| summaries[&caller].callees.clone())
                .iter()
                .map(|function| &summaries[function])
                .collect();
            let inputs = post_order(
                &reached.iter().flat_map(|summary| summary.inputs.iter().copied()).collect::<Vec<_>>(),
                |_| Vec::new(),
            );
            let used: Vec<_> = reached.iter().flat_map(|summary| summary.variables.iter().copied()).collect();
            let variables = post_order(&used, mentioned_by);
            self.check_limits(kernel, &variables)?;
            let others = variables.into_iter().map(|variable| self.constants[&*variable].id).collect();
            let name = symbols::symbol(*kernel, id);
            self.argument_type_strings(kernel, &name);
            self.out.entry_point(id, name, inputs, others);

            let may_fuse = reached.iter().any(|summary| summary.has_fusable)
                && !reached.iter().any(|summary| summary.has_unfusable);
            let own = stated.get(&Some(kernel.value())).map_or(&[][..], Vec::as_slice);
            self.execution_modes(id, kernel, own, may_fuse || allows_fusing)
                .map_err(|fault| fault.at(place_of_global(*kernel)))?;
        }
        Ok(())
    }
}

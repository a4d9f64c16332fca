//! Entry points and their interfaces.

use ir::Function;
use passes::analysis::dependencies::{mentioned_by, post_order};
use passes::place_of_global;
use rustc_hash::FxHashMap;

use crate::signatures::Summary;
use crate::{Emitter, Result, symbols};

impl<'c> Emitter<'c> {
    pub(crate) fn entry_points(&mut self, summaries: &FxHashMap<Function<'c>, Summary<'c>>) -> Result<()> {
        let (stated, mut reach) = (self.stated_modes(), Reach::new(summaries));
        let allows_fusing = self.module.named_metadata("opencl.enable.FP_CONTRACT").is_some();
        for kernel in self
            .module
            .functions()
            .into_iter()
            .filter(|function| function.is_kernel() && !function.is_declaration())
        {
            let id = self.functions[&kernel].id;
            let reached = reach.of(kernel);
            let (inputs, variables) = (reached.inputs, post_order(&reached.variables, mentioned_by));
            self.check_limits(kernel, &variables)?;
            let others = variables.into_iter().map(|variable| self.constants[&*variable].id).collect();
            let name = symbols::symbol(*kernel, id);
            self.argument_type_strings(kernel, &name);
            self.out.entry_point(module::spirv::ExecutionModel::Kernel, id, name, inputs, others);

            let may_fuse = reached.has_fusable && !reached.has_unfusable;
            let own = stated.get(&Some(kernel.value())).map_or(&[][..], Vec::as_slice);
            self.execution_modes(id, kernel, own, may_fuse || allows_fusing)
                .map_err(|fault| fault.at(place_of_global(*kernel)))?;
        }
        Ok(())
    }
}

/// Sums up what kernels reach, without a walk over a call graph that they share for each of them.
pub(crate) struct Reach<'s, 'c> {
    summaries: &'s FxHashMap<Function<'c>, Summary<'c>>,
    /// For a function with all that it calls. `None` where that is long, since keeping it for each would be quadratic too.
    whole: FxHashMap<Function<'c>, Option<Summary<'c>>>,
}

impl<'s, 'c> Reach<'s, 'c> {
    const LONGEST_KEPT: usize = 64;

    pub(crate) fn new(summaries: &'s FxHashMap<Function<'c>, Summary<'c>>) -> Self {
        Self { summaries, whole: FxHashMap::default() }
    }

    pub(crate) fn of(&mut self, kernel: Function<'c>) -> Summary<'c> {
        let summaries = self.summaries;
        let callees = |caller| summaries[&caller].callees.clone();
        let new =
            post_order(
                &[kernel],
                |own| if self.whole.contains_key(&own) { Vec::new() } else { callees(own) },
            );
        for function in new {
            if !self.whole.contains_key(&function) {
                let own = &self.summaries[&function];
                let parts: Option<Vec<_>> = own.callees.iter().map(|callee| self.kept(*callee)).collect();
                let sum = parts.map(|parts| joined(parts.into_iter().chain([own])));
                let is_short =
                    |sum: &Summary<'c>| sum.inputs.len() + sum.variables.len() <= Self::LONGEST_KEPT;
                self.whole.insert(function, sum.filter(is_short));
            }
        }
        let reached =
            post_order(&[kernel], |own| if self.kept(own).is_some() { Vec::new() } else { callees(own) });
        joined(reached.into_iter().map(|function| self.kept(function).unwrap_or(&self.summaries[&function])))
    }

    fn kept(&self, function: Function<'c>) -> Option<&Summary<'c>> {
        self.whole.get(&function)?.as_ref()
    }
}

fn joined<'s, 'c: 's>(parts: impl Iterator<Item = &'s Summary<'c>>) -> Summary<'c> {
    let mut sum = Summary::default();
    for part in parts {
        sum.inputs.extend(&part.inputs);
        sum.variables.extend(&part.variables);
        sum.has_fusable |= part.has_fusable;
        sum.has_unfusable |= part.has_unfusable;
    }
    // Each once, where it first stands.
    sum.inputs = post_order(&sum.inputs, |_| Vec::new());
    sum.variables = post_order(&sum.variables, |_| Vec::new());
    sum
}

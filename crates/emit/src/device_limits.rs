//! Refuses a kernel that is certain to be past a limit of its device. Padding and what the host adds, such as
//! local memory for a parameter, are not counted.

use builtins::space;
use ir::{Function, Global, Slot};
use module::{Diagnostic, ErrorKind, Limits, Place};
use passes::place_of_global;

use crate::{Emitter, Result};

impl<'c> Emitter<'c> {
    /// `variables` are those that `kernel` reaches.
    pub(crate) fn check_limits(&self, kernel: Function<'c>, variables: &[Global<'c>]) -> Result<()> {
        if self.target.device.is_none() {
            return Ok(());
        }
        let size = |variable: &Global<'c>| self.layout.size(variable.value_type());
        let within = |space| variables.iter().filter(move |variable| variable.ty().space() == space);
        let place = |variable: Option<&Global<'c>>| {
            let mut place = variable.map_or_else(Place::default, |&variable| place_of_global(variable));
            place.function = Some(kernel.name());
            place
        };

        let bytes = within(space::LOCAL).map(size).fold(0, u64::saturating_add);
        let help = "use less local memory; this is the largest variable in it";
        self.check_limit("the kernel's local memory in bytes", bytes, |limits| limits.local_memory_bytes)
            .map_err(|fault| {
                fault.with_help(help).at(place(within(space::LOCAL).max_by_key(|it| size(it))))
            })?;

        for variable in within(space::CONSTANT) {
            let what = "the size in bytes of a variable in constant memory";
            self.check_limit(what, size(variable), |limits| limits.constant_memory_bytes).map_err(
                |fault| fault.with_help("pass the data in a global buffer").at(place(Some(variable))),
            )?;
        }

        let passed = kernel.parameters().zip(0..).map(|(parameter, position)| {
            let copied = kernel.attribute(Slot::Parameter(position), "byval").and_then(ir::Attribute::ty);
            Some(copied.unwrap_or(parameter.ty()))
                .filter(|ty| ty.is_sized())
                .map_or(0, |ty| self.layout.size(ty))
        });
        let bytes = passed.fold(0, u64::saturating_add);
        self.check_limit("the size in bytes of the kernel's parameters", bytes, |limits| {
            limits.parameter_bytes
        })
        .map_err(|fault| fault.with_help("pass the large ones in a buffer").at(place_of_global(*kernel)))
    }

    pub(crate) fn check_work_group(&self, sizes: &[u32]) -> Result<()> {
        let items = sizes.iter().map(|&size| size.into()).fold(1, u64::saturating_mul);
        self.check_limit("the required size of a work-group", items, |limits| limits.work_group_size)
            .map_err(|fault| fault.with_help("require a smaller one"))
    }

    pub(crate) fn check_limit(&self, what: &str, value: u64, limit: fn(Limits) -> Option<u64>) -> Result<()> {
        let Some(device) = &self.target.device else { return Ok(()) };
        match limit(device.limits).filter(|&most| value > most) {
            Some(most) => Err(Diagnostic::error(
                ErrorKind::Limit,
                format!("{what} is {value}, and the device '{}' allows {most}", device.name),
            )),
            None => Ok(()),
        }
    }
}

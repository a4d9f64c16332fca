//! The arrays that LLVM reserves names for, such as `llvm.global_ctors`. The module may have begun them.

use builtins::space;
use ir::{Function, Global, Linkage, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use crate::report::fault;
use crate::{Lifter, Result};

const LOWEST_PRIORITY: u32 = 65535;

impl<'a> Lifter<'a> {
    /// Adds those of `kernels` that the list `name` does not have yet.
    pub(super) fn append_structors(&mut self, name: &str, kernels: &[Function<'a>]) -> Result<()> {
        let Some(first) = kernels.first() else { return Ok(()) };
        let pointer = self.context.pointer(space::PRIVATE);
        let ty = self.context.structure(&[self.context.int(32), first.value().ty(), pointer], false);
        let mut entries = self.take_list(name, ty)?;
        let mut listed: FxHashSet<_> = entries.iter().filter_map(|entry| entry.member(1)).collect();
        let missing = kernels.iter().map(|kernel| kernel.value()).filter(|&kernel| listed.insert(kernel));
        entries
            .extend(missing.map(|kernel| ty.composite(&[self.i32(LOWEST_PRIORITY), kernel, pointer.zero()])));
        self.add_list(name, ty, &entries);
        Ok(())
    }

    /// Removes the module's own array `name`, if it has one, and returns its entries as structs of type `ty`.
    pub(super) fn take_list(&mut self, name: &str, ty: Type<'a>) -> Result<Vec<Value<'a>>> {
        let Some(list) = self.output.variable_named(name) else { return Ok(Vec::new()) };
        let fits = |array: Type<'a>| array.kind() == TypeKind::Array && array.element().parts() == ty.parts();
        let Some(array) = list.initializer().filter(|array| fits(array.ty()) && !list.is_referenced()) else {
            return Err(fault(0, &format!("the variable {name} is not what LLVM reserves that name for")));
        };
        self.survey.budget.spend(array.ty().length())?;
        let entry = |index| {
            let fields: Option<Vec<_>> =
                (0..ty.length()).map(|field| array.member(index)?.member(field)).collect();
            fields.map(|fields| ty.composite(&fields))
        };
        let entries = (0..array.ty().length()).filter_map(entry).collect();
        self.output.erase_global(list);
        Ok(entries)
    }

    pub(super) fn add_list(&self, name: &str, ty: Type<'a>, entries: &[Value<'a>]) -> Global<'a> {
        let array = ty.array(entries.len() as u64);
        let list = self.output.add_variable(name, array, space::GLOBAL);
        list.set_initializer(array.composite(entries));
        list.set_linkage(Linkage::Appending);
        list
    }
}

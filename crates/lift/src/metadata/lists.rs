//! The arrays that LLVM reserves names for, such as `llvm.global_ctors`. The module may have begun them.

use builtins::space;
use ir::{Function, Global, Linkage, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use crate::Result;
use crate::limits::Budget;
use crate::report::fault;

const LOWEST_PRIORITY: u64 = 65535;

/// Adds those of `kernels` that the list `name` does not have yet.
pub(super) fn append_structors<'a>(
    output: ir::Module<'a>,
    budget: &Budget,
    name: &str,
    kernels: &[Function<'a>],
) -> Result<()> {
    let Some(first) = kernels.first() else { return Ok(()) };
    let context = output.context();
    let pointer = context.pointer(space::PRIVATE);
    let ty = context.structure(&[context.int(32), first.value().ty(), pointer], false);
    let mut entries = take_list(output, budget, name, ty)?;
    let mut listed: FxHashSet<_> = entries.iter().filter_map(|entry| entry.member(1)).collect();
    let missing = kernels.iter().map(|kernel| kernel.value()).filter(|&kernel| listed.insert(kernel));
    entries.extend(
        missing.map(|kernel| ty.composite(&[context.int(32).uint(LOWEST_PRIORITY), kernel, pointer.zero()])),
    );
    add_list(output, name, ty, &entries);
    Ok(())
}

/// Removes the module's own array `name`, if it has one, and returns its entries as structs of type `ty`.
pub(super) fn take_list<'a>(
    output: ir::Module<'a>,
    budget: &Budget,
    name: &str,
    ty: Type<'a>,
) -> Result<Vec<Value<'a>>> {
    let Some(list) = output.variable_named(name) else { return Ok(Vec::new()) };
    let fits = |array: Type<'a>| array.kind() == TypeKind::Array && array.element().parts() == ty.parts();
    let Some(array) = list.initializer().filter(|array| fits(array.ty()) && !list.is_referenced()) else {
        return Err(fault(0, &format!("the variable {name} is not what LLVM reserves that name for")));
    };
    budget.spend(array.ty().length())?;
    let entry = |index| {
        let fields: Option<Vec<_>> =
            (0..ty.length()).map(|field| array.member(index)?.member(field)).collect();
        fields.map(|fields| ty.composite(&fields))
    };
    let entries = (0..array.ty().length()).filter_map(entry).collect();
    output.erase_global(list);
    Ok(entries)
}

pub(super) fn add_list<'a>(
    output: ir::Module<'a>,
    name: &str,
    ty: Type<'a>,
    entries: &[Value<'a>],
) -> Global<'a> {
    let array = ty.array(entries.len() as u64);
    let list = output.add_variable(name, array, space::GLOBAL);
    list.set_initializer(array.composite(entries));
    list.set_linkage(Linkage::Appending);
    list
}

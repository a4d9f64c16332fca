//! The functions of the output: the module's own, its kernels, and those of the library that it calls.

mod declare;
mod emulations;

use ir::{Function, Linkage, Type};
use module::Id;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::survey::{EntryPoint, Survey};

pub(crate) struct Functions<'a> {
    survey: &'a Survey<'a>,
    output: ir::Module<'a>,
    by_id: FxHashMap<Id, Function<'a>>,
    /// Those that have a body, or will get one.
    defined: FxHashSet<Function<'a>>,
    /// By function, the intrinsic that it stands for.
    emulations: FxHashMap<Id, String>,
    /// By the offset of their OpEntryPoint.
    kernels: FxHashMap<usize, Function<'a>>,
    /// The built-in functions declared so far, by mangled name and signature.
    library: FxHashMap<(String, Type<'a>), Function<'a>>,
}

impl<'a> Functions<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>, output: ir::Module<'a>) -> Self {
        let (by_id, defined, emulations, kernels, library) = Default::default();
        Self { survey, output, by_id, defined, emulations, kernels, library }
    }

    /// `None` unless `id` is a function that has been declared.
    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<Function<'a>> {
        self.by_id.get(&id).copied()
    }

    /// The function of `entry` must have been declared.
    pub(crate) fn kernel(&self, entry: &EntryPoint<'_>) -> Function<'a> {
        self.kernels[&entry.declaration.offset]
    }

    /// Where the module defines a function of this name, or imports it with another type, this gets a suffix.
    /// `describe` is called for a new declaration.
    pub(crate) fn of_library(
        &mut self,
        name: String,
        signature: Type<'a>,
        describe: impl FnOnce(Function<'a>),
    ) -> Function<'a> {
        let key = (name, signature);
        if let Some(&known) = self.library.get(&key) {
            return known;
        }
        let is_import = |other: &Function<'a>| {
            other.signature() == signature
                && other.linkage() == Linkage::External
                && !self.defined.contains(other)
        };
        let function = self.output.function(&key.0).filter(is_import).unwrap_or_else(|| {
            let function = self.output.add_function("", signature);
            function.claim_name(&key.0);
            function.set_kernel(false);
            describe(function);
            function
        });
        self.library.insert(key, function);
        function
    }
}

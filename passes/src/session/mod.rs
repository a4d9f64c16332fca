//! What a pass works with: the module, a builder, and the analyses that outlive it.

pub(crate) mod carry;

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use ir::{Builder, Context, Function, Global, Instruction, Layout, Module, Type, Value};
use module::Diagnostic;
use module::spirv::OpenclStd100Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Analyses;
use crate::config::Config;
pub(crate) use crate::places::{place_of, place_of_global};

/// What becomes of an instruction.
pub(crate) enum Rewrite<'c> {
    Keep,
    Erase,
    Replace(Value<'c>),
}

impl<'c> From<Value<'c>> for Rewrite<'c> {
    fn from(value: Value<'c>) -> Self {
        Self::Replace(value)
    }
}

pub(crate) type Outcome<'c> = Result<Rewrite<'c>, Diagnostic>;

pub(crate) struct Session<'c> {
    pub(crate) module: Module<'c>,
    pub(crate) context: &'c Context,
    pub(crate) layout: Layout<'c>,
    pub(crate) config: &'c Config,
    pub(crate) analyses: &'c Analyses<'c>,
    pub(crate) warnings: RefCell<Vec<Diagnostic>>,
    /// Whether the input is known to use address space 0 for generic pointers.
    pub(crate) has_flat_pointers: Cell<bool>,
    /// Whether every variable has the alignment of a word, for the sake of narrow atomics.
    pub(crate) has_word_alignment: Cell<bool>,
    /// Declarations of built-ins and helpers that passes have added.
    pub(crate) declared: RefCell<FxHashMap<(String, Type<'c>), Function<'c>>>,
    /// Those of OpenCL.std again, by a key that needs no mangling.
    pub(crate) extended_functions: RefCell<FxHashMap<(OpenclStd100Op, Type<'c>), Function<'c>>>,
    /// Strings that have been copied to constant memory, by their contents.
    pub(crate) constant_strings: RefCell<FxHashMap<Value<'c>, Global<'c>>>,
    /// Values that stand for one of the input's, and so stay even if nothing uses them.
    pub(crate) replacements: RefCell<FxHashSet<Value<'c>>>,
    builder: Builder<'c>,
}

impl<'c> Deref for Session<'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        &self.builder
    }
}

impl<'c> Session<'c> {
    pub(crate) fn new(module: Module<'c>, config: &'c Config, analyses: &'c Analyses<'c>) -> Self {
        Self {
            module,
            context: module.context(),
            layout: module.layout(),
            config,
            analyses,
            warnings: RefCell::default(),
            has_flat_pointers: Cell::new(false),
            has_word_alignment: Cell::new(false),
            declared: RefCell::default(),
            extended_functions: RefCell::default(),
            constant_strings: RefCell::default(),
            replacements: RefCell::default(),
            builder: Builder::recording(module),
        }
    }

    pub(crate) fn int(&self, bits: u32) -> Type<'c> {
        self.context.int(bits)
    }

    pub(crate) fn i32(&self, value: u32) -> Value<'c> {
        self.int(32).uint(value.into())
    }

    pub(crate) fn size(&self, value: u64) -> Value<'c> {
        self.layout.size_type().uint(value)
    }

    /// An `alloca` in the function that is being built.
    pub(crate) fn temporary(&self, ty: Type<'c>) -> (Value<'c>, u32) {
        let alignment = self.layout.alignment(ty);
        (self.variable(self.block().function(), ty, alignment), alignment)
    }

    /// A new variable in constant memory.
    pub(crate) fn constant_variable(&self, name: &str, contents: Value<'c>) -> Global<'c> {
        let variable = self.module.add_variable(name, contents.ty(), builtins::space::CONSTANT);
        variable.set_initializer(contents);
        variable.set_read_only(true);
        variable.set_linkage(ir::Linkage::Internal);
        variable
    }

    pub(crate) fn replace(&self, old: Instruction<'c>, new: Value<'c>) {
        if !old.ty().is_void() {
            let new = carry::over(self, old, new);
            if new.as_instruction().is_some() && new.name().is_empty() {
                new.take_name(*old);
            }
            if new.is_constant() {
                // A constant operand can call for other work, as a lane index that is out of range does.
                self.record_users(*old);
            }
            old.replace_uses(new);
            self.replacements.borrow_mut().insert(new);
        }
        self.module.erase(old);
    }

    /// Replaces a global by a constant of the same type, and erases it.
    pub(crate) fn replace_global(&self, old: Global<'c>, new: Value<'c>) {
        self.record_users(*old);
        old.replace_uses(new);
        self.module.erase_global(old);
    }

    /// Has the survey look again at the instructions that mention `value`, also inside constants.
    pub(crate) fn record_users(&self, value: Value<'c>) {
        instruction_users(value).into_iter().for_each(|user| self.record(user));
    }

    pub(crate) fn warn(&self, warning: Diagnostic) {
        self.warnings.borrow_mut().push(warning);
    }
}

/// The instructions that mention `value`, also inside constants, in no particular order.
pub(crate) fn instruction_users(value: Value<'_>) -> Vec<Instruction<'_>> {
    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![value]);
    while let Some(used) = pending.pop() {
        for user in used.users().into_iter().filter(|&user| seen.insert(user)) {
            match user.as_instruction() {
                Some(instruction) => found.push(instruction),
                None if user.as_global().is_none() => pending.push(user),
                None => {}
            }
        }
    }
    found
}

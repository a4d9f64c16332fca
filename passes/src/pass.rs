//! How a pass describes itself. The survey, the check for legal IR, `--explain`, `--list-passes` and the table in
//! docs/internals/passes.md all follow from that.

use builtins::friendly::Friendly;
use builtins::opencl::Builtin;
use ir::{Function, Global, Instruction, Module, Opcode, Value};
use module::grammar::Form;
use module::{Diagnostic, Error};

use crate::analysis::{Analyses, Callee, Facts, Lowering};
use crate::config::Config;
use crate::session::{Outcome, Session};

/// A legalization pass.
pub struct Pass {
    /// The name in `opt -passes=`.
    pub name: &'static str,
    /// What it rewrites, and into what.
    pub rewrites: &'static str,
    pub phase: Phase,
    pub(crate) body: Body,
    /// It does not run at all for a target for which this is false.
    pub(crate) only_if: fn(&Config) -> bool,
    /// What it must rewrite. None of it is legal IR, so none of it may be left afterwards.
    pub(crate) triggers: &'static [Trigger],
    /// Legal instructions from which it learns what else to change. It gets those that there are at its first turn.
    pub(crate) looks_at: &'static [Trigger],
    /// Whether it would change the module, given what it looks at. For what no trigger can tell cheaply, so only
    /// `spirv-check` asks.
    pub(crate) has_work: Option<for<'c> fn(&Session<'c>, &[Instruction<'c>]) -> bool>,
    pub(crate) emulates: Emulates,
    /// Whether it may take a value apart, which is limited to values of a certain size.
    pub(crate) splits_values: bool,
    /// An earlier pass that must have run on the whole module, even when this one runs alone.
    pub(crate) prepared_by: Option<&'static str>,
}

impl Pass {
    /// A pass that nothing triggers yet. The other fields have their usual values.
    pub(crate) const fn new(name: &'static str, phase: Phase, body: Body) -> Self {
        Self {
            name,
            rewrites: "",
            phase,
            body,
            only_if: |_| true,
            triggers: &[],
            looks_at: &[],
            has_work: None,
            emulates: Emulates::Nothing,
            splits_values: true,
            prepared_by: None,
        }
    }
}

/// The parts of the list of passes, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Runs before the survey, which must not see what it removes.
    Cleanup,
    /// Brings the habits of front ends into one form, and refuses what is left.
    FrontEnds,
    /// Leaves only the calls that are one instruction each.
    Calls,
    /// Settles address spaces.
    Pointers,
    /// Makes memory independent of the types of values.
    Memory,
    /// Changes the types of values, and the operations on them.
    Values,
    /// Fits what is otherwise legal to SPIR-V's limits and the driver's quirks.
    Finish,
    /// Leaves only what a Vulkan shader can say.
    Vulkan,
}

/// How the driver calls a pass.
#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// Once for each instruction that the survey found, with the builder placed before it.
    Each(for<'c> fn(&Session<'c>, Instruction<'c>) -> Outcome<'c>),
    /// With all those instructions, if there are any.
    All(for<'c> fn(&Session<'c>, &[Instruction<'c>]) -> Result<(), Error>),
    /// Likewise, but at least once, because it also looks at globals and signatures.
    Module(for<'c> fn(&Session<'c>, &[Instruction<'c>]) -> Result<(), Error>),
}

/// An instruction, with what the survey knows of it.
pub(crate) struct Site<'a, 'c> {
    pub(crate) analyses: &'a Analyses<'c>,
    pub(crate) config: &'a Config,
    pub(crate) instruction: Instruction<'c>,
    pub(crate) opcode: Opcode,
    /// The facts of its type.
    pub(crate) result: Facts,
    /// Those, and the facts of its operands' types.
    pub(crate) held: Facts,
}

impl Site<'_, '_> {
    pub(crate) fn is_atomic(&self) -> bool {
        self.instruction.ordering() != ir::Ordering::NotAtomic
    }
}

pub(crate) type Test = for<'a, 'c> fn(&Site<'a, 'c>) -> bool;

/// A kind of thing in a module, and a test that picks out those that a pass wants.
#[derive(Clone, Copy)]
pub(crate) enum Trigger {
    Opcode(&'static [Opcode], Test),
    /// Likewise, if the instruction holds one of the facts. An empty list stands for every opcode.
    Typed(&'static [Opcode], Facts, Test),
    /// Each instruction and each signature that holds the fact.
    Type(Facts),
    /// An operand that is a constant, but no number, variable or callee.
    Operand(for<'a, 'c> fn(&Site<'a, 'c>, Value<'c>) -> bool),
    /// Any call. It has no callee if it is indirect, or has another signature than the function.
    Call(for<'a, 'c> fn(&Site<'a, 'c>, Option<&Callee>) -> bool),
    /// A call of an intrinsic, by its name. Only the first pass that wants it gets it.
    Intrinsic(for<'a, 'c> fn(&Site<'a, 'c>, &'static str, Lowering) -> bool),
    /// A call of one of OpenCL C's built-ins.
    OpenCl(for<'a, 'c> fn(&Site<'a, 'c>, Builtin) -> bool),
    /// A `__spirv_` call.
    Friendly(for<'a, 'c> fn(&Site<'a, 'c>, Friendly) -> bool),
    /// A `__spirv_` call of a core instruction.
    Core(for<'a, 'c> fn(&Site<'a, 'c>, &'static Form) -> bool),
    Alias,
    Variable(for<'c> fn(&Session<'c>, Global<'c>) -> bool),
    /// A function that is defined or used, and is no intrinsic.
    Function(for<'c> fn(&Session<'c>, Function<'c>) -> bool),
    /// The module as a whole. It gives a global to blame.
    Module(for<'c> fn(&Session<'c>) -> Option<Global<'c>>),
    /// What no pass can mend.
    Faults(for<'c> fn(Module<'c>, &Analyses<'c>) -> Vec<Diagnostic>),
}

/// What a pass does at a greater cost at run time than the one instruction that it stands for. The text says how.
#[derive(Clone, Copy)]
pub(crate) enum Emulates {
    Nothing,
    /// All that it rewrites. What it builds is part of that.
    All(&'static str),
    /// Likewise, but reported by the type that has the fact.
    Type(Facts, &'static str),
    Some(for<'c> fn(&Session<'c>, Instruction<'c>) -> Option<&'static str>),
}

//! What front ends say in metadata and attributes. `builtins::hints` has the tables, and `body` has what belongs to
//! instructions.

mod aliasing;
mod attributes;
mod decorations;
mod modes;
mod source;

use builtins::hints::Decorated;
use ir::{Metadata, Module};
use module::spirv::ExecutionMode;
use module::{Id, Target, Version, extension};
use options::HintChoices;
use rustc_hash::FxHashMap;

pub(crate) use self::decorations::suitable;
pub(crate) use self::modes::without_fast;

/// Which fast-math flags can be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FastMathBits {
    Core,
    /// Also AllowContract and AllowReassoc.
    Intel,
    /// Those and AllowTransform instead of Fast, on any float operation.
    FloatControls2,
}

/// What is settled once for a module, and what has been written.
pub(crate) struct Hints<'c> {
    pub(crate) choices: HintChoices,
    /// Whether anything may have `!spirv.Decorations`. Asking each instruction is slow.
    pub(crate) has_stated_decorations: bool,
    pub(crate) has_max_error: bool,
    pub(crate) has_aliasing: bool,
    pub(crate) fast_math: FastMathBits,
    /// Whether a kernel has FPFastMathDefault, so that an operation without flags must say so.
    pub(crate) has_fast_math_default: bool,
    /// By pointer, its decorations that are about accesses.
    of_accesses: FxHashMap<Id, Vec<Decorated>>,
    /// Domains, scopes and lists, by their opcode and node.
    alias_declarations: FxHashMap<(module::Opcode, Metadata<'c>), Id>,
}

impl<'c> Hints<'c> {
    pub(crate) fn new(module: Module<'c>, target: &Target, choices: HintChoices) -> Self {
        let has_controls = target.has(extension::FLOAT_CONTROLS_2) && target.max_version >= Version::V1_2;
        let is_default = |node: &Metadata<'_>| {
            node.operand(1).and_then(Metadata::uint) == Some(ExecutionMode::FPFastMathDefault as u64)
        };
        let has_fast_math_default =
            has_controls && module.named_metadata(modes::STATED).unwrap_or_default().iter().any(is_default);
        // More drivers know Intel's extension, so that is taken where either would do.
        let fast_math = match target.has(extension::FAST_MATH_MODE) {
            true if !has_fast_math_default => FastMathBits::Intel,
            _ if has_controls => FastMathBits::FloatControls2,
            _ => FastMathBits::Core,
        };
        Self {
            choices,
            has_stated_decorations: module.context().has_metadata_kind(builtins::hints::DECORATIONS),
            has_max_error: target.has(extension::MAX_ERROR),
            has_aliasing: target.has(extension::ACCESS_ALIASING),
            fast_math,
            has_fast_math_default,
            of_accesses: FxHashMap::default(),
            alias_declarations: FxHashMap::default(),
        }
    }
}

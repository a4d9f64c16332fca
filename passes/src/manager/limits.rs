//! Bounds that keep time, memory and recursion in proportion to the input. docs/reference/limits.md lists them.
//!
//! The driver applies them before any pass looks into a type or a constant, so passes may recurse over both.

use std::cell::{Cell, RefCell};

use ir::{Global, Instruction, Module, Opcode, Type, Value, ValueKind};
use module::limits::Limit;
use module::{Diagnostic, ErrorKind};
use rustc_hash::FxHashMap;

use super::Pipeline;
use super::survey::Want;
use crate::analysis::Analyses;
use crate::places::unquoted_place;

const VALUE_SCALARS: Limit =
    Limit { what: "the number of scalars in a value that must be rewritten", most: 1 << 20 };
const CONSTANT_DEPTH: Limit = Limit { what: "the nesting of constants", most: 256 };

/// Constants share their parts, and are walked as if they did not. Each part that the input has pays for this many.
const REPEATED_PARTS: Allowance =
    Allowance { what: "constants, written out, grow", unit: "parts", free: 1 << 22, each: 64 };
pub(crate) const EXPANSION: Allowance =
    Allowance { what: "the code grows", unit: "instructions", free: 1 << 20, each: 128 };

/// A limit that grows with the input.
pub(crate) struct Allowance {
    what: &'static str,
    unit: &'static str,
    free: u64,
    each: u64,
}

impl Allowance {
    pub(crate) fn given(&self, count: u64) -> u64 {
        self.free + self.each * count
    }

    pub(crate) fn exceeded(&self) -> Diagnostic {
        let Self { what, unit, free, each } = self;
        let cause =
            format!("{what} past the limit of {free} {unit}, and {each} more for each of the input's");
        Diagnostic::error(ErrorKind::Limit, cause).with_help("work on large values in memory, with loops")
    }
}

#[derive(Clone, Copy)]
struct Size {
    depth: u64,
    /// With each shared part counted as often as it appears.
    parts: u64,
}

/// The sizes of composites and constant expressions.
#[derive(Default)]
struct Constants<'c> {
    known: RefCell<FxHashMap<Value<'c>, Size>>,
    distinct_parts: Cell<u64>,
    /// In all that [`Self::admit`] was given.
    walked_parts: Cell<u64>,
}

fn has_parts(value: Value<'_>) -> bool {
    matches!(value.kind(), ValueKind::Composite | ValueKind::Expression)
}

impl<'c> Constants<'c> {
    /// Works from the innermost constants outward, since the input decides how deep they nest.
    fn size(
        &self,
        root: Value<'c>,
        mut check_type: impl FnMut(Type<'c>) -> Result<(), Diagnostic>,
    ) -> Result<Size, Diagnostic> {
        let (mut known, mut pending) = (self.known.borrow_mut(), vec![root]);
        while let Some(&value) = pending.last() {
            let waiting = pending.len();
            if !known.contains_key(&value) {
                pending
                    .extend(value.operands().filter(|&part| has_parts(part) && !known.contains_key(&part)));
            }
            if pending.len() > waiting || pending.pop().is_some_and(|done| known.contains_key(&done)) {
                continue;
            }
            if value.kind() == ValueKind::Expression {
                let indexed = (value.operation() == Some(Opcode::GetElementPtr)).then(|| value.source_type());
                value.operands().map(Value::ty).chain(indexed).try_for_each(&mut check_type)?;
            }
            let mut size = Size { depth: 1, parts: 1 };
            for part in value.operands() {
                let own = if part.kind() == ValueKind::Data { part.ty().length() } else { 1 };
                let is_new = part.kind() != ValueKind::Data
                    || known.insert(part, Size { depth: 0, parts: own }).is_none();
                self.distinct_parts.update(|count| count + if is_new { own } else { 1 });
                let inner = known.get(&part).copied().unwrap_or(Size { depth: 0, parts: 1 });
                size = Size {
                    depth: size.depth.max(inner.depth + 1),
                    parts: size.parts.saturating_add(inner.parts),
                };
            }
            known.insert(value, size);
        }
        Ok(known[&root])
    }

    /// Counts one more use of `value` against the limits.
    fn admit(&self, analyses: &Analyses<'c>, value: Value<'c>) -> Result<(), Diagnostic> {
        if !has_parts(value) {
            return Ok(());
        }
        let size = self.size(value, |ty| analyses.types.extent(ty).check())?;
        CONSTANT_DEPTH.check(size.depth)?;
        self.distinct_parts.update(|count| count + 1);
        self.walked_parts.update(|count| count.saturating_add(size.parts));
        let is_within = self.walked_parts.get() <= REPEATED_PARTS.given(self.distinct_parts.get());
        if is_within { Ok(()) } else { Err(REPEATED_PARTS.exceeded()) }
    }

    /// Checks the initializers, and the types of all globals.
    fn admit_globals(&self, analyses: &Analyses<'c>, module: Module<'c>) -> Result<(), Diagnostic> {
        let named = |global: Global<'c>, fault: Diagnostic| {
            let mut place = unquoted_place(*global);
            place.instruction = place.function.is_none().then(|| format!("@{}", global.name()));
            fault.at(place)
        };
        for variable in module.variables().into_iter().chain(module.aliases()) {
            let contents = variable.initializer().map_or(Ok(()), |value| self.admit(analyses, value));
            contents
                .and(analyses.types.extent(variable.value_type()).check())
                .map_err(|fault| named(variable, fault))?;
        }
        for function in
            module.functions().into_iter().filter(|function| !function.is_declaration() || function.is_used())
        {
            let pointers =
                (0..).zip(function.parameters()).filter(|(_, parameter)| parameter.ty().is_pointer());
            let copies =
                pointers.filter_map(|(at, _)| function.attribute(ir::Slot::Parameter(at), "byval")?.ty());
            let mut types = [function.signature()].into_iter().chain(copies);
            types
                .try_for_each(|ty| analyses.types.extent(ty).check())
                .map_err(|fault| named(*function, fault))?;
        }
        Ok(())
    }

    /// Checks the constants that an instruction uses.
    #[inline]
    fn admit_operands(&self, analyses: &Analyses<'c>, user: Instruction<'c>) -> Result<(), Diagnostic> {
        if !user.has_compound_constant() {
            return Ok(());
        }
        user.operands()
            .try_for_each(|value| self.admit(analyses, value))
            .map_err(|fault| fault.at(unquoted_place(*user)))
    }
}

/// Checks all globals and constants, and returns the number of instructions and parts of constants.
pub(crate) fn admit<'c>(analyses: &Analyses<'c>, module: Module<'c>) -> Result<u64, Diagnostic> {
    let _span = tracing::info_span!("limits").entered();
    let (constants, mut instructions) = (Constants::default(), 0);
    constants.admit_globals(analyses, module)?;
    for user in module.functions().into_iter().flat_map(ir::Function::instructions) {
        constants.admit_operands(analyses, user)?;
        instructions += 1;
    }
    Ok(instructions + constants.distinct_parts.get())
}

/// Checks the types of an instruction that needs a pass, as all do that have one past a limit.
pub(super) fn admit_work<'c>(
    pipeline: &Pipeline,
    analyses: &Analyses<'c>,
    old: Instruction<'c>,
    wants: &[Want],
) -> Result<(), Diagnostic> {
    let is_split = wants.iter().any(|want| !want.only_looks && pipeline.passes[want.pass].splits_values);
    let in_memory = match old.opcode() {
        Opcode::Alloca => Some(old.allocated_type()),
        Opcode::GetElementPtr => Some(old.source_type()),
        _ => None,
    };
    let admit_value = |ty| {
        let extent = analyses.types.extent(ty);
        extent.check()?;
        VALUE_SCALARS
            .check(if is_split { extent.scalars } else { 0 })
            .map_err(|fault| fault.with_help("keep it in memory, and copy it with llvm.memcpy"))
    };
    let values = old.operands().map(Value::ty).chain([old.ty()]).try_for_each(admit_value);
    values
        .and(in_memory.map_or(Ok(()), |ty| analyses.types.extent(ty).check()))
        .map_err(|fault| fault.at(unquoted_place(*old)))
}

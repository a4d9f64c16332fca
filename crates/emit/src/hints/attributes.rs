//! The decorations of functions, parameters and variables.

use builtins::hints::spellings::{self, Row, Spelling};
use builtins::hints::{Decorated, allows, float_controls};
use builtins::space;
use ir::{Attribute, Function, Global, Linkage, Metadata, Slot, Type, Value};
use module::grammar::{Enumerant, OperandKind};
use module::requirements::Requirements;
use module::spirv::{Decoration as D, FunctionControl, FunctionParameterAttribute as Kind};
use module::{Id, extension};
use passes::decorations;

use super::decorations::suitable;
use crate::{Emitter, Result};

/// The operands that `global`, or the `slot` of a function, has in this spelling.
pub(super) fn spelled(global: Global<'_>, slot: Slot, spelling: Spelling) -> Option<Vec<u32>> {
    let numbers = |name| -> Option<Vec<u32>> {
        Some(
            global
                .metadata(name)?
                .operands()
                .filter_map(Metadata::uint)
                .map(|number| number as u32)
                .collect(),
        )
    };
    let attribute = |name| match global.as_function() {
        Some(function) => function.string_attribute(slot, name),
        None => global.variable_string(name),
    };
    match spelling {
        Spelling::Switch(name) => (numbers(name)?.first() != Some(&0)).then(Vec::new),
        Spelling::Numbers(name, count) => {
            Some(numbers(name)?.into_iter().chain([1; 3]).take(count).collect())
        }
        Spelling::Pair(first, second) => Some(vec![
            *numbers(first)?.first()?,
            numbers(second).and_then(|all| all.first().copied()).unwrap_or(0),
        ]),
        Spelling::Interface(first, second) => {
            let words: Vec<_> =
                global.metadata(spellings::INTERFACE)?.operands().filter_map(Metadata::string).collect();
            let has = |word| words.iter().any(|stated| stated == word);
            has(first).then(|| vec![has(second).into()])
        }
        Spelling::Flag(name) => attribute(name).map(|_| Vec::new()),
        Spelling::Valued(name) => Some(vec![attribute(name)?.parse().ok()?]),
        Spelling::Optional(name) => {
            Some(attribute(name)?.parse().into_iter().filter(|&number| number != 0).collect())
        }
    }
}

fn spelled_all<'c>(global: Global<'c>, slot: Slot, rows: &'static [Row]) -> impl Iterator<Item = Decorated> {
    rows.iter().filter_map(move |&(kind, spelling)| {
        Some(Decorated::numbered(kind, &spelled(global, slot, spelling)?))
    })
}

/// The bits of a function's `"VCFloatControl"`.
pub(super) fn float_control(function: Function<'_>) -> Option<u32> {
    function.string_attribute(Slot::Function, float_controls::ATTRIBUTE)?.parse().ok()
}

/// Whether a driver's optimizer may find that `function` only writes to a variable of its caller's, as a constructor
/// does. Optimized IR says so. In other IR any such parameter counts, and there `optnone` has brought the `noinline`.
fn may_only_store(function: Function<'_>) -> bool {
    let is_unoptimized = function.has_attribute(Slot::Function, "optnone");
    (0..).zip(function.parameters()).any(|(position, parameter)| {
        let has = |name| function.has_attribute(Slot::Parameter(position), name);
        parameter.ty().is_pointer()
            && [space::PRIVATE, space::GENERIC].contains(&parameter.ty().space())
            && (is_unoptimized || has("writeonly") || has("sret"))
    })
}

impl<'c> Emitter<'c> {
    pub(crate) fn function_control(&self, function: Function<'c>) -> FunctionControl {
        let has = |name| function.has_attribute(Slot::Function, name);
        let mut control = FunctionControl::NONE;
        control.set(FunctionControl::INLINE, has("alwaysinline"));
        let unoptimized = FunctionControl::OPT_NONE_EXT;
        control.set(
            unoptimized,
            has("optnone") && allows(self.target, OperandKind::FunctionControl, unoptimized.bits()),
        );
        let must_be_inlined = self.target.has_quirk(module::Quirk::DropsStoringCalls)
            && !control.contains(unoptimized)
            && may_only_store(function);
        control.set(FunctionControl::DONT_INLINE, has("noinline") && !must_be_inlined);
        control
    }

    pub(crate) fn function_hints(&mut self, id: Id, function: Function<'c>) -> Result<()> {
        let mut wanted = self.stated_of_global(*function);
        wanted.extend(spelled_all(*function, Slot::Function, spellings::OF_FUNCTIONS));
        wanted.extend(spelled_all(*function, Slot::Result, spellings::OF_RESULTS));
        if function.is_kernel() {
            wanted.extend(self.threads_per_unit(function));
        } else if let Some(bits) = float_control(function) {
            for (control, width) in float_controls::chosen(bits) {
                let row = Enumerant::find(OperandKind::Decoration, control.decoration as u32);
                if let Some(row) = row.filter(|_| !control.is_default()) {
                    Requirements::check(&row.gate, self.target, "a function's \"VCFloatControl\"")?;
                }
                wanted.push(Decorated::new(control.decoration, &[width, control.operand]));
            }
        }
        self.decorate_all(id, wanted);
        Ok(())
    }

    /// Without SPV_INTEL_maximum_registers, Intel's drivers take `!RegisterAllocMode` as this text.
    fn threads_per_unit(&self, kernel: Function<'c>) -> Option<Decorated> {
        const BY_MODE: [u32; 3] = [0, 8, 4];
        let mode = kernel.metadata(super::modes::REGISTER_MODE)?.operand(0)?.uint()?;
        let threads =
            BY_MODE.get(mode as usize).filter(|_| !self.target.has(extension::MAXIMUM_REGISTERS))?;
        Some(Decorated::semantic(format!("num-thread-per-eu {threads}")))
    }

    /// The name and the decorations of a parameter, but for those that say how it is passed.
    pub(crate) fn parameter_hints(
        &mut self,
        id: Id,
        function: Function<'c>,
        (position, parameter): (u32, Value<'c>),
        pointee: Option<Type<'c>>,
    ) {
        let slot = Slot::Parameter(position);
        let entry = |name| function.is_kernel().then(|| function.metadata(name)?.operand(position))?;
        let source_name =
            entry(spellings::ARGUMENT_NAMES).and_then(Metadata::string).filter(|name| !name.is_empty());
        self.name(id, &source_name.unwrap_or_else(|| parameter.name()));

        let mut wanted = Vec::new();
        if parameter.ty().is_pointer() {
            self.pointer_attributes(function, slot, pointee, &mut wanted);
            let qualifiers =
                entry(spellings::ARGUMENT_QUALIFIERS).and_then(Metadata::string).unwrap_or_default();
            wanted.extend(qualifiers.split(' ').filter_map(|qualifier| match qualifier {
                "volatile" => Some(Decorated::new(D::Volatile, &[])),
                "restrict" => Some(Decorated::new(D::FuncParamAttr, &[Kind::NoAlias as u32])),
                _ => None,
            }));
            let location = entry(spellings::BUFFER_LOCATIONS).and_then(|location| location.value()?.as_int());
            let location = location.and_then(|location| u32::try_from(location).ok());
            wanted.extend(location.map(|location| Decorated::new(D::BufferLocationALTERA, &[location])));
            if entry(spellings::RUNTIME_ALIGNED)
                .and_then(Metadata::uint)
                .is_some_and(|is_aligned| is_aligned != 0)
            {
                wanted.push(Decorated::new(D::FuncParamAttr, &[Kind::RuntimeAlignedALTERA as u32]));
            }
        }
        if self.target.has(extension::VECTOR_COMPUTE) {
            wanted.extend(spelled_all(*function, slot, spellings::OF_PARAMETERS));
        }
        // The copy that `byval` makes has been given its alignment.
        let is_settled =
            |stated: &Decorated| stated.is(D::Alignment) && function.has_attribute(slot, "byval");
        wanted.extend(
            suitable(parameter, decorations::of_parameter(function, position))
                .filter(|each| !is_settled(each)),
        );
        self.decorate_all(id, wanted);
    }

    fn pointer_attributes(
        &self,
        function: Function<'c>,
        slot: Slot,
        pointee: Option<Type<'c>>,
        wanted: &mut Vec<Decorated>,
    ) {
        // A driver works out what a function does to its arguments where it sees all callers and the body. That goes
        // for the twin that clang gives each kernel too, although it is exported.
        let is_twin = || !function.is_kernel() && function.metadata(spellings::ARGUMENT_TYPES).is_some();
        let is_boundary = function.is_kernel() || function.linkage() != Linkage::Internal && !is_twin();
        for (name, kind) in
            spellings::POINTER_ATTRIBUTES.into_iter().filter(|row| is_boundary || row.1 == Kind::NoAlias)
        {
            // `captures` with a number other than zero lists what is captured.
            if function.attribute(slot, name) == Some(Attribute::FLAG) {
                wanted.push(Decorated::new(D::FuncParamAttr, &[kind as u32]));
            }
        }
        let number = |name| u32::try_from(function.attribute(slot, name)?.number()?).ok();
        // OpenCL wants each pointer aligned for its pointee anyway.
        let implied = pointee.map_or(1, |pointee| self.layout.alignment(pointee));
        let alignment =
            number("align").filter(|&bytes| bytes > implied && !function.has_attribute(slot, "byval"));
        wanted.extend(alignment.map(|bytes| Decorated::new(D::Alignment, &[bytes])));
    }

    pub(crate) fn variable_hints(&mut self, id: Id, variable: Global<'c>) {
        let mut wanted = self.stated_of_global(variable);
        wanted.extend(spelled_all(variable, Slot::Function, spellings::OF_VARIABLES));
        if wanted.iter().any(|decoration| decoration.is(D::VectorComputeVariableINTEL)) {
            wanted.extend(spelled_all(variable, Slot::Function, spellings::OF_VECTOR_COMPUTE_VARIABLES));
        }
        self.decorate_all(id, wanted);
    }
}

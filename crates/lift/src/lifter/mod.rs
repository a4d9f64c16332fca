//! Lifts the instructions, in order, into the parts that keep the state.
//!
//! `declarations` has those outside functions and `instructions` those inside, with calls into the `library` for what
//! LLVM has no instruction for. These three share one `Lifter`, since any operand may be a value that was put off,
//! and building that takes any of them.

mod declarations;
mod instructions;
mod library;

use ir::{Context, Function, Value};
use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::build::Build;
use crate::checks::expect_type;
use crate::debug::{DebugInfo, restore_auxiliary_data};
use crate::functions::Functions;
use crate::metadata::{AliasScopes, Annotations, Describer};
use crate::survey::Survey;
use crate::types::Types;
use crate::values::Values;
use crate::verify::Verifier;
use options::Reading;

/// Stands in the dispatch for an instruction that rspirv has no name for.
const PREVIEW: Op = Op::Nop;

/// Fills the empty module `output`, and verifies it.
pub(crate) fn run<'a>(survey: &'a Survey<'a>, settings: &'a Reading, output: ir::Module<'a>) -> Result<()> {
    let mut lifter = Lifter::new(survey, settings, output);
    lifter.describer().set_target()?;
    lifter.declare_all()?;
    lifter.debug.read_declarations();
    for outline in &survey.functions {
        lifter.lift_body(outline)?;
    }
    lifter.describer().describe_kernels(|entry| lifter.functions.kernel(entry))?;
    lifter.describer().describe_module();
    let Lifter { context, values, functions, mut annotations, debug, .. } = lifter;
    annotations.list_globals()?;
    debug.finish(&values);
    if settings.restores_auxiliary_data {
        restore_auxiliary_data(survey, context, &functions, &values)?;
    }
    Verifier { survey, output, functions: &functions, values: &values }.verify()
}

struct Lifter<'a> {
    survey: &'a Survey<'a>,
    settings: &'a Reading,
    context: &'a Context,
    output: ir::Module<'a>,
    build: Build<'a>,
    types: Types<'a>,
    values: Values<'a>,
    functions: Functions<'a>,
    constants: declarations::Constants<'a>,
    annotations: Annotations<'a>,
    scopes: AliasScopes<'a>,
    debug: DebugInfo<'a>,
    body: Body<'a>,
}

/// The function being lifted, with what each family of instructions keeps about it.
#[derive(Default)]
struct Body<'a> {
    /// `None` outside functions.
    function: Option<Function<'a>>,
    built_in_copies: declarations::BuiltInCopies<'a>,
    sampled_images: library::SampledImages<'a>,
    fast_math_defaults: instructions::FastMathDefaults<'a>,
    flow: instructions::Flow<'a>,
    indexed_loops: Vec<instructions::Indexed<'a>>,
    lifetimes: instructions::Lifetimes<'a>,
}

impl<'a> Lifter<'a> {
    fn new(survey: &'a Survey<'a>, settings: &'a Reading, output: ir::Module<'a>) -> Self {
        Self {
            survey,
            settings,
            context: output.context(),
            output,
            build: Build::new(output, &survey.budget),
            types: Types::new(survey, settings, output),
            values: Values::new(survey),
            functions: Functions::new(survey, output),
            constants: declarations::Constants::default(),
            annotations: Annotations::new(survey, output),
            scopes: AliasScopes::new(survey, output.context()),
            debug: DebugInfo::new(survey, output),
            body: Body::default(),
        }
    }

    fn describer(&self) -> Describer<'_, 'a> {
        Describer::new(self.survey, self.settings, self.output, (&self.types, &self.values))
    }

    /// The function `id`, which is declared when it is first asked for.
    fn function(&mut self, id: Id) -> Result<Function<'a>> {
        if let Some(function) = self.functions.get(id) {
            return Ok(function);
        }
        let describer = Describer::new(self.survey, self.settings, self.output, (&self.types, &self.values));
        self.functions.declare(id, describer, &mut self.annotations)
    }

    /// The kernel of `id` if it has one, since that is what can be enqueued.
    fn enqueued_function(&mut self, id: Id) -> Result<Function<'a>> {
        let function = self.function(id)?;
        let entry =
            self.survey.outline(id).and_then(|outline| self.survey.kernels_of(outline.header.result).next());
        Ok(entry.map_or(function, |entry| self.functions.kernel(entry)))
    }

    /// Has `work` build at the start of the function, after what was built there before.
    fn in_prologue<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.build.use_prologue(true);
        let result = work(self);
        self.build.use_prologue(before);
        result
    }

    #[inline]
    fn value(&mut self, id: Id) -> Result<Value<'a>> {
        self.values.get(id).map_or_else(|| self.late_value(id), Ok)
    }

    fn values_of(&mut self, ids: &[Id]) -> Result<ir::List<Value<'a>>> {
        let mut values = ir::List::new();
        for &id in ids {
            values.push(self.value(id)?);
        }
        Ok(values)
    }

    /// The values of the first operands.
    #[inline]
    fn operands<const N: usize>(&mut self, instruction: Instruction<'a>) -> Result<[Value<'a>; N]> {
        let mut values = [self.value(instruction.operands[0])?; N];
        for (value, &id) in values.iter_mut().zip(&instruction.operands[..N]).skip(1) {
            *value = self.value(id)?;
        }
        Ok(values)
    }

    fn pointer(&mut self, id: Id) -> Result<Value<'a>> {
        let value = self.value(id)?;
        if value.ty().is_pointer() {
            Ok(value)
        } else {
            Err(Diagnostic::invalid(format!("%{id} is no pointer")))
        }
    }

    #[cold]
    fn late_value(&mut self, id: Id) -> Result<Value<'a>> {
        let definition = self.survey.definition(id);
        if let Some(load) = self.values.postponed(id, Op::Load) {
            return self.read_built_in(load.operands[0]);
        }
        if let Some(pair) = self.sampled_image_of(id) {
            return self.friendly_call(pair);
        }
        if self.values.is_late(id) && self.body.function.is_some() {
            match definition.op() {
                Some(Op::ConstantSampler) => return self.sampler(definition),
                Some(Op::Load | Op::SampledImage | Op::CopyObject) => {}
                _ => {
                    let value = self.in_prologue(|lifter| lifter.compute_in_function(definition))?;
                    self.values.set(id, value);
                    return Ok(value);
                }
            }
        }
        Err(self.values.absence(id))
    }

    /// Records the result of `instruction`, which must have the type that the instruction states.
    #[inline]
    fn define(&mut self, instruction: Instruction<'a>, value: Value<'a>) -> Result<()> {
        let ty = self.types.get(instruction.result_type)?;
        expect_type("the result", value, ty)?;
        if !ty.is_void() {
            self.values.set(instruction.result, value);
        }
        Ok(())
    }

    /// Gives a fault the place of `instruction`.
    #[cold]
    fn locate(&self, fault: Diagnostic, instruction: Instruction<'_>) -> Diagnostic {
        let mut place = self.survey.input.place(instruction);
        place.function = self.body.function.map(|function| function.name()).filter(|name| !name.is_empty());
        fault.at(place)
    }

    /// Runs `work`, and gives a fault the place of `instruction`.
    #[inline]
    fn at<T>(
        &mut self,
        instruction: Instruction<'a>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        work(self).map_err(|fault| self.locate(fault, instruction))
    }
}

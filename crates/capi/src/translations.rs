//! Each translation of the header, on the Rust API.

use spirvpasses::Error;

use crate::options::Options;
use crate::outcome::{Field, Item, Outcome};

pub(crate) fn compile(ir: &[u8], options: &Options) -> Result<Outcome, Error> {
    of_compiled(&spirvpasses::compile(ir, &options.compiling())?, options)
}

pub(crate) fn link(inputs: &[spirvpasses::Input<'_>], options: &Options) -> Result<Outcome, Error> {
    of_compiled(&spirvpasses::link(inputs, &options.compiling())?, options)
}

fn of_compiled(compiled: &spirvpasses::Compiled, options: &Options) -> Result<Outcome, Error> {
    let output = if options.is_text { compiled.assembly()?.into_bytes() } else { compiled.binary() };
    let reasons = || compiled.explanation().reasons.iter();
    let optional = |text: &Option<String>| text.as_ref().map_or(Item::Absent, Item::text);
    let outcome = Outcome::success(&output, compiled.warnings());
    Ok(compiled
        .interface()
        .into_iter()
        .fold(outcome, crate::launching::with_interface)
        .with(Field::Explanation, [Item::text(compiled.explanation())])
        .with(Field::ReasonTopic, reasons().map(|reason| Item::text(reason.topic.name())))
        .with(Field::ReasonName, reasons().map(|reason| Item::text(&reason.name)))
        .with(Field::ReasonCause, reasons().map(|reason| Item::text(&reason.cause)))
        .with(Field::ReasonFunction, reasons().map(|reason| optional(&reason.place.function)))
        .with(Field::ReasonInstruction, reasons().map(|reason| optional(&reason.place.instruction))))
}

pub(crate) fn lift(spirv: &[u8], options: &Options) -> Result<Outcome, Error> {
    let select = || spirvpasses::lift::select_variants(spirv, &options.settings.variants, &options.lifting());
    let selected = options.settings.selects_variants.then(select).transpose()?;
    Ok(Outcome::success(
        &spirvpasses::lift::lift(selected.as_deref().unwrap_or(spirv), &options.lifting())?.bytes,
        &[],
    ))
}

pub(crate) fn to_opencl_c(spirv: &[u8], options: &Options) -> Result<Outcome, Error> {
    let program = spirvpasses::clc::translate(spirv, &options.translating())?;
    Ok(Outcome::success(program.source.as_bytes(), &program.warnings)
        .with(Field::BuildOptions, [Item::text(program.build_options())])
        .with(Field::EntryPoint, program.entry_points().map(Item::text))
        .with(
            Field::KernelName,
            program.entry_points().filter_map(|name| program.kernel_name(name)).map(Item::text),
        ))
}

pub(crate) fn specialization_constants(spirv: &[u8]) -> Result<Outcome, Error> {
    let constants = spirvpasses::lift::specialization_constants(spirv)?;
    Ok(Outcome::success(&[], &[])
        .with(Field::ConstantId, constants.iter().map(|constant| Item::number(constant.id)))
        .with(Field::ConstantSize, constants.iter().map(|constant| Item::number(constant.ty.size())))
        .with(Field::ConstantType, constants.iter().map(|constant| Item::text(constant.ty))))
}

pub(crate) fn report(spirv: &[u8]) -> Result<Outcome, Error> {
    let report = spirvpasses::lift::report(spirv)?;
    Ok(Outcome::success(report.to_string().as_bytes(), &[])
        .with(Field::SpirvVersion, [Item::text(report.version)])
        .with(Field::MemoryModel, [Item::text(&report.memory_model)])
        .with(Field::AddressingModel, [Item::text(&report.addressing_model)])
        .with(Field::Capability, report.capabilities.iter().map(Item::text))
        .with(Field::Extension, report.extensions.iter().map(Item::text))
        .with(Field::InstructionSet, report.instruction_sets.iter().map(Item::text)))
}

//! The three translations, and the questions about a module.

use std::collections::BTreeMap;

use module::Module;
use module::spirv::Op;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use spirvpasses::lift::Format;
use spirvpasses::{Compiled, Error, Input, Options, clc};

use crate::diagnostics::{DiagnosticFields, PlaceFields, detached, fields, place_fields};
use crate::settings::{Given, settings};

type Constants = BTreeMap<u32, Vec<u8>>;

#[derive(IntoPyObject)]
pub(crate) struct CompiledFields {
    binary: Vec<u8>,
    kernels: Vec<String>,
    warnings: Vec<DiagnosticFields>,
    /// As JSON.
    interface: Option<String>,
    /// The topic, the name, the cause and the place.
    reasons: Vec<(&'static str, String, String, PlaceFields)>,
}

fn compiled_fields(compiled: &Compiled) -> Result<CompiledFields, Error> {
    let binary = compiled.binary();
    let module = Module::decode(&binary)?;
    let declarations = module.instructions().take_while(|instruction| instruction.opcode() != Op::Function);
    let entry_points = declarations.filter(|instruction| instruction.opcode() == Op::EntryPoint);
    let names = entry_points.filter_map(|entry| module::literal_string(&entry.operands[2..]));
    let kernels = names.map(|(name, _)| String::from_utf8_lossy(&name).into_owned()).collect();
    let reasons = compiled.explanation().reasons.iter();
    let reasons =
        reasons.map(|it| (it.topic.name(), it.name.clone(), it.cause.clone(), place_fields(&it.place)));
    let interface = compiled.interface().map(spirvpasses::vulkan::Interface::to_json);
    Ok(CompiledFields {
        binary,
        kernels,
        interface,
        warnings: fields(compiled.warnings()),
        reasons: reasons.collect(),
    })
}

#[pyfunction]
pub(crate) fn compile(python: Python<'_>, ir: &[u8], options: Vec<Given>) -> PyResult<CompiledFields> {
    detached(python, || {
        compiled_fields(&spirvpasses::compile(ir, &Options::new().with_settings(&settings(&options)?))?)
    })
}

#[pyfunction]
pub(crate) fn link(
    python: Python<'_>,
    inputs: Vec<(String, PyBackedBytes)>,
    options: Vec<Given>,
) -> PyResult<CompiledFields> {
    detached(python, || {
        let inputs: Vec<_> = inputs.iter().map(|(name, bytes)| Input::new(name, bytes)).collect();
        compiled_fields(&spirvpasses::link(&inputs, &Options::new().with_settings(&settings(&options)?))?)
    })
}

#[pyfunction]
pub(crate) fn lift(
    python: Python<'_>,
    spirv: &[u8],
    as_text: bool,
    constants: Constants,
    options: Vec<Given>,
) -> PyResult<Vec<u8>> {
    detached(python, || {
        let mut settings = settings(&options)?;
        settings.reading.specializations = constants;
        let format = if as_text { Format::Text } else { Format::Bitcode };
        let options = spirvpasses::lift::Options::new().with_settings(&settings).format(format);
        let select = || spirvpasses::lift::select_variants(spirv, &settings.variants, &options);
        let selected = settings.selects_variants.then(select).transpose()?;
        Ok(spirvpasses::lift::lift(selected.as_deref().unwrap_or(spirv), &options)?.bytes)
    })
}

#[derive(IntoPyObject)]
pub(crate) struct OpenClCFields {
    source: String,
    build_options: String,
    kernels: Vec<(String, String)>,
    warnings: Vec<DiagnosticFields>,
}

#[pyfunction]
pub(crate) fn to_opencl_c(
    python: Python<'_>,
    spirv: &[u8],
    cl_std: &str,
    constants: Constants,
    kernels: Vec<String>,
) -> PyResult<OpenClCFields> {
    detached(python, || {
        let options = clc::Options::new().max_cl_std(cl_std.parse()?);
        let options = constants.iter().fold(options, |options, (&id, value)| options.specialize(id, value));
        let options = kernels.iter().fold(options, |options, name| options.kernel(name));
        let program = clc::translate(spirv, &options)?;
        let kernels =
            program.entry_points().filter_map(|name| Some((name.into(), program.kernel_name(name)?.into())));
        Ok(OpenClCFields {
            build_options: program.build_options(),
            kernels: kernels.collect(),
            warnings: fields(&program.warnings),
            source: program.source,
        })
    })
}

#[pyfunction]
pub(crate) fn disassemble(python: Python<'_>, spirv: &[u8]) -> PyResult<String> {
    detached(python, || Ok(Module::decode(spirv)?.print_with_version()))
}

/// The SpecId and the type of each.
#[pyfunction]
pub(crate) fn specialization_constants(python: Python<'_>, spirv: &[u8]) -> PyResult<Vec<(u32, String)>> {
    let constants = detached(python, || spirvpasses::lift::specialization_constants(spirv))?;
    Ok(constants.iter().map(|constant| (constant.id, constant.ty.to_string())).collect())
}

#[derive(IntoPyObject)]
pub(crate) struct ReportFields {
    version: String,
    memory_model: String,
    addressing_model: String,
    capabilities: Vec<String>,
    extensions: Vec<String>,
    instruction_sets: Vec<String>,
}

#[pyfunction]
pub(crate) fn report(python: Python<'_>, spirv: &[u8]) -> PyResult<ReportFields> {
    let report = detached(python, || spirvpasses::lift::report(spirv))?;
    Ok(ReportFields {
        version: report.version.to_string(),
        memory_model: report.memory_model,
        addressing_model: report.addressing_model,
        capabilities: report.capabilities,
        extensions: report.extensions,
        instruction_sets: report.instruction_sets,
    })
}

#[pyfunction]
pub(crate) fn llvm_version() -> u32 {
    spirvpasses::llvm_version()
}

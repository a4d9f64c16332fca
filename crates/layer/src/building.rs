//! Building, compiling and linking: the translation, the driver's turn, and the log of both.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::fmt::Write;
use std::sync::Arc;

use clc::{ClStd, SpecValues, Translation};
use module::{Diagnostic, Error};
use opencl_sys::*;

use crate::driver::{Context, Device, OwnedProgram, ProgramHandle};
use crate::names::{KernelNames, Names};
use crate::program::{Build, Code, Module, PROGRAMS, Program};
use crate::registry::lock;
use crate::{Result, build_options, offer, values};

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Build,
    Compile,
}

impl Step {
    /// The status of a step that began and did not succeed.
    pub(crate) fn failure(self) -> cl_int {
        match self {
            Self::Build => CL_BUILD_PROGRAM_FAILURE,
            Self::Compile => CL_COMPILE_PROGRAM_FAILURE,
        }
    }
}

/// A build that has begun. Dropping it, even in a panic, publishes what it has got and lets the next one begin.
struct Job<'a> {
    program: &'a Program,
    step: Step,
    devices: Vec<Device>,
    builds: BTreeMap<Device, Build>,
    code: Option<Arc<Code>>,
}

/// An empty list of `devices` means all.
pub(crate) fn build(
    program: &Program,
    module: &Module,
    step: Step,
    devices: &[Device],
    options: &str,
) -> Result<()> {
    let all = program.handle().devices()?;
    if !devices.iter().all(|device| all.contains(device)) {
        return Err(CL_INVALID_DEVICE);
    }
    let devices = if devices.is_empty() { all } else { devices.into() };
    let with_status = |status| {
        let build = Build { status, options: options.into(), log: String::new() };
        devices.iter().map(move |&device| (device, build.clone()))
    };
    let (spec_values, earlier) = {
        let mut state = lock(&program.state);
        if state.is_building || state.kernel_count != 0 {
            return Err(CL_INVALID_OPERATION);
        }
        state.is_building = true;
        // The other devices keep their code, unless that has other constants or is about to be replaced.
        let is_current = state.code.as_ref().is_some_and(|code| code.spec_values == state.spec_values);
        state.builds.retain(|device, _| is_current && !devices.contains(device));
        let earlier = state.code.clone().filter(|_| !state.builds.is_empty());
        state.builds.extend(with_status(CL_BUILD_IN_PROGRESS));
        (state.spec_values.clone(), earlier)
    };
    let builds = with_status(CL_BUILD_ERROR).collect();
    Job { program, step, devices, builds, code: earlier }.run(module, spec_values, options)
}

impl Job<'_> {
    fn run(mut self, module: &Module, spec_values: SpecValues, options: &str) -> Result<()> {
        let translated = Error::catch(|| {
            Ok(clc::translate(&::module::Module::decode(&module.spirv)?, ClStd::V3_0, &spec_values)?)
        });
        let translation = translated.map_err(|error| {
            self.report("error", error.diagnostics());
            self.step.failure()
        })?;
        self.report("warning", &translation.warnings);

        // A driver of OpenCL 3.0 may lack 2.0, or offer optional features such as images only in 3.0.
        let has_version_3 = self.devices.iter().copied().all(offer::has_opencl_c_3);
        let versions = [translation.cl_std].into_iter().chain(has_version_3.then_some(ClStd::V3_0));
        let (kept, mut refusals, mut statuses) =
            (self.code.clone(), BTreeMap::<_, String>::new(), Vec::new());
        for version in versions {
            let code = kept.clone().map_or_else(|| self.new_code(module, &translation, &spec_values), Ok)?;
            self.code = Some(code.clone());
            let options = build_options::for_translation(options, version);
            let outcome = match self.step {
                Step::Build => code.program.build(&self.devices, &options),
                Step::Compile => code.program.compile(&self.devices, &options),
            };
            for (&device, build) in &mut self.builds {
                let log = values::text(
                    &code.program.0.build_info(device, CL_PROGRAM_BUILD_LOG).unwrap_or_default(),
                );
                match outcome {
                    Ok(()) => (build.status, build.log) = (CL_BUILD_SUCCESS, build.log.clone() + &log),
                    Err(status) => *refusals.entry(device).or_default() += &refusal(status, &options, &log),
                }
            }
            match outcome {
                Ok(()) => return Ok(()),
                Err(status) => statuses.push(status),
            }
        }
        self.builds.iter_mut().zip(refusals.values()).for_each(|((_, build), refusal)| build.log += refusal);
        // Where one try got as far as the source, the other was only refused for its version.
        Err(if statuses.contains(&self.step.failure()) { self.step.failure() } else { statuses[0] })
    }

    fn new_code(
        &self,
        module: &Module,
        translation: &Translation,
        spec_values: &SpecValues,
    ) -> Result<Arc<Code>> {
        let program = OwnedProgram::from_source(self.program.handle().context()?, &translation.source)?;
        let names = translation.kernels.iter().cloned().map(|(entry_point, in_source)| {
            let parameters = module.interface.parameter_names.get(&entry_point).cloned().unwrap_or_default();
            KernelNames { entry_point, in_source, parameters }
        });
        let (names, spec_values) = (Names(names.collect()), spec_values.clone());
        Ok(Arc::new(Code { program: Arc::new(program), names, spec_values }))
    }

    fn report(&mut self, severity: &str, diagnostics: &[Diagnostic]) {
        for build in self.builds.values_mut() {
            for diagnostic in diagnostics {
                let _ = writeln!(build.log, "spirvpasses: {severity}: {diagnostic}");
            }
        }
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.program.state);
        state.builds.append(&mut self.builds);
        state.is_building = false;
        // The earlier code is released with the job, after the lock.
        std::mem::swap(&mut state.code, &mut self.code);
    }
}

fn refusal(status: cl_int, options: &CStr, log: &str) -> String {
    format!(
        "spirvpasses: error: the driver refuses this module as OpenCL C, with status {status} for the options {}\n  \
         help: spirv-clc prints the source that the driver's log is about\n{}\n",
        options.to_string_lossy(),
        log.trim_end()
    )
}

/// The linked program if there is one, and the status. The inputs may also be the driver's own programs.
pub(crate) fn link(
    context: Context,
    devices: &[Device],
    options: &CStr,
    inputs: &[ProgramHandle],
) -> Result<(Option<ProgramHandle>, cl_int)> {
    let code_of =
        |program: Arc<Program>| program.built_code(&lock(&program.state)).ok_or(CL_INVALID_OPERATION);
    let codes: Vec<_> =
        inputs.iter().map(|&input| PROGRAMS.get(input).map(code_of).transpose()).collect::<Result<_>>()?;
    let objects: Vec<_> = codes
        .iter()
        .zip(inputs)
        .map(|(code, &input)| code.as_ref().map_or(input, |code| code.program.0))
        .collect();
    let (linked, status) = OwnedProgram::link(context, devices, options, &objects)?;
    let names = Names(codes.iter().flatten().flat_map(|code| code.names.0.clone()).collect());
    Ok((linked.map(|linked| Program::adopt(linked, names)), status))
}

//! A program that was made from SPIR-V, or linked from such programs, and the answers about it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use clc::{Interface, SpecValues};
use module::spirv::MAGIC_NUMBER;
use opencl_sys::*;

use crate::driver::{Context, Device, OwnedProgram, ProgramHandle};
use crate::names::Names;
use crate::registry::{Registry, lock};
use crate::{Result, binary, values};

pub(crate) static PROGRAMS: Registry<ProgramHandle, Program> = Registry::new();

const HEADER_BYTES: usize = 20;

pub(crate) struct Program {
    /// What the host holds.
    outer: Arc<OwnedProgram>,
    /// `None` if it was linked or made from a binary. Then the driver builds `outer` itself.
    pub(crate) module: Option<Module>,
    pub(crate) state: Mutex<State>,
}

pub(crate) struct Module {
    pub(crate) spirv: Vec<u8>,
    pub(crate) interface: Interface,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) spec_values: SpecValues,
    pub(crate) is_building: bool,
    pub(crate) kernel_count: usize,
    pub(crate) code: Option<Arc<Code>>,
    pub(crate) builds: BTreeMap<Device, Build>,
}

/// The driver's program that has the kernels.
pub(crate) struct Code {
    pub(crate) program: Arc<OwnedProgram>,
    pub(crate) names: Names,
    /// Those that it was translated with.
    pub(crate) spec_values: SpecValues,
}

/// The last build for one device.
#[derive(Clone)]
pub(crate) struct Build {
    pub(crate) status: cl_build_status,
    pub(crate) options: String,
    pub(crate) log: String,
}

impl Program {
    /// Only the header is judged here. There is no log yet that could say what else is wrong.
    pub(crate) fn from_spirv(context: Context, spirv: &[u8]) -> Result<ProgramHandle> {
        let starts = [MAGIC_NUMBER.to_le_bytes(), MAGIC_NUMBER.to_be_bytes()];
        if spirv.len() < HEADER_BYTES || !starts.iter().any(|magic| spirv.starts_with(magic)) {
            return Err(CL_INVALID_VALUE);
        }
        let module = Module { spirv: spirv.into(), interface: Interface::of(spirv).unwrap_or_default() };
        let outer = Arc::new(OwnedProgram::from_source(context, "// A program in SPIR-V\n")?);
        Ok(Self { outer, module: Some(module), state: Mutex::default() }.register())
    }

    /// Stands in for a program that the driver has made, to give its kernels their `names`.
    pub(crate) fn adopt(program: OwnedProgram, names: Names) -> ProgramHandle {
        let outer = Arc::new(program);
        let code = Code { program: outer.clone(), names, spec_values: SpecValues::new() };
        let state = State { code: Some(Arc::new(code)), ..State::default() };
        Self { outer, module: None, state: Mutex::new(state) }.register()
    }

    fn register(self) -> ProgramHandle {
        let handle = self.handle();
        PROGRAMS.insert(handle, self);
        handle
    }

    pub(crate) fn handle(&self) -> ProgramHandle {
        self.outer.0
    }

    pub(crate) fn code(&self) -> Option<Arc<Code>> {
        lock(&self.state).code.clone()
    }

    /// The code, if a build has succeeded. Whether that is an executable is left to the driver.
    pub(crate) fn built_code(&self, state: &State) -> Option<Arc<Code>> {
        let is_built = state.builds.values().any(|build| build.status == CL_BUILD_SUCCESS);
        state.code.clone().filter(|_| !state.is_building && (is_built || self.module.is_none()))
    }

    pub(crate) fn specialize(&self, id: u32, value: Option<&[u8]>) -> Result<()> {
        let module = self.module.as_ref().ok_or(CL_INVALID_PROGRAM)?;
        let size = *module.interface.constant_sizes.get(&id).ok_or(CL_INVALID_SPEC_ID)?;
        let value = value.filter(|value| value.len() == size).ok_or(CL_INVALID_VALUE)?;
        let mut lowest_first = value.to_vec();
        if cfg!(target_endian = "big") {
            lowest_first.reverse();
        }
        lock(&self.state).spec_values.insert(id, lowest_first);
        Ok(())
    }

    /// All questions but `CL_PROGRAM_BINARIES`, whose answer is not one run of bytes.
    pub(crate) fn info(&self, question: cl_program_info) -> Result<Vec<u8>> {
        let built = || self.built_code(&lock(&self.state)).ok_or(CL_INVALID_PROGRAM_EXECUTABLE);
        match question {
            CL_PROGRAM_REFERENCE_COUNT => Ok(PROGRAMS.references(self.handle()).to_ne_bytes().into()),
            CL_PROGRAM_SOURCE => Ok(values::of_text("")),
            CL_PROGRAM_IL => Ok(self.module.as_ref().map(|module| module.spirv.clone()).unwrap_or_default()),
            CL_PROGRAM_BINARY_SIZES => Ok(values::of_sizes(self.binaries()?.iter().map(Vec::len))),
            CL_PROGRAM_KERNEL_NAMES => {
                let code = built()?;
                let listed = code.kernels()?;
                let names: Vec<_> = listed.iter().map(|name| code.names.in_module(name)).collect();
                Ok(values::of_text(&names.join(";")))
            }
            CL_PROGRAM_NUM_KERNELS
            | CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT
            | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => built()?.program.0.info(question),
            _ => self.handle().info(question),
        }
    }

    /// One for each device, which is empty if nothing was built for that.
    pub(crate) fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        let Some(code) = self.built_code(&lock(&self.state)) else {
            return Ok(vec![Vec::new(); self.handle().devices()?.len()]);
        };
        let (header, mut binaries) = (binary::header(&code.names), code.program.0.binaries()?);
        for binary in binaries.iter_mut().filter(|binary| !binary.is_empty()) {
            binary.splice(..0, header.iter().copied());
        }
        Ok(binaries)
    }

    pub(crate) fn build_info(&self, device: Device, question: cl_program_build_info) -> Result<Vec<u8>> {
        if self.module.is_none() {
            return self.handle().build_info(device, question);
        }
        if !self.handle().devices()?.contains(&device) {
            return Err(CL_INVALID_DEVICE);
        }
        let build = lock(&self.state).builds.get(&device).cloned();
        let build =
            build.unwrap_or(Build { status: CL_BUILD_NONE, options: String::new(), log: String::new() });
        match (question, self.code().filter(|_| build.status == CL_BUILD_SUCCESS)) {
            (CL_PROGRAM_BUILD_STATUS, _) => Ok(build.status.to_ne_bytes().into()),
            (CL_PROGRAM_BUILD_OPTIONS, _) => Ok(values::of_text(&build.options)),
            (CL_PROGRAM_BUILD_LOG, _) => Ok(values::of_text(&build.log)),
            (_, Some(code)) => code.program.0.build_info(device, question),
            (CL_PROGRAM_BINARY_TYPE, None) => Ok(CL_PROGRAM_BINARY_TYPE_NONE.to_ne_bytes().into()),
            (_, None) => self.handle().build_info(device, question),
        }
    }
}

impl Code {
    /// By their names in the source.
    pub(crate) fn kernels(&self) -> Result<Vec<String>> {
        let listed = values::text(&self.program.0.info(CL_PROGRAM_KERNEL_NAMES)?);
        Ok(listed.split(';').filter(|name| !name.is_empty()).map(String::from).collect())
    }
}

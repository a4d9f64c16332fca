//! A kernel of one of this layer's programs, and the answers about it.

use std::ffi::CString;
use std::sync::Arc;

use opencl_sys::*;

use crate::driver::{KernelHandle, OwnedKernel};
use crate::program::{Code, PROGRAMS, Program};
use crate::registry::{Registry, lock};
use crate::{Result, values};

pub(crate) static KERNELS: Registry<KernelHandle, Kernel> = Registry::new();

pub(crate) struct Kernel {
    /// The host holds this too. It is released before the program.
    own: OwnedKernel,
    in_source: String,
    attachment: Attachment,
}

/// Keeps a program alive for its kernel, and from being built again.
struct Attachment {
    code: Arc<Code>,
    program: Arc<Program>,
}

impl Attachment {
    fn to(program: &Arc<Program>) -> Result<Self> {
        let mut state = lock(&program.state);
        let code = program.built_code(&state).ok_or(CL_INVALID_PROGRAM_EXECUTABLE)?;
        state.kernel_count += 1;
        drop(state);
        PROGRAMS.retain(program.handle());
        Ok(Self { code, program: program.clone() })
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        lock(&self.program.state).kernel_count -= 1;
        PROGRAMS.release(self.program.handle());
    }
}

impl Kernel {
    /// `name` is the module's.
    pub(crate) fn named(program: &Arc<Program>, name: &str) -> Result<Self> {
        let attachment = Attachment::to(program)?;
        let in_source = attachment.code.names.in_source(name).ok_or(CL_INVALID_KERNEL_NAME)?.into();
        Self::new(attachment, in_source)
    }

    pub(crate) fn count(program: &Arc<Program>) -> Result<usize> {
        Ok(Attachment::to(program)?.code.kernels()?.len())
    }

    pub(crate) fn all(program: &Arc<Program>) -> Result<Vec<Self>> {
        let names = Attachment::to(program)?.code.kernels()?;
        names.into_iter().map(|name| Self::new(Attachment::to(program)?, name)).collect()
    }

    fn new(attachment: Attachment, in_source: String) -> Result<Self> {
        let name = CString::new(&*in_source).map_err(|_| CL_INVALID_KERNEL_NAME)?;
        Ok(Self { own: attachment.code.program.kernel(&name)?, in_source, attachment })
    }

    pub(crate) fn duplicate(&self) -> Result<Self> {
        let attachment = Attachment::to(&self.attachment.program)?;
        Ok(Self { own: self.own.duplicate()?, in_source: self.in_source.clone(), attachment })
    }

    /// Gives the host its first reference.
    pub(crate) fn register(self) -> KernelHandle {
        let handle = self.own.0;
        KERNELS.insert(handle, self);
        handle
    }

    pub(crate) fn info(&self, question: cl_kernel_info) -> Result<Vec<u8>> {
        match question {
            CL_KERNEL_FUNCTION_NAME => {
                Ok(values::of_text(self.attachment.code.names.in_module(&self.in_source)))
            }
            CL_KERNEL_PROGRAM => Ok(values::of_sizes([self.attachment.program.handle().0])),
            CL_KERNEL_REFERENCE_COUNT => Ok(KERNELS.references(self.own.0).to_ne_bytes().into()),
            _ => self.own.0.info(question),
        }
    }

    pub(crate) fn argument_info(&self, index: cl_uint, question: cl_kernel_arg_info) -> Result<Vec<u8>> {
        let names =
            self.attachment.code.names.find(&self.in_source).filter(|_| question == CL_KERNEL_ARG_NAME);
        match names.and_then(|names| names.parameters.get(index as usize)) {
            Some(name) if !name.is_empty() => Ok(values::of_text(name)),
            _ => self.own.argument_info(index, question),
        }
    }
}

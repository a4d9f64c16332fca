//! The hooks that make kernels, count their references and answer questions about them.

use std::ffi::{c_char, c_void};

use opencl_sys::*;

use super::boundary::{Reply, created, status, text};
use crate::driver::{KernelHandle, ProgramHandle, check, next};
use crate::kernel::{KERNELS, Kernel};
use crate::program::PROGRAMS;

pub(super) unsafe extern "C" fn create(
    program: cl_program,
    name: *const c_char,
    status_out: *mut cl_int,
) -> cl_kernel {
    // SAFETY: the host passes null or a string, and a place for the status.
    unsafe {
        created(status_out, |status| match PROGRAMS.get(ProgramHandle::of(program)) {
            Some(own) => Ok(Kernel::named(&own, &text(name).ok_or(CL_INVALID_VALUE)?.to_string_lossy())?
                .register()
                .raw()),
            None => Ok(next!(clCreateKernel)(program, name, status)),
        })
    }
}

pub(super) unsafe extern "C" fn create_all(
    program: cl_program,
    room: cl_uint,
    kernels: *mut cl_kernel,
    count_out: *mut cl_uint,
) -> cl_int {
    // SAFETY: the host has room for as many kernels as it says, and passes null or a place for the count.
    status(|| unsafe {
        let Some(own) = PROGRAMS.get(ProgramHandle::of(program)) else {
            return check(next!(clCreateKernelsInProgram)(program, room, kernels, count_out));
        };
        let made = if kernels.is_null() { None } else { Some(Kernel::all(&own)?) };
        let count = made.as_ref().map_or_else(|| Kernel::count(&own), |made| Ok(made.len()))?;
        if made.is_some() && count > room as usize {
            return Err(CL_INVALID_VALUE);
        }
        for (index, kernel) in made.into_iter().flatten().enumerate() {
            kernels.add(index).write(kernel.register().raw());
        }
        if let Some(place) = count_out.as_mut() {
            *place = count as cl_uint;
        }
        Ok(())
    })
}

pub(super) unsafe extern "C" fn duplicate(kernel: cl_kernel, status_out: *mut cl_int) -> cl_kernel {
    // SAFETY: the host passes a place for the status.
    unsafe {
        created(status_out, |status| match KERNELS.get(KernelHandle::of(kernel)) {
            Some(own) => Ok(own.duplicate()?.register().raw()),
            None => Ok(next!(clCloneKernel)(kernel, status)),
        })
    }
}

pub(super) unsafe extern "C" fn retain(kernel: cl_kernel) -> cl_int {
    status(|| match KERNELS.retain(KernelHandle::of(kernel)) {
        true => Ok(()),
        // SAFETY: the handle is the host's.
        false => check(unsafe { next!(clRetainKernel)(kernel) }),
    })
}

pub(super) unsafe extern "C" fn release(kernel: cl_kernel) -> cl_int {
    status(|| match KERNELS.release(KernelHandle::of(kernel)) {
        true => Ok(()),
        // SAFETY: the handle is the host's.
        false => check(unsafe { next!(clReleaseKernel)(kernel) }),
    })
}

pub(super) unsafe extern "C" fn info(
    kernel: cl_kernel,
    question: cl_kernel_info,
    size: usize,
    value: *mut c_void,
    needed: *mut usize,
) -> cl_int {
    // SAFETY: the host states its buffer.
    status(|| unsafe {
        match KERNELS.get(KernelHandle::of(kernel)) {
            Some(own) => Reply { size, value, needed }.send(&own.info(question)?),
            None => check(next!(clGetKernelInfo)(kernel, question, size, value, needed)),
        }
    })
}

pub(super) unsafe extern "C" fn argument_info(
    kernel: cl_kernel,
    index: cl_uint,
    question: cl_kernel_arg_info,
    size: usize,
    value: *mut c_void,
    needed: *mut usize,
) -> cl_int {
    // SAFETY: the host states its buffer.
    status(|| unsafe {
        match KERNELS.get(KernelHandle::of(kernel)) {
            Some(own) => Reply { size, value, needed }.send(&own.argument_info(index, question)?),
            None => check(next!(clGetKernelArgInfo)(kernel, index, question, size, value, needed)),
        }
    })
}

//! The hooks that make programs, count their references and answer questions about them.

use std::ffi::{CStr, c_void};

use opencl_sys::cl_function_types::clCreateProgramWithIL_t;
use opencl_sys::*;

use super::boundary::{Reply, bytes, created, list, status};
use crate::driver::{Context, OwnedProgram, Platform, ProgramHandle, check, next};
use crate::program::{PROGRAMS, Program};
use crate::{Result, binary, offer, values};

pub(super) const CREATE_WITH_IL_KHR: &CStr = c"clCreateProgramWithILKHR";

pub(super) unsafe extern "C" fn create_with_il(
    context: cl_context,
    il: *const c_void,
    size: usize,
    status_out: *mut cl_int,
) -> cl_program {
    // SAFETY: the host passes `size` bytes, and a place for the status.
    unsafe {
        created(status_out, |status| match offer::serves_context(Context::of(context)) {
            true => {
                Ok(Program::from_spirv(Context::of(context), bytes(il, size).ok_or(CL_INVALID_VALUE)?)?.raw())
            }
            false => Ok(next!(clCreateProgramWithIL)(context, il, size, status)),
        })
    }
}

/// A driver of OpenCL 1.2 that takes SPIR-V has only this one.
pub(super) unsafe extern "C" fn create_with_il_khr(
    context: cl_context,
    il: *const c_void,
    size: usize,
    status_out: *mut cl_int,
) -> cl_program {
    // SAFETY: the arguments are passed on, to a function of the same type.
    unsafe {
        created(status_out, |status| {
            let mut own: clCreateProgramWithIL_t = None;
            if !offer::serves_context(Context::of(context)) {
                let (find, platform) =
                    (next!(clGetExtensionFunctionAddressForPlatform), platform_of(context)?);
                own = std::mem::transmute::<*mut c_void, clCreateProgramWithIL_t>(find(
                    platform.raw(),
                    CREATE_WITH_IL_KHR.as_ptr(),
                ));
            }
            Ok(own.unwrap_or(create_with_il)(context, il, size, status))
        })
    }
}

fn platform_of(context: cl_context) -> Result<Platform> {
    let device = Context::of(context).devices()?.pop().ok_or(CL_INVALID_CONTEXT)?;
    values::sizes(&device.info(CL_DEVICE_PLATFORM)?).pop().map(Platform).ok_or(CL_INVALID_CONTEXT)
}

pub(super) unsafe extern "C" fn create_with_binary(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    sizes: *const usize,
    binaries: *mut *const u8,
    statuses: *mut cl_int,
    status_out: *mut cl_int,
) -> cl_program {
    // SAFETY: the host passes `count` binaries with their sizes, and what is passed on lies inside those.
    unsafe {
        created(status_out, |status| {
            let create = next!(clCreateProgramWithBinary);
            let mut starts = list(count, binaries).unwrap_or_default().to_vec();
            let (mut lengths, mut names) = (list(count, sizes).unwrap_or_default().to_vec(), None);
            for (start, length) in starts.iter_mut().zip(&mut lengths) {
                if let Some((found, own)) = bytes(start.cast(), *length).and_then(binary::split) {
                    (names, *start, *length) = (Some(found), own.as_ptr(), own.len());
                }
            }
            let Some(names) = names else {
                return Ok(create(context, count, devices, sizes, binaries, statuses, status));
            };
            let made =
                create(context, count, devices, lengths.as_ptr(), starts.as_mut_ptr(), statuses, status);
            Ok(if made.is_null() {
                made
            } else {
                Program::adopt(OwnedProgram(ProgramHandle::of(made)), names).raw()
            })
        })
    }
}

/// The driver of such a program may not know the questions and functions that come with SPIR-V.
fn is_served(program: ProgramHandle) -> bool {
    program.context().is_ok_and(offer::serves_context)
}

pub(super) unsafe extern "C" fn specialize(
    program: cl_program,
    id: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    // SAFETY: the host passes `size` bytes.
    status(|| unsafe {
        match PROGRAMS.get(ProgramHandle::of(program)) {
            Some(own) => own.specialize(id, bytes(value, size)),
            None if is_served(ProgramHandle::of(program)) => Err(CL_INVALID_PROGRAM),
            None => check(next!(clSetProgramSpecializationConstant)(program, id, size, value)),
        }
    })
}

pub(super) unsafe extern "C" fn retain(program: cl_program) -> cl_int {
    status(|| match PROGRAMS.retain(ProgramHandle::of(program)) {
        true => Ok(()),
        // SAFETY: the handle is the host's.
        false => check(unsafe { next!(clRetainProgram)(program) }),
    })
}

pub(super) unsafe extern "C" fn release(program: cl_program) -> cl_int {
    status(|| match PROGRAMS.release(ProgramHandle::of(program)) {
        true => Ok(()),
        // SAFETY: the handle is the host's.
        false => check(unsafe { next!(clReleaseProgram)(program) }),
    })
}

pub(super) unsafe extern "C" fn info(
    program: cl_program,
    question: cl_program_info,
    size: usize,
    value: *mut c_void,
    needed: *mut usize,
) -> cl_int {
    let (handle, reply) = (ProgramHandle::of(program), Reply { size, value, needed });
    // SAFETY: the host states its buffer.
    status(|| unsafe {
        match PROGRAMS.get(handle) {
            Some(own) if question == CL_PROGRAM_BINARIES => send_binaries(&own.binaries()?, &reply),
            Some(own) => reply.send(&own.info(question)?),
            None if question == CL_PROGRAM_IL && is_served(handle) => reply.send(&[]),
            None => check(next!(clGetProgramInfo)(program, question, size, value, needed)),
        }
    })
}

/// The host's buffer holds a pointer for each device, to where it wants that binary.
unsafe fn send_binaries(binaries: &[Vec<u8>], reply: &Reply) -> Result<()> {
    // SAFETY: each pointer is null, or to as many bytes as `CL_PROGRAM_BINARY_SIZES` gave.
    unsafe {
        let Some(places) = reply.reserve(binaries.len() * size_of::<*mut u8>())? else { return Ok(()) };
        for (index, binary) in binaries.iter().enumerate() {
            let place = places.cast::<*mut u8>().add(index).read_unaligned();
            if !place.is_null() {
                place.copy_from_nonoverlapping(binary.as_ptr(), binary.len());
            }
        }
    }
    Ok(())
}

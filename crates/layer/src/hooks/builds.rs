//! The hooks that build, compile and link. Each finishes before it returns, and then calls the host's callback.

use std::ffi::{c_char, c_void};

use opencl_sys::*;

use super::boundary::{Reply, created, list, status, text};
use crate::Result;
use crate::building::{self, Step};
use crate::driver::{Context, Device, ProgramHandle, check, next};
use crate::program::PROGRAMS;

type Notify = Option<unsafe extern "C" fn(cl_program, *mut c_void)>;

struct Callback {
    notify: Notify,
    data: *mut c_void,
}

impl Callback {
    fn new(notify: Notify, data: *mut c_void) -> Result<Self> {
        if notify.is_none() && !data.is_null() { Err(CL_INVALID_VALUE) } else { Ok(Self { notify, data }) }
    }

    fn call(&self, program: cl_program) {
        // SAFETY: this is the call that the host asked for.
        self.notify.inspect(|notify| unsafe { notify(program, self.data) });
    }
}

/// `None` for a program that the driver builds itself.
unsafe fn translate(
    step: Step,
    program: cl_program,
    devices: Result<&[Device]>,
    options: *const c_char,
    callback: Result<Callback>,
) -> Option<Result<()>> {
    let own = PROGRAMS.get(ProgramHandle::of(program))?;
    let module = own.module.as_ref()?;
    // SAFETY: the host passes null or a string.
    let options = unsafe { text(options) }.unwrap_or_default().to_string_lossy();
    Some(callback.and_then(|callback| {
        let outcome = building::build(&own, module, step, devices?, &options);
        if outcome.is_ok() || outcome == Err(step.failure()) {
            callback.call(program);
        }
        outcome
    }))
}

pub(super) unsafe extern "C" fn build(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    // SAFETY: the host passes `count` devices.
    status(|| unsafe {
        translate(Step::Build, program, list(count, devices.cast()), options, Callback::new(notify, data))
            .unwrap_or_else(|| check(next!(clBuildProgram)(program, count, devices, options, notify, data)))
    })
}

/// SPIR-V has no use for the headers.
pub(super) unsafe extern "C" fn compile(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    header_count: cl_uint,
    headers: *const cl_program,
    names: *mut *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    // SAFETY: the host passes `count` devices.
    status(|| unsafe {
        translate(Step::Compile, program, list(count, devices.cast()), options, Callback::new(notify, data))
            .unwrap_or_else(|| {
                let compile = next!(clCompileProgram);
                check(compile(program, count, devices, options, header_count, headers, names, notify, data))
            })
    })
}

pub(super) unsafe extern "C" fn link(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    input_count: cl_uint,
    inputs: *const cl_program,
    notify: Notify,
    data: *mut c_void,
    status_out: *mut cl_int,
) -> cl_program {
    // SAFETY: each list has its count, and the options are null or a string.
    unsafe {
        created(status_out, |status| {
            let handles: &[ProgramHandle] = list(input_count, inputs.cast()).unwrap_or_default();
            if handles.iter().all(|&input| PROGRAMS.get(input).is_none()) {
                let link = next!(clLinkProgram);
                return Ok(link(context, count, devices, options, input_count, inputs, notify, data, status));
            }
            let (callback, devices) = (Callback::new(notify, data)?, list(count, devices.cast())?);
            let linked;
            (linked, *status) =
                building::link(Context::of(context), devices, text(options).unwrap_or_default(), handles)?;
            let linked = linked.map(ProgramHandle::raw);
            if linked.is_some() || *status == CL_LINK_PROGRAM_FAILURE {
                callback.call(linked.unwrap_or_default());
            }
            Ok(linked.unwrap_or_default())
        })
    }
}

pub(super) unsafe extern "C" fn info(
    program: cl_program,
    device: cl_device_id,
    question: cl_program_build_info,
    size: usize,
    value: *mut c_void,
    needed: *mut usize,
) -> cl_int {
    // SAFETY: the host states its buffer.
    status(|| unsafe {
        match PROGRAMS.get(ProgramHandle::of(program)) {
            Some(own) => Reply { size, value, needed }.send(&own.build_info(Device::of(device), question)?),
            None => check(next!(clGetProgramBuildInfo)(program, device, question, size, value, needed)),
        }
    })
}

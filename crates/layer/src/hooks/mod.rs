//! What the loader and the host call. Each hook passes on what is not this layer's, with its arguments unchanged.
//!
//! All are `unsafe` for one reason: their pointers must be what the OpenCL specification says.

mod boundary;
mod builds;
mod devices;
mod kernels;
mod programs;

use std::ffi::c_void;
use std::sync::LazyLock;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_layer::{CL_LAYER_API_VERSION, CL_LAYER_API_VERSION_100, CL_LAYER_NAME, cl_layer_info};
use opencl_sys::*;

use crate::driver::NEXT;
use crate::values;
use boundary::{Reply, status};

const ENTRY_BYTES: usize = size_of::<usize>();
const ENTRIES: usize = size_of::<cl_icd_dispatch>() / ENTRY_BYTES;

fn empty_table() -> cl_icd_dispatch {
    // SAFETY: each member is an optional function or an integer.
    unsafe { std::mem::zeroed() }
}

/// The loader fills the empty entries from the table below.
static HOOKS: LazyLock<cl_icd_dispatch> = LazyLock::new(|| cl_icd_dispatch {
    clGetPlatformInfo: Some(devices::platform_info),
    clGetDeviceInfo: Some(devices::device_info),
    clGetExtensionFunctionAddress: Some(devices::function_address),
    clGetExtensionFunctionAddressForPlatform: Some(devices::function_address_for_platform),
    clCreateProgramWithIL: Some(programs::create_with_il),
    clCreateProgramWithBinary: Some(programs::create_with_binary),
    clSetProgramSpecializationConstant: Some(programs::specialize),
    clRetainProgram: Some(programs::retain),
    clReleaseProgram: Some(programs::release),
    clGetProgramInfo: Some(programs::info),
    clBuildProgram: Some(builds::build),
    clCompileProgram: Some(builds::compile),
    clLinkProgram: Some(builds::link),
    clGetProgramBuildInfo: Some(builds::info),
    clCreateKernel: Some(kernels::create),
    clCreateKernelsInProgram: Some(kernels::create_all),
    clCloneKernel: Some(kernels::duplicate),
    clRetainKernel: Some(kernels::retain),
    clReleaseKernel: Some(kernels::release),
    clGetKernelInfo: Some(kernels::info),
    clGetKernelArgInfo: Some(kernels::argument_info),
    ..empty_table()
});

#[unsafe(export_name = "clGetLayerInfo")]
unsafe extern "C" fn layer_info(
    question: cl_layer_info,
    size: usize,
    value: *mut c_void,
    needed: *mut usize,
) -> cl_int {
    status(|| {
        let answer = match question {
            CL_LAYER_API_VERSION => CL_LAYER_API_VERSION_100.to_ne_bytes().into(),
            CL_LAYER_NAME => values::of_text(concat!("spirvpasses ", env!("CARGO_PKG_VERSION"))),
            _ => return Err(CL_INVALID_VALUE),
        };
        // SAFETY: the loader states its buffer.
        unsafe { Reply { size, value, needed }.send(&answer) }
    })
}

#[unsafe(export_name = "clInitLayer")]
unsafe extern "C" fn initialize(
    entries: cl_uint,
    below: *const cl_icd_dispatch,
    own_entries: *mut cl_uint,
    own: *mut *const cl_icd_dispatch,
) -> cl_int {
    if below.is_null() || own_entries.is_null() || own.is_null() {
        return CL_INVALID_VALUE;
    }
    let (shared, mut next) = (ENTRIES.min(entries as usize), empty_table());
    // SAFETY: both tables have `shared` entries, and the results have their places.
    unsafe {
        (&raw mut next).cast::<u8>().copy_from_nonoverlapping(below.cast(), shared * ENTRY_BYTES);
        own_entries.write(shared as cl_uint);
        own.write(&*HOOKS);
    }
    // A process can have two loaders, as with pyopencl's own. Either finds a handle's driver, so the first will do.
    let _ = NEXT.set(next);
    CL_SUCCESS
}

//! The hooks by which a host learns that it can pass SPIR-V.

use std::ffi::{c_char, c_void};

use opencl_sys::*;

use super::boundary::{Reply, address, status, text};
use super::programs::{CREATE_WITH_IL_KHR, create_with_il_khr};
use crate::driver::{Device, Platform, check, next};
use crate::offer;

pub(super) unsafe extern "C" fn platform_info(
    platform: cl_platform_id,
    question: cl_platform_info,
    size: usize,
    value: *mut c_void,
    needed: *mut usize,
) -> cl_int {
    // SAFETY: the host states its buffer.
    status(|| unsafe {
        match offer::platform_info(Platform::of(platform), question) {
            Some(answer) => Reply { size, value, needed }.send(&answer?),
            None => check(next!(clGetPlatformInfo)(platform, question, size, value, needed)),
        }
    })
}

pub(super) unsafe extern "C" fn device_info(
    device: cl_device_id,
    question: cl_device_info,
    size: usize,
    value: *mut c_void,
    needed: *mut usize,
) -> cl_int {
    // SAFETY: the host states its buffer.
    status(|| unsafe {
        match offer::device_info(Device::of(device), question) {
            Some(answer) => Reply { size, value, needed }.send(&answer?),
            None => check(next!(clGetDeviceInfo)(device, question, size, value, needed)),
        }
    })
}

/// This one is for all platforms, and so is the function that it gives.
pub(super) unsafe extern "C" fn function_address(name: *const c_char) -> *mut c_void {
    // SAFETY: the host passes a string.
    address(|| unsafe {
        match text(name) == Some(CREATE_WITH_IL_KHR) {
            true => Ok(create_with_il_khr as *mut c_void),
            false => Ok(next!(clGetExtensionFunctionAddress)(name)),
        }
    })
}

pub(super) unsafe extern "C" fn function_address_for_platform(
    platform: cl_platform_id,
    name: *const c_char,
) -> *mut c_void {
    // SAFETY: the host passes a string.
    address(|| unsafe {
        match text(name) == Some(CREATE_WITH_IL_KHR) && offer::serves_platform(Platform::of(platform)) {
            true => Ok(create_with_il_khr as *mut c_void),
            false => Ok(next!(clGetExtensionFunctionAddressForPlatform)(platform, name)),
        }
    })
}

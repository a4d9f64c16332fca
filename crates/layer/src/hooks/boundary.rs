//! OpenCL's ways to pass lists, answers and errors. No panic gets past these.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use opencl_sys::*;

use crate::Result;

fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(CL_OUT_OF_RESOURCES))
}

pub(super) fn status(work: impl FnOnce() -> Result<()>) -> cl_int {
    contained(work).err().unwrap_or(CL_SUCCESS)
}

pub(super) fn address(work: impl FnOnce() -> Result<*mut c_void>) -> *mut c_void {
    contained(work).unwrap_or_default()
}

/// For a function that returns an object. If `work` succeeds, it may have put another status into its argument.
pub(super) unsafe fn created(
    status_out: *mut cl_int,
    work: impl FnOnce(&mut cl_int) -> Result<*mut c_void>,
) -> *mut c_void {
    let mut status = CL_SUCCESS;
    let object = contained(|| work(&mut status));
    // SAFETY: the host passes null or a place for the status.
    if let Some(place) = unsafe { status_out.as_mut() } {
        *place = object.err().unwrap_or(status);
    }
    object.unwrap_or_default()
}

/// A list is null exactly if it is empty. A handle has the layout of the type that wraps it.
pub(super) unsafe fn list<'a, Item>(count: cl_uint, first: *const Item) -> Result<&'a [Item]> {
    match (count, first.is_null()) {
        (0, true) => Ok(&[]),
        (0, false) | (_, true) => Err(CL_INVALID_VALUE),
        // SAFETY: the host passes `count` items.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count as usize) }),
    }
}

pub(super) unsafe fn bytes<'a>(first: *const c_void, size: usize) -> Option<&'a [u8]> {
    // SAFETY: the host passes `size` bytes.
    (!first.is_null() && isize::try_from(size).is_ok())
        .then(|| unsafe { std::slice::from_raw_parts(first.cast(), size) })
}

pub(super) unsafe fn text<'a>(first: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the host's strings end in a NUL.
    (!first.is_null()).then(|| unsafe { CStr::from_ptr(first) })
}

/// Where the answer to a query goes. Either pointer may be null.
pub(super) struct Reply {
    pub(super) size: usize,
    pub(super) value: *mut c_void,
    pub(super) needed: *mut usize,
}

impl Reply {
    /// Says that the answer has `size` bytes, and gives the place for them if the host wants them.
    pub(super) unsafe fn reserve(&self, size: usize) -> Result<Option<*mut c_void>> {
        if !self.value.is_null() && self.size < size {
            return Err(CL_INVALID_VALUE);
        }
        // SAFETY: the host passes null or a place for the size.
        if let Some(needed) = unsafe { self.needed.as_mut() } {
            *needed = size;
        }
        Ok((!self.value.is_null()).then_some(self.value))
    }

    pub(super) unsafe fn send(&self, answer: &[u8]) -> Result<()> {
        // SAFETY: `reserve` gives a place only if that has room.
        unsafe {
            if let Some(place) = self.reserve(answer.len())? {
                place.copy_from_nonoverlapping(answer.as_ptr().cast(), answer.len());
            }
        }
        Ok(())
    }
}

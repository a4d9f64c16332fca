//! Calls to what lies below this layer: the next layer, or the driver.
//!
//! A handle here is one that the host passed or the driver returned, so the driver judges it as if there were no layer.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::{Result, values};

pub(crate) static NEXT: OnceLock<cl_icd_dispatch> = OnceLock::new();

/// The function of this name below the layer. It returns from its caller if the loader has none.
macro_rules! next {
    ($name:ident) => {
        $crate::driver::NEXT.get().and_then(|table| table.$name).ok_or(opencl_sys::CL_INVALID_OPERATION)?
    };
}
pub(crate) use next;

macro_rules! handles {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(transparent)]
        pub(crate) struct $name(pub(crate) usize);

        impl $name {
            pub(crate) fn of(raw: *mut c_void) -> Self {
                Self(raw.expose_provenance())
            }

            pub(crate) fn raw(self) -> *mut c_void {
                std::ptr::with_exposed_provenance_mut(self.0)
            }
        }
    )*};
}

handles!(Platform Device Context ProgramHandle KernelHandle);

pub(crate) fn check(status: cl_int) -> Result<()> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status) }
}

/// Asks for the size of an answer, and then for the answer.
fn query(ask: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Result<Vec<u8>> {
    let mut size = 0;
    check(ask(0, null_mut(), &mut size))?;
    // Words, since drivers store handles and sizes into it.
    let mut words = vec![0usize; size.div_ceil(size_of::<usize>())];
    if size != 0 {
        check(ask(size, words.as_mut_ptr().cast(), null_mut()))?;
    }
    let mut bytes = values::of_sizes(words);
    bytes.truncate(size);
    Ok(bytes)
}

fn create(call: impl FnOnce(*mut cl_int) -> *mut c_void) -> Result<*mut c_void> {
    let mut status = CL_SUCCESS;
    let handle = call(&mut status);
    check(status).map(|()| handle)
}

/// An empty list is a null pointer.
fn list<Handle>(handles: &[Handle]) -> (cl_uint, *const *mut c_void) {
    (handles.len() as cl_uint, if handles.is_empty() { null() } else { handles.as_ptr().cast() })
}

macro_rules! info {
    ($($handle:ident $function:ident;)*) => {$(
        impl $handle {
            pub(crate) fn info(self, question: cl_uint) -> Result<Vec<u8>> {
                let ask = next!($function);
                // SAFETY: `query` passes a buffer of the size that it states.
                query(|size, value, needed| unsafe { ask(self.raw(), question, size, value, needed) })
            }
        }
    )*};
}

info! {
    Platform clGetPlatformInfo;
    Device clGetDeviceInfo;
    Context clGetContextInfo;
    ProgramHandle clGetProgramInfo;
    KernelHandle clGetKernelInfo;
}

fn devices(answer: &[u8]) -> Vec<Device> {
    values::sizes(answer).into_iter().map(Device).collect()
}

impl Platform {
    pub(crate) fn devices(self) -> Result<Vec<Device>> {
        let (ask, mut count) = (next!(clGetDeviceIDs), 0);
        // SAFETY: it only writes `count`.
        check(unsafe { ask(self.raw(), CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut count) })?;
        let mut devices = vec![Device(0); count as usize];
        // SAFETY: there is room for `count` handles.
        check(unsafe {
            ask(self.raw(), CL_DEVICE_TYPE_ALL, count, devices.as_mut_ptr().cast(), null_mut())
        })?;
        Ok(devices)
    }
}

impl Context {
    pub(crate) fn devices(self) -> Result<Vec<Device>> {
        Ok(devices(&self.info(CL_CONTEXT_DEVICES)?))
    }
}

impl ProgramHandle {
    pub(crate) fn devices(self) -> Result<Vec<Device>> {
        Ok(devices(&self.info(CL_PROGRAM_DEVICES)?))
    }

    pub(crate) fn context(self) -> Result<Context> {
        values::sizes(&self.info(CL_PROGRAM_CONTEXT)?).pop().map(Context).ok_or(CL_INVALID_PROGRAM)
    }

    pub(crate) fn build_info(self, device: Device, question: cl_uint) -> Result<Vec<u8>> {
        let ask = next!(clGetProgramBuildInfo);
        // SAFETY: `query` passes a buffer of the size that it states.
        query(|size, value, needed| unsafe { ask(self.raw(), device.raw(), question, size, value, needed) })
    }

    /// One for each of its devices.
    pub(crate) fn binaries(self) -> Result<Vec<Vec<u8>>> {
        let sizes = values::sizes(&self.info(CL_PROGRAM_BINARY_SIZES)?);
        let mut binaries: Vec<_> = sizes.into_iter().map(|size| vec![0u8; size]).collect();
        let mut places: Vec<_> = binaries
            .iter_mut()
            .map(|one| if one.is_empty() { null_mut() } else { one.as_mut_ptr() })
            .collect();
        let (ask, size) = (next!(clGetProgramInfo), size_of_val(&places[..]));
        // SAFETY: each place has the size that the driver asked for.
        check(unsafe { ask(self.raw(), CL_PROGRAM_BINARIES, size, places.as_mut_ptr().cast(), null_mut()) })?;
        Ok(binaries)
    }
}

/// One reference to a program of the driver's.
pub(crate) struct OwnedProgram(pub(crate) ProgramHandle);

impl OwnedProgram {
    pub(crate) fn from_source(context: Context, source: &str) -> Result<Self> {
        let make = next!(clCreateProgramWithSource);
        // Some drivers look for the NUL even when they are told the length.
        let text = values::of_text(source);
        let mut strings = [text.as_ptr().cast()];
        // SAFETY: there is one string, which ends in a NUL.
        let made = create(|status| unsafe { make(context.raw(), 1, strings.as_mut_ptr(), null(), status) })?;
        Ok(Self(ProgramHandle::of(made)))
    }

    pub(crate) fn build(&self, devices: &[Device], options: &CStr) -> Result<()> {
        let (build, (count, devices)) = (next!(clBuildProgram), list(devices));
        // SAFETY: the list has `count` devices, and without a callback the driver keeps no pointer.
        check(unsafe { build(self.0.raw(), count, devices, options.as_ptr(), None, null_mut()) })
    }

    pub(crate) fn compile(&self, devices: &[Device], options: &CStr) -> Result<()> {
        let (compile, (count, devices)) = (next!(clCompileProgram), list(devices));
        // SAFETY: as for `build`, and there are no headers.
        check(unsafe {
            compile(self.0.raw(), count, devices, options.as_ptr(), 0, null(), null_mut(), None, null_mut())
        })
    }

    /// A link that fails may still give a program, which holds the log.
    pub(crate) fn link(
        context: Context,
        devices: &[Device],
        options: &CStr,
        inputs: &[ProgramHandle],
    ) -> Result<(Option<Self>, cl_int)> {
        let (link, mut status) = (next!(clLinkProgram), CL_SUCCESS);
        let ((device_count, devices), (count, inputs)) = (list(devices), list(inputs));
        let (context, options) = (context.raw(), options.as_ptr());
        // SAFETY: each list has its count, and without a callback the driver keeps no pointer.
        let linked = unsafe {
            link(context, device_count, devices, options, count, inputs, None, null_mut(), &mut status)
        };
        Ok(((!linked.is_null()).then(|| Self(ProgramHandle::of(linked))), status))
    }

    pub(crate) fn kernel(&self, name: &CStr) -> Result<OwnedKernel> {
        let make = next!(clCreateKernel);
        // SAFETY: the name ends in a NUL.
        let made = create(|status| unsafe { make(self.0.raw(), name.as_ptr(), status) })?;
        Ok(OwnedKernel(KernelHandle::of(made)))
    }
}

impl Drop for OwnedProgram {
    fn drop(&mut self) {
        if let Some(release) = NEXT.get().and_then(|table| table.clReleaseProgram) {
            // SAFETY: this is the reference that `self` stood for.
            unsafe { release(self.0.raw()) };
        }
    }
}

/// One reference to a kernel of the driver's.
pub(crate) struct OwnedKernel(pub(crate) KernelHandle);

impl OwnedKernel {
    pub(crate) fn duplicate(&self) -> Result<Self> {
        let clone = next!(clCloneKernel);
        // SAFETY: it only writes `status`.
        Ok(Self(KernelHandle::of(create(|status| unsafe { clone(self.0.raw(), status) })?)))
    }

    pub(crate) fn argument_info(&self, index: cl_uint, question: cl_uint) -> Result<Vec<u8>> {
        let ask = next!(clGetKernelArgInfo);
        // SAFETY: `query` passes a buffer of the size that it states.
        query(|size, value, needed| unsafe { ask(self.0.raw(), index, question, size, value, needed) })
    }
}

impl Drop for OwnedKernel {
    fn drop(&mut self) {
        if let Some(release) = NEXT.get().and_then(|table| table.clReleaseKernel) {
            // SAFETY: this is the reference that `self` stood for.
            unsafe { release(self.0.raw()) };
        }
    }
}

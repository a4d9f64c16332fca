//! `libspirvpasses_layer.so`: an OpenCL layer that takes SPIR-V for drivers that take only OpenCL C.
//!
//! A driver fixes a program's source when it creates the program, but a host sets specialization constants later. So
//! the handle that the host holds is an empty program of the driver's, and each build makes a second one from the
//! translation. Kernels come from the second, and queries are answered as if both were one.
//!
//! `hooks` is the boundary to the host, and `driver` the one to the driver. Between them, and without `unsafe`, imports
//! run from `kernel` through `building` and `program` down to the modules that know nothing of the others.

mod binary;
mod build_options;
mod building;
#[allow(unsafe_code)]
mod driver;
#[allow(unsafe_code)]
mod hooks;
mod kernel;
mod names;
mod offer;
mod program;
mod registry;
mod values;

/// The error is an OpenCL status.
type Result<T> = std::result::Result<T, opencl_sys::cl_int>;

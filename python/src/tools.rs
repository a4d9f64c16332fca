//! The tools, built from their own sources, so that the package holds one copy of LLVM instead of three.
#![expect(
    dead_code,
    clippy::duplicate_mod,
    reason = "each is a program, with a `main` and its own shared modules"
)]

#[path = "../../src/bin/spirv-clc/main.rs"]
mod clc;
#[path = "../../src/bin/spirv-device/main.rs"]
mod device;
#[path = "../../src/bin/spirv-llc/main.rs"]
mod llc;
#[path = "../../src/bin/spirv-translate/main.rs"]
mod translate;

use std::ffi::OsString;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A tool takes over its process's signals and heap, so this is only for a process that ends with the status.
#[pyfunction]
pub(crate) fn run_tool(name: &str, arguments: Vec<OsString>) -> PyResult<u8> {
    match name {
        "spirv-llc" => Ok(llc::start(arguments)),
        "spirv-translate" => Ok(translate::start(arguments)),
        "spirv-clc" => Ok(clc::start(arguments)),
        "spirv-device" => Ok(device::start(arguments)),
        _ => Err(PyValueError::new_err(format!("there is no tool {name}"))),
    }
}

//! Devices, which Python holds as the JSON of their descriptions.

use std::cell::OnceCell;
use std::path::PathBuf;

use pyo3::prelude::*;
use spirvpasses::Device;

use crate::diagnostics::detached;

#[pyfunction]
pub(crate) fn device_names() -> Vec<&'static str> {
    Device::names().collect()
}

#[pyfunction]
pub(crate) fn named_device(python: Python<'_>, name: &str) -> PyResult<String> {
    detached(python, || Ok(Device::named(name)?.to_json()))
}

#[pyfunction]
pub(crate) fn load_device(python: Python<'_>, name_or_path: PathBuf) -> PyResult<String> {
    detached(python, || Ok(Device::load(name_or_path)?.to_json()))
}

#[pyfunction]
pub(crate) fn parse_device(python: Python<'_>, json: &[u8]) -> PyResult<String> {
    detached(python, || Ok(Device::from_json(json)?.to_json()))
}

/// `ask` answers as `clGetDeviceInfo` does. With `as_source`, the description is for modules that become OpenCL C,
/// and without it there is none if the device reads no SPIR-V.
#[pyfunction]
pub(crate) fn describe_device(
    platform_name: &str,
    ask: &Bound<'_, PyAny>,
    as_source: bool,
) -> PyResult<Option<String>> {
    let raised = OnceCell::new();
    let report = spirvpasses::opencl::report(platform_name.into(), &|question| {
        ask.call1((question,)).and_then(|answer| answer.extract()).unwrap_or_else(|error| {
            let _ = raised.set(error);
            Vec::new()
        })
    });
    let device = if as_source { Some(report.device_for_source()) } else { report.device() };
    raised.into_inner().map_or_else(|| Ok(device.as_ref().map(devices::to_json)), Err)
}

//! Asks the OpenCL library, which `cl3` loads on the first call, about every device.

use cl3::device::{CL_DEVICE_TYPE_ALL, get_device_data, get_device_ids};
use cl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, DLOPEN_RUNTIME_LOAD_FAILED, error_text};
use cl3::platform::{CL_PLATFORM_NAME, get_platform_data, get_platform_ids};
use devices::OpenClReport;
use module::Diagnostic;

/// Fails if there is none.
pub(crate) fn devices() -> Result<Vec<OpenClReport>, Diagnostic> {
    const BY_NAME: &str = "or name a driver, as in --spirv-device=rusticl";
    let platforms = match get_platform_ids() {
        Ok(platforms) => platforms,
        Err(CL_PLATFORM_NOT_FOUND_KHR) => Vec::new(),
        Err(DLOPEN_RUNTIME_LOAD_FAILED) => {
            return Err(Diagnostic::unsupported("cannot load the OpenCL library, libOpenCL.so.1")
                .with_help(format!("install it, as from the package ocl-icd-libopencl1, {BY_NAME}")));
        }
        Err(code) => return Err(Diagnostic::unsupported(format!("OpenCL fails with {}", error_text(code)))),
    };
    let mut reports = Vec::new();
    for platform in platforms {
        let name = get_platform_data(platform, CL_PLATFORM_NAME).unwrap_or_default();
        // A driver whose hardware is missing has a platform without devices.
        for device in get_device_ids(platform, CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            let ask = |question| get_device_data(device, question).unwrap_or_default();
            reports.push(spirvpasses::opencl::report(name.clone(), &ask));
        }
    }
    if reports.is_empty() {
        return Err(Diagnostic::unsupported("OpenCL finds no device")
            .with_help(format!("install a driver (Mesa's also needs RUSTICL_ENABLE to be set), {BY_NAME}")));
    }
    Ok(reports)
}

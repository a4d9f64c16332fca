//! Which devices get SPIR-V from this layer, and what they then say about themselves.

use std::sync::LazyLock;

use module::Version;
use opencl_sys::*;

use crate::driver::{Context, Device, Platform};
use crate::{Result, values};

const EXTENSIONS: [&str; 3] =
    ["cl_khr_il_program", "cl_khr_spirv_linkonce_odr", "cl_khr_spirv_no_integer_wrap_decoration"];
const LANGUAGE: &str = "SPIR-V";

static IS_FORCED: LazyLock<bool> = LazyLock::new(|| {
    std::env::var_os("SPIRVPASSES_LAYER_FORCE").is_some_and(|value| !value.is_empty() && value != "0")
});

pub(crate) fn serves(device: Device) -> bool {
    let has_compiler =
        device.info(CL_DEVICE_COMPILER_AVAILABLE).is_ok_and(|answer| answer.iter().any(|&byte| byte != 0));
    let own_languages = values::text(&device.info(CL_DEVICE_IL_VERSION).unwrap_or_default());
    has_compiler && (*IS_FORCED || !own_languages.contains(LANGUAGE))
}

/// A program has one form for all its devices, so one device that needs the translation decides.
pub(crate) fn serves_context(context: Context) -> bool {
    context.devices().is_ok_and(|devices| devices.into_iter().any(serves))
}

pub(crate) fn serves_platform(platform: Platform) -> bool {
    platform.devices().is_ok_and(|devices| devices.into_iter().any(serves))
}

pub(crate) fn has_opencl_c_3(device: Device) -> bool {
    let versions = device.info(CL_DEVICE_OPENCL_C_ALL_VERSIONS).unwrap_or_default();
    values::versioned_names(&versions).any(|(_, major)| major == 3)
}

/// `None` leaves the question to the driver.
pub(crate) fn device_info(device: Device, question: cl_device_info) -> Option<Result<Vec<u8>>> {
    let amended: fn(Result<Vec<u8>>) -> _ = match question {
        CL_DEVICE_EXTENSIONS => |own| own.map(with_extensions),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => |own| own.map(with_versioned_extensions),
        CL_DEVICE_IL_VERSION => |_| Ok(languages()),
        // Before OpenCL 3.0, the question stays an error.
        CL_DEVICE_ILS_WITH_VERSION => |own| own.map(|_| versioned_languages()),
        _ => return None,
    };
    serves(device).then(|| amended(device.info(question)))
}

/// A platform lists the extensions that all its devices have.
pub(crate) fn platform_info(platform: Platform, question: cl_platform_info) -> Option<Result<Vec<u8>>> {
    let extended = match question {
        CL_PLATFORM_EXTENSIONS => with_extensions,
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => with_versioned_extensions,
        _ => return None,
    };
    let devices = platform.devices().ok().filter(|devices| !devices.is_empty())?;
    devices.into_iter().all(serves).then(|| platform.info(question).map(extended))
}

fn with_extensions(answer: Vec<u8>) -> Vec<u8> {
    let own = values::text(&answer);
    let added = EXTENSIONS.into_iter().filter(|&name| !own.split_whitespace().any(|other| other == name));
    values::of_text(&own.split_whitespace().chain(added).collect::<Vec<_>>().join(" "))
}

fn with_versioned_extensions(mut answer: Vec<u8>) -> Vec<u8> {
    for name in EXTENSIONS {
        if !values::versioned_names(&answer).any(|(other, _)| other == name) {
            answer.extend(values::of_versioned_name(name, 1, 0));
        }
    }
    answer
}

fn minor_versions() -> impl Iterator<Item = u32> {
    (0..).take_while(|minor| format!("1.{minor}").parse::<Version>().is_ok())
}

fn languages() -> Vec<u8> {
    let names: Vec<_> = minor_versions().map(|minor| format!("{LANGUAGE}_1.{minor}")).collect();
    values::of_text(&names.join(" "))
}

fn versioned_languages() -> Vec<u8> {
    minor_versions().flat_map(|minor| values::of_versioned_name(LANGUAGE, 1, minor)).collect()
}

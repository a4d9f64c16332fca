//! `spirv-device`: lists the machine's OpenCL or Vulkan devices, and describes one for `--spirv-device`.

mod query;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use cli::{CommandLine, Failure, Reporter, STANDARD_STREAM};
use devices::OpenClReport;
use module::{Device, Diagnostic, Error, ErrorKind};

fn main() -> ExitCode {
    start(std::env::args_os().skip(1).collect()).into()
}

/// The Python package starts here too.
pub(crate) fn start(arguments: Vec<OsString>) -> u8 {
    cli::run(&cli::tools::DEVICE, None, arguments, answer)
}

fn answer(line: &CommandLine, _: &mut Reporter) -> Result<(), Failure> {
    let is_vulkan = line.flags.iter().rfind(|flag| flag.name() == "vulkan").is_some_and(|flag| flag.is_on());
    let text = match &*line.input.to_string_lossy() {
        STANDARD_STREAM if is_vulkan => list_vulkan(&vulkan::reports()?),
        word if is_vulkan && let Ok(number) = word.parse() => {
            devices::to_json(&numbered_vulkan(&vulkan::reports()?, number)?)
        }
        STANDARD_STREAM => list(&query::devices()?),
        word if let Ok(number) = word.parse() => devices::to_json(&numbered(&query::devices()?, number)?),
        _ => devices::to_json(&devices::load(&line.input)?),
    };
    Ok(cli::write_output(line.output.as_deref().unwrap_or(Path::new(STANDARD_STREAM)), text.as_bytes())?)
}

fn list(devices: &[OpenClReport]) -> String {
    let line = |(number, device): (usize, &OpenClReport)| {
        let version = device.version().map_or("no SPIR-V".into(), |version| format!("SPIR-V {version}"));
        let driver = device.driver().map_or(String::new(), |name| format!(", driver {name}"));
        format!("{number}: {} ({}, {version}{driver})\n", device.name, device.platform)
    };
    devices.iter().enumerate().map(line).collect()
}

fn numbered(devices: &[OpenClReport], number: usize) -> Result<Device, Error> {
    let report = pick(devices, number)?;
    Ok(report.device().ok_or_else(|| {
        Diagnostic::unsupported(format!("device {number}, {}, reads no SPIR-V", report.name))
            .with_help("compile for --spirv-device=opencl1.2, and let spirv-clc turn that into OpenCL C")
    })?)
}

fn pick<T>(devices: &[T], number: usize) -> Result<&T, Diagnostic> {
    devices.get(number).ok_or_else(|| {
        let cause = format!("there is no device {number}; the last is {}", devices.len().saturating_sub(1));
        Diagnostic::error(ErrorKind::InvalidOption, cause).with_help("spirv-device alone lists them")
    })
}

fn list_vulkan(devices: &[vulkan::Report]) -> String {
    let line = |(number, report): (usize, &vulkan::Report)| {
        let lack = report.device.as_ref().err().map_or(String::new(), |lacking| format!(", lacks {lacking}"));
        format!("{number}: {} (Vulkan {}.{}{lack})\n", report.name, report.version.0, report.version.1)
    };
    devices.iter().enumerate().map(line).collect()
}

fn numbered_vulkan(devices: &[vulkan::Report], number: usize) -> Result<Device, Diagnostic> {
    let report = pick(devices, number)?;
    report.device.clone().map_err(|lacking| {
        Diagnostic::unsupported(format!(
            "device {number}, {}, lacks {lacking}, which every module needs",
            report.name
        ))
        .with_help("choose another device, or a later driver")
    })
}

//! Asks Vulkan about this machine's devices. The loader is opened on the first call, so nothing links it.

// Every call of Vulkan crosses a C boundary.
#![allow(unsafe_code)]

mod features;

use ash::vk;
use module::spirv::Capability;
use module::vulkan::{CAPABILITIES, Condition, EXTENSIONS, FloatControls};
use module::{Device, Diagnostic, Environment, Limits, Version};

pub use self::features::Features;

/// The bits of `VkSubgroupFeatureFlagBits`, from the lowest.
const SUBGROUP_OPERATIONS: [&str; 8] =
    ["BASIC", "VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "CLUSTERED", "QUAD"];

/// What one device says of itself.
pub struct Report {
    pub name: String,
    /// The major and the minor version of its Vulkan.
    pub version: (u32, u32),
    /// Its description, or what it lacks that every module needs.
    pub device: Result<Device, &'static str>,
}

/// Fails if there is none.
pub fn reports() -> Result<Vec<Report>, Diagnostic> {
    let advised = |cause: String, help: &str| {
        Diagnostic::unsupported(cause).with_help(format!("{help}, or compile without a device"))
    };
    // SAFETY: this is the system's loader, and it is kept until the instance is destroyed.
    let entry = unsafe { ash::Entry::load() }.map_err(|_| {
        advised(
            "cannot load the Vulkan library, libvulkan.so.1".into(),
            "install it, as from the package libvulkan1",
        )
    })?;
    let none = |cause: String| advised(format!("Vulkan finds no device{cause}"), "install a driver");
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    // SAFETY: the structures outlive the calls, and the devices are those of the instance, which is destroyed last.
    let reports: Vec<_> = unsafe {
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None);
        let instance = instance.map_err(|code| none(format!(": {code}")))?;
        let reports = instance
            .enumerate_physical_devices()
            .unwrap_or_default()
            .into_iter()
            .map(|it| report(&instance, it))
            .collect();
        instance.destroy_instance(None);
        reports
    };
    if reports.is_empty() { Err(none(String::new())) } else { Ok(reports) }
}

/// # Safety
///
/// `physical` must be a device of `instance`.
unsafe fn report(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Report {
    // SAFETY: the caller vouches for the device.
    let (about, offered) = unsafe {
        (
            instance.get_physical_device_properties(physical),
            instance.enumerate_device_extension_properties(physical).unwrap_or_default(),
        )
    };
    let name: String = about.device_name_as_c_str().unwrap_or_default().to_string_lossy().into();
    let version = (vk::api_version_major(about.api_version), vk::api_version_minor(about.api_version));
    if version < (1, 2) {
        return Report { name, version, device: Err("Vulkan 1.2") };
    }
    let offers = |wanted: &str| {
        offered
            .iter()
            .any(|own| own.extension_name_as_c_str().is_ok_and(|own| own.to_bytes() == wanted.as_bytes()))
    };
    let (mut features, mut v1_1, mut v1_2) = (
        Features::default(),
        vk::PhysicalDeviceVulkan11Properties::default(),
        vk::PhysicalDeviceVulkan12Properties::default(),
    );
    // SAFETY: the device has Vulkan 1.2, and each structure in the chains is of that or of an extension that it offers.
    unsafe {
        instance.get_physical_device_features2(physical, features.chain(offers));
        instance.get_physical_device_properties2(
            physical,
            &mut vk::PhysicalDeviceProperties2::default().push_next(&mut v1_1).push_next(&mut v1_2),
        );
    }
    let mut has = |name: &str| features.named(name).is_some_and(|flag| *flag == vk::TRUE);
    if let Some(lacking) = ["bufferDeviceAddress", "shaderInt64"].into_iter().find(|name| !has(name)) {
        return Report { name, version, device: Err(lacking) };
    }
    let spirv = if version == (1, 2) { Version::V1_5 } else { Version::V1_6 };
    let known =
        (v1_2.driver_id == vk::DriverId::MESA_LLVMPIPE).then(|| Device::named("lavapipe").ok()).flatten();
    let quirks = known.map_or(Environment::Vulkan.assumed_quirks(), |driver| driver.quirks);
    let mut device = Device::new(&name, spirv, limits(&about.limits), quirks);
    (device.environment, device.address_bits, device.float_controls) =
        (Environment::Vulkan, Some(64), float_controls(&v1_2));
    for &(capability, condition) in CAPABILITIES {
        let holds = match (condition, capability) {
            (Condition::Feature(name), _) => has(name),
            (Condition::SubgroupOperation(name), _) => SUBGROUP_OPERATIONS
                .iter()
                .position(|&own| own == name)
                .is_some_and(|bit| v1_1.subgroup_supported_operations.as_raw() >> bit & 1 == 1),
            (_, Capability::Int64Atomics) => has("shaderBufferInt64Atomics"),
            (_, Capability::ShaderClockKHR) => has("shaderSubgroupClock"),
            (_, Capability::FMAKHR) => has("shaderFmaFloat32"),
            _ => true,
        };
        holds.then(|| device.add_with_extension(capability as u32));
    }
    device.extensions.retain(|name| EXTENSIONS.iter().any(|row| row.0 == name && offers(row.1)));
    Report { name, version, device: Ok(device) }
}

fn limits(own: &vk::PhysicalDeviceLimits) -> Limits {
    Limits {
        local_memory_bytes: Some(own.max_compute_shared_memory_size.into()),
        work_group_size: Some(own.max_compute_work_group_invocations.into()),
        push_constant_bytes: Some(own.max_push_constants_size.into()),
        ..Limits::default()
    }
}

/// Where a device cannot set a mode for each width apart, it counts only if the widths that go together all have it.
fn float_controls(own: &vk::PhysicalDeviceVulkan12Properties<'_>) -> FloatControls {
    type Independence = vk::ShaderFloatControlsIndependence;
    let widths = |independence, flags: [vk::Bool32; 3]| {
        let all = [16, 32, 64]
            .into_iter()
            .zip(flags)
            .filter(|row| row.1 == vk::TRUE)
            .fold(0, |all, row| all | row.0);
        let together = match independence {
            Independence::ALL => 0,
            Independence::TYPE_32_ONLY => 16 | 64,
            _ => 16 | 32 | 64,
        };
        if all & together == together { all } else { all & !together }
    };
    FloatControls {
        special_values: widths(
            Independence::ALL,
            [
                own.shader_signed_zero_inf_nan_preserve_float16,
                own.shader_signed_zero_inf_nan_preserve_float32,
                own.shader_signed_zero_inf_nan_preserve_float64,
            ],
        ),
        round_to_even: widths(
            own.rounding_mode_independence,
            [
                own.shader_rounding_mode_rte_float16,
                own.shader_rounding_mode_rte_float32,
                own.shader_rounding_mode_rte_float64,
            ],
        ),
        subnormals: widths(
            own.denorm_behavior_independence,
            [
                own.shader_denorm_preserve_float16,
                own.shader_denorm_preserve_float32,
                own.shader_denorm_preserve_float64,
            ],
        ),
    }
}

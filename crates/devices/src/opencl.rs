//! What an OpenCL device reads, from its answers to `clGetDeviceInfo`.
//!
//! The rules are those of the OpenCL SPIR-V Environment Specification, "Required Capabilities" and "OpenCL Extensions".

use module::grammar::{Enumerant, OperandKind};
use module::spirv::Capability::{self, *};
use module::{Device, Extension, Limits, Quirk, Quirks, Version, extension};

/// By OpenCL extension, the capabilities that it brings.
const CAPABILITIES: &[(&str, &[Capability])] = &[
    ("cles_khr_int64", &[Int64]),
    ("cl_khr_fp16", &[Float16]),
    ("cl_khr_fp64", &[Float64]),
    ("cl_khr_int64_base_atomics", &[Int64Atomics]),
    ("cl_khr_mipmap_image", &[ImageMipmap]),
    ("cl_khr_subgroups", &[Groups, SubgroupDispatch]),
    ("cl_khr_subgroup_named_barrier", &[NamedBarrier]),
    ("cl_khr_subgroup_non_uniform_vote", &[GroupNonUniformVote]),
    ("cl_khr_subgroup_ballot", &[GroupNonUniformBallot]),
    ("cl_khr_subgroup_non_uniform_arithmetic", &[GroupNonUniformArithmetic]),
    ("cl_khr_subgroup_shuffle", &[GroupNonUniformShuffle]),
    ("cl_khr_subgroup_shuffle_relative", &[GroupNonUniformShuffleRelative]),
    ("cl_khr_subgroup_clustered_reduce", &[GroupNonUniformClustered]),
    ("cl_khr_subgroup_rotate", &[GroupNonUniformRotateKHR]),
    ("cl_khr_work_group_uniform_arithmetic", &[GroupUniformArithmeticKHR]),
    ("cl_khr_integer_dot_product", &[DotProduct, DotProductInput4x8BitPacked]),
    ("cl_khr_extended_bit_ops", &[BitInstructions]),
    ("cl_khr_expect_assume", &[ExpectAssumeKHR]),
    ("cl_khr_kernel_clock", &[ShaderClockKHR]),
    (
        "cl_intel_spirv_subgroups",
        &[SubgroupShuffleINTEL, SubgroupBufferBlockIOINTEL, SubgroupImageBlockIOINTEL],
    ),
    ("cl_intel_required_subgroup_size", &[SubgroupDispatch]),
    ("cl_intel_spirv_media_block_io", &[SubgroupImageMediaBlockIOINTEL]),
    ("cl_intel_bfloat16_conversions", &[BFloat16ConversionINTEL]),
    ("cl_intel_subgroup_buffer_prefetch", &[SubgroupBufferPrefetchINTEL]),
    ("cl_intel_subgroup_matrix_multiply_accumulate", &[SubgroupMatrixMultiplyAccumulateINTEL]),
    ("cl_intel_split_work_group_barrier", &[SplitBarrierINTEL]),
];

/// By OpenCL extension, a SPIR-V extension that has no capability to stand for it.
const EXTENSIONS: &[(&str, Extension)] = &[
    ("cl_khr_spirv_linkonce_odr", extension::LINK_ONCE_ODR),
    ("cl_khr_spirv_no_integer_wrap_decoration", extension::NO_WRAP_DECORATION),
    ("cl_ext_image_raw10_raw12", "SPV_EXT_image_raw10_raw12"),
];

/// Of half, float and double, the capabilities for atomic addition and for the minimum and maximum.
const FLOAT_ATOMICS: [[Capability; 2]; 3] = [
    [AtomicFloat16AddEXT, AtomicFloat16MinMaxEXT],
    [AtomicFloat32AddEXT, AtomicFloat32MinMaxEXT],
    [AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT],
];

/// A device's answers. What it does not answer is empty, false or zero.
#[derive(Clone, Debug, Default)]
pub struct OpenClReport {
    pub platform: String,
    pub name: String,
    pub is_cpu: bool,
    pub is_gpu: bool,
    pub is_full_profile: bool,
    /// Such as `SPIR-V_1.0 SPIR-V_1.2`.
    pub intermediate_languages: String,
    /// OpenCL's, with spaces between.
    pub extensions: String,
    /// From `cl_khr_spirv_queries`.
    pub spirv_capabilities: Vec<u32>,
    pub address_bits: u32,
    pub has_images: bool,
    pub has_read_write_images: bool,
    pub has_generic_pointers: bool,
    pub has_global_variables: bool,
    pub has_device_enqueue: bool,
    pub has_pipes: bool,
    pub has_sub_groups: bool,
    pub has_work_group_collectives: bool,
    pub has_all_devices_scope: bool,
    /// Whether `cl_khr_integer_dot_product` takes vectors too.
    pub has_unpacked_dot_product: bool,
    /// In the order of [`FLOAT_ATOMICS`], whether both global and local memory have the operation.
    pub float_atomics: [[bool; 2]; 3],
    pub limits: Limits,
}

impl OpenClReport {
    /// The latest version that the device reads and that exists here. `None` if it reads no SPIR-V.
    pub fn version(&self) -> Option<Version> {
        let stated = self.intermediate_languages.split(' ').filter_map(|name| name.strip_prefix("SPIR-V_1."));
        let latest: u8 = stated.filter_map(|minor| minor.parse().ok()).max()?;
        Some(format!("1.{latest}").parse().unwrap_or(Version::LATEST))
    }

    /// The name among [`Device::names`] of the device's driver, if its quirks are known.
    pub fn driver(&self) -> Option<&'static str> {
        match self.platform.as_str() {
            "rusticl" => Some("rusticl"),
            "Portable Computing Language" if self.is_cpu => Some("pocl"),
            name if name.starts_with("Intel(R) OpenCL") && self.is_gpu => Some("intel-gpu"),
            name if name.starts_with("Intel(R) OpenCL") && self.is_cpu => Some("intel-cpu"),
            _ => None,
        }
    }

    /// `None` if the device reads no SPIR-V.
    pub fn device(&self) -> Option<Device> {
        self.version().map(|version| self.reading(version))
    }

    /// What to compile for if the module reaches the device as OpenCL C, which any version can become.
    pub fn device_for_source(&self) -> Device {
        self.reading(Version::LATEST)
    }

    fn reading(&self, version: Version) -> Device {
        let mut device = Device::new(&self.name, version, self.limits, self.quirks());
        device.address_bits = Some(self.address_bits).filter(|bits| [32, 64].contains(bits));
        self.capabilities().into_iter().for_each(|capability| device.add_with_extension(capability));
        let extensions = EXTENSIONS.iter().filter(|row| self.has(row.0));
        extensions.for_each(|row| device.extensions.allow(row.1));
        device
    }

    fn has(&self, extension: &str) -> bool {
        self.extensions.split(' ').any(|name| name == extension)
    }

    fn capabilities(&self) -> Vec<u32> {
        let by_feature: [(bool, &[Capability]); 10] = [
            (true, Device::REQUIRED),
            (self.is_full_profile, &[Int64]),
            (self.has_images, Device::IMAGES),
            (self.has_images && self.has_read_write_images, &[ImageReadWrite]),
            (self.has_generic_pointers, &[GenericPointer]),
            (self.has_device_enqueue, &[DeviceEnqueue]),
            (self.has_pipes, &[Pipes]),
            (self.has_sub_groups, &[Groups, SubgroupDispatch]),
            (self.has_work_group_collectives, &[Groups]),
            (self.has_unpacked_dot_product, &[DotProductInput4x8Bit]),
        ];
        let by_extension = CAPABILITIES.iter().map(|&(name, brought)| (self.has(name), brought));
        let atomics = self.float_atomics.iter().flatten().zip(FLOAT_ATOMICS.as_flattened().chunks(1));
        let rows = by_feature.into_iter().chain(by_extension).chain(atomics.map(|(&has, one)| (has, one)));
        let derived = rows.filter(|row| row.0).flat_map(|row| row.1).map(|&capability| capability as u32);
        let is_known = |&number: &u32| Enumerant::find(OperandKind::Capability, number).is_some();
        derived.chain(self.spirv_capabilities.iter().copied().filter(is_known)).collect()
    }

    /// A driver that is not known may have any quirk that is assumed.
    fn quirks(&self) -> Quirks {
        let known = self.driver().and_then(|name| Device::named(name).ok());
        let mut quirks = known.map_or(Quirks::ASSUMED, |driver| driver.quirks);
        quirks.set(Quirk::NoGlobalVariables, !self.has_global_variables);
        quirks.set(Quirk::NoAllDevicesScope, !self.has_all_devices_scope);
        quirks
    }
}

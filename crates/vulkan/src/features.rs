//! The device features that a module may need, by their names in the specification.

use std::ffi::c_void;

use ash::vk;

/// `VkPhysicalDeviceShaderFmaFeaturesKHR`, which is newer than `ash`.
#[repr(C)]
struct FmaFeatures {
    s_type: vk::StructureType,
    p_next: *mut c_void,
    by_width: [vk::Bool32; 3],
}

impl Default for FmaFeatures {
    fn default() -> Self {
        Self {
            s_type: vk::StructureType::from_raw(1_000_579_000),
            p_next: std::ptr::null_mut(),
            by_width: [0; 3],
        }
    }
}

/// All are off at first.
#[derive(Default)]
pub struct Features {
    core: vk::PhysicalDeviceFeatures2<'static>,
    v1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    v1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    dot: vk::PhysicalDeviceShaderIntegerDotProductFeatures<'static>,
    add: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    min_max: vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT<'static>,
    rotate: vk::PhysicalDeviceShaderSubgroupRotateFeaturesKHR<'static>,
    clock: vk::PhysicalDeviceShaderClockFeaturesKHR<'static>,
    fma: FmaFeatures,
}

impl Features {
    /// `None` for a feature that no module of ours needs.
    pub fn named(&mut self, name: &str) -> Option<&mut vk::Bool32> {
        let core = &mut self.core.features;
        Some(match name {
            "shaderInt16" => &mut core.shader_int16,
            "shaderInt64" => &mut core.shader_int64,
            "shaderFloat64" => &mut core.shader_float64,
            "shaderStorageImageReadWithoutFormat" => &mut core.shader_storage_image_read_without_format,
            "shaderStorageImageWriteWithoutFormat" => &mut core.shader_storage_image_write_without_format,
            "shaderStorageImageMultisample" => &mut core.shader_storage_image_multisample,
            "storageBuffer16BitAccess" => &mut self.v1_1.storage_buffer16_bit_access,
            "storageBuffer8BitAccess" => &mut self.v1_2.storage_buffer8_bit_access,
            "bufferDeviceAddress" => &mut self.v1_2.buffer_device_address,
            "vulkanMemoryModel" => &mut self.v1_2.vulkan_memory_model,
            "shaderInt8" => &mut self.v1_2.shader_int8,
            "shaderFloat16" => &mut self.v1_2.shader_float16,
            "shaderBufferInt64Atomics" => &mut self.v1_2.shader_buffer_int64_atomics,
            "shaderSharedInt64Atomics" => &mut self.v1_2.shader_shared_int64_atomics,
            "shaderSubgroupExtendedTypes" => &mut self.v1_2.shader_subgroup_extended_types,
            "shaderIntegerDotProduct" => &mut self.dot.shader_integer_dot_product,
            "shaderBufferFloat32AtomicAdd" => &mut self.add.shader_buffer_float32_atomic_add,
            "shaderBufferFloat64AtomicAdd" => &mut self.add.shader_buffer_float64_atomic_add,
            "shaderBufferFloat32AtomicMinMax" => &mut self.min_max.shader_buffer_float32_atomic_min_max,
            "shaderBufferFloat64AtomicMinMax" => &mut self.min_max.shader_buffer_float64_atomic_min_max,
            "shaderSubgroupRotate" => &mut self.rotate.shader_subgroup_rotate,
            "shaderSubgroupRotateClustered" => &mut self.rotate.shader_subgroup_rotate_clustered,
            "shaderSubgroupClock" => &mut self.clock.shader_subgroup_clock,
            "shaderDeviceClock" => &mut self.clock.shader_device_clock,
            "shaderFmaFloat16" => &mut self.fma.by_width[0],
            "shaderFmaFloat32" => &mut self.fma.by_width[1],
            "shaderFmaFloat64" => &mut self.fma.by_width[2],
            _ => return None,
        })
    }

    /// The head of a chain with the structures of Vulkan 1.2, and those of each extension for which `has` is true. The
    /// chain is good until this is moved.
    pub fn chain(&mut self, has: impl Fn(&str) -> bool) -> &mut vk::PhysicalDeviceFeatures2<'static> {
        let links: [(&str, *mut c_void, *mut *mut c_void); 8] = [
            ("", (&raw mut self.v1_1).cast(), &raw mut self.v1_1.p_next),
            ("", (&raw mut self.v1_2).cast(), &raw mut self.v1_2.p_next),
            ("VK_KHR_shader_integer_dot_product", (&raw mut self.dot).cast(), &raw mut self.dot.p_next),
            ("VK_EXT_shader_atomic_float", (&raw mut self.add).cast(), &raw mut self.add.p_next),
            ("VK_EXT_shader_atomic_float2", (&raw mut self.min_max).cast(), &raw mut self.min_max.p_next),
            ("VK_KHR_shader_subgroup_rotate", (&raw mut self.rotate).cast(), &raw mut self.rotate.p_next),
            ("VK_KHR_shader_clock", (&raw mut self.clock).cast(), &raw mut self.clock.p_next),
            ("VK_KHR_shader_fma", (&raw mut self.fma).cast(), &raw mut self.fma.p_next),
        ];
        self.core.p_next = std::ptr::null_mut();
        for (_, structure, next) in links.into_iter().filter(|link| link.0.is_empty() || has(link.0)) {
            // SAFETY: it points to a field of `self`, to which there is no reference.
            unsafe { next.write(self.core.p_next) };
            self.core.p_next = structure;
        }
        &mut self.core
    }
}

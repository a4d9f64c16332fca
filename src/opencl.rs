//! The questions that describe an OpenCL device. Whoever has the device asks them, through its own loader.

use cl3::device::*;
use cl3::types::cl_device_info;
use devices::OpenClReport;
use module::Limits;

// Of extensions, whose names `cl3` lacks.
const SPIRV_CAPABILITIES: cl_device_info = 0x12BB;
const DOT_PRODUCT_CAPABILITIES: cl_device_info = 0x1073;
const DOT_PRODUCT_OF_VECTORS: u64 = 1 << 1;
/// For half, float and double.
const FLOAT_ATOMIC_CAPABILITIES: [cl_device_info; 3] = [0x4233, 0x4231, 0x4232];
/// Addition, then minimum and maximum, each in global and in local memory.
const FLOAT_ATOMIC_OPERATIONS: [u64; 2] = [1 << 1 | 1 << 17, 1 << 2 | 1 << 18];
const ALL_DEVICES_SCOPE: u64 = 1 << 6;

/// `ask` is `clGetDeviceInfo`, and gives nothing for an error.
pub fn report(platform_name: Vec<u8>, ask: &dyn Fn(cl_device_info) -> Vec<u8>) -> OpenClReport {
    Answers(ask).report(&text(platform_name))
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).split('\0').next().unwrap_or_default().trim().into()
}

/// A device answers only the questions of its version and extensions. The others give nothing, or zero.
struct Answers<'a>(&'a dyn Fn(cl_device_info) -> Vec<u8>);

impl Answers<'_> {
    fn bytes(&self, question: cl_device_info) -> Vec<u8> {
        self.0(question)
    }

    fn number(&self, question: cl_device_info) -> u64 {
        let bytes = self.bytes(question);
        let narrow = || bytes[..].try_into().map_or(0, |word| u32::from_ne_bytes(word).into());
        bytes[..].try_into().map_or_else(|_| narrow(), u64::from_ne_bytes)
    }

    fn report(&self, platform: &str) -> OpenClReport {
        let has = |question| self.number(question) != 0;
        let has_bits = |question, bits| self.number(question) & bits == bits;
        let limit = |question| Some(self.number(question)).filter(|&most| most != 0);
        // OpenCL 2 requires what 3.0 made optional and added the questions for.
        let is_version_2 = text(self.bytes(CL_DEVICE_VERSION)).starts_with("OpenCL 2.");
        let capabilities = self.bytes(SPIRV_CAPABILITIES);
        OpenClReport {
            platform: platform.into(),
            name: text(self.bytes(CL_DEVICE_NAME)),
            is_cpu: has_bits(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU),
            is_gpu: has_bits(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU),
            is_full_profile: text(self.bytes(CL_DEVICE_PROFILE)) == "FULL_PROFILE",
            intermediate_languages: text(self.bytes(CL_DEVICE_IL_VERSION)),
            extensions: text(self.bytes(CL_DEVICE_EXTENSIONS)),
            spirv_capabilities: capabilities.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect(),
            address_bits: self.number(CL_DEVICE_ADDRESS_BITS) as u32,
            has_images: has(CL_DEVICE_IMAGE_SUPPORT),
            has_read_write_images: has(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
            has_generic_pointers: is_version_2 || has(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
            has_global_variables: has(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE),
            has_device_enqueue: has(CL_DEVICE_MAX_ON_DEVICE_QUEUES),
            has_pipes: has(CL_DEVICE_MAX_PIPE_ARGS),
            has_sub_groups: has(CL_DEVICE_MAX_NUM_SUB_GROUPS),
            has_work_group_collectives: is_version_2
                || has(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
            has_all_devices_scope: has_bits(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, ALL_DEVICES_SCOPE),
            has_unpacked_dot_product: has_bits(DOT_PRODUCT_CAPABILITIES, DOT_PRODUCT_OF_VECTORS),
            float_atomics: FLOAT_ATOMIC_CAPABILITIES
                .map(|question| FLOAT_ATOMIC_OPERATIONS.map(|bits| has_bits(question, bits))),
            limits: Limits {
                local_memory_bytes: limit(CL_DEVICE_LOCAL_MEM_SIZE),
                constant_memory_bytes: limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                parameter_bytes: limit(CL_DEVICE_MAX_PARAMETER_SIZE),
                work_group_size: limit(CL_DEVICE_MAX_WORK_GROUP_SIZE),
                push_constant_bytes: None,
            },
        }
    }
}

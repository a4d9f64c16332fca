//! The extensions that change what the passes and the emitter do. The grammar names all others.

pub const ARBITRARY_INTEGERS: &str = "SPV_INTEL_arbitrary_precision_integers";
pub const ARITHMETIC_FENCE: &str = "SPV_EXT_arithmetic_fence";
pub const ATOMICS_16: &str = "SPV_INTEL_16bit_atomics";
pub const BFLOAT16: &str = "SPV_KHR_bfloat16";
pub const BFLOAT16_ARITHMETIC: &str = "SPV_INTEL_bfloat16_arithmetic";
pub const DEVICE_BARRIER: &str = "SPV_INTEL_device_barrier";
pub const EXPECT_ASSUME: &str = "SPV_KHR_expect_assume";
pub const FMA: &str = "SPV_KHR_fma";
pub const FUNCTION_POINTERS: &str = "SPV_INTEL_function_pointers";
pub const GATHER_SCATTER: &str = "SPV_INTEL_masked_gather_scatter";
pub const HALF_VECTOR_ATOMICS: &str = "SPV_NV_shader_atomic_fp16_vector";
pub const INLINE_ASSEMBLY: &str = "SPV_INTEL_inline_assembly";
pub const INT4: &str = "SPV_INTEL_int4";
pub const JOINT_MATRIX: &str = "SPV_INTEL_joint_matrix";
pub const LONG_COMPOSITES: &str = "SPV_INTEL_long_composites";
pub const LONG_VECTOR: &str = "SPV_EXT_long_vector";
pub const UNTYPED_POINTERS: &str = "SPV_KHR_untyped_pointers";
pub const VARIABLE_LENGTH_ARRAY: &str = "SPV_INTEL_variable_length_array";
pub const VECTOR_COMPUTE: &str = "SPV_INTEL_vector_compute";

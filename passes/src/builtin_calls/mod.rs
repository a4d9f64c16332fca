//! Passes that bring every built-in to one form: a `__spirv_` call with exactly its instruction's operands.

pub(crate) mod bit_fields;
pub(crate) mod blocks;
pub(crate) mod emulated;
pub(crate) mod friendly;
mod group_values;
pub(crate) mod opencl;
pub(crate) mod printf;
mod sampled_images;
pub(crate) mod signatures;
pub(crate) mod small_floats;
mod texel_signs;
mod variable_addresses;
pub(crate) mod variables;

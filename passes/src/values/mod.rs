//! Passes that give values the types, and the operations on them, that SPIR-V has.

pub(crate) mod bfloat_arithmetic;
pub(crate) mod bfloat_bits;
mod bfloat_library;
pub(crate) mod bitcasts;
pub(crate) mod booleans;
pub(crate) mod constant_expressions;
pub(crate) mod empty_arrays;
pub(crate) mod exact_division;
pub(crate) mod freeze;
pub(crate) mod half_accesses;
pub(crate) mod half_arithmetic;
pub(crate) mod half_bits;
pub(crate) mod handles;
pub(crate) mod lane_indices;
mod long_division;
pub(crate) mod long_vectors;
pub(crate) mod narrow_saturation;
pub(crate) mod odd_integers;
pub(crate) mod remainders;
pub(crate) mod signed_zeros;
pub(crate) mod single_rounding;
pub(crate) mod vectors;
pub(crate) mod wide_arithmetic;
pub(crate) mod wide_integers;

/// The functions that are taken for scalars, by their names in OpenCL C and in OpenCL.std.
pub const SCALAR: &str = "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi erf \
    erfc exp exp2 exp10 expm1 frexp hypot ilogb ldexp lgamma lgamma_r log log2 log10 log1p logb pow pown powr \
    rootn sin sincos sinh sinpi tan tanh tanpi";

/// Those that are taken for vectors of up to four lanes too.
pub const GEOMETRIC: &str = "length normalize";

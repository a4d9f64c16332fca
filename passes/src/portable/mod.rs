//! Passes that only `spirv-legalize<portable>` runs. They avoid legal IR that llc 22 gets wrong.

pub(crate) mod aggregates;
pub(crate) mod variables;

use builtins::opencl::Builtin;

/// llc 22 leaves `__spirv_ocl_vloadn` as an import and miswrites `__spirv_ImageWrite`, but knows their OpenCL C
/// names. So only the families that need lowering, or that it gets wrong by those names, are rewritten.
pub(crate) fn keeps_its_name(builtin: Builtin) -> bool {
    use Builtin::*;
    !matches!(builtin, Extended(_) | Atomic(_) | BitField(_) | Dot | IntegerDot { .. })
}

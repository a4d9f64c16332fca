//! How many parts a value has.

use ir::{Type, TypeKind, Value, ValueKind};

use super::TypeFacts;

/// The most scalars that one aggregate access is split into.
pub(crate) const MAX_LEAVES: u64 = 1 << 16;
/// An instruction has 65,535 words, three of which an OpConstantComposite needs for itself.
pub(crate) const MAX_CONSTITUENTS: u64 = 65_532;

/// The number of scalars and vectors in `ty`, counting an empty aggregate as one. It saturates, and gives up
/// early on what is past every limit.
pub(crate) fn leaf_count(ty: Type<'_>) -> u64 {
    match ty.kind() {
        TypeKind::Array => ty.length().saturating_mul(leaf_count(ty.element())).max(1),
        TypeKind::Struct => {
            let add =
                |sum: u64, part| Some(sum.saturating_add(leaf_count(part))).filter(|&sum| sum <= MAX_LEAVES);
            ty.parts().into_iter().try_fold(0, add).unwrap_or(u64::MAX).max(1)
        }
        _ => 1,
    }
}

pub(crate) fn is_too_long(types: &TypeFacts<'_>, constant: Value<'_>) -> bool {
    !types.has_long_composites
        && matches!(constant.kind(), ValueKind::Data | ValueKind::Composite)
        && (constant.ty().length() > MAX_CONSTITUENTS
            || constant.operands().any(|member| is_too_long(types, member)))
}

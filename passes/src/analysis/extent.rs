//! How large a type is, and the limits on that.

use ir::{Type, TypeKind};
use module::Diagnostic;
use module::limits::{Limit, VECTOR_LANES};

pub(crate) const INTEGER_BITS: Limit = Limit { what: "an integer's width in bits", most: 1 << 16 };
/// SPIR-V's own limit is 255, and passes add a few levels.
const TYPE_DEPTH: Limit = Limit { what: "the nesting of types", most: 250 };
const TYPE_PARTS: Limit = Limit { what: "the number of parts in a type, written out", most: 1 << 20 };
const TYPE_BYTES: Limit = Limit { what: "a type's size in bytes", most: 1 << 48 };

/// How large a type is, in each way that has a limit. The counts saturate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    widest_integer: u64,
    longest_vector: u64,
    depth: u64,
    parts: u64,
    /// An empty aggregate counts as one.
    pub(crate) scalars: u64,
    /// Without padding.
    bytes: u64,
}

impl Extent {
    pub(crate) fn new(ty: Type<'_>, parts: impl Iterator<Item = Self>) -> Self {
        let mut whole = parts.fold(Self { parts: 1, ..Self::default() }, |whole, part| Self {
            widest_integer: whole.widest_integer.max(part.widest_integer),
            longest_vector: whole.longest_vector.max(part.longest_vector),
            depth: whole.depth.max(part.depth + 1),
            parts: whole.parts.saturating_add(part.parts),
            scalars: whole.scalars.saturating_add(part.scalars),
            bytes: whole.bytes.saturating_add(part.bytes),
        });
        let repeats = if matches!(ty.kind(), TypeKind::Array | TypeKind::Vector) { ty.length() } else { 1 };
        match ty.kind() {
            TypeKind::Int => {
                (whole.widest_integer, whole.bytes) = (ty.bits().into(), ty.bits().div_ceil(8).into())
            }
            TypeKind::Vector => whole.longest_vector = repeats,
            _ if whole.depth == 0 => whole.bytes = if ty.is_float() { (ty.bits() / 8).into() } else { 4 },
            _ => {}
        }
        Self {
            scalars: whole.scalars.saturating_mul(repeats).max(1),
            bytes: whole.bytes.saturating_mul(repeats),
            ..whole
        }
    }

    pub(crate) fn check(self) -> Result<(), Diagnostic> {
        INTEGER_BITS.check(self.widest_integer)?;
        VECTOR_LANES.check(self.longest_vector)?;
        TYPE_DEPTH.check(self.depth)?;
        TYPE_PARTS.check(self.parts)?;
        TYPE_BYTES.check(self.bytes)
    }
}

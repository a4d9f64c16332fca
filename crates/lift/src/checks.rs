//! The errors for operands whose types do not fit.

use ir::{Type, Value};
use module::Diagnostic;

use crate::Result;

#[cold]
pub(crate) fn mismatch(types: &[Type<'_>]) -> Diagnostic {
    let types: Vec<String> = types.iter().map(Type::to_string).collect();
    Diagnostic::invalid(format!("mismatched types: the instruction cannot work on {}", types.join(" and ")))
}

/// Fails with [`mismatch`] unless `fits`.
#[inline]
pub(crate) fn require(fits: bool, types: &[Type<'_>]) -> Result<()> {
    if fits { Ok(()) } else { Err(mismatch(types)) }
}

/// A vector, an array or a struct with a body.
pub(crate) fn has_members(ty: Type<'_>) -> bool {
    ty.is_vector() || (ty.is_aggregate() && !ty.is_opaque())
}

pub(crate) fn expect_length(ty: Type<'_>, length: usize) -> Result<()> {
    require(has_members(ty), &[ty])?;
    if ty.length() == length as u64 {
        return Ok(());
    }
    Err(Diagnostic::invalid(format!("{ty} has {} members, but {length} are given", ty.length())))
}

#[inline]
pub(crate) fn expect_type(what: &str, value: Value<'_>, wanted: Type<'_>) -> Result<()> {
    if value.ty() == wanted {
        return Ok(());
    }
    Err(Diagnostic::invalid(format!("mismatched types: {what} is {}, but should be {wanted}", value.ty())))
}

pub(crate) fn unsupported(instruction: module::Instruction<'_>) -> Diagnostic {
    Diagnostic::unsupported(format!("Op{} is not supported here", instruction.form.name))
}

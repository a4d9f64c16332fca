//! The values of `--spec-const`.

use module::{Diagnostic, ErrorKind};

/// Reads `id:type:value` into the SpecId and the value's bytes, lowest first. A value is decimal, or bits
/// after `0x`.
pub fn spec_constant(item: &str) -> Result<(u32, Vec<u8>), Diagnostic> {
    let read = || {
        let (id, rest) = item.split_once(':')?;
        let (ty, value) = rest.split_once(':')?;
        Some((id.parse().ok()?, value_bytes(ty, value)?))
    };
    read().ok_or_else(|| {
        Diagnostic::error(ErrorKind::InvalidOption, format!("'{item}' is no value for -spec-const"))
            .with_help("it takes id:type:value; the types are i1, i8, i16, i32, i64, f16, f32 and f64")
    })
}

fn value_bytes(ty: &str, value: &str) -> Option<Vec<u8>> {
    let width: u32 = match ty {
        "i1" | "i8" | "i16" | "i32" | "i64" | "f16" | "f32" | "f64" => ty[1..].parse().ok()?,
        _ => return None,
    };
    let bits = match (value.to_ascii_lowercase().strip_prefix("0x"), ty) {
        (Some(digits), _) => i128::from(u64::from_str_radix(digits, 16).ok()?),
        (None, "f16") => half::f16::from_f64(value.parse().ok()?).to_bits().into(),
        (None, "f32") => value.parse().map(f32::to_bits).ok()?.into(),
        (None, "f64") => value.parse().map(f64::to_bits).ok()?.into(),
        (None, _) => value.parse().ok()?,
    };
    let fits = bits >> width == 0 || bits >> (width - 1) == -1;
    fits.then(|| bits.to_le_bytes().into_iter().take(width.div_ceil(8) as usize).collect())
}

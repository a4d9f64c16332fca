//! What the passes legalize for.

use module::{Extensions, Target};

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub target: Target,
    /// Extensions whose built-ins are expanded, instead of refused, when they are not enabled.
    pub emulated: Extensions,
    /// Also avoids what llc and llvm-spirv get wrong, for output that goes to them.
    pub is_portable: bool,
}

const LAYOUT_64: &str =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1";
const LAYOUT_32: &str = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1";

/// The data layout that must replace `given`, if that is missing or is not for a little-endian target whose
/// pointers all have `pointer_bits` bits.
pub fn data_layout(given: &str, pointer_bits: u32) -> Option<&'static str> {
    let widths = || {
        given.split('-').filter_map(|item| {
            let (space, rest) = item.strip_prefix('p')?.split_once(':')?;
            builtins::storage_class(space.parse().unwrap_or(0)).and(rest.split(':').next())
        })
    };
    let states_default_width = given.split('-').any(|item| item.starts_with("p:") || item.starts_with("p0:"));
    let fits = !given.is_empty()
        && !given.split('-').any(|item| item == "E")
        && widths().all(|bits| bits.parse() == Ok(pointer_bits))
        && (states_default_width || pointer_bits == 64);
    (!fits).then_some(if pointer_bits == 32 { LAYOUT_32 } else { LAYOUT_64 })
}

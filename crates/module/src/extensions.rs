//! Extension names, and the `--spirv-ext` lists that enable them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::{Diagnostic, Error, ErrorKind, grammar};

/// An extension's name, such as `SPV_KHR_bit_instructions`.
pub type Extension = &'static str;

/// Names that llc or llvm-spirv accept and that no enumerant of the grammar mentions.
const OTHER_NAMES: &[Extension] = &[
    "SPV_EXT_image_raw10_raw12",
    "SPV_EXT_ocp_microscaling_types",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_INTEL_16bit_atomics",
    "SPV_INTEL_arithmetic_fence",
    "SPV_INTEL_bfloat16_arithmetic",
    "SPV_INTEL_complex_float_mul_div",
    "SPV_INTEL_device_barrier",
    "SPV_INTEL_fast_composite",
    "SPV_INTEL_float4",
    "SPV_INTEL_fp_conversions",
    "SPV_INTEL_global_variable_decorations",
    "SPV_INTEL_hw_thread_queries",
    "SPV_INTEL_joint_matrix",
    "SPV_INTEL_long_constant_composite",
    "SPV_INTEL_optimization_hints",
    "SPV_INTEL_predicated_io",
    "SPV_INTEL_rounded_divide_sqrt",
    "SPV_INTEL_sigmoid",
    "SPV_INTEL_subgroup_matrix_multiply_accumulate_float4",
    "SPV_INTEL_subgroup_matrix_multiply_accumulate_float8",
    "SPV_INTEL_subgroup_requirements",
    "SPV_INTEL_subgroup_scaled_matrix_multiply_accumulate",
    "SPV_INTEL_token_type",
    "SPV_KHR_non_semantic_info",
];

static KNOWN: LazyLock<BTreeSet<Extension>> =
    LazyLock::new(|| grammar::extension_names().chain(OTHER_NAMES.iter().copied()).collect());

/// A set of enabled extensions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extensions(BTreeSet<Extension>);

impl Extensions {
    pub fn all() -> Self {
        Self(KNOWN.clone())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = Extension> + '_ {
        self.0.iter().copied()
    }

    /// Applies a list such as `all,-SPV_KHR_fma`, with `,` or `;` between the items.
    ///
    /// llc spells the groups `all` and `khr`, and lets `-NAME` win over them wherever it stands. llvm-spirv
    /// spells them `+all` and `-all`, and goes from left to right. Each spelling keeps its own rule.
    pub fn apply(&mut self, list: &str) -> Result<(), Error> {
        let items = || list.split([',', ';']).map(str::trim).filter(|item| !item.is_empty());
        let is_group = |item: &&str| item.eq_ignore_ascii_case("all") || item.eq_ignore_ascii_case("khr");
        for group in items().filter(is_group) {
            let prefix = if group.eq_ignore_ascii_case("khr") { "SPV_KHR_" } else { "" };
            self.0.extend(KNOWN.iter().filter(|name| name.starts_with(prefix)));
        }
        for item in items().filter(|item| !is_group(item)) {
            match (item, item.strip_prefix('-')) {
                ("+all", _) => *self = Self::all(),
                ("-all", _) => self.0.clear(),
                (_, Some(name)) => _ = self.0.remove(known(name)?),
                (_, None) => _ = self.0.insert(known(item.strip_prefix('+').unwrap_or(item))?),
            }
        }
        Ok(())
    }
}

fn known(name: &str) -> Result<Extension, Error> {
    KNOWN.get(name).copied().ok_or_else(|| {
        Diagnostic::error(ErrorKind::InvalidOption, format!("unknown SPIR-V extension '{name}'"))
            .with_help("write a list such as +SPV_KHR_bit_instructions,-SPV_KHR_fma, or 'all'")
            .into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enables_fma(list: &str) -> bool {
        let mut extensions = Extensions::default();
        extensions.apply(list).unwrap();
        extensions.contains("SPV_KHR_fma")
    }

    #[test]
    fn each_spelling_keeps_its_rule() {
        for list in ["all", "khr", "+all", "+SPV_KHR_fma", "-SPV_KHR_fma,+all", "-all;+SPV_KHR_fma"] {
            assert!(enables_fma(list), "{list}");
        }
        for list in ["", "-SPV_KHR_fma,all", "+all,-SPV_KHR_fma", "+SPV_KHR_fma,-all"] {
            assert!(!enables_fma(list), "{list}");
        }
    }

    #[test]
    fn an_unknown_name_is_an_error() {
        let error = Extensions::default().apply("+SPV_KHR_nothing").unwrap_err();
        assert!(error.to_string().contains("'SPV_KHR_nothing'"));
    }
}

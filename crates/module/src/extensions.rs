//! Extension names, and the `--spirv-ext` lists that enable them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{Diagnostic, Error, ErrorKind, grammar};

/// An extension's name, such as `SPV_KHR_bit_instructions`.
pub type Extension = &'static str;

/// Names that llc or llvm-spirv accept and that no enumerant of the grammar mentions.
const OTHER_NAMES: &[Extension] = &[
    "SPV_EXT_image_raw10_raw12",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_INTEL_arithmetic_fence",
    "SPV_INTEL_fast_composite",
    "SPV_INTEL_global_variable_decorations",
    "SPV_INTEL_long_constant_composite",
    "SPV_INTEL_optimization_hints",
    "SPV_INTEL_rounded_divide_sqrt",
    "SPV_INTEL_subgroup_requirements",
    "SPV_KHR_non_semantic_info",
];

/// Extensions that have two names, besides those that went from INTEL to ALTERA.
const RENAMED: [[Extension; 2]; 4] = [
    ["SPV_EXT_arithmetic_fence", "SPV_INTEL_arithmetic_fence"],
    ["SPV_EXT_optnone", "SPV_INTEL_optnone"],
    ["SPV_INTEL_long_composites", "SPV_INTEL_long_constant_composite"],
    ["SPV_KHR_expect_assume", "SPV_INTEL_optimization_hints"],
];

/// Beside all of Intel's and Altera's, those that mean something to a kernel. The grammar's others are for graphics.
const FOR_KERNELS: &[Extension] = &[
    "SPV_AMD_weak_linkage",
    "SPV_EXT_arithmetic_fence",
    "SPV_EXT_float8",
    "SPV_EXT_image_raw10_raw12",
    "SPV_EXT_long_vector",
    "SPV_EXT_ocp_microscaling_types",
    "SPV_EXT_optnone",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_KHR_abort",
    "SPV_KHR_bfloat16",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_cooperative_matrix",
    "SPV_KHR_expect_assume",
    "SPV_KHR_float_controls",
    "SPV_KHR_float_controls2",
    "SPV_KHR_fma",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_poison_freeze",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
    "SPV_KHR_untyped_pointers",
    "SPV_NV_shader_atomic_fp16_vector",
    "SPV_NV_shader_subgroup_partitioned",
];

fn are_one(first: &str, second: &str) -> bool {
    fn topic(name: &str) -> Option<&str> {
        name.strip_prefix("SPV_INTEL_").or_else(|| name.strip_prefix("SPV_ALTERA_"))
    }
    topic(first).is_some() && topic(first) == topic(second)
        || RENAMED.iter().any(|pair| pair.contains(&first) && pair.contains(&second))
}

/// By name, an extension's other name.
static TWINS: LazyLock<FxHashMap<Extension, Extension>> = LazyLock::new(|| {
    let is_newer =
        |name: &&Extension| name.starts_with("SPV_ALTERA_") || RENAMED.iter().any(|pair| pair[0] == **name);
    let twin = |&name: &Extension| {
        Some((name, *KNOWN.iter().find(|&&other| other != name && are_one(name, other))?))
    };
    KNOWN.iter().filter(is_newer).filter_map(twin).flat_map(|(new, old)| [(new, old), (old, new)]).collect()
});

static KNOWN: LazyLock<BTreeSet<Extension>> =
    LazyLock::new(|| grammar::extension_names().chain(OTHER_NAMES.iter().copied()).collect());

/// A set of enabled extensions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extensions {
    enabled: BTreeSet<Extension>,
    /// Those that were not only part of `all` or `khr`.
    named: BTreeSet<Extension>,
    /// Those that a list took out, which stay out when a device has them.
    removed: BTreeSet<Extension>,
}

impl Extensions {
    pub fn all() -> Self {
        Self { enabled: KNOWN.clone(), ..Self::default() }
    }

    /// Whether the extension is enabled under either of its names.
    pub fn contains(&self, name: &str) -> bool {
        has_either(&self.enabled, name)
    }

    /// Whether the extension was asked for by its name.
    pub fn is_named(&self, name: &str) -> bool {
        has_either(&self.named, name)
    }

    /// Those that were asked for by name, and of which a kernel can use nothing.
    pub fn without_effect(&self) -> impl Iterator<Item = Extension> + '_ {
        let is_vendors = |name: &str| name.starts_with("SPV_INTEL_") || name.starts_with("SPV_ALTERA_");
        self.named.iter().copied().filter(move |name| !is_vendors(name) && !FOR_KERNELS.contains(name))
    }

    pub fn known(name: &str) -> Option<Extension> {
        KNOWN.get(name).copied()
    }

    /// Enables an extension as `all` does.
    pub fn allow(&mut self, name: Extension) {
        self.enabled.insert(name);
    }

    /// Enables those of `base` too that no list took out.
    pub fn start_from(&mut self, base: &Self) {
        self.enabled.extend(base.iter().filter(|name| !has_either(&self.removed, name)));
    }

    /// Turns off those for which `keeps` is false.
    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.enabled.retain(|name| keeps(name));
        self.named.retain(|name| keeps(name));
    }

    /// Treats an extension as named, if it is enabled.
    pub fn insist_on(&mut self, name: Extension) {
        if self.contains(name) {
            self.named.insert(name);
        }
    }

    /// Which of `names` a module declares: the one that was enabled, and INTEL before ALTERA, since only the
    /// newest consumers know the latter.
    pub fn choose(&self, names: &[Extension]) -> Option<Extension> {
        let exact = names
            .iter()
            .filter(|name| self.enabled.contains(*name))
            .min_by_key(|name| name.starts_with("SPV_ALTERA_"));
        exact.or_else(|| names.iter().find(|name| self.contains(name))).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = Extension> + '_ {
        self.enabled.iter().copied()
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
            self.enabled.extend(KNOWN.iter().filter(|name| name.starts_with(prefix)));
        }
        for item in items().filter(|item| !is_group(item)) {
            match (item, item.strip_prefix('-')) {
                ("+all", _) => self.enabled = KNOWN.clone(),
                ("-all", _) => *self = Self { removed: KNOWN.clone(), ..Self::default() },
                (_, Some(name)) => {
                    let name = known(name)?;
                    self.removed.insert(name);
                    for set in [&mut self.enabled, &mut self.named] {
                        set.retain(|&other| other != name && TWINS.get(name) != Some(&other));
                    }
                }
                (_, None) => {
                    let name = known(item.strip_prefix('+').unwrap_or(item))?;
                    self.enabled.insert(name);
                    self.named.insert(name);
                }
            }
        }
        Ok(())
    }
}

fn has_either(set: &BTreeSet<Extension>, name: &str) -> bool {
    !set.is_empty() && (set.contains(name) || TWINS.get(name).is_some_and(|twin| set.contains(twin)))
}

fn known(name: &str) -> Result<Extension, Error> {
    Extensions::known(name).ok_or_else(|| {
        Diagnostic::error(ErrorKind::InvalidOption, format!("unknown SPIR-V extension '{name}'"))
            .with_help("write a list such as +SPV_KHR_bit_instructions,-SPV_KHR_fma, or 'all'")
            .suggesting(name, KNOWN.iter().copied())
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
    fn either_name_enables_and_disables_an_extension() {
        let names = ["SPV_ALTERA_fpga_reg", "SPV_INTEL_fpga_reg"];
        for (list, chosen) in
            [("+SPV_ALTERA_fpga_reg", Some(0)), ("all", Some(1)), ("all,-SPV_INTEL_fpga_reg", None)]
        {
            let mut extensions = Extensions::default();
            extensions.apply(list).unwrap();
            assert_eq!(extensions.choose(&names), chosen.map(|at| names[at]), "{list}");
            assert!(names.iter().all(|name| extensions.contains(name) == chosen.is_some()), "{list}");
        }
    }

    #[test]
    fn an_unknown_name_is_an_error() {
        let error = Extensions::default().apply("+SPV_KHR_nothing").unwrap_err();
        assert!(error.to_string().contains("'SPV_KHR_nothing'"));
    }
}

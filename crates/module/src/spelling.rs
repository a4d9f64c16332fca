//! Suggestions for names that are misspelt.

use crate::Diagnostic;

/// No name is this long.
const LONGEST: usize = 200;

/// The name that `given` most likely stands for: one a few edits away or, failing that, the shortest that holds it.
pub fn closest<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace('_', "-");
    let given = Some(plain(given)).filter(|given| given.len() <= LONGEST)?;
    let rank = |name: &str| {
        let name = plain(name);
        let (most, apart) = ((given.len() / 3).min(3), given.len().abs_diff(name.len()));
        let edits = if apart > most { apart } else { strsim::osa_distance(&given, &name) };
        let is_near = edits <= most;
        let holds_it = given.len() >= 3 && name.contains(&given);
        // With a vendor or a prefix wrong, the rest still tells.
        let has_same_end = given.len() > 12
            && given.splitn(3, '-').nth(2).is_some_and(|end| name.splitn(3, '-').nth(2) == Some(end));
        (is_near || holds_it || has_same_end).then_some((edits > 1 && !has_same_end, !is_near, edits))
    };
    names.into_iter().filter_map(|name| Some((rank(name)?, name))).min().map(|(_, name)| name)
}

#[doc(hidden)]
impl Diagnostic {
    /// Puts "did you mean" before the help, if one of `names` is close to `given`.
    pub fn suggesting<'a>(self, given: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let Some(name) = closest(given, names) else { return self };
        let rest = self.help.as_ref().map_or(String::new(), |help| format!(" Otherwise, {help}"));
        self.with_help(format!("did you mean '{name}'?{rest}"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn near_names_are_found_and_far_ones_are_not() {
        let names =
            ["SPV_KHR_fma", "SPV_KHR_bit_instructions", "SPV_EXT_optnone", "filetype", "o", "Int8", "Int16"];
        for (given, meant) in [
            ("SPV_KHR_bit_instruction", Some("SPV_KHR_bit_instructions")),
            ("spv_khr_fma", Some("SPV_KHR_fma")),
            ("bit_instructions", Some("SPV_KHR_bit_instructions")),
            ("SPV_INTEL_fma", Some("SPV_KHR_fma")),
            ("fieltype", Some("filetype")),
            ("int16", Some("Int16")),
            ("q", None),
            ("SPV_KHR_nothing", None),
        ] {
            assert_eq!(super::closest(given, names), meant, "{given}");
        }
    }
}

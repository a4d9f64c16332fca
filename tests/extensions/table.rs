//! Holds docs/reference/extensions.md against the samples, and against the names that `--spirv-ext` accepts.

use std::collections::{BTreeMap, BTreeSet};

const PAGE: &str = include_str!("../../docs/reference/extensions.md");

/// By name, the columns Written, Read and While off.
fn rows() -> BTreeMap<String, Vec<&'static str>> {
    let cells = PAGE
        .lines()
        .filter(|line| line.starts_with("| `SPV_"))
        .map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    cells.map(|cells| (cells[1].trim_matches('`').into(), cells[2..5].to_vec())).collect()
}

#[test]
fn the_table_says_what_the_samples_show() {
    let (rows, samples) = (rows(), crate::sample::all());
    let names: BTreeSet<_> = samples.iter().map(|sample| &sample.name).collect();
    assert_eq!(rows.keys().collect::<BTreeSet<_>>(), names);
    for sample in &samples {
        let written = match (sample.is_written, sample.says("UNVALIDATED").is_empty()) {
            (false, _) => "no",
            (true, true) => "yes",
            (true, false) => "yes†",
        };
        let without = sample.says("WITHOUT");
        assert_eq!(
            rows[&sample.name],
            [written, "yes", without.first().copied().unwrap_or("")],
            "{}",
            sample.name
        );
    }
}

#[test]
fn the_page_names_every_extension_of_intel_that_is_accepted() {
    let is_named = |name: &str| PAGE.contains(&format!("`{}`", name.replace("ALTERA", "INTEL")));
    let all = module::Extensions::all();
    let missing: Vec<_> = all
        .iter()
        .filter(|name| (name.contains("INTEL") || name.contains("ALTERA")) && !is_named(name))
        .collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn a_name_that_the_page_lacks_gets_a_warning() {
    for name in module::Extensions::all().iter() {
        let options = spirvpasses::Options::new().extensions(name).unwrap();
        let compiled = spirvpasses::compile(b"define spir_kernel void @k() { ret void }", &options).unwrap();
        let is_listed = PAGE.contains(&format!("`{}`", name.replace("ALTERA", "INTEL")));
        assert_eq!(compiled.warnings().is_empty(), is_listed, "{name}");
    }
}

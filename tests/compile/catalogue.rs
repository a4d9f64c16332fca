//! Holds the docs and the lit suite against the list of passes.

use std::fs;
use std::path::Path;

use passes::Pass;

fn in_repository(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
        .unwrap_or_else(|cause| panic!("{path}: {cause}"))
}

#[test]
fn every_pass_has_a_lit_test_that_runs_it_alone() {
    for name in Pass::ALL.iter().map(|pass| pass.name()) {
        let test = in_repository(&format!("llc-tests/passes/{}.ll", name.trim_start_matches("spirv-")));
        assert!(test.replace('\'', "").contains(&format!("-passes={name}")), "{name}");
    }
}

#[test]
fn the_docs_list_the_passes_in_order() {
    let page = in_repository("docs/passes.md");
    let listed: Vec<_> = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
        .filter(|name| name.starts_with("spirv-"))
        .collect();
    assert_eq!(listed, Pass::ALL.iter().map(|pass| pass.name()).collect::<Vec<_>>());
}

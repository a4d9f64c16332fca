//! Within the passes, the emitter, the reader and the OpenCL C writer, imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

fn sources(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// The names that follow `crate::` in `text`, alone or in braces.
fn imports(text: &str) -> BTreeSet<String> {
    let lists = text.split("crate::").skip(1).map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap(),
        None => rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap(),
    });
    lists.flat_map(|list| list.split(',')).map(|name| name.trim().into()).collect()
}

#[test]
fn no_module_imports_one_that_needs_it() {
    for folder in ["passes/src", "crates/emit/src", "crates/lift/src", "crates/clc/src"] {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        let mut left: BTreeMap<String, BTreeSet<String>> = entries
            .map(|entry| entry.unwrap().path())
            .map(|path| (path.file_stem().unwrap().to_string_lossy().into(), imports(&sources(&path))))
            .collect();
        let is_lowest = |(name, needs): &(&String, &BTreeSet<String>), left: &BTreeMap<_, _>| {
            needs.iter().all(|need| need == *name || !left.contains_key(need))
        };
        while let Some(lowest) = left.iter().find(|row| is_lowest(row, &left)).map(|row| row.0.clone()) {
            left.remove(&lowest);
        }
        assert!(left.is_empty(), "a cycle in {folder}, among {:?}", left.keys());
    }
}

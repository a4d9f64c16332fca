//! Holds the docs and the lit suite against the list of passes.

use std::fs;
use std::path::Path;

use passes::PASSES;

fn in_repository(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
        .unwrap_or_else(|cause| panic!("{path}: {cause}"))
}

/// The test of a pass, and the parameters with which it first runs that pass alone.
fn lit_test(name: &str) -> (String, String) {
    let test = in_repository(&format!("llc-tests/passes/{}.ll", name.trim_start_matches("spirv-")));
    let run = test.replace('\'', "").split(&format!("-passes={name}")).nth(1).map(String::from);
    let rest = run.unwrap_or_else(|| panic!("no lit test runs {name} alone"));
    (too_large_to_keep(name).unwrap_or(test), rest.split(' ').next().unwrap().into())
}

/// The inputs that lit tests make as they run.
fn too_large_to_keep(name: &str) -> Option<String> {
    let cases = || (0..20_000).map(|case| format!("i32 {case}, label %hit")).collect::<Vec<_>>().join("\n");
    match name {
        "spirv-long-signatures" => Some(format!("define void @f({}) {{ ret void }}", ["i8"; 257].join(", "))),
        "spirv-switches" => Some(format!(
            "define void @f(i32 %x) {{\n switch i32 %x, label %miss [{}]\nhit: ret void\nmiss: ret void\n}}",
            cases()
        )),
        _ => None,
    }
}

#[test]
fn the_check_finds_the_work_in_each_pass_s_own_test() {
    let plugin = Path::new(env!("CARGO_BIN_EXE_spirv-llc")).with_file_name("libspirvpasses.so");
    let load = format!("-load-pass-plugin={}", plugin.display());
    // What these two rewrite is legal, only slower or harder on one driver.
    let optional = ["spirv-vulkan-promotion", "spirv-guarded-loads"];
    let misses = PASSES.iter().filter(|pass| !optional.contains(&pass.name)).filter(|pass| {
        let (test, parameters) = lit_test(pass.name);
        let arguments = [&load, &format!("-passes=spirv-check{parameters}"), "-disable-output"];
        let said = testkit::run("opt", &arguments, test.as_bytes());
        let mut faults = said.stderr.lines().filter(|line| line.contains("not legal IR"));
        said.status == Some(0) || !faults.any(|line| line.split(' ').any(|word| word == pass.name))
    });
    assert_eq!(misses.map(|pass| pass.name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_list_goes_phase_by_phase() {
    assert!(PASSES.is_sorted_by_key(|pass| pass.phase));
}

#[test]
fn the_docs_say_what_the_passes_say_of_themselves() {
    let without_links = |row: &str| {
        let mut parts = row.split("](").map(|part| part.replace('[', ""));
        let first = parts.next().unwrap();
        parts.fold(first, |text, part| text + part.split_once(')').unwrap().1)
    };
    let page = in_repository("docs/internals/passes.md");
    let listed: Vec<_> =
        page.lines().filter(|line| line.starts_with("| `spirv-")).map(without_links).collect();
    let rows: Vec<_> = PASSES.iter().map(|pass| format!("| `{}` | {} |", pass.name, pass.rewrites)).collect();
    assert!(listed == rows, "the table should be:\n{}", rows.join("\n"));
}

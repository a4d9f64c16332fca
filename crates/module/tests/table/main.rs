//! Holds the table and the verifier against `spirv-val`, on right and wrong operands of each instruction.

mod cases;
mod exceptions;
mod structure;
mod words;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::process::Command;

use spirvpasses_module::grammar::Form;
use spirvpasses_module::requirements::Requirements;
use spirvpasses_module::spirv::Op;
use spirvpasses_module::table::{self, Class};
use spirvpasses_module::{Code, Extensions, Module, Operand, Target, Version, verify};

use self::exceptions::{LESS_CHECKED, UNKNOWN};
use self::words::Case;

/// Of an instruction that shares its row with an earlier one, one variant in this many is tried.
const SAMPLE: usize = 11;
/// Modules for one run of `spirv-val`.
const BATCH: usize = 256;

/// `None` if an enumerant is unknown, or no extension allows the types.
fn binary(module: &Module, target: &Target) -> Option<Vec<u8>> {
    let needs = Requirements::of(module, target).ok()?;
    let mut preamble = Code::default();
    needs.capabilities.iter().for_each(|&number| preamble.push(Op::Capability, &[number], &[]));
    needs.extensions.iter().for_each(|&name| preamble.push(Op::Extension, &[], &[Operand::from(name)]));
    let (header, rest) = module.words().split_at(5);
    Some([header, preamble.words(), rest].concat().iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// The objection of `spirv-val` to each module. One that makes it crash is found by halving, and counts as rejected.
fn objections(binaries: &[Vec<u8>]) -> Vec<Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    for (number, binary) in binaries.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{number}.spv")), binary).unwrap();
    }
    let output = Command::new("spirv-val").arg(".").current_dir(folder.path()).output().expect("spirv-val");
    match (output.status.code(), binaries.split_at(binaries.len() / 2)) {
        (None, ([], _)) => return vec![Some("it crashes".into())],
        (None, (first, second)) => return [objections(first), objections(second)].concat(),
        _ => {}
    }
    let mut found = vec![None; binaries.len()];
    for message in String::from_utf8_lossy(&output.stderr).split("./") {
        if let Some((number, cause)) = message.split_once(".spv:") {
            found[number.parse::<usize>().unwrap()] = cause.lines().next().map(String::from);
        }
    }
    found
}

/// For each case that can be written, the verifier's objection and that of `spirv-val`.
fn verdicts(cases: &[Case]) -> Vec<(&Case, Option<String>, Option<String>)> {
    let (version, extensions) = (Version::LATEST, Extensions::all());
    let target = Target { version, max_version: version, extensions, ..Target::default() };
    let judge = |case| {
        let module = Case::module(case);
        Some((
            binary(&module, &target)?,
            (case, verify::faults(&module, &target).pop().map(|fault| fault.cause)),
        ))
    };
    let (binaries, ours): (Vec<_>, Vec<_>) = cases.iter().filter_map(judge).unzip();
    let theirs = binaries.chunks(BATCH).flat_map(objections);
    let is_judged = |theirs: &Option<String>| {
        !theirs.iter().any(|cause| UNKNOWN.iter().any(|start| cause.contains(start)))
    };
    ours.into_iter()
        .zip(theirs)
        .filter(|pair| is_judged(&pair.1))
        .map(|((case, ours), theirs)| (case, ours, theirs))
        .collect()
}

#[test]
fn the_verifier_agrees_with_spirv_val() {
    let (mut rows, mut cases) = (HashSet::new(), Vec::new());
    for (number, right) in cases::Search::new().right_cases().into_iter().enumerate() {
        let row = right.extended.map_or(right.form.row, table::extended);
        let step = if rows.insert((format!("{row:?}"), right.operands.len())) { 1 } else { SAMPLE };
        cases.extend(cases::variants(&right).into_iter().skip(number % step).step_by(step).chain([right]));
    }
    let (first, second) = cases.split_at(cases.len() / 2);
    let all = std::thread::scope(|scope| {
        let other = scope.spawn(|| verdicts(first));
        [verdicts(second), other.join().unwrap()].concat()
    });
    let (mut disagreements, mut excused) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for (case, ours, theirs) in &all {
        let name = case.name();
        let excuse = |cause: &str| {
            LESS_CHECKED.iter().find(|(names, causes)| {
                names.iter().any(|start| name.starts_with(start))
                    && causes.iter().any(|part| cause.contains(part))
            })
        };
        match (ours, theirs) {
            (Some(cause), None) if let Some(row) = excuse(cause) => _ = excused.insert(row),
            (Some(cause), None) => {
                disagreements.entry((name, "only the verifier")).or_default().push((case, cause))
            }
            (None, Some(cause)) => {
                disagreements.entry((name, "only spirv-val")).or_default().push((case, cause))
            }
            _ => {}
        }
    }
    let report = disagreements.iter().map(|((_, who), found)| {
        format!("{who} rejects {} like {}: {}\n", found.len(), found[0].0, found[0].1)
    });
    assert!(disagreements.is_empty(), "{}", report.collect::<String>());
    let needless: Vec<_> = LESS_CHECKED.iter().filter(|row| !excused.contains(row)).collect();
    assert!(needless.is_empty(), "spirv-val agrees about {needless:?}");
    let count = |is_rejected| all.iter().filter(|verdict| verdict.2.is_some() == is_rejected).count();
    assert!(
        count(true) > 10_000 && count(false) > 5_000,
        "{} rejected, {} accepted",
        count(true),
        count(false)
    );
}

#[test]
fn a_verdict_does_not_depend_on_the_instructions_before() {
    let count = |cases: &[&Case]| verify::faults(&Case::together(cases), &Target::default()).len();
    let mut rows = HashSet::new();
    for right in cases::Search::new().right_cases() {
        let row = right.extended.map_or(right.form.row, table::extended);
        if right.form.opcode.0 < 256 && rows.insert(format!("{row:?}")) {
            for case in cases::variants(&right) {
                assert_eq!(count(&[&right, &case, &case]), 2 * count(&[&case]), "{case}");
            }
        }
    }
}

#[test]
fn each_row_suits_its_grammar() {
    for form in Form::all() {
        let (row, name) = (form.row, form.name);
        assert_eq!(row.class == Class::Type, name.starts_with("Type"), "{name}");
        assert!(row.operands.len() <= form.operands.len(), "{name}");
        for (rule, operand) in row.operands.iter().zip(form.operands) {
            assert!(
                spirvpasses_module::grammar::is_id(operand.kind) || rule.role == table::Role::NoValue,
                "{name}"
            );
        }
        assert!(form.has_type || row.check(&[&table::Type::VOID], 64).is_ok(), "{name}");
    }
}

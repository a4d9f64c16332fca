//! The properties that `scripts/fuzz` checks at length, on seeded changes and on what it has found.

#[path = "../../fuzz/properties/mod.rs"]
#[allow(dead_code)]
mod properties;

use std::fs;
use std::path::{Path, PathBuf};

use properties::mutation::{self, Random};
use properties::{flags, names, spirv};
use spirvpasses::{Options, compile};

use crate::SAXPY;

type Property = fn(&[u8]) -> bool;

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Some of the inputs must be accepted and some refused, or they did not get far.
fn assert_holds(property: Property, rounds: usize, mut input: impl FnMut(&mut Random) -> Vec<u8>) {
    let rounds = std::env::var("SPIRVPASSES_DAMAGE_ROUNDS").map_or(rounds, |rounds| rounds.parse().unwrap());
    let mut random = Random(1);
    let is_accepted = |_: &usize| {
        let input = input(&mut random);
        std::panic::catch_unwind(|| property(&input))
            .unwrap_or_else(|_| panic!("on b\"{}\"", input.escape_ascii()))
    };
    let accepted = (0..rounds).filter(is_accepted).count();
    assert!((rounds / 50..rounds - rounds / 50).contains(&accepted), "{accepted} of {rounds} were accepted");
}

#[test]
fn changed_modules_are_read_or_refused() {
    let texts = files("llc-tests/passes").into_iter().map(|path| fs::read(path).unwrap());
    let options = Options::new().extensions("all").unwrap();
    let compiled =
        texts.chain([testkit::clang(SAXPY, &["-g", "-O1"])]).filter_map(|ir| compile(&ir, &options).ok());
    let modules: Vec<_> =
        compiled.map(|module| module.binary()).filter(|module| module.len() < 4096).collect();
    for property in [spirv::lift, spirv::clc] {
        assert_holds(property, 3000, |random| {
            let first = random.pick(&modules);
            (0..=random.below(2))
                .fold(first, |module, _| mutation::changed(&module, random).unwrap_or(module))
        });
    }
}

/// A seed, with a few stretches replaced by those of others or by any byte.
fn spliced(seeds: &[String], random: &mut Random) -> Vec<u8> {
    let mut text = random.pick(seeds).into_bytes();
    for _ in 0..=random.below(3) {
        let other = random.pick(seeds).into_bytes();
        let mut piece: Vec<_> =
            other.iter().copied().skip(random.below(other.len())).take(random.below(12)).collect();
        piece.extend((random.below(4) == 0).then(|| random.below(256) as u8));
        let start = random.below(text.len() + 1);
        text.splice(start..text.len().min(start + random.below(6)), piece);
    }
    text
}

#[test]
fn changed_names_are_demangled_or_refused() {
    let seeds: Vec<_> = include_str!("../../fuzz/seeds/demangle.txt").lines().map(String::from).collect();
    assert_holds(names::demangle, 10_000, |random| spliced(&seeds, random));
}

#[test]
fn changed_flags_are_taken_or_refused() {
    let seeds: Vec<_> =
        include_str!("../../fuzz/seeds/flags.txt").lines().map(|line| line.replace(' ', "\n")).collect();
    assert_holds(flags::parse, 1000, |random| spliced(&seeds, random));
}

/// A finding's name starts with its target's.
#[test]
fn what_fuzzing_found_stays_fixed() {
    for path in files("fuzz/findings") {
        let name = path.file_name().unwrap().to_string_lossy();
        println!("{name}");
        let property: Property = match name.split('-').next() {
            Some("README.md") => continue,
            Some("lift") => spirv::lift,
            Some("clc") => spirv::clc,
            Some("demangle") => names::demangle,
            Some("flags") => flags::parse,
            _ => panic!("{name} names no target"),
        };
        property(&fs::read(&path).unwrap());
    }
}

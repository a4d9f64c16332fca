//! Damaged modules give source or an error with a place, and never a panic.

use module::spirv::{AddressingModel, MemoryModel, Op};
use spirvpasses::ErrorKind;
use spirvpasses::clc::{self, Options};
use testkit::Random;

use crate::assembly::unchecked;

/// Uses a little of every family of instructions.
const SAMPLE: &str = include_str!("sample.spvasm");

/// Most changes keep the module decodable, so that they reach the writer.
fn damage(words: &mut Vec<u32>, random: &mut Random) {
    let starts: Vec<usize> =
        std::iter::successors(Some(5), |&at| Some(at + (*words.get(at)? as usize >> 16).max(1)))
            .filter(|&at| at < words.len())
            .collect();
    let (at, start) = (random.below(words.len()), starts[random.below(starts.len())]);
    let end = (start + (words[start] as usize >> 16)).min(words.len());
    match random.below(16) {
        0 => words[at] ^= 1 << random.below(32),
        1 => words[at] = [0, 1, u32::MAX, 1 << 31][random.below(4)],
        2 => drop(words.drain(start..end)),
        3 => words[start..].rotate_left(end - start),
        4..8 => words[start] = words[start] & !0xffff | random.below(404) as u32,
        8 => words[start] = words[start] & !0xffff | words[starts[random.below(starts.len())]] & 0xffff,
        _ => words[at] = random.below(words[3].max(1) as usize) as u32,
    }
}

#[track_caller]
fn outcome(spirv: &[u8], round: usize) -> Option<ErrorKind> {
    let error = clc::translate(spirv, &Options::default()).err()?;
    assert_ne!(error.kind(), ErrorKind::Internal, "round {round}: {error}");
    assert!(spirv.is_empty() || error.diagnostics()[0].place.word_offset.is_some(), "round {round}: {error}");
    Some(error.kind())
}

#[test]
fn seeded_damage_never_panics() {
    let spirv = unchecked(SAMPLE);
    crate::assembly::translate_binary(&spirv, &Options::default());
    let rounds =
        std::env::var("SPIRVPASSES_DAMAGE_ROUNDS").map_or(4000, |rounds| rounds.parse().expect("a number"));
    let (original, mut random) = (testkit::from_bytes::<u32>(&spirv), Random(1));
    let outcomes = (0..rounds).map(|round| {
        let mut words = original.clone();
        (0..=round % 2).for_each(|_| damage(&mut words, &mut random));
        outcome(&testkit::to_bytes(&words), round)
    });
    let outcomes: Vec<_> = outcomes.collect();
    for kind in [None, Some(ErrorKind::InvalidInput), Some(ErrorKind::Unsupported)] {
        assert!(outcomes.contains(&kind), "the damage never gave {kind:?}");
    }
}

#[test]
fn every_truncation_is_refused() {
    let spirv = unchecked(SAMPLE);
    // The entry point names the last function, so no shorter module is whole.
    for length in (0..spirv.len()).step_by(6) {
        assert_eq!(
            outcome(&spirv[..length], length).is_some(),
            !is_header_only(&spirv[..length]),
            "{length}"
        );
    }
}

/// Whether the module ends right after its memory model, and so is an empty library.
fn is_header_only(spirv: &[u8]) -> bool {
    spirv.ends_with(&testkit::to_bytes(&[
        3 << 16 | Op::MemoryModel as u32,
        AddressingModel::Physical64 as u32,
        MemoryModel::OpenCL as u32,
    ]))
}

#[test]
fn either_byte_order_gives_the_same_source() {
    let little = unchecked(SAMPLE);
    let big: Vec<u8> = little.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let [little, big] =
        [little, big].map(|spirv| clc::translate(&spirv, &Options::default()).expect("source").source);
    assert_eq!(little, big);
}

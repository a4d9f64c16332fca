//! Choices that follow from a seed.

mod numbers;
mod types;

use std::cell::Cell;

pub(crate) use numbers::MAX_OFFSET;

use crate::features::Feature;

/// SplitMix64, which gives unrelated streams even for consecutive seeds.
pub(crate) struct Random {
    state: Cell<u64>,
    without: Vec<Feature>,
}

impl Random {
    pub(crate) fn without(seed: u64, features: &[Feature]) -> Self {
        Self { state: Cell::new(seed), without: features.into() }
    }

    /// An unrelated stream, for the same kind of program.
    pub(crate) fn fork(&self) -> Self {
        Self::without(self.word(), &self.without)
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        !self.without.contains(&feature)
    }

    pub(crate) fn needs(&self, feature: Feature) -> Option<()> {
        self.has(feature).then_some(())
    }

    /// The address space of generic pointers, or that of global ones in a program that has none.
    pub(crate) fn generic_space(&self) -> u32 {
        if self.has(Feature::Generic) { 4 } else { 1 }
    }

    /// Takes the choices of `action` from `seed`, and then goes on as if there had been none.
    pub(crate) fn with_seed<T>(&self, seed: u64, action: impl FnOnce() -> T) -> T {
        let outer = self.state.replace(seed);
        let result = action();
        self.state.set(outer);
        result
    }

    pub(crate) fn word(&self) -> u64 {
        let mut word = self.state.get().wrapping_add(0x9E37_79B9_7F4A_7C15);
        self.state.set(word);
        word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        word ^ word >> 31
    }

    pub(crate) fn below(&self, end: u32) -> u32 {
        (self.word() % u64::from(end)) as u32
    }

    pub(crate) fn between(&self, first: u32, last: u32) -> u32 {
        first + self.below(last - first + 1)
    }

    pub(crate) fn one_in(&self, count: u32) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn pick<T: Clone>(&self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    /// One of the words of a list.
    pub(crate) fn name<'a>(&self, list: &'a str) -> &'a str {
        self.pick(&list.split_whitespace().collect::<Vec<_>>())
    }
}

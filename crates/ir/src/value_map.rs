//! A hash map for something about every value of a function.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::Value;

/// Values that lie close together in memory lie close together here. An instruction's operands mostly do, so a walk
/// over a large function stays in the processor's cache.
pub type ValueMap<'c, T> = HashMap<Value<'c>, T, BuildHasherDefault<NearHasher>>;

/// Scatters pages of memory over the table, and keeps the order within each.
#[derive(Default)]
pub struct NearHasher(u64);

impl Hasher for NearHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a value is hashed as its address")
    }

    #[inline]
    fn write_usize(&mut self, address: usize) {
        const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
        // The table takes its place from the lowest bits, and tells neighbours apart by the highest seven.
        const TAG: u64 = !(u64::MAX >> 7);
        let (address, page) = (address as u64, address as u64 >> 12);
        let place = (page.wrapping_mul(SPREAD) >> 32) + (address >> 5 & 127);
        self.0 = address.wrapping_mul(SPREAD) & TAG | place;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

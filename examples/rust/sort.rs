//! A kernel in stable Rust. It sorts numbers, and describes them in words.
//!
//! ```text
//! rustc --edition=2024 -O -Cpanic=abort -Clto --crate-type=cdylib --emit=llvm-bc,link sort.rs
//! spirv-llc -mtriple=spirv64 --kernel=describe -filetype=obj sort.bc -o sort.spv
//! ```

#![no_std]

use core::fmt::{self, Write};

/// Text in a buffer of the host's.
struct Text<'a> {
    bytes: &'a mut [u8],
    length: usize,
}

impl Write for Text<'_> {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let end = self.length + more.len();
        self.bytes.get_mut(self.length..end).ok_or(fmt::Error)?.copy_from_slice(more.as_bytes());
        self.length = end;
        Ok(())
    }
}

trait Summary {
    fn name(&self) -> &'static str;
    fn of(&self, sorted: &[i32]) -> i32;
}

/// The number that has this rank.
struct Rank(usize);
struct Mean;

impl Summary for Rank {
    fn name(&self) -> &'static str {
        "rank"
    }

    fn of(&self, sorted: &[i32]) -> i32 {
        // Past the end this panics, which stops the work-item.
        sorted[self.0]
    }
}

impl Summary for Mean {
    fn name(&self) -> &'static str {
        "mean"
    }

    fn of(&self, sorted: &[i32]) -> i32 {
        sorted.iter().sum::<i32>() / sorted.len() as i32
    }
}

/// Sorts `numbers`, and writes them to `text` with their mean or, unless `rank` is negative, the one of that rank.
///
/// # Safety
/// `numbers` must have `count` elements, and `text` 256 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn describe(text: *mut u8, numbers: *mut i32, count: u32, rank: i32) {
    // SAFETY: as the host promises.
    let (bytes, numbers) = unsafe {
        (core::slice::from_raw_parts_mut(text, 256), core::slice::from_raw_parts_mut(numbers, count as usize))
    };
    numbers.sort_unstable();
    let summary: &dyn Summary = if rank < 0 { &Mean } else { &Rank(rank as usize) };
    let value = summary.of(numbers);
    _ = write!(Text { bytes, length: 0 }, "{numbers:?} has the {:>5} {value:+}", summary.name());
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

//! Prepares the C heap for a module. It changes the whole process, so this is for tools and not for libraries.
//!
//! IR is many small objects, and faulting their pages in one by one takes a sixth of a compile. So the pages that an
//! input nearly always needs are asked for in one call, and what is freed is kept for the next use. Huge pages are
//! not asked for: in a virtual machine that gives free memory back, they cost more than they save.

use module::FileKind;

/// Heap for each byte of input, at the low end of what real modules take.
const PER_BYTE_OF_BITCODE: usize = 32;
const PER_OTHER_BYTE: usize = 5;
/// Bounds the waste on an input that needs much less.
const MOST_BYTES: usize = 128 << 20;

pub(crate) fn prepare(input: &[u8]) {
    let is_bitcode = FileKind::by_start(input) == Some(FileKind::LlvmBitcode);
    let factor = if is_bitcode { PER_BYTE_OF_BITCODE } else { PER_OTHER_BYTE };
    grow(input.len().saturating_mul(factor).min(MOST_BYTES));
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn grow(bytes: usize) {
    /// A multiple of every size of page.
    const ALIGNMENT: usize = 64 << 10;
    const LARGEST_THRESHOLD: i32 = 32 << 20;
    const USUAL_MAPPINGS: i32 = 65_536;
    // SAFETY: the advice covers only a block that we own, and changes no contents. If a call fails, the heap is
    // merely as slow as it was.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_THRESHOLD);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        let block = std::hint::black_box(libc::malloc(bytes));
        let skipped = block.align_offset(ALIGNMENT);
        if !block.is_null() && skipped < bytes {
            libc::madvise(block.byte_add(skipped), bytes - skipped, libc::MADV_POPULATE_WRITE);
        }
        libc::free(block);
        libc::mallopt(libc::M_MMAP_MAX, USUAL_MAPPINGS);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn grow(_: usize) {}

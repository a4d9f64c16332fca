//! Prepares the C heap for a module. It changes the whole process, so this is for tools and not for libraries.
//!
//! IR is many small objects, and faulting their pages in one by one takes a sixth of a compile. So the pages that an
//! input nearly always needs are asked for ahead, and what is freed is kept for the next use. A large heap gets huge
//! pages. In a virtual machine that gives free memory back those are slow to get, so another thread waits for them.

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
    /// A multiple of every size of ordinary page.
    const ALIGNMENT: usize = 64 << 10;
    const HUGE_PAGE_BYTES: usize = 2 << 20;
    const LEAST_FOR_A_THREAD: usize = 8 * HUGE_PAGE_BYTES;
    const LARGEST_THRESHOLD: i32 = 32 << 20;
    const USUAL_MAPPINGS: i32 = 65_536;
    // SAFETY: these calls only tune the allocator, and take a block that is not used.
    let start = unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_THRESHOLD);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        let block = std::hint::black_box(libc::malloc(bytes));
        libc::free(block);
        libc::mallopt(libc::M_MMAP_MAX, USUAL_MAPPINGS);
        block.addr()
    };
    let pages = start.next_multiple_of(ALIGNMENT)..start + bytes;
    let advise = |pages: std::ops::Range<usize>, advice| {
        // SAFETY: neither advice changes any contents. If it fails, the heap is merely as slow as it was.
        unsafe { libc::madvise(std::ptr::without_provenance_mut(pages.start), pages.len(), advice) }
    };
    if start == 0 || bytes < LEAST_FOR_A_THREAD {
        advise(pages, libc::MADV_POPULATE_WRITE);
    } else {
        advise(pages.clone(), libc::MADV_HUGEPAGE);
        // In steps, since each call holds the lock that the compile needs to map more memory.
        let steps =
            pages.clone().step_by(HUGE_PAGE_BYTES).map(move |at| at..pages.end.min(at + HUGE_PAGE_BYTES));
        let populate = move || steps.for_each(|step| _ = advise(step, libc::MADV_POPULATE_WRITE));
        drop(std::thread::Builder::new().spawn(populate));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn grow(_: usize) {}

//! Prepares the C heap for a large module. It changes the whole process, so this is for tools and not for libraries.
//!
//! IR is many small objects, and faulting their pages in one by one takes a sixth of a compile. Most systems hand
//! out huge pages only on request, so the heap is grown once, the request is made for all of it, and tables that
//! come and go stay inside it.

/// Below this size of input, clearing one huge page costs more than it saves.
const SMALL_INPUT: usize = 256 << 10;
/// About what IR takes for each byte of bitcode or SPIR-V. What stays untouched costs nothing.
const HEAP_PER_BYTE: usize = 40;
const MOST_BYTES: usize = 512 << 20;

pub(crate) fn prepare(input_bytes: usize) {
    if input_bytes >= SMALL_INPUT {
        grow_in_huge_pages(input_bytes.saturating_mul(HEAP_PER_BYTE).min(MOST_BYTES));
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn grow_in_huge_pages(bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    const USUAL_MAPPINGS: i32 = 65_536;
    // SAFETY: the advice covers only a block that we own, and changes no contents. If a call fails, the heap is
    // merely as slow as it was.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        let block = std::hint::black_box(libc::malloc(bytes));
        if !block.is_null() {
            let skipped = block.align_offset(HUGE_PAGE);
            libc::madvise(block.byte_add(skipped), bytes - skipped, libc::MADV_HUGEPAGE);
        }
        libc::free(block);
        libc::mallopt(libc::M_MMAP_MAX, USUAL_MAPPINGS);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn grow_in_huge_pages(_: usize) {}

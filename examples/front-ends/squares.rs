//! out[i] = i * i, in stable Rust.
#![no_std]

unsafe extern "C" {
    safe fn get_global_id(dimension: u32) -> usize;
}

/// # Safety
/// `out` has a number for each work-item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn squares(out: *mut u32) {
    let id = get_global_id(0);
    // SAFETY: each work-item writes only its own number.
    unsafe { out.add(id).write((id as u32).pow(2)) };
}

#[panic_handler]
fn stop(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

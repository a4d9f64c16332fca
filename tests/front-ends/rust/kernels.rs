#![no_std]

mod programs;

unsafe extern "C" {
    safe fn get_global_id(dimension: u32) -> usize;
}

#[panic_handler]
fn stop(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

macro_rules! kernels {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(input: &[u32; 64], output: *mut u64) {
            let id = get_global_id(0);
            // SAFETY: the output has a number for each work-item.
            unsafe { output.add(id).write(programs::$name(input, id)) };
        }
    )*};
}
programs::for_each_program!(kernels);

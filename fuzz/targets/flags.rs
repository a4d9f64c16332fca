#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    spirvpasses_fuzz::flags::parse(input);
});

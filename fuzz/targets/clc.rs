#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spirvpasses_fuzz::{mutation, spirv};

fuzz_target!(|input: &[u8]| {
    spirv::clc(input);
});

fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    mutation::in_place(&mut input[..most.max(size)], size, seed)
        .unwrap_or_else(|| fuzzer_mutate(input, size, most) & !3)
        .min(most)
});

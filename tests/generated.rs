//! A short run of generated programs. `scripts/fuzz-programs` does a long one.

use std::ops::Range;
use std::path::Path;

use generator::{Campaign, Route, Tools};
use testkit::Driver;

/// Small enough that a short run meets every version and data layout.
const BATCH_SIZE: u64 = 50;
/// Mesa takes over a second for each program, and a step must stay far from its time limit.
const SMALL_BATCH_SIZE: u64 = 10;

fn assert_agreement(routes: &[Route], seeds: Range<u64>) {
    let batch_size =
        if matches!(routes, [Route::Rusticl | Route::Vulkan]) { SMALL_BATCH_SIZE } else { BATCH_SIZE };
    let directory = Path::new(env!("CARGO_BIN_EXE_spirv-llc")).with_file_name("");
    assert!(
        directory.join("driver-worker").exists(),
        "run `cargo build` first, for the plugin and the runner"
    );
    let (tools, routes, count) = (Tools { directory }, routes.into(), seeds.end - seeds.start);
    let without = Vec::new();
    let campaign = Campaign { tools, routes, without, seeds, batch_size, first_variant: 0, max_failures: 1 };
    assert_eq!(campaign.run(|failure| panic!("{failure}")).programs, count);
}

#[test]
fn legalization_keeps_what_programs_compute() {
    assert_agreement(&[Route::Legalized, Route::Newest], 0..300);
}

#[test]
fn the_driver_computes_the_same_from_spirv_and_from_opencl_c() {
    if Driver::Default.is_present() {
        assert_agreement(&[Route::Driver, Route::Source], 0..300);
    }
}

#[test]
fn extensions_for_odd_types_and_untyped_pointers_keep_what_programs_compute() {
    if Driver::Default.is_present() {
        assert_agreement(&[Route::Extended], 0..150);
    }
}

#[test]
fn rusticl_computes_the_same() {
    if Driver::Rusticl.is_present() {
        assert_agreement(&[Route::Rusticl], 0..50);
    }
}

#[test]
fn lavapipe_computes_the_same() {
    if Driver::Lavapipe.is_present() {
        assert_agreement(&[Route::Vulkan], 0..120);
    }
}

#[test]
fn the_compiler_for_intel_gpus_builds_them() {
    if Driver::Igc.is_present() {
        assert_agreement(&[Route::Igc], 50..150);
    }
}

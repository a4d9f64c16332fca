//! Kernels from stable rustc, with nothing between it and `spirv-llc`.

use std::fs;

use spirvpasses::{Input, Options};
use testkit::{Argument, Launch, from_bytes, succeed};

const EXAMPLE: &str = include_str!("../../../examples/rust/sort.rs");

fn rustc(source: &str, flags: &[&str]) -> Vec<u8> {
    let folder = testkit::tempdir().unwrap();
    let place = folder.path().display().to_string();
    let common = ["--edition=2024", "-Cpanic=abort", "--crate-name=kernel", "--out-dir", &place, "-"];
    succeed("rustc", &[flags, &common].concat(), source.as_bytes());
    fs::read(folder.path().join("kernel.bc")).unwrap()
}

#[test]
fn slices_dyn_sorting_and_formatting() {
    let ir = rustc(EXAMPLE, &["-O", "-Clto", "--crate-type=cdylib", "--emit=llvm-bc,link"]);
    let numbers: Vec<i32> = (0..40).map(|index| index * 37 % 41 - 9).collect();
    let mut sorted = numbers.clone();
    sorted.sort_unstable();
    let mean = sorted.iter().sum::<i32>() / 40;
    for program in crate::built(ir, &Options::new().triple("spirv64").kernel("describe")) {
        for (rank, ending) in [(-1, Some(("mean", mean))), (3, Some(("rank", sorted[3]))), (40, None)] {
            let arguments = [
                Argument::zeros(256),
                Argument::buffer(&numbers),
                Argument::value(40u32),
                Argument::value(rank),
            ];
            let memory = program.run("describe", Launch::ONE, &arguments);
            let expected = ending.map(|(name, value)| format!("{sorted:?} has the  {name} {value:+}"));
            assert_eq!(from_bytes::<i32>(&memory[1]), sorted);
            assert_eq!(
                String::from_utf8_lossy(&memory[0]).trim_end_matches('\0'),
                expected.unwrap_or_default()
            );
        }
    }
}

/// It crashes on the `&str` that a `dyn` call returns, unless that goes through memory.
#[test]
fn the_compiler_for_intel_gpus_builds_the_example() {
    let ir = rustc(EXAMPLE, &["-O", "-Clto", "--crate-type=cdylib", "--emit=llvm-bc,link"]);
    let options =
        Options::new().triple("spirv64").kernel("describe").debug_info(spirvpasses::DebugInfo::None);
    if testkit::Driver::Igc.is_present() {
        testkit::Driver::Igc.build(&crate::valid(ir, &options), "").unwrap();
    }
}

#[test]
fn a_panic_that_is_only_imported_is_a_trap() {
    let source = r#"#![no_std]
        unsafe extern "C" { safe fn get_global_id(dimension: u32) -> usize; }
        #[unsafe(no_mangle)]
        pub extern "C" fn test(out: &mut [i64; 4]) {
            let item = get_global_id(0);
            // SAFETY: it is a reference.
            unsafe { core::ptr::write_volatile(&mut out[item], 1) };
            out[item] = [5, 6][item];
        }"#;
    let ir = rustc(source, &["-O", "--crate-type=lib", "--emit=llvm-bc"]);
    for program in crate::built(ir, &Options::new().triple("spirv64").kernel("test")) {
        assert_eq!(super::results(&program, 4, 4), [5, 6, 1, 1]);
    }
}

#[test]
fn rust_s_own_library_is_an_archive_like_any_other() {
    let ir = rustc(EXAMPLE, &["-O", "--crate-type=lib", "--emit=llvm-bc"]);
    let options = Options::new().triple("spirv64").kernel("describe");
    assert!(super::refusal(&ir, &options).contains("--emit=llvm-bc,link"));
    let folder = String::from_utf8(succeed("rustc", &["--print", "target-libdir"], b"")).unwrap();
    let mut files = fs::read_dir(folder.trim()).unwrap().map(|entry| entry.unwrap().path());
    let is_core = |path: &std::path::PathBuf| {
        path.file_name().unwrap().to_string_lossy().starts_with("libcore-")
            && path.extension().unwrap() == "rlib"
    };
    let core = fs::read(files.find(is_core).unwrap()).unwrap();
    let inputs = [Input::new("sort.bc", &ir), Input::new("libcore.rlib", &core)];
    testkit::validate(
        &spirvpasses::link(&inputs, &options).unwrap_or_else(|error| panic!("{error}")).binary(),
    );
}

#[test]
fn collections_on_the_heap() {
    let source = r#"#![no_std]
        extern crate alloc;
        use core::alloc::{GlobalAlloc, Layout};
        unsafe extern "C" { fn aligned_alloc(alignment: usize, bytes: usize) -> *mut u8; fn free(block: *mut u8); }
        struct Heap;
        unsafe impl GlobalAlloc for Heap {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 { unsafe { aligned_alloc(layout.align(), layout.size()) } }
            unsafe fn dealloc(&self, block: *mut u8, _: Layout) { unsafe { free(block) } }
        }
        #[global_allocator]
        static HEAP: Heap = Heap;
        #[unsafe(no_mangle)]
        pub extern "C" fn test(out: &mut [u8; 64]) {
            let mut sums = alloc::collections::BTreeMap::new();
            (u128::from(out[0])..20).for_each(|n| *sums.entry(n % 3).or_insert(0) += n);
            let text = alloc::format!("{sums:?}");
            out[..text.len()].copy_from_slice(text.as_bytes());
        }
        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo<'_>) -> ! { loop {} }"#;
    for level in ["-Copt-level=0", "-O"] {
        let ir = rustc(source, &[level, "-Clto", "--crate-type=staticlib", "--emit=llvm-bc,link"]);
        let spirv = crate::valid(ir, &Options::new().triple("spirv64").kernel("test"));
        let Some(program) = testkit::Driver::Default.build(&spirv, "").unwrap() else { return };
        let memory = program.run("test", Launch::ONE, &[Argument::zeros(64)]);
        assert_eq!(String::from_utf8_lossy(&memory[0]).trim_end_matches('\0'), "{0: 63, 1: 70, 2: 57}");
    }
}

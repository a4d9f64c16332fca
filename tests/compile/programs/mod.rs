//! Whole programs in C, C++ and Rust, on the drivers.

mod calls;
mod linking;
mod printing;
mod recursion;
mod roots;
mod runtime;
mod rust;
mod state;

use spirvpasses::Options;
use testkit::{Argument, Assembly, Built, Launch, from_bytes, succeed};

/// `KERNEL` opens `@test`, which gets a buffer of `long`. `V` hides a value from clang's optimizer.
const PRELUDE: &str = r#"
    #ifdef __cplusplus
    #define C extern "C"
    #else
    #define C
    #endif
    #ifdef __SPIRV__
    #define GLOBAL __attribute__((address_space(1)))
    #define KERNEL C __attribute__((device_kernel)) void test(GLOBAL long *out)
    #else
    #define GLOBAL
    #define KERNEL C void test(long *out)
    #endif
    #define NOINLINE __attribute__((noinline))
    #define V(value) ({ volatile __typeof__(value) hidden = value; hidden; })
    typedef unsigned long size_t;
    C size_t get_global_id(unsigned);
    C void barrier(unsigned);
"#;

/// `language` is `c` or `c++`. Plain pointers are private for `spirv64`, and generic for `spirv64-intel`.
fn bitcode(language: &str, triple: &str, flags: &[&str], source: &str) -> Vec<u8> {
    let (language, target) = (format!("-x{language}"), format!("--target={triple}"));
    let common =
        [&language, &target, "-nogpulib", "-w", "-fno-builtin", "-fno-exceptions", "-c", "-emit-llvm"];
    succeed("clang", &[&common, flags, &["-o", "-", "-"]].concat(), format!("{PRELUDE}{source}").as_bytes())
}

const HOST: &str = "x86_64-linux-gnu";

/// A program for each driver, from two levels of optimization and both kinds of pointers.
#[track_caller]
fn everywhere(language: &str, source: &str, options: &Options) -> Vec<Built> {
    let optimized = if language == "c" { "spirv64" } else { "spirv64-intel" };
    from_triples([optimized, "spirv64-intel"], language, source, options)
}

/// Likewise for what clang writes only for a host: arrays of variable length, thread-local variables and guards.
#[track_caller]
fn from_host(language: &str, source: &str, options: &Options) -> Vec<Built> {
    from_triples([HOST; 2], language, source, &options.clone().triple("spirv64"))
}

#[track_caller]
fn from_triples(triples: [&str; 2], language: &str, source: &str, options: &Options) -> Vec<Built> {
    let options = options.clone().kernel("test");
    let build = |(triple, level)| {
        let ir = bitcode(language, triple, &[level], source);
        let spirv = crate::valid(&ir, &options);
        assert!(Assembly::of(&spirv).imports().iter().all(|name| name.starts_with("__spirv_")));
        spirvpasses::clc::translate(&spirv, &Default::default()).unwrap_or_else(|error| panic!("{error}"));
        crate::built(ir, &options)
    };
    triples.into_iter().zip(["-O2", "-O0"]).flat_map(build).collect()
}

/// The first `count` numbers that a group of `items` leaves.
fn results(program: &Built, items: usize, count: usize) -> Vec<i64> {
    let launch = Launch { global: &[items], local: &[items] };
    from_bytes(&program.run("test", launch, &[Argument::zeros(8 * count)])[0])
}

#[track_caller]
fn assert_gives(language: &str, source: &str, expected: &[i64]) {
    for program in everywhere(language, source, &Options::new()) {
        assert_eq!(results(&program, 1, expected.len()), expected);
    }
}

fn refusal(ir: impl AsRef<[u8]>, options: &Options) -> String {
    spirvpasses::compile(ir.as_ref(), options).expect_err("a refusal").to_string()
}

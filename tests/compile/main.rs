//! The back end as its users meet it: the Rust API, `spirv-llc`, and kernels on the driver.

#![cfg(feature = "llvm")]

mod api;
mod avoided_half;
mod bit_operations;
mod builtin_variables;
mod catalogue;
mod data_layouts;
mod default_version;
mod devices;
mod diagnostics;
mod exact_division;
mod front_ends;
mod header;
mod linkage;
mod mlir;
mod opencl_c;
mod pointers;
mod programs;
mod tool;
mod trimmed_bitcode;
mod unusual_calls;
mod validity;

use spirvpasses::Options;
use testkit::{Built, build_everywhere};

/// A module that `spirv-val` has accepted.
#[track_caller]
fn valid(ir: impl AsRef<[u8]>, options: &Options) -> Vec<u8> {
    let spirv = spirvpasses::compile(ir.as_ref(), options).unwrap_or_else(|error| panic!("{error}")).binary();
    testkit::validate(&spirv);
    spirv
}

/// A program for each driver that runs kernels. IGC has built it too.
#[track_caller]
fn built(ir: impl AsRef<[u8]>, options: &Options) -> Vec<Built> {
    // Even where there is no driver.
    valid(&ir, options);
    build_everywhere(|name| {
        let device = name.map(|name| spirvpasses::Device::named(name).unwrap());
        let options = device.into_iter().fold(options.clone(), Options::device);
        let options =
            if options.is_for_vulkan() { options.version(spirvpasses::Version::V1_6) } else { options };
        spirvpasses::compile(ir.as_ref(), &options)
            .map(|module| module.binary())
            .map_err(|error| error.to_string())
    })
}

/// OpenCL C, built once as clang writes it unoptimized and once optimized.
#[track_caller]
fn built_from_source(source: &str, flags: &[&str], options: &Options) -> Vec<Built> {
    ["-O0", "-O2"]
        .iter()
        .flat_map(|level| built(testkit::clang(source, &[flags, &[level]].concat()), options))
        .collect()
}

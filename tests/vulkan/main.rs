//! What only Vulkan has, on lavapipe under the validation layer. The other suites run their kernels there too.

mod accuracy;
mod control;
mod groups;
mod images;
mod interface;
mod memory;
mod printing;
mod tools;

use spirvpasses::{Compiled, Device, Options, compile};
use testkit::{Built, Driver, Listing, clang, succeed, validate};

const TRIPLE: &str = "spirv64-unknown-vulkan1.3";

fn vulkan() -> Options {
    Options::new().triple(TRIPLE)
}

fn lavapipe() -> Options {
    Options::new().device(Device::named("lavapipe").unwrap())
}

fn ir_of(source: &str, level: &str) -> Vec<u8> {
    clang(source, &[level, "-cl-std=CL2.0", "-w", "-cl-kernel-arg-info"])
}

#[track_caller]
fn compiled(ir: &[u8], options: &Options) -> Compiled {
    let compiled = compile(ir, options).unwrap_or_else(|error| panic!("{error}"));
    validate(&compiled.binary());
    compiled
}

/// `None` where there is no driver.
#[track_caller]
fn on_driver(spirv: &[u8]) -> Option<Built> {
    let build = || Driver::Lavapipe.build(spirv, "").unwrap_or_else(|cause| panic!("{cause}"));
    Driver::Lavapipe.is_present().then(build).flatten()
}

/// OpenCL C, unoptimized for any device and optimized for this one.
#[track_caller]
fn built(source: &str) -> Vec<Built> {
    let variants = [("-O0", vulkan()), ("-O2", lavapipe())];
    variants
        .iter()
        .filter_map(|(level, options)| on_driver(&compiled(&ir_of(source, level), options).binary()))
        .collect()
}

fn listing(compiled: &Compiled) -> Listing {
    Listing(String::from_utf8(succeed("spirv-dis", &["-"], &compiled.binary())).unwrap())
}

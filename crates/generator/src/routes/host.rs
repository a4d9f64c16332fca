//! Runs a module on the host, in `lli`, with `host.c` in the place of a driver.

use std::sync::LazyLock;

use super::{Output, step, with_file};
use crate::batch::{Batch, ROWS};
use crate::writer::{HOST_ONLY, NOT_ON_HOST};

/// Compiler-rt, which has the conversions to half and bfloat.
static RUNTIME: LazyLock<Output> =
    LazyLock::new(|| step("clang", &["--rtlib=compiler-rt", "-print-libgcc-file-name"], &[]));

static DRIVER: LazyLock<Output> = LazyLock::new(|| {
    let flags = ["-xc", "-c", "-fPIC", "-Wall", "-Werror", &format!("-DROWS={ROWS}"), "-", "-o", "-"];
    step("clang", &flags, include_bytes!("host.c"))
});

const DRIVER_DECLARATIONS: &str =
    "declare i64 @host_item()\ndeclare void @host_barrier(ptr)\ndeclare void @host_trap()";

/// The memory twice: if groups go on after a trap, and if they stop at their next barrier.
pub(super) fn run(module: &str, batch: Batch<'_>) -> Output {
    let lines =
        module.lines().filter(|line| !line.starts_with("target triple") && !line.ends_with(NOT_ON_HOST));
    let lines = lines.map(|line| line.trim_start().trim_start_matches(HOST_ONLY));
    let text = lines.collect::<Vec<_>>().join("\n").replace("spir_kernel ", "").replace("spir_func ", "");
    let (memory, kernels) = (batch.memory(), batch.group_kernels());
    let addresses: String = kernels.iter().map(|kernel| format!("ptr @{kernel}, ")).collect();
    let program = format!(
        "{}\n{DRIVER_DECLARATIONS}\n@group_kernels = constant [{} x ptr] [{addresses}ptr null]\n\
         @row_bytes = constant i64 {}\n",
        super::host_builtins::define_all(&text)?,
        kernels.len() + 1,
        memory.len() / ROWS
    );
    let runtime = format!("--extra-archive={}", String::from_utf8_lossy(&RUNTIME.clone()?).trim());
    with_file("driver.o", &DRIVER.clone()?, |driver| {
        // Some of the extensions that build on AVX flush a subnormal bfloat.
        with_file("module.ll", program.as_bytes(), |path| {
            step("lli", &["-O0", "-mattr=-avx", &runtime, &format!("--extra-object={driver}"), path], &memory)
        })
    })
}

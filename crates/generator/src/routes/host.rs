//! Runs a module on the host, in `lli`.

use std::sync::LazyLock;

use super::{Output, step, with_file};
use crate::batch::{KERNEL, ROWS};
use crate::writer::{HOST_ONLY, NOT_ON_HOST};

/// Compiler-rt, which has the conversions to half and bfloat.
static RUNTIME: LazyLock<Output> =
    LazyLock::new(|| step("clang", &["--rtlib=compiler-rt", "-print-libgcc-file-name"], &[]));

pub(super) fn run(module: &str, memory: &[u8]) -> Output {
    let lines =
        module.lines().filter(|line| !line.starts_with("target triple") && !line.ends_with(NOT_ON_HOST));
    let lines = lines.map(|line| line.trim_start_matches(HOST_ONLY));
    let text = lines.collect::<Vec<_>>().join("\n").replace("spir_kernel ", "").replace("spir_func ", "");
    let program = text + &main_function(memory.len());
    let runtime = format!("--extra-archive={}", String::from_utf8_lossy(&RUNTIME.clone()?).trim());
    // Some of the extensions that build on AVX flush a subnormal bfloat.
    with_file("module.ll", program.as_bytes(), |path| {
        step("lli", &["-O0", "-mattr=-avx", &runtime, path], memory)
    })
}

/// Reads the rows from standard input, runs the kernel on each, and writes them to standard output.
fn main_function(bytes: usize) -> String {
    let row_bytes = bytes / ROWS;
    format!(
        "
@memory = addrspace(1) global [{bytes} x i8] zeroinitializer, align 128
@stdin = external global ptr
@stdout = external global ptr
declare i64 @fread(ptr addrspace(1), i64, i64, ptr)
declare i64 @fwrite(ptr addrspace(1), i64, i64, ptr)
define i32 @main() {{
entry:
  %in = load ptr, ptr @stdin
  call i64 @fread(ptr addrspace(1) @memory, i64 1, i64 {bytes}, ptr %in)
  br label %loop
loop:
  %start = phi i64 [ 0, %entry ], [ %end, %loop ]
  %row = getelementptr i8, ptr addrspace(1) @memory, i64 %start
  call void @{KERNEL}(ptr addrspace(1) %row)
  %end = add i64 %start, {row_bytes}
  %more = icmp ult i64 %end, {bytes}
  br i1 %more, label %loop, label %done
done:
  %out = load ptr, ptr @stdout
  call i64 @fwrite(ptr addrspace(1) @memory, i64 1, i64 {bytes}, ptr %out)
  ret i32 0
}}
"
    )
}

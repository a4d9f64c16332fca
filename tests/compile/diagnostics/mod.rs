//! What the tools say: errors with their source, explanations, and the flags that show the passes' work.

mod avoiding;
mod errors;
mod explaining;
mod flags;

use std::fs;

use testkit::{Finished, run, succeed, tempdir};

const LLC: &str = env!("CARGO_BIN_EXE_spirv-llc");
const TRANSLATE: &str = env!("CARGO_BIN_EXE_spirv-translate");
const CLC: &str = env!("CARGO_BIN_EXE_spirv-clc");

const DOUBLES: &str = "\
__attribute__((overloadable, noinline)) static float scale(float x) {
  return x * 0.1;
}
kernel void other(global int *p) { *p = 1; }
kernel void blur(global float *p) { *p = scale(*p); }
";
const WIDE: &[u8] = b"define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
  %a = load i128, ptr addrspace(1) %p
  %b = udiv i128 %a, 77777777777777777777777
  store i128 %b, ptr addrspace(1) %p
  %c = atomicrmw fadd ptr addrspace(1) %p, float %x monotonic
  %d = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}";

/// Runs `spirv-llc` on `DOUBLES`, compiled from a file in another directory.
fn on_doubles(flags: &[&str], clang_flags: &[&str], keeps_source: bool) -> Finished {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("blur.cl"), DOUBLES).unwrap();
    let command =
        ["-C", folder.path().to_str().unwrap(), "clang", "--target=spirv64", "-O1", "-c", "-emit-llvm"];
    let ir = succeed("env", &[&command[..], &["blur.cl", "-o", "-"], clang_flags].concat(), b"");
    if !keeps_source {
        folder.close().unwrap();
    }
    run(LLC, &[&["-filetype=null"], flags].concat(), &ir)
}

#[track_caller]
fn assert_says(finished: &Finished, parts: &[&str]) {
    let mut rest = finished.stderr.as_str();
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in its place in\n{}", finished.stderr))
            .1;
    }
}

//! A kernel in MLIR's GPU dialect, through `-convert-gpu-to-llvm-spv`, on the driver.

use spirvpasses::Options;
use testkit::{Argument, Launch, from_bytes, succeed};

/// Reverses a work-group's values through local memory, and adds the square root of a neighbour's.
const KERNEL: &str = "gpu.module @kernels {
  gpu.func @k(%data: memref<8xf32, 1>)
      workgroup(%shared: memref<8xf32, 3>) kernel
      attributes {intel_reqd_sub_group_size = 8 : i32} {
    %id = gpu.thread_id x
    %size = gpu.block_dim x
    %one = arith.constant 1 : index
    %own = memref.load %data[%id] : memref<8xf32, 1>
    memref.store %own, %shared[%id] : memref<8xf32, 3>
    gpu.barrier
    %after = arith.addi %id, %one : index
    %mirrored = arith.subi %size, %after : index
    %other = memref.load %shared[%mirrored] : memref<8xf32, 3>
    %distance = arith.constant 1 : i32
    %width = arith.constant 8 : i32
    %neighbour, %is_valid = gpu.shuffle xor %own, %distance, %width : f32
    %root = math.sqrt %neighbour : f32
    %sum = arith.addf %other, %root : f32
    memref.store %sum, %data[%id] : memref<8xf32, 1>
    gpu.return
  }
}";

#[test]
fn a_gpu_kernel_runs() {
    if std::process::Command::new("mlir-opt").arg("--version").output().is_err() {
        return testkit::leave_out("it needs mlir-opt, from Debian's mlir-22-tools");
    }
    let lower = |pipeline: &str, text: &[u8]| {
        succeed("mlir-opt", &[format!("-pass-pipeline=builtin.module({pipeline})")], text)
    };
    let lowered = lower(
        "gpu.module(convert-gpu-to-llvm-spv{use-64bit-index=true},convert-to-llvm,reconcile-unrealized-casts)",
        KERNEL.as_bytes(),
    );
    let plain = String::from_utf8(lowered).unwrap().replacen("module {", "", 1).replacen(
        "gpu.module @kernels",
        "module",
        1,
    );
    let ir =
        succeed("mlir-translate", &["--mlir-to-llvmir"], plain.trim_end().trim_end_matches('}').as_bytes());
    for program in crate::built(ir, &Options::new().triple("spirv64")) {
        // A memory reference is passed as two pointers, an offset, a size and a stride.
        let squares = Argument::buffer(&[0f32, 1., 4., 9., 16., 25., 36., 49.]);
        let arguments = [
            Argument::zeros(4),
            squares,
            Argument::value(0u64),
            Argument::value(8u64),
            Argument::value(1u64),
            Argument::Local(32),
        ];
        let results = program.run("k", Launch { global: &[8], local: &[8] }, &arguments);
        assert_eq!(from_bytes::<f32>(&results[1]), [50., 36., 28., 18., 14., 8., 8., 6.]);
    }
}

//! Kernels in OpenCL C 2.0, HIP and SYCL, and IR as AdaptiveCpp writes it, on the driver.

use spirvpasses::Options;
use testkit::{Argument, Launch, from_bytes, succeed};

use crate::{built, built_from_source};

const GROUP: Launch = Launch { global: &[4], local: &[4] };

#[track_caller]
fn check(ir: &[u8], kernel: &str, arguments: &[Argument], expected: &[i32]) {
    for program in built(ir, &Options::new()) {
        let arguments = [&[Argument::zeros(4 * expected.len())], arguments].concat();
        assert_eq!(from_bytes::<i32>(&program.run(kernel, GROUP, &arguments)[0]), expected);
    }
}

/// C++ through clang, unoptimized and optimized.
fn device_code(flags: &[&str], source: &str) -> [Vec<u8>; 2] {
    ["-O0", "-O2"].map(|level| {
        succeed("clang", &[flags, &[level, "-c", "-emit-llvm", "-o", "-", "-"]].concat(), source.as_bytes())
    })
}

#[test]
fn opencl_2_has_generic_pointers_c11_atomics_groups_and_blocks() {
    let source = "global atomic_int tickets = ATOMIC_VAR_INIT(10);
                  int is_local(int *p) { return to_local(p) != 0; }
                  kernel void k(global int *out) {
                      local int shared;
                      int id = get_local_id(0), expected = -1;
                      int (^scaled)(int) = ^(int x) { return x * (id + 1); };
                      atomic_fetch_add_explicit(&tickets, 1, memory_order_acq_rel, memory_scope_device);
                      work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
                      bool swapped = atomic_compare_exchange_strong(&tickets, &expected, 0);
                      out[id] = scaled(1000) + 100 * work_group_scan_inclusive_add(id) + expected + swapped + is_local(&shared);
                  }";
    for level in ["-O0", "-O2"] {
        let spirv = crate::valid(testkit::clang(source, &["-cl-std=CL2.0", level]), &Options::new());
        let Some(device) = testkit::Device::get() else { return };
        // Without this option Intel's driver has no atomics on generic pointers.
        let program = device.build_with(&spirv, "-cl-std=CL2.0").unwrap();
        assert_eq!(
            from_bytes::<i32>(&program.run("k", GROUP, &[Argument::zeros(16)])[0]),
            [1015, 2115, 3315, 4615]
        );
    }
}

#[test]
fn integer_dot_products_are_the_same_with_and_without_their_extension() {
    let source = "kernel void k(global int *out, int one) {
                      out[0] = dot((uchar4)(200, 2, 3, one), (char4)(-1, 1, 1, 1));
                      out[1] = dot_acc_sat((char4)(-one), (char4)(100), INT_MIN + 5);
                      out[2] = dot_4x8packed_su_int(0xFF000001 * one, 0x80000002);
                  }";
    for options in [Options::new(), Options::new().extensions("+SPV_KHR_integer_dot_product").unwrap()] {
        for program in built_from_source(source, &["-cl-std=CL3.0"], &options) {
            let results = program.run("k", Launch::ONE, &[Argument::zeros(12), Argument::value(1)]);
            assert_eq!(from_bytes::<i32>(&results[0]), [-194, i32::MIN, -126]);
        }
    }
}

#[test]
fn hip_has_shared_memory_and_virtual_calls() {
    let source = r#"#define __device__ __attribute__((device))
                    struct Shape { __device__ virtual int corners() const { return 0; } };
                    struct Square : Shape { __device__ int corners() const override { return 4; } };
                    __attribute__((noinline)) __device__ int count(const Shape &shape) { return shape.corners(); }
                    extern "C" __attribute__((global)) void k(int *out) {
                        __attribute__((shared)) int tile[4];
                        int id = __builtin_spirv_local_invocation_id(0);
                        Shape circle;
                        Square square;
                        tile[3 - id] = id + 10 * count(id % 2 ? square : circle);
                        __builtin_spirv_group_barrier();
                        out[__builtin_spirv_global_invocation_id(0)] = tile[id];
                    }"#;
    for ir in
        device_code(&["-xhip", "--offload=spirv64", "--cuda-device-only", "-nogpulib", "-nogpuinc"], source)
    {
        check(&ir, "k", &[], &[43, 2, 41, 0]);
    }
}

#[test]
fn sycl_passes_its_lambda_by_value() {
    let source = "template <class Name, class Body> [[clang::sycl_kernel_entry_point(Name)]] void launch(Body body) { body(); }
                  struct Fill;
                  __attribute__((opencl_global)) int results[4];
                  void submit(int base) { launch<Fill>([=] { results[__builtin_spirv_global_invocation_id(0)] = base; }); }";
    let reader = "@results = external addrspace(1) global [4 x i32]
                  define spir_kernel void @read(ptr addrspace(1) %out) {
                    call void @llvm.memcpy(ptr addrspace(1) %out, ptr addrspace(1) @results, i64 16, i1 false)
                    ret void
                  }";
    let folder = testkit::tempdir().unwrap();
    let reader_path = folder.path().join("reader.ll");
    std::fs::write(&reader_path, reader).unwrap();
    for ir in device_code(&["-xc++", "--target=spirv64", "-Xclang", "-fsycl-is-device"], source) {
        let linked = succeed("llvm-link", &["--suppress-warnings", "-", reader_path.to_str().unwrap()], &ir);
        for program in built(linked, &Options::new()) {
            program.run("_ZTS4Fill", GROUP, &[Argument::value(7)]);
            assert_eq!(
                from_bytes::<i32>(&program.run("read", Launch::ONE, &[Argument::zeros(16)])[0]),
                [7; 4]
            );
        }
    }
}

#[test]
fn private_may_be_4_and_generic_0() {
    let ir = r#"target datalayout = "e-i64:64-A4"
                declare i64 @_Z12get_local_idj(i32)
                define internal void @copy(ptr %to, ptr %from) noinline {
                  %v = load i32, ptr %from
                  store i32 %v, ptr %to
                  ret void
                }
                define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) byval({ i32 }) %given) {
                  %own = alloca i32, addrspace(4)
                  %id = call i64 @_Z12get_local_idj(i32 0)
                  %slot = getelementptr i32, ptr addrspace(1) %out, i64 %id
                  %1 = addrspacecast ptr addrspace(4) %given to ptr
                  %2 = addrspacecast ptr addrspace(4) %own to ptr
                  %3 = addrspacecast ptr addrspace(1) %slot to ptr
                  call void @copy(ptr %2, ptr %1)
                  call void @copy(ptr %3, ptr %2)
                  ret void
                }"#;
    check(ir.as_bytes(), "k", &[Argument::value(9)], &[9; 4]);
}

#[test]
fn specialization_constants_have_their_defaults() {
    let ir = "declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
              declare <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32, i32)
              define spir_kernel void @k(ptr addrspace(1) %out) {
                %a = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 42)
                %b = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 42)
                %pair = call <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32 %a, i32 %b)
                store <2 x i32> %pair, ptr addrspace(1) %out
                ret void
              }";
    assert_eq!(testkit::Assembly::of(&crate::valid(ir, &Options::new())).count("SpecId"), 1);
    check(ir.as_bytes(), "k", &[], &[42, 42]);
}

//! clang's HIP driver, with a link named `llvm-spirv` that leads to our tool.

use std::fs;

use testkit::{Argument, Device, Launch, from_bytes, run, succeed, tempdir, validate};

use crate::tool::TOOL;

const SOURCE: &str = r#"
#define __device__ __attribute__((device))
extern "C" __device__ unsigned long __attribute__((overloadable)) get_global_id(unsigned);
extern "C" int hipLaunchKernel(...);

template <class T> __device__ T square(T x) { return x * x; }

extern "C" __attribute__((global)) void saxpy(float *y, const float *x, float a) {
    unsigned long i = get_global_id(0);
    y[i] += a * square(x[i]);
}
"#;

#[test]
fn clang_compiles_hip_through_our_tool() {
    let folder = tempdir().unwrap();
    let (link, source, module) = ["llvm-spirv", "saxpy.hip", "saxpy.spv"]
        .map(|name| folder.path().join(name).display().to_string())
        .into();
    std::os::unix::fs::symlink(TOOL, &link).unwrap();
    fs::write(&source, SOURCE).unwrap();
    let path = format!("PATH={}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    let flags =
        "-v -O2 -xhip --offload=spirv64 --cuda-device-only --no-gpu-bundle-output -nogpulib -nogpuinc -c";
    let command: Vec<&str> =
        [&path, "clang"].into_iter().chain(flags.split(' ')).chain([&*source, "-o", &module]).collect();
    let finished = run("env", &command, b"");
    assert_eq!(finished.status, Some(0), "{}", finished.stderr);
    let commands = finished.stderr.replace('"', "");
    assert!(commands.contains(&format!("{link} --spirv-max-version=1.1 --spirv-ext=+all")), "{commands}");

    let spirv = fs::read(&module).unwrap();
    validate(&spirv);
    assert!(
        String::from_utf8(succeed(TOOL, &["-r", "-S"], &spirv)).unwrap().contains("spir_kernel void @saxpy")
    );
    let Some(device) = Device::get() else { return };
    let arguments = [
        Argument::buffer(&[1.0f32, 2.0, 3.0, 4.0]),
        Argument::buffer(&[1.0f32, 2.0, 3.0, 4.0]),
        Argument::value(10.0f32),
    ];
    let results =
        device.build(&spirv).unwrap().run("saxpy", Launch { global: &[4], local: &[2] }, &arguments);
    assert_eq!(from_bytes::<f32>(&results[0]), [11.0, 42.0, 93.0, 164.0]);
}

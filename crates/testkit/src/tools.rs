//! Runs LLVM's tools and SPIRV-Tools, which `scripts/with-tools` puts on the PATH.

use std::ffi::OsStr;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// How a command ended.
#[derive(Debug)]
pub struct Finished {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Runs `program` with `input` on its standard input.
pub fn run(program: impl AsRef<OsStr>, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Finished {
    let mut child = Command::new(&program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|cause| panic!("cannot run {:?} ({cause}); run scripts/setup", program.as_ref()));
    let mut stdin = child.stdin.take().expect("a pipe");
    let output = std::thread::scope(|scope| {
        // A program that refuses its flags closes the pipe unread.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().expect("the child's output")
    });
    Finished {
        status: output.status.code(),
        stdout: output.stdout,
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn succeed(program: impl AsRef<OsStr>, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Vec<u8> {
    let finished = run(&program, arguments, input);
    assert_eq!(finished.status, Some(0), "{:?} failed: {}", program.as_ref(), finished.stderr);
    finished.stdout
}

/// Compiles OpenCL C to bitcode for `spirv64`.
#[track_caller]
pub fn clang(source: &str, flags: &[&str]) -> Vec<u8> {
    succeed(
        "clang",
        &[&["--target=spirv64", "-xcl", "-c", "-emit-llvm", "-o", "-", "-"], flags].concat(),
        source.as_bytes(),
    )
}

/// Assembles SPIR-V for a version such as `1.4`.
#[track_caller]
pub fn assemble(assembly: &str, version: &str) -> Vec<u8> {
    let flags = ["--target-env", &format!("spv{version}"), "-o", "-", "-"];
    let spirv = succeed("spirv-as", &flags, assembly.as_bytes());
    keep_as_seed(&spirv);
    spirv
}

/// `scripts/fuzz` starts from the modules that the tests make.
fn keep_as_seed(spirv: &[u8]) {
    if let Some(folder) = std::env::var_os("SPIRVPASSES_SEEDS") {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(spirv);
        std::fs::write(Path::new(&folder).join(format!("{hash:016x}")), spirv).expect("a folder for seeds");
    }
}

/// Asserts that `spirv-val` accepts a module by the rules of the version in its header.
#[track_caller]
pub fn validate(spirv: &[u8]) {
    keep_as_seed(spirv);
    let (major, minor) = (spirv[6], spirv[5]);
    const SHADER: [u8; 8] = [17, 0, 2, 0, 1, 0, 0, 0];
    // Ours for Vulkan open with that capability, and those for OpenCL with Kernel.
    let is_for_vulkan = spirv[20..].starts_with(&SHADER) && minor >= 5;
    let environment =
        if is_for_vulkan { format!("vulkan1.{}", minor - 3) } else { format!("spv{major}.{minor}") };
    succeed("spirv-val", &["--target-env", &environment, "-"], spirv);
}

/// Says that the running test cannot be done on this machine. Where `SPIRVPASSES_ALL_TESTS` is set, as in CI,
/// that is a failure.
pub fn leave_out(reason: &str) {
    let thread = std::thread::current();
    let line = format!("LEFT OUT: {}: {reason}", thread.name().unwrap_or("a test"));
    assert!(std::env::var_os("SPIRVPASSES_ALL_TESTS").is_none(), "{line}");
    // Unlike `eprintln!`, this gets past the test harness.
    let _ = writeln!(std::io::stderr(), "{line}");
}
